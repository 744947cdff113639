"""The proofs that an instance needs, for the assumptions that cannot be evaluated."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from time import process_time

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.certificate import digest, encode
from proofs_checks.kernel.facts import Step
from proofs_checks.kernel.rules import Goal
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term
from proofs_checks.search.engine.paths import Stuck
from proofs_checks.search.instances.pieces import by_pieces
from proofs_checks.search.instances.sampling import SampledWorld
from proofs_checks.search.prover import prove
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.solver import replay
from proofs_checks.verify.worlds import InstanceError


def with_proofs(
    instance: Instance, formulas: Mapping[str, Term], *others: Term, seconds: float = 0
) -> Instance:
    """The instance with a proof of each obligation. An InstanceError names the formula at fault.

    `seconds` are for the general prover, where the routine proofs fail.
    """
    deadline, proofs = process_time() + seconds, {}
    if (obligations := instance.obligations(formulas, *others)) and seconds:
        instance.obligations(formulas, *others, kind=SampledWorld)
    for name, obligation in obligations:
        key = digest(obligation)
        with suppress(KeyError, ClaimError):
            replay(obligation, instance.proofs[key])
            proofs[key] = instance.proofs[key]
            continue
        step = _routine_proof(obligation)
        if step is None and seconds:
            step = prove(obligation, seconds=deadline - process_time(), trust_z3=False)
        if step is None:
            raise InstanceError(
                f"no proof was found that the instance meets {name} everywhere; a simpler instance may do"
            )
        proofs[key] = encode(step)
    return replace(instance, proofs=proofs)


@lru_cache(1024)
def _routine_proof(obligation: Term) -> Step | None:
    with suppress(Stuck, ClaimError):
        return by_pieces(Goal(Algebra(), obligation))
    return None
