"""A paper's tokens as passages: its theorems, proofs and running text, each a list of words and formulas."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from proofs_checks.language.document import Span
from proofs_checks.language.limits import MAX_FORMULA_TOKENS
from proofs_checks.language.tex.atoms import Atom, atoms
from proofs_checks.language.tex.tokens import PARAGRAPH, Stream, Token, Unbalanced, written
from proofs_checks.language.tex.wording import CITATION


@dataclass(frozen=True)
class Word:
    """`kind` is word, reference, label, comment (one that speaks to us), list, item or break."""

    text: str
    span: Span
    kind: str = "word"


@dataclass(frozen=True)
class Maths:
    atoms: list[Atom]
    span: Span
    is_display: bool
    text: str
    fault: str = ""


@dataclass(eq=False)
class Passage:
    """
    Attributes:
        role: text, heading, assumption, definition, result, proof, algorithm, or aside, for remarks and the
            like.
        title: The first word of its printed name; for a heading, one of `LEVELS`.
        footnotes: The words and formulas of each footnote in it.
        heading: What its optional argument, or the heading just before it, holds.
        restates: The command that restates a result; a proof has the one that stands just before it.
    """

    role: str
    span: Span
    title: str = ""
    heading: list[Word | Maths] = field(default_factory=list)
    items: list[Word | Maths] = field(default_factory=list)
    parent: Passage | None = None
    restates: str = ""
    footnotes: list[list[Word | Maths]] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        return [item.text for item in self.items if isinstance(item, Word) and item.kind == "label"]


_ROLES = {
    "proof": r"proof|^pf",
    "assumption": r"assum|hypoth|condition|setting|set-?up|^ass?m?p?\b|\bhyp|^[ah] \w",
    "definition": r"defin|^de?fn?\b|notation",
    "result": r"lemm|^lem\b|theorem|^the?o?m\b|propo|^prop\b|[ck]oroll|^cor\b|claim|fact"
    r"|result|observ|satz|statement|assertion",
    "algorithm": r"^algorithm|^figure|^procedure",
    "aside": r"^rem|example|exercise|problem|conjecture|note|question|abstract|^table|bibliography|tikz",
}
_DISPLAY = re.compile(
    r"(equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|dmath|IEEEeqnarray)\*?"
)
_REFERENCE = re.compile(r"\\(eq|auto|c|C|name)?ref")
LEVELS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_DROPPED = re.compile(
    r"\\(cite\w*|footnote|caption|[hv]space|index|title|author|date|thanks|includegraphics|todo|marginpar|sout|xout|st|deleted|color|textcolor|bibliography\w*|pagestyle|thispagestyle)"
)
_ALGORITHM_WORDS = dict.fromkeys(("\\state", "\\endfor", "\\;"), "now")
# What a method stops at or returns is no hypothesis.
_ALGORITHM_WORDS |= dict.fromkeys(("\\return", "\\ensure", "\\output", "\\kwout", "\\kwresult"), "hence")
_ALGORITHM_WORDS |= {"\\until": "until"}
_ALGORITHM_WORDS |= dict.fromkeys(("\\require", "\\input", "\\kwin"), "assume")
_ALGORITHM_WORDS |= {"\\for": "for", "\\forall": "for", "\\if": "if", "\\eif": "if", "\\while": "if"}
_BY_HAND = "proof by hand"
_ENDS_PROOF = ("\\qed", "\\Box", "\\square", "\\blacksquare")
_CLOSING = {"\\(": "\\)", "\\[": "\\]"}


class Structure:
    """`passages` are in the order of their beginnings. `faults` has what is unbalanced, and where."""

    def __init__(self, tokens: list[Token], titles: dict[str, str]) -> None:
        self._titles = titles
        self.faults: list[tuple[Span, str]] = []
        self.passages: list[Passage] = []
        self._open: list[tuple[str, Passage | None]] = []
        self._text: Passage | None = None
        self._heading: list[Word | Maths] = []
        self._restated = ""
        self._commands: set[str] = set()
        braces: list[Token] = []
        stream = Stream(tokens)
        while stream:
            token = stream.take()
            if token.text == "{":
                braces.append(token)
            elif token.text == "}" and not braces:
                self.faults.append((token.span, "this } closes nothing"))
            elif token.text == "}":
                braces.pop()
            else:
                try:
                    self._read(token, stream)
                except Unbalanced as error:
                    self.faults.append((error.opening.span, f"the {error.opening.text} here is never closed"))
        self.faults += [(brace.span, "the { here is never closed") for brace in braces]
        formulas = (item for passage in self.passages for item in passage.items if isinstance(item, Maths))
        self.faults += [(formula.span, formula.fault) for formula in formulas if formula.fault]

    def _passage(self, span: Span) -> Passage:
        for _, passage in reversed(self._open):
            if passage is not None:
                return passage
        if self._text is None or self.passages[-1] is not self._text:
            self.passages.append(text := Passage("text", span))
            self._text = text
        return self.passages[-1]

    def _read(self, token: Token, stream: Stream) -> None:
        if token.text in ("\\begin", "\\end"):
            name = written(stream.argument())
            if token.text == "\\end":
                self._mark_list(name, "end", token.span)
                self._end(name, stream)
            elif not _DISPLAY.fullmatch(name):
                self._mark_list(name, "begin", token.span)
                self._begin(name, token, stream)
            else:
                if name.startswith(("alignat", "IEEE")):
                    stream.argument()
                self._passage(token.span).items.append(_maths(token, stream, name))
        elif token.text == "\\footnote":
            stream.optional()
            self._passage(token.span).footnotes.append(items(stream.argument(is_long=True)))
        elif token.is_command and token.text[1:] in LEVELS:
            stream.accept("*")
            stream.optional()
            self._heading = items(stream.argument())
            self._end(_BY_HAND, stream)
            if not self._open_passages:
                self.passages.append(Passage("heading", token.span, token.text[1:], items=[*self._heading]))
            else:  # In a proof, it may name a case.
                self._passage(token.span).items += [Word("", token.span, "break"), *self._heading]
            if _is_proof_heading(self._heading) and not self._open_passages:
                self._begin(_BY_HAND, token, Stream([]))
            self._passage(token.span).items.append(Word("", token.span, "break"))
        elif token.text in self._commands:
            self._restated = token.text
            stream.accept("*")
        elif token.text in _ENDS_PROOF:
            self._end(_BY_HAND, stream)
        elif (word := _ALGORITHM_WORDS.get(token.text.lower())) and self._passage(
            token.span
        ).role == "algorithm":
            self._passage(token.span).items += [Word("", token.span, "break"), Word(word, token.span)]
        elif (item := _item(token, stream)) is not None:
            self._add(item, stream)

    def _add(self, item: Word | Maths, stream: Stream) -> None:
        """A proof may also be set by hand, from the word Proof at the start of a paragraph to a square."""
        before = self._passage(item.span).items[-1:]
        is_start = all(isinstance(each, Word) and each.kind in ("break", "item", "label") for each in before)
        if item.text == "Proof" and is_start and not self._open_passages:
            self._begin(_BY_HAND, Token(item.text, item.span), Stream([]))
        elif item.text in (*_ENDS_PROOF, "QED"):
            self._end(_BY_HAND, stream)
        else:
            self._passage(item.span).items.append(item)

    def _mark_list(self, name: str, end: str, span: Span) -> None:
        if name in ("itemize", "enumerate", "description"):
            self._passage(span).items.append(Word(end, span, "list"))

    @property
    def _open_passages(self) -> list[Passage]:
        return [passage for _, passage in self._open if passage]

    def _begin(self, name: str, token: Token, stream: Stream) -> None:
        heading, command, kind = stream.optional(), "", name
        if name.startswith("restatable"):
            kind, command = written(stream.argument()), "\\" + written(stream.argument())
            self._commands.add(command)
        title = self._titles.get(kind.rstrip("*"), kind)
        role = _role(title) or ("aside" if kind in self._titles else None)
        if role in ("proof", "result", "assumption") and name != _BY_HAND:
            self._end(_BY_HAND, stream)
        parent = next(reversed(self._open_passages), None)
        if role is None or (parent and role not in ("proof", "result", "aside")):
            self._open.append((name, None))
            return
        role = "aside" if parent and parent.role == "aside" else role
        passage = Passage(
            role, token.span, title.split()[0], items(heading or []), parent=parent, restates=command
        )
        if role == "proof":
            self._promote_unnamed()
            passage.heading += self._heading if _is_proof_heading(self._heading) else []
            passage.restates = self._restated
        if role in ("proof", "result") and name != _BY_HAND:
            self._heading, self._restated = self._heading if role == "result" and parent else [], ""
        self._open.append((name, passage))
        self.passages.append(passage)

    def _promote_unnamed(self) -> None:
        """An environment of an unknown name that a proof follows is a result."""
        last = next((each for each in self.passages[::-1] if not all(map(_is_break, each.items))), None)
        if last and last.role == "aside" and not last.parent and _role(last.title) is None:
            last.role = "result"

    def _end(self, name: str, stream: Stream) -> None:
        names = [each for each, _ in self._open]
        if name in names:
            del self._open[len(names) - 1 - names[::-1].index(name) :]
            last = self.passages[-1] if self.passages else None
            if (
                name == _BY_HAND
                and last
                and not any(isinstance(each, Maths) and each.is_display for each in last.items)
            ):
                last.role = "aside"  # It only leads up to a proof.
        while name == "document" and stream:
            stream.take()


def _role(title: str) -> str | None:
    return next((role for role, words in _ROLES.items() if re.search(words, title, re.IGNORECASE)), None)


def _is_break(item: Word | Maths) -> bool:
    return isinstance(item, Word) and item.kind == "break"


def _is_proof_heading(heading: list[Word | Maths]) -> bool:
    return [item.text.lower() for item in heading if item.text.isalpha()][:2] == ["proof", "of"]


def items(tokens: list[Token] | tuple[Token, ...]) -> list[Word | Maths]:
    """The words and formulas of a short text, such as a heading or a tag."""
    stream, found = Stream(tokens), list[Word | Maths]()
    while stream:
        try:
            found += filter(None, [_item(stream.take(), stream)])
        except Unbalanced:
            break
    return found


def _item(token: Token, stream: Stream) -> Word | Maths | None:
    text, span = token.text, token.span
    if text in ("$", "\\(", "\\["):
        return _maths(token, stream, "")
    if text == "\\ensuremath":
        return _formula(stream.argument(), span, is_display=False)
    if text == "\\label" or _REFERENCE.fullmatch(text):
        stream.accept("*")
        return Word(written(stream.argument()), span, "label" if text == "\\label" else "reference")
    if text == "\\item":
        label = stream.optional() or []
        if re.search(r"[<>=]|\\[lgn]eq?(?:slant)?(?![a-z])", written(label)):  # It states a case.
            stream.put([*label, Token(" ", span)])
        return Word(re.sub(r"\\[a-z]+|\W", "", written(label)).lower(), span, "item")
    if text == "\\hyperref":
        stream.optional()
    if text == "\\replaced":  # The new words come first, and the old ones are struck out.
        stream.optional()
        new, _ = stream.argument(is_long=True), stream.argument(is_long=True)
        stream.put(new)
    if _DROPPED.fullmatch(text):
        stream.accept("*")
        while stream.optional() is not None:
            pass
        stream.argument(is_long=True)
        return Word(CITATION, span) if text.startswith("\\cite") else None
    if text == PARAGRAPH or (text[0] == "%" and len(text) > 1):
        return Word(text[2:], span, "comment") if text[0] == "%" else Word("", span, "break")
    if text.isalpha():
        while len(following := stream.peek(past_spaces=False)) == 1 and (
            following.isalnum() or following in "-'"
        ):
            text += stream.take().text
        return Word(text, span)
    return Word(text, span) if len(text) == 1 and (text.isdigit() or text in ".,;:-()") else None


def _maths(opening: Token, stream: Stream, environment: str) -> Maths:
    """A formula that is never closed ends at the next paragraph or environment."""
    is_double = opening.text == "$" and stream.peek(past_spaces=False) == "$" and bool(stream.take())
    closing, inside = _CLOSING.get(opening.text, opening.text), list[Token]()
    is_display, depth, environments = bool(environment) or is_double or opening.text == "\\[", 0, 0
    while stream and stream.peek(past_spaces=False) != PARAGRAPH:
        token = stream.take()
        environments += (token.text == "\\begin") - (token.text == "\\end")
        if environments < 0:
            name = stream.argument()
            if written(name) == environment:
                return _formula(inside, opening.span, is_display, environment)
            stream.put([token, Token("{", token.span), *name, Token("}", token.span)])
            break
        is_closing = not environment and token.text == closing
        if is_closing and (stream.peek(past_spaces=False) == "$" if is_double else depth <= 0 or is_display):
            if is_double:
                stream.take()
            return _formula(inside, opening.span, is_display)
        depth += (token.text == "{") - (token.text == "}")
        inside.append(token)
    reason = f"the formula of line {opening.span.line} is never closed, or a brace in it is not"
    return Maths([], opening.span, True, written(inside)[:200], reason)


def _formula(tokens: list[Token], span: Span, is_display: bool, environment: str = "") -> Maths:
    if len(tokens) > MAX_FORMULA_TOKENS:
        return Maths(
            [], span, is_display, "...", f"the formula is past the limit of {MAX_FORMULA_TOKENS:,} tokens"
        )
    try:
        is_gathered = environment.startswith("gather")
        row = [
            replace(each, style="own") if is_gathered and each.kind == "row" else each
            for each in atoms(tokens)
        ]
        return Maths(row, span, is_display, written(tokens))
    except Unbalanced as error:
        reason = f"the {error.opening.text} on line {error.opening.span.line} has no partner"
        return Maths([], span, is_display, written(tokens), reason)
