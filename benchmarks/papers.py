"""How much of some LaTeX papers is read, and with --check what their links are found to be.

python benchmarks/papers.py FOLDER [--check SECONDS] [--only PATTERN]

Each file below FOLDER with a \\documentclass is a paper, and NAME.context.proof beside it is its context.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from time import process_time

from proofs_checks.checking.documents import check_document
from proofs_checks.language.document import Document
from proofs_checks.language.papers import read_paper


def only(document: Document, pattern: str) -> tuple[int, list[str]]:
    """Of the links in the files that match, how many were read, and why each other one was not."""
    links = [each for each in (*document.goals, *document.faults) if each.kind == "step"]
    links = [each for each in links if re.search(pattern, each.span.file)]
    reasons = [
        each.message.partition(";")[0].partition(", and ")[0] for each in links if each in document.faults
    ]
    return len(links) - len(reasons), reasons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", type=float, metavar="SECONDS", help="the time for each link")
    parser.add_argument("--only", default="", metavar="PATTERN", help="count the files that match")
    parser.add_argument("--no-context", action="store_true")
    options = parser.parse_args()
    total, unread = 0, Counter()
    for path in sorted(options.folder.rglob("*.tex")):
        if b"\\documentclass" not in path.read_bytes():
            continue
        context, start = path.with_suffix(".context.proof"), process_time()
        document = read_paper(path, context if context.exists() and not options.no_context else None)
        count, reasons = only(document, options.only)
        if count or reasons:
            print(f"{path}: {count} of {count + len(reasons)} links read, in {process_time() - start:.1f} s")
            total, unread = total + count, unread + Counter(reasons)
        if count and options.check:
            checked = check_document(path, options.check, document, is_fresh=True)
            print("  ", dict(Counter(str(result.verdict) for result in checked.results)))
            print("".join(f"   {each.source}: {each.verdict}\n" for each in checked.findings), end="")
    print(f"In all, {total} of {total + unread.total()} links were read. The others:")
    print("".join(f"{count:5} {reason}\n" for reason, count in unread.most_common(10)), end="")


if __name__ == "__main__":
    main()
