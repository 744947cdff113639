"""What the kernel must prove of an instance, where a `forall` has too many values to try.

The definitions are put for the symbols, and each mean over seeds is written out as a finite sum. A sequence
that is defined by recursion stays a symbol, and its equation becomes a premise. That premise can be met,
because the recursion is checked to look only at earlier terms.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import add

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.kernel.forms import as_rational
from proofs_checks.kernel.rules import require_small
from proofs_checks.kernel.symbols import on_the_line, replace_symbols
from proofs_checks.language.document import Replacement
from proofs_checks.language.terms import (
    BINDERS,
    ONE,
    PATH_BINDERS,
    SYMBOLS,
    TRUE,
    ZERO,
    Sort,
    Term,
    all_of,
    any_of,
    apply,
    equal,
    free_variables,
    implies,
    substitute,
    subterms,
    surely,
    variable,
)
from proofs_checks.verify.coordinates import in_coordinates
from proofs_checks.verify.worlds import SEED, InstanceError, World, arguments

FIRST_INDEX = -10  # A recursion needs a start, so its equation is claimed from here on.
_MOST_UNFOLDED = 2  # steps of a recursion, under a conditional mean
# No text can name these, so no definition can capture them.
INDEX = variable("#0", Sort.INTEGER)


def obligation(world: World, formula: Term) -> Term:
    """A formula without the world's symbols that implies that `formula` is defined and true in the world."""
    return _Writer(world).obligation(formula)


def fixed_gap(later: Term, earlier: Term) -> int | None:
    """Their difference, if it is one integer whatever the variables are."""
    gap = as_rational(Algebra().form(later - earlier))
    return int(gap.p) if gap is not None and gap.q == 1 else None


def _parameters(sorts: list[Sort]) -> tuple[Term, ...]:
    return tuple(variable(f"#{place}", sort) for place, sort in enumerate(sorts))


def _seed(number: Term) -> Term:
    return Term("random", (number, number), f"#{SEED}")


class _Writer:
    def __init__(self, world: World) -> None:
        self._world = world
        self._basis = [variable(f"#e{place}", Sort.VECTOR) for place in range(world.dimension)]
        self._equations: dict[str, tuple[Term, Term]] = {}  # for each recursive symbol that was met
        self._recurs = cache(self._is_recursive)

    def obligation(self, formula: Term) -> Term:
        goal = defined_and_true(formula)
        constants = {x: self._closed(Term("call", (), x.name, x.sort)) for x in free_variables(goal)}
        if late := [x for x, value in constants.items() if value.is_random]:
            raise InstanceError(f"{late[0]} is not random, but the instance makes it read a seed")
        replaced, in_time = replace_symbols(goal, list(self._replacements(goal)))
        goal = self._without_means(substitute(all_of(in_time, replaced), constants))
        stated = implies(all_of(*self._premises(goal)), goal)
        if len(self._basis) == 1:
            return substitute(on_the_line(stated), {on_the_line(self._basis[0]): ONE})
        return in_coordinates(stated, self._basis)

    def _replacements(self, formula: Term) -> Iterator[Replacement]:
        uses = [term for term in subterms(formula) if term.op in SYMBOLS]
        for name in dict.fromkeys(use.name for use in uses):
            alike = [use for use in uses if use.name == name]
            columns = [{arg.sort for arg in column} for column in zip(*map(arguments, alike), strict=True)]
            parameters = _parameters([Sort.REAL if Sort.REAL in sorts else min(sorts) for sorts in columns])
            yield Replacement(name, parameters, self._closed(Term("call", parameters, name, alike[0].sort)))

    def _premises(self, goal: Term) -> list[Term]:
        premises = []
        for symbol, body in self._equations.values():
            equation = implies(INDEX >= FIRST_INDEX, surely(equal(self._timed(symbol), self._timed(body))))
            premises.append(reduce(lambda inner, x: apply("forall", x, inner), symbol.args[::-1], equation))
        reads_seeds = any(part.value == f"#{SEED}" for part in subterms(all_of(goal, *premises)))
        if reads_seeds and (law := self._law(INDEX)) is not None:
            values = any_of(*(equal(_seed(INDEX), atom) for atom, _ in law))
            premises.append(apply("forall", INDEX, surely(values)))
        return premises

    # Definitions.

    def _closed(self, term: Term) -> Term:
        """The term with nothing left in it but seeds, recursive symbols and its own variables."""
        return self._timed(self._expanded(term, (), in_equation=False))

    def _body(self, call: Term) -> Term:
        parameters, written = self._world.definition(call)
        if isinstance(written, tuple):
            written = reduce(add, (x * e for x, e in zip(written, self._basis, strict=True)))
        if any(part.op in PATH_BINDERS for part in subterms(written)):
            raise InstanceError(f"the definition of {call.name} holds a mean, so nothing is proved about it")
        body = substitute(written, dict(zip(parameters, call.args, strict=True)))
        return apply("floor", body) if call.sort == Sort.INTEGER != body.sort else body

    def _expanded(self, term: Term, within: tuple[str, ...], in_equation: bool) -> Term:
        term = term.with_args(*(self._expanded(arg, within, in_equation) for arg in term.args))
        if term.op != "call":
            return term
        if term.name == SEED and self._world.has_seeds:
            return _seed(term.args[0] if term.args[0].sort == Sort.INTEGER else apply("floor", term.args[0]))
        general = term.with_args(*_parameters([arg.sort for arg in term.args]))
        if self._recurs(general) and (not in_equation or (fixed_gap(term.args[0], INDEX) or 0) < 0):
            if term.name not in self._equations:
                self._equations[term.name] = general, general  # Marks it, since its body meets it again.
                self._equations[term.name] = general, self._expanded(self._body(general), (term.name,), True)
            if self._equations[term.name][0] is not general:
                raise InstanceError(f"{term.name} is applied to arguments of different sorts")
            return term
        # A name may be met again at an earlier index, as g(t - 1) is in g(t) by way of x(t).
        if within.count(term.name) > 2:
            raise InstanceError(f"to hold at every time, {term.name}(t) must be defined from t - 1 or before")
        body = self._expanded(self._body(term), (*within, term.name), in_equation)
        require_small(body)
        return body

    def _calls_in(self, call: Term) -> list[Term]:
        is_seed = call.name == SEED and self._world.has_seeds
        return [] if is_seed else [part for part in subterms(self._body(call)) if part.op == "call"]

    def _is_recursive(self, symbol: Term) -> bool:
        """Whether the definition of a sequence leads back to it through a term at an earlier index.

        A way through a sequence that calls itself does not count, since that one stays a symbol.
        """
        if symbol.args[:1] != (INDEX,) or symbol.sort == Sort.TRUTH:
            return False
        indexed = (c for c in self._calls_in(symbol) if c.args and c.args[0].sort == Sort.INTEGER)
        reached = [call for call in indexed if (fixed_gap(call.args[0], INDEX) or 0) < 0]
        for call in reached:
            if all(c.name != call.name for c in self._calls_in(call)):
                reached += [c for c in self._calls_in(call) if all(c.name != seen.name for seen in reached)]
        return any(call.name == symbol.name for call in reached)

    def _timed(self, term: Term) -> Term:
        """Each recursive symbol as a random one, known at the time of the last seed that it reads."""
        args = tuple(map(self._timed, term.args))
        if term.op == "call" and (delay := self._last_seed(term.name, ())) is not None:
            return Term("random", (args[0] + delay, *args), term.name, term.sort)
        return term.with_args(*args)

    def _last_seed(self, name: str, visiting: tuple[str, ...]) -> int | None:
        """How far after its index lies the last seed that a term of the sequence reads, if it reads any."""
        delays = []
        for part in subterms(self._equations[name][1]):
            if part.op in SYMBOLS:
                if (offset := fixed_gap(part.args[0], INDEX)) is None:
                    raise InstanceError(f"to hold at every time, {name}(t) must read seeds like seed(t - 1)")
                if part.op == "random":
                    delays.append(offset)
                # Going round a cycle only leads to earlier seeds.
                elif part.name not in (name, *visiting):
                    further = self._last_seed(part.name, (name, *visiting))
                    delays += [] if further is None else [offset + further]
        return max(delays, default=None)

    # Means.

    def _law(self, number: Term) -> list[tuple[Term, Term]] | None:
        """The values of a seed with their probabilities, unless they are not known to be a law."""
        n, atoms = self._world.law_terms()
        is_constant = all(n not in term.free for pair in atoms for term in pair)
        if (place := 1 if is_constant else fixed_gap(number, ZERO)) is None:
            return None
        self._world.law(place)  # This raises unless they are one.
        return [
            (self._closed(substitute(atom, {n: number})), self._closed(substitute(chance, {n: number})))
            for atom, chance in atoms
        ]

    def _without_means(self, term: Term) -> Term:
        # A term that reads finitely many seeds takes finitely many values.
        if term.op == "integrable" and all(part.op != "series" for part in subterms(term)):
            return TRUE
        term = term.with_args(*map(self._without_means, term.args))
        rebuild: dict[str, Callable[..., Term]] = {
            "and": all_of,
            "implies": implies,
            "surely": surely,
            "mean": self._averaged,
        }
        return rebuild[term.op](*term.args) if term.op in rebuild else term

    def _averaged(self, body: Term, *time: Term) -> Term:
        """The mean, with as many seeds summed out as can be, the latest first."""
        noise = [part for part in subterms(body) if part.op == "random"]
        inner = {part.args[0] for part in subterms(body) if part.op in BINDERS}
        is_plain = all(part.op not in PATH_BINDERS for part in subterms(body))
        if not is_plain or any(part.args[0].free & inner for part in noise):
            return apply("mean", body, *time)
        seeds = [part for part in noise if part.name == f"#{SEED}"]
        for part in (part for part in noise if time and part not in seeds):
            if 0 < (fixed_gap(part.args[0], time[0]) or 0) <= _MOST_UNFOLDED:
                # A recursive term that is not known yet gives way to its equation, which shows its seeds.
                symbol, equation = self._equations[part.name]
                value = substitute(
                    self._timed(equation), dict(zip(symbol.args, arguments(part), strict=True))
                )
                unfolded = self._averaged(_with(body, [part], value), *time)
                return apply("if", part.args[1] >= FIRST_INDEX, unfolded, apply("mean", body, *time))
        for seed in seeds:
            same = [other for other in seeds if fixed_gap(seed.args[0], other.args[0]) == 0]
            earlier = [*time, *(part.args[0] for part in noise if part not in same)]
            is_last = all((fixed_gap(seed.args[0], moment) or 0) > 0 for moment in earlier)
            if is_last and (law := self._law(seed.args[0])) is not None:
                summed = reduce(add, (chance * _with(body, same, atom) for atom, chance in law))
                require_small(summed)
                return self._averaged(summed, *time)
        waits = [fixed_gap(time[0], part.args[0]) if time else None for part in noise]
        return body if all(wait is not None and wait >= 0 for wait in waits) else apply("mean", body, *time)


def _with(term: Term, noise: list[Term], value: Term) -> Term:
    if term in noise or not term.is_random:
        return value if term in noise else term
    return term.with_args(*(_with(arg, noise, value) for arg in term.args))
