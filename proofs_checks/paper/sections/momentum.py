"""Section 3.2: methods with momentum are cone methods."""

from hsgd_theory.constructions import cone
from proofs_checks.checking.proofs import Proof
from proofs_checks.paper.entries import INTEGERS, Theorem, store, text


def _cone_method(name: str, method: str, direction: str, weight: str) -> Theorem:
    """`weight` is that of the momentum m(t) in the `direction` of a step."""
    proof = Proof(
        store=store(f"cone.{name}"),
        integers=INTEGERS,
        functions={"x(t)": "vector", "g(t)": "vector", "m(t)": "vector", "eta(t)": "real"},
        define={
            "gamma(t, T)": text(cone.coefficients[name]),
            "direction(t)": direction,
            "moved(T, last)": "sum(gamma(t, T)*g(t), t, 1, last)",
            "discounted(T)": "sum(beta**(-t)*g(t), t, 1, T)",
        },
    )
    each = proof.for_each("T", "T >= 1")
    proof.assume("a positive momentum", "beta > 0")
    first = proof.assume("the first momentum", "m(1) == g(1)")
    momentum = each.assume("the momentum", "m(T+1) == beta*m(T) + g(T+1)")
    update = each.assume("the update", "x(T+1) == x(T) - eta(T)*direction(T)")

    unrolled = each.step(
        "the momentum, unrolled", "m(T) == beta**T*discounted(T)", by=[first, momentum], induction="T"
    )
    longer = each.for_each("t", "1 <= t <= T").step(
        "a coefficient, one step later", f"gamma(t, T+1) == gamma(t, T) + {weight}*eta(T+1)*beta**(T + 1 - t)"
    )
    earlier = each.step(
        "the earlier gradients",
        f"moved(T+1, T) == moved(T, T) + {weight}*eta(T+1)*beta**(T+1)*discounted(T)",
        by=[longer],
    )
    newest = each.step("the newest gradient", "moved(T+1, T+1) == moved(T+1, T) + gamma(T+1, T+1)*g(T+1)")
    one_more = each.step(
        "one more step",
        "moved(T+1, T+1) == moved(T, T) + eta(T+1)*direction(T+1)",
        by=[line.at(T="T") for line in (newest, earlier, unrolled, momentum)],
    )
    output = each.step(
        "the output", "x(T+1) == x(1) - moved(T, T)", by=[first, update, one_more], induction="T"
    )
    says = f"{method} with a fixed momentum is a cone method."
    return Theorem(f"cone.{name}", "discussion of Theorem 3.3", says, output)


ENTRIES = (
    _cone_method("heavy-ball", "Polyak's method", "m(t)", weight="1"),
    _cone_method("nesterov", "Nesterov's method", "g(t) + beta*m(t)", weight="beta"),
)
