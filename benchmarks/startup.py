"""How long `hsgd bound` and `hsgd plan` take to answer, as multiples of the time to import SymPy.

Each figure is the median, over fresh processes, of its CPU time over that of an import just before it.
The target is 2.
"""

import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

HSGD = str(Path(sys.executable).with_name("hsgd"))
BASELINE = [sys.executable, "-c", "import sympy"]
COMMANDS = [
    "bound convex p=1.5 G=3 D=5 R=2 T=1e6 eta=2/3 decay=2/3",
    "bound convex p=1.5 G=3 D=5 R=2 T=1e100 eta=2/3 decay=2/3",
    "bound stable-tail alpha=1.5 z=4",
    "plan convex p=1.5 G=3 D=5 R=2 decay=2/3 target=1e-133",
    "plan nonconvex p=1.5 G=2 L=1 ell=1/2 Delta=1 decay=1/2 target=0.01",
    "plan minibatch p=3/2 sigma=1 L=2 Delta=1 target=1/8",
]
ROUNDS = 5


def seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    for command in COMMANDS:
        pairs = [(seconds(BASELINE), seconds([HSGD, *command.split()])) for _ in range(ROUNDS)]
        time, ratio = median(ours for _, ours in pairs), median(ours / baseline for baseline, ours in pairs)
        print(f"{time:.2f} s  {ratio:.2f}x  hsgd {command}")


if __name__ == "__main__":
    main()
