"""Putting terms for the function and random symbols of a formula that holds for all of them.

A function symbol takes any term that is not random. A random symbol that is known at time s takes a term that
is known at `clock(s)`, and every other time s in the formula becomes `clock(s)` too. That is valid for a
clock that rises: the seeds between two of its readings then count as one seed.
"""

from collections.abc import Sequence
from functools import cache

from proofs_checks.kernel.errors import require
from proofs_checks.kernel.expectation import known
from proofs_checks.kernel.rules import require_small
from proofs_checks.language.document import Replacement
from proofs_checks.language.terms import (
    BINDERS,
    SYMBOLS,
    TRUE,
    Sort,
    Term,
    all_of,
    apply,
    conjuncts,
    for_all,
    fresh,
    implies,
    substitute,
    subterms,
    variable,
)


def replace_symbols(
    formula: Term, symbols: Sequence[Replacement], clock: Replacement | None = None
) -> tuple[Term, Term]:
    """The new formula, and what it needs: that each term is known in time, and that the clock rises."""
    replaced, in_time = _Replacer(symbols, clock).replace(formula)
    if clock is None:
        return replaced, in_time
    (s,) = clock.parameters
    require(s.sort == clock.body.sort == Sort.INTEGER, "a clock takes integers to integers")
    require(not clock.body.is_random, "a clock cannot be random")
    rises = apply("forall", s, clock.body < substitute(clock.body, {s: s + 1}))
    return replaced, all_of(rises, in_time)


class _Replacer:
    def __init__(self, symbols: Sequence[Replacement], clock: Replacement | None) -> None:
        self._symbols, self._clock = {each.name: each for each in symbols}, clock
        everything = [*symbols, *([clock] if clock else [])]
        for each in everything:
            variables = {x for x in each.parameters if x.op == "variable"}
            require(len(variables) == len(each.parameters), "the parameters must be different variables")
        # The variables that the new terms bring in. No binder of the formula may capture one.
        self._brought = [x for each in everything for x in each.body.free - set(each.parameters)]
        self.replace = cache(self._replace)

    def _replace(self, term: Term) -> tuple[Term, Term]:
        """The new term, and the condition that what was put into it is known in time."""
        if term.op in BINDERS and term.args[0] in self._brought:
            bound, body, *limits = term.args
            renamed = fresh(bound, term, body, *self._brought)
            term = term.with_args(renamed, substitute(body, {bound: renamed}), *limits)
        parts = [self.replace(arg) for arg in term.args]
        args, conditions = [new for new, _ in parts], [condition for _, condition in parts]
        if self._clock is not None:
            for place in {"random": [0], "mean": [1], "integrable": [1]}.get(term.op, []):
                if place < len(args):
                    args[place] = _at(self._clock, [args[place]])
        if term.op in SYMBOLS and term.name in self._symbols:
            new, in_time = self._for_symbol(term, args)
            conditions.append(in_time)
        else:
            new = term.with_args(*args)
        require_small(new)
        return new, _where_it_matters(term, conditions)

    def _for_symbol(self, symbol: Term, args: list[Term]) -> tuple[Term, Term]:
        replacement = self._symbols[symbol.name]
        body = replacement.body
        fits = body.sort == symbol.sort or (body.sort, symbol.sort) == (Sort.INTEGER, Sort.REAL)
        require(fits, "{} is of sort {}, but {} is of sort {}", symbol.name, symbol.sort, body, body.sort)
        if symbol.op == "call":
            require(not body.is_random, "{} is not random, so {} cannot stand for it", symbol, body)
            return _at(replacement, args), TRUE
        time, *arguments = args
        # The time is no part of the replacement, so a parameter of the same name must not capture it.
        moment = fresh(variable("time", time.sort), body, *replacement.parameters)
        new = _at(replacement, arguments)
        values = dict(zip(replacement.parameters, arguments, strict=True))
        in_time = substitute(known(body, (moment,)), {**values, moment: time})
        require(not in_time.is_random, "when {} is known cannot depend on the path", body)
        return new, all_of(*(part for part in conjuncts(in_time) if part is not (time <= time)))


def _at(replacement: Replacement, arguments: Sequence[Term]) -> Term:
    count = len(replacement.parameters)
    require(count == len(arguments), "{} takes {} arguments, not {}", replacement.name, len(arguments), count)
    return substitute(replacement.body, dict(zip(replacement.parameters, arguments, strict=True)))


def _where_it_matters(term: Term, conditions: list[Term]) -> Term:
    """The conditions of a term's operands. One is not needed where a guard makes the operand irrelevant."""
    if term.op in BINDERS:
        bound, _, *limits = term.args
        index = fresh(bound, term, conditions[1]) if any(bound in limit.free for limit in limits) else bound
        in_range = all_of(limits[0] <= index, index <= limits[1]) if len(limits) == 2 else TRUE
        inside = implies(_guard(in_range), substitute(conditions[1], {bound: index}))
        return all_of(for_all(index, inside), *conditions[2:])
    if term.op in ("and", "implies"):
        return implies(_guard(term if term.op == "and" else term.args[0]), all_of(*conditions))
    return all_of(*conditions)


def _guard(formula: Term) -> Term:
    """The conjuncts that mean the same whatever is put for the symbols."""
    return all_of(*(part for part in conjuncts(formula) if all(t.op not in SYMBOLS for t in subterms(part))))


@cache
def on_the_line(term: Term) -> Term:
    """What the term says in dimension 1, where a vector is a number."""
    if term.op in BINDERS:
        bound, body, *limits = term.args
        # Two variables that differ only in their sort would become one.
        if any(x.name == bound.name and x is not bound for x in body.free):
            renamed = fresh(bound, body)
            term = term.with_args(renamed, substitute(body, {bound: renamed}), *limits)
    op = {"norm": "abs", "inner": "*"}.get(term.op, term.op)
    sort = Sort.REAL if term.sort == Sort.VECTOR else term.sort
    return Term(op, tuple(map(on_the_line, term.args)), term.value, sort)
