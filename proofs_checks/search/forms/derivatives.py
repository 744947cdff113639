"""Derivatives and zeros of forms, for choosing a move. The kernel differentiates for itself."""

from collections.abc import Iterator

from flint import fmpq

from proofs_checks.kernel.algebra import ONE_FORM, ZERO_FORM, Algebra
from proofs_checks.kernel.forms import (
    Atom,
    Exponent,
    Form,
    add_exponents,
    as_form,
    canonical,
    cleared,
    factored,
    integer_power,
    total,
)
from proofs_checks.language.functions import PRIMITIVES
from proofs_checks.language.terms import ONE, Term, apply, unequal
from proofs_checks.search.forms.parts import UNKNOWNS, form_of, parts, unknowns
from proofs_checks.search.forms.shapes import all_atoms, atom_term, linear_parts, term_of

SMOOTH = ("name", "root", "**", *(op for op, function in PRIMITIVES.items() if function.derivative))


def movable(form: Form) -> list[Atom]:
    """The unknowns in which the form can be differentiated."""
    pinned = all_atoms(*(arg for atom in all_atoms(form) if atom.op not in SMOOTH for arg in atom.args))
    return [atom for atom in unknowns(form) if atom not in pinned]


def mentions(form: Form, x: Atom) -> bool:
    return x in all_atoms(form)


def by_dependence(form: Form, x: Atom) -> dict[Form, Form]:
    """The coefficient of each product of powers that depend on x."""
    groups: dict[Form, Form] = {}
    for monomial, c in form.terms.items():
        moving = tuple(pair for pair in monomial if mentions(pair[0] ** pair[1], x))
        fixed = Form({tuple(pair for pair in monomial if pair not in moving): c})
        groups[form_of(moving)] = groups.get(form_of(moving), ZERO_FORM) + fixed
    return groups


def inverse(form: Form) -> Form:
    c, monomial = factored(form)
    return integer_power(c, monomial, -1) if c != 0 else ZERO_FORM


def gathered(flat: Form) -> Form:
    """With each polynomial coefficient factored, so that it merges with the powers and cancels a divisor."""
    return total(canonical(c) * form_of(hard) for hard, c in parts(flat).items())


def derivative_of(algebra: Algebra, form: Form, x: Atom) -> Form:
    return total(
        Form({tuple(other for other in monomial if other is not pair): c}) * _of_power(algebra, *pair, x)
        for monomial, c in form.terms.items()
        for pair in monomial
        if mentions(pair[0] ** pair[1], x)
    )


def _of_power(algebra: Algebra, atom: Atom, e: Exponent, x: Atom) -> Form:
    result = as_form(e) * atom ** add_exponents(e, -1) * _of_atom(algebra, atom, x)
    if isinstance(e, Form) and mentions(e, x):
        result += atom**e * derivative_of(algebra, e, x) * algebra.form(apply("log", atom_term(atom)))
    return result


def _of_atom(algebra: Algebra, atom: Atom, x: Atom) -> Form:
    if atom.op in UNKNOWNS or not mentions(atom**1, x):
        return ONE_FORM if atom is x else ZERO_FORM
    u = atom.args[0]
    match atom.op:
        case "log":
            outer = inverse(u)
        case op if op in PRIMITIVES and (chain_rule := PRIMITIVES[op].derivative) is not None:
            outer = algebra.form(chain_rule(term_of(u), ONE))
        case "root" | "**":
            outer = atom**1 * inverse(u) * (inverse(atom.args[1]) if atom.op == "root" else atom.args[1])
        case _:
            outer = ONE_FORM
    return outer * derivative_of(algebra, u, x)


def zeros(algebra: Algebra, form: Form, x: Atom, reach: int = 3) -> Iterator[Term]:
    """Values of x at which a factor is 0, as far as undoing powers and logarithms finds them."""
    for factor, e in factored(form)[1]:
        if not isinstance(e, int) or e < 0 or not mentions(flat := cleared(factor**1)[0], x):
            continue
        if (line := linear_parts(flat, x)) is not None:
            yield term_of(canonical(algebra.form(-term_of(line[0]) / term_of(line[1]))))
        elif reach and (undone := _undone(algebra, flat, x)) is not None:
            yield from zeros(algebra, undone, x, reach - 1)


def _undone(algebra: Algebra, flat: Form, x: Atom) -> Form | None:
    """A form with the same zeros, in which x is less deep."""
    groups = by_dependence(flat, x)
    logs = [key for key in groups if key.atoms and key.atoms[0].op == "log" and key == key.atoms[0] ** 1]
    if logs and set(groups) <= {ONE_FORM, *logs}:
        return algebra.form(apply("exp", term_of(flat * inverse(groups[logs[0]]))) - 1)
    sides = [c * key for key, c in groups.items()]
    if len(sides) != 2:
        sides = [c * form_of(hard) for hard, c in parts(flat).items()]
    if len(sides) != 2:
        return None
    c, monomial = factored(-canonical(sides[0]) * inverse(sides[1]))
    ratio = term_of(Form({monomial: fmpq(c)}))
    exponents = [as_form(e) for atom, e in monomial if mentions(atom**e, x)]
    if any(mentions(e, x) for e in exponents):
        return algebra.form(apply("log", ratio))
    if not exponents:
        return None
    q = term_of(exponents[0])
    return algebra.assuming(unequal(q, 0)).form(ratio ** (1 / q) - 1)
