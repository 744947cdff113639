"""Section 5.3: mini-batch SGD on smooth functions."""

from hsgd_theory.bounds.minibatch import (
    MINIBATCH,
    MINIBATCH_PRINTED,
    printed_batch,
    printed_lambda,
    printed_rho,
    printed_step,
)
from proofs_checks.lemmas import powers
from proofs_checks.paper.entries import Erratum, Remark, Statement, Unchecked, Witness

_PROOF = "proof of Theorem 5.10"
_REMARKS = "discussion of Theorem 5.10"

# One step from x to y with the noise psi. xh is the proximal point of x, and `envelope` is D_(rho+L)(x).
_TERMS = {
    "A(curvature)": "rho*eta*dot(psi, xh - x) - rho*eta*(rho - curvature)/2*dot(xh - x, xh - x)",
    "second": "rho*eta*dot(psi, x - y) - rho*(1 - eta*L)/2*dot(y - x, y - x)",
    "change(curvature)": "-rho*eta/(2*(rho + L))*envelope + A(curvature) + second",
    "printed(x)": "F(x) - least + eta*rho*(M(x) - least)",
    "swapped(x)": "M(x) - least + eta*rho*(F(x) - least)",
}
_IN_SPACE = {**_TERMS, "dot(u, v)": "inner(u, v)"}
_ON_THE_LINE = {
    **_TERMS,
    "dot(u, v)": "u*v",
    "y": "project(x - eta*(dF(x) + psi))",
    "xh": "prox(x)",
    "M(x)": "F(prox(x)) + rho/2*(prox(x) - x)**2",
    "h": "project(x - dF(x)/(rho + L)) - x",
    "envelope": "-2*(rho + L)*(dF(x)*h + (rho + L)/2*h**2)",
}
_LINEAR = {
    **_ON_THE_LINE,
    "project(x)": "min(10, max(0, x))",
    "F(x)": "x",
    "dF(x)": "1",
    "prox(x)": "project(x - 1/rho)",
    "least": "0",
}
_CONCAVE = {
    **_ON_THE_LINE,
    "project(x)": "min(10, max(-10, x))",
    "F(x)": "-ell*x**2/2",
    "dF(x)": "-ell*x",
    "prox(x)": "project(rho*x/(rho - ell))",
    "least": "F(10)",
}
_RANGE = ["rho >= 2*L", "eta <= 1/(2*L)"]
# An erratum takes the paper's own step, and a rho to which Lemma A.2 applies.
_AS_IN_THE_PAPER = ["rho >= 2*L", "rho > L + 2*ell", "eta == 1/(2*L)", "x == project(x)"]
_NEAR_THE_END: Witness = {"L": 1, "ell": 1, "rho": 4, "eta": "1/2", "x": "1/100", "psi": 0}
_CHOICES = {
    "rho": printed_rho,
    "eta": printed_step,
    "lambda": printed_lambda,
    "bound": MINIBATCH_PRINTED.expression,
    "batch(T)": printed_batch,
}

ENTRIES = (
    Erratum(
        "minibatch.lyapunov",
        _PROOF,
        "The potential F - F* + eta rho (M - F*), with M the Moreau envelope, obeys the quoted recursion. "
        "Take F = x on [0, 10].",
        "printed(y) - printed(x) <= change(L)",
        assume=_AS_IN_THE_PAPER,
        define=_LINEAR,
        witness=_NEAR_THE_END,
        fault="typo",
        rate_survives=True,
        effect="F and M are swapped in the definition.",
        repair="minibatch.recursion",
        corrected="swapped(y) - swapped(x) <= change(ell)",
    ),
    Erratum(
        "minibatch.lower-curvature",
        _PROOF,
        "Term (A) of the recursion has the coefficient rho - L. Take F = -ell x^2/2 on [-10, 10], and "
        "noise that cancels the gradient. Then the iterate stays where it is, so the swap of F and M "
        "plays no part.",
        "printed(y) - printed(x) <= change(L)",
        assume=[*_AS_IN_THE_PAPER, "y == x"],
        define=_CONCAVE,
        witness={"L": 1, "ell": 10, "rho": 42, "eta": "1/2", "x": 1, "psi": 10},
        fault="wrong constant",
        rate_survives=True,
        effect="It should be rho - ell. The repaired theorem needs no lower curvature at all.",
        repair="minibatch.recursion",
        corrected="swapped(y) - swapped(x) <= change(ell)",
    ),
    Statement(
        "minibatch.recursion",
        f"{_PROOF}, repaired",
        "The potential M - F* + eta rho (F - F*) obeys the recursion, with rho - ell in term (A). Assumed "
        "are the projection, the two curvatures, the definition of M, and Lemma A.1.",
        "swapped(y) - swapped(x) <= change(ell)",
        assume=[
            "rho > 0",
            "inner(x - eta*(grad + psi) - y, xh - y) <= 0",
            "F(y) - F(x) - inner(grad, y - x) <= L/2*norm(y - x)**2",
            "F(xh) - F(x) - inner(grad, xh - x) >= -ell/2*norm(xh - x)**2",
            "M(x) == F(xh) + rho/2*norm(xh - x)**2",
            "M(y) <= F(xh) + rho/2*norm(xh - y)**2",
            "M(x) <= F(x) - envelope/(2*(rho + L))",
        ],
        vectors="x y xh grad psi",
        functions={"F(x)": "real", "M(x)": "real"},
        define=_IN_SPACE,
    ),
    Statement(
        "minibatch.young",
        _PROOF,
        "Each of the terms (A) and (B) is at most rho eta norm(psi)^2/(2L). The reference to Lemma A.2 is "
        "not needed.",
        "A(L) <= rho*eta/(2*L)*norm(psi)**2 and second <= rho*eta/(2*L)*norm(psi)**2",
        assume=_RANGE,
        vectors="x y xh psi",
        define=_IN_SPACE,
    ),
    Remark(
        "minibatch.noise-terms",
        _PROOF,
        "The bound on each of (A) and (B) need not hold for their sum, though the telescoped line has "
        "it only once. Take F = -ell x^2/2 on [-10, 10].",
        "A(L) + second <= rho*eta/(2*L)*psi**2",
        assume=[*_RANGE, "rho > ell", "x == project(x)"],
        define=_CONCAVE,
        witness={"L": 1, "ell": 1, "rho": 2, "eta": "1/2", "x": "3/5", "psi": 1},
        effect="A gap in the derivation, and no false statement: the paper never prints this inequality, and "
        "the witness's rho is below the threshold of Lemma A.2. The theorem keeps its constants by "
        "the direct proof of theorem.minibatch.",
        repair="minibatch.noise-terms-repaired",
        corrected="A(L) + second <= rho*eta/L*psi**2",
    ),
    Statement(
        "minibatch.noise-terms-repaired",
        _PROOF,
        "The sum of (A) and (B) is at most rho eta norm(psi)^2/L.",
        "A(L) + second <= rho*eta/L*norm(psi)**2",
        assume=_RANGE,
        vectors="x y xh psi",
        define=_IN_SPACE,
        by=["A(L) <= rho*eta/(2*L)*norm(psi)**2", "second <= rho*eta/(2*L)*norm(psi)**2"],
    ),
    Erratum(
        "minibatch.telescoped",
        _PROOF,
        "The telescoped line holds with the printed potential. Take F = x on [0, 10], and a single step.",
        "eta*envelope/4 <= printed(x) + rho/(2*L)*eta*psi**2",
        assume=_AS_IN_THE_PAPER,
        define=_LINEAR,
        witness=_NEAR_THE_END,
        fault="typo",
        inherits="minibatch.lyapunov",
        rate_survives=True,
        effect="It inherits the swap of F and M.",
        repair="minibatch.telescoped-repaired",
        corrected="eta*envelope/4 <= swapped(x) + rho/(2*L)*eta*psi**2",
    ),
    Statement(
        "minibatch.envelope-order",
        f"{_PROOF}, repaired",
        "Step by step, and so at the best step, D_rho over rho decreases in rho.",
        "gain(m*rho) <= m*gain(rho)",
        assume=["rho > 0", "m >= 1"],
        vectors="grad h",
        define={"gain(rho)": "-2*rho*(inner(grad, h) + rho/2*norm(h)**2)"},
    ),
    Statement(
        "minibatch.telescoped-repaired",
        f"{_PROOF}, repaired",
        "At eta = 1/(2L) the telescoped line holds with F and M swapped back. It follows from the direct "
        "descent of theorem.minibatch, summed over t, and from minibatch.envelope-order.",
        "eta*envelopes/4 <= moreau_gap + eta*rho*Delta + rho/(2*L)*eta*noise",
        assume=[
            "rho >= 2*L",
            "moreau_gap >= 0",
            "noise >= 0",
            "eta/2*direct_envelopes <= Delta + eta/2*noise",
            "envelopes <= (rho + L)*eta*direct_envelopes",
        ],
        define={"eta": printed_step},
    ),
    Statement(
        "minibatch.half-power",
        _PROOF,
        "The power p/2 is subadditive, which takes the telescoped line to moments of order p.",
        "(a + b)**(p/2) <= a**(p/2) + b**(p/2)",
        assume=["a >= 0", "b >= 0"],
        by=[powers.subadditive.at(q="p/2")],
    ),
    Statement(
        "minibatch.batch-size",
        _PROOF,
        "With the stated batch, the noise term is at most twice the first.",
        "(4*lambda/(eta*T))**(p/2) + (2*rho/L)**(p/2)*2*T*sigma**p/(T**(p/2)*B**(p-1)) <= bound",
        assume=MINIBATCH_PRINTED.hypotheses,
        define=_CHOICES,
        by=[powers.increasing.at(a="batch(T)", b="B", q="p - 1")],
    ),
    Statement(
        "minibatch.printed-bound",
        "Theorem 5.10",
        "The printed bound follows from theorem.minibatch, after minibatch.envelope-order changes the "
        "parameter of D from 1/eta to rho + L.",
        "((rho + L)*eta)**(p/2)*direct <= bound",
        assume=MINIBATCH_PRINTED.hypotheses,
        define={**_CHOICES, "direct": MINIBATCH.expression},
        by=[
            powers.increasing.at(a="batch(T)", b="B", q="p - 1"),
            "sigma**p*T**(1 - p/2)/B**(p-1) <= (3*L*Delta/T)**(p/2)",
            "10**(p/2) <= 24**(p/2) and (15/2)**(p/2) <= 24**(p/2) and 2**(2-p) <= 2",
            "10**(p/2) + 2**(2-p)*(15/2)**(p/2) <= 3*24**(p/2)",
        ],
    ),
    Statement(
        "minibatch.iterations",
        _PROOF,
        "After 72 lambda_1 L/eps^2 steps the bound is at most eps^p.",
        "bound <= eps**p",
        assume=["T >= 72*lambda*L/eps**2"],
        define=_CHOICES,
        by=[powers.increasing.at(a="72*lambda*L/eps**2", b="T", q="p/2"), "3*9**(-p/2) <= 1"],
    ),
    Statement(
        "minibatch.initial-potential",
        _REMARKS,
        "The first potential is at most 3 Delta if eta_0 rho <= 2. The paper does not define eta_0.",
        "Delta + eta*rho*moreau_gap <= lambda and moreau_gap + eta*rho*Delta <= lambda",
        assume=["0 <= moreau_gap <= Delta", "0 < eta*rho <= 2"],
        define={"lambda": printed_lambda},
    ),
    Statement(
        "minibatch.sample-complexity",
        _REMARKS,
        "Steps times batch size, rounded up, has the two printed terms.",
        "steps*(batch(steps) + 1) "
        "== 216*L*Delta/eps**2 + (216/sqrt(3))**q*(L*Delta)**(q/2)*sigma**q/eps**(2*q)",
        assume=["Delta > 0"],
        define={**_CHOICES, "q": "p/(p-1)", "steps": "72*lambda*L/eps**2"},
    ),
    Erratum(
        "minibatch.moment-order",
        _REMARKS,
        "The mean of the gradient's norm to the power p is at most the mean of its square. Take a fixed "
        "gradient.",
        "norm(grad)**p <= norm(grad)**2",
        vectors="grad",
        witness={"p": "3/2", "grad": ["1/4"]},
        fault="typo",
        rate_survives=True,
        effect="The right side needs the power p/2. The comparison of the two criteria stands.",
        repair="minibatch.moment-order-repaired",
        corrected="norm(grad)**p <= (norm(grad)**2)**(p/2)",
    ),
    Statement(
        "minibatch.moment-order-repaired",
        f"{_REMARKS}, repaired",
        "A mean squared norm of at most eps^2 gives a p-th moment of at most eps^p.",
        "E[norm(grad)**p] <= eps**p",
        assume=["E[norm(grad)**2] <= eps**2"],
        random={"grad": ("vector", "1")},
        by=[
            powers.concave_tangent.at(x="norm(grad)**2", m="eps**2", q="p/2"),
            "norm(grad)**p <= (1 - p/2)*eps**p + p/2*eps**(p - 2)*norm(grad)**2",
        ],
    ),
    Statement(
        "minibatch.smooth-is-holder",
        "end of Section 5.3",
        "The paper leaves smooth functions open for a batch of 1. If the raw moment is bounded, Theorem 5.4 "
        "covers them: F is G-Lipschitz, so its Taylor remainder at a distance h is of order h^p.",
        "min(L*h**2/2, 2*G*h) <= (L/2)**(p-1)*(2*G)**(2-p)*h**p",
        assume=["h >= 0"],
        by=[
            powers.increasing.at(a="L*h**2/2", b="2*G*h", q="2 - p"),
            powers.increasing.at(a="2*G*h", b="L*h**2/2", q="p - 1"),
        ],
        cases=["h > 0", "p < 2", "L*h**2/2 <= 2*G*h"],
    ),
    Unchecked(
        "minibatch.quoted-results",
        "Section 5",
        "Complexities of other methods and other lower bounds, the belief that the mini-batch rate is tight, "
        "and the open case of a batch of 1 when only the central moment is bounded.",
        "Quoted from other papers, or a conjecture.",
    ),
)
