"""`hsgd lemmas`."""

from typing import Annotated

import typer

from hsgd_cli.common import Json, UsageError, print_json


def lemmas(
    word: Annotated[str, typer.Argument(metavar="[WORD]", help="List only those that mention it.")] = "",
    as_json: Json = False,
) -> None:
    """List the lemmas that hsgd check draws on, with their statements."""
    from proofs_checks.lemmas import listing

    if not (found := listing.lemmas(word)):
        raise UsageError(f"no lemma mentions {word!r}; hsgd lemmas lists them all")
    if as_json:
        print_json({"lemmas": [lemma.to_json() for lemma in found]})
    else:
        print(*found, sep="\n\n")
