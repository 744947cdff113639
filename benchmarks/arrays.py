"""Bounds on a million points: closed forms beside hand-written NumPy (target 3x), and step sums (target 1 s).

Each figure is the least CPU time of several runs. The inputs' validation is included.
"""

import time
import timeit

import numpy as np
from scipy.special import gamma

from hsgd_theory import bound

POINTS = 10**6


def cone(theta, G, R):
    return G * R * theta / (2 + theta)


def stable_moment(p, alpha):
    return gamma(1 - p / alpha) / (gamma(1 - p) * np.cos(np.pi * p / 2))


def stable_cone(p, alpha, G, R, T, delta, noise):
    K = gamma(alpha + 1) * np.sin(np.pi * alpha / 2) / np.pi
    scale = (K / (4 * alpha * delta)) ** (1 / alpha) / stable_moment(p, alpha) ** (1 / p)
    return cone(scale * T ** (1 / alpha - 1), G, R)


def nonconvex_lower(p, nu, L, G, sigma, Delta, eta, decay, eps):
    T1 = ((1 - decay) * Delta / (8 * eta * eps**2)) ** (1 / (1 - decay))
    noise = eta ** (1 / decay) * (sigma**p / (2**p * L)) ** (1 / (decay * (p - 1)))
    return np.maximum(T1, noise * (L / (2 * eps)) ** ((p + nu - 2) / (decay * (p - 1) * (nu - 1))))


# The name, the formula by hand, the parameters, and those that take turns as the array.
CLOSED_FORMS = [
    ("holder-constant", lambda p: 2 ** (2 - p), dict(p=1.4), "p"),
    (
        "convex-markov",
        lambda p, G, D, R, T, delta: 5 * G * D ** (2 - p) * R ** (p - 1) / delta * T ** (1 / p - 1),
        dict(p=1.4, G=3, D=5, R=2, T=1e6, delta=0.01),
        "T p delta",
    ),
    (
        "strongly-convex-printed",
        lambda p, G, mu, T: 8 * (G**2 / (2 * mu)) ** (p / 2) / (2 - p) * T ** (1 - p),
        dict(p=1.4, G=3, mu=0.1, T=1e6),
        "T p",
    ),
    (
        "strongly-convex-weighted",
        lambda p, G, mu, T: 4 * (G**2 / (2 * mu)) ** (p / 2) * T ** (1 - p),
        dict(p=1.4, G=3, mu=0.1, T=1e6),
        "T p",
    ),
    (
        "minibatch",
        lambda p, sigma, L, Delta, T, B, eta: (
            (2 * Delta / eta / T) ** (p / 2) + 2 ** (2 - p) * sigma**p / B ** (p - 1) * T ** (1 - p / 2)
        ),
        dict(p=1.4, sigma=1.5, L=2, Delta=1, T=1e6, B=64, eta=0.5),
        "T B p",
    ),
    (
        "cone-lower",
        lambda p, G, R, T, delta, noise: cone((1 - 1 / p) * (8 * delta) ** (-1 / p) * T ** (1 / p - 1), G, R),
        dict(noise="three-point", p=1.4, G=3, R=2, T=1e6, delta=0.01),
        "T p",
    ),
    ("cone-lower", stable_cone, dict(noise="stable", p=1.4, alpha=1.95, G=3, R=2, T=1e6, delta=0.01), "T p"),
    (
        "nonconvex-lower",
        nonconvex_lower,
        dict(p=1.4, nu=1.7, L=1, G=2, sigma=2, Delta=1, eta=0.5, decay=0.6, eps=0.01),
        "eps p",
    ),
    (
        "two-point-radius",
        lambda p, nu, L, sigma, eta: (sigma**p / (2**p * L) * eta ** (p - 1)) ** (1 / (p + nu - 2)) / 2,
        dict(p=1.4, nu=1.7, L=1, sigma=2, eta=0.5),
        "eta p",
    ),
    ("stable-moment", stable_moment, dict(p=1.4, alpha=1.95), "p"),
    (
        "pareto-moment",
        lambda p, alpha: np.where(p < alpha, alpha / (alpha - p), np.inf),
        dict(p=1.4, alpha=1.7),
        "p",
    ),
]
STEP_SUMS = {
    "convex": dict(p=1.5, G=3, D=5, R=2, eta=0.5, decay="2/3"),
    "convex-mean": dict(p=1.5, G=3, D=5, eta=0.5, decay=0.5),
    "strongly-convex": dict(p=1.5, G=3, mu=0.1),
    "nonconvex": dict(p=1.01, G=2, L=1, ell=0.5, Delta=1, eta=0.5, decay=0.5),
    "nonconvex-unconstrained": dict(
        p=1.5, G=2, L=1, Delta=1, steps=lambda t: np.minimum(t / 100, 10 / t**0.5)
    ),
}


def seconds(function, *arguments, **keywords):
    return min(
        timeit.repeat(lambda: function(*arguments, **keywords), timer=time.process_time, repeat=9, number=1)
    )


def main():
    counts, small = np.arange(1.0, POINTS + 1), np.geomspace(1e-4, 0.1, POINTS)
    arrays = dict(T=counts, B=counts, p=np.linspace(1.1, 1.9, POINTS), delta=small, eps=small, eta=small)
    for name, by_hand, parameters, varied in CLOSED_FORMS:
        for each in varied.split():
            given = parameters | {each: arrays[each]}
            np.testing.assert_allclose(bound(name, **given).value, by_hand(**given), rtol=1e-9)
            ours, theirs = seconds(bound, name, **given), seconds(by_hand, **given)
            print(f"{ours * 1e3:6.1f} ms  {ours / theirs:.2f}x  {name} {given.get('noise', '')} over {each}")
    for name, parameters in STEP_SUMS.items():
        print(f"{seconds(bound, name, T=counts, **parameters) * 1e3:6.1f} ms         {name} over T")


if __name__ == "__main__":
    main()
