"""True lines of proof documents, changed at random, for both the prover and the search for instances."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.proof_files import parse_document
from proofs_checks.language.terms import SYMBOLS, Sort, Term, all_of, apply, conjuncts, number, subterms
from proofs_checks.lemmas.library import library
from proofs_checks.search.instances.finder import Finder
from proofs_checks.search.sentences import ProofSearch
from proofs_checks.verify.verdicts import Checker, Verdict, meaning

SLIPS = Path(__file__).with_name("slips")
MARK = "# slip"


@dataclass(frozen=True)
class Trial:
    text: str
    change: str
    proved: bool
    refuted: bool
    witness: object


@cache
def lines_of(path: Path, slips: bool) -> list[Sentence]:
    """The lines that are marked as slips, or the others. No slip stays in force for a later line."""
    rows = path.read_text().split("\n")
    document = parse_document("\n".join(rows), path.name, path.parent)
    assert not document.faults, document.faults
    marked = {goal for goal in document.goals if MARK in rows[goal.span.line - 1]}
    return [_given(goal, marked) for goal in document.goals if (goal in marked) == slips]


def _given(goal: Sentence, left_out: set[Sentence]) -> Sentence:
    context, lemmas = (tuple(s for s in own if s not in left_out) for own in (goal.context, goal.lemmas))
    return replace(goal, context=context, lemmas=lemmas, cites=())


def _changes(term: Term, rng: Random) -> Iterator[tuple[str, Term]]:
    op, args = term.op, term.args
    if op == "number":
        yield "a constant", number(rng.choice([term.rational + 1, term.rational - 1, 2 * term.rational]))
    if op == "*" and term.is_scalar:
        yield "a constant", term * rng.choice([2, Fraction(1, 2), Fraction(9, 10)])
    if op in ("+", "-"):
        yield "a sign", apply("-" if op == "+" else "+", *args)
    if op in ("<=", ">="):
        yield "a sign", apply(rng.choice([op[0], "==", "<=" if op == ">=" else ">="]), *args)
    if op in SYMBOLS and args and args[-1].sort == Sort.INTEGER:
        yield "an index", term.with_args(*(arg + 1 for arg in args))
    if op == "mean":
        body, *time = args
        yield "a mean moved", body
        yield "a mean moved", apply("mean", body, *([time[0] + rng.choice([1, -1])] if time else []))
        if (
            body.args
            and body.op not in ("random", "if", "sum")
            and all(x.sort != Sort.TRUTH for x in body.args)
        ):
            inside = (apply("mean", x, *time) if x.is_random else x for x in body.args)
            yield "a mean moved", body.with_args(*inside)


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.with_args(*(_replaced(arg, old, new) for arg in term.args))


def _changed(formula: Term, rng: Random) -> tuple[str, Term]:
    choices = [(name, old, new) for old in subterms(formula) for name, new in _changes(old, rng)]
    kind = rng.choice(sorted({name for name, _, _ in choices}))
    _, old, new = rng.choice([each for each in choices if each[0] == kind])
    return kind, _replaced(formula, old, new)


def _weaker(assumption: Sentence, rng: Random) -> Iterator[tuple[str, Term]]:
    """A moment of lower order admits laws whose variance is infinite."""
    parts = conjuncts(assumption.formula)
    dropped = rng.choice(parts)
    yield "an assumption dropped", all_of(*(part for part in parts if part is not dropped))
    for mean in (part for part in subterms(assumption.formula) if part.op == "mean"):
        if mean.args[0].op == "**":
            lower = mean.with_args(mean.args[0].args[0] ** rng.choice([1, Fraction(3, 2)]), *mean.args[1:])
            yield "a lower moment", _replaced(assumption.formula, mean, lower)


def mutant(line: Sentence, rng: Random) -> tuple[str, Sentence]:
    assumptions = [each for each in line.context if each.kind == "assumption" and each.topic != "set"]
    choices = [(name, old, new) for old in assumptions for name, new in _weaker(old, rng)]
    if not choices or rng.random() < 0.6:
        change, formula = _changed(line.formula, rng)
        return change, replace(line, formula=formula)
    kind = rng.choice(sorted({name for name, _, _ in choices}))
    _, old, new = rng.choice([each for each in choices if each[0] == kind])
    # The earlier lines may no longer hold, so they go.
    kept = (replace(s, formula=new) if s is old else s for s in line.context if not s.needs_proof)
    return kind, replace(line, context=tuple(replace(each, context=()) for each in kept), lemmas=())


def trial(change: str, line: Sentence, seconds: float, steps: int) -> Trial:
    prover = ProofSearch(line, Checker({}, library), trusts_z3=False)
    prover.quickly(seconds)
    proved = Checker({line: prover.evidence}, library).judge_proof(line).is_derived
    witness = Finder(line).witness(steps=steps)
    verdict = witness and Checker({line: witness.written("witness")}).judge(line).verdict
    text = f"{line.span}, with {change}: {line.statement}"
    return Trial(text, change, proved, verdict in (Verdict.REFUTED, Verdict.UNDEFINED), witness)


def trials(
    seed: int, count: int, seconds: float, steps: int, folders: tuple[Path, ...] = ()
) -> Iterator[list[Trial]]:
    """A job for a worker. The documents in the folders must be true, apart from lines marked as slips."""
    rng, done = Random(seed), []
    paths = sorted(path for folder in folders or (SLIPS,) for path in folder.glob("*.proof"))
    paths = [path for path in paths if lines_of(path, slips=False)]
    while len(done) < count:
        try:
            change, line = mutant(rng.choice(lines_of(rng.choice(paths), slips=False)), rng)
            meaning(line)
        except (ClaimError, IndexError):  # The change makes no formula, or the line offers none.
            continue
        done.append(trial(change, line, seconds, steps))
        yield done
