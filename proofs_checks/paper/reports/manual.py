"""The pages of the manual that restate the ledger: `python -m proofs_checks.paper.reports.manual FOLDER`.

They are made from the ledger's data and its witnesses, with no search and no replay.
"""

import re
import sys
from pathlib import Path

from proofs_checks.language.latex import to_latex
from proofs_checks.language.terms import Term
from proofs_checks.paper.contents import paper_ledger
from proofs_checks.paper.entries import Counterexample
from proofs_checks.paper.ledger import Ledger
from proofs_checks.paper.reports.notation import presented
from proofs_checks.paper.reports.terminal import findings
from proofs_checks.paper.reports.wording import ORIGINS, Failures, judgement, origins
from proofs_checks.paper.review import review
from proofs_checks.report.page import rendered


def pages(ledger: Ledger) -> dict[str, str]:
    """Each page's Markdown, by the name of its file."""
    theorems = [entry for entry in ledger.entries.values() if entry.is_headline]
    witnessed = [entry for entry in ledger.entries.values() if isinstance(entry, Counterexample)]
    failures = Failures.among(review(entry, ledger) for entry in witnessed)
    context = {"theorems": theorems, "failures": failures, "ledger": ledger, "presented": presented}
    context |= {"judgement": judgement, "origins": origins, "meanings": ORIGINS}
    return {
        name: rendered(
            f"{name}.jinja", __package__, **context, findings=findings, latex=_latex, literal=_literal
        )
        for name in ("theorems.md", "errata.md")
    }


def _latex(term: Term) -> str:
    return to_latex(term).replace(r"\operatorname", r"\mathrm")  # GitHub refuses the former.


def _literal(sentence: str) -> str:
    """Markdown that shows the sentence as it is. An underscore inside a word is safe."""
    return re.sub(r"[\\`*|$~]|<(?![ =])|(?<!\w)_|_(?!\w)|(?<=\])\(", r"\\\g<0>", sentence)


if __name__ == "__main__":
    for name, page in pages(paper_ledger()).items():
        Path(sys.argv[1], name).write_text(page, encoding="utf-8", newline="\n")
