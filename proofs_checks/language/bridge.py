"""SymPy expressions as terms, written as a person would write them.

SymPy simplifies as it builds, so `x/x` has lost its pole before it gets here. Printed claims therefore enter
as text; the bridge is for formulas whose SymPy form is their definition.
"""

from fractions import Fraction
from functools import reduce

import sympy
from sympy.core.function import AppliedUndef

from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import FUNCTIONS
from proofs_checks.language.names import spelt_out
from proofs_checks.language.scope import Declaration, Scope
from proofs_checks.language.terms import ONE, PI, Sort, Term, all_of, any_of, apply, number, variable

_OPERATORS = {
    **{getattr(sympy, function.sympy): name for name, function in FUNCTIONS.items() if function.sympy},
    sympy.Lt: "<",
    sympy.Le: "<=",
    sympy.Gt: ">",
    sympy.Ge: ">=",
    sympy.Eq: "==",
    sympy.Ne: "!=",
    sympy.Implies: "implies",
}


def from_sympy(expression: sympy.Basic | int, scope: Scope | None = None) -> Term:
    """An expression or relation as a term. Symbols and undefined functions take their sorts from `scope`."""
    if isinstance(expression, bool) or not isinstance(expression, sympy.Basic | int):
        raise ClaimError(f"{expression!r} is not a SymPy expression")
    expression = sympy.Integer(expression) if isinstance(expression, int) else expression
    symbols = expression.atoms(sympy.Symbol)
    if len({spelt_out(symbol.name) for symbol in symbols}) < len(symbols):
        raise ClaimError(f"two different symbols of {expression} share a name")
    return _Bridge(scope or Scope(), frozenset()).term(expression)


class _Bridge:
    def __init__(self, scope: Scope, indices: frozenset[sympy.Symbol]) -> None:
        self.scope, self.indices = scope, indices

    def term(self, node: sympy.Basic) -> Term:
        match node:
            case sympy.Rational():
                return number(Fraction(node.p)) if node.q == 1 else number(Fraction(node.p)) / node.q
            case sympy.Symbol() if node in self.indices:
                return variable(spelt_out(node.name), Sort.INTEGER)
            case sympy.Symbol() | AppliedUndef():
                return self.named(node)
            case sympy.Add():
                return self.addition(node)
            case sympy.Mul() | sympy.Pow():
                return self.product(node)
            case sympy.Sum() | sympy.Product():
                return self.over_range(
                    "sum" if isinstance(node, sympy.Sum) else "prod", node.function, node.limits
                )
            case sympy.Piecewise():
                return self.cases(node)
            case sympy.Min() | sympy.Max():
                return reduce(lambda a, b: apply(_OPERATORS[type(node)], a, b), self.operands(node))
            case sympy.And():
                return all_of(*self.operands(node))
            case sympy.Or():
                return any_of(*self.operands(node))
            case sympy.Float():
                raise ClaimError(f"the float {node} is not exact; write it as a sympy.Rational")
        if node in (sympy.pi, sympy.E):
            return PI if node is sympy.pi else apply("exp", ONE)
        if node in (sympy.true, sympy.false):
            raise ClaimError(
                f"SymPy has already decided a relation to be {node}; build it with evaluate=False"
            )
        if type(node) not in _OPERATORS:
            raise ClaimError(f"the claim language has no {type(node).__name__}, as in {node}")
        operands = self.operands(node)
        is_length = isinstance(node, sympy.Abs) and operands[0].sort == Sort.VECTOR
        return apply("norm" if is_length else _OPERATORS[type(node)], *operands)

    def operands(self, node: sympy.Basic) -> list[Term]:
        return [self.term(arg) for arg in node.args]

    def named(self, node: sympy.Basic) -> Term:
        name, arguments = spelt_out(node.name), tuple(self.operands(node))
        default = (
            Declaration("call", parameters=("",) * len(arguments)) if arguments else Declaration("variable")
        )
        declared = self.scope.names.get(name, default)
        if declared.kind not in ("variable", "call") or len(declared.parameters) != len(arguments):
            raise ClaimError(f"{node} does not fit the declaration of {name}")
        has_sign = any(getattr(node, f"is_{sign}") is not None for sign in ("positive", "negative", "zero"))
        if has_sign or (node.is_integer and declared.sort != Sort.INTEGER):
            raise ClaimError(
                f"SymPy may have used its assumptions on {name}; state them in the claim instead"
            )
        return Term(declared.kind, arguments, name, declared.sort)

    def addition(self, node: sympy.Add) -> Term:
        first, *rest = sorted(node.as_ordered_terms(), key=lambda part: part.as_coeff_Mul()[0].is_negative)
        total = self.term(first)
        for part in rest:
            total = (
                total - self.term(-part) if part.as_coeff_Mul()[0].is_negative else total + self.term(part)
            )
        return total

    def product(self, node: sympy.Expr) -> Term:
        """Only numeric negative exponents move below the line, since 0**(-q) may be defined."""
        coefficient, rest = node.as_coeff_Mul(rational=True)
        above = [number(Fraction(abs(coefficient.p)))] if abs(coefficient.p) != 1 else []
        below = [number(Fraction(coefficient.q))] if coefficient.q != 1 else []
        for factor in rest.as_ordered_factors():
            if not isinstance(factor, sympy.Pow):
                above.append(self.term(factor))
            elif factor.exp.is_Rational and factor.exp < 0:
                below.append(self.power(factor.base, -factor.exp))
            else:
                above.append(self.power(factor.base, factor.exp))
        first, *others = above or [ONE]
        if coefficient < 0:
            first = number(-first.value) if isinstance(first.value, Fraction) else -first
        top = reduce(Term.__mul__, others, first)
        return top / reduce(Term.__mul__, below) if below else top

    def power(self, base: sympy.Expr, exponent: sympy.Expr) -> Term:
        if exponent is sympy.S.Half:
            return apply("sqrt", self.term(base))
        return self.term(base) if exponent is sympy.S.One else self.term(base) ** self.term(exponent)

    def over_range(self, op: str, body: sympy.Expr, limits: tuple[sympy.Tuple, ...]) -> Term:
        """SymPy lists the innermost limits first. A sum whose limits are reversed comes out undefined."""
        if not limits:
            return self.term(body)
        index, first, last = limits[-1]
        inside = _Bridge(self.scope, self.indices | {index})
        is_series = op == "sum" and last is sympy.oo
        ends = [self.term(end) for end in ((first,) if is_series else (first, last))]
        if any(end.sort != Sort.INTEGER for end in ends):
            raise ClaimError(f"the limits {first} and {last} of a {op} must be declared as integers")
        operands = inside.term(index), inside.over_range(op, body, limits[:-1]), *ends
        return apply("series" if is_series else op, *operands)

    def cases(self, node: sympy.Piecewise) -> Term:
        *earlier, (otherwise, last_condition) = node.args
        if last_condition is not sympy.true:
            raise ClaimError(f"{node} does not cover every case; end it with (value, True)")
        term = self.term(otherwise)
        for value, condition in reversed(earlier):
            term = apply("if", self.term(condition), self.term(value), term)
        return term
