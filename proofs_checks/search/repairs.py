"""After a line has failed in an instance: a line that differs from it in one place, and is proved."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from time import process_time

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import ONE, Sort, Term, apply, equal, number
from proofs_checks.search.instances.finder import Finder
from proofs_checks.search.sentences import ProofSearch
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.verdicts import Checker, Library, witness_demands

_SECONDS_TO_REFUTE, _SECONDS_TO_PROVE = 0.1, 0.3
_OTHER_SIGNS = {"==": ("<=", ">="), "<": ("<=",), ">": (">=",), "<=": (">=",), ">=": ("<=",)}
_ARITHMETIC = ("+", "-", "*", "/", "neg", "**", "norm", "inner")
Edit = Callable[[Term], list[Term]]


def repair(
    sentence: Sentence, witness: Instance, library: Callable[[], Library], seconds: float
) -> Term | None:
    """It is proved from the hypotheses alone, since an earlier line may be false too."""
    deadline, witnesses, survivors = process_time() + seconds, [witness], []
    assumed = tuple(each for each in sentence.context if each.is_assumed)
    for formula in _candidates(sentence.formula):
        if process_time() > deadline:
            break
        line = replace(sentence, formula=formula, context=assumed, lemmas=(), cites=(), uses=())
        with suppress(ClaimError):
            if not all(_holds(line, each) for each in witnesses):
                continue
            if (found := Finder(line).witness(_SECONDS_TO_REFUTE)) is not None:
                witnesses.append(found)
                continue
            search = ProofSearch(line, Checker({}, library), trusts_z3=False)
            search.quickly(_SECONDS_TO_PROVE)
            if _is_proved(line, search, library) and not is_weakening(formula, sentence.formula):
                return formula
            survivors.append((line, search))
    for done, (line, search) in enumerate(survivors):
        with suppress(ClaimError):
            if not search.evidence:
                search.by_lemma(max(deadline - process_time(), 0) / (len(survivors) - done))
            if _is_proved(line, search, library):
                return line.formula
    return None


def is_weakening(repaired: Term, relation: Term) -> bool:
    """Such a repair is no sign of a slip: a missing hypothesis often leaves `<=` where `=` or `<` stood."""
    return repaired.args == relation.args and relation.op in ("==", "<", ">")


def _holds(line: Sentence, instance: Instance) -> bool:
    formulas, claim = witness_demands(line)
    return instance.finding(claim, *formulas.values())[0].status == "holds"


def _is_proved(line: Sentence, search: ProofSearch, library: Callable[[], Library]) -> bool:
    judgement = Checker({line: search.evidence}, library).judge_proof(line)
    return judgement.is_derived and not judgement.is_idle and not judgement.trusts


def _candidates(relation: Term) -> Iterator[Term]:
    """The usual slips undone: a lost square or cross term, a factor of 2, a sign, an index, a limit."""
    if relation.op not in _OTHER_SIGNS:
        return
    left, right = relation.args
    for edit in (_squared, _crossed, _scaled, _negated, _shifted, _recounted):
        # Equal sides would also mend a link that only lacks `eta <= 1` or `a_{t+1} <= a_t`.
        may_equalise = relation.op == "==" or edit in (_crossed, _scaled, _recounted)
        for each in _edited(right, edit):
            if each is not left and (may_equalise or not _is_same(left, each)):
                yield relation.with_args(left, each)
    yield from (relation.with_args(left, each) for each in (2 * right, right / 2))
    yield from (apply(sign, left, right) for sign in _OTHER_SIGNS[relation.op] if left.is_scalar)


def _is_same(left: Term, right: Term) -> bool:
    with suppress(ClaimError):
        return Algebra().form(left) == Algebra().form(right)
    return False


def _edited(term: Term, edit: Edit) -> Iterator[Term]:
    """The term with one of its arithmetical parts edited, the later parts first."""
    if term.op == "if" and term.args[1] is ONE and term.args[2].op == "**":  # So q^n is read, for q = n = 0.
        for power in _edited(term.args[2], edit):
            yield apply("if", equal(power.args[1], number(0)), ONE, power) if power.op == "**" else power
    places = range(len(term.args)) if term.op in _ARITHMETIC else [1] * (term.op == "sum")
    for place in reversed(places):
        for part in _edited(term.args[place], edit):
            others = (*term.args[:place], *term.args[place + 1 :])
            is_unit = term.op == "*" and part is ONE
            yield others[0] if is_unit else term.with_args(*others[:place], part, *others[place:])
    yield from edit(term)


def _squared(term: Term) -> list[Term]:
    if _is_square(term) and term.args[0].op == "variable":
        return [term.args[0]]
    return [term**2] if term.op == "variable" and term.sort == Sort.REAL else []


def _crossed(term: Term) -> list[Term]:
    roots = [each if each is ONE else each.args[0] for each in term.args if each is ONE or _is_square(each)]
    return [(roots[0] + roots[1]) ** 2] if term.op == "+" and len(roots) == len(term.args) == 2 else []


def _is_square(term: Term) -> bool:
    return term.op == "**" and term.args[1].value == 2


def _recounted(term: Term) -> list[Term]:
    if term.op in ("+", "-") and term.sort == Sort.INTEGER and term.args[1] is ONE:
        return [term.args[0]]  # The terms were miscounted.
    if term.op == "**" and term.args[1].sort == Sort.INTEGER and term.args[1].op != "number":
        return [term.args[0] ** _plus(term.args[1], shift) for shift in (-1, 1)]
    if term.op != "sum":
        return []
    index, body, first, last = term.args
    shifts = ((-1, -1), (1, 1), (0, 1), (-1, 0), (0, -1), (1, 0))
    return [term.with_args(index, body, _plus(first, low), _plus(last, high)) for low, high in shifts]


def _plus(term: Term, shift: int) -> Term:
    if term.op == "number":
        return number(term.rational + shift)
    if term.op in ("+", "-") and term.args[1] is ONE and shift == (-1 if term.op == "+" else 1):
        return term.args[0]
    return term + shift if shift > 0 else term - 1 if shift else term


def _scaled(term: Term) -> list[Term]:
    if term.op == "number" and term is not ONE and term.value:
        return [number(2 * term.rational), number(term.rational / 2)]
    if term.op in ("+", "-") and len(term.args) == 2:
        first, last = term.args
        return [
            term.with_args(first, 2 * last),
            term.with_args(first, last / 2),
            term.with_args(2 * first, last),
        ]
    return []


def _negated(term: Term) -> list[Term]:
    return [apply("-" if term.op == "+" else "+", *term.args)] if term.op in ("+", "-") else []


def _shifted(term: Term) -> list[Term]:
    if term.op != "call" or [each.sort for each in term.args] != [Sort.INTEGER]:
        return []
    return [term.with_args(_plus(term.args[0], shift)) for shift in (1, -1)]
