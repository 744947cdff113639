"""Section 3.2: the lower bound in probability for cone methods."""

from hsgd_theory import noise
from hsgd_theory.constructions import cone
from proofs_checks.lemmas import powers
from proofs_checks.paper import shapes
from proofs_checks.paper.entries import Erratum, Statement, Unchecked
from proofs_checks.paper.sections import momentum

_PROOF = "proof of Theorem 3.3"
_REMARKS = "discussion of Theorem 3.3"
_RAMP = {"F(x)": cone.objective, "dF(x)": cone.gradient, "xstar": cone.minimiser, "gap(x)": "F(x) - F(xstar)"}
_PRINTED = {
    **{head: cone.PRINTED.at(body) for head, body in _RAMP.items() if not isinstance(body, str)},
    "gap(x)": _RAMP["gap(x)"],
    "a": cone.PRINTED.a,
    "x1": cone.PRINTED.start,
    "scale": cone.PRINTED.scale,
    "promised": cone.PRINTED.gap,
}
_STABLE = ["p < alpha < 2"]
_SEQUENCES = {"x(t)": "vector", "g(t)": "vector", "eta(t)": "real"}
_SGD = "forall t: x(t+1) == x(t) - eta(t)*g(t)"

ENTRIES = (
    Statement(
        "cone.index-shift",
        "eqs. (8) and (9)",
        "Eq. (8) has T - 1 gradients and eq. (9) has T. Nothing is lost: the last coefficient may be 0.",
        "sum(gamma(t)*g(t), t, 1, T-1) == sum(gamma(t)*g(t), t, 1, T)",
        assume=["gamma(T) == 0"],
        functions={"gamma(t)": "real", "g(t)": "real"},
    ),
    Statement(
        "cone.ramp",
        _PROOF,
        "The ramp is convex and L-smooth with a slope between -a and 0, and is least at a/L.",
        "0 <= F(y) - F(x) - dF(x)*(y - x) <= L/2*(y - x)**2 and -a <= dF(x) <= 0 "
        "and F(x) >= F(xstar) == least",
        assume=["a > 0"],
        define={**_RAMP, "least": cone.minimum},
        cases=["x <= 0", "x <= xstar", "y <= 0", "y <= xstar"],
    ),
    Unchecked(
        "cone.tail-index",
        _PROOF,
        "The stable law exists for every alpha > 1.",
        "A gap: it needs alpha <= 2, and is Gaussian at 2. The repaired theorem takes p < alpha < 2 for "
        "stable noise, and adds two laws that cover p = 2.",
    ),
    Erratum(
        "cone.stable-moment",
        _PROOF,
        "The stable law's p-norm is Gamma(1 - p/alpha)/Gamma(1 - p). But that number is negative.",
        "0 <= printed",
        assume=_STABLE,
        define={"printed": noise.stable_sigma_printed, "repaired": noise.stable_sigma},
        witness={"p": "5/4", "alpha": "3/2"},
        fault="wrong constant",
        rate_survives=True,
        effect="A factor cos(pi p/2) and the p-th root are missing. The norm grows as alpha nears p.",
        repair="cone.stable-moment-repaired",
        corrected="0 <= repaired",
    ),
    Statement(
        "cone.raw-moment",
        _PROOF,
        "With the true sigma, the oracle's p-th moment is at most the printed G^p, with room to spare.",
        "abs(dF(x) + xi)**p <= 2**(p-1)*(a**p + abs(xi)**p) and 2**(p-1)*(a**p + sigma**p) <= printed_G**p",
        assume=["a > 0"],
        define={**_RAMP, "printed_G": cone.printed_G},
        by=[
            "abs(dF(x)) <= a",
            powers.increasing.at(a="abs(dF(x))", b="a", q="p"),
            "abs(dF(x))**p <= a**p",
            shapes.split_power.at(a="dF(x)", b="xi"),
        ],
    ),
    Statement(
        "cone.output",
        "eq. (9)",
        "Wherever the gradients are taken, the output is at most the start plus a drift, less the noise.",
        "x1 - sum(gamma(t)*(dF(x(t)) + xi(t)), t, 1, T) "
        "<= x1 + a*sum(gamma(t), t, 1, T) - sum(gamma(t)*xi(t), t, 1, T)",
        assume=["a > 0", "forall t: gamma(t) >= 0"],
        functions={"gamma(t)": "real", "x(t)": "real", "xi(t)": "real"},
        define=_RAMP,
    ),
    Erratum(
        "cone.stable-tail",
        _PROOF,
        "The stable law's tail P(X >= z) is at least 1/(2(2 + alpha z^alpha)).",
        "tail >= printed",
        assume=["alpha < 2", "z > 0"],
        define={"printed": noise.stable_tail_lower_printed, "repaired": noise.stable_tail_lower},
        measured={"tail": noise.stable_tail},
        witness={"alpha": "3/2", "z": 4},
        fault="wrong constant",
        rate_survives=True,
        effect="The quoted bound is for another normalisation of the law. The true constant vanishes as "
        "alpha nears 2.",
        repair="cone.stable-tail-repaired",
        corrected="tail >= repaired",
    ),
    Statement(
        "cone.quantile",
        _PROOF,
        "For delta <= 1/8, the level at which the printed tail bound equals delta is as large as claimed.",
        "z**alpha >= 1/(4*alpha*delta)",
        assume=["z > 0", "delta <= 1/8", "printed == delta"],
        define={"printed": noise.stable_tail_lower_printed},
    ),
    Statement(
        "cone.gap-on-event",
        _PROOF,
        "On the paper's instance, an output pushed back by a Gamma has a gap of a times the initial "
        "distance.",
        "gap(y) >= a*abs(x1 - xstar) == promised",
        assume=["Gamma > 0", "gamma_norm > 0", "R > 0", "y <= x1 - a*Gamma"],
        define=_PRINTED,
    ),
    Erratum(
        "cone.failure-probability",
        _PROOF,
        "That gap has probability at least delta. Take one step of size 1: noise of z is still too little to "
        "reach the gap, so its probability is at most the tail at z.",
        "tail >= delta",
        assume=["alpha < 2", "delta <= 1/8", "R > 0", "gap(x1 - Gamma*(dF(x1) + scale*z)) < promised"],
        define={**_PRINTED, "Gamma": "1", "gamma_norm": "1", "repaired": noise.stable_tail_lower},
        measured={"tail": noise.stable_tail},
        witness={"alpha": "19/10", "delta": "1/1000", "R": 1, "z": "9.78"},
        fault="wrong constant",
        inherits="cone.stable-tail",
        rate_survives=True,
        effect="It inherits the fault of the tail bound. The repaired instance keeps the order in T and "
        "delta.",
        repair="theorem.cone-lower",
        corrected="tail >= repaired",
    ),
    Statement(
        "cone.power-means",
        _PROOF,
        "Whatever the coefficients, the slope a is at least T^(1/alpha-1) (4 alpha delta)^(-1/alpha)/2.",
        "a >= T**(1/alpha - 1)*(4*alpha*delta)**(-1/alpha)/2",
        assume=["forall t: gamma(t) >= 0", "Gamma > 0"],
        functions={"gamma(t)": "real"},
        define={
            "a": cone.PRINTED.a,
            "Gamma": "sum(gamma(t), t, 1, T)",
            "gamma_norm": "sum(gamma(t)**alpha, t, 1, T)**(1/alpha)",
        },
        by=[
            shapes.power_means.at(m="Gamma/T", q="alpha"),
            "sum(gamma(t)**alpha, t, 1, T) >= T**(1 - alpha)*Gamma**alpha",
            powers.increasing.at(
                a="T**(1 - alpha)*Gamma**alpha", b="sum(gamma(t)**alpha, t, 1, T)", q="1/alpha"
            ),
        ],
    ),
    Erratum(
        "cone.last-constant",
        _PROOF,
        "The ratio a/G is at least half of min(1, a/sigma).",
        "a/printed_G >= min(1, a/sigma)/2",
        assume=["a > 0", "sigma > 0"],
        define={"printed_G": cone.printed_G},
        witness={"p": "3/2", "a": 1, "sigma": 1},
        fault="wrong constant",
        rate_survives=True,
        effect="The 2 should be 2^(p-1+1/p), which is at most 2.83.",
        repair="cone.last-constant-repaired",
    ),
    Statement(
        "cone.last-constant-repaired",
        f"{_PROOF}, repaired",
        "The ratio a/G is at least min(1, a/sigma) over 2^(p-1+1/p).",
        "a/printed_G >= min(1, a/sigma)/2**(p - 1 + 1/p)",
        assume=["a > 0", "sigma > 0"],
        define={"printed_G": cone.printed_G},
        by=[
            "a**p + sigma**p <= 2*max(a, sigma)**p",
            powers.increasing.at(a="a**p + sigma**p", b="2*max(a, sigma)**p", q="1/p"),
        ],
        cases=["a <= sigma"],
    ),
    Unchecked(
        "cone.dropped-minimum",
        _PROOF,
        "The minimum with 1 disappears inside the final Omega.",
        "A gap: what is proved never exceeds G R/2, so the Omega needs delta of order T^(1-alpha) or more. "
        "theorem.cone-lower keeps the cap, and prescribes G and R, which here depend on delta.",
    ),
    Statement(
        "cone.last-iterate",
        _REMARKS,
        "Without projection, the last iterate is a cone output whose coefficients are the steps.",
        "x(T+1) == x(1) - sum(gamma(t)*g(t), t, 1, T)",
        assume=[_SGD],
        functions=_SEQUENCES,
        define={"gamma(t)": cone.coefficients["last"]},
    ),
    Erratum(
        "cone.average-weights",
        _REMARKS,
        "The average of the iterates has the coefficients (eta_1 + ... + eta_(t-1))/T. Take three unit "
        "steps.",
        "sum(x(t), t, 1, T)/T == x1 - sum(printed(t)*g(t), t, 1, T)",
        assume=["T == 3"],
        define={
            "eta(t)": "1",
            "g(t)": "if(t == 1, g1, if(t == 2, g2, g3))",
            "x(t)": "x1 - sum(eta(k)*g(k), k, 1, t-1)",
            "printed(t)": cone.mean_coefficient_printed,
            "repaired(t)": cone.coefficients["mean"],
        },
        witness={"T": 3, "x1": 0, "g1": 1, "g2": 0, "g3": 0},
        fault="typo",
        rate_survives=True,
        effect="A gradient enters the later iterates, so its coefficient is eta_t (T-t)/T. The theorem holds "
        "for any coefficients.",
        repair="cone.average-weights-repaired",
        corrected="sum(x(t), t, 1, T)/T == x1 - sum(repaired(t)*g(t), t, 1, T)",
    ),
    Statement(
        "cone.average-weights-repaired",
        f"{_REMARKS}, repaired",
        "The average of the iterates has the coefficients eta_t (T-t)/T.",
        "sum(x(t), t, 1, T)/T == x(1) - sum(gamma(t)*g(t), t, 1, T)",
        assume=[_SGD],
        functions=_SEQUENCES,
        define={"gamma(t)": cone.coefficients["mean"]},
        by=[
            "forall T: T >= 1 => x(T) == x(1) - sum(eta(t)*g(t), t, 1, T-1)",
            "sum(x(t), t, 1, T) == T*x(1) - T*sum(eta(t)*g(t), t, 1, T) + sum(t*eta(t)*g(t), t, 1, T)",
            "sum(gamma(t)*g(t), t, 1, T) == sum(eta(t)*g(t), t, 1, T) - sum(t*eta(t)*g(t), t, 1, T)/T",
        ],
    ),
    *momentum.ENTRIES,
    Unchecked(
        "cone.regularised-schemes",
        _REMARKS,
        "Many regularised schemes are cone methods too.",
        "The schemes are in other papers, and are not specified here.",
    ),
    Statement(
        "cone.distance-to-markov",
        _REMARKS,
        "The lower bound's power of delta is within delta^(1-1/alpha) of eq. (7)'s. The two are for "
        "different sets, though: eq. (7) needs a bounded one.",
        "(1/delta)**(1/alpha) == delta**(1 - 1/alpha)*(1/delta)",
    ),
    Erratum(
        "cone.infinite-mean",
        _REMARKS,
        "On an unbounded set the mean gap is infinite, so it exceeds every K. But after one step of size "
        "Gamma it is at most the noiseless gap plus a Gamma E|X|, by cone.finite-mean, and E|X| is finite.",
        "K <= ceiling",
        assume=["alpha <= 2", "a > 0", "Gamma > 0"],
        define={
            **_RAMP,
            "first_moment": noise.stable_first_moment,
            "ceiling": "gap(x1 - Gamma*dF(x1)) + a*Gamma*first_moment",
        },
        witness={"K": 10, "alpha": "3/2", "a": 1, "L": 1, "Gamma": 1, "x1": -1},
        family=[{"K": "10**3"}, {"K": "10**6"}],
        fault="false claim",
        rate_survives=True,
        effect="The theorems are unaffected. Nor is a bounded set necessary: see theorem.convex-unbounded.",
        repair="cone.finite-mean",
        corrected="ceiling <= a*abs(x1 - xstar) + a*Gamma*(a + first_moment)",
    ),
    Statement(
        "cone.finite-mean",
        f"{_REMARKS}, repaired",
        "Noise that moves the output by h adds at most a|h| to its gap, so integrable noise leaves a finite "
        "mean.",
        "gap(y + h) <= gap(y) + a*abs(h)",
        assume=["a > 0"],
        define=_RAMP,
    ),
)
