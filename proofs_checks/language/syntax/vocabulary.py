"""The words of the language, and the words that people write which are not in it."""

import re

from proofs_checks.language.functions import CALLS
from proofs_checks.language.names import DECORATIONS, GREEK, spelling_key, spelt_out

RANGES = {"sum": "sum", "prod": "prod", "max": "max_over", "min": "min_over", "max_over": "max_over"}
RANGES |= {"min_over": "min_over"} | dict.fromkeys(("Sum", "Sigma", "∑"), "sum")
RANGES |= dict.fromkeys(("Product", "product", "Pi", "∏"), "prod")
SYMPY_OPERATORS = {"Eq": "==", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}
SYMPY_OPERATORS |= {"Pow": "**", "pow": "**", "Rational": "/"}
# The operation that each name stands for when it is called.
FUNCTIONS = CALLS | {name: name for name in ("norm", "inner", "if", "integer", "integrable", "surely")}
FUNCTIONS |= {name: RANGES[name] for name in ("sum", "prod", "max_over", "min_over")}
FUNCTIONS |= {"log_2": "log2", "log_10": "log10"}
# These are also everyday names of quantities, so they are variables where they are not called.
VARIABLE_FUNCTIONS = frozenset(
    {"gamma", "Gamma", "min", "max", "Min", "Max", "sum", "prod", "norm", "inner", "integer"}
    | {"floor", "ceil", "ceiling", "sign", "sgn"}
)
PROJECTION = "proj_"
NOUNS = frozenset(
    {"gap", "step", "rate", "loss", "cost", "bias", "lr", "err", "tol", "reg", "dist", "size", "noise"}
    | {"const", "radius", "diam", "dim", "batch", "decay"}
)
PROSE = frozenset(
    {
        "all",
        "any",
        "as",
        "assume",
        "assuming",
        "because",
        "but",
        "by",
        "each",
        "else",
        "every",
        "exists",
        "given",
    }
    | {"hence", "if", "is", "let", "otherwise", "provided", "since", "so", "some", "such", "suppose", "that"}
    | {"then", "thus", "unless", "when", "whenever", "where", "while", "xor"}
)

_ABSENT = {
    "Integral integral integrate int": "integrals are not read",
    "lim limit Limit limsup liminf": "limits are not read",
    "Matrix matrix det tr Tr trace rank diag transpose eig": "matrices are not read",
    "diff Derivative Hessian hessian": "derivatives are not read, except a gradient ∇F(x)",
    "grad nabla": "write a gradient as ∇F(x) or grad F(x)",
    "sup argmin argmax": "a supremum or a minimiser is not read; bound the term for all values",
    "lg lb": "its base is not fixed; write log2(...) or log10(...)",
    "mod Mod rem fmod": "write the remainder of a by b as a - b*floor(a/b)",
    "div": "write a/b, or floor(a/b)",
    "cot sec csc cosec coth sech csch": "write it as a reciprocal, like 1/cos(x)",
    "cbrt root": "write a root as a power, like x^(1/3)",
    "choose comb nCr": "write binomial(n, k)",
    "frac": "write a/b, or x - floor(x) for a fractional part",
    "dot": "write an inner product as <u, v>",
    "Pr Prob prob": "write a probability as P[...]",
    "Var Cov": "write it with means, like E[(X - E[X])^2]",
    "erf erfc erfi sinc atan2 acot hypot gcd lcm round trunc sigmoid logit softplus softmax relu ReLU "
    "log1p expm1 loglog polylog lgamma loggamma digamma polygamma harmonic LambertW lambertw Heaviside "
    "Re Im": "the language has no such function; define it from the others",
}
ABSENT = {word: advice for words, advice in _ABSENT.items() for word in words.split()}
_CONSTANTS = {
    "PI Pi": "write pi",
    "euler Euler": "write exp(1)",
    "zero one two half": "write the number",
    "EulerGamma GoldenRatio Catalan": "the language has no such constant",
}
CONSTANTS = {word: advice for words, advice in _CONSTANTS.items() for word in words.split()}
NOT_NUMBERS = frozenset({"nan", "zoo", "undefined", "none", "null"})
_LETTER = "|".join(["[A-Za-z]", *GREEK.values()])


def is_symbol(name: str) -> bool:
    """Whether a name looks like mathematics and not like a word: x, eta_t, L0, Fmin, Gp, eps."""
    pattern = rf"∇?({_LETTER}|var[a-z]+|[A-Z][a-z](?=$))([_'].*|\d+|{'|'.join(DECORATIONS)})?"
    return re.fullmatch(pattern, spelling_key(name)) is not None


def is_built_in(name: str) -> bool:
    return name.lower() in FUNCTIONS or name in (*FUNCTIONS, *SYMPY_OPERATORS, "Piecewise", "Sum", "Product")


def may_be_function(name: str, operands: int) -> bool:
    """Whether a call can be of an arbitrary function, and not of a famous one such as erf or C(n, k)."""
    is_famous = operands == 2 and name in ("C", "B", "beta", "Beta")
    is_taken = is_built_in(name) or name in ABSENT
    is_notation = name in ("O", "o", "Theta", "Omega", "E", "P", "zeta") or name.startswith(("log_", "∇"))
    return not (is_famous or is_taken or is_notation or name.endswith("'"))


def unknown_function(name: str, arguments: str) -> str:
    """What to say about a call of a name that is no function."""
    if name in ABSENT:
        return f"{name} is not a known function: {ABSENT[name]}"
    if name in ("O", "o", "Theta", "Omega"):
        return f"{name}(...) hides a constant; name the constant, or write {name}*({arguments}) for a product"
    if name in ("E", "P") or name.startswith(("E_", "P_")):
        return f"write {name}[...] for a mean or a probability, or {name}*({arguments}) for a product"
    if name.lower() in FUNCTIONS:
        return f"{name} is not a known function; write {name.lower()}({arguments})"
    if name.startswith(PROJECTION):
        return f"{name} needs 'Assume {name.removeprefix(PROJECTION)} is a closed convex set'"
    if name.startswith("log_"):
        return f"write log({arguments})/log({name.removeprefix('log_')})"
    if name.endswith("'"):
        return f"derivatives are not read; write {name}*({arguments}) for a product, or define {name}(...)"
    product = f"write {name}*({arguments}) for a product, or " * (
        is_symbol(spelt_out(name)) and "," not in arguments
    )
    return f"{name} is not a known function; {product}define {name}(...), or list it under functions"
