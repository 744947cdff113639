"""What a comparison of theory with simulation found, and the data for its plots."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from html import escape
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

Verdict: TypeAlias = Literal["confirmed", "violated", "consistent"]


@dataclass(frozen=True)
class Estimate:
    """A value and its 99% interval. Only an estimator of finite variance has a standard error."""

    value: float
    low: float
    high: float
    standard_error: float | None = None


@dataclass(frozen=True)
class Check:
    """An observed quantity with its 99% interval, against the bound that theory puts on it.

    Attributes:
        observed: None if no run got there.
        claim: How the quantity should stand to the bound: "at most", "at least", or "within ... of".
        expect: None where the method is outside the bound's hypotheses, so that theory expects nothing.
    """

    name: str
    observed: float | None
    interval: tuple[float, float]
    claim: str
    bound: float
    verdict: Verdict
    expect: Verdict | None = "confirmed"
    standard_error: float | None = None

    @property
    def as_expected(self) -> bool:
        return self.expect in (None, self.verdict)

    @property
    def bound_over_observed(self) -> float | None:
        return self.bound / self.observed if self.observed and self.claim.startswith("at") else None


def _judge(name: str, found: Estimate, claim: str, bound: float, allowed: tuple[float, float]) -> Check:
    verdict: Verdict = "consistent"
    if allowed[0] <= found.low and found.high <= allowed[1]:
        verdict = "confirmed"
    elif found.high < allowed[0] or allowed[1] < found.low:
        verdict = "violated"
    interval = found.low, found.high
    return Check(name, found.value, interval, claim, bound, verdict, standard_error=found.standard_error)


def at_most(name: str, found: Estimate, bound: float) -> Check:
    return _judge(name, found, "at most", bound, (-math.inf, bound))


def at_least(name: str, found: Estimate, bound: float) -> Check:
    return _judge(name, found, "at least", bound, (bound, math.inf))


def near(name: str, found: Estimate, target: float, tolerance: float) -> Check:
    return _judge(name, found, f"within {tolerance:g} of", target, (target - tolerance, target + tolerance))


@dataclass(frozen=True)
class Curve:
    """A line of a plot. Curves of one `group` share a colour; `band` says what `low` and `high` are."""

    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    kind: Literal["observed", "mean", "theory"] = "observed"
    group: int = 0
    band: str = ""
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()


@dataclass(frozen=True)
class Panel:
    """One pair of axes. `marks` are labelled vertical lines."""

    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    log_x: bool = True
    log_y: bool = True
    marks: tuple[tuple[str, float], ...] = ()


class Printable:
    """Prints, and shows in a notebook, as its lines of text."""

    def lines(self) -> list[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


@dataclass(frozen=True, repr=False)
class Simulation(Printable):
    """The checks made on one instance. `diverged` counts the runs that left the range of a double."""

    instance: str
    parameters: Mapping[str, float | str]
    runs: int
    seed: int
    checks: tuple[Check, ...]
    method: str = "sgd"
    diverged: int = 0
    notes: tuple[str, ...] = ()
    panels: tuple[Panel, ...] = ()
    id: str | None = None

    def __post_init__(self) -> None:
        vars(self)["parameters"] = MappingProxyType(dict(self.parameters))

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled.
        return Simulation, tuple((vars(self) | {"parameters": dict(self.parameters)}).values())

    @property
    def as_expected(self) -> bool:
        return all(check.as_expected for check in self.checks)

    def expecting(self, expect: Verdict | None) -> "Simulation":
        """The same findings, with this expectation of the first check."""
        return replace(self, checks=(replace(self.checks[0], expect=expect), *self.checks[1:]))

    def outside_hypotheses(self, reason: str) -> "Simulation":
        checks = tuple(replace(check, expect=None) for check in self.checks)
        return replace(self, checks=checks, notes=(f"Outside the hypotheses: {reason}.", *self.notes))

    def to_json(self) -> dict[str, Any]:
        """Plain data. JSON has no infinity, so null stands for it."""
        checks = [asdict(check) | {"bound_over_observed": check.bound_over_observed} for check in self.checks]
        document = vars(self) | {"checks": checks}
        del document["panels"]
        return {name: plain(value) for name, value in document.items() if value is not None}

    def lines(self) -> list[str]:
        settings = " ".join(f"{name}={written(value)}" for name, value in self.parameters.items())
        rows = [("check", "observed", "99% interval", "claim", "bound/observed", "verdict")]
        for check in self.checks:
            surprise = "" if check.as_expected else f" (expected {check.expect})"
            low, high = (written(end, 4) for end in check.interval)
            claim, ratio = f"{check.claim} {written(check.bound)}", written(check.bound_over_observed, 3)
            rows.append(
                (
                    check.name,
                    written(check.observed),
                    f"[{low}, {high}]",
                    claim,
                    ratio,
                    check.verdict + surprise,
                )
            )
        runs = "1 run" if self.runs == 1 else f"{self.runs:,} runs"
        return [
            f"{self.id or self.instance}: {settings}",
            f"{self.method}, {runs}, seed {self.seed}, {self.diverged:,} diverged",
            "",
            *table(rows),
            *paragraphs(self.notes),
        ]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def paragraphs(notes: Sequence[str]) -> list[str]:
    return [line for note in notes for line in ("", *textwrap.wrap(note, 100))]


def written(value: float | str | None, digits: int = 6) -> str:
    if value is None:
        return "none"
    return str(value) if isinstance(value, str | int) else f"{value:.{digits}g}"


def plain(value: object) -> object:
    """As JSON holds it, with null for infinity."""
    if isinstance(value, Mapping):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
