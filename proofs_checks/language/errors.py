"""The root of the checker's exceptions."""


class ClaimError(ValueError):
    """A claim, proof or certificate is malformed. The message names the cause."""
