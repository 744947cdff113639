"""A `.proof` file as a `Document`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from proofs_checks.language.builder import Builder, InDefinition, Reading, is_whole
from proofs_checks.language.claims import refuse_inner_orders
from proofs_checks.language.document import Document, Fault, Force, Kind, Sentence, Span
from proofs_checks.language.errors import ClaimError, Misreading, certain
from proofs_checks.language.files import file_text
from proofs_checks.language.limits import MAX_DOCUMENT_NODES, MAX_RECURSIONS
from proofs_checks.language.names import NAME, plain, spelling_key, spelt_out
from proofs_checks.language.notation import Abbreviation, Notation, described
from proofs_checks.language.offsets import bounded_side, plainly_fails
from proofs_checks.language.proofs.domains import Domain
from proofs_checks.language.proofs.naming import Naming, mark_unread, stretches
from proofs_checks.language.proofs.outline import outline
from proofs_checks.language.proofs.places import GOALS, Entry, Level, depends_on, entries
from proofs_checks.language.proofs.recursions import Clause, IllFounded, Solution, solved
from proofs_checks.language.proofs.sentences import Line
from proofs_checks.language.proofs.slips import refuse_slips
from proofs_checks.language.slips import bare_noise, symbol_names
from proofs_checks.language.syntax.tree import Node
from proofs_checks.language.terms import Sort, Term, all_of, conjuncts, equal, negate, subterms, variable

_KINDS: dict[str, Kind] = {"assume": "assumption", "cite": "cited", "step": "step", "then": "result"}
_KINDS |= {"equation": "assumption", "clause": "definition"}


def read_document(path: Path) -> Document:
    """A line that cannot be read becomes a fault. One that touches every line raises `ClaimError`."""
    return parse_document(file_text(path), str(path), path.parent)


def parse_document(text: str, file: str = "document", folder: Path | None = None) -> Document:
    """`folder` is where includes are sought; without one there can be none."""
    return read_lines(outline(text, file, folder))


@dataclass
class Shared:
    """What the documents of one paper's results have in common, so that each can draw on the earlier ones."""

    hypotheses: dict[tuple[Kind, Force, Term], Sentence] = field(default_factory=dict)
    results: list[Sentence] = field(default_factory=list)
    taken: Counter[str] = field(default_factory=Counter)

    def copy(self) -> Shared:
        return Shared({**self.hypotheses}, [*self.results], Counter(self.taken))


def read_lines(lines: list[Line], shared: Shared | None = None) -> Document:
    """Each line that cannot be read is left with its fault."""
    return _Reader(list(entries(lines, Level("document"))), shared).document()


@dataclass(frozen=True)
class _Statement:
    """A formula under its quantifiers. `named` has the variables by the names that the author gave them."""

    formula: Term
    variables: tuple[Term, ...]
    conditions: tuple[Term, ...]
    named: dict[str, Term]
    builder: Builder


@dataclass
class _InForce:
    """What the lines so far have established at one level."""

    context: list[Sentence] = field(default_factory=list)
    lemmas: list[Sentence] = field(default_factory=list)
    unread: list[Fault] = field(default_factory=list)
    presumed: list[Sentence] = field(default_factory=list)
    notation: Notation = field(default_factory=Notation)

    def copy(self) -> _InForce:
        return _InForce([*self.context], [*self.lemmas], [*self.unread], [*self.presumed], self.notation)


class _Reader:
    def __init__(self, found: list[Entry], shared: Shared | None) -> None:
        self._entries, self._naming, self._shared = found, Naming(found), shared
        self._earlier = [*shared.results] if shared else []
        self._sentences: list[Sentence] = []
        self._faults: list[Fault] = []
        self._taken = shared.taken if shared else Counter[str]()
        self._links = Counter(id(entry.line.source) for entry in found)
        self._visits = 0
        self._domains: dict[Node | None, Domain] = {}  # by a definition's body
        self._top = self._now = _InForce()
        self._result: tuple[Entry, _Statement | None] | None = None  # the one whose proof is being read
        self._local: list[Sentence] = []  # the hypotheses of the result that is being read

    def document(self) -> Document:
        result = None
        for stretch in stretches(self._entries):
            if stretch[0].level.result is not result:
                self._conclude()
                result = stretch[0].level.result
                self._now = self._top.copy() if result else self._top
            first_terms = self._define(stretch)
            for entry in stretch:
                self._add(entry, first_terms.get(entry, []))
        self._conclude()
        goals = tuple(sentence for sentence in self._sentences if sentence.needs_proof)
        return Document(tuple(self._sentences), goals, tuple(self._faults), tuple(self._reading()))

    # Terms

    @contextmanager
    def _catching(self, entry: Entry) -> Iterator[None]:
        try:
            yield
        except Misreading as fault:
            entry.fault = fault
        except InDefinition as error:
            entry.refuse(str(error).partition("\n")[0])
        if self._visits > MAX_DOCUMENT_NODES:
            raise ClaimError(f"written out, the document is past the limit of {MAX_DOCUMENT_NODES:,} symbols")

    def _statement(self, entry: Entry) -> _Statement:
        reading = Reading(entry.scope, self._naming.sorts, is_on_paper=True)
        try:
            conditions = self._quantify(entry, reading)
            named, tree = dict(reading.quantified), entry.line.tree
            builder = Builder(entry.line.text, reading, named)
            if tree is None or entry.kind in ("draw", "functions", "sets") or entry.role == "abbreviation":
                formula = all_of()
            else:
                formula = builder.formula(tree)
            return _Statement(formula, *_needed(list(named.values()), conditions, formula), named, builder)
        finally:
            self._visits += reading.visits

    def _quantify(self, entry: Entry, reading: Reading) -> list[Term]:
        """Puts the variables into `reading`, and returns their conditions."""
        conditions: list[Term] = []
        cases: list[Term] = []  # those of an If
        for frame in entry.frames:
            named = dict(reading.quantified)
            builder = Builder(frame.line.text, reading, named)
            hidden = {named[name] for name in map(entry.scope.spelt, frame.names) if name in named}
            others = set(named.values()) - hidden
            outer, before = {name: x for name, x in named.items() if x in hidden}, conditions
            # A name that is quantified again starts afresh, unless an If or another variable is tied to it.
            if not any(each.free & hidden and (each.free & others or each in cases) for each in conditions):
                conditions, hidden = [each for each in conditions if not each.free & hidden], set()
            try:
                for node in frame.names:
                    name, new = entry.scope.spelt(node), builder.quantified(node)
                    while new.name in entry.level.used or new.name in entry.bound - {name}:
                        new = variable(f"{new.name}'", new.sort)
                    named[name] = named[name] if named.get(name) in hidden else new
                reading.quantified = named
                own = [part for node in frame.conditions for part in conjuncts(builder.formula(node))]
                for name, x in outer.items() if not hidden else ():
                    conditions += _left_standing(x, before, named[name], own)
                conditions += own
                cases += own if frame.line.kind in ("if", "otherwise") else []
            except Misreading:
                if frame.line is entry.line:
                    raise
                raise Misreading(entry.line.position, depends_on(frame.line)) from None
        return list(dict.fromkeys(conditions))

    # Definitions

    def _define(self, stretch: list[Entry]) -> dict[Entry, list[Term]]:
        """Vets the definitions and gives recursions their times. Returns the equations of first terms."""
        lets = [entry for entry in stretch if entry.role in ("abbreviation", "clause")]
        if sum(entry.role == "clause" for entry in lets) > MAX_RECURSIONS:
            raise ClaimError(f"more recursions stand together than the limit of {MAX_RECURSIONS}")
        solutions = None
        while solutions is None:
            for entry in (each for each in lets if each.fault):
                mark_unread(entry, new_only=entry.home is None)
            lets = [entry for entry in lets if not entry.fault]
            clauses = {}
            for entry in lets:
                with self._catching(entry):
                    if entry.role == "clause":
                        clauses[self._clause(entry)] = entry
                    else:
                        self._abbreviation(entry)
            try:
                solutions = None if any(entry.fault for entry in lets) else solved(list(clauses))
            except IllFounded as error:
                clauses[error.clause].refuse(str(error))
        first_clauses = {clause.name: entry for clause, entry in reversed(clauses.items())}
        equations = {entry: self._solve(entry, solutions[name]) for name, entry in first_clauses.items()}
        level, notation = stretch[0].level.base, self._now.notation
        subscripts = {
            each.symbol: (name.rstrip("_"), each.indices) for name, each in level.own.items() if each.indices
        }
        self._now.notation = Notation(
            notation.abbreviations
            + tuple(self._abbreviation(each) for each in lets if each.role == "abbreviation"),
            {**notation.subscripts, **subscripts},
            {
                **notation.first_terms,
                **{each.args[1]: each.args[0] for found in equations.values() for each in found},
            },
        )
        return equations

    def _abbreviation(self, entry: Entry) -> Abbreviation:
        statement = self._statement(entry)
        declared = certain(entry.home).names[entry.name]
        builder = replace(statement.builder, expanding=(entry.name,))
        try:
            body = builder.term(certain(entry.line.tree).args[1])
        finally:
            self._visits += builder.reading.visits
        parameters = tuple(statement.named[name] for name in declared.parameters)
        conditions = self._quantify(entry, replace(builder.reading, quantified={}))
        is_table = bool(entry.line.quantifiers) and not symbol_names(body)
        if conditions:
            self._domains[declared.body] = Domain(entry.name.rstrip("_"), parameters, conditions, is_table)
        return Abbreviation(entry.name.rstrip("_"), parameters, declared.indices, body)

    def _clause(self, entry: Entry) -> Clause:
        statement = self._statement(entry)
        head, body = statement.formula.args
        if len(statement.variables) > 1 or any(
            frame.line.kind in ("if", "otherwise") for frame in entry.frames
        ):
            raise Misreading(
                entry.line.position, "a recursion stands under one For; put any condition into if(...)"
            )
        if statement.variables and statement.variables[0] not in head.free:
            raise Misreading(
                entry.line.position, "this term would be defined anew at each step; move it out of For"
            )
        if head.sort == Sort.INTEGER and not is_whole(body):
            raise Misreading(
                entry.line.position, f"{head.name} is an integer, but this may not be one; write floor(...)"
            )
        return Clause(head, body, next(iter(statement.variables), None), statement.conditions)

    def _solve(self, entry: Entry, solution: Solution) -> list[Term]:
        """Makes a sequence random if it is. A plain variable then stands for each of its free first terms."""
        level, declared = entry.level.base, entry.level.names[entry.name]
        if solution.delay is None:
            return []
        time = "t0" + f" {'+-'[solution.delay < 0]} {abs(solution.delay)}" * bool(solution.delay)
        level.names[entry.name] = declared = replace(declared, kind="random", text=time)
        builder, firsts = Builder("", Reading(entry.scope)), {}
        for index in solution.free:
            suffix = str(index.value).replace("-", "minus") if index.op == "number" else "first"
            name = f"{declared.symbol}_{suffix}"
            firsts[index] = variable(name if suffix.isdigit() else entry.scope.unused(name), declared.sort)
        equations = [equal(builder.declared(entry.name, [index]), first) for index, first in firsts.items()]
        level.names[entry.name] = replace(declared, firsts=tuple(firsts.items()))
        return equations

    # Sentences

    def _add(self, entry: Entry, first_terms: list[Term]) -> None:
        statement = None
        with self._catching(entry):
            if entry.kind in ("vectors", "integers"):
                _require_sort(entry)
            elif not entry.fault:
                statement = self._statement(entry)
                self._vet(entry, statement)
                refuse_slips(entry, statement.formula, statement.named, self._now.context, self._now.notation)
        if entry.fault:
            self._add_fault(entry, entry.fault)
            statement = None
        if entry.kind == "then" and entry.level.result:
            self._result = entry, statement
            self._local = [each for each in self._now.context[len(self._top.context) :] if each.is_assumed]
        elif statement and (entry.role or entry.kind) in _KINDS:
            for equation in first_terms:
                self._state(
                    entry, replace(statement, formula=equation, variables=(), conditions=()), "first term"
                )
            self._state(entry, statement)

    def _vet(self, entry: Entry, statement: _Statement) -> None:
        try:
            refuse_inner_orders(
                *(
                    ((statement.formula,), statement.conditions)
                    if entry.kind in GOALS
                    else ((), (statement.formula,))
                )
            )
        except ClaimError as error:
            raise Misreading(entry.line.position, str(error)) from None
        for part in (
            conjuncts(statement.formula) if entry.kind == "assume" or entry.role == "equation" else ()
        ):
            is_fixed = (
                part.op == "==" and part.args[0].op in ("variable", "call") and not part.args[0].is_random
            )
            if is_fixed and bare_noise(part):
                advice = "the left side is a parameter and not random; define it with Let before any use"
                raise Misreading(entry.line.position, advice)
        for use in statement.builder.reading.expanded if entry.kind in (*GOALS, "assume", "cite") else ():
            if use.declared.body in self._domains:
                domain, is_goal = self._domains[use.declared.body], entry.kind in GOALS
                bare = (each for each in self._now.context if each.is_assumed and not each.variables)
                assumed = (
                    [part for each in bare for part in conjuncts(each.formula)] if domain.has_end else []
                )
                for advice in domain.left_by(
                    use, statement.formula, statement.variables, statement.conditions, assumed, is_goal
                ):
                    raise Misreading(entry.line.position, advice)
        for draw in self._naming.late.values():
            if entry.level.used.get(draw.name) is draw.line:
                parts = list(subterms(all_of(statement.formula, *statement.conditions)))
                is_timed = any(each.op in ("random", "mean") and len(each.args) > 1 for each in parts)
                if is_timed and any(each.op == "random" and each.name == draw.name for each in parts):
                    advice = f"{draw.name} may not be drawn before the steps; put its Draw above For t >= 0"
                    raise Misreading(entry.line.position, advice)

    def _add_fault(self, entry: Entry, error: Misreading) -> None:
        line, result = entry.line, entry.level.result if entry.kind == "then" else None
        span = line.source.span(line.position if line.written else error.position)
        name = self._name(entry, result.label if result else line.label, span)
        fault = Fault(
            name,
            _KINDS.get(entry.kind, "definition"),
            span,
            error.message,
            " ".join(line.source.text.split()),
        )
        self._faults.append(fault)
        line.fault = error
        is_known = entry.name in entry.level.used and entry.home is None
        is_contained = entry.kind in ("let", "draw") and (entry.name or line.declares) and not is_known
        if entry.kind not in (*GOALS, "for", "if", "otherwise") and not is_contained:
            self._now.unread.append(fault)
        mark_unread(entry)

    def _state(self, entry: Entry, statement: _Statement, topic: str = "") -> Sentence:
        line, now, result = entry.line, self._now, entry.level.result if entry.kind == "then" else None
        kind = _KINDS[entry.role or entry.kind] if result or entry.kind != "then" else "step"
        label = (result and result.label) or line.label
        hint = "; ".join(filter(None, [line.hint, result.hint if result else ""]))
        cited = {*re.findall(r"\(([^()]+)\)", hint), *re.findall(r"[\w.'-]*\w", hint)}
        induction = re.search(rf"(?i:induction\s+(?:on|over|in))\s+({NAME})", plain(hint))
        named = {
            spelling_key(name): each for name, each in statement.named.items() if each in statement.variables
        }
        span = line.source.span(line.position)
        if kind in ("step", "result"):
            self._offer_earlier()
        sentence = Sentence(
            self._name(entry, label, span),
            kind,
            statement.formula,
            variables=statement.variables,
            conditions=statement.conditions,
            context=tuple(now.context),
            lemmas=tuple(now.lemmas),
            chooses=kind in ("step", "result"),
            induction=named.get(spelling_key(spelt_out(induction[1]))) if induction else None,
            span=span,
            label=label,
            text=_text(entry)
            if not topic
            else now.notation.show(statement.formula.args[0]) + " is not random",
            topic=topic or line.topic,
            hint=hint,
            cites=tuple(each for each in (*now.context, *now.lemmas) if each.label in cited),
            unread=(*now.unread, *line.doubts),
            presumed=tuple(now.presumed) if kind in ("step", "result") else (),
            leans_on=line.leans_on,
            is_likely=line.force == Force.LIKELY,
            notation=now.notation,
        )
        if self._shared and sentence.is_assumed:
            as_sure = (
                each for each in now.context if each.is_assumed and each.is_likely <= sentence.is_likely
            )
            if _parts(sentence) <= {part for each in as_sure for part in _parts(each)}:
                return sentence
            alone = replace(sentence, context=(), lemmas=(), unread=())
            if line.force == Force.PRESUMED:
                now.presumed.append(alone)
                return alone
            sentence = self._shared.hypotheses.setdefault((kind, line.force, sentence.statement), alone)
        elif self._shared and kind == "result":
            self._shared.results.append(sentence)
        self._sentences.append(sentence)
        now.context.append(sentence)
        return sentence

    def _offer_earlier(self) -> None:
        """An earlier result holds as it stands if its hypotheses are in force, and else as a lemma."""
        for result in self._earlier:
            is_met = {*result.hypotheses} <= {*self._now.context, *result.presumed}
            for in_force in {id(each): each for each in (self._top, self._now)}.values():
                (in_force.context if is_met else in_force.lemmas).append(result)
        self._earlier = []

    def _conclude(self) -> None:
        """A result with hypotheses or draws of its own is afterwards a lemma; any other joins the context."""
        if self._result is not None and (statement := self._result[1]) is not None:
            level = self._result[0].level.base
            sentence = self._state(self._result[0], statement)
            has_draws = any(each.kind == "random" for each in level.own.values())
            is_general = self._local or has_draws or len(self._now.unread) > len(self._top.unread)
            if not is_general:
                self._top.context.append(sentence)
            if is_general or level.used.maps[0]:
                self._top.lemmas.append(sentence)
        self._result = None

    def _name(self, entry: Entry, label: str, span: Span) -> str:
        """A label or a line, with a number after it where several sentences share that."""
        name = label or f"line-{span.line}"
        self._taken[name] += 1
        is_shared = self._taken[name] > 1 or (
            label and entry.kind != "then" and self._links[id(entry.line.source)] > 1
        )
        return f"{name}#{self._taken[name]}" if is_shared else name

    def _reading(self) -> Iterator[str]:
        for level in dict.fromkeys(entry.level.base for entry in self._entries):
            groups = defaultdict(list)
            for name, declared in level.own.items():
                if name in level.used and declared.kind not in ("definition", "unread"):
                    shown, description = described(name, declared, level.used[name].kind)
                    groups[description].append(shown)
            result = level.result
            place = f"in {result.label or f'line {result.source.span(0).line}'}, " if result else ""
            yield from (f"{place}{', '.join(names)}: {description}" for description, names in groups.items())


def _parts(sentence: Sentence) -> set[Term]:
    return {replace(sentence, formula=part).statement for part in conjuncts(sentence.formula)}


def _text(entry: Entry) -> str:
    """The formula as it was typed; for a class, the sentence."""
    line = entry.line
    return " ".join(
        (line.source.text if line.written or not line.tree else line.tree.source(line.text)).split()
    )


def _require_sort(entry: Entry) -> None:
    declared = entry.level.names.get(entry.name)
    if not entry.fault and declared and declared.kind != "definition" and declared.sort != entry.kind[:-1]:
        entry.refuse(f"{entry.name.rstrip('_')} is of the sort {declared.sort} in earlier lines")


def _left_standing(old: Term, before: list[Term], new: Term, own: list[Term]) -> list[Term]:
    """Under `For t = 1..T`, `for t >= 2` narrows the range and leaves its end. `for t >= 0` does not."""
    bounds = [each for each in before if bounded_side(each, old) is not None]
    outer = tuple(each.with_args(*(new if x is old else x for x in each.args)) for each in bounds)
    inner = [each for each in own if bounded_side(each, new) is not None]
    sides = {bounded_side(each, new) for each in inner}
    if len(sides) != 1 or all(plainly_fails(negate(each), outer) for each in inner):
        return []
    return [each for each in outer if bounded_side(each, new) not in sides]


def _needed(
    variables: list[Term], conditions: list[Term], formula: Term
) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Leaves out each variable that only its own bound mentions, as T in `T >= 1`: some value meets that."""
    for each in reversed([*variables]):
        own = [condition for condition in conditions if each in condition.free]
        is_idle = all(bounded_side(condition, each) is not None for condition in own)
        if each not in formula.free and len(own) <= 1 and is_idle:
            variables.remove(each)
            conditions = [condition for condition in conditions if condition not in own]
    return tuple(variables), tuple(conditions)
