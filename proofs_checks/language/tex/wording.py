"""The words by which a sentence shows what it does. Each pattern is matched against `Phrase.words`."""


def _any(*lines: str) -> str:
    """One pattern from lines of alternatives, which semicolons part."""
    return "|".join(pattern.strip() for line in lines for pattern in line.split(";"))


SUPPOSES = _any(
    "let(?! us(?! (?:assume|suppose|fix|define|set|put|denote))); suppose; assume; assumed?; assuming; fix",
    "assumptions?(?! @)",
)
SETS_UP = _any(SUPPOSES, "take; choose; consider; given; run; define; put; set; denote; under")
GOES_ON = _any("also; further; moreover; furthermore; in addition; now; finally; ,")
# Outside a result, these too put the formulas of their sentence in force.
STANDS = _any(SUPPOSES, "throughout; from now on; (?:consider|study) [^.]* where")
# These bring in a condition on parameters, but no other hypothesis.
RESTRICTS = _any(r"satisf\w+; throughout; everywhere; require; take; choose; where; with; use")
DEFINES = _any(
    r"let; set; put; defin\w+; denot\w+; where; write; introduce; take; choose",
    r"updates?; iterat\w+; method; algorithm; sequence; rule; recursion; run; generate\w*",
)
# A sentence with one of these puts nothing in force.
HEDGES = _any(
    "if; when; whenever; unless; case; otherwise; either; would; could; might",
    r"example; instance; e \. g; previous; prior; their; they; classical",
)
# What follows one of these is claimed, and not assumed.
INFERS = _any(
    r"then; so; hence; thus; therefore; which; since; because; follows that; impl\w+",
    r"show\w*; prove\w*; claim; recall; note; observe; gives?; yields?; obtain",
)
CONCLUDES = _any(
    "then; we (?:have|get|obtain); holds?; guarantees?; satisf(?:y|ies); obeys?; achieves?; ensures?"
)
QUALIFIES = _any(
    "where; with; provided; whenever; if; when; for; such that; assuming; under; given; as long as"
)
# With one of these, a formula is not claimed as it stands.
NOT_PLAIN = _any(
    r"with (?:high )?probability(?! (?:one|1)); w \. ?[hp]; if and only if; iff; either; or",
    "there (?:is|are|exists?); for some; infinitely",
)
# With one of these, a formula is not assumed as it stands.
NOT_PLAINLY_ASSUMED = _any(
    r"with (?:high )?probability(?! (?:one|1)); either; §\d+ (?:, )?or; unless; infinitely; eventually",
    "sufficiently large; large enough; for some (?:step|iteration|index|time)",
    "(?:suppose|assume) that (?:, )?if; experiments?; simulations?; unlike",
)
# One of these in its clause, before a formula or a class, or right after it, changes what it says.
TWISTS_BEFORE = _any(
    r"not; no; never; cannot; except; equality; tight; attained; example; instance; e \. g; say; even",
    r"only (?:if|when); ^(?:so|hence|thus); (?:is|be) (?:the|a) (?:sum|difference) of",
)
TWISTS_AFTER = _any(
    r"or; in expectation; on average; fails; is false; (?:does|need) not; locally; near; up to",
    r"(?:holds )?(?:whenever|when|if) §\d+; for (?:\w+ )?(?:large|small|even|odd|most)",
)
# A class is read only after one of these, and so not in 'locally convex' or 'with convex level sets'.
LEADS_TO_CLASS = _any(
    r"is; be; are; has; have; an?; the; and; also; both; any; every; all; [,(_]+; §\d+",
    r"(?:sub)?differentiable; continuous; proper; closed; smooth; non-?(?:empty|smooth|negative); bounded",
)
# A step in a sentence with one of these may be a wish or a special case, and not a claim.
MAY_NOT_ASSERT = _any(
    r"false; want; wish; aim; goal; would; hope; the equation; solv\w+; roots?; fails?",
    r"for (?:\w+ )?(?:large|small|even|odd); where §\d+ (?:is|are) (?:an? )?(?:\w+ )?constants?",
)
# A note in the margin with one of these is a condition, and not a reason.
QUALIFYING_NOTE = _any("up to; large; small; asymptotically; eventually; probability")
# With one of these, a step holds only in some case, or for some value that later steps may use.
CHOICE_IS_OPEN = _any(r"there (?:is|are|exists?); for some; either; §\d+ (?:, )?or §\d+")
FINDS = _any("we (?:have|get|find|see); it holds")
CHOOSES = _any(
    "choos(?:e|ing); choice; tak(?:e|ing); set(?:ting)?; pick(?:ing)?; substitut(?:e|ing); with; for"
)
DISMISSES = _any("clear; trivial; obvious; immediate; similar; nothing to; done")
ALL_CASES = _any("both; either; all; each; any; two")
CASE_BEFORE = (
    r"\b(?:if|when|whenever|case|provided|on the event)(?: (?!we )[^ §]+){0,3} (?:§\d+ (?:, |and )+)*$"
)
# In a proof, a sentence with one of these may narrow down what the next steps speak of.
MAY_SUPPOSE = _any(
    SUPPOSES,
    r"if; when; case; choos\w+; tak(?:e|ing)(?! (?:\w+ ){0,2}expect); set; setting; pick; such that; event",
    r"suffices; need; require; equivalent\w*; contradiction; generality; induct\w+",
)

NOUNS = "(?:(?:{}) )*".format(
    _any(
        "an?; the; given; fixed; positive; index",
        "(?:integer|step|iteration|round|time|point|vector|real|number)s?",
    )
)
QUANTIFIES = _any(
    "for(?: (?:all|every|each|any|arbitrary))?",
    "(?:at|in|on) (?:(?:every|each|any) )?(?:step|iteration|round|time)",
)
_CONSTANT = r"§(?P<constant>\d+)"
_WITH_CONSTANT = f"with (?:the )?(?:parameter|constant|modulus) {_CONSTANT}"
_LIPSCHITZ = "lipschitz(?:[ -]continuous)?"
# How a proof document names each class, and how a paper does. The first that fits is taken.
CLASSES = (
    ("a closed convex set", "(?:closed|compact),? (?:and )?convex(?: (?:sub)?set)?"),
    ("a closed convex set", "convex,? (?:and )?(?:closed|compact)(?: (?:sub)?set)?"),
    ("{}-strongly convex", f"{_CONSTANT} -? ?strongly[ -]convex"),
    ("{}-strongly convex", f"strongly[ -]convex {_WITH_CONSTANT}"),
    ("{}-weakly convex", f"{_CONSTANT} -? ?weakly[ -]convex"),
    ("{}-smooth", f"{_CONSTANT} -? ?(?:smooth|{_LIPSCHITZ} gradients?|lipschitz[ -]smooth)"),
    ("{}-smooth", f"(?:smooth|{_LIPSCHITZ} gradients?) {_WITH_CONSTANT}"),
    ("{}-Lipschitz", f"{_CONSTANT} -? ?{_LIPSCHITZ}"),
    ("{}-Lipschitz", f"{_LIPSCHITZ} {_WITH_CONSTANT}"),
    ("convex", r"(?<![\w-])(?<!strongly )(?<!weakly )convex(?! (?:sub)?set| domain| combination| hull)"),
    ("concave", r"(?<![\w-])concave"),
)
_NAMES = r"(§\d+(?: (?:,|and|, and) §\d+)*)"
_NUMBERS = (
    r"(?:real )?(?:constant|number|integer|real|step[ -]?size|scalar|sequence|weight|random variable)s?"
)
_SIGN = "(?P<sign>positive|non-?negative)"
SIGNED = (
    rf"{_NAMES} (?:is|be|are) (?:an? )?(?:sequence of )?{_SIGN}\b(?! (?:semi|def))",
    rf"\b{_SIGN} {_NUMBERS} {_NAMES}",
)
WHOLE = rf"\bintegers? {_NAMES}|{_NAMES} (?:is|be|are) (?:an? )?(?:\S+ )?integers?\b"
_MINIMISER = r"(?:an?|the|any|its) (?:global |unique )?minimi[sz]er"
_OF = r"(?: (?:of )?§(?P<function>\d+))?(?: (?:over|on|in) §(?P<space>\d+))?"
MINIMISES = (
    rf"§(?P<point>\d+) (?:(?:is |be |denotes? )?{_MINIMISER}|minimi[sz]es?){_OF}",
    rf"{_MINIMISER} §(?P<point>\d+){_OF}",
)
BOUNDED_BELOW = r"§(\d+) (?:is|be)\b(?:(?!§\d+ (?:is|be)\b)[^.;])*? (bounded (?:from )?below by §(\d+))"
_RANDOM_NOUN = r"(?:vectors?|variables?|(?:sub)?gradients?|estimat\w+|samples?|noise|sequence)"
DRAWS = _any(
    rf"\b(?:(?:random|stochastic) (?:\S+ )?{_RANDOM_NOUN}|draws?|samples?) (?:an? )?(§\d+)",
    rf"{_NAMES} (?:is|be|are|denotes?) (?:an? |the )?(?:[a-z.-]+ ){{0,5}}?"
    "(?:random|stochastic (?:sub)?gradient|drawn|sampled|martingale)",
)
# A sequence of which this is said is no constant, so it cannot be taken out of a mean.
ADAPTS = r"§(\d+) (?:(?:is|be|are) (?:an? |the )?(?:adaptive|adagrad)|(?:may |can )?depends? on)"
# Words that add no hypothesis to a sentence whose formulas have all been read.
PLAIN = _any(
    GOES_ON,
    "an?; the; and; of; to; in; on; at; by; as; from; for; with; be; is; are; we; us; it; its; that; this",
    "these; those; there; then; here; where; if; all; every; each; any; some; such; same; hence; i; e",
    "let; suppose; assume; fix; take; put; set; define; denotes?; write; have; has; holds?; exists?; follows",
    r"following; satisf\w+; obtain; get; guarantees; run; updates?; under; given; fixed; arbitrary",
    "throughout; below; everywhere; starting; initial; differentiable; continuously; step-?size; sequence",
    "(?:function|point|vector|number|real|integer|constant|parameter|step|size|iteration|iterate)s?",
    r"assumptions?; method; rule; level; inequality; bound; hypotheses; lemma; theorem; [.,:()\x3b-]",
)
