"""Section 4: strongly convex functions."""

import sympy

from hsgd_theory.bounds.strongly_convex import STRONGLY_CONVEX_PRINTED, Q, steps
from hsgd_theory.parameters import T, t
from hsgd_theory.schedules import total
from proofs_checks.checking.proofs import Proof
from proofs_checks.lemmas import power_sums, powers
from proofs_checks.paper.entries import INTEGERS, Erratum, Remark, Statement, Theorem, store

_PROOF = "proof of Theorem 4.2"
_REMARKS = "discussion of Theorem 4.2"
_TOTAL = {"total": "8*G**p/((2-p)*mu**p*T**(p-2))", "bound": STRONGLY_CONVEX_PRINTED.expression}
_FIRST_GAP = "((0 - eta*xi)**2/2)**(p/2)"
_HARMONICS = sum(total(1 / t).subs(T, 10 ** sympy.Symbol("n") - short) for short in (1, 2))

_moments = Proof(
    store=store("strongly-convex.second-moments"),
    integers=INTEGERS,
    functions={"m(t)": "real"},
    define={"H(T)": "sum(1/t, t, 1, T)"},
)
_start = _moments.assume("the start", "m(1) == 0")
_recursion = _moments.for_each("t", "t >= 1").assume(
    "a step of SGD", "m(t+1) == (1 - 2/t)**2*m(t) + (2/t)**2*sigma**2"
)
_later = _moments.for_each("T", "T >= 2")
_second = _moments.step("the second iterate", "m(2) == 4*sigma**2", by=[_start, _recursion.at(t="1")])
_solved = _later.step(
    "the later iterates", "m(T+1) == 2*sigma**2*(1/T + 1/(T-1))/3", by=[_recursion], induction="T"
)
_summed = _later.step(
    "the summed gaps",
    "sum(m(t)/2, t, 1, T) == sigma**2*(5 + H(T-1) + H(T-2))/3",
    by=[_start, _second, _solved],
    induction="T",
)

ENTRIES = (
    Statement(
        "strongly-convex.growth",
        "eq. (10)",
        "Quadratic growth turns the gap over r^(2-p) into the gap to the power p/2.",
        "(1 - p*eta*mu/2)*r**p - eta*p*gap/r**(2-p) "
        "<= (1 - eta*mu/2)*r**p - eta*(mu/2)**((2-p)/2)*gap**(p/2)",
        assume=["r > 0", "gap >= mu/2*r**2"],
    ),
    Statement(
        "strongly-convex.recursion",
        _PROOF,
        "With steps 2/(mu t), eq. (10) contracts by (t-1)/t and adds 4 G^p/(mu t)^p.",
        "1 - step*mu/2 == (t-1)/t and 2**(2-p)*step**p*G**p == 4*G**p/(mu**p*t**p)",
        define={"step": steps},
    ),
    Remark(
        "strongly-convex.sum-at-p2",
        _PROOF,
        "The bound 8 T^(2-p)/(2-p) on the sum of the noise terms has no finite value at p = 2.",
        "sum(4/t**(p-1), t, 1, T) <= 8/((2-p)*T**(p-2))",
        witness={"p": 2, "T": 10},
        expect="undefined",
        effect="There the bound is infinite, not false, and the paper discusses p < 2 only. At p = 2 the sum "
        "is harmonic, and a logarithm appears.",
        repair="strongly-convex.sum-with-logarithm",
    ),
    Statement(
        "strongly-convex.sum",
        _PROOF,
        "For p < 2 the bound on the sum holds, even with 4 in place of 8.",
        "sum(4/t**(p-1), t, 1, T) <= 4/((2-p)*T**(p-2))",
        assume=["p < 2"],
        by=["sum(4/t**(p-1), t, 1, T) == 4*sum(t**(1-p), t, 1, T)", power_sums.at_most.at(r="p - 1")],
    ),
    Statement(
        "strongly-convex.sum-with-logarithm",
        f"{_PROOF}, extended to p = 2",
        "With a logarithm in place of 1/(2-p), the bound on the sum holds up to p = 2.",
        "sum(4/t**(p-1), t, 1, T) <= 4*T**(2-p)*(1 + log(T))",
        by=["sum(4/t**(p-1), t, 1, T) == 4*sum(t**(1-p), t, 1, T)", power_sums.with_logarithm.at(r="p - 1")],
    ),
    Erratum(
        "strongly-convex.last-division",
        _PROOF,
        "Dividing the summed recursion by (mu/2)^(p/2) T gives the theorem.",
        "total/((mu/2)**(p/2)*T) == bound",
        assume=["p < 2"],
        define=_TOTAL,
        witness={"p": "3/2", "G": 1, "mu": 1, "T": 1},
        fault="typo",
        rate_survives=True,
        effect="The factor (mu/2)^(p/2) multiplies. The printed result is right.",
        repair="strongly-convex.last-division-repaired",
    ),
    Statement(
        "strongly-convex.last-division-repaired",
        f"{_PROOF}, repaired",
        "Multiplying the summed recursion by (mu/2)^(p/2)/T gives the theorem.",
        "total*(mu/2)**(p/2)/T == bound",
        assume=["p < 2"],
        define=_TOTAL,
    ),
    Erratum(
        "strongly-convex.quadratic-moment",
        _REMARKS,
        "In the opening example, the gap to the power p/2 is 2^(p/2) eta^p |xi|^p.",
        f"{_FIRST_GAP} == 2**(p/2)*eta**p*abs(xi)**p",
        witness={"p": "3/2", "eta": 1, "xi": 1},
        fault="typo",
        rate_survives=True,
        effect="The factor is 2^(-p/2). The mean is finite either way, which is the point.",
        repair="strongly-convex.quadratic-moment-repaired",
    ),
    Statement(
        "strongly-convex.quadratic-moment-repaired",
        f"{_REMARKS}, repaired",
        "In the opening example, the gap to the power p/2 is 2^(-p/2) eta^p |xi|^p.",
        f"{_FIRST_GAP} == 2**(-p/2)*eta**p*abs(xi)**p",
    ),
    Statement(
        "strongly-convex.bounded-set",
        _REMARKS,
        "Strong convexity and a gradient of norm at most G keep every feasible point within G/mu of the "
        "minimiser.",
        "norm(x - xstar) <= G/mu",
        assume=["norm(grad) <= G", "inner(grad, x - xstar) >= mu*norm(x - xstar)**2"],
        vectors="x xstar grad",
        by=[
            "inner(grad, x - xstar) <= norm(grad)*norm(x - xstar)",
            "mu*norm(x - xstar)**2 <= G*norm(x - xstar)",
        ],
        cases=["norm(x - xstar) > 0"],
    ),
    Remark(
        "strongly-convex.uniform-iterate-at-p2",
        _REMARKS,
        "At p = 2 the uniformly drawn iterate loses a logarithm: no constant K bounds its mean gap by "
        "K G^2/(mu T). Take x^2/2 on [-1, 1] from 0, with noise of +-sigma and T = 10^n; "
        "strongly-convex.second-moments adds up the mean gaps.",
        "summed_gaps <= K*G**2/mu",
        assume=["p == 2", "mu == 1", "2*sigma <= 1", "1 + sigma**2 <= G**2", "n >= 1", "integer(n)"],
        define={"summed_gaps": "sigma**2*(5 + harmonics)/3", "Q": Q},
        measured={"harmonics": _HARMONICS},
        witness={"K": 10, "n": 100, "p": 2, "mu": 1, "sigma": "1/2", "G": "9/8"},
        family=[{"K": "10**3", "n": "10**4"}, {"K": "10**6", "n": "10**7"}],
        effect="The paper claims the optimal rate of this output for p < 2 only. Drawing x_t in proportion "
        "to t^(p-1) gives the rate at p = 2 as well: see theorem.strongly-convex-weighted.",
        repair="theorem.strongly-convex",
        corrected="p*summed_gaps <= 2*Q*harmonics",
    ),
    Theorem(
        "strongly-convex.second-moments",
        f"{_REMARKS}, the example at p = 2",
        "On x^2/2 with noise of +-sigma and steps 2/t, the second moments m(t) of the iterates from 0 add up "
        "to a harmonic sum.",
        _summed,
        instance={"sigma": "1", "m(t)": "if(t <= 1, 0, (1 - 2/(t-1))**2*m(t-1) + (2/(t-1))**2)"},
    ),
    Statement(
        "strongly-convex.markov",
        _REMARKS,
        "For p < 2, Markov's inequality gives a gap below eps after order eps^(-p/(2(p-1))) steps. The order "
        "hides a factor delta^(-1/(p-1)).",
        "bound/eps**(p/2) <= delta",
        assume=["p < 2", "T >= (8*Q/(2-p))**(1/(p-1))*delta**(-1/(p-1))*eps**(-p/(2*(p-1)))"],
        define={"bound": STRONGLY_CONVEX_PRINTED.expression, "Q": Q},
        by=[
            powers.increasing.at(
                a="(8*Q/(2-p))**(1/(p-1))*delta**(-1/(p-1))*eps**(-p/(2*(p-1)))", b="T", q="p - 1"
            )
        ],
    ),
    Statement(
        "strongly-convex.weaker-criterion",
        "after eq. (11)",
        "A bound on the mean gap gives one on the mean of its power p/2, so the paper's criterion is the "
        "weaker.",
        "E[gap**(p/2)] <= eps**(p/2)",
        assume=["gap >= 0", "E[gap] <= eps"],
        random={"gap": ("real", "1")},
        by=[
            powers.concave_tangent.at(x="gap", m="eps", q="p/2"),
            "gap**(p/2) <= (1 - p/2)*eps**(p/2) + p/2*eps**(p/2 - 1)*gap",
        ],
    ),
    Statement(
        "strongly-convex.diagonal-dominance",
        "Section 4, comparison with prior work",
        "At p = 1, p-positive definiteness is diagonal dominance, though not strict. For the matrix "
        "(a b; b c), the form at (u, v) is at least this, with equality when b u v < 0.",
        "form >= abs(u)*(a - abs(b)) + abs(v)*(c - abs(b)) "
        "and (b*u*v < 0 => form == abs(u)*(a - abs(b)) + abs(v)*(c - abs(b)))",
        assume=["u != 0", "v != 0"],
        define={"form": "(a*u + b*v)*u/abs(u) + (b*u + c*v)*v/abs(v)"},
    ),
    Statement(
        "strongly-convex.matrix",
        "Section 4, comparison with prior work",
        "The 2 x 2 matrix is positive definite, but not p-positive definite for p <= 1.8: its form is "
        "negative at (1, s). That stays so up to p = 1.989.",
        "0.02*50.02 - 1 > 0 and (0.02 - s) + (50.02*s - 1)*s**(p-1) < 0",
        assume=["p <= 1.989"],
        define={"s": "49/2500"},
    ),
)
