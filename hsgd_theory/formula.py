"""The data type that declares a bound. Evaluation, validation, help and the proofs all read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import sympy

from hsgd_theory.parameters import PARAMETERS, eps
from hsgd_theory.schedules import Steps, step, with_polynomial_steps


@dataclass(frozen=True)
class Root:
    """`symbol` is the point of [low, high] where the left side of `equation` falls below the right."""

    symbol: sympy.Symbol
    equation: sympy.Eq
    low: sympy.Expr
    high: sympy.Expr


@dataclass(frozen=True, repr=False)
class Formula:
    """A bound or a constant, declared once.

    Attributes:
        name: What `hsgd bound` calls it.
        source: Where it stands in the paper, or how it relates to it.
        setting: The assumptions on the problem and the method, in words.
        criterion: The quantity that the expression bounds or equals.
        kind: An upper bound, a lower bound, or the value itself.
        expression: The bound, over the abstract steps `eta(t)` if it holds for any steps.
        hypotheses: What the parameters must meet beyond their domains. They may name the first step.
        step_hypotheses: What the steps must meet, for every t.
        accuracy: The value of an upper bound that stands for the accuracy eps, in the gap or the gradient.
        fixed_steps: The steps as an expression in t, where the theorem prescribes them.
        edge_cases: Pairs (condition, value); the first whose condition holds replaces the expression.
        root: A symbol of the expression that an equation defines.
        noise: The noise law, where one name has a formula for each.
        batch_is_optional: Whether single gradients are enough for the bound to tend to 0.
    """

    name: str
    source: str
    setting: str
    criterion: str
    kind: Literal["upper", "lower", "value"]
    expression: sympy.Expr
    hypotheses: tuple[sympy.Rel, ...] = ()
    step_hypotheses: tuple[sympy.Rel, ...] = ()
    accuracy: sympy.Expr = eps
    fixed_steps: sympy.Expr | None = None
    edge_cases: tuple[tuple[sympy.Basic, sympy.Expr], ...] = ()
    root: Root | None = None
    noise: str | None = None
    batch_is_optional: bool = False

    @property
    def takes_any_steps(self) -> bool:
        return bool(self.expression.has(step))

    @cached_property
    def polynomial(self) -> sympy.Expr:
        """The expression for the steps eta * t**-decay."""
        return with_polynomial_steps(self.expression)

    def hypotheses_for(self, steps: Steps = with_polynomial_steps) -> tuple[sympy.Rel, ...]:
        """The hypotheses, with particular steps put in."""
        return tuple(
            each.func(*map(steps, each.args), evaluate=False) if each.has(step) else each
            for each in self.hypotheses
        )

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names that the formula takes, with polynomial steps."""
        used = {symbol.name for part in (self.polynomial, *self.hypotheses) for symbol in part.free_symbols}
        return tuple(name for name in PARAMETERS if name in used)

    @property
    def domain(self) -> tuple[sympy.Rel, ...]:
        """The domains of the symbols in the expression and the hypotheses, as inequalities."""
        used = {
            symbol.name: symbol
            for part in (self.expression, *self.hypotheses)
            for symbol in part.free_symbols
        }
        return tuple(
            relation
            for name, parameter in PARAMETERS.items()
            if name in used
            for relation in parameter.domain.relations(used[name])
        )

    @property
    def latex(self) -> str:
        return str(sympy.latex(self.expression))

    def __repr__(self) -> str:
        """The whole statement."""
        relation = {"upper": "at most", "lower": "namely", "value": "equals"}[self.kind]
        rows = [("setting", self.setting), ("criterion", self.criterion), (relation, self.expression)]
        if self.root:
            equation = self.root.equation
            rows.append(
                ("where", f"{equation.lhs} = {equation.rhs} and {self.root.symbol} > {self.root.low}")
            )
        rows += [("but", f"{value} if {condition}") for condition, value in self.edge_cases]
        if self.fixed_steps is not None:
            rows.append(("steps", f"eta(t) = {self.fixed_steps}"))
        rows += [("needs", each) for each in (*self.hypotheses, *self.step_hypotheses)]
        rows += [(name, f"{PARAMETERS[name].meaning}: {PARAMETERS[name].domain}") for name in self.parameters]
        title = f"{self.name} noise={self.noise}" if self.noise else self.name
        return "\n".join([f"{title} ({self.source})", *(f"  {label:<10} {text}" for label, text in rows)])

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"
