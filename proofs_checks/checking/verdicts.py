"""Verdicts from evidence. Nothing here searches, and nothing here takes the evidence on trust.

A claim's evidence is a list with an item for each link, in plain JSON:

| Item | Verdict, if it stands |
|---|---|
| `{"proof": steps, "example": point}` | proved |
| `{"contradiction": steps}` | vacuous |
| `{"witness": point}` | refuted or undefined |
| `null` | unknown |
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from proofs_checks.checking.results import Result, Verdict, Witness
from proofs_checks.kernel.certificate import decode
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.evaluate import Point
from proofs_checks.kernel.witness import confirm, meets
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import FALSE, Term, free_variables
from proofs_checks.verify.solver import certify

_PRECEDENCE = (Verdict.UNDEFINED, Verdict.REFUTED, Verdict.VACUOUS, Verdict.UNKNOWN, Verdict.PROVED)
_FINDINGS = ("verdict", "witness", "left", "right", "subexpression", "reason", "survived", "hint")


def links_of(claim: Claim) -> list[Claim]:
    return [Claim((link,), claim.assumptions) for link in claim.links]


def contradiction(claim: Claim) -> Claim:
    """The claim that no point meets the assumptions."""
    return Claim((FALSE,), claim.assumptions)


def written(point: Point) -> Witness:
    def exactly(term: Term) -> str:
        """A fraction, since a decimal looks rounded."""
        return str(term.value) if term.op == "number" else to_text(term)

    values = {variable.name: point[variable] for variable in free_variables(*point)}
    return {
        name: tuple(map(exactly, value)) if isinstance(value, tuple) else exactly(value)
        for name, value in values.items()
    }


def judged(link: Claim, item: Any) -> Result:
    """The verdict on one link. Raises `ClaimError` unless the evidence stands."""
    match item:
        case {"witness": dict(witness), **others} if not others:
            return _at_point(link, _read_point(link, witness))
        case {"proof": steps, "example": dict(example), **others} if not others:
            if not meets(link.assumptions, _read_point(Claim((), link.assumptions), example)):
                raise ClaimError("its example does not meet the assumptions")
            return Result.of(link, verdict=Verdict.PROVED, trusts=_trusts(link, steps), evidence=[item])
        case {"contradiction": steps, **others} if not others:
            trusts, reason = _trusts(contradiction(link), steps), "no point meets the assumptions"
            return Result.of(link, verdict=Verdict.VACUOUS, trusts=trusts, reason=reason, evidence=[item])
    raise ClaimError("it holds neither a proof nor a witness")


def joined(pending: Result, links: Sequence[Result]) -> Result:
    """The result for a whole claim, from those of its links."""
    decisive = min(links, key=lambda link: _PRECEDENCE.index(link.verdict))
    findings = {name: getattr(decisive, name) for name in _FINDINGS}
    if decisive.trusts is not None:
        findings["trusts"] = tuple(sorted({name for link in links for name in link.trusts or ()}))
    if decisive.witness is not None and pending.claim is not None:
        findings["witness"] = {**_anywhere(pending.claim, decisive.witness), **decisive.witness}
    evidence = [item for link in links for item in link.evidence or [None]]
    return replace(
        pending,
        **findings,
        links=tuple(links) if len(links) > 1 else (),
        evidence=evidence if any(evidence) else None,
    )


def replayed(pending: Result, evidence: Any) -> Result:
    """Checks stored evidence. Where it is missing or does not stand, the verdict is unknown."""
    if pending.claim is None:
        return pending
    links = links_of(pending.claim)
    if not isinstance(evidence, list) or len(evidence) != len(links):
        return rejected(pending, "it does not have one item for each link")
    return joined(pending, [_replayed_link(link, item) for link, item in zip(links, evidence, strict=True)])


def at_witness(pending: Result, witness: Witness) -> Result:
    """The verdict that one point gives a claim."""
    links = () if pending.claim is None else pending.claim.links
    return replayed(pending, [{"witness": dict(witness)}] * len(links))


def rejected(pending: Result, why: object) -> Result:
    return replace(pending, verdict=Verdict.UNKNOWN, reason=f"the certificate was rejected: {why}")


def _replayed_link(link: Claim, item: Any) -> Result:
    if item is None:
        return Result.of(link, reason="the certificate has nothing for this link")
    try:
        return judged(link, item)
    except ClaimError as error:
        return rejected(Result.of(link), error)


def _trusts(claim: Claim, steps: Any) -> tuple[str, ...]:
    return tuple(sorted(certify(defined_and_true(claim.formula), decode(steps)).trusts))


def _at_point(link: Claim, point: Point) -> Result:
    finding, witness = confirm(link, point), written(point)
    if finding.status not in ("refuted", "undefined"):
        outcomes = {"holds": "the claim holds", "outside": "the assumptions fail"}
        raise ClaimError(f"{outcomes.get(finding.status, 'the claim cannot be decided')} at its witness")
    return Result.of(
        link,
        verdict=Verdict(finding.status),
        witness=witness,
        left=finding.left,
        right=finding.right,
        subexpression=None if finding.subterm is None else to_text(finding.subterm),
        evidence=[{"witness": witness}],
    )


def _read_point(claim: Claim, texts: dict[str, Any]) -> Point:
    def constant(text: object) -> Term:
        if not isinstance(text, str) or (term := parse(text)).free or not term.is_scalar:
            raise ClaimError(f"{text!r} is not a number in the claim language")
        return term

    values = {variable: texts[variable.name] for variable in claim.variables if variable.name in texts}
    return {
        variable: tuple(map(constant, value)) if isinstance(value, list | tuple) else constant(value)
        for variable, value in values.items()
    }


def _anywhere(claim: Claim, witness: Witness) -> Witness:
    """A value for every variable. Those that only other links mention are unconstrained, so any will do."""
    dimension = max((len(value) for value in witness.values() if isinstance(value, tuple)), default=1)
    return {variable.name: "1" if variable.is_scalar else ("1",) * dimension for variable in claim.variables}
