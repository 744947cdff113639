"""The engine's noise and a projected loop, written again in plain Python and NumPy, one run at a time."""

import numpy as np


def splitmix(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def _nth(state, n):
    return next(word for index, word in enumerate(splitmix(state)) if index == n)


def words(seed, run, use):
    return splitmix(_nth(_nth(seed, ["noise", "output", "sampler", "oracle"].index(use)), run))


def uniforms(seed, run, use="noise"):
    for word in words(seed, run, use):
        yield ((word - 2**64 * (word >= 2**63)) | 1) / 2**63


def pareto(seed, run, alpha, d):
    source = uniforms(seed, run)
    while True:
        u = np.array([next(source) for _ in range(d)])
        yield np.sign(u) * np.abs(u) ** (-1 / alpha)


def trajectory(start, gradient, noise, move, project, T, batch=1):
    """x_1, ..., x_(T+1), where `move(x, g, t)` is the next point before projection."""
    points = [project(np.array(start, dtype=float))]
    for t in range(1, T + 1):
        g = gradient(points[-1]) + np.mean([next(noise) for _ in range(batch)], axis=0)
        points.append(project(move(points[-1], g, t)))
    return np.array(points)
