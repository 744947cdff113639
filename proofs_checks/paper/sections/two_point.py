"""Proposition 5.7: the bowl, and the oracle that keeps SGD off its bottom.

At a point of norm r, every gradient is a multiple of the point, so lengths along it tell all.
"""

from hsgd_theory.bounds.nonconvex_lower import tau
from hsgd_theory.constructions import two_point
from proofs_checks.lemmas import powers
from proofs_checks.paper import shapes
from proofs_checks.paper.entries import Statement, Unchecked

_SOURCE = "Proposition 5.7"
_BOWL = {
    "F(r)": two_point.objective,
    "dF(r)": two_point.gradient,
    "inner_piece(r)": two_point.inner_piece,
    "outer_piece(r)": two_point.outer_piece,
    "inner_slope(r)": two_point.inner_gradient,
    "r_H": two_point.r_H,
}
_ORACLE = {
    "dF(r)": two_point.gradient,
    "tau": tau,
    "tau_bar": two_point.tau_bar,
    "g_minus": two_point.g_minus,
    "g_plus": two_point.g_plus,
    "plus": two_point.probability_plus,
    "A": "eta*L/(2*(2*tau_bar)**(2-nu))",
    "mean(at_minus, at_plus)": "(1 - plus)*at_minus + plus*at_plus",
}
_NOISY = ["r > 0", two_point.is_noisy]
_RARE = ("0 < tau_bar <= r", shapes.rare.at(b="tau_bar", m="dF(r)"))
_TWO_VALUES = {"w": "plus", "low": "g_minus", "m": "dF(r)", "high": "g_plus"}
_CENTRAL = "mean(abs(g_minus - dF(r))**p, abs(g_plus - dF(r))**p)"
_CENTRAL_MOMENT = Statement(
    "two-point.central-moment",
    _SOURCE,
    "The noise has a p-th moment of at most (sigma/2)^p. The proposition leaves p unquantified; it is in "
    "(1, 2].",
    f"{_CENTRAL} <= (sigma/2)**p",
    assume=_NOISY,
    define=_ORACLE,
    by=(
        *_RARE,
        "min(plus, 1 - plus) <= A",
        "0 < plus < 1",
        shapes.central.at(**_TWO_VALUES, A="A"),
        f"{_CENTRAL} <= (2*tau_bar)**(p + nu - 2)*L/eta**(p-1)",
        "sigma > 0",
        powers.increasing.at(a="2*tau_bar", b="2*tau", q="p + nu - 2"),
        "(2*tau_bar)**(p + nu - 2)*L/eta**(p-1) <= (sigma/2)**p",
    ),
)

ENTRIES = (
    Statement(
        "two-point.smooth-join",
        _SOURCE,
        "The two pieces of the bowl meet at r_H in value and in slope.",
        "inner_piece(r_H) == outer_piece(r_H) and inner_slope(r_H) == G/2",
        define=_BOWL,
    ),
    Statement(
        "two-point.gradient",
        _SOURCE,
        "The gradient's norm is the slope of the piece that r lies on, and at most G/2.",
        "dF(r) == if(r <= r_H, inner_slope(r), G/2) and 0 <= dF(r) <= G/2",
        assume=["r >= 0"],
        define=_BOWL,
        by=[shapes.slopes_increase.at(k="r", m="r_H")],
        cases=["r <= r_H"],
    ),
    Statement(
        "two-point.smooth",
        _SOURCE,
        "In any dimension, the bowl is convex and Hölder smooth with the constant L.",
        "0 <= remainder <= L/nu*norm(y - x)**nu",
        vectors="x y",
        define={
            **_BOWL,
            "along(length)": "if(norm(x) > 0, length/norm(x), 0)*x",
            "remainder": "F(norm(y)) - F(norm(x)) - inner(along(dF(norm(x))), y - x)",
            "shape(r)": "k(r)**(nu - 1)*r - (nu - 1)/nu*k(r)**nu",
            "scaled": "shape(norm(y)) - shape(norm(x)) - inner(along(k(norm(x))**(nu - 1)), y - x)",
            "k(r)": "min(r, r_H)",
        },
        by=[
            "forall r: r >= 0 => F(r) == L/2**(2-nu)*shape(r)",
            shapes.capped_slope.at(r="norm(x)", H="r_H"),
            "k(norm(x))**(nu - 1) == min(norm(x)**(nu - 1), G/(2**(nu - 1)*L))",
            "dF(norm(x)) == L/2**(2-nu)*k(norm(x))**(nu - 1)",
            "remainder == L/2**(2-nu)*scaled",
            shapes.bowl.at(k="k(norm(x))", m="k(norm(y))", H="r_H"),
            "0 <= scaled <= 2**(2-nu)*norm(y - x)**nu/nu",
        ],
    ),
    Statement(
        "two-point.unbiased",
        _SOURCE,
        "Where the oracle is noisy, its two probabilities lie between 0 and 1, and its mean is the gradient.",
        "0 < plus < 1 and mean(g_minus, g_plus) == dF(r)",
        assume=_NOISY,
        define=_ORACLE,
    ),
    Statement(
        "two-point.rare-branch",
        _SOURCE,
        "The less likely of the two values has a probability of at most A = eta L/(2 (2 tau_bar)^(2-nu)).",
        "min(plus, 1 - plus) <= A",
        assume=_NOISY,
        define=_ORACLE,
        by=_RARE,
    ),
    _CENTRAL_MOMENT,
    Statement(
        "two-point.raw-moment",
        _SOURCE,
        "For sigma <= G, the oracle has a p-th moment of at most G^p.",
        "mean(abs(g_minus)**p, abs(g_plus)**p) <= G**p and dF(r)**p <= G**p",
        assume=[*_NOISY, "sigma <= G"],
        define=_ORACLE,
        by=[
            "0 < plus < 1",
            "0 < dF(r) <= G/2",
            powers.increasing.at(a="dF(r)", b="G/2", q="p"),
            "abs(dF(r))**p <= (G/2)**p <= G**p",
            powers.increasing.at(a="sigma/2", b="G/2", q="p"),
            "(sigma/2)**p <= (G/2)**p",
            _CENTRAL_MOMENT.line,
            f"{_CENTRAL} <= (G/2)**p",
            shapes.raw.at(**_TWO_VALUES, M="(G/2)**p", V="(G/2)**p"),
        ],
    ),
    Statement(
        "two-point.radius",
        _SOURCE,
        "Whichever value the oracle returns, noisy or exact, the step ends at a norm of at least min(r, "
        "tau).",
        "norm(x - eta*if(noisy, if(coin <= plus, g_plus, g_minus), dF(r))*x/r) >= min(r, tau)",
        assume=["r > 0"],
        vectors="x",
        define={**_ORACLE, "r": "norm(x)", "noisy": two_point.is_noisy},
        by=[
            shapes.shortened.at(c="eta*dF(r)"),
            "norm(x - eta*dF(r)*x/r) == abs(r - eta*dF(r))",
            "tau_bar >= 0",
        ],
        cases=["noisy", "coin <= plus"],
    ),
    Statement(
        "two-point.landing",
        "Figure 1",
        "Measured along u = x/r, the larger gradient sends the step to -min(r, tau), and the smaller to "
        "+min(r, tau). In the figure u is -1.",
        "r - eta*g_plus == -min(r, tau) and r - eta*g_minus == min(r, tau)",
        assume=_NOISY,
        define=_ORACLE,
    ),
    Statement(
        "two-point.iterated",
        "eq. (17)",
        "Step by step, the norm r(t) of the iterate stays above the start's or the least radius so far.",
        "r(T) >= min(r(1), least)",
        assume=[
            "forall t: 1 <= t < T => r(t+1) >= min(r(t), tau(t))",
            "forall t: 1 <= t < T => tau(t) >= least",
        ],
        functions={"r(t)": "real", "tau(t)": "real"},
    ),
    Unchecked(
        "two-point.one-oracle",
        "eq. (17)",
        "Applying the proposition at every step gives one oracle.",
        "A gap: the oracle depends on the step size, and a point can be visited twice, while Assumption 1.1 "
        "has a single oracle. theorem.nonconvex-lower lets it depend on t, as the upper bounds also allow.",
    ),
)
