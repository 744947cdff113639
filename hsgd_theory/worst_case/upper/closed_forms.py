"""Upper bounds that cost the same for every T."""

from flint import arb

from hsgd_theory import balls
from hsgd_theory.bounds import find
from hsgd_theory.worst_case.setting import Setting, ball


def declared(name: str, setting: Setting, G: arb | int = 1) -> arb:
    """A bound of `hsgd bound`, as a ball."""
    values = {"p": setting.p, "R": setting.R, "T": setting.T, "eta": setting.eta, "decay": setting.decay}
    return balls.ball(find(name).polynomial, {**values, "G": G, "D": 1})


def sharp(setting: Setting) -> arb:
    """`convex-sharp`. A cap l < 1 multiplies its term in G^p by (2l - l^2)^(1-p)."""
    if setting.cap is None or setting.cap >= 1:
        return declared("convex-sharp", setting)
    return declared("convex-sharp", setting, ball(setting.cap * (2 - setting.cap)) ** ball(1 / setting.p - 1))


def travel(setting: Setting) -> arb:
    """F is 1-Lipschitz, and a step adds at most eta_t, or the cap, to the expected distance to x*."""
    distance = setting.step_sum(setting.T - 1)
    if setting.cap is not None:
        distance = distance.min(ball(setting.cap * (setting.T - 1)))
    return (ball(setting.R) + distance).min(1)
