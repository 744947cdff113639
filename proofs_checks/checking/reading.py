"""Claims, and files of claims, as results that are yet to be checked."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from proofs_checks.checking.results import Result, Verdict
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import read_claim
from proofs_checks.language.terms import free_variables, subterms, variable

MAX_FILE_BYTES = 5_000_000
_LISTS = ("assume", "vectors", "integers")
_FILE_KEYS = ("claim", "define", *_LISTS)
_CLAIM_KEYS = ("id", "statement", "expect", "note", *_LISTS)
_EXPECTED = (Verdict.PROVED, Verdict.REFUTED, Verdict.UNDEFINED, Verdict.VACUOUS, Verdict.UNKNOWN)


def read_file(path: Path) -> list[Result]:
    """A malformed claim has the verdict `error`; a fault that touches every claim raises `ClaimError`."""
    text, document = _read_toml(path)

    def line_of(pattern: str) -> list[int]:
        matches = re.finditer(rf"^[ \t]*{pattern}", text, re.MULTILINE)
        return [text.count("\n", 0, match.start()) + 1 for match in matches]

    for key, value in document.items():
        try:
            _check_shared(key, value)
        except ClaimError as error:
            lines = line_of(rf"""[\[ "']*{re.escape(key)}["' \t]*[\]=.]""")
            raise ClaimError(f"{':'.join(map(str, [path, *lines[:1]]))}: {error}") from None
    tables = document.get("claim", [])
    if not tables:
        raise ClaimError(f"{path}: there are no claims; begin each with a line [[claim]]")
    lines = line_of(r"\[\[\s*claim\s*\]\]")
    sources = [f"{path}:{line}" for line in lines] if len(lines) == len(tables) else [str(path)] * len(tables)
    results: list[Result] = []
    first: dict[str, str] = {}
    for number, (table, source) in enumerate(zip(tables, sources, strict=True), start=1):
        result = replace(read_table(table, f"claim-{number}", document), source=source)
        if result.id in first:
            reason = f"the claim at {first[result.id]} has the same id; rename one"
            result = replace(result, verdict=Verdict.ERROR, reason=reason, claim=None)
        first.setdefault(result.id, source)
        results.append(result)
    return results


def read_table(table: Mapping[str, Any], default_id: str, shared: Mapping[str, Any] | None = None) -> Result:
    """One `[[claim]]`, under what its file shares."""
    shared = shared or {}
    claim_id, statement = str(table.get("id", "")).strip() or default_id, table.get("statement", "")
    note = str(table["note"]) if "note" in table else None
    try:
        for key in table:
            _require_known("key", key, _CLAIM_KEYS)
        if not isinstance(statement, str) or not statement.strip():
            raise ClaimError('the claim needs a statement in quotes, like statement = "x**2 >= 0"')
        expect = str(table.get("expect", Verdict.PROVED)).strip().lower()
        _require_known("verdict", expect, _EXPECTED)
        lists = {key: _texts(key, shared.get(key, [])) + _texts(key, table.get(key, [])) for key in _LISTS}
        claim = read_claim(statement, **lists, define=shared.get("define"))
    except ClaimError as error:
        return Result(
            id=claim_id, statement=str(statement), verdict=Verdict.ERROR, reason=str(error), note=note
        )
    return pending(claim, id=claim_id, expect=Verdict(expect), note=note)


def pending(claim: Claim, **known: Any) -> Result:
    return Result.of(claim, warnings=tuple(_warnings(claim)), **known)


def _read_toml(path: Path) -> tuple[str, dict[str, Any]]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ClaimError(f"{path}: the file is past the limit of {MAX_FILE_BYTES:,} bytes; split it")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ClaimError(f"cannot read {path}: {error.strerror}; name a claims file") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ClaimError(f"{path}:{line}: the text is not UTF-8; save the file as UTF-8") from None
    try:
        return text, tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        shown = text.split("\n")[line - 1][:120]
        raise ClaimError(f"{path}:{line}: not valid TOML: {error}; line {line} reads {shown!r}") from None


def _check_shared(key: str, value: Any) -> None:
    _require_known("key", key, _FILE_KEYS)
    if key in _LISTS:
        _texts(key, value)
    elif key == "claim":
        if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
            raise ClaimError("begin each claim with a line [[claim]], in double brackets")
    elif not isinstance(value, dict):
        raise ClaimError("definitions go under a line [define]")
    else:
        for head, body in value.items():
            if head in _CLAIM_KEYS:
                raise ClaimError(
                    f"{head} stands under [define]; move it above that line, or into a [[claim]]"
                )
            if not isinstance(body, str):
                raise ClaimError(f'the definition of {head} must be in quotes, like "q" = "p/(p - 1)"')


def _require_known(kind: str, word: str, known: Sequence[str]) -> None:
    if word not in known:
        guess = get_close_matches(word.strip().lower(), known, n=1)
        advice = f"did you mean {guess[0]}?" if guess else f"choose from {', '.join(known)}"
        raise ClaimError(f"unknown {kind} {word!r}; {advice}")


def _texts(key: str, value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        example = "x > 0" if key == "assume" else "x"
        raise ClaimError(f'{key} must list texts in quotes, like {key} = ["{example}"]')
    return items


def _warnings(claim: Claim) -> Iterator[str]:
    """Readings that are legal, but seldom what was meant."""
    indices = {term.args[0].name for term in subterms(claim.formula) if term.op == "sum"}
    free = {each.name for each in claim.variables}
    for name in sorted(free):
        if factors := _factors(name, (free | indices | {"pi"}) - {name}):
            yield f"{name} is read as one variable; write {'*'.join(factors)} for the product"
        if f"{name}'" in indices:
            yield f"a sum's index is renamed {name}', since a definition brings in another {name}"
    if variable("e") in set(claim.variables) - set(free_variables(*claim.assumptions)):
        yield "e is read as a variable; write exp(1) for Euler's number"


def _factors(name: str, others: set[str]) -> list[str] | None:
    """`name` as other names side by side."""
    spelt: dict[int, list[str]] = {0: []}
    for start in range(len(name)):
        for other in sorted(others) if start in spelt else ():
            if name.startswith(other, start):
                spelt.setdefault(start + len(other), [*spelt[start], other])
    return spelt.get(len(name))
