"""The text of one sentence of a proof document, as syntax trees."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import combinations, count, filterfalse, pairwise

from proofs_checks.language.document import Fault, Force, Span
from proofs_checks.language.errors import Misreading, certain
from proofs_checks.language.names import NAME, RAISED, names_in, plain, spelt_out
from proofs_checks.language.proofs.classes import CLASSES, KNOWN, Class
from proofs_checks.language.syntax.ambiguity import explained, refuse_ambiguity
from proofs_checks.language.syntax.grammar import Grammar
from proofs_checks.language.syntax.tree import Node
from proofs_checks.language.syntax.vocabulary import NOUNS, is_built_in, is_symbol

KEYWORDS = {
    word: word for word in ("assume", "let", "draw", "vectors", "integers", "cite", "then", "include")
}
KEYWORDS |= {"suppose": "assume", "define": "let", "vector": "vectors", "integer": "integers"}
KEYWORDS |= {"functions": "functions", "sets": "sets"}
KEYWORDS |= {"for": "for", "if": "if", "otherwise": "otherwise", "else": "otherwise", "proof": "proof"}
KEYWORDS |= dict.fromkeys(("lemma", "theorem", "proposition", "corollary", "claim"), "result")
KEYWORDS |= dict.fromkeys(("hence", "thus", "therefore", "so"), "step") | {"qed": "qed"}
RELATION = re.compile(r"<=(?!=?>)|>=|==(?!>)|!=|=(?!=?>)|<(?!=)|[>≤≥≠≲≳]")

_DECLARATIONS = ("let", "draw", "vectors", "integers", "functions", "sets")
_LABEL = re.compile(r"\s*\(([^()]*)\)")
# A word such as 2L, 0.5, ηL or q² is mathematics, unless it numbers an equation.
_FACTOR = re.compile(rf"^\d|[{RAISED}]|[α-ω][^_']|[^_][α-ω]|^lr$")
_NUMBERING = re.compile(r"(?!0\.)[\d.]+[a-h]?'*")
_SUBJECT = re.compile(rf"\s*(?P<names>{NAME}(?:(?:, | and ){NAME})*)\s+(?i:is|are|be)\s")


@dataclass(frozen=True)
class Source:
    """The lines of one sentence, joined, with spaces in place of comments and hints.

    Attributes:
        lines: Where each line starts in `text`, and its number in the file.
        hints: For each line, what follows 'by' or 'since'.
    """

    file: str
    text: str
    lines: tuple[tuple[int, int], ...]
    hints: tuple[str, ...] = ("",)

    def row(self, position: int) -> int:
        return max(0, bisect_right(self.lines, position, key=lambda line: line[0]) - 1)

    def span(self, position: int) -> Span:
        start, number = self.lines[self.row(position)]
        return Span(self.file, number, position - start + 1)

    def hint(self, start: int, end: int) -> str:
        return "; ".join(filter(None, self.hints[self.row(start) : self.row(end) + 1]))


@dataclass(eq=False)
class Line:
    """A sentence, or one link of a chain, one name of a list or one formula of a class.

    Attributes:
        kind: A value of `KEYWORDS`.
        position: Where it stands in the source; for a formula, its first main relation sign.
        quantifiers: The `forall` nodes around the tree, outermost first. That of an 'If' binds nothing.
        declares: The names that it was to declare, if it could not be read.
        doubts: Further sentences in force that were not read.
        force: For a hypothesis of a paper, how surely it is one.
        leans_on: Those of its conditions that the paper may not mean.
        written: The text of the tree, where that is not the source's.
    """

    kind: str
    source: Source
    position: int
    tree: Node | None = None
    quantifiers: tuple[Node, ...] = ()
    label: str = ""
    hint: str = ""
    topic: str = ""
    fault: Misreading | None = None
    declares: tuple[str, ...] = ()
    doubts: tuple[Fault, ...] = ()
    force: Force = Force.SURE
    leans_on: tuple[str, ...] = ()
    written: str = ""
    body: list[Line] = field(default_factory=list)
    proof: list[Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.written or self.source.text


def walk(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from walk([*line.body, *line.proof])


def keyword(text: str) -> tuple[str, int]:
    """The kind of sentence that a line begins, and where its keyword ends."""
    match = re.match(r"\s*([A-Za-z]+)(?![\w'])(?:,|\s+that\b)?", text)
    kind = KEYWORDS.get(match[1].lower()) if match else None
    is_call = kind == "if" and ":" not in text and re.match(r"\s*if\(", text)
    return (kind, match.end()) if match and kind and not is_call else ("step", len(text) - len(text.lstrip()))


def read_sentence(source: Source) -> list[Line]:
    """Never raises: a line that cannot be read has a `fault`."""
    kind, start = keyword(source.text)
    line = Line(kind, source, len(source.text) - len(source.text.lstrip()))
    if kind == "step" and start == line.position and (stray := _stray_word(line)):
        return [stray]
    try:
        if kind in ("for", "if"):
            return [replace(line, quantifiers=(_header(kind, source.text, start),))]
        if kind == "result":
            return [_result(line, start)]
        line.label, start = _label(source.text, start)
        return list(_with_formula(line, start))
    except Misreading as fault:
        return [_unread(line, start, fault)]


def _stray_word(line: Line) -> Line | None:
    """A line that starts with a word may be a hypothesis, or the declaration that the word resembles."""
    word = re.match(r"\s*([A-Za-z]{3,})\s+(?=[\w(|∇])", plain(line.text))
    if (
        word is None
        or is_symbol(word[1])
        or is_built_in(word[1])
        or word[1].lower() in ("not", "forall", "grad", *NOUNS)
    ):
        return None
    guess = get_close_matches(word[1].lower(), KEYWORDS, n=1, cutoff=0.65)
    if not guess and not word[1].istitle():
        return None
    advice = f"did you mean {guess[0].title()}?" if guess else "write Assume, Let or Draw, or a formula"
    kind = KEYWORDS[guess[0]] if guess and KEYWORDS[guess[0]] in _DECLARATIONS else "assume"
    fault = Misreading(word.start(1), f"no sentence starts with {word[1]}; {advice}")
    return _unread(replace(line, kind=kind), word.end(), fault)


def _unread(line: Line, start: int, fault: Misreading) -> Line:
    text = line.source.text
    rest = plain(text[start:]).partition(" for ")[0]
    if line.kind == "let":
        line.declares = tuple(
            re.findall(rf"(?:^|,| and )\s*({NAME})(?:_\{{[^}}]*\}})?(?:\([^)]*\))?\s*(?::?=|$)", rest)
        )
        line.declares += tuple(re.findall(rf"^\s*({NAME})", rest))
    elif line.kind in ("draw", "vectors", "integers"):
        line.declares = tuple(re.findall(rf"(?:^|,| and )\s*({NAME})", rest))
    return replace(line, fault=fault, declares=tuple(map(spelt_out, line.declares)))


def _header(kind: str, text: str, start: int) -> Node:
    end = len(text.rstrip()) - 1
    if text[end] != ":":
        raise Misreading(
            end + 1, f"end the line of {kind.title()} with a colon, and indent the lines under it"
        )
    if kind == "for":
        return _quantifier(text, start, end)
    condition = _parsed(text, start, end)
    return Node("forall", start, end, "if", (condition, Node("true", end, end)))


def _result(line: Line, start: int) -> Line:
    text = line.source.text
    number = re.compile(r"\s+([A-Z]?[\d.]*\d)(?=[.:](\s|$)|\s+\([^()]*\)[.:]|\s*$)").match(text, start)
    line.label, start = _label(text, number.end() if number else start)
    line.label = line.label or (number[1] if number else "")
    start += text[start : start + 1] in (".", ":")
    if text[start:].strip():
        then = replace(line, kind="then", body=[], proof=[])
        try:
            line.body = list(_with_formula(then, start))
        except Misreading as fault:
            line.body = [replace(then, fault=fault)]
    return line


def _label(text: str, start: int) -> tuple[str, int]:
    """A bracket at the start is a label unless it could begin the formula."""
    if (match := _LABEL.match(text, start)) is None:
        return "", start
    label, after = match[1].strip(), text[match.end() :]
    if re.match(r"[.:](\s|$)|\s*$", after):
        return label, match.end() + (after[:1] in (".", ":"))
    if not (after[0].isspace() and re.fullmatch(r"[\w.']+([- ][\w.']+)*|\*+", label)):
        return "", start
    words = re.split("[- ]", label)
    if not all(is_symbol(spelt_out(word)) or word.isdigit() or _FACTOR.search(word) for word in words):
        return label, match.end()
    if re.match(r"\s*([*/^=>≤≥≠≲≳]|[-+<]\s|<=|!=)", plain(after)):
        return "", start
    if len(words) > 1 or (_FACTOR.search(label) and not _NUMBERING.fullmatch(label)):
        raise Misreading(match.start(1), f"({label}) may be a label or a factor; use a word, or put in a *")
    return label, match.end()


def _with_formula(line: Line, start: int) -> Iterator[Line]:
    text, line.quantifiers = _without_quantifiers(line.source, start)
    line.hint = line.source.hint(0, len(text))
    if line.kind in ("assume", "let") and _SUBJECT.match(plain(text), start):
        yield from _classes(replace(line, kind="assume"), text, start)
    elif line.kind == "step":
        yield from _links(line, text, start)
    elif line.kind in _DECLARATIONS:
        tree = _parsed(text.replace(":=", " =").replace("≔", "="), start)
        yield from (replace(line, tree=item, position=item.start) for item in _items(tree))
    else:
        yield _stating(line, _parsed(text, start))


def _items(tree: Node) -> Iterator[Node]:
    if tree.kind in ("list", "and"):
        for item in tree.args:
            yield from _items(item)
    else:
        yield tree


def _stating(line: Line, tree: Node) -> Line:
    quantifiers = line.quantifiers
    while tree.kind == "forall":
        quantifiers, tree = (*quantifiers, tree), tree.args[-1]
    first = tree
    while first.kind in ("and", "or", "implies", "iff", "list", "not", "group", "exists"):
        first = first.args[-1 if first.kind == "exists" else 0]
    sign = RELATION.search(plain(line.text), first.args[0].end) if first.kind == "chain" else None
    position = line.position if line.written else sign.start() if sign else first.start
    return replace(line, tree=tree, quantifiers=quantifiers, position=position)


def _without_quantifiers(source: Source, start: int) -> tuple[str, tuple[Node, ...]]:
    """The text with spaces in place of each 'for ...' that ends a line. Each covers the whole sentence."""
    text, depth = source.text, 0
    found: dict[str, Node] = {}
    ends = [*(begin for begin, _ in source.lines[1:]), len(text)]
    cuts = []
    for match in re.compile(r"[(\[{]|[)\]}]|(?<![\w'])(?i:for)(?![\w'])").finditer(text, start):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if depth == 0 and match[0].isalpha():
            cuts.append(match.start())
    for cut, following in pairwise([*cuts, len(text)]):
        end = min(following, ends[source.row(cut)])
        words = "".join(source.text[cut:end].split()).rstrip(".,;")
        found.setdefault(words, _quantifier(source.text, cut + len("for"), end, may_exist=True))
        if found[words].kind == "exists":
            return source.text, ()
        text = text[:cut] + " " * (end - cut) + text[end:]
    # In 'for t = 1..T for T >= 1' the last is outermost, and in 'for T >= 1 for t = 1..T' the first is.
    quantifiers = list(found.values())
    for one, other in combinations(quantifiers, 2):
        for name in (x for x in other.indices if x.text in {each.text for each in one.indices}):
            advice = "each 'for' covers the whole sentence, so give each range a sentence of its own"
            raise Misreading(name.start, f"{name.text} has two ranges; {advice}")
    bound = {name.text for each in quantifiers[:1] for name in each.indices}
    if not any(node.text in bound for each in quantifiers[1:] for node in each.walk()):
        quantifiers.reverse()
    return text, tuple(quantifiers)


def _quantifier(text: str, start: int, end: int, may_exist: bool = False) -> Node:
    grammar = Grammar(text, start, end)
    node = grammar.finished(grammar.quantifier(Node("true", start, start)))
    refuse_ambiguity(node, text)
    if node.kind == "exists" and not may_exist:
        raise Misreading(start, "'for some' can only end a formula")
    return node


def _parsed(text: str, start: int, end: int | None = None) -> Node:
    try:
        grammar = Grammar(text, start, end)
        tree = grammar.finished(grammar.formulas())
    except Misreading as fault:
        raise explained(fault, text[:end]) from None
    refuse_ambiguity(tree, text)
    return tree


def _links(line: Line, text: str, start: int) -> Iterator[Line]:
    """A step's links. A row that cannot be read costs its own links, and the one that continues it."""
    try:
        line = _stating(line, _parsed(text, start))
    except Misreading:
        rows = [begin for begin, _ in line.source.lines[1:] if continued_relation(text[begin:])]
        if not rows:
            raise
        yield from _links_by_row(line, text, [start, *rows, len(text)])
        return
    tree = certain(line.tree)
    yield from _each_link(line, tree) if tree.kind == "chain" else [line]


def _each_link(line: Line, chain: Node) -> Iterator[Line]:
    for sign, (left, right) in zip(chain.signs, pairwise(chain.args), strict=True):
        link = _stating(line, Node("chain", left.start, right.end, args=(left, right), signs=(sign,)))
        yield replace(link, hint=line.source.hint(link.position, right.end))


def _links_by_row(line: Line, text: str, cuts: list[int]) -> Iterator[Line]:
    last: Node | None = None
    for row, (start, end) in enumerate(pairwise(cuts)):
        sign = continued_relation(text[start:end]) if row else None
        try:
            tree = _parsed(text, start + (sign.end() if sign else 0), end)
            if tree.kind in ("and", "or", "implies", "iff", "list", "not", "forall", "exists"):
                raise Misreading(
                    tree.start, "a row of a chain is a term, or terms with relations between them"
                )
        except Misreading as fault:
            last = None
            yield replace(line, fault=fault)
            continue
        sides, signs = (tree.args, tree.signs) if tree.kind == "chain" else ((tree,), ())
        if sign and last is None:
            yield replace(line, fault=Misreading(start + sign.start(1), "the row above it could not be read"))
        elif sign and last:
            sides, signs = (last, *sides), (Grammar(sign[1]).next.text, *signs)
        yield from _each_link(line, Node("chain", start, end, args=sides, signs=signs))
        last = sides[-1]


def continued_relation(text: str) -> re.Match[str] | None:
    """The relation with which a line starts, unless that is the < of an inner product."""
    text = plain(text)
    match = re.match(rf"\s*({RELATION.pattern})", text)
    if match and match[1] == "<":
        rest, removed = text[match.end() :], 1
        while removed:
            rest, removed = re.subn(r"[(\[{][^(\[{)\]}]*[)\]}]", "", rest)
        if re.match(r"[^<>=≤≥,]+,[^<>=≤≥,]+>", rest.partition(" for ")[0]):
            return None
    return match


def _classes(line: Line, text: str, start: int) -> Iterator[Line]:
    """`F is convex and L-smooth`, after which 'and' or 'with' may bring another subject, or a formula."""
    folded, names = plain(text), [""]
    while True:
        if subject := _SUBJECT.match(folded, start):
            names, start = re.split(", | and ", subject["names"]), subject.end()
        found = [(each, match) for each in CLASSES if (match := _pattern(each).match(folded, start))]
        if not found and subject:
            raise Misreading(start, f"the classes are {KNOWN}; state anything else as a formula")
        if not found:
            yield _stating(line, _parsed(text, start))
            return
        each, match = found[0]
        constant = match.groupdict().get("constant")
        if constant and _parsed(text, *match.span("constant")).kind not in ("name", "number", "group"):
            constant = f"({constant})"
        for name in names:
            yield from _class_formulas(
                replace(line, position=match.start("words")), each, name, constant or ""
            )
        start = match.end()
        if not match["more"]:
            return


def _pattern(each: Class) -> re.Pattern[str]:
    words = each.words.replace(" ", r"\s+", each.words.count(" ") * ("[" not in each.words))
    words = words.replace("C-", r"(?P<constant>\([^()]*\)|[^\s()+-]+)-")
    return re.compile(
        rf"\s*(?:an?\s+)?(?P<words>{words})(?:\s+functions?)?(?:\s*\.?\s*$|(?P<more>,?\s+(?:and|with)\s|\s*,))",
        re.IGNORECASE,
    )


def _class_formulas(line: Line, each: Class, name: str, constant: str) -> Iterator[Line]:
    """The quantifiers of the line keep their places, so its own text stays in front of the formula."""
    taken = names_in(line.source.text)
    y, z = (next(filterfalse(taken.__contains__, (letter + "'" * n for n in count()))) for letter in "yz")
    for formula in each.formulas:
        written = f"{line.source.text} {formula.format(F=name, c=constant, y=y, z=z)}"
        try:
            tree = _parsed(written, len(line.source.text))
        except Misreading as fault:
            raise Misreading(line.position, fault.message) from None
        yield _stating(replace(line, written=written, topic=each.topic), tree)
