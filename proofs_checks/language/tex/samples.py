"""Sampled gradients and values, such as `∇f(x_k, ξ_k)`, and what an assumption on the oracle says of them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofs_checks.language.tex.habits import Habits, Sample

_AT_ANY_POINT = re.compile(r"(∇?\w+?)(?:_at\((?P<point>[a-z]), [A-Za-z]+\)|_[ij]\((?P<same>[a-z])\))")


def sample_name(sample: Sample, habits: Habits) -> str | None:
    """The random sequence that stands for it, if its point is an iterate or a fixed point such as x_star."""
    function, point, step, _ = sample
    match = re.fullmatch(rf"([A-Za-z]+(?:_[a-z]{{3,}})?)(?:_({step}|\d|\{{{step}[-+]\d\}}))?", point)
    if match is None or "_" not in point:
        return None
    index = (match[2] or "fixed").strip("{}").replace(step, "", bool(match[2]))
    kind = function.replace("∇", "grad") if "∇" in function else f"value{function}"
    name = f"{kind}{match[1].title()}{index.replace('+', 'p').replace('-', 'm')}".replace("_", "")
    if habits.is_settled and habits.samples.setdefault(name, sample).noise != sample.noise:
        return None
    habits.vectors.update([name] * ("∇" in function))
    return f"{name}_{step}"


def at_the_iterates(formula: str, habits: Habits) -> Iterator[str]:
    """`E[∇f(x, ξ)] = ∇f(x)` as `E_k[gradfX_k] = ∇f(x_k)`, for each iterate that is known before its draw."""
    calls = list(_AT_ANY_POINT.finditer(formula))
    if len({call[0] for call in calls}) != 1 or "E[" not in formula or habits.reshuffles:
        return
    call = calls[0]
    for name, (function, point, step, _) in habits.samples.items():
        iterate = re.fullmatch(rf"(\w+)_({step}|\{{{step}-1\}})", point)
        if function == call[1].replace("grad", "∇") and iterate and iterate[1] in habits.stepped:
            text = formula.replace(call[0], f"{name}_{step}").replace("E[", f"E_{step}[")
            yield re.sub(rf"\b{call['point'] or call['same']}\b", point, text)
