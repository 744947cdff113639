"""An instance as a person would check it by hand: in the author's notation, and without her recursions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from proofs_checks.kernel.evaluate import refine
from proofs_checks.kernel.witness import show
from proofs_checks.language.builder import ZERO_VECTOR
from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.names import GRADIENT
from proofs_checks.language.neaten import neatened
from proofs_checks.language.parser import parse
from proofs_checks.language.terms import TRUE, ZERO, Sort, Term, number, substitute, subterms
from proofs_checks.search.instances.demands import PROJECTION, Demands, is_plain
from proofs_checks.search.instances.equations import lower_bound, shifted, time_of
from proofs_checks.search.instances.writing import exactly, folded
from proofs_checks.verify.instances import Definitions, Instance
from proofs_checks.verify.verdicts import example_demands, witness_demands
from proofs_checks.verify.worlds import SEED, Path, arguments

Text = str | tuple[str, ...]


@dataclass(frozen=True)
class Portrait:
    """`shapes` has the functions, sets, sequences and noise, and `path` the values that were drawn."""

    values: Definitions
    shapes: Mapping[str, str] = field(default_factory=dict)
    path: Definitions = field(default_factory=dict)

    @property
    def whole(self) -> Definitions:
        return {**self.shapes, **self.values}


def portrait(sentence: Sentence, instance: Instance, fails: bool, seeds: Definitions) -> Portrait:
    """`seeds` are those of the path on which the sentence fails."""
    demands = Demands(sentence, *(witness_demands if fails else example_demands)(sentence))
    if is_plain(demands.everything):
        return Portrait({name: value for name, value in instance.definitions.items() if name != _ORIGIN})
    try:
        return refine(lambda: _Painter(demands, instance).portrait(seeds))
    except ClaimError:  # It shows a term that the check never needed, and that has no value.
        return Portrait(instance.definitions)


_ORIGIN = ZERO_VECTOR.args[1].name


class _Painter:
    def __init__(self, demands: Demands, instance: Instance) -> None:
        self._demands, self._show = demands, demands.sentence.notation.show
        self._world = instance.world(demands.everything)
        self._plain = cache(self._simplified)

    def portrait(self, seeds: Definitions) -> Portrait:
        demands, start = self._demands, self._world.start()
        values: dict[str, Text] = {}
        shapes: dict[str, str] = {}
        drawn: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        for name, use in sorted(
            demands.symbols.items(), key=lambda pair: (pair[0].removeprefix(GRADIENT), pair[0])
        ):
            if name == _ORIGIN or (name.startswith(PROJECTION) and name[len(PROJECTION) :] in demands.sets):
                continue
            if any(map(demands.defines, demands.clauses.get(name, []))):
                values |= {self._show(x): self._value(start, x) for x in self._free_first_terms(use)}
            elif use.op != "random" and not use.args and use.sort != Sort.TRUTH:
                values[name] = self._value(start, use)
            else:
                head, body = self._definition(use)
                if any(part.value == SEED for part in subterms(body)):
                    drawn[head.args[0]].append((head, body))
                elif use.sort == Sort.TRUTH and len(use.args) == 1:
                    members = f"{{{head.args[0]} : {self._show(body)}}}"
                    shapes[name] = "the whole space" if body is TRUE else members
                else:
                    shapes[self._show(head)] = self._by_cases(body)
        shapes |= dict(self._law(time, names) for time, names in drawn.items())
        if self._world.dimension > 1:
            values |= {x.name: self._value(start, x) for x in sorted(self._helpers(), key=str)}
        return Portrait(
            values, shapes, dict(self._path(seeds, [h for names in drawn.values() for h, _ in names]))
        )

    def _free_first_terms(self, use: Term) -> Iterator[Term]:
        """A random recursion has a variable for each, but one that is not random has none."""
        clauses = self._demands.clauses[use.name]
        given = {shifted(arguments(each.head)[0])[1] for each in clauses if not each.is_general}
        for clause in (each for each in clauses if each.is_general and use.op == "call" and use.args):
            index, shift = shifted(clause.head.args[0])
            if index is not None and (low := lower_bound(index, clause.rule.conditions)) is not None:
                earlier = (
                    shifted(x.args[0]) for x in subterms(clause.body) if x.value == use.name and x.args
                )
                lags = {shift - 1, *(lag for stem, lag in earlier if stem is index)}
                yield from (
                    use.with_args(number(low + lag)) for lag in sorted(lags) if low + lag not in given
                )

    def _helpers(self) -> set[Term]:
        """The vectors that the instance brings in, such as unit vectors."""
        bodies = (self._world.definition(use)[1] for use in self._demands.symbols.values())
        parts = (part for body in bodies if isinstance(body, Term) for part in subterms(body))
        return {part for part in parts if self._is_helper(part)}

    def _is_helper(self, term: Term) -> bool:
        return term.op == "call" and not term.args and term.name not in self._demands.symbols

    def _value(self, path: Path, term: Term) -> Text:
        if not term.args and term.is_scalar:  # A value such as exp(-1) stays exact.
            body = self._world.definition(term)[1]
            if isinstance(body, Term) and is_plain(body):
                return exactly(self._plain(body))
        value = path.value(term)
        return tuple(map(show, value)) if isinstance(value, tuple) else show(value)

    def _definition(self, use: Term) -> tuple[Term, Term]:
        parameters, body = self._world.definition(use)
        head = use.with_args(*[time_of(use, parameters)] * (use.op == "random"), *parameters)
        if isinstance(body, Term):
            return head, self._plain(body)
        texts = ", ".join(self._show(self._plain(each)) for each in body)
        return head, self._plain(body[0]) if len(body) == 1 else Term("call", (), f"[{texts}]")

    def _simplified(self, term: Term) -> Term:
        """In one dimension a vector is written as a number."""
        if self._world.dimension == 1:
            if term.value == _ORIGIN:
                return ZERO
            if self._is_helper(term):
                return parse(show(self._world.start().components(term)[0]))
            op = {"norm": "abs", "inner": "*"}.get(term.op, term.op)
            sort = Sort.REAL if term.sort == Sort.VECTOR else term.sort
            return folded(Term(op, tuple(map(self._plain, term.args)), term.value, sort))
        return folded(term.with_args(*map(self._plain, term.args)))

    def _by_cases(self, body: Term) -> str:
        if body.op != "if":
            return self._show(body)
        condition, then, otherwise = body.args
        rest = self._by_cases(otherwise) if otherwise.op == "if" else f"{self._show(otherwise)} otherwise"
        return f"{self._show(then)} if {self._show(condition)}, {rest}"

    def _law(self, time: Term, names: list[tuple[Term, Term]]) -> tuple[str, str]:
        """The names that are drawn together, and their values with their probabilities."""
        n, atoms = self._world.law_terms()

        def at(term: Term, atom: Term) -> Term:
            if term.value == SEED and shifted(term.args[0]) == shifted(time):
                return atom
            if term.value == SEED:
                return Term("call", tuple(at(arg, atom) for arg in term.args), "outcome")
            return folded(term.with_args(*(at(arg, atom) for arg in term.args)))

        rows = [
            [at(body, self._plain(substitute(atom, {n: time}))) for _, body in names] for atom, _ in atoms
        ]
        looks_back = any(part.value == "outcome" for row in rows for x in row for part in subterms(x))
        chances: dict[str, Term] = {}
        for row, (atom, chance) in zip(rows, atoms, strict=True):
            text = _together(list(map(self._show, row))) + f" (outcome {atom})" * looks_back
            chances[text] = neatened(chances.get(text, ZERO) + self._plain(substitute(chance, {n: time})))
        law = " or ".join(chances)
        if len(chances) > 1:
            odds = [exactly(chance) for chance in chances.values()]
            law += f", with probabilities {', '.join(odds[:-1])} and {odds[-1]}"
            law += ", drawn afresh at each step" * bool(time.free)
        return _together([self._show(head) for head, _ in names]), law

    def _path(self, seeds: Definitions, heads: list[Term]) -> Iterator[tuple[str, Text]]:
        world = self._world
        read = {int(name[len(SEED) + 1 : -1]): text for name, text in seeds.items()}
        # A seed that the sentence did not read may be anything.
        fixed = {
            n: next(atom for atom, _ in world.law(n) if read.get(n, show(atom)) == show(atom))
            for n in range(min([0, *read]) - 1, max([0, *read]) + 1)
        }
        path = Path({}, world, fixed)
        for n in read:
            for head in heads:
                stem, shift = shifted(head.args[0])
                if stem is not None and n - shift >= self._demands.first_index:
                    head = substitute(head, {stem: number(n - shift)})
                if not head.free and path.number(head.args[0]) == n:
                    yield self._show(head), self._value(path, head)


def _together(texts: list[str]) -> str:
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
