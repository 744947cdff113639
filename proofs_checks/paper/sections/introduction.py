"""Sections 1 and 2: the opening example, Table 1 and the related work."""

from hsgd_theory.bounds.convex import CONVEX_MEAN
from hsgd_theory.bounds.nonconvex import NONCONVEX_UNCONSTRAINED, q
from hsgd_theory.bounds.strongly_convex import STRONGLY_CONVEX_WEIGHTED
from proofs_checks.lemmas import power_sums, powers
from proofs_checks.paper import steps
from proofs_checks.paper.entries import Statement, Unchecked

ENTRIES = (
    Statement(
        "introduction.quadratic",
        "eq. (2)",
        "One step on x^2/2 from 0 leaves a gap proportional to the squared noise, so its mean is infinite "
        "when the variance is. The example bounds the central moment only.",
        "F(0 - eta*(0 + xi)) == eta**2*xi**2/2",
        define={"F(x)": "x**2/2"},
    ),
    Statement(
        "introduction.convex-complexity",
        "Table 1, convex",
        "With steps D/(G t^(1/p)), the simple average needs order (G D/eps)^(p/(p-1)) steps. The "
        "step-weighted average carries a logarithm.",
        "bound <= c*G*D*T**(1/p - 1) <= eps",
        assume=["T >= (c*G*D/eps)**(p/(p-1))"],
        define={"bound": CONVEX_MEAN.expression, "eta(t)": "D/(G*t**(1/p))", "c": "1/p + 2**(2-p)"},
        by=[
            "sum(eta(t)**(p-1), t, 1, T) == (D/G)**(p-1)*sum(t**(1/p - 1), t, 1, T)",
            power_sums.at_most.at(r="1 - 1/p"),
            "bound <= c*G*D*T**(1/p - 1)",
            powers.increasing.at(a="(c*G*D/eps)**(p/(p-1))", b="T", q="1 - 1/p"),
        ],
    ),
    Statement(
        "introduction.strongly-convex-complexity",
        "Table 1, strongly convex",
        "Order (G^2/(mu eps))^(p/(2(p-1))) steps suffice. At p = 2 this holds for the distance and for a "
        "weighted draw of the iterate, but not for the uniform draw.",
        "bound <= eps**(p/2)",
        assume=["T >= 4**(1/(p-1))*(G**2/(2*mu*eps))**(p/(2*(p-1)))"],
        define={"bound": STRONGLY_CONVEX_WEIGHTED.expression},
    ),
    Statement(
        "introduction.nonconvex-complexity",
        "Table 1, non-convex, and the discussion of Theorem 5.10",
        "With the tuned constant step, order Delta (L^(1/p) G/eps^2)^(p/(p-1)) steps suffice.",
        "bound == L**(1/p)*G*(q*Delta/T)**(1/q) <= eps**2",
        assume=["Delta > 0", "T >= q*Delta*(L**(1/p)*G/eps**2)**q"],
        define={"bound": NONCONVEX_UNCONSTRAINED.expression, "eta(t)": "(q*Delta/(L*G**p*T))**(1/p)", "q": q},
        by=[*steps.CONSTANT, powers.increasing.at(a="q*Delta*(L**(1/p)*G/eps**2)**q", b="T", q="1/q")],
    ),
    Unchecked(
        "introduction.every-p",
        "Section 2",
        "The lower bound in probability is nearly tight for every p in (1, 2].",
        "A gap: the stable noise needs p < alpha < 2, which leaves out p = 2. Three-point noise covers it, "
        "in theorem.cone-lower.",
    ),
    Unchecked(
        "introduction.quoted-results",
        "Sections 1 to 4",
        "Minimax lower bounds, the rates of Clip-SGD and of mirror descent, and who proved what first.",
        "Quoted from other papers, or a claim of priority or a conjecture.",
    ),
)
