"""Closed forms for where a term vanishes. They are candidates: some may be spurious, and some are missed."""

from fractions import Fraction
from functools import lru_cache, reduce
from itertools import zip_longest

from proofs_checks.kernel.arithmetic import Inexact, calculate, fraction, rational
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import PRIMITIVES, unfolded
from proofs_checks.language.terms import INDEXED, ONE, ZERO, Operand, Term, apply, number, subterms

MAX_DEGREE = 4
Polynomial = list[Term]  # coefficients, the constant first


@lru_cache(maxsize=4096)
def build(op: str, *operands: Operand) -> Term:
    """`apply`, with short rationals computed and zeros and ones dropped."""
    args = [x if isinstance(x, Term) else number(x) for x in operands]
    values = [rational(arg.value) for arg in args if isinstance(arg.value, Fraction)]
    if args and len(values) == len(args) and (term := apply(op, *args)).is_scalar:
        try:
            value = calculate(op, *values)
        except ClaimError:
            return term
        if not isinstance(value, Inexact) and value.height_bits() <= 36:
            return number(fraction(value))
    if len(args) == 2:
        x, y = args
        if (op in ("+", "-") and y is ZERO) or (op in ("*", "/", "**") and y is ONE):
            return x
        if (op == "+" and x is ZERO) or (op == "*" and x is ONE):
            return y
        if (op in ("*", "/") and x is ZERO) or (op == "*" and y is ZERO) or (op == "-" and x is y):
            return ZERO
        if op == "-" and x is ZERO:
            return build("neg", y)
    return args[0].args[0] if op == "neg" == args[0].op else apply(op, *args)


@lru_cache(maxsize=4096)
def folded(term: Term) -> Term:
    """Rebuilt with `build`. Powers of ten stay as they are."""
    if not term.args or not term.is_scalar or term.op in (*INDEXED, "if"):
        return term
    if term.op == "**" and term.args[0].value == 10 and term.args[1].op == "number":
        return term
    return build(term.op, *map(folded, term.args))


def factors(term: Term) -> list[Term]:
    """Terms of which one vanishes wherever this one does."""
    if term.op in ("*", "min", "max"):
        return list(dict.fromkeys(factor for arg in term.args for factor in factors(arg)))
    if term.op in ("/", "**", "sqrt", "abs", "neg"):
        return factors(term.args[0])
    return [term] if term.free and term.op != "exp" else []


@lru_cache(maxsize=4096)
def roots(term: Term, x: Term) -> tuple[Term, ...]:
    found = (root for factor in factors(term) if x in factor.free for root in _solve(factor, ZERO, x))
    return tuple(dict.fromkeys(found))[:4]


def _solve(term: Term, target: Term, x: Term) -> list[Term]:
    """Values of x at which the term equals the target, which is free of x."""
    if term is x:
        return [target]
    term = unfolded(term)
    holders = [arg for arg in term.args if x in arg.free]
    if term.op in ("min", "max"):
        return [root for arg in holders for root in _solve(arg, target, x)]
    if term.op in (*INDEXED, "if"):
        return []
    if len(set(holders)) == 1 and (len(holders) == 1 or term.op == "*"):
        return [root for value in _undo(term, target, x) for root in _solve(holders[0], value, x)]
    for unknown in subterms(term):
        if x in unknown.free and unknown is not term and (ratio := _ratio(term - target, unknown, x)):
            values = _polynomial_roots(ratio[0])
            return [root for value in values for root in _solve(unknown, value, x)]
    if term.op in ("+", "-") and target is ZERO:
        term, target = term.args[0], term.args[1] if term.op == "-" else -term.args[1]
    match _monomial(term, x), _monomial(target, x):
        case (a, m), (b, n):
            return [build("**", build("/", b, a), build("/", 1, build("-", m, n)))]
    return []


def _monomial(term: Term, x: Term) -> tuple[Term, Term] | None:
    """c and e such that the term is c*x**e for positive x."""
    if x not in term.free or term is x:
        return (ONE, ONE) if term is x else (term, ZERO)
    match term.op, *(_monomial(arg, x) for arg in term.args):
        case "neg", (c, e):
            return build("neg", c), e
        case "sqrt", (c, e):
            return build("sqrt", c), build("/", e, 2)
        case "*" | "/", (c, e), (d, f):
            return build(term.op, c, d), build("+" if term.op == "*" else "-", e, f)
        case "**", (c, e), (d, _) if x not in term.args[1].free:
            return build("**", c, d), build("*", e, d)
    return None


def _undo(term: Term, target: Term, x: Term) -> list[Term]:
    """Values of the operand that holds x."""
    op, first = term.op, x in term.args[0].free
    other = term.args[-1] if first else term.args[0]
    if op == "neg":
        return [build("neg", target)]
    if op in PRIMITIVES:
        return [folded(value) for value in PRIMITIVES[op].preimages(target)]
    if op == "+":
        return [build("-", target, other)]
    if op == "-":
        return [build("+", target, other) if first else build("-", other, target)]
    if op == "*" and x not in other.free:
        return [build("/", target, other)]
    if op == "/":
        return [build("*", target, other) if first else build("/", other, target)]
    if op == "**" and not first:
        return [build("/", build("log", target), build("log", other))]
    if op == "*" or (op == "**" and other.value == 2):
        return [root := build("sqrt", target), build("neg", root)]
    if op == "**":
        size = build("**", build("abs", target), build("/", 1, other))
        return (
            [size, build("neg", size)]
            if other.sort == "integer"
            else [build("**", target, build("/", 1, other))]
        )
    return []


def _polynomial_roots(polynomial: Polynomial) -> list[Term]:
    degrees = [degree for degree, coefficient in enumerate(polynomial) if coefficient is not ZERO]
    if not degrees:
        return []
    found = [ZERO] if degrees[0] else []
    c, *rest = polynomial[degrees[0] : degrees[-1] + 1]
    if len(degrees) == 2:
        root = build("/", build("neg", c), rest[-1])
        root = build("sqrt", root) if len(rest) == 2 else build("**", root, Fraction(1, len(rest)))
        found += [root] if len(rest) % 2 else [root, build("neg", root)]
    elif len(rest) == 2:
        b, a = rest
        root = build("sqrt", build("-", build("**", b, 2), build("*", 4, build("*", a, c))))
        found += [build("/", build(op, build("neg", b), root), build("*", 2, a)) for op in "+-"]
    return found


@lru_cache(maxsize=4096)
def _ratio(term: Term, unknown: Term, x: Term) -> tuple[Polynomial, Polynomial] | None:
    """Numerator and denominator as polynomials in `unknown`, if x occurs only through it."""
    if x not in term.free:
        return [term], [ONE]
    if term is unknown:
        return [ZERO, ONE], [ONE]
    if unknown.op == "sqrt" and term is unknown.args[0]:
        return [ZERO, ZERO, ONE], [ONE]
    if term.op == "neg":
        return _ratio(ZERO - term.args[0], unknown, x)
    if term.op == "**" and term.args[1].value in range(1, MAX_DEGREE + 1):
        return _ratio(reduce(Term.__mul__, term.args[:1] * int(term.args[1].name)), unknown, x)
    if term.op not in ("+", "-", "*", "/"):
        return None
    left, right = (_ratio(arg, unknown, x) for arg in term.args)
    if left is None or right is None or max(map(len, left)) + max(map(len, right)) > MAX_DEGREE + 2:
        return None
    (p, q), (r, s) = left, right if term.op != "/" else right[::-1]
    if term.op in ("*", "/"):
        return _multiply(p, r), _multiply(q, s)
    if q != s:
        p, r, q = _multiply(p, s), _multiply(r, q), _multiply(q, s)
    return [build(term.op, a, b) for a, b in zip_longest(p, r, fillvalue=ZERO)], q


def _multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    product = [ZERO] * (len(p) + len(q) - 1)
    for i, a in enumerate(p):
        for j, b in enumerate(q):
            product[i + j] = build("+", product[i + j], build("*", a, b))
    return product
