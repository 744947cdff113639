"""The tokens of a formula as a row of atoms: what a reader sees, without spacing, sizes and colours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from proofs_checks.language.document import Span
from proofs_checks.language.limits import MAX_NESTING
from proofs_checks.language.names import GREEK, plain
from proofs_checks.language.tex.tokens import BROKEN, Stream, Token, Unbalanced, written


@dataclass(frozen=True)
class Atom:
    """
    Attributes:
        kind: letter, word, number, relation, operator, open, close, bar, script, command, prose, label, note,
            row, align, gap, dots, punctuation or unread.
        text: For a letter its name, and for `unread` the reason.
        style: A letter's font; for a bar, whether it is known to open or to close.
        tokens: The tokens of a piece of prose, or of a note such as a tag.
    """

    kind: str
    text: str
    span: Span
    args: tuple[list[Atom], ...] = ()
    style: str = ""
    tokens: tuple[Token, ...] = ()


UNSEEN = ("align", "gap", "note", "label")  # the kinds that are no part of a formula


def _table(kind: str, **spellings: str) -> dict[str, tuple[str, str]]:
    return {each: (kind, text) for text, group in spellings.items() for each in group.split()}


_SYMBOLS = (
    _table(
        "relation",
        **{"<=": r"\le \leq \leqslant \leqq ≤", ">=": r"\ge \geq \geqslant \geqq ≥", "=": r"= \equiv"},
    )
    | _table(
        "relation",
        **{"<": r"< \lt", ">": r"> \gt", "!=": r"\ne \neq ≠", "in": r"\in ∈", "subset": r"\subset \subseteq"},
    )
    | _table(
        "relation",
        **{":=": r"\coloneqq \coloneq \triangleq \defeq \doteq \gets \leftarrow", "=:": r"\eqqcolon"},
    )
    | _table("relation", **{"~": r"\approx \sim \simeq \asymp \ll \gg \propto \notin"})
    | _table("relation", **{"≲": r"\lesssim ≲", "≳": r"\gtrsim ≳"})
    | _table("relation", matrix=r"\preceq \succeq \prec \succ \succcurlyeq \preccurlyeq")
    | _table("relation", to=r"\to \rightarrow \longrightarrow \mapsto")
    | _table("operator", **{"+": "+", "-": "-", "*": r"* \cdot \times \ast", "/": r"/ \div", "!": "!"})
    | _table(
        "open",
        **{
            "(": "(",
            "[": r"[ \lbrack",
            "{": r"\{ \lbrace",
            "<": r"\langle ⟨",
            "⌊": r"\lfloor",
            "⌈": r"\lceil",
        },
    )
    | _table(
        "close",
        **{
            "(": ")",
            "[": r"] \rbrack",
            "{": r"\} \rbrace",
            "<": r"\rangle ⟩",
            "⌊": r"\rfloor",
            "⌈": r"\rceil",
        },
    )
    | _table("bar", **{"|": r"| \vert \lvert \rvert \mid", "‖": r"\| \Vert \lVert \rVert \parallel ‖"})
    | _table("punctuation", **{",": ",", ".": ".", ";": ";", ":": r": \colon"})
    | _table("dots", dots=r"\dots \ldots \cdots \dotsc \dotsb \hdots …")
    | _table("gap", gap=r"\quad \qquad")
    | _table("row", row=r"\\ \cr \newline")
    | _table("align", align="&")
    | _table(
        "letter", **{name: f"\\{name} \\var{name} \\up{name} {letter}" for letter, name in GREEK.items()}
    )
    | _table(
        "command",
        implies=r"\implies \Rightarrow \Longrightarrow \therefore",
        forall=r"\forall",
        exists=r"\exists",
    )
    | _table(
        "command",
        iff=r"\iff \Leftrightarrow \Longleftrightarrow",
        top=r"\top \intercal",
    )
    | _table(
        "command",
        nabla=r"\nabla ∇",
        sum=r"\sum",
        prod=r"\prod",
        inf=r"\infty",
        star=r"\star",
        circ=r"\circ",
        dagger=r"\dagger",
        prime=r"' \prime",
    )
    | _table("command", **{"and": r"\wedge \land \cap", "or": r"\vee \lor \cup"})
    | _table(
        "unread",
        **{"integrals are not read": r"\int \iint \oint", "limits are not read": r"\lim \limsup \liminf"},
    )
    | _table("unread", **{"a reversed implication is not read": r"\impliedby \Leftarrow \Longleftarrow"})
    | _table("unread", **{"derivatives are not read": r"\partial", "a macro could not be expanded": BROKEN})
)
_WORDS = (
    "log ln lg exp min max sup inf sin cos tan sinh cosh tanh arcsin arccos arctan arg Pr det argmin argmax"
)
_ARITY = {
    "frac": 2,
    "dfrac": 2,
    "tfrac": 2,
    "nicefrac": 2,
    "sfrac": 2,
    "cfrac": 2,
    "binom": 2,
    "tbinom": 2,
    "dbinom": 2,
}
_ARITY |= dict.fromkeys(("bar", "overline", "hat", "widehat", "tilde", "widetilde", "underline", "check"), 1)
_ARITY |= {"norm": 1, "abs": 1}
_FONTS = {
    "mathbb": "bb",
    "mathbbm": "bb",
    "mathds": "bb",
    "mathcal": "cal",
    "mathscr": "cal",
    "mathfrak": "cal",
    "cal": "cal",
    "Bbb": "bb",
}
_FONTS |= dict.fromkeys(("mathbf", "boldsymbol", "bm", "pmb", "vec", "Vec"), "bold")
_UPRIGHT = re.compile(r"math(rm|sf|it|tt|op)|operatorname|text(rm|up|it|bf|sf|sc|tt|normal)?|[mh]box")
_SILENT = re.compile(
    r"[ ~]|%.*|\\([,;:! >/]|(en|thin|negthin|med)space|hfill|par|allowbreak|displaybreak|shove(left|right)"
    r"|(display|text|script)style|small|footnotesize|tiny|rm|sf|tt|bf|it|middle|delimsize|[bB]igg?m?|(no)?limits"
    r"|math(rel|bin|ord|open|close|normal|[lcr]lap)|boxed|smash|lefteqn|nonumber|notag|qed(here)?"
    r"|ensuremath|xspace|relax|protect)"
)
_DROPPED = {"hspace": 1, "vspace": 1, "phantom": 1, "hphantom": 1, "vphantom": 1, "color": 1, "textcolor": 1}
_DROPPED |= {"addtocounter": 2, "stepcounter": 1, "refstepcounter": 1, "footnote": 1, "mspace": 1}
# Over a sign, these make it a question, an equality in law, a limit or a likely event.
_WEAKENS = re.compile(r"^(\\\w+ ?\{?)?([?!dD]|law)\}?$|w\. ?(h\. ?)?p\b|whp|\\(to|rightarrow) ?\\infty")
_SPLICED = re.compile(r"(aligned(at)?|split|gathered|multlined|array)\*?")


def atoms(tokens: list[Token], depth: int = 0) -> list[Atom]:
    """Raises `Unbalanced`."""
    if depth > MAX_NESTING // 2:
        return (
            [Atom("unread", f"the nesting is deeper than the limit of {MAX_NESTING // 2}", tokens[0].span)]
            if tokens
            else []
        )
    stream, found = Stream(tokens), list[Atom]()
    while stream:
        token = stream.take()
        if token.text == "}":
            raise Unbalanced(token)
        read = list(_read(token, stream, depth + 1))
        if token.text == "{" and _hides_a_bracket(found[-1:], read, stream.peek()):
            read = [Atom("unread", "braces print nothing, so this needs brackets", token.span)]
        for atom in read:
            _append(found, atom)
    _turn_brackets(found)
    for place, atom in enumerate(found):
        if atom.kind == "command" and atom.text in ("over", "choose"):
            return [
                Atom(
                    "command",
                    "frac" if atom.text == "over" else "binom",
                    atom.span,
                    (found[:place], found[place + 1 :]),
                )
            ]
    return found


def _turn_brackets(row: list[Atom]) -> None:
    """After ∈, the interval `]a, b[` is `(a, b)`."""
    for start in (place + 1 for place, atom in enumerate(row[:-1]) if atom.text == "in"):
        brackets = [place for place in range(start, len(row)) if row[place].text == "["][:2]
        if len(brackets) < 2 or brackets[0] != start:
            continue
        ends = [run for run, _ in split(row[start + 1 : brackets[1]], "punctuation")]
        depth = sum((atom.kind == "open") - (atom.kind == "close") for run in ends for atom in run)
        if len(ends) == 2 and depth == 0 and not (ends[1] and ends[1][-1].text == "E"):
            for place, kind in zip(brackets, ("open", "close"), strict=True):
                if row[place].kind != kind:
                    row[place] = Atom(kind, "(", row[place].span)


def _hides_a_bracket(before: list[Atom], group: list[Atom], after: str) -> bool:
    """`\\log{T+1}` and `{a+b}^2` were typed as one thing, and print as another."""
    is_applied = any(each.kind == "word" or (each.text == "E" and each.style) for each in before)
    is_several = any(
        end for _, end in (*split(group[1:], "operator", "+", "-"), *split(group, "punctuation"))
    )
    is_closed = (
        bool(group) and group[0].kind in ("open", "bar") and group[-1].kind in ("close", "bar", "script")
    )
    return (is_applied or after == "^") and is_several and not is_closed


def _append(found: list[Atom], atom: Atom) -> None:
    """Joins what is typed in several pieces: `1.5`, `:=`, `||`, `...` and `\\arg\\min`."""
    before = [(each.kind, each.text) for each in found[-2:]]
    joined = None
    if atom.kind == "number" and before and before[-1][0] == "number":
        joined = 1, "number", before[-1][1] + atom.text
    elif (
        atom.kind == "number"
        and len(before) == 2
        and before[0][0] == "number"
        and before[1] == ("punctuation", ".")
    ):
        joined = 2, "number", f"{before[0][1]}.{atom.text}"
    elif before and {before[-1][1], atom.text} == {":", "="}:
        joined = 1, "relation", before[-1][1] + atom.text
    elif atom.text == "." and before == [("punctuation", ".")] * 2:
        joined = 2, "dots", "dots"
    elif atom.kind == "word" and before[-1:] == [("word", "arg")]:
        joined = 1, "word", "arg" + atom.text
    elif atom.kind in ("open", "script") and (word := _spelt_word(found)):
        found[-len(word) :] = [Atom("word", word, found[-len(word)].span, style="upright")]
    if joined:
        found[-joined[0] :] = [Atom(joined[1], joined[2], found[-joined[0]].span)]
    else:
        found.append(atom)


def _spelt_word(found: list[Atom]) -> str:
    """The name of a function that was typed as bare letters, if the atoms end in one."""
    letters = "".join(
        each.text if each.kind == "letter" and len(each.text) == 1 else " " for each in found[-6:]
    )
    match = re.search("(arg)?(min|max)$|(exp|log|proj|prox|clip|sign)$", letters)
    return match[0] if match else ""


def _read(token: Token, stream: Stream, depth: int) -> Iterator[Atom]:
    text, name, span = token.text, token.text[1:] * token.is_command, token.span

    def argument() -> list[Atom]:
        """An argument without braces takes its own with it, as in `x_\\mathrm{opt}`."""
        if stream.peek() == "{":
            return atoms(stream.argument(), depth)
        first = stream.argument()
        return list(_read(first[0], stream, depth + 1)) if first and depth < MAX_NESTING else []

    if _SILENT.fullmatch(text):
        return
    if text == "{" and stream.peek() in ("\\rm", "\\sf", "\\tt"):
        yield from _upright(stream.until("}", token), token, depth)
    elif text == "{":
        inside = atoms(stream.until("}", token), depth)
        if [each.text for each in inside] == [","]:  # It is typed so inside a number.
            inside = [Atom("unread", "a comma in a number may mark thousands or decimals", span)]
        yield from inside
    elif text in ("_", "^"):
        yield Atom("script", text, span, (argument(),))
    elif re.fullmatch(r"left|right|[bB]igg?[lr]", name):
        yield from _sized(name == "left" or name.endswith("l"), stream)
    elif text in _SYMBOLS or plain(text) in _SYMBOLS:
        yield from _symbol(token, stream)
    elif text.isascii() and text.isalnum():
        yield Atom("number" if text.isdigit() else "letter", text, span)
    elif name in _WORDS.split():
        yield Atom("word", name, span)
    elif name in _ARITY:
        stream.accept("*")
        yield Atom(
            "command",
            re.sub("^(d|t|nice|s|c)(?=frac|binom)", "", name),
            span,
            tuple(argument() for _ in range(_ARITY[name])),
        )
    elif name == "sqrt":
        degree = atoms(stream.optional() or [], depth)
        yield Atom("command", name, span, (argument(), degree))
    elif name in _FONTS:
        yield from (Atom(each.kind, each.text, span, each.args, _FONTS[name]) for each in argument())
    elif name in _DROPPED:
        yield from [Atom("gap", "", span)] * (name == "hspace")
        stream.accept("*")
        for _ in range(_DROPPED[name]):
            stream.argument()
    elif name in ("over", "choose"):
        yield Atom("command", name, span)
    else:
        yield from _annotated(token, stream, depth)


def _symbol(token: Token, stream: Stream) -> Iterator[Atom]:
    kind, text = _SYMBOLS.get(token.text) or _SYMBOLS[plain(token.text)]
    style = {"\\lvert": "open", "\\lVert": "open", "\\mid": "given"}.get(token.text, "")
    if token.text == "|" and stream.peek(past_spaces=False) == "|":
        stream.take()
        text = "‖"
    if kind == "row":
        stream.accept("*")
        if stream.peek(past_spaces=False) == "[":
            stream.optional()
    if token.text in ("\\varphi", "\\vartheta", "\\varrho", "\\varsigma", "\\varpi", "\\varepsilon"):
        style = "var"
    yield Atom(kind, text, token.span, style=style, tokens=(token,))


def _sized(is_left: bool, stream: Stream) -> Iterator[Atom]:
    """The bracket after `\\left` or `\\right`."""
    for token in stream.argument()[:1]:
        kind, text = _SYMBOLS.get(
            {"<": "\\langle", ">": "\\rangle"}.get(token.text, token.text), ("unread", token.text)
        )
        if text != ".":
            yield Atom(kind, text, token.span, style="open" if is_left else "close")


def _annotated(token: Token, stream: Stream, depth: int) -> Iterator[Atom]:
    """Commands that hold text, or put something beside the formula."""
    name, span = token.text[1:], token.span
    if _UPRIGHT.fullmatch(name):
        stream.accept("*")
        yield from _upright(stream.argument(), token, depth)
    elif name in ("label", "tag", "intertext", "shortintertext"):
        stream.accept("*")
        inside = stream.argument()
        kind = {"label": "label", "tag": "note"}.get(name, "prose")
        yield Atom(kind, written(inside), span, style="between" * (kind == "prose"), tokens=tuple(inside))
    elif name in ("overset", "stackrel", "underset"):
        note, base = stream.argument(), atoms(stream.argument(), depth)
        if [each.kind for each in base] == ["word"] and name == "underset":
            yield from (*base, Atom("script", "_", span, (atoms(note, depth),)))
        elif [each.text for each in base] == ["="] and re.search(r"def|Delta|triangle", written(note)):
            yield Atom("relation", ":=", base[0].span)
        elif [each.kind for each in base] == ["relation"] and _WEAKENS.search(written(note)):
            yield Atom("relation", "~", span, tokens=(Token(f"a sign marked {written(note)}", span),))
        else:
            yield from (*base, Atom("note", written(note), span, tokens=tuple(note)))
    elif name in ("underbrace", "overbrace"):
        yield from (body := atoms(stream.argument(), depth))
        caption = stream.argument() if stream.accept("_") or stream.accept("^") else []
        if len(caption) == 1 and _UPRIGHT.fullmatch(caption[0].text[1:]):
            stream.argument()
        else:
            yield from _name_under_brace(caption, body, depth)
    elif name == "begin":
        yield from _environment(token, stream, depth)
    elif name.endswith("ref") or name.startswith("cite"):
        yield Atom("note", "", span, tokens=(token, Token("{", span), *stream.argument(), Token("}", span)))
    elif name == "not":
        stream.argument()
        yield Atom("relation", "~", span, tokens=(token,))
    elif token.text != "$":
        yield Atom("unread", f"{token.text} is not in the language", span)


def _name_under_brace(caption: list[Token], body: list[Atom], depth: int) -> Iterator[Atom]:
    """A note with the name and the term, if the caption is such as `=: a` or `T_1`."""
    with suppress(Unbalanced):
        row = [each for each in atoms(caption, depth) if each.kind not in UNSEEN]
        is_marked = bool(row) and row[0].text in (":=", "=:")
        row = row[is_marked:]
        if row and row[0].kind == "letter" and all(each.text == "_" for each in row[1:]):
            yield from [Atom("note", "", row[0].span, (row, body))] * (is_marked or row[0].text.isupper())


def _upright(inside: list[Token], command: Token, depth: int) -> Iterator[Atom]:
    """A name such as `\\mathrm{clip}`, or prose such as `\\text{ for all }`."""
    is_text = command.text.startswith(("\\text", "\\mbox", "\\hbox"))
    word = "".join(
        token.text for token in inside if not _SILENT.fullmatch(token.text) and token.text not in "{}"
    )
    is_spaced = any(token.text in (" ", "~", "\\ ") for token in inside)
    is_prose = word.lower() in (
        "and",
        "or",
        "for",
        "if",
        "where",
        "with",
        "when",
        "otherwise",
        "else",
        "so",
        "then",
    )
    if re.fullmatch("[A-Za-z][A-Za-z0-9]*", word) and not is_prose and not (is_text and is_spaced):
        yield Atom("word" if len(word) > 1 else "letter", word, command.span, style="upright")
    elif is_text or is_prose or re.fullmatch(r"[A-Za-z.]+", word):
        yield from [Atom("prose", word, command.span, tokens=tuple(inside))] if word else []
    else:
        yield from atoms(inside, depth)


def _environment(begin: Token, stream: Stream, depth: int) -> Iterator[Atom]:
    name, inside, level = written(stream.argument()), [], 1
    while stream and level:
        inside.append(token := stream.take())
        level += (token.text == "\\begin") - (token.text == "\\end")
    stream.argument()
    body = Stream(inside[:-1])
    if name.startswith(("array", "alignedat")):
        body.argument()
    rest = [body.take() for _ in range(len(body))]
    if _SPLICED.fullmatch(name):
        yield from atoms(rest, depth)
    elif name.endswith(("cases", "cases*")):
        yield Atom("command", "cases", begin.span, (atoms(rest, depth),))
    else:
        yield Atom(
            "unread", "matrices are not read" if "matrix" in name else f"{name} is not read", begin.span
        )


def split(row: list[Atom], kind: str, *texts: str) -> Iterator[tuple[list[Atom], Atom | None]]:
    """The runs between such atoms outside all brackets, each with the atom that ends it."""
    run: list[Atom] = []
    depth = 0
    for atom in row:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth <= 0 and atom.kind == kind and (not texts or atom.text in texts):
            yield run, atom
            run = []
        else:
            run.append(atom)
    yield run, None
