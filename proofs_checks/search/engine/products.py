"""Proves a bound on a product by induction on its last index."""

from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.terms import Term, apply, fresh, implies, substitute
from proofs_checks.search.engine.paths import Path, using_only
from proofs_checks.search.engine.state import Search


def new_index(goal: Goal, term: Term) -> Term:
    """A name for the index of a sum or the like that is free nowhere in the goal."""
    return fresh(term.args[0], term.args[0], term, goal.formula, *goal.algebra.hypotheses)


def bounded_product(
    path: Path, product: Term, op: str, n: Term, bound: Term, skip: int, search: Search
) -> Path:
    """Shows that the product up to n stands in the relation `op` to the bound, which may hold n.

    The induction starts with `skip` factors. The path ends with the relation at the product's last index.
    """
    index, body, first, last = product.args
    start, factor = first + (skip - 1), substitute(body, {index: n + 1})
    relation = apply(op, product.with_args(index, body, first, n), bound)
    claim, following = implies(n <= last, relation), substitute(relation, {n: n + 1})
    in_range = using_only(path.algebra.assuming(n >= start, n + 1 <= last), search)

    def base_and_step(both: Goal) -> Step:
        base, step = both.formula.args
        inside = Path(both.instead(step)).by("introduce", n).by("introduce").by("introduce")
        if op != "==":
            inside = inside.have(factor > 0 if op in ("<", ">") else factor >= 0, in_range)
        weak = op if len(op) == 2 else f"{op}="
        inside = inside.have(apply(weak, bound * factor, following.args[1]), in_range)
        inside = inside.by("use", claim, side=search.as_given)
        inside = inside.have(relation.with_args((relation.args[0] - bound) * factor, 0 * n), search.quick)
        inside = inside.by("prod_last", following.args[0], side=search.as_given)
        return Step("split", (base, step), (search(both.instead(base)), inside.close(search.as_given)))

    path = path.by("induction", claim, n, start, side=base_and_step)
    return path.by("use", list(path.algebra.hypotheses)[-1], last, side=search.as_given)
