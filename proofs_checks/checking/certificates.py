"""A claim's evidence as a file."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from proofs_checks.checking.results import Result
from proofs_checks.checking.verdicts import rejected, replayed
from proofs_checks.language.errors import ClaimError

_FORMAT = "hsgd-certificate"
_VERSION = 1


def file_name(claim_id: str) -> str:
    """Different ids get different names, which stay in their folder and suit every file system."""
    plain = re.sub(r"[^a-z0-9_.-]+", "-", claim_id.lower()).strip(".-")[:80]
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", plain)
    if plain == claim_id and not is_device:
        return f"{plain}.json"
    return f"{plain.replace('.', '-')}+{_digest(claim_id)[:12]}.json"


def require_distinct_ids(results: Sequence[Result]) -> None:
    counts = Counter(result.id for result in results if result.claim is not None)
    if repeated := [claim_id for claim_id, count in counts.items() if count > 1]:
        raise ClaimError(f"two claims have the id {repeated[0]!r} and would share a certificate; rename one")


def dumps(result: Result) -> str:
    document = {"format": _FORMAT, "version": _VERSION, "claim": _identity(result), "links": result.evidence}
    return json.dumps({**document, "sha256": _digest(document)}) + "\n"


def replay(pending: Result, folder: Path) -> Iterator[Result]:
    """A job for a worker."""
    path = folder / file_name(pending.id)
    try:
        yield replayed(pending, _load(pending, path))
    except FileNotFoundError:
        yield replace(pending, reason=f"the certificate {path.name} is missing")
    except (ClaimError, OSError) as error:
        yield rejected(pending, error)


def _load(pending: Result, path: Path) -> Any:
    """The evidence in the file, which is yet to be checked.

    The digest only detects damage: anyone can compute one, and the verdict never rests on it.
    """
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise ClaimError(f"{path.name} is not complete JSON") from None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise ClaimError(f"{path.name} is not a certificate")
    if document.get("version") != _VERSION:
        raise ClaimError(
            f"{path.name} is of version {document.get('version')!r}, and this is version {_VERSION}"
        )
    if document.pop("sha256", None) != _digest(document):
        raise ClaimError(f"{path.name} has been altered")
    if document.get("claim") != _identity(pending):
        raise ClaimError(f"{path.name} was made for another claim")
    return document.get("links")


def _identity(result: Result) -> dict[str, Any]:
    variables = [] if result.claim is None else result.claim.variables
    sorts = {variable.name: variable.sort for variable in variables}
    return {"statement": result.statement, "assumptions": list(result.assumptions), "variables": sorts}


def _digest(document: object) -> str:
    return sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
