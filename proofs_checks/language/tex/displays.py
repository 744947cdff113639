"""A display, or a formula in the text, as the relations and words that it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from proofs_checks.language.document import Span
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.tex.atoms import UNSEEN, Atom, split
from proofs_checks.language.tex.cursor import Notes
from proofs_checks.language.tex.formulas import range_of, translated
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.rows import clauses, joined
from proofs_checks.language.tex.structure import Maths, Word, items

_SPACES = {"R": "reals", "N": "naturals", "Z": "integers", "S": "matrices"}
_MEET = ["letter", "and", "letter"]
_UNREAD_SIGNS = {"matrix": "matrices are not read", "to": "limits are not read"}


@dataclass(frozen=True)
class Side:
    """A term in the claim language, or else the reason why it is none.

    A standard set, such as that of the vectors, has its name after an @.
    """

    text: str
    notes: Notes
    fault: str = ""


@dataclass(frozen=True)
class Sign:
    text: str
    span: Span
    hint: list[Word | Maths] = field(default_factory=list)
    fault: str = ""


@dataclass(eq=False)
class Piece:
    """A term, or a chain of relations."""

    sides: list[Side]
    signs: list[Sign]
    span: Span
    is_display: bool
    labels: list[str]
    over: str = ""  # the range of the index, if the first side was written as a family
    named: list[Piece] = field(default_factory=list)  # the names that braces give to its terms

    @property
    def fault(self) -> str:
        return next(filter(None, (each.fault for group in (self.sides, self.signs) for each in group)), "")

    @property
    def subject(self) -> str:
        """What it bounds or gives a value to: the a of `a > 0` and of `0 < a < 1`."""
        return self.sides[len(self.sides) == 3].text

    @property
    def text(self) -> str:
        if [sign.text for sign in self.signs] == ["in"] and self.sides[1].text.startswith("{"):
            cases = (f"{self.sides[0].text} = {each}" for each in self.sides[1].text[1:-1].split(", "))
            return " or ".join(cases)
        if [sign.text for sign in self.signs] == ["in"] and "∩" in self.sides[1].text:
            return " and ".join(f"{self.sides[0].text} in {each}" for each in self.sides[1].text.split(" ∩ "))
        links = (f" {sign.text} {side.text}" for sign, side in zip(self.signs, self.sides[1:], strict=True))
        return self.sides[0].text + "".join(links)

    @property
    def formula(self) -> str:
        """As a proof document has it."""
        return span_as_chain(with_minima(self.text).replace(":=", "=").replace("=:", "="))

    def unlabelled(self) -> Piece:
        return replace(self, labels=[])

    def link(self, place: int) -> Piece:
        return replace(
            self, sides=self.sides[place : place + 2], signs=[self.signs[place]], span=self.signs[place].span
        )


def with_minima(text: str) -> str:
    """The least value of f is a name, `f_least`, and that over a set X is `f_leastX`."""
    return re.sub(r"least\((\w+?)(_[a-z])?, (\w*)\)", r"\1_least\3\2", text)


def span_as_chain(text: str) -> str:
    return re.sub(r"^(\w+) = (.*)\.\.(.*)$", r"\2 <= \1 <= \3", text) if " for " not in text else text


def label_of(labels: list[str]) -> str:
    return re.sub(r"[^\w]+", "-", labels[-1]).strip("-") if labels else ""


def pieces(maths: Maths, habits: Habits) -> list[Word | Piece]:
    found: list[Word | Piece] = []
    for clause in clauses(joined(maths.atoms)):
        if isinstance(clause, list):
            found += _chains(clause, maths, habits)
        elif isinstance(clause, Word):
            found.append(clause)
        else:
            found += pieces(clause, habits)
    for left, comma, right in zip(found, found[1:], found[2:], strict=False):
        if isinstance(left, Piece) and isinstance(right, Piece) and comma.text == ",":
            _refuse_shared_bounds(left, right)
    return found


def _refuse_shared_bounds(left: Piece, right: Piece) -> None:
    """In `0 < a, b < 1` each bound may be meant for both names."""
    last, first = left.sides[-1].text, right.sides[0].text
    are_names = last != first and all(re.fullmatch(r"[A-Za-z]\w*", each) for each in (last, first))
    ways = {sign.text[0] for sign in (*left.signs[-1:], *right.signs[:1])}
    if are_names and left.signs and ways in ({"<"}, {">"}) and re.fullmatch(r"-?[\d.]+", left.sides[0].text):
        for piece in (left, right):
            piece.sides[0] = replace(piece.sides[0], fault="a comma may part two relations or two variables")


def _chains(run: list[Atom], maths: Maths, habits: Habits) -> Iterator[Piece | Word]:
    """One chain, or one for each name in `a, b > 0`."""
    if (inside := _range_in_brackets(run)) and maths.is_display:
        yield Word("for", run[0].span)
        run = inside
    if bounded := _bounded_everywhere(run):
        yield from pieces(replace(maths, atoms=bounded), habits)
        return
    runs = list(split(run, "relation"))
    labels = [atom.text for atom in run if atom.kind == "label"]
    signs = [_sign(sign, runs[place + 1][0]) for place, (_, sign) in enumerate(runs) if sign]
    first = runs[0][0]
    if signs and signs[0].text == "to" and len(list(split(first, "punctuation", ":"))) > 1:
        name_row, *_, domain_row = (run for run, _ in split(first, "punctuation", ":"))
        name = _side(name_row, None, habits)
        habits.functions.update([name.text] * name.text.isidentifier())
        is_field = [atom.text for atom in runs[1][0][:2]] == ["R", "^"]
        habits.fields.update([name.text] * is_field)
        yield Piece(
            [name, Side("@functions", Notes())], [Sign("in", signs[0].span)], run[0].span, False, labels
        )
        if re.fullmatch(r"[A-Za-z]+(_cal)?", domain := _side(domain_row, None, habits).text):
            habits.domains.update({name.text: domain} if domain_row[0].style != "bb" else {})
        return
    rest = [_side(side, sign.text, habits) for (side, _), sign in zip(runs[1:], signs, strict=True)]
    if rest and rest[0].text.startswith(("= ", ">= ")):
        sign, _, limits = rest[0].text.partition(" ")
        signs[0], rest[0] = replace(signs[0], text=sign), replace(rest[0], text=limits)
    subjects = [each for each, _ in split(first, "punctuation", ",")]
    for place, subject in enumerate([first] if any(atom.kind == "dots" for atom in first) else subjects):
        side, over = _family(subject, habits) or (_side(subject, None, habits), "")
        _note_declaration(side, rest, habits)
        yield from [Word(",", run[0].span)] * bool(place)
        yield (
            piece := Piece(
                [side, *rest], signs, signs[0].span if signs else run[0].span, maths.is_display, labels, over
            )
        )
        for brace in (each for each in run if each.kind == "note" and each.args and habits.is_settled):
            sides = [_side(each, None, habits) for each in brace.args]
            piece.named.append(Piece(sides, [Sign(":=", brace.span)], brace.span, False, []))
        if not habits.is_settled:
            habits.note(piece.text)
            parts = [each.notes.whole for each in piece.sides]
            if all(sign.text in ("=", ":=") for sign in signs) and any(part.is_vector for part in parts):
                habits.vectors.update(*(part.ends for part in parts))


def _bounded_everywhere(run: list[Atom]) -> list[Atom]:
    """`\\sup_{x} A \\le B` as `A \\le B \\forall x`, if B has no x."""
    seen = [atom for atom in run if atom.kind not in ("align", "gap")]
    if len(seen) < 5 or (seen[0].kind, seen[1].text) != ("word", "_"):
        return []
    (_, sign), *rest = split(seen[2:], "relation")
    variables, *limits = [part for part, _ in split(seen[1].args[0], "relation")]
    is_open = all(atom.text in ("in", ">=") for atom in seen[1].args[0] if atom.kind == "relation")
    is_bound = sign is not None and (seen[0].text, sign.text) in (("sup", "<="), ("max", "<="))
    is_finite = [atom.text for side, _ in rest[1:] for atom in side] in ([], ["inf"])
    is_listed = any(atom.kind in ("dots", "open") for part in limits for atom in part)
    if (
        not (is_open and is_bound and is_finite)
        or is_listed
        or {*_letters(variables)} & {*_letters(rest[0][0], "")}
    ):
        return []
    end = len(seen) - 2 * (len(rest) > 1)
    return [*seen[2:end], Atom("command", "forall", seen[0].span), *seen[1].args[0]]


def _range_in_brackets(run: list[Atom]) -> list[Atom]:
    """The inside of `(k \\ge 0)`."""
    seen = [atom for atom in run if atom.kind not in UNSEEN]
    shape = " ".join("i" if atom.text in (*"ijkmnst",) else atom.kind for atom in seen)
    is_range = re.fullmatch(r"open (number relation )?i relation( (?!close)\w+)+ close", shape)
    return seen[1:-1] + [atom for atom in run if atom.kind == "label"] if is_range else []


def _family(row: list[Atom], habits: Habits) -> tuple[Side, str] | None:
    """`a_1, ..., a_n` and `(a_i)_{i >= 1}` as the term `a_i` and the range of i."""
    if any(atom.kind == "dots" for atom in row):
        listed = [_side(run, None, habits).text for run, _ in split(row, "punctuation", ",")]
        first, last = (re.fullmatch(r"(\w+)_\{?([\w+-]+)\}?", each) for each in (listed[0], listed[-1]))
        if first is None or not first[2].isdigit() or (last and last[1] != first[1]):
            return None
        return Side(f"{first[1]}_i", Notes()), f"i = {first[2]}..{last[2]}" if last else f"i >= {first[2]}"
    scripts = {atom.text: atom.args[0] for atom in row[4:] if atom.kind == "script"}
    inside = row[: len(row) - len(scripts)]
    if not (
        len(inside) == 4
        and inside[0].kind == "open"
        and inside[-1].kind == "close"
        and inside[0].text in "({"
    ):
        return None
    term = _side(inside[1:-1], None, habits)
    if not re.fullmatch(r"\w+_[a-z]", term.text) or ("^" in scripts and "_" not in scripts):
        return None
    below, above = (_side(scripts.get(key, []), None, habits).text for key in "_^")
    if start := re.fullmatch(rf"{term.text[-1]} (>?=) (\d+)", below):
        is_open = start[1] == ">=" or above in ("inf", "…")
        return term, f"{term.text[-1]} >= {start[2]}" if is_open else f"{below}..{above}"
    return term, ""


def _note_declaration(subject: Side, rest: list[Side], habits: Habits) -> None:
    stem = re.sub(r"(_(\d+|[a-zA-Z]|\{.*\})|\^.*)$", "", subject.text)
    if rest and rest[0].text in ("@vectors", "@matrices"):
        (habits.vectors if rest[0].text == "@vectors" else habits.matrices).add(stem)


def _sign(sign: Atom, following: list[Atom]) -> Sign:
    hint = [
        item
        for atom in following
        if atom.kind == "note"
        for item in items(atom.tokens) or [Word(atom.text, atom.span)]
    ]
    fault = _UNREAD_SIGNS.get(sign.text, f"{sign.tokens[0].text} is not read" if sign.text == "~" else "")
    return Sign(sign.text, sign.span, hint, fault)


def _side(row: list[Atom], sign: str | None, habits: Habits) -> Side:
    row = [atom for atom in row if atom.kind not in UNSEEN]
    notes = Notes(letters=frozenset(_letters(row)))
    try:
        if sign == "in" and (ray := _ray(row)):
            return Side(ray, notes)
        if sign in ("in", "subset") and row and row[0].style in ("bb", "bold") and row[0].text in _SPACES:
            return Side("@" + _space(row), notes)
        if [atom.text for atom in row[:1]] == ["nabla"] and [atom.kind for atom in row[1:]] == ["letter"]:
            return Side(f"∇{row[1].text}", notes, "a gradient is read only at a point")
        if sign == "in" and row[1:] and row[0].tokens and row[0].tokens[0].text == "\\partial":
            return Side(
                translated([Atom("command", "nabla", row[0].span), *row[1:]], habits, notes).replace(
                    "∇", "∂", 1
                ),
                notes,
            )
        if (
            sign in ("in", "=")
            and (
                sign == "in"
                or len(list(split(row, "punctuation", ","))) > 1
                or (row[:1] and row[0].text == "overline")
            )
            and (span := range_of(row, habits, notes))
        ):
            return Side(span, notes)
        if sign == "in" and [atom.kind if atom.kind == "letter" else atom.text for atom in row] == _MEET:
            return Side(" ∩ ".join(translated([each], habits, notes) for each in row[::2]), notes)
        if sign == "in" and row and row[0].text == "{":
            values = [translated(each, habits, notes) for each, _ in split(row[1:-1], "punctuation", ",")]
            values = [each.removeprefix("+") for each in values]
            if row[-1].kind != "close" or not all(re.fullmatch(r"-?[\w.]+", each) for each in values):
                raise ClaimError("a set is read only as a list of numbers or names")
            return Side(f"{{{', '.join(values)}}}", notes)
        is_pair = len(list(split(row[1:-1], "punctuation"))) == 2 and not any(
            each.kind == "close" for each in row[:-1]
        )
        is_interval = (
            sign is None and is_pair and (row[1].kind == "number" or "[" in (row[0].text, row[-1].text))
        )
        is_interval |= sign == "in"
        if is_interval and row and row[0].text in "([" and row[-1].kind == "close":
            low, high = [translated(end, habits, notes) for end, _ in split(row[1:-1], "punctuation")][:2]
            return Side(f"{row[0].text}{low}, {high}{')' if row[-1].text == '(' else ']'}", notes)
        return Side(translated(row, habits, notes), notes)
    except ValueError as error:
        return Side(
            "…",
            notes,
            str(error) if isinstance(error, ClaimError) else "only an interval or a set can follow ∈",
        )


def _letters(row: list[Atom], skipped: str = "_") -> Iterator[str]:
    for atom in row:
        if atom.kind == "letter" or (atom.kind == "word" and atom.style):
            yield atom.text
        for inner in atom.args if atom.text != skipped else ():
            yield from _letters(inner, skipped)


def _ray(row: list[Atom]) -> str:
    """The positive or the non-negative reals as an interval. `R_+` is taken for the larger."""
    if len(row) != 2 or (row[0].text, row[0].style, row[1].kind) != ("R", "bb", "script"):
        return ""
    mark = "".join(each.text for each in row[1].args[0])
    return "(0, inf)" if mark in ("++", ">0") else "[0, inf)" if mark in ("+", ">=0") else ""


def _space(row: list[Atom]) -> str:
    scripts = {atom.text: [each.text for each in atom.args[0]] for atom in row[1:] if atom.kind == "script"}
    if len(scripts) < len(row) - 1 or (row[0].text == "R" and ("_" in scripts or scripts.get("^") == ["+"])):
        raise ClaimError("this set is not read")
    if row[0].text == "R" and "^" in scripts:
        return "matrices" if "*" in scripts["^"] else "vectors"
    if row[0].text in "NZ" and not {each for texts in scripts.values() for each in texts} <= {*"+*>01", ">="}:
        raise ClaimError("this set is not read")
    if row[0].text == "Z" and scripts:
        return "counts" if "0" in scripts.get("_", []) and ">=" in scripts["_"] else "naturals"
    return "counts" if scripts.get("_") == ["0"] else _SPACES[row[0].text]
