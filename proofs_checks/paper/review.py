"""The verdict on one entry. It comes from the kernel; `expect` and the id are only copied into the result."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import sympy

from hsgd_theory.balls import ball
from hsgd_theory.evaluate import refined
from hsgd_theory.exact import exact
from proofs_checks.checking.results import Result, Verdict, Witness
from proofs_checks.checking.verdicts import at_witness, written
from proofs_checks.kernel.enclose import holds_on_box
from proofs_checks.language.claims import Claim
from proofs_checks.language.parser import parse
from proofs_checks.language.terms import negate, substitute, variable
from proofs_checks.paper.entries import Counterexample, Entry, Erratum, Remark, Statement, Theorem, Unchecked
from proofs_checks.paper.ledger import Ledger

Search = Literal["never", "missing", "all"]
SECONDS_PER_STEP = 30
# About a second. A count of rounds, unlike a time, gives the same verdict on every machine.
HUNT_ROUNDS = 20


@dataclass(frozen=True, repr=False)
class Review:
    """An entry with its verdict. `family` has a result for each further witness of a counterexample."""

    entry: Entry
    section: str
    result: Result
    family: tuple[Result, ...] = ()

    def to_json(self) -> dict[str, Any]:
        document = self.result.to_json() | {"section": self.section, "says": self.entry.says}
        match self.entry:
            case Erratum(fault=fault, rate_survives=survives, effect=effect, inherits=inherits):
                document |= {"fault": fault, "rate_survives": survives, "effect": effect}
                document |= {"inherits": inherits} if inherits else {}
            case Remark(effect=effect):
                document |= {"remark": True, "effect": effect}
            case Theorem(origin=origin) if origin:
                document["origin"] = origin
        if self.family:
            shown = ("verdict", "witness", "left", "right")
            document["family"] = [{key: each.to_json().get(key) for key in shown} for each in self.family]
        return document

    def __repr__(self) -> str:
        return repr(self.result)


def review(entry: Entry, ledger: Ledger, search: Search = "never") -> Review:
    """`search` says for which steps a proof is sought, and not replayed from the stored certificates."""
    result, *family = results_of(entry, ledger, search)
    return Review(entry, ledger.section_of[entry.id], result, tuple(family))


def results_of(entry: Entry, ledger: Ledger, search: Search) -> list[Result]:
    """The entry's result, and then one for each further witness."""
    match entry:
        case Unchecked():
            unchecked = Verdict.UNCHECKED
            return [replace(unsettled(entry, entry.reason), verdict=unchecked, expect=unchecked)]
        case Counterexample():
            first, *family = results = [_at(entry, witness) for witness in entry.witnesses]
            if any(result.verdict != first.verdict for result in family):
                reasons = [result.reason for result in results if result.reason]
                first = replace(_pending(entry), reason="; ".join(["its witnesses disagree", *reasons]))
            return [replace(first, repair=entry.repair), *family]
        case Theorem():
            return [_checked(entry, ledger, search, entry.seeds)]
        case Statement():
            read = _pending(entry)
            result = replace(
                _checked(entry, ledger, search),
                statement=read.statement,
                assumptions=read.assumptions,
                assumes=(),
            )
            is_open = result.verdict == Verdict.UNKNOWN and not (entry.functions or entry.random)
            return [_hunted(read, entry.claim, result) if is_open else result]
    raise TypeError(f"{entry.id} is of no known kind")


def unsettled(entry: Entry, reason: str) -> Result:
    return Result(id=entry.id, source=entry.source, statement=entry.says, reason=reason)


def _pending(entry: Statement | Counterexample) -> Result:
    return Result.of(entry.claim, id=entry.id, source=entry.source, expect=Verdict(entry.expect))


def _checked(
    entry: Statement | Theorem, ledger: Ledger, search: Search, seeds: Mapping[str, str] | None = None
) -> Result:
    result = entry.line.check(entry.instance, seeds=seeds, search=search, timeout=SECONDS_PER_STEP)
    if result.verdict == Verdict.PROVED and (doubt := _numerical_doubt(entry)):
        result = replace(
            result, verdict=Verdict.UNKNOWN, trusts=None, reason=f"every step holds, but {doubt}"
        )
    return replace(
        result, id=entry.id, source=entry.source, expect=Verdict(entry.expect), uses=ledger.uses(entry.line)
    )


def _numerical_doubt(entry: Statement | Theorem) -> str | None:
    """The kernel takes a cited fact on trust, so it is tested here by an independent route."""
    models = entry.models if isinstance(entry, Theorem) else ()
    if not models and all(line.kind != "cited" for line in entry.line.ancestry()):
        return None
    from proofs_checks.paper.numerics.trials import doubt

    return doubt(entry.line, models)


def _hunted(pending: Result, claim: Claim, unproved: Result) -> Result:
    """A claim without a proof is refuted, or else says how many points it survived."""
    from proofs_checks.search.counterexample import Hunt

    outcome = Hunt(claim).run(rounds=HUNT_ROUNDS)
    if outcome.finding is not None:
        return at_witness(pending, written(outcome.finding.point))
    reason = f"{unproved.reason}; {outcome.survived:,} points survived"
    return replace(unproved, reason=reason, survived=outcome.survived)


def measure(entry: Counterexample, witness: Witness) -> dict[str, tuple[Fraction, Fraction]]:
    """Rational bounds on each measured quantity."""

    def enclosure(quantity: sympy.Expr) -> tuple[Fraction, Fraction]:
        values = {symbol.name: exact(symbol.name, witness[symbol.name]) for symbol in quantity.free_symbols}
        found = refined(lambda: ball(quantity, values), values)
        middle, radius = (
            int(m) * Fraction(2) ** int(e) for m, e in (found.mid().man_exp(), found.rad().man_exp())
        )
        return middle - radius, middle + radius

    return {name: enclosure(quantity) for name, quantity in entry.measured.items()}


def _at(entry: Counterexample, witness: Witness) -> Result:
    pending = _pending(entry)
    if not entry.measured:
        return at_witness(pending, witness)
    bounds = measure(entry, witness)
    result = at_witness(pending, {**witness, **{name: f"{low}" for name, (low, _) in bounds.items()}})
    # The true value lies somewhere between the bounds, so the claim must fail at each point between them.
    point = {entry.scope.variable(name): parse(str(value)) for name, value in witness.items()}
    box = {variable(name): ends for name, ends in bounds.items()}
    conditions = (*entry.claim.assumptions, *map(negate, entry.claim.links))
    if not all(holds_on_box(substitute(condition, point), box) for condition in conditions):
        return replace(pending, reason="the claim does not fail for every value that Arb leaves possible")
    definitions = tuple(f"{name} == {quantity}" for name, quantity in entry.measured.items())
    return replace(result, witness=witness, assumptions=(*definitions, *result.assumptions), evidence=None)
