"""How the kernel says no."""

from proofs_checks.language.errors import ClaimError


class Rejected(ClaimError):
    """A step does not follow by its rule."""


def require(condition: bool, complaint: str, *terms: object) -> None:
    """The terms fill the complaint's `{}`, and are printed only if it is raised."""
    if not condition:
        raise Rejected(complaint.format(*terms) if terms else complaint)
