"""The change of clock that lets a lemma's random symbols stand for terms that are known at other times."""

from collections.abc import Sequence

from proofs_checks.language.document import Replacement
from proofs_checks.language.terms import BINDERS, Sort, Term, fresh, substitute, subterms, variable
from proofs_checks.verify.obligations import fixed_gap


def clock_for(lemma: Term, symbols: Sequence[Replacement]) -> Replacement | None:
    """The clock under which the first random symbol's time is that of its term; None if they agree."""
    for replacement in symbols:
        uses = [part for part in subterms(lemma) if part.op == "random" and part.name == replacement.name]
        latest = _latest(replacement.body, replacement.parameters)
        if not uses or latest is None:
            continue
        time, *arguments = min(uses, key=lambda use: use.size).args
        s = fresh(variable("s", Sort.INTEGER), latest)
        body = latest + (s - time) if not time.free else None
        for parameter, argument in zip(replacement.parameters, arguments, strict=False):
            if parameter in latest.free and (delay := fixed_gap(time, argument)) is not None:
                body = substitute(latest, {parameter: s - delay if delay else s})
        if body is not None and body.sort == Sort.INTEGER and body.free.isdisjoint(replacement.parameters):
            return None if fixed_gap(body, s) == 0 else Replacement("time", (s,), body)
    return None


def _latest(term: Term, parameters: Sequence[Term]) -> Term | None:
    """The last time at which a part of the term becomes known, as far as times can be compared."""
    if not term.is_random:
        return None
    if term.op in ("random", "mean"):
        return term.args[term.op == "mean"]
    if term.op in BINDERS and len(term.args) == 4:
        return _latest(substitute(term.args[1], {term.args[0]: term.args[3]}), parameters)
    times = [time for arg in term.args if (time := _latest(arg, parameters)) is not None]
    moving = [time for time in times if not time.free.isdisjoint(parameters)] or times
    return max(moving, key=lambda time: fixed_gap(time, moving[0]) or 0)
