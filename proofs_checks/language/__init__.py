"""The claim language: terms, functions, parser and printers."""

# No term can name a function until the table has declared it.
from proofs_checks.language import functions  # noqa: F401
