"""The search for counterexamples. It is untrusted: the kernel confirms whatever it finds."""

from proofs_checks.search.counterexample.hunter import Hunt, Outcome, hunt

__all__ = ["Hunt", "Outcome", "hunt"]
