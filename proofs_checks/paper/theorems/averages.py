"""Jensen's inequality for a weighted average of the iterates."""

from dataclasses import dataclass

from proofs_checks.checking.lines import Line
from proofs_checks.checking.proofs import Proof
from proofs_checks.paper.theorems.sgd import Setting


@dataclass(frozen=True)
class Convexity:
    of_set: Line
    of_function: Line
    minimiser: Line


def convexity(proof: Proof, modulus: str = "") -> Convexity:
    pairs = proof.for_each("y z", "inside(y)", "inside(z)")
    curvature = f" + {modulus}/2 * norm(z - y)**2" if modulus else ""
    return Convexity(
        pairs.for_each("w", "0 <= w <= 1").assume("the set is convex", "inside((1 - w)*y + w*z)"),
        pairs.assume("convexity", f"F(z) >= F(y) + inner(grad(y), z - y){curvature}"),
        proof.assume("minimiser", "inside(xstar) and (forall y: inside(y) => F(xstar) <= F(y))"),
    )


def jensen(sgd: Setting, proof: Proof, convex: Convexity, name: str, weight: str, finite: Line) -> Line:
    """The mean gap of the average is at most the average mean gap.

    `weight` is a term in t. `finite` makes each weighted gap integrable.
    """
    proof = proof.section(
        vectors="v",
        define={
            "share(t)": weight,
            "mass(n)": "sum(share(t), t, 1, n)" if weight != "1" else "n",
            "moment(n)": "sum(share(t) * x(t), t, 1, n)",
            "feasible(v, a)": "a >= 0 and (a > 0 => inside(v/a)) and (a <= 0 => norm(v) <= 0)",
            "average": "moment(T) / mass(T)",
        },
    )
    mixed = proof.for_each("v z a b", "feasible(v, a)", "b >= 0", "inside(z)")
    one_more = mixed.step(
        f"one more point in the {name}",
        "feasible(v + b*z, a + b)",
        by=[convex.of_set.at(y="v/a", w="b / (a + b)")],
        cases=["a > 0", "b > 0"],
    )
    longer = proof.for_each("n", "0 <= n < T").step(
        f"the sums of the {name}",
        "mass(n + 1) == mass(n) + share(n + 1) and moment(n + 1) == moment(n) + share(n + 1) * x(n + 1)",
    )
    extended = proof.for_each("n", "0 <= n < T", "feasible(moment(n), mass(n))").step(
        f"one more iterate in the {name}",
        "feasible(moment(n + 1), mass(n + 1))",
        by=[sgd.feasible, longer, one_more.at(v="moment(n)", z="x(n + 1)", a="mass(n)", b="share(n + 1)")],
    )
    partial = proof.for_each("n", "0 <= n <= T").step(
        f"each partial {name} is feasible",
        "feasible(moment(n), mass(n))",
        by=[extended],
        induction="n",
    )
    tangents = proof.for_each("y", "inside(y)").step(
        f"tangents at the {name}",
        "mass(T) * (gap(y) - inner(grad(y), y)) + inner(grad(y), moment(T))"
        " <= sum(share(t) * gap(x(t)), t, 1, T)",
        by=[convex.of_function, sgd.feasible],
    )
    inside = proof.step(f"the {name} is feasible", "mass(T) > 0 and inside(average)", by=[partial.at(n="T")])
    pathwise = proof.step(
        f"Jensen's inequality for the {name}",
        "0 <= gap(average) <= sum(share(t) * gap(x(t)), t, 1, T) / mass(T)",
        by=[inside, tangents.at(y="average"), convex.minimiser],
    )
    swapped = proof.step(
        f"the mean of the {name}'s bound",
        "E[sum(share(t) * gap(x(t)), t, 1, T)] == sum(E[share(t) * gap(x(t))], t, 1, T)",
        by=[finite],
    )
    in_mean = proof.step(
        f"Jensen's inequality for the {name}, in the mean",
        "E[gap(average)] <= E[sum(share(t) * gap(x(t)), t, 1, T)] / mass(T)",
        by=[inside, pathwise, swapped],
    )
    return proof.step(
        f"the mean gap of the {name}",
        "gap(average) >= 0 and E[gap(average)] <= sum(E[share(t) * gap(x(t))], t, 1, T) / mass(T)",
        by=[pathwise, in_mean, swapped],
    )
