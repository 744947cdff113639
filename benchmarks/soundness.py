"""The prover against the search for counterexamples, on random claims and documents: never may both succeed.

Run `python -m benchmarks.soundness [CLAIMS [LINES [FIRST_SEED [FOLDER ...]]]]` from the repository's root.
The folders hold true documents, whose lines are changed in place of those in tests/search/slips.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from rich.progress import Progress

from proofs_checks.checking.workers import run_all
from tests.search import random_claims, random_documents

BATCH = 25
PROVER_STEPS = 60
LINE_SECONDS, INSTANCE_STEPS = 0.6, 100
LEAST_SHARES = {"claims": 0.3, "lines": 0.1}  # A side that seldom succeeds would test nothing.


def is_sound(kind: str, seeds: range, job: Callable[[int], Iterator[Sequence[Any]]]) -> bool:
    start = monotonic()
    with Progress(transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task(kind, total=len(seeds))
        endings = run_all([partial(job, seed) for seed in seeds], 600, partial(progress.advance, task))
    done = [trial for ending in endings for trial in ending.value or []]
    faults = [f"seed {seed} {end.failure}" for seed, end in zip(seeds, endings, strict=True) if end.failure]
    unsound = [
        f"UNSOUND: {t.text} is proved, yet fails at {t.witness}" for t in done if t.proved and t.refuted
    ]
    proved, refuted = (
        sum(getattr(t, verdict) for t in done) / len(done) for verdict in ("proved", "refuted")
    )
    print(*faults, *unsound, sep="\n", end="\n" if faults or unsound else "")
    print(
        f"{len(done)} {kind} in {monotonic() - start:.0f} s: "
        f"{proved:.1%} proved, {refuted:.1%} refuted or undefined, {len(unsound)} both"
    )
    return not faults and not unsound and min(proved, refuted) >= LEAST_SHARES[kind]


def main(claims: int = 10_000, lines: int = 500, first_seed: int = 0, *folders: Path) -> int:
    jobs = {
        "claims": (claims, partial(random_claims.trials, count=BATCH, steps=PROVER_STEPS)),
        "lines": (
            lines,
            partial(
                random_documents.trials,
                count=BATCH,
                seconds=LINE_SECONDS,
                steps=INSTANCE_STEPS,
                folders=folders,
            ),
        ),
    }
    outcomes = [
        is_sound(kind, range(first_seed, first_seed + -(-count // BATCH)), job)
        for kind, (count, job) in jobs.items()
        if count
    ]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:4]), *map(Path, sys.argv[4:])))  # type: ignore[arg-type]
