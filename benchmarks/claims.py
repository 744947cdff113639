"""The time that `hsgd check` takes for each claim of a file, beside that of another checkout.

    git worktree add ../release 1d057de
    pip install lark  # which that release needs
    python benchmarks/claims.py tests/reference/claims.toml ../release

Each checkout runs the command in a process of its own, on one claim at a time and in turn with the other, so
a machine whose speed drifts slows both alike. The time is on the wall clock, and holds all that the command
does for a claim: reading, searching, checking, the hint and the output. Each round starts fresh processes,
and a claim's best round counts. Only the first round tries the claims that stay unknown.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

SETTLED = ("proved", "refuted", "undefined", "vacuous")
# A claim counts as slower beyond this factor, plus these seconds.
NOISE_FACTOR, NOISE_SECONDS = 1.25, 0.03
# These pay for the start of a worker and for its imports.
WARM_UP = ["exp(z) + z**4 + 1 >= z + 2*z**2", "z**3 >= z"]


def serve():
    """Runs `hsgd check` with the arguments on each line of the input."""
    from hsgd_cli.main import main

    for line in sys.stdin:
        sys.argv, start = ["hsgd", "check", "--json", *json.loads(line)], perf_counter()
        with redirect_stdout(io.StringIO()) as output, suppress(SystemExit):
            main()
        seconds = perf_counter() - start
        claims = json.loads(output.getvalue() or "{}").get("claims", [{"verdict": "error"}])
        print(json.dumps([claims[0]["verdict"], seconds]), flush=True)


class Checkout:
    """`verdicts` and `seconds` are by the id of a claim."""

    def __init__(self, folder):
        self.folder, self.verdicts, self.seconds = folder, {}, {}
        packages = [path.parent.name for path in folder.glob("*/__init__.py")]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], cwd=folder, check=True)

    def start(self, cache):
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import runpy; runpy.run_path({__file__!r})['serve']()"],
            env=os.environ | {"PYTHONPATH": str(self.folder), "HSGD_CACHE": str(cache)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for statement in WARM_UP:
            self._check("-e", statement)
        return self._process

    def measure(self, name, file, timeout):
        if self.verdicts.get(name, "proved") in SETTLED:
            verdict, seconds = self._check(str(file), "--timeout", str(timeout))
            if name not in self.verdicts or verdict == self.verdicts[name]:
                self.verdicts[name], self.seconds[name] = (
                    verdict,
                    min(seconds, self.seconds.get(name, seconds)),
                )

    def _check(self, *arguments):
        print(json.dumps(arguments), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def having(self, *verdicts):
        return [name for name, verdict in self.verdicts.items() if verdict in verdicts]


def one_round(claims, checkouts, timeout):
    with TemporaryDirectory() as folder:
        file = Path(folder, "claim.toml")
        with checkouts[0].start(Path(folder, "first")), checkouts[1].start(Path(folder, "second")):
            for name, claim in claims.items():
                fields = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in claim.items())
                file.write_text("\n".join(["[[claim]]", *fields]), "utf-8")
                for checkout in checkouts:
                    checkout.measure(name, file, timeout)


def report(ours, theirs):
    counts = [len(each.having(*SETTLED)) for each in (ours, theirs)]
    print(f"settled: {counts[0]} against {counts[1]} of {len(ours.verdicts)}")
    if proofs := [ours.seconds[name] for name in ours.having("proved")]:
        print(f"the median of our {len(proofs)} proofs: {median(proofs):.3f} s")
    for verdict in SETTLED:
        if names := [name for name in theirs.having(verdict) if ours.verdicts[name] == verdict]:
            new, old = (sum(each.seconds[name] for name in names) for each in (ours, theirs))
            print(f"{len(names)} {verdict} by both: {new:.1f} s against {old:.1f} s: {new / old:.2f}")
    for name in theirs.having(*SETTLED):
        new, old = ours.seconds[name], theirs.seconds[name]
        if ours.verdicts[name] != theirs.verdicts[name]:
            print(f"changed: {name} is {ours.verdicts[name]}, and was {theirs.verdicts[name]}")
        elif new > NOISE_FACTOR * old + NOISE_SECONDS:
            print(f"slower: {name} ({ours.verdicts[name]}) takes {new:.2f} s against {old:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="a claims file in TOML")
    parser.add_argument("checkout", type=Path, help="the folder of the version to compare with")
    parser.add_argument("--timeout", type=float, default=10, help="the seconds for each claim")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10))
    arguments = parser.parse_args()
    if not (arguments.checkout / "hsgd_cli").is_dir():
        parser.error(f"{arguments.checkout} is not a checkout of this project")
    try:
        listed = tomllib.loads(arguments.file.read_text("utf-8"))["claim"]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"{arguments.file} is not a claims file: {error}")
    claims = {claim.get("id", f"claim-{place}"): claim for place, claim in enumerate(listed, 1)}
    ours, theirs = Checkout(Path(__file__).resolve().parents[1]), Checkout(arguments.checkout.resolve())
    for _ in range(arguments.rounds):
        one_round(claims, (ours, theirs), arguments.timeout)
    report(ours, theirs)


if __name__ == "__main__":
    main()
