"""Stores the library's certificates: `python -m proofs_checks.lemmas [TOPIC ...]`."""

import sys
from argparse import ArgumentParser
from functools import partial

from proofs_checks.checking.settling import Effort, Settling
from proofs_checks.checking.workers import Crew
from proofs_checks.lemmas.library import TOPICS, document, library
from proofs_checks.verify.verdicts import Verdict

parser = ArgumentParser(description="Find a proof of each line whose certificate is missing or rejected.")
parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
parser.add_argument("--timeout", type=float, default=30, help="processor seconds for each line")
arguments = parser.parse_args()
if unknown := set(arguments.topics) - set(TOPICS):
    parser.error(f"there is no document {min(unknown)!r}")

status, effort = 0, Effort(seconds=arguments.timeout, on_processor=True)
for topic in (topic for topic in TOPICS if topic in arguments.topics or not arguments.topics):
    read, store = document(topic)
    known = {goal: store.evidence(goal) for goal in read.goals}
    outcomes = Settling(read, known, effort, Crew(), library=partial(library, topic)).outcomes()
    for goal in read.goals:
        store.keep(goal, outcomes[goal].evidence)
        if (verdict := outcomes[goal].judgement.verdict) != Verdict.PROVED:
            print(f"{goal.span}: {verdict}: {outcomes[goal].reason or goal.text}", flush=True)
            status = 1
    store.save(read.goals)
sys.exit(status)
