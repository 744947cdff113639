"""The check of the paper, for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from textwrap import fill, shorten
from typing import TYPE_CHECKING

from rich.text import Text

from proofs_checks.checking.results import Result, Verdict
from proofs_checks.paper.entries import Counterexample, Erratum, Theorem
from proofs_checks.paper.reports.wording import Failures, judgement, origins
from proofs_checks.report import terminal

if TYPE_CHECKING:
    from proofs_checks.paper.verification import Verification

_SCREEN = 80
_COLUMNS = {
    "proved": (Verdict.PROVED,),
    "refuted": (Verdict.REFUTED,),
    "undefined": (Verdict.UNDEFINED,),
    "unchecked": (Verdict.UNCHECKED,),
    "open": (Verdict.UNKNOWN, Verdict.VACUOUS, Verdict.ERROR),
}
_STYLES = {"proved": "green", "confirmed": "green", "unchecked": "dim", "consistent": "dim"}


def listing(verification: Verification) -> Text:
    """A line for each entry and each simulation. Errata and surprises come with their details."""
    text, section = Text(), None
    for each in verification.reviews:
        result, entry = each.result, each.entry
        if each.section != section:
            text.append(f"\n{(section := each.section)}\n", "bold")
        if not result.as_expected:
            text.append(terminal.listing([result]))
            continue
        origin = f": {entry.origin}" if isinstance(entry, Theorem) and entry.origin else ""
        text.append(_heading(result.verdict, f"{result.id} ({result.source}){origin}"))
        if isinstance(entry, Counterexample):
            remedy = f"{'Repair' if isinstance(entry, Erratum) else 'What holds'}: {entry.repair}"
            text.append(_indented([*findings(result), f"{judgement(entry)}. {entry.effect} {remedy}"]))
        elif result.reason or result.trusts:
            text.append(_indented(findings(result)))
    if verification.simulations:
        text.append("\nSimulations\n", "bold")
    for simulation in verification.simulations:
        for check in simulation.checks:
            observed = "never" if check.observed is None else f"{check.observed:.4g}"
            surprise = "" if check.as_expected else f" (expected {check.expect})"
            found = f"{check.name} {observed}, {check.claim} {check.bound:.4g}{surprise}"
            text.append(_heading(check.verdict, f"{simulation.id}: {found}"))
    return text


def summary(verification: Verification) -> Text:
    """At most 24 lines of 80 columns."""
    reviews = verification.reviews
    text = Text(f"{'':20}{''.join(f'{name:>11}' for name in _COLUMNS)}\n", end="")
    for section in dict.fromkeys(each.section for each in reviews):
        text.append(_row(section, [each.result for each in reviews if each.section == section]))
    text.append(_row("All", [each.result for each in reviews]) + "\n", "bold")
    for line in _conclusions(verification):
        text.append(fill(line, _SCREEN, subsequent_indent="  ", break_on_hyphens=False, max_lines=3) + "\n")
    if verification.as_expected:
        return text.append("All as expected. For any entry: hsgd explain ID", "bold green")
    surprises = [each.result.id for each in reviews if not each.result.as_expected]
    surprises += [str(each.id) for each in verification.simulations if not each.as_expected]
    named = ", ".join([*surprises, *filter(None, [verification.failure])])
    return text.append(shorten(f"NOT as expected: {named}", 2 * _SCREEN, break_on_hyphens=False), "bold red")


def findings(result: Result) -> list[str]:
    """What was found, without the claim itself."""
    return replace(result, statement="", assumptions=(), declarations=(), links=()).details()


def _conclusions(verification: Verification) -> Iterable[str]:
    reviews = verification.reviews
    if theorems := [each.entry for each in reviews if isinstance(each.entry, Theorem) and each.entry.origin]:
        proved = sum(each.result.verdict == Verdict.PROVED for each in reviews if each.entry.is_headline)
        yield (
            f"Theorems and lemmas, as reconstructed: {proved} of {len(theorems)} proved "
            f"({origins(theorems)}). The paper has {len(verification.numbered)} numbered results."
        )
    if trusting := [each.result.id for each in reviews if each.result.trusts]:
        yield f"Resting on a cited fact or on z3: {', '.join(trusting)}."
    found, sentences = Failures.confirmed(reviews), []
    if found.errata:
        lost = ", ".join(erratum.id for erratum in found.costly)
        sentences += [
            f"Errata in our copy of the text: {len(found.errata)} ({found.faults}).",
            f"Each has a repair. A rate changes in {lost}."
            if lost
            else "Each has a repair, and none changes a rate.",
        ]
    if found.errata or found.uncounted:
        yield " ".join([*sentences, found.uncounted])
    if checks := [check for simulation in verification.simulations for check in simulation.checks]:
        verdicts = Counter(check.verdict for check in checks)
        foreseen = sum(check.verdict == check.expect == "violated" for check in checks)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        remark = f" ({foreseen} against printed constants, as foreseen)" if foreseen else ""
        yield f"Checks by simulation: {tally}{remark}."


def _row(title: str, results: list[Result]) -> str:
    counts = (sum(result.verdict in verdicts for result in results) for verdicts in _COLUMNS.values())
    return f"{title:20}{''.join(f'{count:>11}' for count in counts)}\n"


def _heading(verdict: str, title: str) -> Text:
    return Text.assemble((f"{verdict:11}", _STYLES.get(verdict, "yellow")), f"{title}\n")


def _indented(lines: Iterable[str]) -> str:
    margin = " " * 13
    return "".join(fill(line, 110, initial_indent=margin, subsequent_indent=margin) + "\n" for line in lines)
