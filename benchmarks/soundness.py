"""The prover against the counterexample search on random claims: never may both succeed.

Run `python -m benchmarks.soundness [CLAIMS [FIRST_SEED]]` from the repository's root.
"""

import sys
from functools import partial
from time import monotonic

from rich.progress import Progress

from proofs_checks.checking.workers import run_all
from tests.search.random_claims import trials

BATCH = 25
PROVER_STEPS = 60
LEAST_SHARE = 0.3


def main(count: int = 10_000, first_seed: int = 0) -> int:
    start = monotonic()
    seeds = range(first_seed, first_seed + -(-count // BATCH))
    with Progress(transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("claims", total=len(seeds))
        jobs = [partial(trials, seed, BATCH, PROVER_STEPS) for seed in seeds]
        endings = run_all(jobs, 120, partial(progress.advance, task))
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
        f"{len(done)} claims ({sum(t.is_mutant for t in done)} mutants) in {monotonic() - start:.0f} s: "
        f"{proved:.1%} proved, {refuted:.1%} refuted or undefined, {len(unsound)} both"
    )
    return int(bool(faults or unsound) or min(proved, refuted) < LEAST_SHARE)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
