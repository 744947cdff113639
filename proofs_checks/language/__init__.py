"""The claim language: terms, parser and printers."""
