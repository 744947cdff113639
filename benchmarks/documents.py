"""Checks each document of a folder as `hsgd check` does, and compares the verdicts with its `expected.toml`.

Run `python -m benchmarks.documents [FOLDER ...]` from the repository's root.
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path
from time import monotonic
from typing import Any

from proofs_checks import check_file

REFERENCE = Path(__file__).parent.parent / "tests" / "reference"
ACCEPTED, REJECTED = ("proved", "follows"), ("refuted", "undefined", "vacuous")


def measure(folder: Path, expected: dict[str, Any]) -> Counter[str]:
    slips, doubtful = expected.get("slips", []), expected.get("also_false", [])
    start = monotonic()
    results = check_file(folder / expected["file"])
    seconds = monotonic() - start
    true = [each for each in results if each.line not in (*slips, *doubtful)]
    false = [each for each in results if each.line in slips]
    missed = [each for each in true if each.verdict not in ACCEPTED]
    missed += [each for each in false if each.verdict != "refuted"]
    lines = " ".join(f"{each.line}:{each.verdict}" for each in missed)
    print(f"{expected['file']:36}{len(results):4} links{seconds:7.1f} s  {lines}", flush=True)
    return Counter(
        links=len(true),
        accepted=sum(each.verdict in ACCEPTED for each in true),
        proofs=not slips,
        whole=not slips and all(each.verdict == "proved" for each in results),
        slips=len(false),
        refuted=sum(each.verdict == "refuted" for each in false),
        wrong=sum(e.verdict in REJECTED for e in true) + sum(e.verdict == "proved" for e in false),
    )


def main(folders: list[Path]) -> int:
    wrong = 0
    for folder in folders:
        documents = tomllib.loads((folder / "expected.toml").read_text("utf-8"))["document"]
        total = sum((measure(folder, each) for each in documents), Counter[str]())
        print(
            f"{folder.name}: {total['accepted']} of {total['links']} true links proved or following, "
            f"{total['whole']} of {total['proofs']} true proofs wholly proved, "
            f"{total['refuted']} of {total['slips']} slips refuted, {total['wrong']} wrong verdicts"
        )
        wrong += total["wrong"]
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main([*map(Path, sys.argv[1:])] or [REFERENCE / "proofs", REFERENCE / "fresh_proofs"]))
