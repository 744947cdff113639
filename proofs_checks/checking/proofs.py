"""Writing a proof in Python: named assumptions, then steps that cite earlier lines."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any

from proofs_checks.checking.citations import read_citation
from proofs_checks.checking.lines import Book, Citation, Line
from proofs_checks.checking.store import Store
from proofs_checks.language.document import Kind, Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope, listed
from proofs_checks.language.terms import SYMBOLS, Sort, Term, all_of, subterms


class Proof:
    """A proof in progress. Undeclared names are real variables.

    Args:
        store: A file that keeps the certificates of the steps, so that later checks need no search.
        declarations: As for `section`.
    """

    def __init__(self, *, store: str | PathLike[str] | None = None, **declarations: Any) -> None:
        self._book = Book(Store(None if store is None else Path(store)))
        self._scope = Scope().extend(**declarations)
        self._ambient: list[Line] = []
        self._hypotheses: list[Sentence] = []
        self._indices: tuple[Term, ...] = ()
        self._conditions: tuple[Term, ...] = ()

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
        section._ambient, section._hypotheses = list(self._ambient), list(self._hypotheses)
        section._scope = self._scope.extend(
            vectors=vectors, integers=integers, define=define, functions=functions, random=random
        )
        return section

    def for_each(self, variables: str, *conditions: str) -> Proof:
        """The same proof, with each new line stated for all values that meet the conditions."""
        view = copy(self)
        view._indices += tuple(map(self._variable, listed(variables)))
        view._conditions += tuple(map(self._formula, conditions))
        return view

    def assume(self, name: str, statement: str, *, always: bool = False) -> Line:
        """A hypothesis. Later steps use it uncited if it only restricts parameters, or with `always`."""
        line = self._add(name, "assumption", statement)
        if always or not any(part.op in (*SYMBOLS, "forall") for part in subterms(line.statement)):
            self._ambient.append(line)
        return line

    def cite(self, name: str, statement: str, *, given: Sequence[Line] = ()) -> Line:
        """A fact taken on trust from elsewhere. Its name shows in `trusts` of whatever uses it."""
        return self._add(name, "cited", statement, given)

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
        index = None if induction is None else self._variable(induction)
        if index is not None and (index not in self._indices or index.sort != Sort.INTEGER):
            raise ClaimError(
                f"step {name!r}: induction needs an integer variable of for_each, not {induction}"
            )
        conditions = tuple(map(self._formula, [cases] if isinstance(cases, str) else cases))
        line = self._add(name, "result", statement, by, cases=conditions, induction=index)
        if always:
            self._ambient.append(line)
        return line

    def save(self) -> None:
        """Write the certificates of the steps to the store."""
        self._book.save()

    def _variable(self, typed: str) -> Term:
        """The name is read as a formula would read it, so that a quantifier binds what the formulas mean."""
        declared = self._scope.names.get(self._scope.name(typed))
        term = None if declared and declared.kind != "variable" else parse(typed, self._scope)
        if term is None or term.op != "variable":
            raise ClaimError(
                f"{typed} is not a variable here, so nothing can range over it; choose another name"
            )
        return term

    def _formula(self, text: str) -> Term:
        formula = parse(text, self._scope)
        if formula.sort != Sort.TRUTH:
            raise ClaimError(f"{text!r} is not a statement; it needs a relation such as <=")
        self._book.written[formula] = text, self._scope
        return formula

    def _add(
        self, name: str, kind: Kind, text: str, by: Sequence[Line | Citation] = (), **advice: Any
    ) -> Line:
        if name in self._book.lines:
            raise ClaimError(f"the proof already has a line named {name!r}; choose another name")
        cited = [by] if isinstance(by, Line | Citation) else by
        if strangers := [item for item in cited if not isinstance(item, Line | Citation)]:
            raise ClaimError(f"cannot cite {strangers[0]!r}; cite what assume, cite or step returned")
        citations = [item if isinstance(item, Citation) else item.at() for item in cited]
        ambient = () if kind == "assumption" else tuple(self._ambient)
        uses = [Use(line.sentence) for line in ambient]
        uses += [read_citation(each, each.line.book is not self._book, self._scope) for each in citations]
        sentence = Sentence(
            name,
            kind,
            self._formula(text),
            variables=self._indices,
            conditions=self._conditions,
            uses=tuple(uses),
            context=tuple(self._hypotheses) if kind == "result" else (),
            has_finite_means=True,
            **advice,
        )
        self._require_one_sort_each(sentence)
        line = self._book.lines[name] = Line(sentence, self._book, tuple(c.line for c in citations), ambient)
        if kind != "result":
            self._hypotheses.append(sentence)
        return line

    def _require_one_sort_each(self, sentence: Sentence) -> None:
        """A section may declare a name that a quantifier or a condition has already used as a real number."""
        variables = {*self._indices, *all_of(sentence.formula, *self._conditions).free}
        names = sorted(x.name for x in variables)
        if twice := [name for name in names if names.count(name) > 1]:
            raise ClaimError(f"{twice[0]} is used with two sorts; declare it before its first use")
