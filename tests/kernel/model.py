"""What the rules are tested against: terms evaluated exactly or in Arb, and seeded random terms.

A model gives a value to every variable and symbol, and fixes one of four noise paths. As in the rules, an
undefined operation is 0. Normal forms play no part: a tie that Arb cannot decide stays undecided.
"""

from fractions import Fraction
from functools import cache, reduce
from itertools import product
from random import Random

from flint import fmpq

from proofs_checks.kernel.arithmetic import Undefined, calculate, compare, rational, sign
from proofs_checks.kernel.evaluate import Scope as Valuation
from proofs_checks.kernel.evaluate import total
from proofs_checks.language.functions import FUNCTIONS, PRIMITIVES, unfolded
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import PI, RANGES, RELATIONS, Sort, Term, apply, number

SCOPE = Scope().extend(
    vectors="u v",
    integers="m n t",
    functions={"f(x)": "real", "k(x)": "integer", "grad(u)": "vector", "inside(x)": "truth"},
    random={"X(t)": ("real", "t"), "g(t)": ("vector", "t"), "Z": ("real", "1")},
)


@cache
def read(text):
    return parse(text, SCOPE)


REALS, INTEGERS, VECTORS = (list(map(read, names)) for names in ("xyp", "mnt", "uv"))
NUMBERS = [Fraction(text) for text in ["0", "0", "1", "1", "-1", "2", "-2", "3", "4", "1/2", "1/4", "-3/2"]]
LAW = {fmpq(-1): fmpq(2, 3), fmpq(2): fmpq(1, 3)}  # of each of the two seeds
GRIDS = {
    Sort.INTEGER: [fmpq(n) for n in range(-4, 7)],
    Sort.REAL: [fmpq(n, 8) for n in range(-16, 33)],
    Sort.VECTOR: [(fmpq(a), fmpq(b)) for a, b in ((0, 0), (1, 0), (-3, 4), (2, 1))],
}


class Model(Valuation):
    def __init__(self, variables, path):
        super().__init__(variables, dimension=2)
        self.path = path

    def bind(self, variable, value):
        return Model({**self.variables, variable: value}, self.path)

    def futures(self, time=None):
        """Each path that shares the seeds up to the time, with its probability."""
        past = [] if time is None else [s for n, s in enumerate(self.path, 1) if self._is_past(n, time)]
        for rest in product(LAW, repeat=2 - len(past)):
            chance = reduce(lambda p, seed: p * LAW[seed], rest, fmpq(1))
            yield chance, Model(self.variables, (*past, *rest))

    def _is_past(self, n, time):
        return compare("<=", fmpq(n), self.number(time))

    def _symbol(self, term):
        """Some function of the arguments, and of the seeds that are known at the symbol's time."""
        inputs = [x for arg in term.args for x in self.components(arg)]
        if term.op == "random":
            inputs += [s for n, s in enumerate(self.path, 1) if self._is_past(n, term.args[0])]
        mixed = total([fmpq(-1), *(calculate("*", fmpq(i), x) for i, x in enumerate(inputs, 1))])
        curved = calculate("-", calculate("*", mixed, mixed), fmpq(4))
        return {Sort.VECTOR: (mixed, curved), Sort.INTEGER: calculate("floor", mixed)}.get(term.sort, curved)

    def compute(self, term):
        if unfolded(term) is not term:
            return self.value(unfolded(term))
        if term.op in ("call", "random"):
            return self._symbol(term)
        if term.op == "mean":
            body, *time = term.args
            rows = [[calculate("*", p, x) for x in at.components(body)] for p, at in self.futures(*time)]
            means = tuple(map(total, zip(*rows, strict=True)))
            return means[0] if term.is_scalar else means
        try:
            return super().compute(term)
        except Undefined:
            return fmpq(0) if term.is_scalar else (fmpq(0), fmpq(0))

    def condition(self, formula):
        return self.truth(formula)

    def truth(self, formula):
        match formula.op, formula.args:
            case "and", parts:
                return all(map(self.truth, parts))
            case "forall", (bound, body):
                return all(self.bind(bound, value).truth(body) for value in GRIDS[bound.sort])
            case "surely", (body,):
                return all(at.truth(body) for _, at in self.futures())
            case "integrable", _:
                return True
            case "call", _:
                return sign(self._symbol(formula)) > 0
        return super().truth(formula)


class Draw(Random):
    """Small terms that are often zero, negative or undefined, and whose bound names clash with free ones."""

    def __init__(self, seed, plain=False):
        super().__init__(seed)
        self.plain = plain  # only what the claim language can evaluate at a point

    def model(self):
        values = {x: rational(self.choice(NUMBERS)) for x in REALS}
        values |= {n: fmpq(self.randint(-1, 3)) for n in INTEGERS}
        values |= {v: self.choice(GRIDS[Sort.VECTOR]) for v in VECTORS}
        return Model(values, tuple(self.choices(list(LAW), k=2)))

    def one_of(self, *makers):
        return self.choice(makers)()

    def constant(self):
        return number(self.choice(NUMBERS))

    def integer(self):
        n, shift = self.choice(INTEGERS), self.randint(-1, 2)
        return self.choice([n, n, number(shift), n + shift])

    def exponent(self):
        p, n = REALS[-1], self.choice(INTEGERS)
        return self.choice([self.constant(), self.constant(), number(2), p, p - 1, 1 / p, n, n + p])

    def time(self):
        return self.choice([(), (), (number(1),), (number(2),), (self.integer(),)])

    def noise(self):
        return read(self.choice(["Z", "X(1)", "X(2)", "X(t)", "X(n)"]))

    def real(self, depth=2):
        if depth <= 0:
            return self.choice([*REALS, *REALS, self.choice(INTEGERS), self.constant(), self.constant()])

        def part():
            return self.real(depth - self.choice([1, 1, 2]))

        def vector():
            return self.vector(depth - 1)

        symbols = (
            lambda: Term("call", (part(),), *self.choice([("f", Sort.REAL), ("k", Sort.INTEGER)])),
            self.noise,
            lambda: apply("mean", self.noise() * part(), *self.time()),
        )
        return self.one_of(
            *[lambda: apply(self.choice("++--**/"), part(), part())] * 8,
            *[lambda: part() ** self.exponent()] * 4,
            *[lambda: apply(self.choice(["neg", "abs", "sqrt", "exp", "log"]), part())] * 5,
            lambda: apply("exp", part() * apply("log", part())),
            lambda: apply(self.choice(["min", "max"]), part(), part()),
            *[lambda: self.function(part)] * 2,
            lambda: self.choice([PI, apply("norm", vector()), apply("inner", vector(), vector())]),
            lambda: apply("norm", vector()),
            lambda: apply("if", self.condition(depth - 1), part(), part()),
            lambda: self.sum(part()),
            lambda: self.sum(part(), self.choice(RANGES)),
            *(() if self.plain else symbols),
        )

    def vector(self, depth=1):
        if depth <= 0:
            return self.choice(VECTORS)
        u, v, x = self.vector(depth - 1), self.vector(depth - 1), self.real(depth - 1)
        plain = [u, u + v, u - v, x * u, u / x, x * u + v, self.sum(x * u), apply("if", x > 0, u, v)]
        return self.choice(plain if self.plain else [*plain, read("grad(u)").with_args(u), read("g(t)")])

    def function(self, argument):
        f = self.choice([*FUNCTIONS.values(), *PRIMITIVES.values()])
        return f(*(argument() for _ in range(f.arity)))

    def sum(self, body, op="sum"):
        index = self.choice(INTEGERS)
        return apply(op, index, self.choice([body, index * body]), self.integer(), self.integer())

    def relation(self, depth=1):
        return apply(self.choice(sorted(RELATIONS)), self.real(depth), self.real(depth - 1))

    def condition(self, depth=1):
        return self.one_of(
            *[lambda: self.relation(depth)] * 4,
            lambda: apply(self.choice(["and", "or", "implies"]), self.relation(depth), self.relation(0)),
            lambda: apply("integer", self.real(depth)),
        )

    def true_relation(self, model, left, right):
        """Raises Undecided."""
        a, b = model.number(left), model.number(right)
        return apply(self.choice([op for op in sorted(RELATIONS) if compare(op, a, b)]), left, right)
