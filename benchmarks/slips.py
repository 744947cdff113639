"""How many planted slips get a counterexample, and how soon.

Run `python -m benchmarks.slips [SECONDS]` from the repository's root.
"""

import sys
from statistics import median
from time import process_time

from proofs_checks.search.instances.finder import Finder
from proofs_checks.verify.verdicts import Checker, Verdict
from tests.search.random_documents import SLIPS, lines_of


def main(seconds: float = 3) -> None:
    slips = [line for path in sorted(SLIPS.glob("*.proof")) for line in lines_of(path, slips=True)]
    times = []
    for line in slips:
        start = process_time()
        witness = Finder(line).witness(seconds)
        spent = process_time() - start
        if witness and Checker({line: witness.written("witness")}).judge(line).verdict == Verdict.REFUTED:
            times.append(spent)
        else:
            print(f"missed {line.span}")
    quick = sum(spent <= 1 for spent in times)
    print(f"{len(times)} of {len(slips)} refuted, {quick} within 1 s; median {median(times):.2f} s")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
