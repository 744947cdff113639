"""The words by which a sentence shows what it does. Each pattern is matched against `Phrase.words`."""


def either(*lines: str) -> str:
    """One pattern from lines of alternatives, which semicolons part."""
    return "|".join(pattern.strip() for line in lines for pattern in line.split(";"))


SUPPOSES = either(
    "let(?! us(?! (?:assume|suppose|fix|define|set|put|denote))); suppose; assume; assumed?; assuming; fix",
    "assumptions?(?! @)",
)
SETS_UP = either(SUPPOSES, "take; choose; pick; consider; given; run; define; put; set; denote; under")
GOES_ON = either("also; further; moreover; furthermore; in addition; now; finally; ,")
# An example may also be a data point.
EXAMPLE = either(
    "counterexamples?; (?:for|an|this|following|simple|toy|first|our|are) examples?",
    r"^examples?(?= of| inc| :| \.|$)",
)
CITATION = "citation"  # It stands for each \cite.
# Outside a result, these put the formulas that they govern in force.
DEMANDS = either(
    "let(?! us(?! (?:assume|suppose|fix|define|set|put|denote))); suppos(?:es?|ed|ing); assum(?:es?|ed|ing)",
    "fix",
    r"(?<!under )(?<!these )(?<!this )(?:assumption|hypothes[ie]|requirement)s?(?= is| are| that| :| on)",
    r"requir(?:e|ed); ask; demand; impose; insist; postulate; stipulate; consider; study",
    r"subject (?:only )?to; (?:is|are) taken to; we take it that; ^say(?! \S+ :| that we| we)",
    r"(?:chosen|picked|taken|tuned|selected|set) (?:so|such) that",
    "we (?:do |only |also )?need",
)
# What one of those governs ends here.
NEW_CLAUSE = r"\x3b|, (?!$|and\b|that\b|with\b|where\b|such\b|for\b|at\b|in\b|whose\b|an?\b|[=§:]|\w+ing\b)"
IS_SUPPOSED = r"[^,\x3b]*\b(?:(?:is|are) (?:\w+ )?(?:assumed|supposed|required|imposed)|holds? throughout)"
# These bring in a condition on parameters, but no other hypothesis.
RESTRICTS = either(
    "takes?; chooses?; chosen; picks?; given; runs?; define; put; sets?; under; throughout; from now on",
    r"start\w*; initiali[sz]\w+; satisf\w+; obey\w*; everywhere; where; here; with; us(?:es?|ing); after",
    "in (?:place|force|effect); \\w+ enough that; so \\w+ that",
)
LEADS_TO_VALUE = r"\b(?:is|are|equals?|(?:fixed|kept|set|given|chosen) (?:at|to|by|as)|schedule|rule)(?: :)?$"
# With one of these, a value is one among others.
PRAISES = "best|optimal (?:step|value of)|natural|simplest|good|interest|choice|corresponds|recovers"
# With one of these, running text supposes something only for its own paragraph.
IN_PASSING = either("for (?:a|the) moment; for now; temporarily; momentarily; intuition; warm-?up")
# After one of these, an earlier hypothesis no longer holds.
WITHDRAWS = r"(?:we|us) (?:now |next |then |shall |will )*(?:drop|remove|relax|no longer (?:assume|require))"
REPLACES = r"(?:we|us) (?:now |next |then |shall |will )*(?:replace|modify|swap)"
# With one of these, an update rule is not the whole of a step.
VARIES = r"options?|with probability(?! one| 1)|project(?= §)"
NOT_CONVEX = either(r"non-?convex; (?:not|no longer|without) (?:necessarily |be |assum\w+ )?convex(?:ity)?")
STARTS_ANEW = (
    r"^now (?:let|suppose|assume)(?! (?:that )?(?:, )?(?:in addition|also|further|moreover))|instead"
)
FROM_HERE = either("this (?:sub)?section; this chapter; now; no longer")
# One of these between a quantifier and a formula confines the quantifier.
CONFINES = "with|such that|satisfying|for which|at which|that satisf(?:y|ies)"
# With one of these, a value is only the first that the method tries.
REVISES = r"until(?! (?:convergence|further|the end))|backtrack\w*|halv\w+ it|doubl\w+ it"
DEFINES = either(
    r"let; sets?; puts?; defin\w+; denot\w+; where; write; introduce; takes?; chooses?; computes?; forms?",
    r"updates?; iterat\w+; method; algorithm; scheme; sequence; rule; recursion; runs?; generate\w*",
)
# After one of these, the rest of the paragraph may speak of something else than the results do.
DIGRESSES = either(rf"{EXAMPLE}; illustrat\w+; special case; (?:prior|previous) works?; experiments?")
# What holds in a section with one of these is meant for the whole paper.
STANDING = either(
    r"throughout; (?:whole|entire) (?:paper|note); rest of the; standing; from now on; in force; always",
    "henceforth; in the sequel; in what follows; until the end; not be repeated",
)
OF_HYPOTHESES = r"assum\w+|suppos\w+|conditions?|hypothes[ie]s|granted|holds?|in force|let|fix\w*"
SETUP_TITLES = either(
    "intro; prelim; set-?up; setting; notation; assumption; problem; background; framework; model; basic",
    "definition; method; algorithm; scheme; formulation; overview; main result",
)
SIDE_TITLES = either(r"case\b; example; experiment; numerical; simulation; related; discussion; motivat")
_SHOWS = r"show\w*(?! (?:us|the \w+) an? )"
# What follows one of these is claimed, and not assumed.
INFERS = either(
    r"(?<!chosen )(?<!picked )(?<!taken )(?<!tuned )(?<!selected )(?<!set )"
    r"so(?! (?!that)\w+ (?:that|as)\b| do(?:es)? | (?:is|are) the (?:\S+ ){0,2}"
    "(?:restriction|assumption|condition|requirement))",
    r"then; hence; thus; therefore; consequently; since; because; follows that; impl(?:y|ies|ying)",
    rf"{_SHOWS}; prove\w*; claim; recall; (?:note|notice|observe|see|check|verify)(?= that); entails?",
    r"(?:gives?|yields?|obtain|get)(?! (?:us )?an? | to ); consequence; known that; leads? to; says; states",
    r"makes",
    r"turns out; (?:shall|will) see; true that; ^by(?! [=§]|$); by (?:\S+ ){1,2}inequality; ^in particular",
)
# So is what follows one of these, though a proof may also choose a value with them.
DERIVES = either(
    "conclude; deduce; infer; arrive at; we find; reveals?; forces; clearly; obviously; evidently; trivially",
    r"accordingly; as a result; (?:lemma|theorem|proposition) (?:\S+ ){0,3}provides",
    r"^(?:using|applying) (?:\S+ ){1,3}inequality; ^taking (?:\w+ ){0,2}expectations?",
    "^(?:combining|summing|rearranging|plugging|substituting|unrolling|expanding)",
)
# A result with one of these does not simply take over what it cites.
QUALIFIED_CITATION = either(
    r"(?:without|not|except|even if|dropping) (?:\w+ ){0,2}(?:assumptions?|conditions?|@)",
    r"(?:assumptions?|conditions?) (?:\( )?(?:@|\w+) (?:\) )?(?:or|implies|fails|does not)",
    r"(?:lemma|theorem|proposition) @ (?:, )?(?:except|but without)",
)
# In running text, what follows one of these is a finding of the paper, and no part of its setting.
ANNOUNCES = either(
    rf"{_SHOWS}; prov(?:e|es|ed|ing); claim\w*; establish\w*; (?<!learning )rates?; deriv\w+",
    "(?:goal|aim|want)(?! (?:is )?to (?:min|opt)imi[sz]e(?:(?! (?:to|with|such|so|until|[=:])).)*$)",
    "(?<!in all our )(?<!in all the )(?<!in all )(?<!in every )results?",
    r"achiev\w+; converg\w+; guarantees?; contributions?; reach\w*; enjoys?",
    r"(?:next|last|following|main) (?:lemma|theorem|proposition)",
    r"(?:method|algorithm|scheme|iterates) (?:\w+ )?(?:satisf\w+|obeys?|ensures?|stays?|remains?)",
)
CONCLUDES = either(
    "then; we (?:have|get|obtain); one (?:has|gets|obtains); holds?; guarantees?; satisf(?:y|ies); obeys?",
    "achieves?; ensures?; enjoys?",
)
QUALIFIES = either(
    "where; with; provided; whenever; if; when; for; such that; assuming; under; given; as long as"
)
# With one of these, a formula is not claimed as it stands.
NOT_PLAIN = either(
    r"with (?:high )?probability(?! (?:one|1)); w \. ?[hp]; if and only if; iff; either; (?<=\d )(?:, )?or",
    r"or(?= §); there (?:is|are|exists?)(?=[^:]*§\d+[^:]*§|[^:]*$); for some; infinitely",
)
LIKELY = r"with (?:a )?probability (?:of )?(?:at least|no less than|not less than) §(\d+)"
# A formula with one of these in its clause is not in force, so that even a counterexample may break it.
DENIES = either(r"not; no; never; cannot; except; equality; tight; attained; say; even; only; fails; false")
# The same holds with one of these anywhere near it.
LEAVES_OPEN = either(rf"if; when; whenever; unless; either; or; {EXAMPLE}; instance; e \. g; unlike; in case")
# These open a remark on when a result is sharp.
OF_EQUALITY = r"equality|tight|attained|sharp|\beven\b|except|fails|false"
# In a result, and not after one of those, these bring in a hypothesis.
CONDITIONS = r"(?<!= )(?<!only )\b(?:if|whenever|when|provided|as long as|in the case|^should)\b"
# With one of these between a name and a class, the class is that of something else.
OTHER_SUBJECT = either(
    r"sums?; differences?; compositions?; products?; m(?:ax|in)imum of; averages?; means?; limits?; terms?",
    r"components?; summands?; parts?; hessians?; derivatives?; conjugates?; envelopes?; logarithms?",
    r"squares?",
    r"restrictions?; \w*level; domain; epigraph; regulari[sz]\w+; approximat\w+; surrogates?; noise; plus",
    r"star; quasi; pseudo; log; (?:is|be) an? (?!function|member|element)\w+ of",
    r"(?:and|let) the (?!function|objective|loss|gradient|set)\w+ (?:is|be)",
    r"(?!continuously|globally|uniformly|strongly|additionally|simultaneously|merely|only|strictly)\w+ly",
)
# A class is not read before any other word, as in 'convex in its first argument'.
FOLLOWS_CLASS = either(
    r"$; [.,():\x3b_]; §\d+; and; with; where; then; for; that; which; whose; such; satisf\w+; i; as",
    r"(?:sub)?differentiable; functions?; objective; loss; of; on; over; everywhere; too; but",
    "risk; cost; potential; throughout; map(?:ping)?; (?:sub)?sets?; domain; region; body; continuous",
    "(?:non-?)?convex; concave; smooth; lipschitz; strongly; operator; field",
)
# A step in a sentence with one of these may be a wish or a special case, and not a claim.
MAY_NOT_ASSERT = either(
    r"false; want; wish; aim; goal; would; hope; the equation(?! of); solv\w+; roots? (?:of|are|is); fails?",
    r"for (?:\w+ )?(?:large|small|even|odd); where §\d+ (?:is|are) (?:an? )?(?:\w+ )?constants?",
)
DEMANDED = either(
    r"we (?:\w+ )?(?:require|need|want)(?! the| a| only the| to (?:bound|estimate|control)); constraints?",
    "(?:suffices|enough) (?:to (?:have|ensure|take|choose)|that); (?:chosen|choose \\S+) to satisfy",
)
# A note in the margin with one of these is a condition, and not a reason.
QUALIFYING_NOTE = either("up to; large; small; asymptotically; eventually; probability")
# With one of these, a step holds only in some case, or for some value that later steps may use.
CHOICE_IS_OPEN = either(r"there (?:is|are|exists?); for some; either; §\d+ (?:, )?or §\d+")
LISTED = r"(?:§\d+ (?:, |and )+)*"  # the earlier formulas of a list
FINDS = either("we (?:have|get|find|see); it holds")
SURELY_CHOOSES = either(
    "choos(?:e|ing); choice; tak(?:e|ing); set(?:ting)?; pick(?:ing)?; (?:attained|m(?:in|ax)imi[sz]ed) at"
)
CHOOSES = either(SURELY_CHOOSES, "substitut(?:e|ing); plug(?:ging)?; insert(?:ing)?; letting; with; for")
ABBREVIATES = either(r"writing; putting; abbreviat\w+; in terms of")
DISMISSES = either("clear; trivial(?:ly)?; obvious(?:ly)?; immediate; similar; nothing to; done; finished")
ALL_CASES = either("both; either; all; each; any; two")
# In a proof, a sentence with one of these may narrow down what the next steps speak of.
MAY_SUPPOSE = either(
    SUPPOSES,
    r"if; when; case; choos\w+; tak(?:e|ing)(?! (?:\w+ ){0,2}expect); set; setting; pick; such that; event",
    r"suffices; need; require; equivalent\w*; contradiction; generality; induct\w+",
    r"otherwise; treat; consider; restrict\w*; optimi[sz]\w+; valid; positive; (?:non-?)?negative; non-?zero",
)

NOUNS = "(?:(?:{}) )*".format(
    either(
        "an?; the; given; fixed; positive; non-?negative; natural; index; two; pairs?(?: of)?",
        "(?:integer|step|iteration|round|time|point|vector|real|number)s?",
    )
)
# Before an index, as in 'in every slot t', one more word may stand.
OTHER_NOUN = "(?!some|large|small|odd|even|most|many|fixed|certain|that|this|one)[a-z]{3,} "
QUANTIFIES = either(
    "for(?: (?:all|every|each|any|arbitrary))?",
    r"(?:at|in|on|during) (?:(?:every|each|any) )?(?:\w+ )?(?:step|iteration|round|time|stage|epoch)",
    "(?:at|in|on) (?:every|each|any|all); whenever; whatever; ^(?:any|every|all|each)",
    "(?<=and )(?:all|every|each)(?= §)",
    "(?<=that )(?:any|every|all|each)(?= (?:two |pair of )?(?:point|vector)); regardless of; no matter what",
)
OF_A_SET = (
    r"(?:(?:,|and|, and) §\d+ )*(?:of|in|from|within|(?:belonging|that belongs?) to|lying in) "
    r"(?:the (?:\w+ ){1,2})?§(\d+)"
)
_CONSTANT = r"§(?P<constant>\d+)"
_WITH_CONSTANT = (
    r"(?:, )?(?:with|of|for) (?:the |an? |some )?(?:(?:lipschitz|smoothness|strong convexity|positive) )?"
    f"(?:parameter|constant|modulus|coefficient) {_CONSTANT}"
)
_ALSO = "(?: (?:,|and|bounded|non-?empty))*"
_LIPSCHITZ = "lipschitz(?:ian)?(?:[ -]continuous)?"
# How a proof document names each class, and how a paper does. The first that fits is taken.
CLASSES = (
    ("a closed convex set", f"(?:closed|compact){_ALSO} convex(?: (?:sub)?sets?)?"),
    ("a closed convex set", f"convex{_ALSO} (?:closed|compact)(?: (?:sub)?sets?)?"),
    ("{}-strongly convex", f"{_CONSTANT} -? ?strongly[ -]convex"),
    ("{}-strongly convex", f"strongly[ -]convex {_WITH_CONSTANT}"),
    ("{}-strongly convex", f"{_CONSTANT} -? ?strong convexity"),
    ("{}-smooth", f"{_CONSTANT} -? ?smoothness"),
    ("{}-weakly convex", f"{_CONSTANT} -? ?weakly[ -]convex"),
    (
        "{}-smooth",
        f"(?:with (?:an? )?)?{_CONSTANT} -? ?(?:smooth|{_LIPSCHITZ} gradients?|lipschitz[ -]smooth)",
    ),
    ("{}-smooth", f"(?:smooth|{_LIPSCHITZ} gradients?) {_WITH_CONSTANT}"),
    ("{}-smooth", f"smoothness (?:constant|parameter) (?:is )?{_CONSTANT}"),
    ("{}-strongly convex", f"strong convexity (?:constant|parameter|modulus) (?:is )?{_CONSTANT}"),
    ("{}-Lipschitz", f"{_CONSTANT} -? ?{_LIPSCHITZ}"),
    ("{}-Lipschitz", f"{_LIPSCHITZ} {_WITH_CONSTANT}"),
    # Where the constant is named elsewhere in the sentence, it is known by its usual letter.
    ("mu-strongly convex", "strongly[ -]convex"),
    ("L-smooth", rf"(?<![\w-])(?:smooth|{_LIPSCHITZ} gradients?)"),
    ("convex", r"(?<![\w-])(?<!strongly )(?<!weakly )convex(?! (?:sub)?set| domain| combination| hull)"),
    ("{}-strongly monotone", f"{_CONSTANT} -? ?strongly[ -]monotone"),
    ("monotone", r"(?<![\w-])(?<!strongly )monotone"),
    ("concave", r"(?<![\w-])concave"),
)
_SUBJECT = r"(?:(?:the|its|an?) (?:[a-z-]+ ){1,2})?§\d+"
SUBJECTS_BEFORE = (
    rf"(?<!of )(?<!on )(?<!to )({_SUBJECT}(?: (?:,|and|, and) {_SUBJECT})+) (?:are|be)\b"
    r"(?:(?! (?:is|be|are|let) ).)*$"
)
SUBJECTS_AFTER = r"(?:(?<=sets)| (?:(?:sub)?sets|functions|losses)) (§\d+(?: (?:,|and) §\d+)+)"
OF_ANY_FUNCTION = r"an? (?:(?! is | has ).)*(?:convex|smooth|lipschitz)[^§]* §\d+ (?!is given)"
OF_GRADIENT = r"(?<!stochastic )gradients?(?: of)?(?: §\d+)?(?: that| which)? (?:is|be|are|being)"
_NAMES = r"(§\d+(?: (?:,|and|, and) §\d+)*)"
_NUMBERS = (
    r"(?:real )?(?:constant|number|integer|real|step[ -]?size|scalar|sequence|weight|random variable)s?"
)
_SIGN = "(?:sequence of |strictly )?(?P<sign>positive|non-?negative)"
SIGNED = (
    rf"{_NAMES} (?:is|be|are|being) (?:an? |all |both )?{_SIGN}\b(?! (?:semi|def))",
    rf"\b{_SIGN} (?:{_NUMBERS} )?{_NAMES}(?! -)",
    rf"§\d+ of {_SIGN} {_NUMBERS}",
    rf"(?:with|and) §\d+ an? {_SIGN} {_NUMBERS}",
    rf"§\d+ and (?:the|an?) (?:[a-z-]+ ){{1,3}}§\d+ are (?:both )?{_SIGN}",
)
_POINTS = "(?:point|vector|element|solution|iterate)s?"
ALL_FEASIBLE = (
    r"\b(?:for )?(?:any|all|every|each) (?:two |pair of )?"
    rf"(?:of its {_POINTS}|(?:feasible|admissible)(?: {_POINTS})?) {_NAMES}"
)
FEASIBLE = rf"\ban? (?:\w+ )?feasible (?:\w+ )?{_POINTS} §(\d+)|(?<!of )(?<!at )§(\d+) (?:is|be) feasible\b"
WHOLE = rf"\bintegers? {_NAMES}|{_NAMES} (?:is|be|are) (?:an? )?(?:\S+ )?integers?\b"
_KIND = r"(?:(?:global|unique|necessarily|fixed|arbitrary|exact|[()]) )*"
_MINIMISER = (
    rf"(?:an?|the|any|its|some|one|whose|with) {_KIND}"
    r"(?:(?:mini|opti)mi[sz]er|minimum point|point of minimum|optimum|(?:optimal )?solution|optimal point)"
)
_LEAST = rf"(?:its|an?|the|whose) {_KIND}(?:(?:least|smallest|minim(?:um|al)|optimal) value|minimum|infimum)"
_OF = r"(?: (?:of )?§(?P<function>\d+))?(?: (?:over|on|in) §(?P<space>\d+))?"
_IS = r"(?:is |be |denotes? |designates? |stands? for |for |being |[,:] )?"
_CALLED = (
    r"(?:, )?(?:(?:which )?(?:is |we )?(?:(?:de)?noted?|called|call|written|write) )?(?:by |as |is |at )?"
)
_AT = r"at(?: (?:an?|some|the))?(?: unique)?(?: point)? §(?P<point>\d+)"
MINIMISES = (
    rf"§(?P<point>\d+) (?:{_IS}{_MINIMISER}|(?:that |which )?minimi[sz](?:es?|ing)|(?:is|be) optimal){_OF}",
    rf"§(?P<point>\d+) {_IS}an? point (?:(?:of|in) §\d+ )?"
    rf"(?:where|at which) §\d+ (?:attains|reaches) {_LEAST}{_OF}",
    rf"^by §(?P<point>\d+) we (?:denote|mean) {_MINIMISER}{_OF}",
    rf"{_MINIMISER} §(?P<point>\d+){_OF}",
    rf"§(?P<point>\d+) {_IS}a point (?:where|at which) (?:it|the minimum) is (?:attained|achieved){_OF}",
    rf"(?:minimi[sz]ers?|{_LEAST}){_OF}(?: [^ .]+)*? "
    rf"(?:call it|(?:attained|reached) at|fix (?:one|it) {_CALLED}(?=§)) ?§(?P<point>\d+)",
    rf"{_MINIMISER}{_OF} {_CALLED}§(?P<point>\d+)",
    rf"(?:{_LEAST}(?: §\d+)?(?: is)?(?: (?:attained|achieved|reached))?|minimi[sz]ed){_OF} {_AT}",
)
LEAST_VALUES = (
    rf"§(?P<point>\d+) {_IS}{_LEAST}{_OF}",
    rf"(?:{_LEAST}|with (?:optimal|minimum) value){_OF} {_CALLED}(?<!at )§(?P<point>\d+)",
)
# After one of those, this names what is minimised, and it is not the objective.
OF_ANOTHER = (
    r" (?:of|to|for) (?!(?:the|this|our) (?:objective|problem|function|loss|risk)\b|problem|\(? ?@|it\b)"
)
_ABOVE = either(
    r"bounded (?:from )?below by; lower[ -]bounded by; (?:has|with|admits) \w+ lower bound",
    r"never (?:\w+ )?(?:below|less than|smaller than); values (?:are|lie) (?:all )?(?:at least|above)",
)
BOUNDED_BELOW = rf"(?:{_ABOVE}) (?:(?:the|an?|some) \w+ )?§(\d+)"
NOT_NEGATIVE = r"\bnon-?negative(?= [.,]| and| function| loss| objective|$)"
_SEQUENCE_IS = r"§(?P<term>\d+) (?:is|are|be)(?: (?:an?|positive|non-?negative|sequence of|and|,))* "
MONOTONE = rf"{_SEQUENCE_IS}(?P<non>non-?)?(?P<way>in|de)creasing"
_AT_MOST = "at most|no (?:larger|greater|more) than|(?:does not|never) exceeds?"
COMPARED = (
    rf"§(?P<term>\d+)(?: (?:is|be|positive|non-?negative|and|,))* "
    rf"(?:(?P<below>{_AT_MOST})|at least|no (?:smaller|less) than) §(?P<bound>\d+)"
)
BETWEEN = r"§(\d+) (?:(?:is|be|lies?|lying) )?(strictly )?between §(\d+) and §(\d+)"
_PLACE = r"(?:(?:the|an?|some) (?:[a-z-]+ )?(?:interval|range|set) )?"
_LIES = r"(?:is|be|being|lies?|lying) (?:chosen |taken |(?:an?|any) (?:\w+ ){1,2})?(?:in|from)"
_BELONGS = rf"(?:(?:is|be) an? {_POINTS} (?:that |which )?)?(?:{_LIES}|belong(?:s|ing)? to|ranges over)"
WITHIN = (
    rf"(?P<names>{_NAMES}) (?:both |all )?(?:{_BELONGS}|(?:is|be|are) (?:an? )?(?:\w+ )?{_POINTS} of) "
    rf"{_PLACE}§(?P<space>\d+)(?P<more> (?:, )?and so do(?:es)? (?:[a-z-]+ ){{0,4}}§\d+)?"
)
IN_ALL_SETS = (
    rf"§(\d+) (?:{_BELONGS} (?:both|each|all)(?: (?:of them|(?:the )?sets?))?(?= [.,]|$)"
    rf"|(?:is|be) a (?:common {_POINTS}|{_POINTS} (?:common to both|of (?:their|the) intersection))(?! of §))"
    rf"|\ba common {_POINTS} §(\d+)(?! of §)"
)
CRITICAL = (
    r"§(?P<point>\d+) (?:is|be|denotes?) (?:an?|the|any) (?:critical|stationary) point of §(?P<of>\d+)",
    r"\ban? (?:critical|stationary) point §(?P<point>\d+) of (?:an? \w+ |the \w+ )?§(?P<of>\d+)",
)
DIAMETERS = (
    r"(?:has|have|with|of) (?:an? )?(?:finite )?diameter (?:of )?(?:at most |bounded by )?§(\d+)",
    rf"§(\d+) {_IS}(?:the|its) diameter",
)
SUBGRADIENT = rf"§(\d+) {_IS}(?:an?|any|some) (?:arbitrary )?subgradient of §(\d+) at §(\d+)"
STEP_SIZE = r"\b(?:step[ -]?(?:size|length)|learning[ -]rate)s? §(\d+)"
_RANDOM_NOUN = r"(?:vectors?|variables?|(?:sub)?gradients?|estimat\w+|samples?|noise|sequence|direction)"
DRAWS = either(
    rf"\b(?:(?:random|stochastic) (?:\S+ )?{_RANDOM_NOUN}|draws?|samples?) (?:an? )?(§\d+)",
    rf"{_NAMES} (?:is|be|are|denotes?) (?:an? |the )?(?:(?!not |non )[a-z.-]+ ){{0,5}}?"
    "(?:random|stochastic (?:sub)?gradient|drawn|sampled|martingale|(?:stopping|hitting|exit) time)",
)
# A sequence of which this is said is no constant, so it cannot be taken out of a mean.
_ADAPTIVE = r"(?:(?!not )\w+ ){0,4}?(?:adaptive(?:ly)?|adagrad|polyak|line[ -]search|backtracking)"
ADAPTS = (
    rf"§(\d+) (?:, )?(?:which )?(?:(?:is|be|are) {_ADAPTIVE}|(?:may |can )?depends? on)"
    r"|(?<!non-)(?:adaptive|adagrad) (?:[\w-]+ ){1,2}§(\d+)"
)
# These say more than any reading of them keeps.
SAYS_MORE = either(
    "independent; uncorrelated; rademacher; bernoulli; gaussian; condition number; the number of"
)
# Words that add no hypothesis to a sentence whose formulas have all been read.
PLAIN = either(
    GOES_ON,
    "an?; the; and; of; to; in; on; at; by; as; from; for; with; be; is; are; we; us; it; its; that; this",
    "these; those; there; then; here; where; if; all; every; each; any; some; such; same; hence; i; e",
    "let; suppose; assume; fix; take; put; set; define; denotes?; write; have; has; holds?; exists?; follows",
    r"following; satisf\w+; obtain; get; guarantees; run; updates?; under; given; fixed; arbitrary",
    "one; obeys?; consider; choose; pick; which",
    "throughout; below; everywhere; starting; initial; differentiable; continuously; step-?size; sequence",
    "(?:function|point|vector|number|real|integer|constant|parameter|step|size|iteration|iterate)s?",
    r"assumptions?; citation; method; rule; level; inequality; bound; hypotheses; lemma; theorem",
    r"[.,:()\x3b-]; \d; case; addition",
)
