"""The two repairs about the stable law, with E exp(isX) = exp(-|s|^alpha). Each rests on textbook facts.

They speak of a draw xi(t) that has this law whatever came before it.
"""

from hsgd_theory import noise
from proofs_checks.checking.proofs import Proof
from proofs_checks.paper.entries import Model, Text, Theorem, store, text

LAW = "forall s: surely(E[cos(s*xi(t)) | t - 1] == exp(-abs(s)**alpha) and E[sin(s*xi(t)) | t - 1] == 0)"

proof = Proof(
    store=store("stable"),
    integers="t",
    random={"xi(t)": ("real", "t")},
    define={
        "K": text(noise.K),
        "moment": text(noise.stable_moment),
        "transform": "2/pi*gamma(p)*sin(pi*p/2)*gamma(1 - p/alpha)",
        "lower(z)": text(noise.stable_tail_lower),
        "jumps(z)": "2*K/(alpha*z**alpha)",
    },
)
proof.assume("tail index", "1 < alpha < 2")

_orders = proof.for_each("p", "1 < p < alpha")
_reflection = _orders.cite(
    "Euler's reflection formula", "2*gamma(p)*gamma(1 - p)*sin(pi*p/2)*cos(pi*p/2) == pi"
)
_half_angle = _orders.step("the moment's angle", "0 < pi*p/2 < pi and sin(pi*p/2) > 0 and 1 - p/alpha > 0")
_two_forms = _orders.step("the moment's two forms", "moment == transform > 0", by=[_half_angle, _reflection])
moment_is_positive = _orders.step("the moment is positive", "moment > 0", by=[_two_forms])
_moments = _orders.for_each("t", "t >= 1", LAW)
_from_transform = _moments.cite("absolute moments of a stable law", "E[abs(xi(t))**p | t - 1] == transform")
moment = _moments.step(
    "the p-th moment", "E[abs(xi(t))**p | t - 1] == moment", by=[_from_transform, _two_forms]
)

_angle = proof.step("the angle", "0 < pi*alpha/2 < pi and sin(pi*alpha/2) > 0")
density_is_positive = proof.step("the Lévy density is positive", "K > 0", by=[_angle], always=True)
_levels = proof.for_each("z t", "z > 0", "t >= 1", LAW)
# The jumps of size z or more are Poisson in number, and the sign lemma applies to them.
_large_jump = _levels.cite("large jumps of a stable law", "P[xi(t) >= z | t - 1] >= (1 - exp(-jumps(z)))/4")
_poisson = proof.for_each("u", "u > 0").step("the chance of a jump", "1 - exp(-u) >= u/(1 + u)")
tail = _levels.step(
    "the tail", "P[xi(t) >= z | t - 1] >= lower(z)", by=[_large_jump, _poisson.at(u="jumps(z)")]
)

# No instance with finitely many values has this law, so the entries state it as a premise, and not as a
# condition whose possibility the checker would have to confirm. The models below meet it.
_stated_moment = _orders.for_each("t", "t >= 1").step(
    "the p-th moment of the law", f"({LAW}) => E[abs(xi(t))**p | t - 1] == moment", by=[moment]
)
_stated_tail = proof.for_each("z t", "z > 0", "t >= 1").step(
    "the tail of the law", f"({LAW}) => P[xi(t) >= z | t - 1] >= lower(z)", by=[tail]
)

# The tail bound has a factor 2 to spare, so a wrong K may leave it true. Far out, the tail itself pins K.
FAR_TAIL = {"K is the constant of the Lévy density": "P[seed(1) >= 1000] == K/(alpha*1000**alpha)"}
_DRAWS: list[dict[str, Text]] = [{"alpha": alpha, "xi(t)": "seed(t)"} for alpha in ("6/5", "3/2", "19/10")]

ENTRIES = (
    Theorem(
        "cone.stable-moment-repaired",
        "proof of Theorem 3.3, repaired",
        "For p < alpha, the stable law's p-th moment is Gamma(1 - p/alpha)/(Gamma(1 - p) cos(pi p/2)).",
        _stated_moment,
        models=[Model("stable", values) for values in _DRAWS],
    ),
    Theorem(
        "cone.stable-tail-repaired",
        "proof of Theorem 3.3, repaired",
        "The stable law's tail P(X >= z) is at least 1/(2(2 + alpha z^alpha/K)), with "
        "K = Gamma(alpha + 1) sin(pi alpha/2)/pi.",
        _stated_tail,
        models=[Model("stable", values | {"K": noise.K}, checks=FAR_TAIL) for values in _DRAWS],
    ),
)
