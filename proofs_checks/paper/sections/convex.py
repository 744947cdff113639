"""Section 3.1: the upper bound for convex functions, and its discussion."""

from hsgd_theory.bounds.convex import (
    CONVEX,
    CONVEX_MARKOV,
    CONVEX_UNBOUNDED,
    CONVEX_WEIGHTED,
    C,
    tuned_step,
)
from proofs_checks.lemmas import norms
from proofs_checks.paper import steps
from proofs_checks.paper.entries import Erratum, Statement, Unchecked

_STEP = "norm(x - eta*g - xstar)**p <= norm(v)**p + p*inner(v, w)/norm(v)**(2-p) + 2**(2-p)*norm(w)**p"
_MIRROR = "mirror(u/norm(u)**(2-p)) == mirror(x) - eta*g"
_MIRROR_MAP = {"mirror(y)": "y*norm(y)**(p/(p-1) - 2)"}
_TUNED_RATE = {"bound": CONVEX.expression, "rate": "G*D**(2-p)*R**(p-1)*T**(1/p - 1)"}
_UNTUNED = {"bound": CONVEX.expression, "eta(t)": "1/sqrt(t)"}

ENTRIES = (
    Erratum(
        "convex.step-sign",
        "proof of Theorem 3.2",
        "Eq. (3) applies to a step of SGD with w = eta g.",
        _STEP,
        assume=["norm(v) > 0"],
        vectors="x xstar g",
        define={"v": "x - xstar", "w": "eta*g"},
        witness={"p": 2, "eta": 1, "x": [1], "xstar": [0], "g": [-1]},
        fault="typo",
        rate_survives=True,
        effect="The sign of w is lost. The next line of the proof has it right.",
        repair="convex.pathwise-step",
    ),
    Statement(
        "convex.pathwise-step",
        "proof of Theorem 3.2",
        "Eq. (3) applies to a step of SGD with w = -eta g.",
        _STEP,
        assume=["norm(v) > 0"],
        vectors="x xstar g",
        define={"v": "x - xstar", "w": "-eta*g"},
        by=[norms.expansion.at(v="v", w="w")],
    ),
    Unchecked(
        "convex.at-the-minimiser",
        "proof of Theorem 3.2",
        "The recursion is derived for an iterate other than the minimiser, and then used for all.",
        "A gap: for p < 2 the weight w_t is infinite at the minimiser. The recursion still holds there with "
        "the weighted gap read as 0, which is how theorem.convex-weighted treats it.",
    ),
    Statement(
        "convex.weighted-ratio",
        "proof of Theorem 3.2",
        "The weighted gap is at most C^(2/p) over the sum of the steps. The paper gives away a factor 1/p.",
        "bound <= C**(2/p)/S",
        assume=["S > 0", "C > 0"],
        functions={"eta(t)": "real"},
        define={"bound": CONVEX_WEIGHTED.expression, "C": C, "S": "sum(eta(t), t, 1, T)"},
    ),
    Erratum(
        "convex.unbounded-set",
        "discussion of Theorem 3.2",
        "On an unbounded set no fixed weighting of the iterates converges in mean. If so, no valid upper "
        "bound could fall below G R/K for every constant K.",
        "G*R/K <= bound",
        assume=["K > 0", "R > 0"],
        define={"bound": CONVEX_UNBOUNDED.expression, "eta(t)": tuned_step},
        witness={"K": 10, "p": "3/2", "G": 1, "R": 1, "T": "10**9"},
        family=[{"K": "10**3", "T": "10**21"}, {"K": "10**6", "T": "10**39"}],
        fault="false claim",
        inherits="cone.infinite-mean",
        rate_survives=True,
        effect="The theorems are unaffected, and the news is good: the step-weighted average converges on "
        "any set, at a slower rate.",
        repair="convex.unbounded-rate",
    ),
    Statement(
        "convex.unbounded-rate",
        "discussion of Theorem 3.2, repaired",
        "On any set, the tuned constant step brings the bound of theorem.convex-unbounded to 0 at the rate "
        "T^(-(p-1)^2/p).",
        "bound <= 3*G*R*T**(-(p-1)**2/p)",
        assume=["R > 0"],
        define={"bound": CONVEX_UNBOUNDED.expression, "eta(t)": tuned_step},
        by=[
            *steps.CONSTANT,
            "(1 + 2**(2-p))*p**(1-p) <= 3",
            "bound == (1 + 2**(2-p))*p**(1-p)*G*R*T**(-(p-1)**2/p)",
        ],
    ),
    Statement(
        "convex.tuned-rate",
        "discussion of Theorem 3.2",
        "The tuned constant step gives the rate T^(1/p-1), with no logarithm.",
        "bound == (1 + 2**(2-p))/p*rate",
        assume=["R > 0"],
        define={**_TUNED_RATE, "eta(t)": tuned_step},
        by=steps.CONSTANT,
    ),
    Statement(
        "convex.tuned-rate-decaying",
        "discussion of Theorem 3.2",
        "Tuned decaying steps give the same rate, up to a logarithm.",
        "bound <= (3 + 2*log(T))*rate",
        assume=["R > 0"],
        define={**_TUNED_RATE, "eta(t)": "R/(G*t**(1/p))"},
        by=[*steps.decaying("1/p"), "2**(2-p) <= 2"],
    ),
    Erratum(
        "convex.untuned-rate",
        "discussion of Theorem 3.2",
        "With steps 1/sqrt(t), the first term of the rate is D^(2-p) R^2/sqrt(T). Take F = G x on [0, D] "
        "without noise, from x_1 = R: the projection never acts, and the step-weighted average is explicit.",
        "G*average <= K*(1 + log(T))*(D**(2-p)*R**2/sqrt(T) + D**(2-p)*G**p/T**((p-1)/2))",
        assume=["G*S <= R <= D"],
        define={
            **_UNTUNED,
            "S": "sum(eta(t), t, 1, T)",
            "average": "R - G*(S**2 - sum(eta(t)**2, t, 1, T))/(2*S)",
        },
        witness={"K": 10, "p": "3/2", "T": "10**8", "R": "10**-8", "D": "10**-8", "G": "10**-12/4"},
        family=[
            {"K": "10**3", "T": "10**12", "R": "10**-12", "D": "10**-12", "G": "10**-18/4"},
            {"K": "10**6", "T": "10**20", "R": "10**-20", "D": "10**-20", "G": "10**-30/4"},
        ],
        fault="typo",
        rate_survives=True,
        effect="R^2 should be R^p. The order in T is unchanged.",
        repair="convex.untuned-rate-repaired",
        corrected="G*average <= bound",
    ),
    Statement(
        "convex.untuned-rate-repaired",
        "discussion of Theorem 3.2, repaired",
        "With steps 1/sqrt(t), the first term of the rate is D^(2-p) R^p/sqrt(T).",
        "bound <= D**(2-p)*R**p/sqrt(T) + 2*(1 + log(T))*D**(2-p)*G**p/T**((p-1)/2)",
        define=_UNTUNED,
        by=[*steps.decaying("1/2"), "2**(2-p) <= 2"],
    ),
    Statement(
        "convex.untuned-order",
        "discussion of Theorem 3.2",
        "The untuned bound has the optimal exponent at p = 2 only.",
        "(p-1)/2 <= (p-1)/p and ((p-1)/2 == (p-1)/p => p == 2)",
    ),
    Erratum(
        "convex.mirror-step",
        "Section 3.1, p-SMD",
        "The printed update is a step of mirror descent with the map norm(x)^q/q, q = p/(p-1). In fact it "
        "moves even when the gradient is 0.",
        _MIRROR,
        assume=["norm(x) > 0", "norm(u) > 0"],
        vectors="x g",
        define={**_MIRROR_MAP, "u": "x*norm(x)**(p/(p-1)) - eta*g"},
        witness={"p": "3/2", "eta": 1, "x": [2], "g": [0]},
        fault="typo",
        rate_survives=True,
        effect="The inner exponent should be (2-p)/(p-1). The method is only quoted for comparison.",
        repair="convex.mirror-step-repaired",
    ),
    Statement(
        "convex.mirror-step-repaired",
        "Section 3.1, p-SMD, repaired",
        "With the inner exponent (2-p)/(p-1), the update is a step of mirror descent.",
        _MIRROR,
        assume=["norm(x) > 0", "norm(u) > 0"],
        vectors="x g",
        define={**_MIRROR_MAP, "u": "x*norm(x)**((2-p)/(p-1)) - eta*g"},
    ),
    Statement(
        "convex.clip",
        "Section 3.1, Clip-SGD",
        "Clipping shortens a non-zero vector to the threshold, and leaves a shorter one as it is.",
        "norm(v*min(1, lambda/norm(v))) == min(norm(v), lambda)",
        assume=["lambda > 0", "norm(v) > 0"],
        vectors="v",
    ),
    Statement(
        "convex.constant-five",
        "Section 3.2, eq. (7)",
        "The constant 5 in front of the tuned rate is valid on a bounded set. Even 3 would do.",
        "bound <= 3*rate and 3*rate <= delta*markov",
        assume=["R > 0"],
        define={**_TUNED_RATE, "eta(t)": tuned_step, "markov": CONVEX_MARKOV.expression},
        by=[*steps.CONSTANT, "(1 + 2**(2-p))/p <= 3"],
    ),
)
