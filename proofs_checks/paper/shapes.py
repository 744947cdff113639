"""Lemmas about the hard instances' shapes, with the constructions' constants left as variables."""

from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import norms, powers
from proofs_checks.paper.entries import store

proof = Proof(
    store=store("shapes"),
    vectors="x y",
    define={
        # The tangent of r**nu/nu at k. Both the bowl and the slope are such tangents, with k clamped.
        "tangent(r, k, nu)": "k**(nu - 1)*r - (nu - 1)/nu*k**nu",
        "along(x, length)": "if(norm(x) > 0, length/norm(x), 0)*x",
        "plus(r, b, m, eta)": "(b - r + eta*m)/(2*b)",
    },
)
_order = proof.for_each("nu", "1 < nu <= 2")

_below = _order.for_each("r k", "r >= 0", "k >= 0").step(
    "a tangent lies below the power",
    "tangent(r, k, nu) <= r**nu/nu",
    by=[powers.convex_tangent.at(x="r", m="k", q="nu")],
    cases=["k > 0"],
)
slopes_increase = _order.for_each("k m", "k >= 0", "m >= 0").step(
    "the slope increases",
    "(k <= m => k**(nu - 1) <= m**(nu - 1)) and (m <= k => m**(nu - 1) <= k**(nu - 1))",
    by=[powers.increasing.at(a=a, b=b, q="nu - 1") for a, b in ("km", "mk")],
)
# m is r clamped to an interval that holds k.
convex = _order.for_each("r k m", "k >= 0", "m >= 0", "(m - k)*(r - m) >= 0").step(
    "the tangent at the nearest point is highest",
    "tangent(r, k, nu) <= tangent(r, m, nu)",
    by=[_below.at(r="m"), slopes_increase],
    cases=["k < m", "m < k"],
)

capped_slope = _order.for_each("r H", "r >= 0", "H > 0").step(
    "the capped slope's two forms",
    "min(r, H)**(nu - 1) == min(r**(nu - 1), H**(nu - 1))",
    by=[slopes_increase.at(k="r", m="H")],
    cases=["r <= H"],
)

# On the line.
_holder = _order.for_each("k m", "0 <= k <= m").step(
    "the slope is Hölder continuous",
    "m**(nu - 1) - k**(nu - 1) <= (m - k)**(nu - 1)",
    by=[powers.subadditive.at(a="k", b="m - k", q="nu - 1")],
)
_rising = _order.for_each("k m", "0 <= k <= m").step(
    "the remainder to the right",
    "m**nu/nu - tangent(m, k, nu) <= (m - k)**nu/nu",
    by=[_holder, powers.concave_tangent.at(x="m", m="k", q="nu - 1")],
    cases=["k > 0", "k < m"],
)
_quadratic = _order.for_each("k m", "0 < m < k").step(
    "a quadratic remainder",
    "m**nu - nu*tangent(m, k, nu) <= (nu - 1)*k**(nu - 2)*(k - m)**2",
    by=[powers.concave_tangent.at(x="m", m="k", q="nu - 1")],
)
_weaker = _order.for_each("k d", "0 < d <= k").step(
    "a square against the power",
    "(nu - 1)*k**(nu - 2)*d**2 <= d**nu",
    by=[powers.decreasing.at(a="d", b="k", q="nu - 2")],
)
_falling = _order.for_each("k m", "0 <= m <= k").step(
    "the remainder to the left",
    "m**nu/nu - tangent(m, k, nu) <= (k - m)**nu/nu",
    by=[_quadratic, _weaker.at(d="k - m")],
    cases=["m > 0", "m < k"],
)
_further = _order.for_each("d h", "0 <= d <= h").step(
    "going further", "d**nu/nu + d**(nu - 1)*(h - d) <= h**nu/nu", by=[_below.at(r="h", k="d")]
)
_straight = _order.for_each("k m e", "0 <= k < m", "e >= 0").step(
    "the straight part", "(m**(nu - 1) - k**(nu - 1))*e <= (m - k)**(nu - 1)*e", by=[_holder]
)
_right = _order.for_each("r k m h", "0 <= k < m <= r", "r - k <= h").step(
    "smoothness to the right",
    "tangent(r, m, nu) - tangent(r, k, nu) <= h**nu/nu",
    by=[
        _rising,
        _straight.at(e="r - m"),
        _further.at(d="m - k", h="r - k"),
        powers.increasing.at(a="r - k", b="h", q="nu"),
    ],
)
_left = _order.for_each("r k m h", "r <= m < k", "m >= 0", "k - r <= h").step(
    "smoothness to the left",
    "tangent(r, m, nu) - tangent(r, k, nu) <= h**nu/nu",
    by=[
        _falling,
        _straight.at(k="m", m="k", e="m - r"),
        _further.at(d="k - m", h="k - r"),
        powers.increasing.at(a="k - r", b="h", q="nu"),
    ],
    cases=["m > 0"],
)
smooth = _order.for_each(
    "r k m h", "k >= 0", "m >= 0", "h >= 0", "k < m => m <= r <= k + h", "m < k => k - h <= r <= m"
).step(
    "smoothness on the line",
    "tangent(r, m, nu) - tangent(r, k, nu) <= h**nu/nu",
    by=[_right, _left],
    cases=["k < m", "m < k"],
)
_clamped = proof.for_each("q r k m H", "H > 0", "k == min(max(q, 0), H)", "m == min(max(r, 0), H)").step(
    "clamping",
    "k >= 0 and m >= 0 and (m - k)*(r - m) >= 0 "
    "and (k < m => m <= r <= k + abs(r - q)) and (m < k => k - abs(r - q) <= r <= m)",
    cases=["q <= 0", "q <= H", "r <= 0", "r <= H"],
)
line = _order.for_each("q r k m H", "H > 0", "k == min(max(q, 0), H)", "m == min(max(r, 0), H)").step(
    "the clamped power is convex and smooth",
    "0 <= tangent(r, m, nu) - tangent(r, k, nu) <= abs(r - q)**nu/nu",
    by=[_clamped, convex, smooth.at(h="abs(r - q)")],
)

# In any dimension, with k and m the norms of x and y, capped at H.
_bowl = _order.for_each("x y k m H", "H > 0", "k == min(norm(x), H)", "m == min(norm(y), H)")
_remainder = "tangent(norm(y), m, nu) - tangent(norm(x), k, nu) - inner(along(x, k**(nu - 1)), y - x)"
_radial = _order.for_each("x y k", "k >= 0", "norm(x) > 0").step(
    "the radial part of a step", "inner(along(x, k**(nu - 1)), y - x) <= k**(nu - 1)*(norm(y) - norm(x))"
)
_shifted = "norm(k/norm(x)*x + (y - x))"
_shift = proof.for_each("x y k", "0 < k <= norm(x)").step(
    "shifting x to the radius k",
    f"norm(y) <= {_shifted} + norm(x) - k",
    by=[norms.triangle.at(v="k/norm(x)*x + (y - x)", w="(norm(x) - k)/norm(x)*x")],
)
_expanded = _order.for_each("x y k", "0 < k <= norm(x)").step(
    "the expansion at the radius k",
    f"{_shifted}**nu <= k**nu + nu*k**(nu - 1)*inner(x, y - x)/norm(x) + 2**(2 - nu)*norm(y - x)**nu",
    by=[norms.expansion.at(v="k/norm(x)*x", w="y - x", p="nu")],
)
_capped = _order.for_each("r k m", "0 <= k <= r", "m >= 0", "k < r => m <= k").step(
    "the capped slope", "m**(nu - 1)*(r - k) <= k**(nu - 1)*(r - k)", by=[slopes_increase], cases=["k < r"]
)
_majorant = _order.for_each(
    "r s u k m", "u >= 0", "0 <= k <= r", "m >= 0", "k < r => m <= k", "s <= u + r - k"
).step(
    "a majorant of the bowl",
    "tangent(s, m, nu) <= u**nu/nu + k**(nu - 1)*(r - k)",
    by=[_below.at(r="u", k="m"), _capped],
)
_off_centre = _order.for_each("x y k m", "0 < k <= norm(x)", "m >= 0", "k < norm(x) => m <= k").step(
    "smoothness off the centre",
    f"{_remainder} <= 2**(2 - nu)*norm(y - x)**nu/nu",
    by=[_shift, _expanded, _majorant.at(r="norm(x)", s="norm(y)", u=_shifted)],
)
_spare = _order.step("the factor to spare", "2**(2 - nu) >= 1")
_at_centre = _order.for_each("r m", "r >= 0", "0 <= m <= r").step(
    "the bowl seen from the centre",
    "0 <= tangent(r, m, nu) <= 2**(2 - nu)*r**nu/nu",
    by=[_below.at(k="m"), _spare],
    cases=["m > 0"],
)
bowl = _bowl.step(
    "the bowl is convex and smooth",
    f"0 <= {_remainder} <= 2**(2 - nu)*norm(y - x)**nu/nu",
    by=[convex.at(r="norm(y)"), _radial, _off_centre, _at_centre.at(r="norm(y)")],
    cases=["norm(x) > 0", "norm(x) <= H", "norm(y) <= H"],
)

# The two-point oracle at the norm r, with the gradient's norm m and the target radius b.
_ratio = _order.for_each("A u", "0 <= A <= 1/2", "u >= 1").step(
    "the ratio r/b", "A*u**(nu - 1) - (u - 1)/2 <= A"
)
_oracle = _order.for_each("r b m eta L", "0 < b <= r", "eta > 0", "L > 0", "m <= L*r**(nu - 1)/2**(2 - nu)")
_A = "eta*L/(2*(2*b)**(2 - nu))"
_likely = _oracle.step(
    "the chance of the larger value", f"plus(r, b, m, eta) <= {_A}*(r/b)**(nu - 1) - (r/b - 1)/2"
)
rare = _oracle.step(
    "the rarer value",
    f"min(plus(r, b, m, eta), 1 - plus(r, b, m, eta)) <= {_A}",
    by=[_likely, _ratio.at(A=_A, u="r/b")],
    cases=[f"{_A} <= 1/2"],
)
_chances = proof.for_each("w p", "0 < w < 1", "1 < p <= 2")
_smaller = _chances.step("a power of a chance", "w**p <= w")
_spread = _chances.step(
    "the spread of two values",
    "(1 - w)*w**p + w*(1 - w)**p <= 2*min(w, 1 - w)",
    by=[_smaller, _smaller.at(w="1 - w")],
    cases=["w <= 1/2"],
)
central = _chances.for_each(
    "low m high A", "low < high", "m == (1 - w)*low + w*high", "min(w, 1 - w) <= A"
).step(
    "the central moment of two values",
    "(1 - w)*abs(low - m)**p + w*abs(high - m)**p <= 2*A*(high - low)**p",
    by=[_spread],
)
split_power = proof.for_each("a b p", "p >= 1").step(
    "a power of a sum",
    "abs(a + b)**p <= (abs(a) + abs(b))**p <= 2**(p - 1)*(abs(a)**p + abs(b)**p)",
    by=[
        powers.increasing.at(a="abs(a + b)", b="abs(a) + abs(b)", q="p"),
        norms._midpoint.at(a="abs(a)", b="abs(b)"),
    ],
)
_weighted = proof.for_each("w a b p", "w > 0", "p >= 1").step(
    "a weighted power of a sum", "w*abs(a + b)**p <= w*2**(p - 1)*(abs(a)**p + abs(b)**p)", by=[split_power]
)
raw = _chances.for_each(
    "low m high M V", "abs(m)**p <= M", "(1 - w)*abs(low - m)**p + w*abs(high - m)**p <= V"
).step(
    "the raw moment of two values",
    "(1 - w)*abs(low)**p + w*abs(high)**p <= 2**(p - 1)*(M + V)",
    by=[_weighted.at(w="1 - w", a="m", b="low - m"), _weighted.at(a="m", b="high - m")],
)
above_one = proof.for_each("u k", "u > 0", "k > 0").step(
    "a power and 1", "(u > 1 => u**k > 1) and (u <= 1 => u**k <= 1)"
)
smaller_base = proof.for_each("a b q", "a > 0", "b > 0", "q > 0", "a**q < b**q").step(
    "the smaller base", "a < b", by=[powers.increasing.at(a="b", b="a")], cases=["b <= a"]
)
geometric_mean = proof.for_each("a b w", "a >= 0", "b >= 0", "0 < w < 1").step(
    "a geometric mean", "max(a, b) >= a**(1 - w)*b**w", by=[powers.young.at(a="b", b="a")], cases=["a <= b"]
)
shortened = proof.for_each("x c", "norm(x) > 0").step(
    "a radial step", "norm(x - c*x/norm(x)) == abs(norm(x) - c)"
)

# The cone coefficients, which are not negative.
_cone = proof.section(integers="t T", functions={"gamma(t)": "real"}).for_each(
    "T m q", "T >= 1", "m > 0", "q >= 1", "forall t: gamma(t) >= 0"
)
_term = _cone.for_each("t").step(
    "a coefficient's power",
    "gamma(t)**q >= (1 - q)*m**q + q*m**(q - 1)*gamma(t)",
    by=[powers.convex_tangent.at(x="gamma(t)")],
)
power_means = _cone.step(
    "the tangent, summed",
    "sum(gamma(t)**q, t, 1, T) >= T*(1 - q)*m**q + q*m**(q - 1)*sum(gamma(t), t, 1, T)",
    by=[_term],
)
