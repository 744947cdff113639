"""Section 5.2 and Appendix B: the complexity of polynomial steps, and Theorem 5.5's lower bound on it."""

from hsgd_theory.bounds.nonconvex import NONCONVEX, rho
from hsgd_theory.bounds.nonconvex_lower import H1, H2, NONCONVEX_LOWER, T1, T2, r_eps, tau
from hsgd_theory.constructions import slope, two_point
from hsgd_theory.parameters import eta
from hsgd_theory.schedules import POLYNOMIAL
from proofs_checks.lemmas import power_sums, powers
from proofs_checks.paper import shapes
from proofs_checks.paper.entries import Erratum, Remark, Statement, Unchecked

_PROOF = "proof of Theorem 5.5"
_COMPLEXITY = {
    "bound": NONCONVEX.polynomial,
    "rho": rho,
    "first": "(Delta/(eta*eps**2))**(1/(1 - decay))",
    "second(curvature)": "eta**(1/decay)*(curvature*G**p/eps**2)**(1/(decay*(p-1)))",
}
_TIMES = {"T1": T1, "T2": T2}
_DECAY = ["0 < decay < 1", "sigma > 0"]
_BOWL = {
    "F(r)": two_point.objective,
    "dF(r)": two_point.gradient,
    "x1": two_point.start,
    "r_H": two_point.r_H,
    "inner_slope(r)": two_point.inner_gradient,
}
# Past the kink and up to the bottom, the slope is a power; on either side it follows that power's tangent.
_CLAMPED = {"k(x)": "min(max(x - y, 0), width)", "tangent(r, k)": "k**(nu - 1)*r - (nu - 1)/nu*k**nu"}
_SLOPE = {"F(x)": slope.objective, "dF(x)": slope.gradient, "width": slope.width, **_CLAMPED}
_PRINTED_SLOPE = {
    "F(x)": slope.PRINTED.at(slope.objective),
    "dF(x)": slope.PRINTED.at(slope.gradient),
    "budget": slope.PRINTED.budget,
    "y": slope.PRINTED.y,
    "width": slope.PRINTED.at(slope.width),
    "least": slope.PRINTED.at(slope.minimum),
}

ENTRIES = (
    Erratum(
        "nonconvex.complexity-fast-decay",
        "eq. (15)",
        "For every decay below 1, that many steps bring the mean squared gradient to eps^2. (The text "
        "prints eps for this target; we read eps^2, as in Section 5.1.) Take a well with a hill on "
        "each side, whose far side has the slope 2 eps up to +-b. From x_1 = 2 eps, noise of +-3/4 "
        "throws SGD over one top or the other. The oracle is exact elsewhere, so SGD then creeps "
        "downhill to +-xT, and every iterate on both paths has the same squared gradient.",
        "(dF(xT)**2 + dF(-xT)**2)/2 <= eps**2",
        assume=[
            "T >= K*(1 + log(T))*(first + second(L + ell))",
            "eps <= 1/8",
            "xT <= b",
            "Delta >= (2*eps)**2/2",
            "G**2 >= (2*eps)**2 + (3/4)**2",
        ],
        define={
            **_COMPLEXITY,
            "p": "2",
            "L": "1",
            "ell": "1",
            "eta": "1",
            "b": "1/2 + 1/(32*eps)",
            "hill(x)": "min(x, max(1/2 - x, -2*eps, min(0, x - b - 2*eps)))",
            "dF(x)": "if(x >= 0, hill(x), -hill(-x))",
            "xT": "3/4 + 2*eps*sum(eta*t**(-decay), t, 2, T-1)",
        },
        witness={"K": 10, "decay": "3/4", "G": 1, "eps": "10**-3", "Delta": "2*10**-6", "T": "10**12"},
        family=[
            {"K": "10**3", "T": "10**14"},
            {"K": "10**6", "eps": "10**-4", "Delta": "2*10**-8", "T": "2*10**22"},
        ],
        fault="false claim",
        rate_survives=True,
        effect="It holds for a decay up to 1/p. Beyond that the order in eps survives for a fixed Delta, but "
        "the dependence on Delta does not. The witness's Delta is below the range of Proposition "
        "5.6, so it does not show that the lower bound is loose.",
        repair="nonconvex.complexity",
        corrected="dF(xT)**2 <= bound",
    ),
    Remark(
        "nonconvex.complexity-constant-steps",
        "eq. (15)",
        "At the decay 0, the second term of the complexity has no value, and is to be read as a limit.",
        "first + second(L) > 0",
        assume=["decay < 1"],
        define=_COMPLEXITY,
        witness={"p": 2, "G": 1, "L": 1, "ell": 0, "Delta": 1, "eta": 1, "decay": 0, "eps": "1/10", "T": 1},
        expect="undefined",
        effect="That limit is the right answer for constant steps: 0 if the step is small enough for the "
        "accuracy, and infinite if it is too large.",
        repair="nonconvex.complexity",
    ),
    Statement(
        "nonconvex.complexity",
        "eq. (15), repaired",
        "For a decay in (0, 1/p], that many steps bring the bound to eps^2, up to a logarithm.",
        "bound <= (9 + 6*log(T))*eps**2",
        assume=["0 < decay <= 1/p", "T >= first", "T >= second(rho)"],
        define=_COMPLEXITY,
        by=[
            "decay < 1",
            "first >= 0",
            powers.increasing.at(a="first", b="T", q="1 - decay"),
            "first**(1 - decay) == Delta/(eta*eps**2) <= T**(1 - decay)",
            "Delta <= eps**2*eta*T**(1 - decay)",
            powers.increasing.at(a="second(rho)", b="T", q="decay*(p-1)"),
            "rho*G**p*eta**p*T**(1 - decay*p) <= eps**2*eta*T**(1 - decay)",
            power_sums.at_least.at(r="decay"),
            "sum(t**(-decay), t, 1, T) >= T**(1 - decay)",
            "2**(2-p)/p <= 2",
            power_sums.with_logarithm.at(r="decay*p"),
            "2**(2-p)/p*sum(t**(-decay*p), t, 1, T) <= 2*T**(1 - decay*p)*(1 + log(T))",
            "2**(2-p)/p*rho*G**p*eta**p*sum(t**(-decay*p), t, 1, T) "
            "<= 2*eps**2*eta*T**(1 - decay)*(1 + log(T))",
            "bound <= (9 + 6*log(T))*eps**2*T**(1 - decay)/sum(t**(-decay), t, 1, T)",
        ],
    ),
    Statement(
        "nonconvex.complexity-notation",
        "eq. (15)",
        "Two slips of notation: the target should be eps^2, and the curvature L + ell, which is what rho "
        "scales with.",
        "2*(L + ell) <= (p-1)*rho <= 4*(L + ell)",
        define={"rho": rho},
    ),
    Erratum(
        "lower.slope-constant",
        "proof of Proposition 5.6",
        "On the paper's instance, a stationary iterate xT needs steps that sum to more than Delta/(4 eps^2). "
        "Take constant steps, with the iterate before it still on the straight part.",
        "eta*(T-1) > stated",
        assume=[H1, "covered == eta*floor(budget/eta)", "0 <= eta*(T-2) <= covered", "abs(dF(xT)) <= eps"],
        define={
            **_PRINTED_SLOPE,
            "stated": slope.budget,
            "before": "-dF(0)*eta*(T-2)",
            "xT": "before - eta*dF(before)",
            "repaired(x)": slope.REPAIRED.at(slope.gradient),
        },
        witness={"nu": 2, "L": 1, "Delta": 1, "eps": "1/10", "eta": 1, "T": 14, "covered": 12},
        fault="wrong constant",
        rate_survives=True,
        effect="The instance gives 8 in place of 4, which is all that Theorem 5.5 uses. A gentler slope "
        "proves the proposition as stated.",
        repair="lemma.slope-instance",
        corrected="abs(repaired(-repaired(0)*eta*(T-1))) > eps",
    ),
    Statement(
        "lower.slope-shape",
        "proof of Proposition 5.6",
        "For any rate s and kink y, the slope is convex, Hölder smooth and s-Lipschitz.",
        "0 <= F(w) - F(x) - dF(x)*(w - x) <= L/nu*abs(w - x)**nu and -s <= dF(x) <= 0",
        assume=["s > 0"],
        define=_SLOPE,
        by=[
            "forall x: F(x) == Delta - s*x + L*tangent(x - y, k(x))",
            shapes.slopes_increase.at(k="x - y", m="width"),
            "dF(x) == -s + L*k(x)**(nu - 1)",
            "-s <= dF(x) <= 0",
            "F(w) - F(x) - dF(x)*(w - x) == L*(tangent(w - y, k(w)) - tangent(w - y, k(x)))",
            shapes.line.at(q="x - y", r="w - y", k="k(x)", m="k(w)", H="width"),
        ],
    ),
    Statement(
        "lower.slope-drop",
        "proof of Proposition 5.6",
        "The paper's instance starts at the height Delta and never falls below 0.",
        "F(0) == Delta and F(x) >= 0",
        assume=[H1, "0 <= covered <= budget"],
        define=_PRINTED_SLOPE,
        by=["least >= 0", powers.convex_tangent.at(x="x - y", m="width", q="nu"), "F(x) >= least"],
    ),
    Unchecked(
        "lower.slope-horizon",
        "proof of Proposition 5.6",
        "The kink sits at the last iterate within the budget.",
        "A gap: for summable steps there may be no last one. The repaired instance does not depend on the "
        "steps. In the sum that defines y_t, eta_t stands for eta_kappa.",
    ),
    Erratum(
        "lower.accuracy-range",
        _PROOF,
        "If eps/2 < G, the slope instance is G-Lipschitz. But here eps exceeds G, so on any problem that "
        "meets the moment bound the start is already stationary.",
        "abs(dF(0)) <= G",
        assume=["eps/2 < G", H1, H2, "decay < 1", "T1 > 1", "covered >= 0"],
        define={**_PRINTED_SLOPE, **_TIMES},
        witness={
            "nu": 2,
            "G": 1,
            "L": 1,
            "Delta": 100,
            "eta": 1,
            "decay": "1/2",
            "eps": "3/2",
            "covered": 1,
            "x": 0,
        },
        fault="typo",
        rate_survives=True,
        effect="The hypothesis should be eps < G/2, as it is later in the proof.",
        repair="lower.accuracy-range-repaired",
    ),
    Statement(
        "lower.accuracy-range-repaired",
        f"{_PROOF}, repaired",
        "If eps < G/2, the slope instance is G-Lipschitz.",
        "abs(dF(x)) <= G",
        assume=["eps < G/2"],
        define=_PRINTED_SLOPE,
    ),
    Statement(
        "lower.non-degeneracy",
        _PROOF,
        "The conditions on eps of the two instances differ by the factor 8(nu-1). Neither implies the other, "
        "so the theorem needs both.",
        "bowl_limit == 8*(nu-1)*slope_limit",
        define={"slope_limit": H1.rhs, "bowl_limit": H2.rhs},
    ),
    Statement(
        "lower.step-sum",
        _PROOF,
        "Before T1 the steps sum to less than Delta/(8 eps^2). One equality in the printed chain should be "
        "<=.",
        "sum(eta*t**(-decay), t, 1, T-1) <= eta*T**(1 - decay)/(1 - decay) < Delta/(8*eps**2)",
        assume=["decay < 1", "T < T1"],
        define=_TIMES,
        by=[
            power_sums.scaled.at(c="eta", r="decay"),
            power_sums.at_most.at(r="decay"),
            "sum(eta*t**(-decay), t, 1, T) <= eta*T**(1 - decay)/(1 - decay)",
        ],
    ),
    Statement(
        "lower.start",
        _PROOF,
        "The start on the bowl has a gap of at most Delta, and is not stationary.",
        "F(x1) - F(0) <= Delta and dF(x1) > eps",
        assume=["eps < G/2", H2],
        define=_BOWL,
        by=[
            "Delta > 0",
            powers.convex_tangent.at(x="x1", m="r_H", q="nu"),
            "F(x1) <= Delta",
            "inner_slope(x1)**(nu/(nu-1)) > eps**(nu/(nu-1))",
            shapes.smaller_base.at(a="eps", b="inner_slope(x1)", q="nu/(nu-1)"),
            "inner_slope(x1) > eps",
        ],
    ),
    Statement(
        "lower.threshold",
        _PROOF,
        "The radius of step t exceeds the radius of stationarity exactly while t < T2.",
        "(t < T2 => tau > r_eps) and (tau > r_eps => t < T2)",
        assume=["decay > 0", "sigma > 0"],
        define={**_TIMES, "tau": tau.subs(eta, POLYNOMIAL), "r_eps": r_eps},
        by=[
            "tau == r_eps*(T2/t)**(decay*(p-1)/(p + nu - 2))",
            "decay*(p-1)/(p + nu - 2) > 0",
            shapes.above_one.at(u="T2/t", k="decay*(p-1)/(p + nu - 2)"),
        ],
        cases=["t < T2"],
    ),
    Statement(
        "lower.matching-orders",
        "eq. (18)",
        "At p = nu and sigma = G, the lower bound has the two terms of eq. (15), with constants that depend "
        "on p and the decay.",
        "T1 == ((1 - decay)/8)**(1/(1 - decay))*first and T2 == 2**(-(p+2)/(decay*(p-1)))*second(L)",
        assume=["0 < decay < 1"],
        define={**_COMPLEXITY, **_TIMES, "nu": "p", "sigma": "G"},
    ),
    Statement(
        "lower.tightness",
        "after eq. (18)",
        "For a decay up to 1/p and convex F, a constant multiple of the lower bound meets the conditions of "
        "nonconvex.complexity. For a faster decay, see nonconvex.complexity-fast-decay.",
        "T >= first and T >= second(rho)",
        assume=[
            "0 < decay <= 1/p",
            "T >= (8/(1 - decay))**(1/(1 - decay))*T1",
            "T >= (2**(p+3)/(p-1))**(1/(decay*(p-1)))*T2",
        ],
        define={**_COMPLEXITY, **_TIMES, "nu": "p", "sigma": "G", "ell": "0"},
    ),
    Statement(
        "lower.best-decay",
        "after eq. (18)",
        "If eta does not depend on eps, only the decay 1/p attains the exponent 2p/(p-1). With a tuned eta, "
        "every slower decay does too.",
        "exponent >= 2*p/(p-1) and (exponent == 2*p/(p-1) => decay == 1/p)",
        assume=["0 < decay < 1"],
        define={"exponent": "max(2/(1 - decay), 2/(decay*(p-1)))"},
    ),
    Erratum(
        "lower.diameter",
        "after eq. (18)",
        "The iterates of the lower bound stay in a set of diameter Delta/eps. Take the first step on the "
        "bowl, which here is exact.",
        "abs(x1 - (x1 - eta*dF(x1))) <= Delta/eps",
        assume=[*NONCONVEX_LOWER.hypotheses, "r == x1", ~two_point.is_noisy],
        define=_BOWL,
        witness={
            "p": 2,
            "nu": 2,
            "G": 1,
            "sigma": 1,
            "L": 1,
            "Delta": 2,
            "eps": "1/4",
            "eta": 100,
            "decay": "1/2",
            "r": 2,
        },
        fault="false claim",
        rate_survives=True,
        effect="A large step overshoots. Projection on a ball that holds the start keeps the argument, so "
        "the conclusion holds once the diameter is also at least twice the start's norm.",
        repair="lower.diameter-repaired",
    ),
    Statement(
        "lower.diameter-repaired",
        "after eq. (18), repaired",
        "A step on the bowl, exact or noisy, ends within max(r, eta G/2) of the centre.",
        "abs(r - eta*dF(r)) <= max(r, eta*G/2) and abs(r - eta*g_minus) <= r and abs(r - eta*g_plus) <= r",
        assume=["r > 0"],
        define={**_BOWL, "g_minus": two_point.g_minus, "g_plus": two_point.g_plus},
    ),
    Statement(
        "lower.bounded-set",
        "Table 2",
        "At p = nu = 2 and Delta = eps D, the lower bound is of order eps^-3 whatever eta is. That is for a "
        "batch size of 1, and for eps small enough that the start lies in the set.",
        "max(T1, T2) >= T1**(1 - decay)*T2**decay == (1 - decay)*D*L*sigma**2/(128*eps**3)",
        assume=_DECAY,
        define={**_TIMES, "p": "2", "nu": "2", "Delta": "eps*D"},
        by=[shapes.geometric_mean.at(a="T1", b="T2", w="decay")],
    ),
    Unchecked(
        "lower.minibatch",
        "Table 2",
        "The lower bound on a bounded set covers mini-batch SGD too.",
        "A gap: Section 5.3 itself says that the oracle does not extend to batches.",
    ),
    Statement(
        "lower.smooth-case",
        "Section 5.2, comparison with prior work",
        "At nu = 2, the lower bound is of order eps^(-(3p-2)/(p-1)) whatever eta is.",
        "max(T1, T2) >= T1**(1 - decay)*T2**decay "
        "== (1 - decay)*Delta*L/8*(sigma/4)**(p/(p-1))*eps**(-(3*p - 2)/(p-1))",
        assume=[*_DECAY, "Delta > 0"],
        define={**_TIMES, "nu": "2"},
        by=[shapes.geometric_mean.at(a="T1", b="T2", w="decay")],
    ),
)
