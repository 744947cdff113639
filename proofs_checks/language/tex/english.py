"""Whether the words around a formula leave it meaning what it says. Only then may a proof rest on it.

English has few ways to deny, weaken or confine a statement, and the words that lead up to a formula are
searched for those. What trails it can qualify it in any words, so there each qualifier must be known.
A stretch is in lower case, with = for each relation, § for each other formula and @ for a reference.
"""

import re

from proofs_checks.language.tex.wording import CITATION, EXAMPLE, either


def _words(*lines: str) -> set[str]:
    return set(" ".join(lines).split())


def _any_of(*lines: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{either(*lines)})(?![\w-])")


# Turns of phrase that change nothing, though some of their words could.
_IDIOMS = _any_of(
    r"a \. s \.; s \. t \.; i \. i \. d \.; w \. l \. o \. g \.; as (?:above|before|usual); once and for all",
    "in the (?:interval|range)(?= [=§]|$)",
    r"(?:wish|seek) to(?= (?:min|opt)imi[sz]e an?\b(?:(?! (?:to|with|such|so|until|[=:])).)*$)",
    r"without (?:further|any more|explicit) (?:mention|notice|comment|ado); ^say(?! we\b| that we\b)",
    r"(?<=bounded ), say(?= =| ,|$)(?: ,)?; about which we know only; (?:never|not) too \w+(?= ?:)",
    "along with; (?<=for )a certain(?= [=§])",
    "with probability (?:one|1); almost surely; without (?:any )?loss of generality; as well(?: as)?",
    r"(?:for|in) (?:the sake of )?(?:simplicity|brevity|convenience|short|addition|turn|return)",
    "at (?:least|most); no (?:more|less|larger|smaller|greater|longer|bigger) than; no matter; not only",
    "from now on; in (?:what|all that) follows; in the sequel; with respect to; according to; under study",
    "(?:does|do|may|must) not exceed; never (?:exceeds?|(?:\\w+ )?(?:below|less than|smaller than))",
    "(?:may|can) (?:and do )?(?=assume|suppose); in force; (?:may|can)(?= be (?:any|arbitrary)\\b)",
    r"conditional(?:ly)? on the (?:past|history); given the (?:past|history)",
    r"(?:in|throughout|for) (?:the rest of |the remainder of )?(?:this|the|these|our) (?:whole |entire )?"
    r"(?:paper|note|work|article|lecture|chapter|(?:sub)?section|appendix|analysis|handout|report|rest"
    r"|text|thesis|document|manuscript)s?",
    r"(?:possibly|not necessarily|(?:may|need) not be) (?:non-?)?"
    r"(?:set|class|convex|smooth|differentiable|unique|independent|random)(?! n?or)",
    r"(?:one|we) can (?:find|choose|take|pick); along the (?:whole |entire )?(?:trajectory|path|run); surely",
    r"when (?:queried|called|asked); if § (?:(?:and|,) § )*(?:is|are) (?:any|arbitrary) [a-z ]+ , then",
    "for (?:our|the) purposes?(?: of)?; in our (?:model|setting|set-?up|framework|problem)",
    rf"\( (?:(?:see|cf \.|e \. g \.)[^()=]*|[^\s()=]+ (?<!ly ))?\); (?:as in|following|see) {CITATION}",
    "(?:be|is) (?:small|large)(?= [.,(]| and|$); (?:first|second)[ -](?:moment|order)s?",
    "(?:before|prior to|up to) (?:step|round|iteration|time) §",
)
_PARAPHRASE = _any_of(
    r"i \. e \.; that is(?= ,| to say)(?: to say)?; in (?:other words|the sense that|symbols); namely",
    "meaning; (?:which|this) means; by which we mean; as follows",
)
_DETERMINERS = {"a", "an", "the", "its", "our", "each", "every", "any", "all", "some", "this", "these"}
# After one of these, a thing can be a case or a place to which the sentence is confined.
_PLACING = {"in", "on", "at", "for", "with", "under", "over", "after"}
_CONFINING = {"along", "around", "near", "within", "outside", "inside", "away"}
_GLUE = {*_DETERMINERS, *_PLACING, *"=§@.,;:()-"}
_GLUE |= _words(
    "and of to by as from onto into we us it one that which whose there here where such both also further",
    "moreover furthermore additionally now finally next then throughout henceforth everywhere below above",
    "will shall always again continuously twice uniformly conditionally independently globally",
    "but need addition base inductive induction case mean zero",
    "class small large enough so designates map mapping operator",
    "respectively strictly simply is are be being has have having satisfy satisfies satisfying admits",
)
_VERBS = re.compile(
    r"(?:{})(?:e|s|es|ed|ing|ting|ning)?|given|drawn|chosen|taken|known|made|kept|held|stud(?:y|ies)".format(
        either(
            "let; suppos; assum; fix; tak; choos; pick; select; consider; run; put; set; defin; denot; writ",
            "introduc; requir; impos; mak; us; employ; apply; work; hold; exist; obey; meet; fulfill?; stand",
            "draw; sampl; receiv; return; comput; perform; form; updat; iterat; generat; produc; start; call",
            "initiali[sz]; minimi[sz]; analy[sz]; maintain; keep; mov; follow; bound; guarantee; ensur",
            "achiev; attain; enjoy; yield; get; obtain; output; query; queri; repeat; do; equal; lie; belong",
            "satisfi; verifi; restrict; confin; specifi; prescrib; control",
        )
    )
)
# The things that papers speak of, and what is said of them.
_NOUNS = re.compile(
    r"(?:{})s?".format(
        either(
            "function; objective; loss; point; vector; number; real; integer; scalar; constant; parameter",
            "step; size; step-?size; length; learning; rate; iteration; iterate; round; time; index; indices",
            "horizon; sequence; weight; level; radius; diameter; modulus; momentum; batch; threshold; value",
            "assumption; hypothes[ie]; condition; setting; notation; lemma; theorem; proposition; corollary",
            "method; algorithm; scheme; rule; recursion; inequality; inequalities; estimate; estimator",
            "(?:sub)?gradient; oracle; noise; variable; minimi[sz]er; solution",
            "set; subset; domain; space; projection; problem; same; two; three; initial; arbitrary; input",
            "deterministic; stochastic; random",
            "(?:sub)?differentiable; continuous; proper; closed; non-?(?:empty|convex|smooth); lower; upper",
            "particular; definition; choice; preparation; hand; place; mind; euclidean; global; optimal",
            "standard; guess; pair; stage; epoch; path; trajectory; argument",
            "property; restriction; result; gain; potential; cost",
        )
    )
)
# These are known too, but they say something that no formula may have said.
_PROPERTIES = _words("descent sgd gd variance finite unbiased independent bounded")
_PROPERTIES |= _words("positive nonnegative non-negative")
# These reach to the end of the sentence.
_CONDITIONAL = _any_of(
    r"if; when; later; whenever; (?<!of )whether; unless; until; otherwise; else; either; or",
    r"one of(?! its| the (?!following|two|three)); e \. g",
    r"say(?! nothing); such as; default",
    f"{EXAMPLE}; instance; would; could; might; think; imagine",
)
# These reach until the authors suppose something themselves.
_OTHERS = either(
    r"(?:prior|previous|earlier|early|existing|classical|later|some|most|many) (?:[\w-]+ )?"
    "(?:works?|stud(?:y|ies)|analys[ie]s|theory|papers?|authors|accounts|treatments)",
    r"literature; textbooks?; traditionally; customary",
)
_REMOTE = _any_of(
    _OTHERS,
    r"cases?; regime; prior; previous\w*; earlier; existing; classical\w*; authors?; others",
    r"^(?:they|he|she|(?:their|his|her)(?! (?:\w+ )?(?:sum|mean|average|norm)s?\b))",
    r"traditional\w*; original\w*; alternative\w*; contrast; unlike; whereas",
    r"typical\w*; usually; common(?:ly|(?= to| choice| assum)); (?:usual|customary|tempting|natural) to",
    r"event; probability that; set of (?:all|those|§); (?:stop|terminat)\w* (?:as soon as|once)",
    r"finding; seek\w*",
    r"for (?:\w+ )*§ (?:(?:,|and) § )*of (?:the|an?|its|this|some)"
    r"(?! (?:whole|entire|space|method|algorithm|run|scheme|\w+ §))",
    r"(?:first|last|smallest|largest) (?:time|index|step|iteration|round) (?:§ )?(?:with|such|at|for|that)",
    r"(?:number|fraction) of \w+ (?:§ )?(?:with|such|at|for); (?:is|are) (?:one|those) (?:with|such|for)",
    r"(?:require|need|want) an? (?:point|solution|output|iterate)",
    r"often; sometimes; frequently; ideally; popular; practice; experiments?; conjectur\w+; hop\w+; wish",
    r"^(?:many|most|some|several|all|every|any)(?: \w+){0,2} (?:functions?|loss(?:es)?|analyses|papers)",
    rf"(?:may|can)(?![^,:]*[,:]); {CITATION}(?!.* we\b)",
)
# These reach to a 'but', or to a formula that says the same in symbols.
_DENYING = _any_of(
    r"not; no; nor; neither; never; none; nothing; cannot; \w+n't; without; except; instead; rather; beyond",
    r"(?:avoid|drop|relax|remov|violat|dispens|fail|refut|weaken|replac|lift|abandon|forg|waiv|circumvent"
    r"|bypass|sidestep|eliminat|discard|exclud|break|lack|contradict|disprov|reject|den[yi])"
    r"(?:p?(?:e[sd]?|s|ing)|o|y)?; contradiction; rid",
    r"rules? out",
    "false; wrong; opposite; negation; converse; contrary; equality; needless; unnecessary; impossible",
    r"vacuous; diverg\w+; weaker; stronger; unrealistic; restrictive; too (?!small|large)\w+",
    "locally; approximately; roughly; nearly; almost; eventually; asymptotically; piecewise; on average",
    r"in (?:expectation|probability|mean|distribution|the limit); with \w+ probability",
    "with probability(?= .)",
)
_OF_A_HYPOTHESIS = re.compile(r"assum|condition\b|hypothes|requir|need|suppos|following")
# Among the words after a preposition, these single out some of the steps or points.
_SOME = _any_of(
    "first; second; third; next; last; final; single; large; small; odd; even; most; many; few; certain",
    "^(?:the )?class; enough; early; late; good; bad; successful; (?:sub)?section; appendix",
    "^(?:theorem|lemma|proposition)",
)
_ASIDE = re.compile(
    r"(?:and )?(?:\w+ )?(?:which|whose|(?:al)?though|since|because|while|whereas|(?:un)?like|despite|without"
    r"|instead|rather|in contrast|as(?! we| a result| a consequence)|to"
    r"|(?:for (?:instance|example)|say|such as)(?= [^=,]+ ,$))\b"
)
_ANEW = r"(?:we (?:\w+ )?)?(?:assume|suppose|let|fix|require|ask)\b"
_OWN_VOICE = re.compile(
    r"(?:^|[,;:] |\b(?:and|but|so) )(?:(?:also|further|now|then|finally|always) )*"
    r"(?:let|suppose|assume|fix|take|pick|choose|set|put|define"
    r"|consider|given|run|start\w*|call|write|denote)\b"
    r"|\b(?:we|i|us|^one) (?:\w+ ){0,2}(?:assumes?|supposes?|fix|take|pick|choose|set|require|ask|need|impose"
    r"|use|keep|receive|consider|study|run|work|are given|denote|write|(?:min|opt)imi[sz]e)\b"
    r"|\b(?:is|are) (?:\w+ )?(?:assumed|supposed|chosen|required|imposed)\b"
    r"|\b(?:our|the following|standing) (?:\w+ )?(?:assumptions?|hypothes[ie]s|conditions)\b"
    r"|\b(?:our|the) set-?up\b|\bsubject (?:only )?to\b"
)
# A thing may have any name, where that is the subject of a known verb or stands before its symbol.
_NAMED_THINGS = re.compile(
    rf"\b(?:{'|'.join(_DETERMINERS)})(?: [\w'-]+){{1,3}}?"
    r"(?= (?:§|(?:= )?(?:is|are|has|have|satisf\w+|obeys?)\b))"
    r"|(?<=[=§] is an) [\w-]+|(?<=[=§] is a) [\w-]+"
)
_TURNS = r"but |(?:and|so) (?:we|the|it|its) "
_CLAUSES = re.compile(rf"(?<=[,;:]) | (?=but |and {_ANEW})")
_LISTED = re.compile(r"(?:(?:and|that|also|[=§,]) ?)*")
# Where the words after a formula turn to something else.
_TAIL_ENDS = re.compile(
    r"[;:]|, (?!(?:and )?=|(?:is|are|or|if|when|whenever|unless|except|provided|at least|but only|up to|\w+ly"
    rf"|{'|'.join(_PLACING - {'with'})}|with (?:high )?probability)\b)|\b(?:and|where|which|whose)\b(?! =)"
)


def governing(before: str) -> str:
    """Of the words before a place, those that bear on it: no aside, and no clause that is over."""
    text, clauses = _PARAPHRASE.sub(":", _without_idioms(before)), list[str]()
    text = re.sub(rf"^to [^,]* (?=we {_ANEW})", "", text)
    text = re.sub(r"\b(?:no|nothing) [^,;]*?(?:except|beyond|besides|other than)\b", "we assume", text)
    for clause in _CLAUSES.split(re.sub(r"\([^()]*\) ?", "", f"{text} ").replace(": ,", ":")):
        if clauses and _LISTED.fullmatch(clause) and re.search("[=§].*,$", clauses[-1]):
            clauses[-1] += f" {clause}"
        else:
            clauses.append(clause)
    kept = ""
    for number, clause in enumerate(clauses, start=1):
        if number < len(clauses) and clause.endswith(","):
            if _ASIDE.match(clause) and not clauses[number].startswith("wh"):
                continue
            if not clauses[number] and re.search(r"\b(?:is|are|has|have)\b", clause):
                clause = f"{clause[:-1]}:"  # The formula says the same in symbols.
        is_over = re.match(rf"(?:and |but |so )?{_ANEW}", clause) and not _is_confined(kept)
        if (
            is_over
            and not _CONDITIONAL.search(kept)
            and (kept.endswith("; ") or not clause.startswith("let"))
        ):
            kept = ""
        elif re.match(_TURNS, clause) or (kept.endswith((": ", "; ")) and not _OF_A_HYPOTHESIS.search(kept)):
            kept = _DENYING.sub("", kept)
        kept += f"{clause} "
    return " ".join(kept.split())


def is_straight(lead: str, is_plain: bool) -> bool:
    """Whether the governing words neither deny what follows, nor make it conditional or somebody else's.

    What `is_plain`, such as the sign of a constant, may itself stand in an opening like 'after T > 0 slots'.
    """
    opening = re.sub(r"(^|[,;:])(?:(?!\bwe\b)[^,;:])*$", "", lead) if is_plain else lead
    return not _is_twisted(lead) and not _is_confined(opening)


def is_of_others(lead: str) -> bool:
    """Whether it tells what other authors assume, with no word of the present ones after that."""
    return re.search(rf"\b(?:{_OTHERS})\b(?!.*\b(?:we|our|us|here|let)\b)", lead) is not None


def is_understood(lead: str) -> bool:
    """Whether the authors suppose what follows in their own voice, or each governing word is known."""
    return bool(_OWN_VOICE.search(lead)) or all(map(_is_known, _NAMED_THINGS.sub("", lead).split()))


def is_unqualified(after: str, is_plain: bool) -> bool:
    """What `is_plain` cannot hold only at some points or steps."""
    tail = _TAIL_ENDS.split(f"{_PARAPHRASE.sub(':', _without_idioms(after))} ")[0]
    if is_plain and not re.search(r"\b(?:for|in the) class\b", tail):
        return not _is_twisted(re.sub(r"\b(?:may|can)\b", "", re.split(r"[,(] (?!or\b)", tail)[0]))
    adverbs = (word for word in tail.split() if word.endswith("ly") or word in ("up", "provided", "modulo"))
    is_everywhere = all(map(_is_everywhere, _places(tail))) and _CONFINING.isdisjoint(tail.split())
    return is_everywhere and all(map(_is_known, adverbs)) and not _is_twisted(tail)


def is_remarked_on(after: str) -> bool:
    """Whether the sentence passes some judgement on the formula, as in '§ is standard'."""
    verdict = re.match(r"= (?:, )?(?:is|are|was|were|seems?) (\S+)", _without_idioms(after))
    return verdict is not None and not _is_known(verdict[1])


def is_familiar(stretch: str) -> bool:
    """Whether it names nothing but the usual things, and so no property that is not understood."""
    words = _PARAPHRASE.sub("", _without_idioms(stretch)).split()
    return all(_is_known(word) and word not in _PROPERTIES for word in words)


def _without_idioms(stretch: str) -> str:
    return " ".join(_IDIOMS.sub(" ", " ".join(stretch.split())).split())


def _is_known(word: str) -> bool:
    return (
        word.isdigit()
        or word in _GLUE
        or word in _PROPERTIES
        or bool(_VERBS.fullmatch(word) or _NOUNS.fullmatch(word))
    )


def _places(stretch: str, opening: str = r"\b") -> list[str]:
    """What follows each preposition that can confine a statement, up to its first formula."""
    ends = r"[=§@]|(?= ?(?:[,.;:()]|$)| (?:we|it|of|that|and|one)\b)"
    return re.findall(rf"{opening}(?:{'|'.join(_PLACING)}) ((?:[^=§@]*?)(?:{ends}))", stretch)


def _is_everywhere(place: str) -> bool:
    is_named = re.search("(?:[=§@]|round|step|iteration)s?$", place)
    return not _SOME.search(place) and bool(is_named or all(map(_is_known, place.split())))


def _is_twisted(stretch: str) -> bool:
    return any(each.search(stretch) for each in (_CONDITIONAL, _REMOTE, _DENYING))


def _is_confined(lead: str) -> bool:
    """As by 'for quadratics' and 'for all large t'."""
    openings = {*re.findall(r"(?:^|[,;:] |that )(\w+)", lead)}
    return bool(openings & _CONFINING) or not all(map(_is_everywhere, _places(lead, "(?:^|[,;:] |that )")))
