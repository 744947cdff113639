"""What the hypotheses say that a symbol is. An equation is met by making it a definition, and not by luck."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from proofs_checks.language.terms import SYMBOLS, ZERO, Sort, Term, conjuncts, subterms
from proofs_checks.verify.worlds import arguments


@dataclass(frozen=True)
class Rule:
    """One relation of a hypothesis, for all values of `variables` that meet `conditions`."""

    formula: Term
    variables: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Clause:
    """Under its rule's quantifiers, `head`, or its mean, stands in this relation to `body`."""

    head: Term
    relation: Literal["==", "<=", ">="]
    body: Term
    rule: Rule
    is_of_mean: bool = False

    @property
    def is_general(self) -> bool:
        """Whether it speaks of all the terms of a sequence from some index on, and not of one."""
        return all(shifted(arg)[0] in self.rule.variables for arg in arguments(self.head))

    @property
    def is_recursive(self) -> bool:
        return bool(uses_of(self.head.name, self.body))


def rules(formula: Term, variables: tuple[Term, ...] = (), conditions: tuple[Term, ...] = ()) -> list[Rule]:
    match formula.op, formula.args:
        case "and" | "surely", parts:
            return [rule for part in parts for rule in rules(part, variables, conditions)]
        case "forall", (bound, body):
            return rules(body, (*variables, bound), conditions)
        case "implies", (premise, conclusion):
            return rules(conclusion, variables, (*conditions, *conjuncts(premise)))
    return [Rule(formula, variables, conditions)]


@cache
def shifted(index: Term) -> tuple[Term | None, int]:
    """`t + 2 - 1` as (t, 1), and a whole number n as (None, n)."""
    if index.op == "number" and index.sort == Sort.INTEGER:
        return None, int(index.rational)
    if index.op in ("+", "-") and (right := shifted(index.args[1]))[0] is None:
        stem, shift = shifted(index.args[0])
        return stem, shift + (right[1] if index.op == "+" else -right[1])
    return index, 0


def moved(index: Term, shift: int) -> Term:
    return index if shift == 0 else index + shift if shift > 0 else index - (-shift)


def lower_bound(x: Term, conditions: tuple[Term, ...]) -> int | None:
    lows = []
    for condition in (each for each in conditions if each.op[0] in "<>"):
        low, high = condition.args if condition.op[0] == "<" else condition.args[::-1]
        if high is x and (bound := shifted(low))[0] is None:
            lows.append(bound[1] + ("=" not in condition.op))
    return max(lows, default=None)


def time_of(use: Term, parameters: tuple[Term, ...]) -> Term:
    """The time at which a random symbol is known, when it has these arguments."""
    stem, shift = shifted(use.args[0])
    at = {}
    for argument, parameter in zip(arguments(use), parameters, strict=False):
        if (place := shifted(argument))[0] is stem:
            return moved(parameter, shift - place[1])
        at[argument] = parameter

    def general(part: Term) -> Term:
        return at[part] if part in at else part.with_args(*map(general, part.args))

    return general(use.args[0])


def uses_of(name: str, term: Term) -> list[Term]:
    return [
        part for part in subterms(term) if part.value == name and (part.op in SYMBOLS or part in term.free)
    ]


def clauses(all_rules: Iterable[Rule]) -> dict[str, list[Clause]]:
    """For each symbol, the clauses that could define it. An equation serves one symbol only."""
    found: dict[str, list[Clause]] = {}
    for rule in all_rules:
        for clause in _solved(rule):
            others = [each for each in found.get(clause.head.name, []) if each.relation == "=="]
            is_taken = any(
                each.rule.conditions == rule.conditions and each.head is clause.head for each in others
            )
            if not is_taken and not _is_circular(clause, found):
                found.setdefault(clause.head.name, []).append(clause)
                break
    return found


def _is_circular(clause: Clause, found: dict[str, list[Clause]]) -> bool:
    """Whether the symbol would rest on itself, by way of others and with no step back in time."""
    if any(shifted(arg)[1] for arg in arguments(clause.head)):
        return False
    reached = [clause]
    for each in reached:
        for part in subterms(each.body):
            if part.op not in ("variable", *SYMBOLS) or _is_earlier(part, each.head):
                continue
            if part.name == clause.head.name:
                return True
            reached += [other for other in found.get(part.name, []) if other not in reached]
    return False


def _is_earlier(use: Term, head: Term) -> bool:
    if not arguments(use) or not arguments(head):
        return False
    (stem, shift), (own_stem, own_shift) = shifted(arguments(use)[0]), shifted(arguments(head)[0])
    return shift < own_shift if stem is own_stem else stem is None


def _solved(rule: Rule) -> Iterator[Clause]:
    """The ways to read the rule as a clause, the likeliest first."""
    op, sides = rule.formula.op, rule.formula.args
    if op not in ("==", "<=", ">=") or any(each.is_random for each in rule.conditions):
        return
    found = []
    for (side, other), is_below in ((sides, op == "<="), (sides[::-1], op == ">=")):
        relation: Literal["==", "<=", ">="] = "==" if op == "==" else "<=" if is_below else ">="
        for head, body, is_of_mean in _isolated(side, other, is_equation=op == "=="):
            clause = Clause(head, relation, body, rule, is_of_mean)
            if _is_usable(clause):
                found.append(clause)
    yield from sorted(found, key=lambda clause: not clause.head.is_random)


def _isolated(
    side: Term, other: Term, is_equation: bool, in_mean: bool = False
) -> Iterator[tuple[Term, Term, bool]]:
    """Each symbol of one side with what it must be, and whether that is its mean."""
    if side.op in ("variable", *SYMBOLS):
        yield side, other, in_mean
    elif side.op == "mean":
        yield from _isolated(side.args[0], other, is_equation, True)
    elif is_equation and side.op in ("+", "-", "*", "/"):
        a, b = side.args
        is_zero = other is ZERO or (other.op == "*" and other.args[0] is ZERO)
        ways: list[tuple[Term, Term]] = []
        if side.op == "+":
            ways = [(a, other - b), (b, other - a)]
        elif side.op == "-":
            ways = [(a, b if is_zero else other + b), (b, a if is_zero else a - other)]
        elif side.op == "/":
            ways = [(a, other * b), *([(b, a / other)] if side.is_scalar and not in_mean else [])]
        elif not is_zero:
            ways = [(x, other / factor) for x, factor in ((a, b), (b, a)) if factor.is_scalar]
        for part, value in ways:
            yield from _isolated(part, value, is_equation, in_mean)


def _is_usable(clause: Clause) -> bool:
    head, body, bound = clause.head, clause.body, set(clause.rule.variables)
    places = [shifted(arg)[0] for arg in arguments(head)]
    is_point = places == [None]
    is_pattern = len(set(places)) == len(places) and bound.issuperset(places)
    if head in bound or not (is_point or is_pattern) or (body.free & bound) - set(places):
        return False
    if (body.is_random or clause.is_of_mean) and head.op != "random":
        return False
    if head.sort == Sort.INTEGER != body.sort:
        return False
    if not all(_is_earlier(use, head) for use in uses_of(head.name, body)):
        return False
    if (
        clause.is_recursive
        and is_pattern
        and not any(places[0] in each.free for each in clause.rule.conditions)
    ):
        return False  # It would have no first term.
    # A bound that does not move with the index is left to the tuning.
    return clause.relation == "==" or (bool(body.free & bound) and arguments(head)[0].sort == Sort.INTEGER)
