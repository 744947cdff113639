"""`hsgd verify`."""

from typing import Annotated

import typer

from hsgd_cli.common import Html, Json, print_json, progress
from hsgd_files import OutputFile


def verify(
    prefixes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID-PREFIX]...", help="Only the ids that start so.", show_default=False),
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Find the proofs anew; this takes minutes.")
    ] = False,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Check the paper: replay its proofs, confirm its errata, and compare its bounds with simulated SGD."""
    page = OutputFile(html) if html else None
    from proofs_checks.paper import verification

    with progress("Checking the paper") as advance:
        found = verification.verify(prefixes or (), search=search, advance=advance)
    if as_json:
        print_json(found.to_json())
    else:
        from rich.console import Console

        from proofs_checks.paper.reports.terminal import listing, summary

        Console(soft_wrap=True).print(listing(found), summary(found), sep="\n")
    if page:
        from proofs_checks.paper.reports.page import paper_page

        page.write(paper_page(found, prefixes or (), search))
    if not found.as_expected:
        raise typer.Exit(1)
