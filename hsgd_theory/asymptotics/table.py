"""`table`: the paper's Table 1, derived from the bounds."""

from dataclasses import dataclass
from functools import cache, reduce

import sympy

from hsgd_theory.asymptotics.orders import LOG_T, ONE
from hsgd_theory.asymptotics.rates import rates
from hsgd_theory.bounds import find
from hsgd_theory.optimum import degree
from hsgd_theory.parameters import PARAMETERS, eps, p, t

# The bound behind each column, and its criterion as text and as LaTeX.
_SETTINGS = {
    "Convex": ("convex-mean", "E[F(x) - F*]", r"\mathbb{E}[F(x) - F^*]"),
    "Strongly convex": ("strongly-convex-weighted", "E[(F(x) - F*)^(%s)]", r"\mathbb{E}[(F(x) - F^*)^{%s}]"),
    "Non-convex": (
        "nonconvex-unconstrained",
        "E norm(grad F(x))^2",
        r"\mathbb{E}\lVert \nabla F(x) \rVert^2",
    ),
}
_LOG_NOTE = "* up to a logarithm, which constant steps remove"


@dataclass(frozen=True)
class Column:
    """One setting, with steps step / t**decay. All is up to factors in p and, if `logs`, in log T."""

    title: str
    bound: str
    accuracy: sympy.Expr
    step: sympy.Expr
    decay: sympy.Expr
    complexity: sympy.Expr
    logs: bool


@dataclass(frozen=True)
class Table:
    """The columns, and the value that is put in for p when they are shown."""

    columns: tuple[Column, ...]
    p: sympy.Expr

    def rows(self, latex: bool = False) -> list[list[str]]:
        """The cells, headings included. In LaTeX, formulas are between dollar signs."""

        def cells(column: Column) -> list[str]:
            criterion = _SETTINGS[column.title][1 + latex].replace("%s", str(self.p / 2))
            star = "*" * column.logs
            over_t = sympy.Pow(t, -column.decay.subs(p, self.p))
            accuracy = _as_text([column.accuracy.subs(p, self.p)], latex)
            steps = _as_text([*_group_factors(column.step, self.p), over_t], latex)
            samples = _as_text(_group_factors(column.complexity, self.p), latex)
            if latex:
                formulas = [rf"${criterion} \le {accuracy}$", f"${steps}$", f"${samples}${star}"]
            else:
                formulas = [f"{criterion} <= {accuracy}", steps, f"{samples} {star}".strip()]
            return [column.title, *formulas, column.bound]

        headings = ["", "Criterion", "Step size", "Samples", "Bound"]
        return [list(row) for row in zip(headings, *map(cells, self.columns), strict=True)]

    @property
    def text(self) -> str:
        rows = self.rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, _LOG_NOTE])

    @property
    def markdown(self) -> str:
        heading, *body = self.rows(latex=True)
        lines = ("| " + " | ".join(row) + " |" for row in (heading, ["---"] * len(heading), *body))
        return "\n".join([*lines, "", f"\\{_LOG_NOTE}"])

    @property
    def latex(self) -> str:
        heading, *body = (" & ".join(row) + r" \\" for row in self.rows(latex=True))
        note = rf"\multicolumn{{4}}{{l}}{{{_LOG_NOTE}}}"
        return "\n".join(
            [r"\begin{tabular}{lccc}", heading, r"\hline", *body, r"\hline", note, r"\end{tabular}"]
        )

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def table(p: object = None) -> Table:
    """The criterion, best steps and sample complexity in each setting; with numbers, if p is given."""
    shown = sympy.Symbol("p") if p is None else sympy.Rational(PARAMETERS["p"].read(p))
    return Table(tuple(_column(title, name) for title, (name, *_) in _SETTINGS.items()), shown)


@cache
def _column(title: str, name: str) -> Column:
    formula = find(name)
    if formula.fixed_steps is None:
        best = rates(name).best_decay
        (case,) = rates(name, tuned=True, decay=best).cases
        step = case.rate.step.xreplace({LOG_T: ONE})
    else:
        (case,) = rates(name).cases
        best, step = -degree(formula.fixed_steps, t), formula.fixed_steps.subs(t, 1)
    return Column(title, name, formula.accuracy, step, best, case.rate.complexity, case.rate.order.has(LOG_T))


def _group_factors(monomial: sympy.Expr, order: sympy.Expr) -> list[sympy.Expr]:
    """The factors of a product of powers at p = order, as a person groups them: (G*D/eps)^3."""
    groups: dict[sympy.Expr, dict[sympy.Symbol, sympy.Rational]] = {}
    for base in sympy.ordered(monomial.free_symbols - {p}):
        multiple, unit = sympy.factor(degree(monomial, base)).as_coeff_Mul()
        groups.setdefault(unit, {})[base] = multiple
    factors = [monomial.as_coeff_Mul()[0]]
    for unit, multiples in groups.items():
        common = reduce(sympy.gcd, map(abs, multiples.values()))
        inner = sympy.Mul(*(base ** (multiple / common) for base, multiple in multiples.items()))
        exponent = sympy.factor(unit * common).subs(p, order)
        factors += (
            sympy.Mul.make_args(inner) if exponent == 1 else [sympy.Pow(inner, exponent, evaluate=False)]
        )
    return factors


def _as_text(factors: list[sympy.Expr], latex: bool) -> str:
    factors = [factor for factor in factors if factor != 1]
    product = sympy.Mul(*factors, evaluate=False) if len(factors) > 1 else factors[0]
    if latex:
        return str(sympy.latex(product, symbol_names={eps: r"\varepsilon"}, root_notation=False))
    return str(product).replace("**", "^").replace(" ", "")
