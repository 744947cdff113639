from proofs_checks.search.instances.sampling import SampledWorld
from proofs_checks.verify.instances import FAIR_SIGN, Instance


def check_on_a_grid(definitions, formulas, seeds=None):
    """Raises InstanceError at a formula that fails. An unbounded `forall` is only sampled, which is quick."""
    named = formulas if isinstance(formulas, dict) else {str(formula): formula for formula in formulas}
    assert Instance(definitions, seeds or FAIR_SIGN).obligations(named, kind=SampledWorld) == []
