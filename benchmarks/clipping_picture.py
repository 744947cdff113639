"""Draws the README's picture: the quantiles of SGD and Clip-SGD against their guarantees.

    python benchmarks/clipping_picture.py docs/clipping.png

The problem is the cone instance with Pareto noise, on an interval so that both theorems apply. Both methods
take the same steps and see the same noise.
"""

import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure

import hsgd_theory
from hsgd_files import FigureFile
from simulations import SGD, Box, ClipSGD, run
from simulations.instances import cone

GIVEN = dict(p=1.5, G=1, D=16, R=1, T=1000, eta=0.02, decay=0)
THRESHOLD, ALPHA, RUNS = 4, 1.75, 2**21
DELTAS = np.logspace(-0.5, -5, 19)


def problem():
    values = {name: Fraction(str(value)) for name, value in (GIVEN | dict(alpha=ALPHA, delta=1e-6)).items()}
    ramp = cone.build(values, "pareto", "repaired", "mean").problem
    # The minimiser is R to the right of the start, and the interval ends as far beyond it.
    high = ramp.start[0] + 2 * GIVEN["R"]
    return replace(ramp, domain=Box(high - GIVEN["D"], high))


def main(picture):
    # SGD has only Markov's inequality, which soon says less than that no gap can exceed G D.
    markov = np.minimum(float(hsgd_theory.bound("convex-sharp", **GIVEN)) / DELTAS, GIVEN["G"] * GIVEN["D"])
    clipped = hsgd_theory.bound("clip-convex-probability", **GIVEN, threshold=THRESHOLD, delta=DELTAS).value
    methods = [
        ("SGD", SGD(GIVEN["eta"]), markov, "#D55E00", "s"),
        ("Clip-SGD", ClipSGD(GIVEN["eta"], THRESHOLD), clipped, "#0072B2", "o"),
    ]
    figure = Figure(figsize=(7, 4.2), dpi=130, layout="constrained")
    axes = figure.add_subplot(
        xscale="log", yscale="log", xlabel="1/δ", ylabel="gap reached with probability δ"
    )
    for name, method, guarantee, colour, marker in methods:
        gaps = run(problem(), method, T=GIVEN["T"], runs=RUNS, outputs="weighted").gaps["weighted"]
        quantiles = np.quantile(gaps, 1 - DELTAS)
        axes.plot(1 / DELTAS, guarantee, "--", color=colour)
        axes.plot(1 / DELTAS, quantiles, color=colour, marker=marker, markersize=4)
        for label, curve in ((f"{name}, guaranteed", guarantee), (f"{name}, observed", quantiles)):
            axes.annotate(
                label,
                (1 / DELTAS[-1], curve[-1]),
                (8, 0),
                textcoords="offset points",
                color=colour,
                va="center",
            )
        at = np.argmin(abs(DELTAS - 1e-4))
        print(
            f"{name}: at delta = 1e-4 the gap is {quantiles[at]:.2g}, and the guarantee {guarantee[at]:.3g}"
        )
    axes.annotate(
        "G·D, which no gap can exceed", (1e3, markov[-1]), (0, 5), textcoords="offset points", ha="center"
    )
    axes.set_ylim(top=3 * markov[-1])
    axes.set_title("What clipping buys under heavy-tailed noise", fontsize="medium")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    picture.save(figure)


if __name__ == "__main__":
    main(FigureFile(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
