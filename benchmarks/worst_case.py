"""How narrow are the brackets of `hsgd worst`, and how long do they take?

python benchmarks/worst_case.py table      # R = D and the paper's step, beside an earlier search's instances
python benchmarks/worst_case.py clipping   # Clip-SGD at four thresholds
python benchmarks/worst_case.py inside     # R < D, with constant and decaying steps
    python benchmarks/worst_case.py bounds     # every upper bound over the truth, as in the HTML report
"""

import sys
import time
from functools import partial
from itertools import product

import hsgd_theory
from hsgd_theory.worst_case.bracket import short
from proofs_checks.paper.reports.tightness import tightness
from simulations import standard_suite

# Certified lower ends from a separate prototype, for T = 1, 4, 16 and 64, and for the four thresholds.
FLOORS = {
    1.2: (1, 0.6270, 0.4929, 0.3998),
    1.5: (1, 0.5444, 0.3203, 0.2080),
    1.8: (1, 0.5014, 0.2581, 0.1393),
    2: (1, 0.5, 0.25, 0.125),
}
CLIPPED_FLOORS = {1 / 8: 0.4828, 1 / 4: 0.3889, 1 / 2: 0.3359, 1: 0.3203}


def table():
    for p, floors in FLOORS.items():
        for T, floor in zip((1, 4, 16, 64), floors, strict=True):
            yield dict(p=p, R=1, T=T, eta=T ** (-1 / p), decay=0), floor


def clipping():
    eta = 16 ** (-1 / 1.5)
    for cap, floor in CLIPPED_FLOORS.items():
        yield dict(p=1.5, R=1, T=16, eta=eta, decay=0, method="clip-sgd", threshold=cap / eta), floor


def inside():
    """The last step is the paper's, R T^(-1/p), times a factor."""
    for p, R, decay, factor in product((1.2, 1.5, 2), (0.5, 0.1), (0, 0.5, 1), (0.5, 1, 3)):
        yield dict(p=p, R=R, T=16, eta=factor * R * 16 ** (decay - 1 / p), decay=decay), None


def brackets(cells):
    print("parameters | lower | upper | ratio | convex/lower | sharp/lower | instance | lower/floor | CPU s")
    for given, floor in cells():
        began = time.process_time()
        bracket = hsgd_theory.worst("convex", G=1, D=1, timeout=3600, **given)
        seconds = time.process_time() - began
        row = [
            " ".join(f"{name}={value:.3g}" for name, value in given.items() if name != "method"),
            short(bracket.lower, upwards=False, digits=4),
            short(bracket.upper, digits=4),
            short(bracket.ratio, digits=3),
            *(
                short(bracket.ends.over_lower(bracket.bounds[name]), digits=3)
                for name in ("convex", "convex-sharp")
            ),
            type(bracket.instance).__name__.lower(),
            f"{float(bracket.lower) / floor:.3f}" if floor else "",
            f"{seconds:.1f}",
        ]
        print(" | ".join(row), flush=True)


def bounds():
    for row in tightness(standard_suite()):
        factors = (row.factors.get(p, "") for p in ("1.2", "1.5", "2"))
        print(
            f"| `{row.bound}` | {' | '.join(factors)} | {'simulated' if row.simulations else 'certified'} |"
        )


if __name__ == "__main__":
    choices = {cells.__name__: partial(brackets, cells) for cells in (table, clipping, inside)}
    choices["bounds"] = bounds
    if len(sys.argv) != 2 or sys.argv[1] not in choices:
        sys.exit(__doc__)
    choices[sys.argv[1]]()
