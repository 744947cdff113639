"""Settles the signs that normal forms need: those of divisors, bases, and factors that serve as weights."""

from collections.abc import Iterator
from itertools import product

from proofs_checks.kernel.forms import factored
from proofs_checks.language.terms import INDEXED, ONE, RANGES, RELATIONS, ZERO, Term, apply
from proofs_checks.search.documents.facts.clauses import Clause
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.reading import (
    index_of,
    is_plain,
    names_in,
    small_and_large,
    visible_parts,
)
from proofs_checks.search.documents.facts.scope import GLANCE, Scope, maybe
from proofs_checks.search.documents.linear.summing import summand
from proofs_checks.search.documents.moves.induction import along, by_invariant
from proofs_checks.search.engine.paths import NORMALISE, Stuck
from proofs_checks.search.forms.samples import samples_of
from proofs_checks.search.forms.shapes import term_of


def settle_signs(scope: Scope, term: Term) -> None:
    if not (seen := scope.for_now(("signs", term, scope.work.routine), list)):
        seen.append(term)
        for operand, is_divisor in dict.fromkeys(_operands(term)):
            _settle(scope, operand, is_divisor)
        for part in visible_parts(term):
            if part.op in RANGES and part.args[2].free | part.args[3].free:
                settle_signs(scope.within(part)[1], summand(scope, part))


def settle_sign(scope: Scope, term: Term) -> None:
    """Learns that the term is not negative, if a glance shows it."""
    _settle(scope, term, is_divisor=False)


def _operands(term: Term) -> Iterator[tuple[Term, bool | None]]:
    """Each with whether it must not be zero; with None if it is a mere factor."""
    for part in visible_parts(term):
        match part.op, part.args:
            case "/", (_, divisor):
                yield divisor, True
            case "log", (a,):
                yield a, True
            case "sqrt", (a,):
                yield a, False
            case "**", (base, exponent) if exponent.op != "number" or exponent.rational.denominator > 1:
                yield base, False
            case "*", (a, b) if not is_plain(a) and not is_plain(b):
                factors = (each for side in (a, b) for each in _factors(side))
                yield from (
                    (each, None) for each in factors if each.op == "prod" or index_of(each) is not None
                )
            case ">" | "!=", (a, b) if b is ZERO and a.op in ("*", "/"):
                yield from ((factor, True) for factor in a.args)
            case "mean", (body, *_):
                yield from _operands(body)


def _factors(term: Term) -> list[Term]:
    return (
        [each for arg in term.args for each in _factors(arg)] if term.op in ("*", "/", "-", "+") else [term]
    )


def _is_quantity(term: Term) -> bool:
    return term.is_scalar and (term.op in ("mean", "random", *INDEXED) or index_of(term) is not None)


def _settle(scope: Scope, operand: Term, is_divisor: bool | None) -> None:
    def is_open(term: Term) -> bool:
        signs = scope.algebra.sign(scope.algebra.form(term))
        return len(signs) > 1 and (is_divisor is True or -1 in signs or term.op != "mean")

    def prove(relation: Term) -> Known:
        if is_plain(relation):
            return scope.prove(relation)
        with scope.work.alone("sign", relation.args[0].op, names_in(relation)):
            return scope.prove(relation, GLANCE)

    def learn(term: Term, *ops: str) -> None:
        for relation in (apply(op, term, 0) for op in ops):
            if scope.algebra.evident(relation):
                return
            if (known := maybe(prove, relation)) is not None:
                scope.learn(known)
                return

    if not operand.is_scalar or not is_open(operand):
        return
    # A factor that has no sign at one general index will have none at another.
    is_general = is_divisor is None and (index := index_of(operand)) is not None and index.op == "variable"
    unsigned: set[str] = scope.outermost.for_now(("unsigned", scope.work.routine), set)
    if is_general and operand.name in unsigned:
        return
    for op, part in product((">=", ">"), filter(_is_quantity, visible_parts(operand))):
        has_sign = -1 not in scope.algebra.sign(scope.algebra.form(part))
        if is_open(part) and is_open(operand) and (op == ">=" or has_sign):
            learn(part, op)
    if is_general and -1 in scope.algebra.sign(scope.algebra.form(operand)):
        unsigned.add(operand.name)
    for atom, _ in factored(scope.algebra.form(operand))[1] if is_open(operand) else ():
        factor = term_of(atom**1)
        if is_plain(factor) and is_open(factor):
            seen = samples_of(scope.numbers).signs(scope.numbers.form(factor))
            if len(seen - {0}) == 1:
                learn(factor if 1 in seen else -factor, *(">", ">=")[0 in seen :])
    if (
        not is_plain(operand)
        and not _is_quantity(operand)
        and -1 in scope.algebra.sign(scope.algebra.form(operand))
    ):
        learn(operand, *(">", ">=")[not is_divisor :])


def learn_of_parameters(scope: Scope) -> None:
    """What the assumptions say in passing: T >= 1 under a `for t`, or G >= 0 where G bounds a norm."""
    assumed = (c for c in scope.clauses if not c.is_lemma and (c.sentence is None or c.sentence.is_assumed))
    for clause in (each for each in assumed if each.conclusion.op in RELATIONS):
        is_general = not clause.conclusion.free.isdisjoint(clause.variables)
        if (seen := scope.kept(("in passing", clause), list)) or not all(map(is_plain, clause.premises)):
            continue
        if clause.variables and not is_general and (known := maybe(_at_first, scope, clause)) is not None:
            scope.add(known)
            scope.learn(*[known] * is_plain(known.formula))
        if clause.conclusion.op[0] in "<>" and (known := maybe(_sign_of_bound, scope, clause)) is not None:
            scope.learn(known)
        seen.append(clause)


def _at_first(scope: Scope, clause: Clause) -> Known:
    return clause.proved_at(clause.first_values, lambda premise: scope.checked(premise, NORMALISE))


def _sign_of_bound(scope: Scope, clause: Clause) -> Known:
    bound = small_and_large(clause.conclusion)[1]
    small = small_and_large(clause.at(clause.first_values))[0]
    if (
        is_plain(small)
        or not is_plain(bound)
        or not bound.free.isdisjoint(clause.variables)
        or not {-1, 1} <= scope.algebra.sign(scope.algebra.form(bound))
    ):
        raise Stuck
    known = _at_first(scope, clause)
    sign = maybe(scope.prove, small > 0, GLANCE) or scope.prove(small >= 0, GLANCE)
    relation = bound > 0 if sign.formula.op == ">" or known.formula.op in "<>" else bound >= 0
    return scope.follows(relation, (ONE, known), (ONE, sign))


def learn_assumed_signs(scope: Scope) -> None:
    """Those that an induction assumes of the step before."""
    for clause in scope.clauses:
        is_local = clause.sentence is None and not clause.variables and clause.conclusion.op in (">", ">=")
        if is_local and is_sign(clause.conclusion) and (known := maybe(clause.proved_at, (), scope.prove)):
            scope.learn(known)


def is_sign(formula: Term) -> bool:
    left, right = formula.args
    return formula.op in (">", ">=") and right.op == "number" and not right.rational and _is_quantity(left)


def by_parts(scope: Scope, formula: Term) -> Known:
    """The sign of a sum or the like from that of its terms, or of a recursion's term by induction."""
    term = formula.args[0]
    if term.op == "prod":
        inner = scope.within(term)[1]
        scope.add(
            scope.over_range(
                term, inner.prove(formula.with_args(summand(scope, term), formula.args[1]), GLANCE)
            )
        )
        return along(scope, formula, term, GLANCE)
    if term.op in RANGES:
        index, inner = scope.within(term)
        each = formula.with_args(summand(scope, term), formula.args[1])
        given = [scope.over_range(term, inner.prove(each, GLANCE))]
        if term.op != "sum":
            return scope.by_axiom("extremum_attained", formula, given=given)
        total = term.with_args(index, each.args[0], *term.args[2:])
        return scope.checked(formula, NORMALISE, scope.by_axiom("sum_up", each, total, given=given))
    if term.op == "mean":
        scope.prove(formula.with_args(term.args[0], formula.args[1]), GLANCE)
        return scope.by_axiom("expect", formula.with_args(term.args[0], formula.args[1]), term)
    if index_of(term) is None:
        raise Stuck
    return by_invariant(scope, formula, GLANCE)
