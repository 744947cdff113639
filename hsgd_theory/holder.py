"""Constants c for which norm(v+w)^p <= norm(v)^p + p <v,w> norm(v)^(p-2) + c norm(w)^p in any dimension."""

import sympy

from hsgd_theory.formula import Formula, Root
from hsgd_theory.parameters import p

s = sympy.Symbol("s")

constant = 2 ** (2 - p)
# The worst w is opposite to v and s times as long. At p = 2 any s will do: the constant is 1.
worst_ratio = Root(
    s, sympy.Eq((s - 1) ** (p - 1) + 1, (p - 1) * s, evaluate=False), sympy.Integer(2), 5 / (p - 1)
)
sharp_constant = (p - 1) * s ** (2 - p)

_INEQUALITY = "norm(v+w)^p <= norm(v)^p + p <v,w> norm(v)^(p-2) + c norm(w)^p"
_SETTING = "vectors v != 0 and w of any dimension"

HOLDER_CONSTANT = Formula(
    name="holder-constant",
    source="eq. (3)",
    setting=_SETTING,
    criterion=f"a constant c with {_INEQUALITY}",
    kind="value",
    expression=constant,
)

HOLDER_CONSTANT_SHARP = Formula(
    name="holder-constant-sharp",
    source="eq. (3), sharpened",
    setting=_SETTING,
    criterion=f"the least constant c with {_INEQUALITY}",
    kind="value",
    expression=sharp_constant,
    root=worst_ratio,
)
