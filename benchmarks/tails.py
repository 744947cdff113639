"""How often the interval of `hsgd tails` covers the true index, and what it calls each law."""

import argparse
import math

import numpy as np
from scipy import stats

from hsgd_theory import tails

# Each law with its index. Laws that have every moment have an infinite one.
LAWS = {
    **{f"Pareto {index}": (stats.pareto(index), index) for index in (1.2, 1.5, 3)},
    **{f"Student {index}": (stats.t(index), index) for index in (1.5, 2.5, 4)},
    **{f"stable {index}": (stats.levy_stable(index, 0), index) for index in (1.2, 1.5, 1.8, 1.95)},
    **{f"log-normal {sigma}": (stats.lognorm(sigma), math.inf) for sigma in (1, 2)},
    "Gaussian": (stats.norm(), math.inf),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000, 30_000])
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    print("| Law | Draws | Covered | Median interval | Called heavy | Called light |\n" + "|---" * 6 + "|")
    for name, (law, index) in LAWS.items():
        for size in options.sizes:
            found = [tails(law.rvs(size, random_state=random)) for _ in range(options.trials)]
            low, high = np.transpose([each.interval for each in found])
            covered = np.mean((low <= index) & (index <= high))
            heavy, light = (np.mean([each.heavy is call for each in found]) for call in (True, False))
            interval = f"{np.median(low):.2f} to {np.median(high):.2f}"
            print(f"| {name} | {size:,} | {covered:.1%} | {interval} | {heavy:.1%} | {light:.1%} |")


if __name__ == "__main__":
    main()
