"""`hsgd replay`."""

from pathlib import Path
from typing import Annotated

import typer

from hsgd_cli.check import ShowProof, Timeout, report
from hsgd_cli.common import Json, progress


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A claims file.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that hsgd check --save wrote.")],
    timeout: Timeout = 60,
    proof: ShowProof = False,
    as_json: Json = False,
) -> None:
    """Check saved certificates against a claims file, without searching."""
    from proofs_checks.checking.claims import replay_all
    from proofs_checks.checking.reading import read_file

    pendings = read_file(file)
    with progress("Replaying", len(pendings)) as advance:
        results = replay_all(pendings, folder, timeout, lambda place, result: advance())
    report(results, proof, as_json)
