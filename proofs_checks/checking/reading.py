"""Claims, and files of claims, as results that are yet to be checked."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from proofs_checks.checking.results import Result, Verdict
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.files import file_text
from proofs_checks.language.names import canonical, names_in
from proofs_checks.language.parser import read_claim, refuse_misspelt
from proofs_checks.language.scope import Scope, listed
from proofs_checks.language.terms import INDEXED, Sort, free_variables, subterms, variable

_LISTS = ("assume", "vectors", "integers", "random", "functions")
_FILE_KEYS = ("claim", "define", *_LISTS)
_CLAIM_KEYS = ("id", "statement", "expect", "note", *_LISTS)
_EXPECTED = (Verdict.PROVED, Verdict.REFUTED, Verdict.UNDEFINED, Verdict.VACUOUS, Verdict.UNKNOWN)


def read_file(path: Path) -> list[Result]:
    """A malformed claim has the verdict `error`; a fault that touches every claim raises `ClaimError`."""
    text, document = _read_toml(path)

    def line_of(pattern: str) -> list[int]:
        begins = re.compile(rf"[ \t]*{pattern}").match
        return [number for number, line in enumerate(text.split("\n"), start=1) if begins(line)]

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
    shared = _Shared(document, tables)
    results: list[Result] = []
    first: dict[str, str] = {}
    for number, (table, source) in enumerate(zip(tables, sources, strict=True), start=1):
        result = shared.read(table, f"claim-{number}", source)
        if result.id in first:
            reason = f"the claim at {first[result.id]} has the same id; rename one"
            result = replace(result, verdict=Verdict.ERROR, reason=reason, claim=None)
        first.setdefault(result.id, source)
        results.append(result)
    return results


def read_statements(statements: Sequence[str], options: Mapping[str, Any], first: int = 1) -> list[Result]:
    """The claims of a command line, numbered from `first`. `options` has the keys of a claims file."""
    tables = [{"statement": statement} for statement in statements]
    shared = _Shared(options, tables, may_be_idle=False)
    return [shared.read(table, f"claim-{number}") for number, table in enumerate(tables, start=first)]


class _Shared:
    """What some claims have in common. A file may keep declarations that none of its claims needs."""

    def __init__(
        self, keys: Mapping[str, Any], tables: Sequence[Mapping[str, Any]], may_be_idle: bool = True
    ) -> None:
        self._keys, self._may_be_idle = keys, may_be_idle
        self._lists = {key: _texts(key, keys.get(key, [])) for key in _LISTS}
        self._tables = tables

    @cached_property
    def _scope(self) -> Scope:
        vectors, integers = self._lists["vectors"], self._lists["integers"]
        return Scope().extend(vectors=vectors, integers=integers, define=self._keys.get("define"))

    @cached_property
    def _in_common(self) -> set[str]:
        """The names in the shared assumptions and definitions."""
        return names_in(" ".join([*self._lists["assume"], *self._keys.get("define", {}).values()]))

    @cached_property
    def _used(self) -> set[str]:
        return self._in_common | _names(*self._tables)

    @cached_property
    def _unused(self) -> list[str]:
        names = self._scope.names
        return [name for name in names if not names[name].parameters and canonical(name) not in self._used]

    def read(self, table: Mapping[str, Any], default_id: str, source: str | None = None) -> Result:
        statement = table.get("statement", "")
        known: dict[str, Any] = {
            "id": str(table.get("id", "")).strip() or default_id,
            "note": str(table["note"]) if "note" in table else None,
            "source": source,
        }
        try:
            for key in table:
                _require_known("key", key, _CLAIM_KEYS)
            if not isinstance(statement, str) or not statement.strip():
                raise ClaimError('the claim needs a statement in quotes, like statement = "x**2 >= 0"')
            expect = str(table.get("expect", Verdict.PROVED)).strip().lower()
            _require_known("verdict", expect, _EXPECTED)
            return pending(self._claim(statement, table), expect=Verdict(expect), **known)
        except ClaimError as error:
            return Result(statement=str(statement), verdict=Verdict.ERROR, reason=str(error), **known)

    def _claim(self, statement: str, table: Mapping[str, Any]) -> Claim:
        own = {key: _texts(key, table.get(key, [])) for key in _LISTS}
        assume, random, functions = (self._lists[key] + own[key] for key in ("assume", "random", "functions"))
        claim = read_claim(
            statement,
            assume,
            own["vectors"],
            own["integers"],
            random=random,
            functions=functions,
            shared=self._scope,
        )
        refuse_misspelt(self._unused, {each.name for each in claim.variables if each.sort == Sort.REAL})
        for key in ("vectors", "integers"):
            names = listed(own[key] if self._may_be_idle else self._lists[key])
            if names and any(each.sort == Sort.REAL for each in claim.variables):
                used = _names(table) if self._may_be_idle else self._used
                if not any(name in used or name in self._in_common for name in map(canonical, names)):
                    raise ClaimError(
                        f"{key} lists {', '.join(names)}, which the claim never uses; list its own names"
                    )
        return claim


def _names(*tables: Mapping[str, Any]) -> set[str]:
    """The names in the statements and assumptions of tables, which may be malformed."""
    values = [table.get(key, "") for table in tables for key in ("statement", "assume")]
    texts = [text for value in values for text in (value if isinstance(value, list) else [value])]
    return names_in(" ".join(map(str, texts)))


def pending(claim: Claim, **known: Any) -> Result:
    return Result.of(claim, warnings=tuple(_warnings(claim)), **known)


def _read_toml(path: Path) -> tuple[str, dict[str, Any]]:
    text = file_text(path)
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
    """Readings that are legal, but may surprise."""
    free = {each.name for each in claim.variables}
    for index in sorted({term.args[0].name for term in subterms(claim.formula) if term.op in INDEXED}):
        if index.endswith("'") and index[:-1] in free:
            yield f"a sum's index is renamed {index}, since a definition brings in another {index[:-1]}"
    if "e" in free and variable("e") not in free_variables(*claim.assumptions):
        yield "e is read as a variable; write exp(1) for Euler's number"
