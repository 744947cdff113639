"""Writing a proof: named assumptions, then steps that cite earlier lines. `Line.check` runs it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from proofs_checks.checking.results import Result
from proofs_checks.kernel.definedness import defined_and_true
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.printer import to_text
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import TRUE, Sort, Term, all_of, apply, implies, subterms, surely

if TYPE_CHECKING:
    from proofs_checks.kernel.facts import Fact


@dataclass(eq=False)
class Book:
    """What all the sections of one proof share."""

    store: Path | None
    lines: dict[str, Line] = field(default_factory=dict)
    facts: dict[str, Fact] = field(default_factory=dict)
    certificates: dict[str, Any] | None = None
    searched: set[str] = field(default_factory=set)  # the steps whose proof this process has found
    written: dict[Term, tuple[str, Scope]] = field(default_factory=dict)  # each formula as it was typed


@dataclass(frozen=True)
class Citation:
    """A line with values for some of its quantified variables."""

    line: Line
    texts: Mapping[str, str]


@dataclass(frozen=True)
class Source:
    """A citation as the citing step read it. `indices` are the step's own quantified variables."""

    line: Line
    values: Mapping[str, Term]
    indices: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Line:
    """An assumption, a cited fact or a step of a proof."""

    name: str
    kind: Literal["assumption", "cited", "step"]
    statement: Term
    book: Book
    sources: tuple[Source, ...] = ()
    ambient: tuple[Line, ...] = ()
    cases: tuple[Term, ...] = ()
    induction: Term | None = None

    def at(self, **values: str) -> Citation:
        """This line for citing, with terms for some quantified variables; the search chooses the others."""
        return Citation(self, values)

    def check(
        self,
        instance: Mapping[str, str] | None = None,
        *,
        seeds: Mapping[str, str] | None = None,
        search: Literal["never", "missing", "all"] = "missing",
        timeout: float = 20,
    ) -> Result:
        """Check this line and all that it rests on.

        Args:
            instance: Definitions of all the symbols that meet the assumptions, which shows that they are not
                contradictory. Without one, constant symbols are tried.
            seeds: The probability of each value of `seed(n)` in the instance; by default a fair sign.
            search: For which steps a proof is sought, and not replayed from the proof's store.
            timeout: Seconds of search for each step.
        """
        from proofs_checks.checking.derivation import checked

        return checked(self, instance, seeds, search, timeout)

    @cached_property
    def formula(self) -> Term:
        """What the kernel holds: the statement on every noise path, with its conditions of definedness."""
        return defined_and_true(self.statement)

    def ancestry(self) -> list[Line]:
        """The lines that this one rests on, those of other proofs too, in order and ending in itself."""
        found: dict[Line, None] = {}

        def visit(line: Line) -> None:
            if line not in found:
                for earlier in (*line.ambient, *(source.line for source in line.sources)):
                    visit(earlier)
                found[line] = None

        visit(self)
        return list(found)

    def __repr__(self) -> str:
        return f"{self.name}: {to_text(self.statement)}"


class Proof:
    """A proof in progress. Undeclared names are real variables.

    Args:
        store: A file that keeps the certificates of the steps, so that later checks need no search.
        declarations: As for `section`.
    """

    def __init__(self, *, store: str | PathLike[str] | None = None, **declarations: Any) -> None:
        self._book = Book(None if store is None else Path(store))
        self._scope = Scope().extend(**declarations)
        self._ambient: list[Line] = []
        self._indices: tuple[Term, ...] = ()
        self._condition = TRUE

    def section(
        self,
        *,
        vectors: Iterable[str] = (),
        integers: Iterable[str] = (),
        define: Mapping[str, str] | None = None,
        functions: Mapping[str, str] | None = None,
        random: Mapping[str, tuple[str, str]] | None = None,
    ) -> Proof:
        """A continuation with more names, whose standing assumptions do not reach back into this proof.

        Args:
            define: Abbreviations, such as `{"gap(y)": "F(y) - F(z)"}`.
            functions: The sorts of unknown functions and sequences, such as `{"F(y)": "real"}`.
            random: The sort of each random symbol and the time when it is known: `{"g(t)": ("vector", "t")}`.
        """
        section = copy(self)
        section._ambient = list(self._ambient)
        section._scope = self._scope.extend(
            vectors=vectors, integers=integers, define=define, functions=functions, random=random
        )
        return section

    def for_each(self, variables: str, *conditions: str) -> Proof:
        """A view in which every line is stated for all values of the variables that meet the conditions."""
        view = copy(self)
        view._indices += tuple(map(self._scope.variable, variables.replace(",", " ").split()))
        view._condition = all_of(self._condition, *map(self._formula, conditions))
        return view

    def assume(self, name: str, statement: str, *, always: bool = False) -> Line:
        """A hypothesis. Later steps use it uncited if it only restricts parameters, or with `always`."""
        line = Line(name, "assumption", self._stated(statement), self._book)
        opaque = ("call", "random", "forall")
        return self._add(line, always or not any(part.op in opaque for part in subterms(line.statement)))

    def cite(self, name: str, statement: str, *, given: Sequence[Line] = ()) -> Line:
        """A fact taken on trust from elsewhere. Its name shows in `trusts` of whatever uses it."""
        line = Line(
            name, "cited", self._stated(statement), self._book, self._sources(given), tuple(self._ambient)
        )
        return self._add(line, always=False)

    def step(
        self,
        name: str,
        statement: str,
        *,
        by: Sequence[Line | Citation] = (),
        cases: Sequence[str] = (),
        induction: str | None = None,
        always: bool = False,
    ) -> Line:
        """What follows from the lines in `by`. A line of another proof holds for all its variables.

        Args:
            cases: Conditions on which the search should split.
            induction: The variable of `for_each` on which to induct, from its lower bound.
            always: Whether every later step may use this one uncited.
        """
        index = None if induction is None else self._scope.variable(induction)
        if index is not None and (index not in self._indices or index.sort != Sort.INTEGER):
            raise ClaimError(
                f"step {name!r}: induction needs an integer variable of for_each, not {induction}"
            )
        conditions = tuple(map(self._formula, [cases] if isinstance(cases, str) else cases))
        sources, ambient = self._sources(by), tuple(self._ambient)
        return self._add(
            Line(name, "step", self._stated(statement), self._book, sources, ambient, conditions, index),
            always,
        )

    def save(self) -> None:
        """Write the certificates of the steps to the store."""
        from proofs_checks.checking.derivation import save

        save(self._book)

    def _formula(self, text: str) -> Term:
        formula = parse(text, self._scope)
        if formula.sort != Sort.TRUTH:
            raise ClaimError(f"{text!r} is not a statement; it needs a relation such as <=")
        self._book.written[formula] = text, self._scope
        return formula

    def _stated(self, text: str) -> Term:
        statement = surely(implies(self._condition, self._formula(text)))
        for index in reversed(self._indices):
            statement = apply("forall", index, statement)
        return statement

    def _sources(self, cited: Sequence[Line | Citation]) -> tuple[Source, ...]:
        if isinstance(cited, Line | Citation):
            cited = [cited]
        if strangers := [item for item in cited if not isinstance(item, Line | Citation)]:
            raise ClaimError(f"cannot cite {strangers[0]!r}; cite what assume, cite or step returned")
        citations = (item if isinstance(item, Citation) else item.at() for item in cited)
        return tuple(
            Source(
                c.line, {name: parse(str(text), self._scope) for name, text in c.texts.items()}, self._indices
            )
            for c in citations
        )

    def _add(self, line: Line, always: bool) -> Line:
        if self._book.lines.setdefault(line.name, line) is not line:
            raise ClaimError(f"the proof already has a line named {line.name!r}; choose another name")
        if always:
            self._ambient.append(line)
        return line
