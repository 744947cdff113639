"""Terms as text that the parser reads back."""

from decimal import Context, Decimal, Inexact
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from flint import fmpz

from proofs_checks.language.claims import Claim
from proofs_checks.language.terms import ONE, ORDER, RANGES, RELATIONS, ZERO, Term


class Level(IntEnum):
    """How tightly a printed form holds together."""

    QUANTIFIED = 0
    OR = 1
    AND = 2
    RELATION = 3
    SUM = 4
    PRODUCT = 5
    SIGNED = 6
    POWER = 7
    ATOM = 8


@lru_cache(1024)
def to_text(term: Term) -> str:
    return _printed(term)[0]


def claim_to_text(claim: Claim) -> tuple[str, tuple[str, ...]]:
    """The statement and the assumptions, with neighbouring relations joined into chains."""
    if all(_continues(*pair) for pair in pairwise(claim.links)):
        statement = _chain(claim.links)
    else:
        statement = to_text(Term("and", claim.links))
    return statement, tuple(to_text(chain) for chain in chains(claim.assumptions))


def chains(formulas: tuple[Term, ...]) -> list[Term]:
    """The formulas, with each run such as `a < b`, `b < c` gathered in one conjunction."""
    runs: list[list[Term]] = []
    for formula in formulas:
        if runs and _continues(runs[-1][-1], formula) and formula.args[0].op != "number":
            runs[-1].append(formula)
        else:
            runs.append([formula])
    return [run[0] if len(run) == 1 else Term("and", tuple(run)) for run in runs]


def _continues(first: Term, second: Term) -> bool:
    return {first.op, second.op} <= RELATIONS and first.args[1] is second.args[0]


def _chain(links: tuple[Term, ...]) -> str:
    return to_text(links[0]) + "".join(f" {link.op} {_at(Level.SUM, link.args[1])}" for link in links[1:])


def event(term: Term) -> Term | None:
    """The relation of which `term` is the indicator."""
    return term.args[0] if term.op == "if" and term.args[1:] == (ONE, ZERO) else None


@lru_cache(1024)
def literal(value: Fraction) -> str:
    """The shorter of a decimal and a fraction. flint prints integers of any length."""
    top, bottom = str(fmpz(value.numerator)), str(fmpz(value.denominator))
    fraction = top if bottom == "1" else f"{top}/{bottom}"
    context = Context(prec=len(fraction) + 1)
    decimal = context.divide(Decimal(top), Decimal(bottom)).normalize(context)
    if context.flags[Inexact]:
        return fraction
    plain, scientific = f"{decimal:f}", f"{decimal:e}".replace("+", "")
    written = scientific if len(scientific) + 3 < len(plain) else plain
    return written if len(written) <= len(fraction) + 1 else fraction


def _at(level: int, term: Term) -> str:
    text, own = _printed(term)
    return text if own >= level else f"({text})"


def _unsigned(level: int, term: Term) -> str:
    text = _at(level, term)
    return f"({text})" if text.startswith("-") else text


def _printed(term: Term) -> tuple[str, Level]:
    op, args = term.op, term.args
    if isinstance(term.value, Fraction):
        text = literal(term.value)
        return text, Level.PRODUCT if "/" in text else Level.SIGNED if term.value < 0 else Level.ATOM
    if op in RELATIONS or op == ORDER:
        return f"{_at(Level.SUM, args[0])} {op} {_at(Level.SUM, args[1])}", Level.RELATION
    match op:
        case "+" | "-":
            return f"{_at(Level.SUM, args[0])} {op} {_unsigned(Level.PRODUCT, args[1])}", Level.SUM
        case "*" | "/":
            return f"{_at(Level.PRODUCT, args[0])}{op}{_unsigned(Level.POWER, args[1])}", Level.PRODUCT
        case "neg":
            return f"-{_at(Level.POWER, args[0])}", Level.SIGNED
        case "**":
            return f"{_at(Level.ATOM, args[0])}**{_at(Level.ATOM, args[1])}", Level.POWER
        case "and" | "or" if not args:
            return "true" if op == "and" else "false", Level.ATOM
        case "and":
            return _conjunction(term)
        case "or":
            return " or ".join(_at(Level.AND, arg) for arg in args), Level.OR
        case "implies":
            return f"{_at(Level.OR, args[0])} => {to_text(args[1])}", Level.QUANTIFIED
        case "forall":
            return f"forall {args[0].name}: {to_text(args[1])}", Level.QUANTIFIED
        case "mean":
            given = f" | {to_text(args[1])}" if args[1:] else ""
            if (relation := event(args[0])) is not None:
                return f"P[{to_text(relation)}{given}]", Level.ATOM
            return f"E[{to_text(args[0])}{given}]", Level.ATOM
        case "series":
            return f"sum({to_text(args[1])}, {args[0].name}, {to_text(args[2])}, inf)", Level.ATOM
        case _ if op in RANGES:
            args = (args[1], args[0], *args[2:])
        case "random":
            args = args[1:]
    head = op if term.value is None else term.name
    return f"{head}({', '.join(map(to_text, args))})" if args else head, Level.ATOM


def _conjunction(term: Term) -> tuple[str, Level]:
    parts = chains(term.args)
    if len(parts) > 1 or term.args[0].op not in RELATIONS:
        return " and ".join(_at(Level.RELATION, part) for part in parts), Level.AND
    return _chain(term.args), Level.RELATION


Term.printer = to_text
