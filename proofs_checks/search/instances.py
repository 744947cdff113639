"""A small concrete instance of a theorem's symbols, and the check that it meets the assumptions.

A noise path is a sequence of independent seeds numbered from 1, and paths are enumerated. `forall` ranges
over a small grid, so the check catches vacuous or misstated assumptions, but proves nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import TypeVar

from flint import ctx, fmpq

from proofs_checks.kernel.arithmetic import (
    Number,
    Undecided,
    Undefined,
    as_integer,
    bounds,
    calculate,
    compare,
    sign,
)
from proofs_checks.kernel.evaluate import Scope as Valuation
from proofs_checks.kernel.evaluate import Value, refine, total
from proofs_checks.kernel.witness import meets, show
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Declaration, Scope
from proofs_checks.language.terms import (
    ONE,
    RELATIONS,
    TRUE,
    Sort,
    Term,
    all_of,
    apply,
    conjuncts,
    equal,
    number,
    substitute,
    subterms,
    variable,
)
from proofs_checks.search.counterexample import Hunt

Seeds = Mapping[int, Number]
Result = TypeVar("Result")

MAX_PATHS = 5000
LAST_INTEGER = range(4, 9)  # forall runs from -1 to one past the instance's integers, kept in this range
REALS = [fmpq(*ratio) for ratio in ((0, 1), (1, 1), (-1, 1), (1, 2), (-3, 2), (3, 1), (1, 10))]
OWN_POINTS = 4


class InstanceError(ClaimError):
    """The instance is malformed, or fails a formula."""


@dataclass(frozen=True)
class Instance:
    """`definitions` maps heads such as `T` or `x(t)` to claim-language text, with recursion allowed.

    A whole body may be a vector, `[a, b]`, and `seed(n)` is the n-th seed. `seeds` maps each value of a seed
    to its probability; both may use the definitions and the seed's number `n`.
    """

    definitions: Mapping[str, str]
    seeds: Mapping[str, str] = field(default_factory=lambda: {"-1": "1/2", "1": "1/2"})

    def check(self, formulas: Iterable[Term] | Mapping[str, Term]) -> None:
        """Raises InstanceError at the first formula that fails, by its name if it has one."""
        named = dict(formulas) if isinstance(formulas, Mapping) else {str(f): f for f in formulas}
        worlds = cache(lambda bits: _World(self, all_of(*named.values())))
        for name, formula in named.items():
            try:
                refine(lambda: worlds(ctx.prec).require(name, formula), (128, 512))  # noqa: B023
            except Undecided:
                raise InstanceError(
                    f"the instance meets {name} with a tie that cannot be decided; choose rational values"
                ) from None
            except RecursionError:
                raise InstanceError(f"a definition that {name} needs recurses without end") from None


def trivial_instance(formulas: Iterable[Term], seconds: float = 2) -> Instance | None:
    """An instance that meets the formulas with every symbol constant, if one is found."""
    formulas = list(formulas)
    symbols = _symbols(all_of(*formulas))
    assumptions = conjuncts(all_of(*map(_with_constants, formulas)))
    vectors = [x for x in all_of(*assumptions).free if x.sort == Sort.VECTOR]
    zeros = [equal(apply("norm", x), 0) for x in sorted(vectors, key=str)]
    for seed, extra in product(range(3), (zeros, [])):
        point = Hunt(Claim((), (*assumptions, *extra)), seed).example(seconds / 6)
        if point is None:
            continue
        values = {x.name: str(list(v) if isinstance(v, tuple) else v) for x, v in point.items()}
        zero = str([0] * max((len(v) for v in point.values() if isinstance(v, tuple)), default=1))
        defaults = {Sort.TRUTH: "true", Sort.VECTOR: zero}
        instance = Instance(
            {
                _head(name, len(symbol.parameters)): values.get(name, defaults.get(symbol.sort, "1"))
                for name, symbol in symbols.items()
            }
        )
        try:
            instance.check(formulas)
        except InstanceError:
            continue
        return instance
    return None


@cache
def _with_constants(term: Term) -> Term:
    """What a formula asks of symbols that are constant; `forall` is tried at a few values."""
    if term.op == "integrable" or (term.op == "call" and term.sort == Sort.TRUTH):
        return TRUE
    if term.op in ("call", "random"):
        return variable(term.name, term.sort)
    if term.op in ("mean", "surely"):
        return _with_constants(term.args[0])
    if term.op == "forall":
        bound, body = term.args[0], _with_constants(term.args[1])
        values = [ONE, number(2), number(8)] if bound.is_scalar else [variable(f"{bound.name}*", bound.sort)]
        return all_of(*(substitute(body, {bound: value}) for value in values))
    parts = tuple(map(_with_constants, term.args))
    if term.op == "implies" and not parts[0].free:
        return parts[1] if meets(parts[:1], {}) else TRUE
    return term.with_args(*parts)


def _head(name: str, arity: int) -> str:
    return f"{name}({', '.join(f'a{i}' for i in range(arity))})" if arity else name


def _symbols(formula: Term) -> dict[str, Declaration]:
    """Inside an instance every name of the theorem is a function, its parameters included."""
    return {
        term.name: Declaration("call", term.sort, tuple(f"a{i}" for i in range(len(_arguments(term)))))
        for term in subterms(formula)
        if term.op in ("call", "random") or term in formula.free
    }


def _arguments(symbol: Term) -> tuple[Term, ...]:
    return symbol.args[symbol.op == "random" :]


def _entries(text: str) -> list[str] | None:
    """The components of `[a, b]`."""
    if not (match := re.fullmatch(r"\s*\[(.*)\]\s*", text, re.DOTALL)):
        return None
    entries = [""]
    for piece in match[1].split(","):
        entries[-1] += piece
        if entries[-1].count("(") > entries[-1].count(")"):
            entries[-1] += ","
        else:
            entries.append("")
    return entries[:-1] or entries


class _Unseen(Exception):
    """A seed was read that the path has not fixed yet."""

    def __init__(self, seed: int) -> None:
        self.seed = seed


class _World:
    """An instance read against a theorem's symbols, with the values computed so far."""

    def __init__(self, instance: Instance, formula: Term) -> None:
        self._instance = instance
        self._written = Scope().extend(define=instance.definitions).names
        symbols = _symbols(formula)
        for name, symbol in symbols.items():
            if name not in self._written or len(self._written[name].parameters) != len(symbol.parameters):
                raise InstanceError(f"the instance must define {_head(name, len(symbol.parameters))}")
        vectors = {name: d for name, d in self._written.items() if _entries(d.text) is not None}
        dimensions = {len(_entries(d.text) or ()) for d in vectors.values()}
        if len(dimensions) > 1:
            raise InstanceError("the vectors of an instance need one dimension")
        self.dimension = max(dimensions, default=1)
        self._names = {
            **self._written,
            **{name: Declaration("call", Sort.VECTOR, d.parameters) for name, d in vectors.items()},
            **symbols,
            "seed": Declaration("call", Sort.REAL, ("n",)),
        }
        self._read = cache(self._parse)
        self._values: dict[object, Value | bool] = {}
        self.law = cache(self._law)
        self.failure: tuple[Term, _Path] | None = None
        self.grids = self._grids([name for name, symbol in symbols.items() if not symbol.parameters])

    def _grids(self, constants: list[str]) -> dict[Sort, list[Value]]:
        own: dict[Sort, list[Value]] = {sort: [] for sort in Sort}
        for name in constants:
            sort = self._names[name].sort
            try:
                own[sort] += (
                    [_Path({}, self, {}).value(Term("call", (), name, sort))] if sort != Sort.TRUTH else []
                )
            except _Unseen:
                continue
        last = max([LAST_INTEGER[0], *(int(n) + 1 for n in own[Sort.INTEGER] if isinstance(n, fmpq))])
        vectors = [
            tuple(REALS[k * (2 * i + 1) % len(REALS)] for i in range(self.dimension)) for k in range(7)
        ]
        return {
            Sort.INTEGER: [fmpq(n) for n in range(-1, min(last, LAST_INTEGER[-1]) + 1)],
            Sort.REAL: list(dict.fromkeys([*REALS, *own[Sort.REAL][:OWN_POINTS]])),
            Sort.VECTOR: list(dict.fromkeys([*vectors, *own[Sort.VECTOR][:OWN_POINTS]])),
        }

    def require(self, name: str, formula: Term) -> None:
        try:
            holds = _Path({}, self, {}, in_body=False).truth(apply("surely", formula))
        except Undefined as error:
            raise InstanceError(f"the instance fails {name}: {error}") from None
        if not holds:
            reason = "" if self.failure is None else f": {self.failure[1].explain(self.failure[0])}"
            raise InstanceError(f"the instance fails {name}{reason}")

    def _parse(self, text: str, parameters: tuple[Term, ...]) -> Term | tuple[Term, ...]:
        scope = Scope(self._names | {x.name: Declaration("variable", x.sort) for x in parameters})
        entries = _entries(text)
        terms = tuple(parse(entry, scope) for entry in entries or [text])
        if unknown := [x.name for term in terms for x in term.free if x not in parameters]:
            raise InstanceError(f"the instance uses {min(unknown)} in {text!r}, but does not define it")
        return terms if entries else terms[0]

    def symbol(self, term: Term, arguments: tuple[Value, ...], seeds: Seeds) -> Value | bool:
        key = (term.name, arguments, tuple(sorted(seeds.items())))
        if key not in self._values:
            written = self._written[term.name]
            parameters = tuple(map(variable, written.parameters, (arg.sort for arg in _arguments(term))))
            body = self._read(written.text, parameters)
            path = _Path(dict(zip(parameters, arguments, strict=True)), self, seeds)
            sort = Sort.VECTOR if isinstance(body, tuple) else body.sort
            if sort != term.sort and {sort, term.sort} != {Sort.INTEGER, Sort.REAL}:
                raise InstanceError(
                    f"{term.name} is of sort {term.sort}, but {written.text!r} is of sort {sort}"
                )
            if isinstance(body, tuple):
                self._values[key] = tuple(map(path.number, body))
            elif term.sort == Sort.INTEGER and as_integer(path.number(body)) is None:
                raise InstanceError(f"{term.name} is an integer, but {written.text!r} is not")
            else:
                self._values[key] = path.truth(body) if sort == Sort.TRUTH else path.value(body)
        return self._values[key]

    def _law(self, seed: int) -> list[tuple[Number, Number]]:
        law = self._instance.seeds
        n = variable("n", Sort.INTEGER)
        path = _Path({n: fmpq(seed)}, self, {})
        atoms = [(self._scalar(atom, n, path), self._scalar(chance, n, path)) for atom, chance in law.items()]
        chances = [chance for _, chance in atoms]
        if any(sign(chance) < 0 for chance in chances) or not compare("==", total(chances), fmpq(1)):
            raise InstanceError(f"the probabilities of seed {seed} must be non-negative and add up to 1")
        return [(atom, chance) for atom, chance in atoms if sign(chance) > 0]

    def _scalar(self, text: str, n: Term, path: _Path) -> Number:
        if isinstance(term := self._read(text, (n,)), tuple):
            raise InstanceError(f"a seed is a number, not {text}")
        return path.number(term)


class _Path(Valuation):
    """Evaluation with some seeds fixed. Reading another raises _Unseen, and whoever owns it branches."""

    def __init__(
        self, variables: Mapping[Term, Value], world: _World, seeds: Seeds, in_body: bool = True
    ) -> None:
        super().__init__(variables, world.dimension)
        self._world, self._seeds = world, seeds
        self._in_body = in_body  # of a definition, where symbols carry no time

    def bind(self, variable: Term, value: Value) -> _Path:
        return _Path({**self.variables, variable: value}, self._world, self._seeds, self._in_body)

    def compute(self, term: Term) -> Value:
        if term.op in ("variable", "call", "random"):
            return self._symbol(term)
        if term.op != "mean":
            return super().compute(term)
        outcomes = self._outcomes(lambda path: path.components(term.args[0]), self._time(*term.args[1:]))
        rows = [[calculate("*", chance, x) for x in value] for chance, value in outcomes]
        means = tuple(total(column) for column in zip(*rows, strict=True))
        return means[0] if term.is_scalar else means

    def truth(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if op == "and":
            return all(map(self.truth, args))
        if op == "forall":
            return all(self.bind(args[0], value).truth(args[1]) for value in self._world.grids[args[0].sort])
        if op == "surely":
            return all(holds for _, holds in self._outcomes(lambda path: path.truth(args[0]), 0))
        if op == "integrable":
            self.value(apply("mean", *args))
            return True
        holds = bool(self._symbol(formula)) if op in ("call", "random") else super().truth(formula)
        if not (holds or self._in_body) and op in ("call", "random", *RELATIONS):
            self._world.failure = (formula, self)
        return holds

    def explain(self, formula: Term) -> str:
        parts = [f"{x.name} = {show(value)}" for x, value in self.variables.items()]
        parts += [f"seed({n}) = {show(atom)}" for n, atom in sorted(self._seeds.items())]
        sides = [f"{arg} = {show(self.value(arg))}" for arg in _arguments(formula) if arg.op != "number"]
        return (
            f"{formula} is false"
            + (f" at {', '.join(parts)}" if parts else "")
            + "".join(f"; {s}" for s in sides)
        )

    def _time(self, time: Term | None = None) -> int:
        return 0 if time is None else int(bounds(calculate("floor", self.number(time)))[0])

    def _symbol(self, term: Term) -> Value:
        arguments = tuple(map(self.value, _arguments(term)))
        if term.name == "seed":
            seed = self._time(term.args[0])
            if seed < 1:
                raise InstanceError(f"the instance reads seed({seed}), but seeds are numbered from 1")
            if seed not in self._seeds:
                raise _Unseen(seed)
            return self._seeds[seed]
        if self._in_body:
            return self._world.symbol(term, arguments, self._seeds)
        time = self._time(*term.args[: term.op == "random"])
        try:
            return self._world.symbol(term, arguments, {n: x for n, x in self._seeds.items() if n <= time})
        except _Unseen as unseen:
            if unseen.seed <= time:
                raise
            known = f"known at time {time}" if term.op == "random" else "not random"
            raise InstanceError(
                f"{term} is {known}, but the instance makes it read seed({unseen.seed})"
            ) from None

    def _outcomes(self, evaluate: Callable[[_Path], Result], time: int) -> Iterator[tuple[Number, Result]]:
        """The result on each continuation of the path after this time, with its probability."""
        pending: list[tuple[Number, Seeds]] = [(fmpq(1), {n: x for n, x in self._seeds.items() if n <= time})]
        for _ in range(2 * MAX_PATHS):
            chance, seeds = pending.pop()
            try:
                result = evaluate(_Path(self.variables, self._world, seeds, self._in_body))
            except _Unseen as unseen:
                if unseen.seed <= time:
                    raise
                law = self._world.law(unseen.seed)
                pending += [(calculate("*", chance, p), {**seeds, unseen.seed: atom}) for atom, p in law]
                continue
            yield chance, result
            if not pending:
                return
        raise InstanceError(
            f"the instance has over {MAX_PATHS} noise paths; make it shorter, or its later seeds constant"
        )
