"""`hsgd explain`."""

from typing import Annotated

import typer

from hsgd_cli.common import Json, UsageError, print_json


def explain(
    entry_id: Annotated[str, typer.Argument(metavar="ID", help="An id that hsgd verify lists.")],
    latex: Annotated[bool, typer.Option("--latex", help="Print LaTeX.")] = False,
    as_json: Json = False,
) -> None:
    """Show one claim of the paper: its assumptions, and its proof or its witness."""
    if latex and as_json:
        raise UsageError("--latex and --json exclude each other; give one")
    from proofs_checks.paper.contents import paper_ledger
    from proofs_checks.paper.reports import explanation
    from proofs_checks.paper.review import review

    ledger = paper_ledger()
    found = review(ledger.find(entry_id), ledger)
    if as_json:
        print_json(found.to_json() | {"explanation": explanation.as_text(found)})
    else:
        print(explanation.as_latex(found) if latex else explanation.as_text(found))
    if not found.result.as_expected:
        raise typer.Exit(1)
