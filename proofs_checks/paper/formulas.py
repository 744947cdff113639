"""Ties a theorem that is typed as a document to the formula that `hsgd bound` evaluates."""

from collections.abc import Iterable

import sympy

from hsgd_theory.formula import Formula
from proofs_checks.kernel.algebra import Algebra
from proofs_checks.language.document import Sentence
from proofs_checks.language.names import spelling_key
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import RELATIONS, SYMBOLS, Term, all_of, conjuncts, subterms
from proofs_checks.paper.entries import INTEGERS, text


def mismatch(theorem: Sentence, formula: Formula) -> str | None:
    """Why the theorem is not about this formula, if it is not."""
    stated = all_of(theorem.statement, *(each.statement for each in theorem.assumptions))
    names = {spelling_key(part.name): part.name for part in subterms(stated) if part.op == "variable"}
    # A theorem may hold for a real B, and then it holds for an integer too.
    real = {part.name for part in stated.free if part.sort == "real"}
    integers = [name for name in INTEGERS if name not in real]
    scope = Scope(Scope().extend(integers=integers, functions={"eta(t)": "real"}).names, spellings=names)

    def read(expressions: Iterable[sympy.Basic]) -> list[Term]:
        return [parse(text(each), scope) for each in expressions]

    allowed = read((*formula.domain, *formula.hypotheses))
    (bound,), algebra = read([formula.expression]), Algebra().assuming(*allowed)
    asked = (part for each in theorem.assumptions for part in conjuncts(each.statement))
    for condition in (*asked, *theorem.conditions):
        is_about_parameters = condition.op in RELATIONS and condition.free <= all_of(*allowed).free
        if is_about_parameters and not _has_symbols(condition) and not algebra.evident(condition):
            return f"it assumes {condition}, which the bound {formula.name} does not"
    relations = (
        part for part in subterms(theorem.formula) if part.op in RELATIONS and part.args[0].is_scalar
    )
    if not any(algebra.is_zero(algebra.form(side - bound)) for each in relations for side in each.args):
        return f"it does not end in the bound {formula.name}, which is {bound}"
    return None


def _has_symbols(formula: Term) -> bool:
    return any(part.op in SYMBOLS for part in subterms(formula))
