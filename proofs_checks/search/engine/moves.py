"""What the tactics share: the inequality at hand, the moves that they offer, and how hard a form is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from math import log2

from flint import fmpq

from proofs_checks.kernel.algebra import ZERO_FORM, Algebra, components
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.forms import Atom, Exponent, Form, Monomial, factored, split_exponent, total
from proofs_checks.kernel.rules import Goal
from proofs_checks.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE
from proofs_checks.language.terms import ONE, ZERO, Sort, Term, apply, negate, variable
from proofs_checks.search.engine.paths import Path, Search, Solver, by_rule
from proofs_checks.search.forms.samples import Samples, samples_of
from proofs_checks.search.forms.shapes import (
    CACHED,
    SYMBOLS,
    all_atoms,
    atom_term,
    comparisons,
    flattened,
    is_closed,
    solved_for,
    surplus,
    term_of,
)

Attempts = Iterator[Callable[[], Step]]
SLIDER = variable("s'")  # runs along a segment; `context` knows it by its prime
ROOMY = 5  # the difficulty of a form that interval arithmetic settles
UNKNOWNS = (*SYMBOLS, "norm", "inner", "floor", "ceil")
FUNCTIONS = ("log", "sin", "cos", "gamma", "root", "**", "abs", "min", "max")


@dataclass(frozen=True)
class Move:
    """A way to go on. It makes progress if all that it leaves is easier, so that it cannot go on for ever."""

    run: Callable[[Search], Step]
    is_progress: bool = True


Moves = Iterator[Move]


@dataclass(frozen=True)
class Inequality:
    """A goal `f >= 0` or `f > 0`, with f flattened."""

    goal: Goal
    f: Form

    @property
    def algebra(self) -> Algebra:
        return self.goal.algebra

    @property
    def samples(self) -> Samples:
        return samples_of(self.goal.algebra)

    @property
    def is_strict(self) -> bool:
        return self.goal.formula.op == ">"

    def like(self, large: Term, small: Term = ZERO) -> Term:
        return self.goal.formula.with_args(large, small)

    def may_follow_from(self, form: Form) -> bool:
        """Whether the samples give the form the sign that f must have."""
        return self.samples.signs(form) <= ({1} if self.is_strict else {0, 1})

    def is_harder_than(self, *forms: Form, margin: float = 0) -> bool:
        own = difficulty(self.algebra, self.f)
        return all(difficulty(self.algebra, form) + margin < own for form in forms)

    def split(self, condition: Term, is_progress: bool = True) -> Moves:
        if not any(case in self.algebra.hypotheses for case in (condition, negate(condition))):
            yield Move(partial(by_rule, self.goal, "cases", [condition]), is_progress)

    def given(self, claims: Iterable[Term], search: Search) -> Path:
        """Prove each claim on its own."""
        path = Path(self.goal)
        for claim in claims:
            path = path.have(claim, within(self.algebra, search))
        return path


def within(algebra: Algebra, solve: Solver) -> Solver:
    """Solve from the algebra's hypotheses, which are among the goal's; the others would only distract."""
    return lambda goal: solve(Goal(algebra, goal.formula))


@lru_cache(CACHED)
def parts(form: Form, functions: tuple[str, ...] = FUNCTIONS) -> dict[Monomial, Form]:
    """The polynomial coefficient of each product of fractional powers and functions that is no constant."""
    found: dict[Monomial, list[Form]] = {}
    for monomial, c in form.terms.items():
        splits = [(atom, *_split_power(atom, e, functions)) for atom, e in monomial]
        hard = tuple((atom, rest) for atom, _, rest in splits if rest != 0)
        plain = tuple((atom, whole) for atom, whole, _ in splits if whole != 0)
        found.setdefault(hard, []).append(Form({plain: c}))
    return {hard: total(terms) for hard, terms in found.items()}


def _split_power(atom: Atom, e: Exponent, functions: tuple[str, ...]) -> tuple[Exponent, Exponent]:
    """The exponent's share in the coefficient, and the rest."""
    whole, rest = (0, e) if atom.op in functions else split_exponent(e)
    return (e, 0) if is_closed(atom**rest) else (whole, rest)


def power_parts(form: Form) -> dict[Monomial, Form]:
    return parts(form, ())


def alone(monomial: Monomial) -> Form:
    return Form({monomial: fmpq(1)})


def is_polynomial(form: Form) -> bool:
    return set(parts(form)) <= {()}


def unknowns(form: Form) -> list[Atom]:
    return [atom for atom in all_atoms(form) if atom.op in UNKNOWNS and atom.sort != Sort.VECTOR]


def open_factors(algebra: Algebra, form: Form) -> list[Form]:
    """Those that may change the sign of the form."""
    odd = (atom**1 for atom, e in factored(form)[1] if isinstance(e, int) and e % 2)
    return [factor for factor in odd if {-1, 1} <= algebra.sign(factor)]


@lru_cache(2000)
def difficulty(algebra: Algebra, form: Form) -> float:
    """A rough count of what stands between a form and its sign."""
    if not {-1, 1} <= algebra.sign(form):
        return 0
    if _has_room(algebra, form):
        return ROOMY
    costs = [_weight(flattened(algebra, factor)[0]) for factor in open_factors(algebra, form)]
    return max(costs, default=0) + sum(costs) / 50


def _has_room(algebra: Algebra, form: Form) -> bool:
    """Whether it is a function of one bounded unknown that stays clear of 0, so that intervals will do."""
    if is_polynomial(form) or len(atoms := unknowns(form)) != 1:
        return False
    is_bounded = all(any(is_closed(algebra.form(end)) for end in ends) for ends in bounds(algebra, atoms[0]))
    value, size = samples_of(algebra).measure(form)
    return is_bounded and bool((abs(value) > size / 50).all())


@lru_cache(CACHED)
def _weight(flat: Form) -> float:
    atoms = [atom for atom in all_atoms(flat) if not is_closed(atom**1)]
    functions = sum(
        atom.op in FUNCTIONS or (atom.op == "norm" and len(atom.args[0].terms) > 1) for atom in atoms
    )
    degree = max(
        (sum(split_exponent(e)[0] for atom, e in monomial if atom in atoms) for monomial in flat.terms),
        default=0,
    )
    size = log2(len(flat.terms) + 1) / 2 + degree / 5
    nested = {powers for atom in atoms if atom.op == "name" for powers in power_parts(atom.args[0]) if powers}
    return 7 * (len(power_parts(flat)) - 1) + 3 * len(nested) + 5 * functions + 2 * len(unknowns(flat)) + size


def bounds(algebra: Algebra, atom: Atom) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds that hypotheses and its own meaning put on an atom."""
    return _bounds(algebra, atom, 1, 2), _bounds(algebra, atom, -1, 2)


@lru_cache(2000)
def _bounds(algebra: Algebra, atom: Atom, side: int, reach: int) -> list[Term]:
    found = []
    for h in comparisons(algebra):
        flat = flattened(algebra, surplus(algebra, h))[0]
        solved = solved_for(algebra, flat, atom) if h.op not in ("==", "!=") and atom in flat.atoms else None
        if solved is not None and (algebra.sign(solved[0]) == POSITIVE) == (side > 0):
            found.append(solved[1])
    for nearer in [algebra.form(bound) for bound in found] if reach else ():
        if nearer.atoms and nearer == nearer.atoms[0] ** 1:
            found += _bounds(algebra, nearer.atoms[0], side, reach - 1)
    found += _own_bounds(atom, side)
    if algebra.sign(atom**1) <= (NONNEGATIVE if side > 0 else NONPOSITIVE):
        found.append(ZERO)
    distinct = {algebra.form(bound): bound for bound in reversed(found)}
    # Of the constants only the best is of use.
    constants = sorted(filter(is_closed, distinct), key=lambda c: side * Samples({}).value(c)[0, 0])
    kept = (form for form in reversed(distinct) if form not in constants[:-1] and atom not in all_atoms(form))
    return [distinct[form] for form in kept]


def _own_bounds(atom: Atom, side: int) -> list[Term]:
    match atom.op, atom.args:
        case "inner", (u, v):
            return [-side * apply("norm", term_of(u)) * apply("norm", term_of(v))]
        case "norm", (vector,) if len(terms := components(vector)) == 2:
            a, b = (apply("norm", term_of(c) * atom_term(v)) for v, c in terms)
            return [apply("abs", a - b) if side > 0 else a + b]
        case "floor" | "ceil", (x,):
            return [term_of(x) if (atom.op == "ceil") == (side > 0) else term_of(x) - side]
        case "sin" | "cos", _:
            return [-side * ONE]
    return []


def is_sliding(formula: Term) -> bool:
    return any(x.name.startswith(SLIDER.name) for x in formula.free)


def hard_hypotheses(algebra: Algebra) -> list[Term]:
    flat = {h: flattened(algebra, surplus(algebra, h))[0] for h in comparisons(algebra)}
    return [h for h, form in flat.items() if form != ZERO_FORM and not is_polynomial(form)]
