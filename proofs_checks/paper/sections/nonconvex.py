"""Sections 5 and 5.1: the stationarity measure, and the upper bound for non-convex functions."""

from hsgd_theory import stationarity
from hsgd_theory.bounds.nonconvex import NONCONVEX, NONCONVEX_PRINTED, q, rho
from hsgd_theory.constructions import two_point
from proofs_checks.lemmas import norms, power_sums, powers
from proofs_checks.paper import steps
from proofs_checks.paper.entries import Erratum, Statement, Unchecked, Witness

_PROOF = "proof of Theorem 5.4"
_REMARKS = "discussion of Theorem 5.4"
_ENVELOPES = {
    "penalty(distance)": stationarity.PENALTY,
    "model(h)": "inner(grad, h) + penalty(norm(h))",
    "fbe(least_model)": stationarity.ENVELOPE,
    "measure(envelope)": stationarity.MEASURE,
}
_CONSTANTS = {"q": q, "C": "(p-1)/(p*(rho + L)**(1/(p-1)))", "gamma": "2*(p-1)/p"}

# The bowl of Proposition 5.7 on the line. It is convex, so a point xh that meets the first-order condition
# is the proximal point of x.
_BOWL = {
    **_CONSTANTS,
    "nu": "p",
    "ell": "0",
    "rho": rho,
    "F(r)": two_point.objective,
    "dF(r)": two_point.gradient,
    "penalty(distance)": stationarity.PENALTY,
    "M(x, xh)": "F(xh) + penalty(x - xh)",
    "envelope": "dF(x)**q",
    "g": "dF(x) + psi",
    "y": "x - eta*g",
    "noise": "rho*p*eta/2*(xh - x)*psi/(x - xh)**(2-p)",
}
_PROXIMAL = ["0 < xh < x", "dF(xh) == rho*(x - xh)**(p-1)"]
_NEXT_PROXIMAL = [*_PROXIMAL, "0 < yh < y", "dF(yh) == rho*(y - yh)**(p-1)"]
_POINT: Witness = {"p": "3/2", "L": 1, "G": 2, "x": 10, "xh": "10 - 1/16"}
_NEXT_POINT: Witness = {**_POINT, "eta": "10**-6", "psi": -10, "yh": "10 - 1/16 + 9*10**-6"}
_STEP_REPAIRED = "M(y, yh) <= M(x, xh) + rho*eta*(xh - x)*g/(x - xh)**(2-p) + 2**(2-p)/p*rho*eta**p*abs(g)**p"

ENTRIES = (
    Statement(
        "nonconvex.zero-curvature",
        "Assumption 5.2",
        "The assumption asks for ell > 0, and the paper later takes ell = 0. That is harmless: a lower "
        "curvature of 0 gives every other.",
        "remainder >= -ell/nu*norm(h)**nu",
        assume=["remainder >= 0"],
        vectors="h",
    ),
    Statement(
        "nonconvex.smooth-on-bounded-set",
        "after Assumption 5.2",
        "On a set of diameter D, an L-smooth function is Hölder smooth with the constant nu L D^(2-nu)/2.",
        "L/2*norm(h)**2 <= (nu*L*D**(2-nu)/2)/nu*norm(h)**nu",
        assume=["norm(h) <= D"],
        vectors="h",
    ),
    Unchecked(
        "nonconvex.proximal-point",
        "after Assumption 5.2",
        "The proximal point is the minimiser of F plus the penalty.",
        "A gap: uniqueness is not shown. It is not needed either, since the proofs work with any minimiser.",
    ),
    Statement(
        "nonconvex.envelope-unconstrained",
        "after Definition 5.3",
        "On the whole space the model is least at the step `best`. So D is the gradient's norm to the power "
        "nu/(nu-1), and S is its square.",
        "model(h) >= model(best) and fbe(model(best)) == norm(grad)**(nu/(nu-1)) "
        "and measure(fbe(model(best))) == norm(grad)**2",
        assume=["rho > 0"],
        vectors="grad h",
        define={**_ENVELOPES, "best": "-if(norm(grad) > 0, (norm(grad)/rho)**(1/(nu-1))/norm(grad), 0)*grad"},
        by=[
            "model(best) == -(nu-1)/nu*norm(grad)**(nu/(nu-1))/rho**(1/(nu-1))",
            "-inner(grad, h) <= norm(grad)*norm(h)",
            powers.young.at(a="rho*norm(h)**nu", b="norm(grad)**(nu/(nu-1))/rho**(1/(nu-1))", w="1/nu"),
        ],
        cases=["norm(grad) > 0", "norm(h) > 0"],
    ),
    Statement(
        "nonconvex.gradient-mapping",
        "after Definition 5.3",
        "At nu = 2, S is at least 2 rho^2 times the squared step h to x+, and even 3 times. The first "
        "assumption is the optimality of x+.",
        "fbe(least) >= 3*rho**2*norm(h)**2 >= 2*rho**2*norm(h)**2",
        assume=["inner(grad + 2*rho*h, -h) >= 0", "least <= model(h)", "rho > 0"],
        vectors="grad h",
        define={**_ENVELOPES, "nu": "2"},
    ),
    Erratum(
        "nonconvex.envelope-coefficient",
        _PROOF,
        "The Moreau envelope is F at the proximal point plus rho/2 times the distance to the power p.",
        "M(x, xh) == F(xh) + rho/2*(x - xh)**p",
        assume=_PROXIMAL,
        define=_BOWL,
        witness=_POINT,
        fault="wrong constant",
        rate_survives=True,
        effect="The definition has rho/p. The theorem holds as printed, by a different proof.",
        repair="nonconvex.envelope-step",
        corrected="M(x, xh) == F(xh) + rho/p*(x - xh)**p",
    ),
    Statement(
        "nonconvex.envelope-step",
        f"{_PROOF}, repaired",
        "After a projected step to y, the penalty from the old proximal point expands by eq. (3). The case "
        "xh = x, which the paper leaves out, has no middle term.",
        "penalty(norm(xh - y)) <= penalty(r) + if(r > 0, rho*eta*inner(xh - x, g)/r**(2-p), 0) "
        "+ 2**(2-p)/p*rho*eta**p*norm(g)**p",
        assume=["rho > 0", "norm(xh - y) <= norm(xh - x + eta*g)"],
        vectors="x xh y g",
        define={"nu": "p", "penalty(distance)": stationarity.PENALTY, "r": "norm(xh - x)"},
        by=[
            powers.increasing.at(a="norm(xh - y)", b="norm(xh - x + eta*g)", q="p"),
            norms.expansion.at(v="xh - x", w="eta*g"),
        ],
        cases=["r > 0"],
    ),
    Statement(
        "nonconvex.descent-direction",
        _PROOF,
        "By lower curvature and Lemma A.1, the gradient's product with the step h to the proximal point is "
        "at most -C D.",
        "inner(grad, h) <= -C*envelope",
        assume=[
            "rho > ell",
            "F_xh - F_x - inner(grad, h) >= -ell/p*norm(h)**p",
            "F_xh + rho/p*norm(h)**p <= F_x - C*envelope",
        ],
        vectors="grad h",
        define=_CONSTANTS,
    ),
    Erratum(
        "nonconvex.envelope-recursion",
        "eq. (14)",
        "On every path, a step from x to y changes the Moreau envelope by at most the printed terms.",
        "M(y, yh) - M(x, xh) <= -rho*p*eta*C/2*envelope/(x - xh)**(2-p) + 2**(2-p)*rho*eta**p/2*abs(g)**p "
        "+ noise",
        assume=_NEXT_PROXIMAL,
        define=_BOWL,
        witness=_NEXT_POINT,
        fault="wrong constant",
        inherits="nonconvex.envelope-coefficient",
        rate_survives=True,
        effect="It inherits rho/2 in place of rho/p.",
        repair="nonconvex.envelope-step",
        corrected=_STEP_REPAIRED,
    ),
    Erratum(
        "nonconvex.prox-distance",
        _PROOF,
        "Lemma A.2 bounds the distance to the proximal point by C D over rho - (L + 2 ell)/(p-1).",
        "(x - xh)**p <= C*envelope/(rho - (L + 2*ell)/(p-1))",
        assume=_PROXIMAL,
        define=_BOWL,
        witness=_POINT,
        fault="wrong constant",
        rate_survives=True,
        effect="A factor p/(p-1) is lost. The repaired proof of the theorem does without this bound.",
        repair="nonconvex.prox-distance-repaired",
        corrected="(x - xh)**p <= q*C*envelope/(rho - (L + 2*ell)/(p-1))",
    ),
    Statement(
        "nonconvex.prox-distance-repaired",
        f"{_PROOF}, repaired",
        "At rho_1 = rho + L, the bound of Lemma A.2 is p/(p-1) times the printed one.",
        "C*envelope/(rho - (rho + L + 2*ell)/p) == q*C*envelope/(rho - (L + 2*ell)/(p-1))",
        assume=["rho > (L + 2*ell)/(p-1)"],
        define=_CONSTANTS,
        by=["(p-1)*rho - L - 2*ell > 0", "rho > 0", "rho - (rho + L + 2*ell)/p > 0"],
    ),
    Erratum(
        "nonconvex.second-recursion",
        "after eq. (14)",
        "The same recursion holds with the distance to the proximal point bounded away.",
        "M(y, yh) - M(x, xh) <= -rho*eta/2*(rho - (L + 2*ell)/(p-1))**((2-p)/p)*(C*envelope)**gamma "
        "+ 2*rho*eta**p*abs(g)**p + noise",
        assume=_NEXT_PROXIMAL,
        define=_BOWL,
        witness=_NEXT_POINT,
        fault="wrong constant",
        inherits="nonconvex.envelope-coefficient",
        rate_survives=True,
        effect="It inherits rho/2 in place of rho/p.",
        repair="nonconvex.envelope-step",
        corrected=_STEP_REPAIRED,
    ),
    Statement(
        "nonconvex.telescoped",
        _PROOF,
        "The telescoped line follows from theorem.nonconvex, once a mean is taken on its left side. It has "
        "slips of notation: L and ell lack their index, D has rho for rho + L, and F(x_t) stands for F(x_1).",
        "(rho/2)**(2/p)*C**gamma*S*bound <= Delta + 2*rho*G**p*powers",
        assume=["S > 0", "powers >= 0"],
        functions={"eta(t)": "real"},
        define={
            **_CONSTANTS,
            "rho": rho,
            "bound": NONCONVEX.expression,
            "S": "sum(eta(t), t, 1, T)",
            "powers": "sum(eta(t)**p, t, 1, T)",
        },
        by=[
            powers.increasing.at(a="rho/(rho + L)", b="1", q="2/p"),
            "(rho/(rho + L))**(2/p) <= 1",
            powers.increasing.at(a="2/q", b="1", q="gamma"),
            "(2/q)**gamma <= 1",
            "(rho/2)**(2/p)*C**gamma == (2/q)**gamma*(rho/(rho + L))**(2/p)/4 <= 1/4",
            "2**(2-p)/p <= 2",
            "0 <= S*bound <= 3*(Delta + 2*rho*G**p*powers)",
        ],
    ),
    Statement(
        "nonconvex.last-constant",
        _PROOF,
        "The coefficient of the telescoped line is at least q^(-gamma)/16, and even four times that.",
        "(rho/2)**(2/p)*C**gamma >= q**(-gamma)/4 >= q**(-gamma)/16",
        define={**_CONSTANTS, "rho": rho},
        by=[
            "p + 1 <= 2**p",
            "rho/(2*(rho + L)) >= 1/(p + 1) >= 2**(-p)",
            "(rho/2)**(2/p)*C**gamma == q**(-gamma)*(rho/(2*(rho + L)))**(2/p)",
            powers.increasing.at(a="2**(-p)", b="rho/(2*(rho + L))", q="2/p"),
        ],
    ),
    Statement(
        "nonconvex.tuned-rate",
        _REMARKS,
        "The tuned constant step gives the rate T^(-1/q). Through rho, the O hides a factor (p-1)^(-1/p).",
        "bound == 48*q**gamma*rho**(1/p)*Delta**(1/q)*G/T**(1/q)",
        assume=["Delta > 0"],
        define={
            **_CONSTANTS,
            "rho": rho,
            "bound": NONCONVEX_PRINTED.expression,
            "eta(t)": "(Delta/(rho*T))**(1/p)/G",
        },
        by=steps.CONSTANT,
    ),
    Statement(
        "nonconvex.quadratic-curvature",
        _REMARKS,
        "On a set of diameter D, x^2/2 is Hölder smooth of order p with the constant p D^(2-p)/2.",
        "0 <= x**2/2 - y**2/2 - y*(x - y) <= (p*D**(2-p)/2)/p*abs(x - y)**p",
        assume=["abs(x - y) <= D"],
        by=[powers.increasing.at(a="abs(x - y)", b="D", q="2 - p")],
        cases=["abs(x - y) > 0", "p < 2"],
    ),
    Statement(
        "nonconvex.untuned-rate",
        _REMARKS,
        "For p < 2, steps 1/sqrt(t) reach eps^2 after order eps^(-4/(p-1)) steps. At p = 2 the bound has a "
        "logarithm.",
        "bound <= c*T**(-(p-1)/2) <= eps**2",
        assume=["p < 2", "T >= c**(2/(p-1))*eps**(-4/(p-1))"],
        define={
            "rho": rho,
            "bound": NONCONVEX.expression,
            "eta(t)": "1/sqrt(t)",
            "c": "3*Delta + 12*rho*G**p/(2-p)",
        },
        by=[
            *steps.decaying("1/2"),
            power_sums.at_most.at(r="p/2"),
            "sum(eta(t)**p, t, 1, T) <= 2*T**(1 - p/2)/(2-p)",
            "2**(2-p)/p <= 2",
            "T**(1 - p/2) >= 1",
            "c > 0",
            "2**(2-p)/p*sum(eta(t)**p, t, 1, T) <= 4*T**(1 - p/2)/(2-p)",
            "bound <= c*T**(1 - p/2)/sum(eta(t), t, 1, T)",
            "bound <= c*T**(-(p-1)/2)",
            powers.increasing.at(a="c**(2/(p-1))*eps**(-4/(p-1))", b="T", q="(p-1)/2"),
        ],
    ),
    Statement(
        "nonconvex.tuned-rate-decaying",
        _REMARKS,
        "Tuned decaying steps give the rate T^(-1/q), so order eps^(-2q) steps, up to a logarithm.",
        "bound <= (9 + 6*log(T))*rho**(1/p)*Delta**(1/q)*G/T**(1/q)",
        assume=["Delta > 0"],
        define={"q": q, "rho": rho, "bound": NONCONVEX.expression, "eta(t)": "(Delta/(rho*t))**(1/p)/G"},
        by=[
            *steps.decaying("1/p"),
            "2**(2-p)/p <= 2",
            "2**(2-p)/p*rho*G**p*sum(eta(t)**p, t, 1, T) <= 2*Delta*(1 + log(T))",
            "bound <= (9 + 6*log(T))*Delta/sum(eta(t), t, 1, T)",
        ],
    ),
    Statement(
        "nonconvex.clipping-is-faster",
        "Section 5.1, comparison with prior work",
        "The exponent of Clip-SGD's complexity is below SGD's for p < 2.",
        "(3*p - 2)/(p-1) < 2*p/(p-1)",
        assume=["p < 2"],
    ),
)
