"""`hsgd check`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hsgd_cli.common import BAD_INPUT, INTERRUPTED, Html, Json, UsageError, print_json, printable, progress
from hsgd_files import OutputFile

if TYPE_CHECKING:
    from proofs_checks import Result
    from proofs_checks.checking.documents import Checked

Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="The time for each claim, or each line of a proof.")
]
Context = Annotated[
    Path | None, typer.Option("--context", metavar="FILE.proof", help="What the prose of a paper leaves out.")
]
ShowProof = Annotated[bool, typer.Option("--proof", help="Show each proof.")]


def check(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Claims files, proof documents and papers.", show_default=False
        ),
    ] = None,
    statements: Annotated[
        list[str] | None, typer.Option("-e", "--statement", metavar="STATEMENT", help="A claim to check.")
    ] = None,
    assume: Annotated[
        list[str] | None, typer.Option("-a", "--assume", metavar="ASSUMPTION", help="An assumption of -e.")
    ] = None,
    vectors: Annotated[
        list[str] | None, typer.Option("--vectors", metavar="NAMES", help="The vectors of -e, like v,w.")
    ] = None,
    integers: Annotated[
        list[str] | None, typer.Option("--integers", metavar="NAMES", help="The integers of -e, like n,T.")
    ] = None,
    random: Annotated[
        list[str] | None, typer.Option("--random", metavar="NAMES", help="The random names of -e, like X,Y.")
    ] = None,
    functions: Annotated[
        list[str] | None, typer.Option("--functions", metavar="NAMES", help="The unknown functions of -e.")
    ] = None,
    context: Context = None,
    draft: Annotated[
        Path | None,
        typer.Option(metavar="FILE.proof", help="Write what was read in a paper, as a new context."),
    ] = None,
    timeout: Timeout = 10,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write certificates and witnesses, for hsgd replay.")
    ] = None,
    best: Annotated[
        str | None, typer.Option(metavar="NAME", help="Find the sharpest value of this constant.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Search anew, and use nothing from the cache.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
    proof: ShowProof = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Print only file:line: message, for editors.")
    ] = False,
    html: Html = None,
    as_json: Json = False,
) -> None:
    """Prove or refute your own claims, or each line of a proof."""
    if not files and not statements:
        raise UsageError('there is nothing to check; name a file, or give a claim like -e "x**2 >= 0"')
    if (assume or vectors or integers or random or functions) and not statements:
        raise UsageError("-a and the lists of names, such as --vectors, belong to -e; a file states its own")
    if html and (
        html.suffix.lower() in (".toml", ".proof", ".tex") or html.resolve() in map(Path.resolve, files or ())
    ):
        raise UsageError(f"--html would write over the source file {html}; name a page, like report.html")
    if best and save:
        raise UsageError(f"--save keeps proofs of claims as they stand; put the value for {best} in first")
    if watch and not files:
        raise UsageError("--watch needs a file to watch")
    papers = [file for file in files or () if file.suffix.lower() == ".tex"]
    if (context or draft) and not papers:
        raise UsageError("--context and --draft belong to a .tex file; a proof document uses Include")
    if draft:
        _write_draft(papers, draft)
        return
    shared = {
        "assume": assume,
        "vectors": vectors,
        "integers": integers,
        "random": random,
        "functions": functions,
    }
    options = {key: texts or [] for key, texts in shared.items()}
    run = _Run(
        files or [],
        statements or [],
        options,
        timeout,
        best,
        save,
        html,
        fresh,
        proof,
        as_json,
        context,
        brief,
    )
    raise typer.Exit(run.watch() if watch else run.once())


def _write_draft(papers: Sequence[Path], draft: Path) -> None:
    from proofs_checks.language.papers import draft_context

    if len(papers) > 1:
        raise UsageError("--draft takes one paper")
    if draft.exists():
        raise UsageError(f"--draft would write over {draft}; name a new file")
    OutputFile(draft).write(draft_context(papers[0]))
    print(printable(f"Wrote {draft}. Complete it, and then run: hsgd check {papers[0]} --context {draft}"))


@dataclass
class _Run:
    files: Sequence[Path]
    statements: Sequence[str]
    options: Mapping[str, Sequence[str]]
    timeout: float
    best: str | None
    save: Path | None
    html: Path | None
    fresh: bool
    proof: bool
    as_json: bool
    context: Path | None
    brief: bool
    sources: set[Path] = field(default_factory=set)  # the files that the last check read

    def once(self) -> int:
        """Checks and prints all, and returns the exit status. What is finished survives Ctrl-C."""
        from proofs_checks.checking import certificates, documents
        from proofs_checks.checking.claims import check_all
        from proofs_checks.checking.reading import read_file, read_statements

        read = {
            file: documents.read(file, self.context) for file in self.files if documents.is_document(file)
        }
        read = {file: each.seeking(self.best) if self.best else each for file, each in read.items()}
        results = [pending for file in self.files if file not in read for pending in read_file(file)]
        results += read_statements(self.statements, self.options, first=len(results) + 1)
        if self.save is not None:
            certificates.prepare(self.save)
        page = OutputFile(self.html) if self.html else None
        pendings, checked, status = [*results], [], None
        results = [replace(each, reason=each.reason or "the check was interrupted") for each in results]
        unsaved: list[OSError] = []

        def saving(write: Callable[[Path], object]) -> None:
            try:
                if self.save is not None:
                    write(self.save)
            except OSError as error:
                unsaved.append(error)

        def keep(place: int, result: Result) -> None:
            results[place] = result
            advance()
            if result.evidence is not None:
                saving(partial(certificates.save, result))

        try:
            total = len(pendings) + sum(len(document.goals) for document in read.values())
            with progress("Checking", total) as advance:
                check_all(pendings, self.timeout, keep, best=self.best)
                for file, document in read.items():
                    checked.append(
                        documents.check_document(file, self.timeout, document, self.fresh, advance)
                    )
                    self.sources |= set(map(Path, checked[-1].sources))
                    saving(checked[-1].save)
        except KeyboardInterrupt:
            status = INTERRUPTED
        shown = report(results, checked, self.proof, self.as_json, self.brief)
        if page:
            from proofs_checks.report.page import checked_page

            page.write(checked_page(results, checked, self.timeout))
        if unsaved:
            raise unsaved[0]
        return status or shown

    def watch(self) -> int:
        """Editors often save by replacing a file, so it is the folders that are watched."""
        from watchfiles import watch

        from proofs_checks import ClaimError

        def is_source(change: object, path: str) -> bool:
            return Path(path).resolve() in {
                each.resolve() for each in (*self.files, *self.sources, *filter(None, [self.context]))
            }

        def stamps() -> list[int]:
            return [each.stat().st_mtime_ns if each.exists() else 0 for each in self.files]

        changes = watch(*{file.resolve().parent for file in self.files}, watch_filter=is_source)
        while True:
            before = stamps()
            try:
                if self.once() == INTERRUPTED:
                    return INTERRUPTED
            except ClaimError as error:
                print(f"error: {printable(str(error))}", file=sys.stderr)
            self.fresh = False
            sys.stdout.flush()
            print("Watching for changes; Ctrl-C stops.", file=sys.stderr)
            if stamps() == before:
                next(changes)


def report(
    results: Sequence[Result], documents: Sequence[Checked], proof: bool, as_json: bool, brief: bool = False
) -> int:
    """Prints the results, and returns the exit status that they call for."""
    everything = [*results, *(result for document in documents for result in document.results)]
    if as_json:
        claims = [result.to_json() | ({"proof": result.proof} if proof else {}) for result in everything]
        print_json({"claims": claims})
    elif brief:
        from proofs_checks.report.referee import one_line

        sys.stdout.writelines(f"{one_line(result)}\n" for result in everything if not result.as_expected)
    else:
        from rich.console import Console

        from proofs_checks.report.referee import paper_listing
        from proofs_checks.report.terminal import document_listing, listing, summary

        text = listing(results, proof)
        for document in documents:
            shown = paper_listing if document.is_paper else document_listing
            text.append("\n" if text else "").append(shown(document, proof))
        Console(soft_wrap=True).print(text.append(f"\n{summary(everything)}"))
    if any(result.verdict == "error" for result in everything):
        return BAD_INPUT
    return int(not all(result.as_expected for result in everything))
