"""What is known about a claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from html import escape
from typing import Any

from proofs_checks.language.claims import Claim
from proofs_checks.language.printer import claim_to_text

Witness = Mapping[str, str | tuple[str, ...]]


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    UNCHECKED = "unchecked"
    ERROR = "error"


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """A claim and its verdict. A field that does not apply is None or empty.

    `statement` and `assumptions` are the claim as it was read. `left` and `right` are the values of the two
    sides at the `witness`. `links` has a result for each link of a chain, and `steps` one for each step of a
    `Proof`. A replay checks the `evidence`.
    """

    id: str = ""
    source: str | None = None
    statement: str
    assumptions: tuple[str, ...] = ()
    verdict: Verdict = Verdict.UNKNOWN
    expect: Verdict = Verdict.PROVED
    trusts: tuple[str, ...] | None = None
    assumes: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    repair: str | None = None
    witness: Witness | None = None
    left: str | None = None
    right: str | None = None
    subexpression: str | None = None
    reason: str | None = None
    survived: int | None = None
    hint: str | None = None
    warnings: tuple[str, ...] = ()
    note: str | None = None
    links: tuple[Result, ...] = ()
    steps: tuple[Result, ...] = ()
    seconds: float | None = None
    claim: Claim | None = None
    evidence: Any = None

    @staticmethod
    def of(claim: Claim, **known: Any) -> Result:
        """A claim that has not been checked yet."""
        statement, assumptions = claim_to_text(claim)
        return Result(**{"statement": statement, "assumptions": assumptions, "claim": claim, **known})

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expect

    @property
    def proof(self) -> str:
        """The proof in a few lines; empty unless the verdict rests on one."""
        from proofs_checks.checking.narration import proof_lines

        return "\n".join(proof_lines(self.claim, self.evidence))

    def to_json(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        del values["claim"], values["evidence"], values["steps"]
        values["links"] = tuple(link._link_json() for link in self.links)
        return {
            name: _as_json(value)
            for name, value in values.items()
            if value is not None and (value != () or name == "trusts")
        }

    def _link_json(self) -> dict[str, Any]:
        return {name: value for name, value in self.to_json().items() if name not in ("id", "expect")}

    def details(self) -> list[str]:
        """The lines below the heading. None of them can steer a terminal."""
        lines = self.statement.splitlines()
        if self.assumptions:
            lines.append(f"assuming {', '.join(self.assumptions)}")
        for link in self.links:
            lines += [f"{link.verdict}: {link.statement}", *(f"  {line}" for line in link._findings())]
        if not self.links:
            lines += self._findings()
        lines += [f"warning: {warning}" for warning in self.warnings]
        if self.note and not self.as_expected:
            lines += f"note: {self.note}".splitlines()
        return [inert(line) for line in lines]

    def _findings(self) -> Iterator[str]:
        if self.witness:
            yield "at " + ", ".join(f"{name} = {_written(value)}" for name, value in self.witness.items())
        if self.left is not None:
            yield f"the left side is {self.left} and the right side is {self.right}"
        if self.subexpression is not None:
            yield f"{self.subexpression} has no value"
        if self.trusts:
            yield f"trusts {', '.join(self.trusts)}"
        yield from (self.reason or "").splitlines()
        if self.hint is not None:
            yield f"hint: {self.hint}"

    @property
    def title(self) -> str:
        """What follows the verdict in the heading."""
        surprise = not self.as_expected and self.id != "" and self.verdict != Verdict.ERROR
        remarks = [f"expected {self.expect}"] if surprise else []
        remarks += [self.source] if self.source and not self.as_expected else []
        return inert(self.id + (f" ({'; '.join(remarks)})" if remarks else ""))

    def __repr__(self) -> str:
        heading = f"{self.verdict}  {self.title}".rstrip()
        return "\n  ".join([heading, *self.details()])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value; compare its verdict, or use assert_claim")


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return {name: _as_json(item) for name, item in value.items()}
    return [_as_json(item) for item in value] if isinstance(value, tuple | list) else value


def _written(value: str | tuple[str, ...]) -> str:
    return value if isinstance(value, str) else f"[{', '.join(value)}]"


def inert(line: str) -> str:
    """The line with its control characters spelt out."""
    return line if line.isprintable() else repr(line)[1:-1]
