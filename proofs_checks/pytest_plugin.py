"""Collects `*.claims.toml` and `*.proof` files, as a test for each claim or line.

The checker loads only once such a file is found.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from proofs_checks import Result


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("claim_timeout", "seconds for each claim, or each line of a proof document", default="10")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.suffix == ".proof":
        return ProofFile.from_parent(parent, path=file_path)
    is_claims = file_path.name.endswith(".claims.toml")
    return ClaimsFile.from_parent(parent, path=file_path) if is_claims else None


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        from proofs_checks import ClaimError
        from proofs_checks.checking.reading import read_file

        try:
            pendings = read_file(self.path)
        except ClaimError as error:
            raise self.CollectError(str(error)) from None
        for pending in pendings:
            name = pending.id if pending.id.isprintable() else repr(pending.id)
            yield ClaimItem.from_parent(self, name=name, pending=pending)


class ClaimItem(pytest.Item):
    def __init__(self, *, pending: Result, **node: Any) -> None:
        super().__init__(**node)
        self.pending = pending

    def runtest(self) -> None:
        from proofs_checks.checking.claims import check_all

        timeout = float(self.config.getini("claim_timeout"))
        (result,) = check_all([self.pending], timeout, hints=self.pending.expect != "refuted")
        if not result.as_expected:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


class ProofFile(pytest.File):
    def collect(self) -> Iterator[LineItem]:
        from proofs_checks import ClaimError
        from proofs_checks.checking.documents import read

        try:
            document = read(self.path)
        except ClaimError as error:
            raise self.CollectError(str(error)) from None
        for name in (each.name for lines in (document.faults, document.goals) for each in lines):
            yield LineItem.from_parent(self, name=name if name.isprintable() else repr(name), line_id=name)

    @cached_property
    def results(self) -> dict[str, Result]:
        """The lines rest on each other, so the first test that runs checks them all."""
        from proofs_checks.checking.documents import check_document

        checked = check_document(self.path, float(self.config.getini("claim_timeout")))
        return {result.id: result for result in checked.results}


class LineItem(pytest.Item):
    parent: ProofFile

    def __init__(self, *, line_id: str, **node: Any) -> None:
        super().__init__(**node)
        self.line_id = line_id

    def runtest(self) -> None:
        if not (result := self.parent.results[self.line_id]).as_expected:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
