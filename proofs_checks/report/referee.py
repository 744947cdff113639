"""A checked paper for a terminal or an editor: its reading, then its findings, then its other links."""

import re
from collections.abc import Iterable

from rich.text import Text

from proofs_checks.checking.documents import Checked
from proofs_checks.checking.results import Result, Verdict, inert
from proofs_checks.language.tex.setting import PARTLY_READ
from proofs_checks.report.terminal import verdict_style


def paper_listing(checked: Checked, proofs: bool = False) -> Text:
    text = Text().append(f"{inert(str(checked.path))} was read as follows.\n", "bold")
    text.append(_indented(checked.reading))
    if checked.skipped:
        text.append("\nThese were not read, or were guessed.\n", "bold").append(_indented(checked.skipped))
    for heading, results in checked.parts:
        text.append(f"\n{heading}.\n", "bold")
        for result in results:
            text.append(f"{inert(str(result.source))}: ").append(result.verdict, verdict_style(result))
            text.append(f": {inert(result.statement)}\n")
            is_quiet = result.verdict == Verdict.PROVED and not result.trusts
            text.append(
                _indented([*(() if is_quiet else remarks(result)), *result.proof.splitlines() * proofs], 4)
            )
    return text


def one_line(result: Result) -> str:
    """`file:line: message`, which editors and CI can jump to."""
    said = (line.removeprefix(f"line {result.line}: ") for line in (result.statement, *remarks(result)))
    parts = (result.source or result.id, result.verdict, "; ".join(filter(None, said)))
    return inert(" ".join(": ".join(parts).split()))


def remarks(result: Result) -> list[str]:
    """Its findings. The sentences that were read for their formulas are listed above, so here by place."""
    found = [(line, line.partition(f" {PARTLY_READ}: ")) for line in result.findings()]
    places = dict.fromkeys(place for _, (place, is_partly, _) in found if is_partly)
    if len(places) < 2:
        return [line for line, _ in found]
    rest = [line for line, (_, is_partly, _) in found if not is_partly]
    more = [line for line in rest if re.fullmatch(r"and \d+ more", line)]
    folded = " ".join([f"only the formulas were read at {', '.join(places)}", *more])
    return [*(line for line in rest if line not in more), folded]


def _indented(lines: Iterable[str], width: int = 2) -> str:
    return "".join(f"{'':{width}}{inert(line)}\n" for line in lines)
