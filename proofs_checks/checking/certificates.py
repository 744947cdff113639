"""A claim's evidence as a file. Saving replaces no file but an earlier certificate of the same claim."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any

from hsgd_files import OutputError, OutputFile
from proofs_checks.checking.results import Result
from proofs_checks.language.errors import ClaimError

_FORMAT = "hsgd-certificate"
_VERSION = 2  # Version 1 is the same without lemmas and instances.
_saving = Lock()


def file_name(claim_id: str) -> str:
    """Different ids get different names, which stay in their folder and suit every file system."""
    plain = re.sub(r"[^a-z0-9_.-]+", "-", claim_id.lower()).strip(".-")[:80]
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", plain)
    if plain == claim_id and not is_device:
        return f"{plain}.json"
    return f"{plain.replace('.', '-')}+{_digest(claim_id)[:12]}.json"


def prepare(folder: Path) -> None:
    """Makes the folder, and fails now if nothing can be written there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {folder}: {error.strerror}; choose another") from None
    OutputFile(folder / "+.json")


def save(result: Result, folder: Path) -> None:
    """Under the name of its id or, if something else has that, under one that also depends on the claim."""
    plain, spare = _places(result, folder)
    with _saving:
        for path in (spare, plain):
            with suppress(ClaimError, OSError):
                # A link that this run left open keeps the evidence of an earlier run.
                links = [new or old for new, old in zip(result.evidence, _read(result, path), strict=True)]
                break
        else:
            path, links = spare if plain.exists() or plain.is_symlink() else plain, result.evidence
        document = {"format": _FORMAT, "version": _VERSION, "claim": _identity(result), "links": links}
        OutputFile(path).write(json.dumps({**document, "sha256": _digest(document)}) + "\n")


def load(pending: Result, folder: Path) -> Any:
    """The evidence for a claim, which is yet to be checked."""
    plain, spare = _places(pending, folder)
    return _read(pending, spare if spare.exists() else plain)


def _places(result: Result, folder: Path) -> tuple[Path, Path]:
    plain = folder / file_name(result.id)
    return plain, plain.with_name(f"{plain.stem}+claim-{_digest(_identity(result))[:12]}.json")


def _read(pending: Result, path: Path) -> list[Any]:
    """The digest only detects damage: anyone can compute one, and the verdict never rests on it."""
    if path.exists() and not path.is_file():
        raise ClaimError(f"{path.name} is not a certificate")
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise ClaimError(f"{path.name} is not complete JSON") from None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise ClaimError(f"{path.name} is not a certificate")
    if document.get("version") not in range(1, _VERSION + 1):
        raise ClaimError(
            f"{path.name} is of version {document.get('version')!r}, and this is version {_VERSION}"
        )
    if document.pop("sha256", None) != _digest(document):
        raise ClaimError(f"{path.name} has been altered")
    if document.get("claim") != _identity(pending):
        raise ClaimError(f"{path.name} was made for another claim")
    links = document.get("links")
    if not isinstance(links, list) or pending.claim is None or len(links) != len(pending.claim.links):
        raise ClaimError("it does not have one item for each link")
    return links


def _identity(result: Result) -> dict[str, Any]:
    variables = [] if result.claim is None else result.claim.variables
    sorts = {variable.name: variable.sort for variable in variables}
    return {"statement": result.statement, "assumptions": list(result.assumptions), "variables": sorts}


def _digest(document: object) -> str:
    return sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
