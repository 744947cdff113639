"""`hsgd check`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hsgd_cli.common import INTERRUPTED, Html, Json, UsageError, print_json, progress
from hsgd_files import OutputFile

if TYPE_CHECKING:
    from proofs_checks import Result

Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time for each claim.")]
ShowProof = Annotated[bool, typer.Option("--proof", help="Show each proof.")]


def check(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Claims files.", show_default=False)
    ] = None,
    statements: Annotated[
        list[str] | None, typer.Option("-e", "--statement", metavar="STATEMENT", help="A claim to check.")
    ] = None,
    assume: Annotated[
        list[str] | None, typer.Option("-a", "--assume", metavar="ASSUMPTION", help="An assumption of -e.")
    ] = None,
    vectors: Annotated[
        list[str] | None, typer.Option("--vectors", metavar="NAMES", help="The vectors of -e, like v,w.")
    ] = None,
    integers: Annotated[
        list[str] | None, typer.Option("--integers", metavar="NAMES", help="The integers of -e, like n,T.")
    ] = None,
    random: Annotated[
        list[str] | None, typer.Option("--random", metavar="NAMES", help="The random names of -e, like X,Y.")
    ] = None,
    functions: Annotated[
        list[str] | None, typer.Option("--functions", metavar="NAMES", help="The unknown functions of -e.")
    ] = None,
    timeout: Timeout = 10,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write certificates and witnesses, for hsgd replay.")
    ] = None,
    proof: ShowProof = False,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Prove or refute your own claims."""
    if not files and not statements:
        raise UsageError('there is nothing to check; name a claims file, or give a claim like -e "x**2 >= 0"')
    if (assume or vectors or integers or random or functions) and not statements:
        raise UsageError("-a and the lists of names, such as --vectors, belong to -e; a file states its own")
    if html and (html.suffix.lower() == ".toml" or html.resolve() in map(Path.resolve, files or ())):
        raise UsageError(f"--html would write over the claims file {html}; name a page, like report.html")
    from proofs_checks.checking import certificates
    from proofs_checks.checking.claims import check_all
    from proofs_checks.checking.reading import read_file, read_statements

    pendings = [pending for file in files or () for pending in read_file(file)]
    shared = {"assume": assume or [], "vectors": vectors or [], "integers": integers or []}
    shared |= {"random": random or [], "functions": functions or []}
    pendings += read_statements(statements or [], shared, first=len(pendings) + 1)
    if save is not None:
        certificates.prepare(save)
    page = OutputFile(html) if html else None
    finished: dict[int, Result] = {}
    unsaved: list[OSError] = []

    def keep(place: int, result: Result) -> None:
        """Each claim is saved as it ends, so that Ctrl-C loses only those under way."""
        finished[place] = result
        advance()
        try:
            if save is not None and result.evidence is not None:
                certificates.save(result, save)
        except OSError as error:
            unsaved.append(error)

    is_interrupted = False
    try:
        with progress("Checking", len(pendings)) as advance:
            check_all(pendings, timeout, keep)
    except KeyboardInterrupt:
        is_interrupted = True
    results = [
        finished.get(place, replace(pending, reason=pending.reason or "the check was interrupted"))
        for place, pending in enumerate(pendings)
    ]
    try:
        report(results, proof, as_json)
    finally:
        if page:
            from proofs_checks.report.page import claims_page

            page.write(claims_page(results, timeout))
        if unsaved:
            raise unsaved[0]
        if is_interrupted:
            raise typer.Exit(INTERRUPTED)


def report(results: Sequence[Result], proof: bool, as_json: bool) -> None:
    """Prints the results, and ends with the status that they call for."""
    if as_json:
        claims = [result.to_json() | ({"proof": result.proof} if proof else {}) for result in results]
        print_json({"claims": claims})
    else:
        from rich.console import Console

        from proofs_checks.report.terminal import listing, summary

        Console(soft_wrap=True).print(listing(results, proof).append(f"\n{summary(results)}"))
    if any(result.verdict == "error" for result in results):
        raise typer.Exit(2)
    if not all(result.as_expected for result in results):
        raise typer.Exit(1)
