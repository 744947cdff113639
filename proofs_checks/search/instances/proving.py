"""The proofs that an instance needs, for the assumptions that cannot be evaluated."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from time import process_time

from proofs_checks.kernel.certificate import digest, encode
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Term
from proofs_checks.search.instances.sampling import SampledWorld
from proofs_checks.search.prover import prove
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.solver import replay
from proofs_checks.verify.worlds import InstanceError


def with_proofs(instance: Instance, formulas: Mapping[str, Term], *others: Term, seconds: float) -> Instance:
    """The instance with a proof of each obligation. An InstanceError names the formula at fault."""
    deadline, proofs = process_time() + seconds, {}
    if obligations := instance.obligations(formulas, *others):
        instance.obligations(formulas, *others, kind=SampledWorld)
    for name, obligation in obligations:
        key = digest(obligation)
        with suppress(KeyError, ClaimError):
            replay(obligation, instance.proofs[key])
            proofs[key] = instance.proofs[key]
            continue
        if (step := prove(obligation, seconds=deadline - process_time(), trust_z3=False)) is None:
            raise InstanceError(
                f"no proof was found that the instance meets {name} everywhere; a simpler instance may do"
            )
        proofs[key] = encode(step)
    return replace(instance, proofs=proofs)
