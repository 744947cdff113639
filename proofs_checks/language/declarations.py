"""What has to be said about a function. The functions themselves are in `functions`."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass

from flint import arb

from proofs_checks.language.terms import TRUE, Operand, Term, apply

Formula = Callable[..., Term]  # takes one term for each argument of the function
# Stands for an argument x. Called with c, it gives the signs (-1, 0, 1) that x - c may have.
Compared = Callable[[int], Set[int]]
ANY_SIGN = frozenset({-1, 0, 1})


def everywhere(*_: Term) -> Term:
    return TRUE


def _no_terms(*_: Term) -> Iterable[Term]:
    return ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Function:
    """Calling it builds a term."""

    name: str
    spellings: tuple[str, ...] = ()  # other names that people type
    sympy: str | None  # the name of SymPy's class for it, if there is one
    latex: str  # #1 is the first argument; @1 is the same, in brackets unless it is one symbol
    signature: str = "s>s"  # as in `terms.SIGNATURES`
    domain: Formula  # holds exactly where the function has a value

    def __call__(self, *arguments: Operand) -> Term:
        return apply(self.name, *arguments)

    @property
    def arity(self) -> int:
        return self.signature.index(">")


@dataclass(frozen=True, kw_only=True, eq=False)
class Defined(Function):
    """An abbreviation, which needs no axiom. Its definition has a value exactly on its domain."""

    definition: Formula


@dataclass(frozen=True, kw_only=True, eq=False)
class Primitive(Function):
    """A function that the kernel knows by what is stated here. Outside its domain it counts as 0."""

    on_balls: Callable[..., arb]  # not finite if the ball leaves the domain
    # Whether it is monotone in each argument on either side of 0, and its domain has no gap.
    is_piecewise_monotone: bool
    # Strict inequalities under which it is analytic. `arb_series` then has its name.
    smooth: Formula | None
    # That of f(u), from u and the derivative of u. To give one says that f is continuous on its domain.
    derivative: Callable[[Term, Term], Term] | None
    signs: Callable[..., Set[int]]  # those that it may have, from a `Compared` for each argument
    values: Callable[[], Iterable[tuple[Term, Term]]] = tuple  # (x, f(x)), known to normal forms
    # Axioms. Each becomes a rule of the same name, and returns a true formula whatever its arguments.
    facts: tuple[Formula, ...] = ()  # about one value; the search tries them wherever it meets the function
    identities: tuple[Formula, ...] = ()  # the others

    # The rest only steers the search, and is not trusted.
    on_floats: str  # where to import its NumPy version from
    # A lower and an upper bound of f(x) that follow from `facts`.
    bounds: Callable[[Term], Iterable[Term]] = _no_terms
    estimates: Callable[[Term], Iterable[Term]] = _no_terms  # usual bounds of f(x), on either side
    preimages: Callable[[Term], Iterable[Term]] = _no_terms  # some x at which f(x) may be the given value
