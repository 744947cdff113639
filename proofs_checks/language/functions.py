"""The functions of the language. Parser, printers, kernel and search know them from this table alone.

The file is trusted. Certificates name its axioms and quote its domains and derivatives, so those keep their
names and their exact wording.
"""

from collections.abc import Iterator, Set
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from flint import arb

from proofs_checks.language.declarations import ANY_SIGN, Compared, Defined, Function, Primitive, everywhere
from proofs_checks.language.terms import (
    ONE,
    PI,
    SIGNATURES,
    ZERO,
    Term,
    all_of,
    any_of,
    apply,
    equal,
    implies,
    number,
    unequal,
)

FUNCTIONS: dict[str, Function] = {}
PRIMITIVES: dict[str, Primitive] = {}
CALLS: dict[str, str] = {}  # the function that each spelling names
Declared = TypeVar("Declared", bound=Function)


def _declare(function: Declared) -> Declared:
    FUNCTIONS[function.name], SIGNATURES[function.name] = function, function.signature
    if isinstance(function, Primitive):
        PRIMITIVES[function.name] = function
    CALLS.update(dict.fromkeys((function.name, *function.spellings), function.name))
    return function


@lru_cache(4096)
def unfolded(term: Term) -> Term:
    """The definition of the function at the head of the term. Any other term is returned as it is."""
    function = FUNCTIONS.get(term.op)
    return unfolded(function.definition(*term.args)) if isinstance(function, Defined) else term


def _call(head: str) -> str:
    return head + r"\left(#1\right)"


# Order and rounding


def rounding(x: Term) -> Term:
    return all_of(floor(x) <= x, x < floor(x) + 1, ceil(x) - 1 < x, x <= ceil(x))


absolute: Primitive = _declare(
    Primitive(
        name="abs",
        spellings=("Abs",),
        sympy="Abs",
        latex=r"\left|#1\right|",
        signature="i>i s>s",
        domain=everywhere,
        on_balls=abs,
        on_floats="numpy.abs",
        is_piecewise_monotone=True,
        smooth=None,
        derivative=None,
        signs=lambda x: {s * s for s in x(0)},
        preimages=lambda y: (y, -y),
    )
)
minimum: Primitive = _declare(
    Primitive(
        name="min",
        spellings=("Min",),
        sympy="Min",
        latex=r"\min\left\{#1, #2\right\}",
        signature="ii>i ss>s",
        domain=everywhere,
        on_balls=arb.min,
        on_floats="numpy.minimum",
        is_piecewise_monotone=True,
        smooth=None,
        derivative=None,
        signs=lambda x, y: {min(s, t) for s in x(0) for t in y(0)},
    )
)
maximum: Primitive = _declare(
    Primitive(
        name="max",
        spellings=("Max",),
        sympy="Max",
        latex=r"\max\left\{#1, #2\right\}",
        signature="ii>i ss>s",
        domain=everywhere,
        on_balls=arb.max,
        on_floats="numpy.maximum",
        is_piecewise_monotone=True,
        smooth=None,
        derivative=None,
        signs=lambda x, y: {max(s, t) for s in x(0) for t in y(0)},
    )
)
floor: Primitive = _declare(
    Primitive(
        name="floor",
        sympy="floor",
        latex=r"\left\lfloor #1\right\rfloor",
        signature="s>i",
        domain=everywhere,
        on_balls=arb.floor,
        on_floats="numpy.floor",
        is_piecewise_monotone=True,
        smooth=None,
        derivative=None,
        signs=lambda x: x(0) | {0} if 1 in x(0) else x(0),
        facts=(rounding,),
        bounds=lambda x: (x - 1, x),
        preimages=lambda y: (y,),
    )
)
ceil: Primitive = _declare(
    Primitive(
        name="ceil",
        spellings=("ceiling",),
        sympy="ceiling",
        latex=r"\left\lceil #1\right\rceil",
        signature="s>i",
        domain=everywhere,
        on_balls=arb.ceil,
        on_floats="numpy.ceil",
        is_piecewise_monotone=True,
        smooth=None,
        derivative=None,
        signs=lambda x: x(0) | {0} if -1 in x(0) else x(0),
        facts=(rounding,),
        bounds=lambda x: (x, x + 1),
        preimages=lambda y: (y,),
    )
)
sign: Defined = _declare(
    Defined(
        name="sign",
        spellings=("sgn",),
        sympy="sign",
        latex=_call(r"\operatorname{sign}"),
        signature="s>i",
        domain=everywhere,
        definition=lambda x: apply("if", x > 0, 1, apply("if", x < 0, -1, 0)),
    )
)

# Roots, exponentials and logarithms


def log_tangent(x: Term) -> Term:
    return implies(x > 0, log(x) <= x - 1)


sqrt: Primitive = _declare(
    Primitive(
        name="sqrt",
        sympy=None,
        latex=r"\sqrt{#1}",
        domain=lambda x: x >= 0,
        on_balls=arb.sqrt,
        on_floats="numpy.sqrt",
        is_piecewise_monotone=True,
        smooth=lambda x: x > 0,
        derivative=lambda u, du: du / (2 * sqrt(u)),
        signs=lambda x: {max(s, 0) for s in x(0)},
        preimages=lambda y: (y**2,),
    )
)
exp: Primitive = _declare(
    Primitive(
        name="exp",
        sympy="exp",
        latex=_call(r"\exp"),
        domain=everywhere,
        on_balls=arb.exp,
        on_floats="numpy.exp",
        is_piecewise_monotone=True,
        smooth=everywhere,
        derivative=lambda u, du: du * exp(u),
        signs=lambda x: {1},
        estimates=lambda x: (ONE, 1 + x, 1 + x + x**2 / 2, 1 + x + x**2, 1 + x + x**2 / 2 + x**3 / 6),
        preimages=lambda y: (log(y),),
    )
)
log: Primitive = _declare(
    Primitive(
        name="log",
        spellings=("ln",),
        sympy="log",
        latex=_call(r"\log"),
        domain=lambda x: x > 0,
        on_balls=arb.log,
        on_floats="numpy.log",
        is_piecewise_monotone=True,
        smooth=lambda x: x > 0,
        derivative=lambda u, du: du / u,
        signs=lambda x: x(1) if x(0) == {1} else ANY_SIGN,
        identities=(log_tangent,),
        estimates=lambda x: (x - 1, 1 - 1 / x, 2 * (x - 1) / (x + 1), x - 1 - (x - 1) ** 2 / 2),
        preimages=lambda y: (exp(y),),
    )
)
log2: Defined = _declare(
    Defined(
        name="log2",
        sympy=None,
        latex=_call(r"\log_{2}"),
        domain=lambda x: x > 0,
        definition=lambda x: log(x) / log(2),
    )
)
log10: Defined = _declare(
    Defined(
        name="log10",
        sympy=None,
        latex=_call(r"\log_{10}"),
        domain=lambda x: x > 0,
        definition=lambda x: log(x) / log(10),
    )
)
sinh: Defined = _declare(
    Defined(
        name="sinh",
        sympy="sinh",
        latex=_call(r"\sinh"),
        domain=everywhere,
        definition=lambda x: (exp(x) - exp(-x)) / 2,
    )
)
cosh: Defined = _declare(
    Defined(
        name="cosh",
        sympy="cosh",
        latex=_call(r"\cosh"),
        domain=everywhere,
        definition=lambda x: (exp(x) + exp(-x)) / 2,
    )
)
tanh: Defined = _declare(
    Defined(
        name="tanh",
        sympy="tanh",
        latex=_call(r"\tanh"),
        domain=everywhere,
        definition=lambda x: 1 - 2 / (exp(2 * x) + 1),
    )
)
asinh: Defined = _declare(
    Defined(
        name="asinh",
        spellings=("arcsinh", "arsinh"),
        sympy="asinh",
        latex=_call(r"\operatorname{arsinh}"),
        domain=everywhere,
        definition=lambda x: log(x + sqrt(x**2 + 1)),
    )
)
acosh: Defined = _declare(
    Defined(
        name="acosh",
        spellings=("arccosh", "arcosh"),
        sympy="acosh",
        latex=_call(r"\operatorname{arcosh}"),
        domain=lambda x: x >= 1,
        definition=lambda x: log(x + sqrt(x**2 - 1)),
    )
)
atanh: Defined = _declare(
    Defined(
        name="atanh",
        spellings=("arctanh", "artanh"),
        sympy="atanh",
        latex=_call(r"\operatorname{artanh}"),
        domain=lambda x: all_of(x > -1, x < 1),
        definition=lambda x: (log(1 + x) - log(1 - x)) / 2,
    )
)

# Gamma


def gamma_recurrence(x: Term) -> Term:
    return implies(all_of(x > -1, unequal(x, 0)), equal(gamma(x + 1), x * gamma(x)))


def gamma_values() -> Term:
    return all_of(equal(gamma(1), 1), equal(gamma(Fraction(1, 2)), sqrt(PI)))


def gamma_log_convex(x: Term, y: Term, w: Term) -> Term:
    mixed = gamma((1 - w) * x + w * y) <= gamma(x) ** (1 - w) * gamma(y) ** w
    return implies(all_of(x > 0, y > 0, w >= 0, w <= 1), mixed)


def stirling(x: Term) -> Term:
    """Each partial sum of Stirling's series errs on the side of its last term."""
    rest = log(gamma(x)) - ((x - Fraction(1, 2)) * log(x) - x + log(2 * PI) / 2)
    return implies(x > 0, all_of(rest > 0, rest < 1 / (12 * x), rest > 1 / (12 * x) - 1 / (360 * x**3)))


def _binomial(n: Term, k: Term) -> Term:
    """It is 0 where a factorial below the line has a pole."""
    at_pole = any_of(all_of(k < 0, apply("integer", k)), all_of(k > n, apply("integer", n - k)))
    return factorial(n) * apply("if", at_pole, 0, 1 / (factorial(k) * factorial(n - k)))


gamma: Primitive = _declare(
    Primitive(
        name="gamma",
        spellings=("Gamma",),
        sympy="gamma",
        latex=_call(r"\Gamma"),
        domain=lambda x: any_of(x > 0, all_of(x > -1, x < 0), unequal(x, floor(x))),
        on_balls=arb.gamma,
        on_floats="scipy.special.gamma",
        is_piecewise_monotone=False,
        smooth=lambda x: x > 0,
        derivative=None,
        signs=lambda x: {1} if x(0) == {1} else ANY_SIGN,
        identities=(gamma_recurrence, gamma_values, gamma_log_convex, stirling),
    )
)
factorial: Defined = _declare(
    Defined(
        name="factorial",
        sympy="factorial",
        latex="@1!",
        domain=lambda n: any_of(n > -1, unequal(n, floor(n))),
        definition=lambda n: gamma(n + 1),
    )
)
binomial: Defined = _declare(
    Defined(
        name="binomial",
        spellings=("binom",),
        sympy="binomial",
        latex=r"\binom{#1}{#2}",
        signature="ss>s",
        domain=lambda n, k: factorial.domain(n),
        definition=_binomial,
    )
)

# Angles


def angle_sum(x: Term, y: Term) -> Term:
    return all_of(
        equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y)),
        equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y)),
    )


def circle(x: Term) -> Term:
    return all_of(equal(sin(x) ** 2 + cos(x) ** 2, 1), sin(x) >= -1, sin(x) <= 1, cos(x) >= -1, cos(x) <= 1)


def angle_values() -> Term:
    table = ((ZERO, 0, 1), (PI / 2, 1, 0), (PI, 0, -1))
    return all_of(*(all_of(equal(sin(x), s), equal(cos(x), c)) for x, s, c in table))


def sine_positive(x: Term) -> Term:
    return implies(all_of(x > 0, x < PI), sin(x) > 0)


def arcsine(x: Term) -> Term:
    angle = asin(x)
    sides = equal(sin(angle), x), equal(cos(angle), sqrt(1 - x**2))
    return implies(asin.domain(x), all_of(angle >= -PI / 2, angle <= PI / 2, *sides))


def arctangent(x: Term) -> Term:
    angle, hypotenuse = atan(x), sqrt(1 + x**2)
    sides = equal(sin(angle), x / hypotenuse), equal(cos(angle), 1 / hypotenuse)
    return all_of(angle > -PI / 2, angle < PI / 2, *sides)


def _arcsine_signs(x: Compared) -> Set[int]:
    return x(0) | {0} if 1 in x(1) or -1 in x(-1) else x(0)


def _odd(*values: tuple[Term, Term]) -> Iterator[tuple[Term, Term]]:
    yield ZERO, ZERO
    for x, y in values:
        yield from ((x, y), (-x, -y))


sin: Primitive = _declare(
    Primitive(
        name="sin",
        sympy="sin",
        latex=_call(r"\sin"),
        domain=everywhere,
        on_balls=arb.sin,
        on_floats="numpy.sin",
        is_piecewise_monotone=False,
        smooth=everywhere,
        derivative=lambda u, du: du * cos(u),
        signs=lambda x: ANY_SIGN,
        facts=(circle, sine_positive),
        identities=(angle_sum, angle_values),
        bounds=lambda x: (number(-1), ONE),
        estimates=lambda x: (x, x - x**3 / 6),
        preimages=lambda y: (ZERO, PI) if y is ZERO else (),
    )
)
cos: Primitive = _declare(
    Primitive(
        name="cos",
        sympy="cos",
        latex=_call(r"\cos"),
        domain=everywhere,
        on_balls=arb.cos,
        on_floats="numpy.cos",
        is_piecewise_monotone=False,
        smooth=everywhere,
        derivative=lambda u, du: -du * sin(u),
        signs=lambda x: ANY_SIGN,
        facts=(circle,),
        identities=(angle_sum, angle_values),
        bounds=lambda x: (number(-1), ONE),
        estimates=lambda x: (1 - x**2 / 2, 1 - x**2 / 2 + x**4 / 24),
        preimages=lambda y: (PI / 2, -PI / 2) if y is ZERO else (),
    )
)
tan: Defined = _declare(
    Defined(
        name="tan",
        sympy="tan",
        latex=_call(r"\tan"),
        domain=lambda x: unequal(cos(x), 0),
        definition=lambda x: sin(x) / cos(x),
    )
)
asin: Primitive = _declare(
    Primitive(
        name="asin",
        spellings=("arcsin",),
        sympy="asin",
        latex=_call(r"\arcsin"),
        domain=lambda x: all_of(x >= -1, x <= 1),
        on_balls=arb.asin,
        on_floats="numpy.arcsin",
        is_piecewise_monotone=True,
        smooth=lambda x: all_of(x > -1, x < 1),
        derivative=lambda u, du: du / sqrt(1 - u**2),
        signs=_arcsine_signs,
        values=lambda: _odd((ONE / 2, PI / 6), (sqrt(2) / 2, PI / 4), (sqrt(3) / 2, PI / 3), (ONE, PI / 2)),
        facts=(arcsine,),
        bounds=lambda x: (-PI / 2, PI / 2),
        estimates=lambda x: (x, x + x**3 / 6, PI * x / 2),
        preimages=lambda y: (sin(y),),
    )
)
acos: Defined = _declare(
    Defined(
        name="acos",
        spellings=("arccos",),
        sympy="acos",
        latex=_call(r"\arccos"),
        domain=asin.domain,
        definition=lambda x: PI / 2 - asin(x),
    )
)
atan: Primitive = _declare(
    Primitive(
        name="atan",
        spellings=("arctan",),
        sympy="atan",
        latex=_call(r"\arctan"),
        domain=everywhere,
        on_balls=arb.atan,
        on_floats="numpy.arctan",
        is_piecewise_monotone=True,
        smooth=everywhere,
        derivative=lambda u, du: du / (1 + u**2),
        signs=lambda x: x(0),
        values=lambda: _odd((sqrt(3) / 3, PI / 6), (ONE, PI / 4), (sqrt(3), PI / 3)),
        facts=(arctangent,),
        bounds=lambda x: (-PI / 2, PI / 2),
        estimates=lambda x: (x, x - x**3 / 3, x / (1 + x**2)),
        preimages=lambda y: (tan(y),),
    )
)
