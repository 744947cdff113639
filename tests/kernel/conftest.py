import pytest
from flint import ctx

from proofs_checks.kernel import arithmetic


@pytest.fixture
def arb_alone(monkeypatch):
    """Evaluation that never asks the normal forms, so that it can judge them."""
    monkeypatch.setattr(arithmetic, "is_identically_zero", lambda term: False)
    with ctx.workprec(256):
        yield
