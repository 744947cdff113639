"""The search for a sentence that lacks a constant. It gives each guess to the ordinary search."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import isfinite, log10
from time import monotonic, process_time

from proofs_checks.checking.attempts import attempts
from proofs_checks.checking.settling import Aim, Found, Request
from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.certificate import encode
from proofs_checks.kernel.evaluate import Point, approximate
from proofs_checks.language.claims import Claim
from proofs_checks.language.document import Document, Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.functions import floor
from proofs_checks.language.parser import parse
from proofs_checks.language.terms import ONE, ZERO, Sort, Term, number, substitute, subterms
from proofs_checks.search.constants.guesses import closed_forms, extreme_points, families, rounded, simplified
from proofs_checks.search.constants.thresholds import Floats, Thresholds, exact
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.instances.finder import Finder
from proofs_checks.search.prover import prove
from proofs_checks.verify.constants import beats_every_constant, is_sharp, plain_claim, with_constant
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.verdicts import Checker, Verdict

_LADDER = (1, 2, 4, 10, 100, 10**4, 10**6)
_LOOK_SECONDS = 0.25  # for a witness against one value


def attempts_with_constants(request: Request) -> Iterator[list[Found]]:
    goals = request.document.goals
    if not any(goal.lacks_constant for goal in goals):
        yield from attempts(request)
        return
    now = process_time if request.effort.on_processor else monotonic
    found, end = [Found(reason="nothing was established")] * len(goals), now() + request.effort.seconds
    for place, (goal, aims) in enumerate(zip(goals, request.aims, strict=True)):
        start = now()
        effort = replace(
            request.effort, seconds=max((end - start) / (len(goals) - place), 0.01), hint_seconds=0
        )
        search = _Search(replace(request, effort=effort, aims=(aims,)), goal)
        found[place] = replace(search.run(), seconds=round(now() - start, 3))
        yield found


class _Search:
    def __init__(self, request: Request, sentence: Sentence) -> None:
        self._request, self._sentence = request, sentence
        self._now = process_time if request.effort.on_processor else monotonic
        self._end = self._now() + request.effort.seconds
        try:
            self._claim: Claim | None = plain_claim(sentence)
        except ClaimError:
            self._claim = None

    @property
    def _left(self) -> float:
        return max(self._end - self._now(), 0.01)

    def run(self) -> Found:
        if not self._sentence.lacks_constant:
            return self._ordinary(self._sentence, 1)
        if self._request.aims == (Aim.EXAMPLE,):
            return self._ordinary(with_constant(self._sentence, ONE), 1)
        return self._hidden() if self._sentence.sought is None else self._best(self._sentence.sought)

    def _ordinary(self, sentence: Sentence, share: float) -> Found:
        effort = replace(self._request.effort, seconds=share * self._left)
        *_, (found,) = attempts(replace(self._request, document=Document.of(sentence), effort=effort))
        return found

    def _with(self, value: Term, share: float) -> Found:
        found = self._ordinary(with_constant(self._sentence, value), share)
        return replace(found, evidence={**found.evidence, "constant": str(value)})

    def _witness(self, value: Term) -> Instance | None:
        seconds = _LOOK_SECONDS * (4 if self._claim is None else 1)
        return Finder(with_constant(self._sentence, value)).witness(min(seconds, self._left / 4))

    # A hidden constant.

    def _hidden(self) -> Found:
        """The least value that survives comes first. A larger one may be easier to prove."""
        witnesses: list[Point] = []
        for value in _LADDER:
            concrete = with_constant(self._sentence, number(value))
            if (witness := self._witness(number(value))) is None:
                break
            evidence = {**witness.written("witness"), "constant": str(value)}
            if Checker({concrete: evidence}).judge(concrete).verdict == Verdict.UNDEFINED:
                return Found(evidence)
            witnesses += [] if self._claim is None else [_point(self._claim, witness)]
        if len(witnesses) > 2 and (family := self._family(witnesses)) is not None:
            return family
        if witness is not None:
            return Found(reason=f"each constant up to {value:,} fails, but no family of witnesses was proved")
        for factor, share in ((1, 0.4), (2, 0.3), (10, 0.5), (1000, 0.8)):
            found = self._with(number(value * factor), share)
            if not found.evidence.keys().isdisjoint(("proof", "contradiction")):
                return found
            if "witness" in found.evidence:
                break
        reason = "no constant was proved to suffice, and no family of witnesses was found"
        return self._family(witnesses) or Found(reason=reason)

    def _family(self, witnesses: list[Point]) -> Found | None:
        for point, start in islice(families(self._claim, witnesses), 8) if self._claim else ():
            with suppress(ClaimError):
                formula = beats_every_constant(self._sentence, point, start)
                if (step := prove(formula, seconds=self._left / 4, trust_z3=False)) is not None:
                    texts = {name: str(value) for name, value in point.items()}
                    return Found({"family": {"point": texts, "start": start, "proof": encode(step)}})
        return None

    # The best constant.

    def _best(self, sought: Term) -> Found:
        values = (ONE, number(-1), ZERO, number(1000), ONE / 1000, number(10**6), number(-1000))
        failing = next(((v, w) for v in values if (w := self._witness(v)) is not None), None)
        if failing is None:
            return Found(reason=f"no value of {sought} was found at which it fails, so none is the best")
        near = float(approximate(failing[0]))
        if self._claim is None:
            return self._by_bisection(near)
        start = {
            x: float(approximate(v)) for x, v in _point(self._claim, failing[1]).items() if x is not sought
        }
        options = (Thresholds(self._claim, sought, direction) for direction in (1, -1))
        thresholds = min(options, key=lambda each: min(abs(each.at(start, near) - near), 1e300))
        return self._in_parameters(thresholds, start, near) or self._as_a_number(thresholds, start, near)

    def _extreme(self, thresholds: Thresholds, start: Floats, near: float) -> tuple[float, Floats]:
        """A witness just beyond a local extreme leads to the next one."""
        value, point = thresholds.hardest(start, near)
        for _ in range(4 * isfinite(value)):
            beyond = rounded(value, thresholds.direction, 4)
            if abs(value) > 1e12 or (witness := self._witness(beyond)) is None:
                break
            start = {
                x: float(approximate(v)) for x, v in _point(thresholds.claim, witness).items() if x in start
            }
            value, point = thresholds.hardest(start, float(beyond.rational))
        return value, point

    def _as_a_number(self, thresholds: Thresholds, start: Floats, near: float) -> Found:
        value, point = self._extreme(thresholds, start, near)
        if not abs(value) < 1e12:
            return Found(reason=f"no value of {thresholds.sought} seems to do")
        candidates = [*closed_forms(value)[:1], rounded(value, thresholds.direction)]
        value = 0 if candidates[0] is ZERO else value
        beyond = rounded(value, -thresholds.direction)
        return self._bracketed(candidates, beyond, self._at(point, beyond))

    def _at(self, point: Floats, value: Term) -> Instance | None:
        """The point, with as few digits as still refute the value."""
        concrete = with_constant(self._sentence, value)
        opened = concrete.opened()
        around = Claim(opened.links, (*(each.statement for each in concrete.hypotheses), *opened.assumptions))
        for digits in (1, 2, 4, 6, 9, 12, 15):
            texts = {x.name: str(exact(x, v, digits)) for x, v in point.items()}
            values = ((x, texts.get(x.name, str(value))) for x in around.variables)
            witness = Instance({x.name: text if x.is_scalar else (text,) for x, text in values})
            if Checker({concrete: witness.written("witness")}).judge(concrete).verdict == Verdict.REFUTED:
                return witness
        return self._witness(value)

    def _bracketed(self, candidates: list[Term], beyond: Term, witness: Instance | None) -> Found:
        for place, value in enumerate(candidates):
            found = self._with(value, 0.4 if place else 0.6)
            if "proof" in found.evidence:
                fails = {"beyond": {**witness.written("witness"), "constant": str(beyond)}} if witness else {}
                return replace(found, evidence={**found.evidence, **fails}, reason=None)
        return self._short_of(candidates[0], 1 if approximate(candidates[0] - beyond) > 0 else -1)

    def _short_of(self, best: Term, direction: int) -> Found:
        """The sharpest value with few digits that can be proved, when the best one cannot."""
        found = Found(reason=f"the best value seems to be {best}, but no proof was found there")
        size = float(approximate(best))
        for value in dict.fromkeys(_beside(size, direction, digits) for digits in range(1, 5)):
            if "proof" not in (attempt := self._with(value, 0.6)).evidence:
                break
            reason = f"a proof was found at {self._sentence.sought} = {value}, but none at {best}"
            found = replace(attempt, reason=f"{reason}, which seems to be the best value")
        return found

    def _by_bisection(self, failing: float) -> Found:
        """Without a formula for the threshold, the search for instances closes in on it."""
        steps = (failing + sign * size for size in (1, 10, 1000) for sign in (1, -1))
        holding = next((each for each in steps if self._witness(rounded(each, 0)) is None), None)
        if holding is None:
            return Found(reason="no value was found at which it holds")
        direction, tried = (1 if holding > failing else -1), set()
        while self._left > self._request.effort.seconds / 3:
            middle, width = (failing + holding) / 2, abs(holding - failing) / 2
            simple = closed_forms(middle, 1.01 * width / (abs(middle) or 1))[:1]
            for value in (*simple, rounded(holding, 0, 6)):
                beyond = rounded(float(approximate(value)), -direction)
                if value not in tried and self._witness(value) is None and (found := self._witness(beyond)):
                    return self._bracketed([value], beyond, found)
                tried.add(value)
            if (found := self._witness(rounded(middle, 0))) is None:
                holding = middle
            else:
                failing = middle
        return Found(reason=f"the best value seems to lie between {failing:.6g} and {holding:.6g}")

    def _in_parameters(self, thresholds: Thresholds, start: Floats, near: float) -> Found | None:
        """A closed form in the variables that stand in exponents: the threshold at a point that is tight."""
        claim, sought = thresholds.claim, thresholds.sought
        exponents = [part.args[1] for part in subterms(claim.links[0]) if part.op == "**"]
        parameters = [x for x in start if any(x in exponent.free for exponent in exponents)]
        gap = claim.links[0].args[0] - claim.links[0].args[1]
        at_zero, at_one = (substitute(gap, {sought: value}) for value in (ZERO, ONE))
        is_linear = Algebra().is_zero(Algebra().form(gap - at_zero - sought * (at_one - at_zero)))
        if not parameters or not is_linear or (usual := _usual(claim, sought, parameters)) is None:
            return None
        wanted, _ = thresholds.hardest({**start, **usual}, near, frozenset(parameters))
        given = Algebra().assuming(*(each for each in claim.assumptions if each.free <= set(parameters)))
        at_usual = {x: exact(x, usual[x]) for x in parameters}
        for point in extreme_points([x for x in start if x not in parameters], parameters):
            with suppress(ClaimError):
                floats = {x: float(approximate(value, at_usual)) for x, value in point.items()}
                if thresholds.direction * (thresholds.at({**usual, **floats}, near) - wanted) >= -1e-9 * abs(
                    wanted
                ):
                    value = simplified(given, substitute(at_zero / (at_zero - at_one), point))
                    return (
                        self._sharp(value, point, "<" if thresholds.direction > 0 else ">")
                        if value.free
                        else None
                    )
        return None

    def _sharp(self, value: Term, point: dict[Term, Term], side: str) -> Found | None:
        named = {x.name: each for x, each in point.items()}
        step = prove(is_sharp(self._sentence, value, named, side), seconds=self._left / 5, trust_z3=False)
        if step is None or "proof" not in (found := self._with(value, 0.5)).evidence:
            return None
        sharp = {
            "point": {name: str(each) for name, each in named.items()},
            "side": side,
            "proof": encode(step),
        }
        return replace(found, evidence={**found.evidence, "sharp": sharp})


def _beside(value: float, direction: int, digits: int) -> Term:
    """The nearest decimal with these digits on that side."""
    unit = Fraction(10) ** (int(log10(abs(value) or 1) // 1) + 1 - digits)
    return number(direction * unit * (direction * Fraction(value) // unit + 1))


def _point(claim: Claim, witness: Instance) -> dict[Term, Term]:
    """The witness in dimension 1: a vector by its first component."""
    texts = {x: witness.definitions.get(x.name, "1") for x in claim.variables}
    point = {x: parse(text if isinstance(text, str) else text[0]) for x, text in texts.items()}
    # A power such as 10**15 is not an integer by its sort.
    return {x: floor(value) if x.sort == Sort.INTEGER != value.sort else value for x, value in point.items()}


def _usual(claim: Claim, sought: Term, parameters: list[Term]) -> Floats | None:
    """A point that meets the assumptions, with parameters that are not special in any way."""
    assumed = [each for each in claim.assumptions if sought not in each.free]
    for offset in ("37/100", "137/100", "237/100", "3", "-37/100"):
        fixed = [x - parse(offset) <= 0 for x in parameters] + [x - parse(offset) >= 0 for x in parameters]
        if (point := Hunt(Claim((), (*assumed, *fixed))).example(0.1)) is not None:
            return {x: float(approximate(value)) for x, value in point.items() if isinstance(value, Term)}
    return None
