"""Evaluates a proof's formulas on a `Model`, whose noise may have a continuous law.

A random value is an array with one axis for each draw, so a mean given the time t sums over the later axes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache, reduce
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import numpy as np

from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import Sort, Term, subterms
from proofs_checks.paper.entries import Model, text
from proofs_checks.paper.numerics.laws import Array, weighted_points

# The values that `forall` tries for a real variable.
_REALS = (-1.5, 0.0, 0.5, 1.1, 1.25, 4.0)
# By the number of draws: the cells on each side of 0, how far they reach, and the relative error of a mean.
_GRIDS = {1: (20_000, 1e60, 3e-3), 2: (200, 1e6, 3e-2)}
_ROUNDING = 1e-9
_RELATIONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("abs", "sqrt", "exp", "log", "sin", "cos")},
    "pi": lambda: np.pi,
    "gamma": math.gamma,
    "neg": np.negative,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "if": np.where,
    "and": lambda *parts: reduce(np.logical_and, parts, True),
    "or": lambda *parts: reduce(np.logical_or, parts, False),
}
Values = Mapping[Term, Any]


class Quadrature:
    def __init__(self, model: Model) -> None:
        self._draws = model.draws
        self._definitions = {head: text(body) for head, body in model.values.items()}
        self._scope = Scope().extend(define=self._definitions, random={"seed(n)": ("real", "n")})
        self._constants: dict[Term, Any] = {}
        self._body = cache(self._read_body)
        cells, reach, self._tolerance = _GRIDS[model.draws]
        alpha = float(self._value(parse("alpha", self._scope), {}))
        self._points, self._masses = weighted_points(model.law, alpha, cells, reach)

    def parse(self, formula: str) -> Term:
        """A formula in the model's own names."""
        return parse(formula, self._scope)

    def cases(self, formula: Term, values: Values | None = None) -> Iterator[str | None]:
        """For each case in which the formula's conditions hold, None if it holds too, and else what fails."""
        values = values or {}
        match formula.op, formula.args:
            case "forall", (variable, body):
                for value in range(1, self._draws + 1) if variable.sort == Sort.INTEGER else _REALS:
                    yield from self.cases(body, {**values, variable: float(value)})
            case "surely" | "and", parts:
                for part in parts:
                    yield from self.cases(part, values)
            case "implies", (condition, body) if not condition.is_random:
                if self.holds(condition, values):
                    yield from self.cases(body, values)
            case _:
                yield None if np.all(self._value(formula, values)) else self._failure(formula, values)

    def holds(self, formula: Term, values: Values | None = None) -> bool:
        return not any(self.cases(formula, values))

    def _failure(self, formula: Term, values: Values) -> str:
        point = "".join(f", {variable.name} = {value:g}" for variable, value in values.items())
        if formula.op not in _RELATIONS:
            return f"{point}: it is false"
        left, right = (np.mean(self._value(side, values)) for side in formula.args)
        return f"{point}: the left side is {left:.4g} and the right side is {right:.4g}"

    def _value(self, term: Term, values: Values) -> Any:
        if term.is_random or not term.free.isdisjoint(values):
            return self._compute(term, values)
        if term not in self._constants:
            self._constants[term] = self._compute(term, values)
        return self._constants[term]

    def _compute(self, term: Term, values: Values) -> Any:
        match term.op, term.args:
            case "number", _:
                return float(term.rational)
            case "variable", _ if term in values:
                return values[term]
            case "variable" | "call" | "random", args:
                given = [self._value(arg, values) for arg in args[term.op == "random" :]]
                if term.name == "seed":
                    return self._along(int(given[0]) - 1, self._points)
                parameters, body = self._body(term.name)
                return self._value(body, dict(zip(parameters, given, strict=True)))
            case "sum", (index, body, first, last):
                span = range(int(self._value(first, values)), int(self._value(last, values)) + 1)
                return sum(self._value(body, {**values, index: float(t)}) for t in span)
            case "mean", (body, *time):
                return self._mean(self._value(body, values), time, values)
            case "if", (condition, then, otherwise) if condition.op in _RELATIONS:
                met = _RELATIONS[condition.op](*(self._value(side, values) for side in condition.args))
                return np.where(met, self._value(then, values), self._value(otherwise, values))
            case "integrable", _:
                return True  # On finitely many points, every mean is finite.
            case "forall" | "surely", _:
                return self.holds(term, values)
            case "implies", (condition, body):
                return np.logical_or(
                    np.logical_not(self._value(condition, values)), self._value(body, values)
                )
            case op, _ if op in _RELATIONS:
                return self._compare(term, values)
        return _OPERATIONS[term.op](*(self._value(arg, values) for arg in term.args))

    def _read_body(self, name: str) -> tuple[list[Term], Term]:
        parameters = self._scope.names[name].parameters
        head = f"{name}({', '.join(parameters)})" if parameters else name
        return [self._scope.variable(each) for each in parameters], parse(head, self._scope)

    def _along(self, axis: int, numbers: Array) -> Array:
        shape = [1] * self._draws
        shape[axis] = -1
        return numbers.reshape(shape)

    def _mean(self, outcomes: Any, time: list[Term], values: Values) -> Any:
        for axis in range(int(self._value(time[0], values)) if time else 0, np.ndim(outcomes)):
            if outcomes.shape[axis] > 1:
                outcomes = (outcomes * self._along(axis, self._masses)).sum(axis, keepdims=True)
        return outcomes

    def _compare(self, relation: Term, values: Values) -> Any:
        """A relation with a mean may be off by the error of the quadrature, and any other by rounding."""
        (left, left_size), (right, right_size) = (self._with_size(side, values) for side in relation.args)
        if relation.op in ("<", ">", "!="):
            return _RELATIONS[relation.op](left, right)
        has_mean = any(part.op == "mean" for part in subterms(relation))
        slack = (self._tolerance if has_mean else _ROUNDING) * np.maximum(left_size, right_size)
        excess = {"<=": left - right, ">=": right - left, "==": abs(left - right)}[relation.op]
        return excess <= slack + (0 if has_mean else 1e-12)

    def _with_size(self, side: Term, values: Values) -> tuple[Any, Any]:
        """A mean that cancels is only as exact as the mean size of what it adds up."""
        if side.op != "mean":
            value = self._value(side, values)
            return value, abs(value)
        body, *time = side.args
        outcomes = self._value(body, values)
        return self._mean(outcomes, time, values), self._mean(abs(outcomes), time, values)
