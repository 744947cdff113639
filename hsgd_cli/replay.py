"""`hsgd replay`."""

from pathlib import Path
from typing import Annotated

import typer

from hsgd_cli.check import Context, ShowProof, Timeout, report
from hsgd_cli.common import Json, progress


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A claims file, a proof document or a paper.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that hsgd check --save wrote.")],
    context: Context = None,
    timeout: Timeout = 60,
    proof: ShowProof = False,
    as_json: Json = False,
) -> None:
    """Check saved certificates against their file, without searching."""
    from proofs_checks.checking.claims import replay_all
    from proofs_checks.checking.documents import is_document, replay_document
    from proofs_checks.checking.reading import read_file

    if is_document(file):
        raise typer.Exit(report([], [replay_document(file, folder, timeout, context)], proof, as_json))
    pendings = read_file(file)
    with progress("Replaying", len(pendings)) as advance:
        results = replay_all(pendings, folder, timeout, lambda place, result: advance())
    raise typer.Exit(report(results, [], proof, as_json))
