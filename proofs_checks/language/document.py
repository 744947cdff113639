"""A document: the sentences of a proof, as the checker takes them.

Every way to write a proof ends here. A claim is a document with one sentence for each link of its chain, and
a `Proof` or a ledger entry is one whose sentences say what they use. Nothing here changes once it is built,
and nothing here holds the state of a check.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Literal

from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.names import canonical, spelling_key
from proofs_checks.language.notation import Notation
from proofs_checks.language.terms import (
    ORDER,
    SYMBOLS,
    Term,
    all_of,
    apply,
    conjuncts,
    fresh,
    implies,
    substitute,
    subterms,
    surely,
    variable,
)

Kind = Literal["assumption", "definition", "cited", "step", "result"]


class Force(IntEnum):
    """How surely a paper assumes something. A counterexample must meet it in each case."""

    PRESUMED = 0  # No proof may use it.
    LIKELY = 1  # What rests on it only follows.
    SURE = 2


@dataclass(frozen=True)
class Span:
    """Where a sentence stands in its source. Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Fault:
    """A sentence or a link that could not be read. `span` points at the cause, and `text` is the sentence."""

    name: str
    kind: Kind
    span: Span
    message: str
    text: str
    is_unread: bool = False  # It is sound LaTeX, but outside the language.
    may_explain: bool = False  # It may say something of a line's names that makes the line true.

    @property
    def remark(self) -> str:
        """One with a name is an error. Any other is prose, and `message` says what became of it."""
        return f"{self.span} {'was not read' if self.name else self.message}: {self.text}"

    def __str__(self) -> str:
        return f"{self.span}: column {self.span.column}: {self.message}"


@dataclass(frozen=True)
class Replacement:
    """A term to put for a function or random symbol: `body`, with the symbol's arguments as `parameters`."""

    name: str
    parameters: tuple[Term, ...]
    body: Term


@dataclass(frozen=True)
class Use:
    """An earlier sentence, as a later one draws on it.

    Attributes:
        is_lemma: Whether it comes from another proof. It then holds for all values of its variables and for
            all its symbols, with its assumptions as premises.
        values: Terms for some of its quantified variables, by name.
        symbols: Terms for some of a lemma's symbols.
        clock: The time that stands for a lemma's time: a body with one parameter.
    """

    sentence: Sentence
    is_lemma: bool = False
    values: tuple[tuple[str, Term], ...] = ()
    symbols: tuple[Replacement, ...] = ()
    clock: Replacement | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Sentence:
    """`formula` holds on every noise path, for all values of `variables` that meet `conditions`.

    Attributes:
        kind: A definition is an equation that the checker treats as an assumption, so an instance must meet
            it. A result differs from a step in that its conditions must be shown to be possible.
        uses: The sentences that its proof is given.
        context: The earlier sentences in force. A counterexample must meet the hypotheses among them.
        lemmas: The earlier results that had assumptions of their own, and now hold for any names.
        chooses: Whether the search may also give its proof any of `context` and `lemmas`, or the library.
        has_finite_means: Whether only an integrable term has a mean. Otherwise that of a non-negative term
            may be infinite, as on paper.
        cases: Conditions on which the search should split.
        induction: The variable on which the search should induct.
        sought: A variable of the formula whose sharpest value is to be found.
        text: Its formula as it was typed.
        topic: For a formula that comes from a class, such as convex or smooth, that class.
        hint: What follows 'by' or 'since'. `cites` has the sentences in force whose labels it names.
        unread: The hypotheses in force that could not be read. A counterexample may break one of them.
        presumed: What a paper may be assuming. A counterexample must meet it, but no proof may use it.
        is_likely: Whether it is a hypothesis that a paper only seems to make. To use it leaves a gap.
        leans_on: Those of its conditions that a paper may not mean. Each counts as a gap in its proof.
        notation: Shows a term as the author would write it here.
    """

    name: str
    kind: Kind
    formula: Term
    _: KW_ONLY
    variables: tuple[Term, ...] = ()
    conditions: tuple[Term, ...] = ()
    uses: tuple[Use, ...] = ()
    context: tuple[Sentence, ...] = ()
    lemmas: tuple[Sentence, ...] = ()
    chooses: bool = False
    has_finite_means: bool = False
    cases: tuple[Term, ...] = ()
    induction: Term | None = None
    sought: Term | None = None
    span: Span | None = None
    label: str = ""
    text: str = ""
    topic: str = ""
    hint: str = ""
    cites: tuple[Sentence, ...] = ()
    unread: tuple[Fault, ...] = ()
    presumed: tuple[Sentence, ...] = ()
    is_likely: bool = False
    leans_on: tuple[str, ...] = ()
    notation: Notation = field(default_factory=Notation)

    @cached_property
    def statement(self) -> Term:
        statement = surely(implies(all_of(*self.conditions), self.formula))
        for bound in reversed(self.variables):
            statement = apply("forall", bound, statement)
        return statement

    @property
    def needs_proof(self) -> bool:
        return self.kind in ("step", "result")

    @property
    def lacks_constant(self) -> bool:
        """Whether it says anything only once a constant has been chosen for it."""
        return self.formula.op == ORDER or self.sought is not None

    @property
    def is_assumed(self) -> bool:
        return self.kind in ("assumption", "definition")

    @cached_property
    def assumptions(self) -> tuple[Sentence, ...]:
        """The assumptions of its own proof on which it may rest."""
        found = _reached([self], lambda each: each.at_hand(as_lemmas=False))
        return tuple(each for each in found if each.is_assumed and not each.is_likely and each is not self)

    @property
    def hypotheses(self) -> tuple[Sentence, ...]:
        """All that is assumed, cited or presumed where it stands, whether its proof uses it or not."""
        found = _reached([self], lambda each: [*each.context, *each.at_hand(as_lemmas=False)])
        return (*(each for each in found if not each.needs_proof and each is not self), *self.presumed)

    def at_hand(self, *, as_lemmas: bool) -> list[Sentence]:
        """The lemmas, or else the lines of its own proof, that it may draw on, apart from the library."""
        offered = (self.lemmas if as_lemmas else self.context) if self.chooses else ()
        return [*offered, *(use.sentence for use in self.uses if use.is_lemma == as_lemmas)]

    def opened(self) -> Claim:
        """What it says at one value of its variables, which are renamed apart from the parameters."""
        around = all_of(self.statement, *(each.statement for each in self.hypotheses))
        symbols = (part for part in subterms(around) if part.op in SYMBOLS)
        taken = [variable(each.name) for each in (*around.free, *symbols)]
        formula, conditions = self.formula, self.conditions
        for x in dict.fromkeys(self.variables):
            if variable(x.name) in taken:
                renamed = {x: fresh(x, formula, *conditions, *taken)}
                formula, conditions = (
                    substitute(formula, renamed),
                    tuple(substitute(c, renamed) for c in conditions),
                )
        return Claim(tuple(conjuncts(formula) or [formula]), conditions)

    def __repr__(self) -> str:
        return f"{self.name}: {self.statement}"


@dataclass(frozen=True)
class Document:
    """`goals` are the sentences that get a verdict. In `sentences` each follows all those that it names.

    `reading` says, in a few lines, what sort each name was given and when each random term is known.
    `skipped` has the sentences of a paper that were not read, and the readings that were guessed.
    """

    sentences: tuple[Sentence, ...]
    goals: tuple[Sentence, ...]
    faults: tuple[Fault, ...] = ()
    reading: tuple[str, ...] = ()
    skipped: tuple[Fault, ...] = ()

    @staticmethod
    def of(*goals: Sentence) -> Document:
        named = _reached(goals, lambda each: [*each.context, *each.lemmas, *(u.sentence for u in each.uses)])
        return Document(tuple(named), goals)

    def ancestry(self) -> list[Sentence]:
        """The goals and all that they may rest on, lemmas included, each after those that it uses."""
        return _reached(self.goals, lambda each: each.at_hand(as_lemmas=False) + each.at_hand(as_lemmas=True))

    def seeking(self, name: str) -> Document:
        """The document in which each goal that mentions the variable asks for its sharpest value."""
        inequalities = (goal for goal in self.goals if goal.formula.op in ("<", "<=", ">", ">="))
        named = ((goal, x) for goal in inequalities for x in goal.formula.free - set(goal.variables))
        key = canonical(name)
        changes = {
            goal: replace(goal, sought=x) for goal, x in named if spelling_key(x.name) == key and x.is_scalar
        }
        if not changes:
            raise ClaimError(f"there is no best {name}; it must be a number that stands in an inequality")
        new = self.rewritten(changes)
        return replace(self, sentences=tuple(new.values()), goals=tuple(new[goal] for goal in self.goals))

    def rewritten(
        self, changes: Mapping[Sentence, Sentence], stays: Callable[[Sentence], bool] = lambda _: True
    ) -> dict[Sentence, Sentence]:
        """Each sentence's counterpart once some are changed. Only one that `stays` is in force afterwards."""
        new: dict[Sentence, Sentence] = {}
        for old in self.sentences:
            before = old.context, old.lemmas, old.cites
            context, lemmas, cites = (tuple(filter(stays, map(new.__getitem__, part))) for part in before)
            new[old] = changes.get(old, old)
            if (context, lemmas, cites) != before:
                new[old] = replace(new[old], context=context, lemmas=lemmas, cites=cites)
        return new

    @staticmethod
    def of_claim(claim: Claim) -> Document:
        """The links of a chain stand alone: each is proved from the claim's assumptions and nothing else."""
        return Document.of(
            *(
                Sentence(f"link {place}", "result", link, conditions=claim.assumptions, chooses=True)
                for place, link in enumerate(claim.links, start=1)
            )
        )


def _reached(starts: Iterable[Sentence], before: Callable[[Sentence], list[Sentence]]) -> list[Sentence]:
    """The starts and all that lies before them, earliest first. A long proof is too deep for recursion."""
    found: dict[Sentence, None] = {}
    waiting = [(start, False) for start in reversed(list(starts))]
    while waiting:
        sentence, is_ready = waiting.pop()
        if is_ready:
            found[sentence] = None
        elif sentence not in found:
            waiting.append((sentence, True))
            waiting += [(each, False) for each in reversed(before(sentence)) if each not in found]
    return list(found)
