"""A concrete instance: that it meets some formulas, and what a claim does in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

from flint import ctx

from proofs_checks.kernel.arithmetic import Undecided, Undefined
from proofs_checks.kernel.certificate import digest, reading
from proofs_checks.kernel.evaluate import refine
from proofs_checks.kernel.witness import Finding, examine, show
from proofs_checks.language.claims import Claim
from proofs_checks.language.terms import Term, all_of, apply, number, substitute
from proofs_checks.verify.obligations import obligation
from proofs_checks.verify.solver import replay
from proofs_checks.verify.worlds import SEED, InstanceError, Path, Unbounded, World, symbols_of

T = TypeVar("T")
# A body is text in the claim language. A vector is `[a, b]`, or a sequence of such texts.
Definitions = Mapping[str, str | tuple[str, ...]]
FAIR_SIGN = {"-1": "1/2", "1": "1/2"}


@dataclass(frozen=True)
class Instance:
    """A value for each variable, a definition for each symbol, and a law for the noise.

    Attributes:
        definitions: Maps heads such as `T` or `x(t)` to bodies, which may be recursive and may use `seed(n)`.
        seeds: Maps each value of a seed to its probability. Both may use the seed's number `n`.
        proofs: A certificate for each of its `obligations`, by the obligation's digest.
    """

    definitions: Definitions
    seeds: Mapping[str, str] = field(default_factory=FAIR_SIGN.copy)
    proofs: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(evidence: Mapping[str, Any], role: str) -> Instance:
        """The instance that some evidence holds as its `example` or `witness`."""
        with reading():
            bodies = {h: tuple(b) if isinstance(b, list | tuple) else b for h, b in evidence[role].items()}
            instance = Instance(
                bodies, dict(evidence.get("seeds", FAIR_SIGN)), {**evidence.get("proofs", {})}
            )
        texts = [text for body in bodies.values() for text in (body if isinstance(body, tuple) else [body])]
        if strangers := [text for text in (*texts, *instance.seeds.values()) if not isinstance(text, str)]:
            raise InstanceError(f"{strangers[0]!r} is not a number in the claim language")
        return instance

    def written(self, role: str) -> dict[str, Any]:
        extras = {"seeds": {} if self.seeds == FAIR_SIGN else self.seeds, "proofs": self.proofs}
        return {role: dict(self.definitions)} | {key: dict(part) for key, part in extras.items() if part}

    @property
    def is_random(self) -> bool:
        return any(f"{SEED}(" in text for text in map("".join, self.definitions.values()))

    def world(self, formula: Term, kind: type[World] = World) -> World:
        texts = {h: b if isinstance(b, str) else f"[{', '.join(b)}]" for h, b in self.definitions.items()}
        return kind(texts, self.seeds, formula)

    def for_formula(self, formula: Term) -> Instance:
        """For showing: without the names that neither the formula nor another definition mentions."""
        texts = " ".join([*map("".join, self.definitions.values()), *self.seeds, *self.seeds.values()])
        needed = {*symbols_of(formula), *re.findall(r"[^\W\d][\w']*", texts)}
        kept = {
            h: b for h, b in sorted(self.definitions.items()) if not h.isascii() or h.split("(")[0] in needed
        }
        return replace(self, definitions=kept)

    def check(self, formulas: Mapping[str, Term], *others: Term) -> None:
        """Raises InstanceError unless each named formula holds. `others` use more of its symbols."""
        for name, formula in self.obligations(formulas, *others):
            if digest(formula) not in self.proofs:
                raise InstanceError(f"the instance is not proved to meet {name}")
            if replay(formula, self.proofs[digest(formula)]).trusts:
                raise InstanceError(f"only z3 vouches that the instance meets {name}")

    def obligations(
        self, formulas: Mapping[str, Term], *others: Term, kind: type[World] = World
    ) -> list[tuple[str, Term]]:
        """Evaluates all that can be, and returns what is left for the kernel, with the formula's name."""
        worlds = cache(lambda bits: self.world(all_of(*formulas.values(), *others), kind))

        def left_of(name: str, formula: Term) -> list[tuple[str, Term]]:
            world = worlds(ctx.prec)
            try:
                return [(name, obligation(world, part)) for part in _undecided_parts(world, name, formula)]
            except Undefined as error:
                raise InstanceError(f"the instance fails {name}: {error}") from None

        return [
            pair
            for name, formula in formulas.items()
            for pair in _decided(lambda: left_of(name, formula), name)  # noqa: B023
        ]

    def finding(self, claim: Claim, *others: Term) -> tuple[Finding, dict[str, str]]:
        """The gravest thing that the claim does on any path, and the seeds of that path."""

        def on_path(path: Path) -> tuple[Finding, dict[str, str]]:
            try:
                found = examine(claim, path, {})
            except Undecided:
                found = Finding("undecided", {})
            return found, {f"seed({n})": show(atom) for n, atom in sorted(path.seeds.items())}

        def gravest() -> tuple[Finding, dict[str, str]]:
            start = self.world(all_of(*claim.links, *claim.assumptions, *others)).start()
            order = ("undefined", "refuted", "undecided", "holds", "outside")
            findings = (each for _, each in start.outcomes(on_path))
            found, seeds = min(findings, key=lambda each: order.index(each[0].status))
            if found.status == "undecided":
                raise Undecided
            return found, seeds

        return _decided(gravest, "the claim")


def _decided(attempt: Callable[[], T], name: str) -> T:
    try:
        return refine(attempt)
    except (Undecided, Unbounded):
        raise InstanceError(f"whether the instance meets {name} cannot be decided") from None
    except RecursionError:
        raise InstanceError(f"a definition that {name} needs recurses without end") from None


def _undecided_parts(world: World, name: str, formula: Term) -> Iterator[Term]:
    """The parts of a formula that evaluation cannot settle. The others must hold on every path."""
    start = world.start()
    try:
        if not start.truth(always := apply("surely", formula)):
            raise InstanceError(f"the instance fails {name}: {start.explain(always)}")
        return
    except Unbounded:
        pass
    try:
        match formula.op, formula.args:
            case "and" | "surely", args:
                parts = list(args)
            case "forall", (bound, body):
                parts = [substitute(body, {bound: number(n)}) for n in start.integers_in(formula)]
            case "implies", (premise, conclusion) if not premise.is_random:
                parts = [conclusion] if start.meets(premise) else []
            case _:
                raise Unbounded
    except Unbounded:
        yield formula
        return
    for part in parts:
        yield from _undecided_parts(world, name, part)
