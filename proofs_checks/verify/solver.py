"""Polynomial problems for z3. A proof that ends here has "z3" in `trusts`, which covers this file too."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.certificate import decode
from proofs_checks.kernel.errors import require
from proofs_checks.kernel.facts import Fact, Step, derive
from proofs_checks.kernel.forms import Atom, Exponent, Form, as_rational, split_exponent
from proofs_checks.kernel.signs import ALLOWED, Signs
from proofs_checks.language.terms import RELATIONS, Term

REPLAY_SECONDS = 30


def certify(formula: Term, step: Step, facts: Sequence[Fact] = ()) -> Fact:
    """The kernel's fact, with z3 at hand for the leaves that call for it."""
    return derive(formula, step, facts, has_no_solution)


def replay(formula: Term, proof: Any, facts: Sequence[Fact] = ()) -> Fact:
    """`certify`, for a proof in JSON. A lemma that many proofs use is checked once in each process."""
    return _replayed(formula, json.dumps(proof), tuple(facts))


@lru_cache(maxsize=4096)
def _replayed(formula: Term, proof: str, facts: tuple[Fact, ...]) -> Fact:
    return certify(formula, decode(json.loads(proof)), facts)


def has_no_solution(algebra: Algebra, relations: Sequence[Term], seconds: float = REPLAY_SECONDS) -> bool:
    """Each atom, and each fractional power of one, is a real variable with its sign and its definition."""
    import z3

    context = z3.Context()
    solver = z3.SolverFor("QF_NRA", ctx=context)
    solver.set("timeout", int(1000 * seconds))
    variables: dict[tuple[Atom, Exponent], Any] = {}

    def restrict(value: Any, signs: Signs) -> None:
        solver.add(*(value != 0 if s == 0 else s * value <= 0 for s in (-1, 0, 1) if s not in signs))

    def power(value: Any, n: int) -> Any:
        require(abs(n) <= 100, "the power is too high for z3")
        result = z3.Product([value] * abs(n)) if n else z3.RealVal(1, context)
        if n < 0:
            solver.add(value != 0)  # an invariant of normal forms
        return 1 / result if n < 0 else result

    def symbol(atom: Atom, e: Exponent) -> Any:
        if (atom, e) not in variables:
            x = variables[atom, e] = z3.Real(f"x{len(variables)}", context)
            restrict(x, algebra.sign(atom**e))
            if isinstance(e, Form) and (q := as_rational(e)) is not None and q.q <= 12:
                solver.add(power(x, int(q.q)) == power(symbol(atom, 1), int(q.p)))
            elif e == 1 and (definition := algebra.definition(atom)) is not None:
                solver.add(power(x, definition[0]) == translate(definition[1]))
        return variables[atom, e]

    def translate(form: Form) -> Any:
        total = z3.RealVal(0, context)
        for monomial, c in form.terms.items():
            term = z3.RealVal(str(c), context)
            for atom, e in monomial:
                whole, rest = split_exponent(e)
                term *= power(symbol(atom, 1), whole) * (1 if rest == 0 else symbol(atom, rest))
            total += term
        return total

    for relation in relations:
        require(relation.op in RELATIONS and relation.args[0].is_scalar, f"z3 is not given {relation}")
        restrict(translate(algebra.difference(relation)), ALLOWED[relation.op])
    return bool(solver.check() == z3.unsat)
