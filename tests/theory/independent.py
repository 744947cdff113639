"""The bounds typed a second time, in mpmath, sharing no code with the package. Use a high precision."""

from fractions import Fraction
from functools import cache

import mpmath as mp


@cache
def zeta(s, precision):
    return mp.zeta(s)


def power_sum(T, s):
    if s == 0:
        return T
    if T <= 100 or s > 100:
        return mp.fsum(mp.mpf(t) ** -s for t in range(1, int(min(T, 100)) + 1))
    if abs(s - 1) < 16 * mp.eps:
        return mp.harmonic(T)
    series = (
        mp.bernoulli(2 * k)
        / mp.factorial(2 * k)
        * mp.fprod(s + j for j in range(2 * k - 1))
        / T ** (2 * k - 1)
        for k in range(1, 9)
    )
    return zeta(s, mp.mp.prec) + T**-s * (T / (1 - s) + 0.5 - mp.fsum(series))  # Euler-Maclaurin.


def sums(p, T, eta, decay):
    return eta * power_sum(T, decay), eta**p * power_sum(T, decay * p)


def holder_constant(p):
    return 4 / 2**p


def holder_constant_sharp(p):
    """By its definition as a maximum, with golden sections; the package solves an equation."""

    def ratio(log_s):
        s = mp.exp(log_s)
        return ((s - 1) ** p - 1 + p * s) / s**p

    low, high = mp.log(2), mp.log(100 / (p - 1))
    for _ in range(70):
        left, right = high - (high - low) / mp.phi, low + (high - low) / mp.phi
        low, high = (left, high) if ratio(left) < ratio(right) else (low, right)
    return ratio(low)


def convex(p, G, D, R, **steps):
    S, P = sums(p, **steps)
    return D ** (2 - p) * (R**p + 4 * (G / 2) ** p * P) / p / S


def convex_weighted(p, G, R, **steps):
    S, P = sums(p, **steps)
    return (R**p + 4 * (G / 2) ** p * P) ** (2 / p) / p / S


def convex_mean(p, G, D, T, eta, decay):
    noise = 4 * (G / 2) ** p * eta ** (p - 1) * power_sum(T, decay * (p - 1))
    return (D**2 * T**decay / eta + D ** (2 - p) * noise) / p / T


def convex_unbounded(p, G, R, **steps):
    S, P = sums(p, **steps)
    return (R**p + 4 * (G / 2) ** p * P) * G ** (2 - p) / (p * S) ** (p - 1)


def convex_markov(p, G, D, R, T, delta):
    return 5 * G * D * (R / D) ** (p - 1) * T ** (1 / p) / T / delta


def huber_constant(p):
    """The largest ratio of Huber's function to r**p, taken where it is reached."""
    r = p / 2 / (p - 1)
    return (r - 0.5) / r**p


def batched_moment(p, sigma, B):
    return (sigma / B) ** p * (1 + 4 * (B - 1) / 2**p)


def convex_sharp(p, G, D, R, **steps):
    S, P = sums(p, **steps)
    return (R * R / 2 + huber_constant(p) * D * D * (G / D) ** p * P) / S


def convex_central(p, M, sigma, D, R, B, **steps):
    S, squares = sums(2, **steps)
    return convex_sharp(p, batched_moment(p, sigma, B) ** (1 / p), D, R, **steps) + M * M * squares / S / 2


def smooth_convex(p, L, sigma, K, Delta, D, R, T, B, eta, decay):
    S, P = sums(p, T, eta, decay)
    c = huber_constant(p) * batched_moment(p, 1, B) * D * (D * (1 - L * eta)) ** (1 - p)
    q = c * K * eta**p / eta
    return (R * R / 2 + c * (K * Delta * eta**p + sigma**p * P)) / S / (1 - q) if q < 1 else mp.inf


def clip_convex_probability(p, G, D, R, T, eta, decay, threshold, delta):
    h = eta * threshold / D
    bias = huber_constant(p) * D * eta * threshold * (G / threshold) ** p * power_sum(T, decay * p)
    deviation = -h * (27 / (1 - h) - 11 - h) / 12 * D * D * mp.log(delta)
    return (R * R / 2 + bias + deviation) / eta / power_sum(T, decay)


def normalised(p, sigma, L, Delta, B, **steps):
    S, squares = sums(2, **steps)
    return (2 * Delta + L * squares) / S / 2 + batched_moment(p, sigma, B) ** (1 / p)


def normalised_probability(p, sigma, L, Delta, B, delta, **steps):
    S, _ = sums(2, **steps)
    deviation = -2 * steps["eta"] * (mp.sqrt(2 * L * Delta) / S + L) * mp.log(delta)
    return normalised(p, mp.expm1(1) * sigma, L, Delta, B, **steps) + deviation


def strongly_convex_weighted(p, G, mu, T):
    return 4 * T * (G / mp.sqrt(2 * mu) / T) ** p


def strongly_convex_printed(p, G, mu, T):
    return 2 * strongly_convex_weighted(p, G, mu, T) / (2 - p)


def strongly_convex(p, G, mu, T):
    return strongly_convex_weighted(p, G, mu, 1) * power_sum(T, p - 1) / T


def nonconvex(p, G, L, ell, Delta, **steps):
    S, P = sums(p, **steps)
    return (3 * Delta + 24 * (L + 2 * ell) * (G / 2) ** p * P / p / (p - 1)) / S


def nonconvex_printed(p, G, L, ell, Delta, **steps):
    S, P = sums(p, **steps)
    return 16 * (1 - 1 / p) ** (2 / p - 2) * (Delta + 4 * (L + 2 * ell) * G**p * P / (p - 1)) / S


def nonconvex_unconstrained(p, G, L, Delta, **steps):
    S, P = sums(p, **steps)
    return (Delta + L * G**p * P / p) / S


def minibatch(p, sigma, L, Delta, T, B, eta):
    return mp.sqrt(2 * Delta / eta / T) ** p + 4 * T * B * (sigma / 2 / B / mp.sqrt(T)) ** p


def minibatch_printed(p, sigma, L, Delta, T, B):
    return 3 * mp.sqrt(24 * L * Delta / T) ** p


def pareto_moment(p, alpha):
    return 1 / (1 - p / alpha) if p < alpha else mp.inf


def stable_moment(p, alpha):
    """Through the Gaussian scale mixture; the package uses the reflected form."""
    gaussian = 2**p * mp.gamma((p + 1) / 2) / mp.sqrt(mp.pi)
    if alpha == 2:
        return gaussian
    return gaussian * mp.gamma(1 - p / alpha) / mp.gamma(1 - p / 2) if p < alpha else mp.inf


def stable_tail(alpha, z):
    """Zolotarev's integral, split where its integrand falls to 0; the package inverts the transform."""
    if z <= 0:
        return 1 - stable_tail(alpha, -z) if z else mp.mpf(0.5)
    if alpha == 2:
        return mp.erfc(z / 2) / 2

    def log_exponent(u):  # The angle is pi/2 - x, and x/(pi/2 - x) = exp(u).
        x, angle = mp.pi / 2 / (1 + mp.exp(-u)), mp.pi / 2 / (1 + mp.exp(u))
        power = alpha / (alpha - 1) * mp.log(z * mp.sin(x) / mp.sin(alpha * angle))
        return power + mp.log(mp.cos((alpha - 1) * angle) / mp.sin(x))

    def where(level):
        low, high = -60 - 3 * abs(mp.log(z)), 60 + abs(mp.log(z))
        for _ in range(50):
            middle = (low + high) / 2
            low, high = (middle, high) if log_exponent(middle) < level else (low, middle)
        return low

    start, *cuts, end = (where(level) for level in (-46, -20, -8, -3, 0, 2, 4.2))
    before = 1 / (1 + mp.exp(-start))
    size = 1 / (1 + mp.exp(-cuts[3]))
    knots = sorted({*cuts, *mp.linspace(start, end, int((end - start) / 4) + 2)})
    integrand = lambda u: mp.exp(-mp.exp(log_exponent(u))) / (2 + 2 * mp.cosh(u)) / size  # noqa: E731
    return (before + size * mp.quad(integrand, knots, method="gauss-legendre", maxdegree=4)) / 2


def cone_lower(noise, p, G, R, T, delta, alpha=None):
    if noise == "three-point":
        theta = (p - 1) / p * (T / 8 / delta) ** (1 / p) / T
    elif noise == "pareto":
        theta = (T / 8 / delta) ** (1 / alpha) / T / pareto_moment(p, alpha) ** (1 / p)
    else:
        K = mp.gamma(alpha) * mp.sinpi(alpha / 2) / mp.pi
        theta = (K * T / 4 / delta) ** (1 / alpha) / T / stable_moment(p, alpha) ** (1 / p)
    return G * R / (1 + 2 / theta)


def two_point_radius(p, nu, L, sigma, eta):
    return ((eta * sigma / 2) ** p / eta / L) ** (1 / (p + nu - 2)) / 2


def nonconvex_lower(p, nu, L, G, sigma, Delta, eta, decay, eps):
    T1 = ((1 - decay) * Delta / 8 / eta / eps**2) ** (1 / (1 - decay))
    # T2 is the t at which the radius for the step eta * t**-decay has shrunk to r_eps.
    ratio = two_point_radius(p, nu, L, sigma, eta) / (2 ** (2 - nu) * eps / L) ** (1 / (nu - 1))
    if decay == 0:
        return mp.inf if ratio > 1 + mp.sqrt(mp.eps) else T1
    return max(T1, ratio ** ((p + nu - 2) / (p - 1) / decay))


def value(name, **parameters):
    exact = {key: x if key == "noise" else Fraction(x) for key, x in parameters.items()}
    real = {key: x if key == "noise" else mp.mpf(x.numerator) / x.denominator for key, x in exact.items()}
    return globals()[name.replace("-", "_")](**real)
