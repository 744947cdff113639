"""Looks for an example and for a counterexample of one sentence. The checker confirms either afterwards."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice, product
from time import monotonic

from proofs_checks.kernel.evaluate import Point
from proofs_checks.kernel.witness import Finding
from proofs_checks.language.claims import Claim
from proofs_checks.language.document import Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.terms import Sort, Term, all_of, apply, conjuncts, equal, free_variables
from proofs_checks.search.counterexample import Hunt
from proofs_checks.search.instances.constants import constant_definitions, with_constants
from proofs_checks.search.instances.proving import with_proofs
from proofs_checks.verify.instances import Instance
from proofs_checks.verify.verdicts import example_demands, witness_demands
from proofs_checks.verify.worlds import InstanceError, symbols_of

_SMALL = ("1", "2", "0", "1/2", "-1", "3", "1/10", "10")
_MOST_EXTENSIONS = 200
_PROOF_SECONDS = 2


class _Demands:
    """Formulas that an instance must meet, and a claim that must hold or fail in it."""

    def __init__(self, formulas: Mapping[str, Term], claim: Claim) -> None:
        self.formulas, self.claim = formulas, claim
        self.others = (*claim.links, *claim.assumptions)
        self.symbols = symbols_of(all_of(*formulas.values(), *self.others))
        assumed = conjuncts(all_of(*formulas.values(), *claim.assumptions))
        self.plain = Claim(
            tuple(map(with_constants, claim.links)), tuple(conjuncts(all_of(*map(with_constants, assumed))))
        )
        # Whether it speaks of numbers and vectors alone, so that a point is an instance.
        self.is_plain = self.plain == Claim(claim.links, tuple(assumed))

    def at(self, point: Point, *wanted: str) -> Instance | None:
        instance = Instance(constant_definitions(self.symbols, point))
        with suppress(ClaimError):
            return instance if self.is_plain else self.confirmed(instance, _PROOF_SECONDS, *wanted)
        return None

    def confirmed(self, instance: Instance, seconds: float, *wanted: str) -> Instance:
        if instance.finding(self.claim, *self.formulas.values())[0].status not in wanted:
            raise InstanceError("the instance meets the conditions on no path")
        return with_proofs(instance, self.formulas, *self.others, seconds=seconds)


class Finder:
    """Each search goes on where it stopped. `survived` counts the points at which the sentence held."""

    def __init__(self, sentence: Sentence) -> None:
        self._failing, self._meeting = (_Demands(*f(sentence)) for f in (witness_demands, example_demands))
        self._seeds = count()
        self._hunt = Hunt(self._failing.plain, next(self._seeds))
        self._point: Point | None = None if self._meeting.plain.assumptions else {}
        self.finding: Finding | None = None
        self.survived = 0

    @property
    def claim(self) -> Claim | None:
        """The sentence under all its hypotheses, if they speak of numbers and vectors alone."""
        return self._failing.plain if self._failing.is_plain else None

    @property
    def has_point(self) -> bool:
        """Whether a point is known that meets the assumptions."""
        return self._point is not None

    def witness(self, seconds: float) -> Instance | None:
        deadline = monotonic() + seconds
        while True:
            outcome = self._hunt.run(deadline - monotonic())
            self.survived, self._point = outcome.survived, self._point or outcome.example or self._point
            if outcome.finding is None:
                return None
            if found := self.at(outcome.finding):
                return found
            self._hunt = Hunt(self._failing.plain, next(self._seeds))
            if monotonic() > deadline:
                return None

    def at(self, finding: Finding) -> Instance | None:
        """The witness at a point where the sentence seems to fail."""
        if found := self._failing.at(finding.point, "refuted", "undefined"):
            self.finding = finding
        return found

    def example(self, seconds: float) -> Instance | None:
        demands, deadline = self._meeting, monotonic() + seconds
        if self._point is None and demands.plain.assumptions == self._failing.plain.assumptions:
            self._point = self._hunt.example(seconds) if demands.is_plain else None
        if self._point is not None and (found := demands.at(self._point, "holds")):
            return found
        assumed = demands.plain.assumptions
        zeros = [equal(apply("norm", x), 0) for x in free_variables(*assumed) if x.sort == Sort.VECTOR]
        for seed, extra in product(range(3), (zeros, []) if zeros else ([],)):
            if (left := deadline - monotonic()) > 0:
                point = Hunt(Claim((), (*assumed, *extra)), seed).example(left / 2)
                if point is not None and (found := demands.at(point, "holds")):
                    return found
        return None

    def example_from(self, given: Instance, seconds: float) -> Instance | None:
        """The given instance, with values for the sentence's variables. Raises if it fails an assumption."""
        demands = self._meeting
        assumed = {name: formula for name, formula in demands.formulas.items() if name != "its conditions"}
        given = with_proofs(given, assumed, seconds=seconds)
        for extended in islice(self._extensions(given, all_of(*assumed.values())), _MOST_EXTENSIONS):
            with suppress(ClaimError):
                return demands.confirmed(extended, _PROOF_SECONDS, "holds")
        return None

    def _extensions(self, given: Instance, assumed: Term) -> Iterator[Instance]:
        world = given.world(assumed)
        missing = {name: use for name, use in self._meeting.symbols.items() if not world.defines(name)}
        heads = constant_definitions(missing, {}, world.dimension)
        choices = [
            [(value, *["0"] * (world.dimension - 1)) for value in _SMALL]
            if isinstance(plain, tuple)
            else [plain, "false"]
            if plain == "true"
            else _SMALL
            for plain in heads.values()
        ]
        # Choices that differ from the first in few places come first.
        places = sorted(islice(product(*(range(len(each)) for each in choices)), 50_000), key=sum)
        for chosen in places:
            values = (options[place] for options, place in zip(choices, chosen, strict=True))
            yield replace(given, definitions={**given.definitions, **dict(zip(heads, values, strict=True))})
