"""The claim language: terms, functions, parser and printers."""

# No term can name a function until the table has declared it, or be shown until the printer is loaded.
from proofs_checks.language import functions, printer  # noqa: F401
