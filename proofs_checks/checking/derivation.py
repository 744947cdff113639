"""Runs the lines of a proof through the kernel, replaying certificates or searching for them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import process_time
from typing import Any

from proofs_checks.checking.proofs import Book, Line, Source
from proofs_checks.checking.results import Result, Verdict
from proofs_checks.kernel.certificate import decode, encode
from proofs_checks.kernel.facts import Fact, Step, assume, cite, derive, generalise
from proofs_checks.kernel.rules import instance
from proofs_checks.language.claims import Claim
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.names import spelt_out
from proofs_checks.language.printer import to_text
from proofs_checks.language.terms import Term, all_of, apply, implies, leading_variables, surely
from proofs_checks.search.instances import Instance, trivial_instance
from proofs_checks.verify.solver import certify

STORE_VERSION = 1


def checked(
    goal: Line,
    definitions: Mapping[str, str] | None,
    seeds: Mapping[str, str] | None,
    search: str,
    timeout: float,
) -> Result:
    start, lines = process_time(), goal.ancestry()
    own = [line for line in lines if line.book is goal.book]
    assumed = [line for line in own if line.kind == "assumption"]
    result = replace(
        _outline(goal),
        assumes=tuple(line.name for line in assumed),
        assumptions=tuple(to_text(line.statement) for line in assumed),
        uses=(),
    )
    for line in lines:
        # Another proof's lemmas keep their certificates, even when this one is sought anew.
        policy = "missing" if search == "all" and line.book is not goal.book else search
        if (failure := _establish(line, policy, timeout)) is not None:
            reason = f"the step {line.name!r} fails: {failure.reason}"
            return replace(result, reason=reason, witness=failure.witness, steps=(failure,))
    fact = goal.book.facts[goal.name]
    steps = tuple(_proved(line) for line in own if line.kind != "assumption")
    result = replace(result, steps=steps, seconds=process_time() - start)
    if set(fact.assumptions) != {line.formula for line in assumed}:
        return replace(result, reason="the kernel lists other assumptions than the proof")
    if (doubt := _unmet(goal, assumed, definitions, seeds, search)) is not None:
        return replace(result, reason=f"every step holds, but {doubt}")
    return replace(result, verdict=Verdict.PROVED, trusts=fact.trusts)


def _outline(line: Line) -> Result:
    uses = tuple(dict.fromkeys(source.line.name for source in line.sources))
    return Result(id=line.name, statement=to_text(line.statement), uses=uses, claim=Claim((line.statement,)))


def _proved(line: Line) -> Result:
    verdict = Verdict.PROVED if line.kind == "step" else Verdict.UNCHECKED
    return replace(_outline(line), verdict=verdict, expect=verdict, trusts=line.book.facts[line.name].trusts)


def _unmet(
    goal: Line,
    assumed: list[Line],
    definitions: Mapping[str, str] | None,
    seeds: Mapping[str, str] | None,
    search: str,
) -> str | None:
    formulas = {line.name: line.statement for line in assumed}
    if definitions is None:
        found = not formulas or _has_constant_instance(goal, formulas, search)
        return None if found else "no instance is known to meet the assumptions; give one"
    try:
        (Instance(definitions) if seeds is None else Instance(definitions, seeds)).check(formulas)
    except ClaimError as error:
        return str(error)
    return None


def _has_constant_instance(goal: Line, formulas: Mapping[str, Term], search: str) -> bool:
    """An instance that is found joins the certificates, so that a replay need not hunt for one."""
    certificates, key = _certificates(goal.book), _instance_key(goal.name)
    if search != "all" and isinstance(stored := certificates.get(key), dict):
        with suppress(ClaimError):
            Instance({head: str(body) for head, body in stored.items()}).check(formulas)
            return True
    if (found := trivial_instance(formulas.values(), seconds=6)) is not None:
        certificates[key] = dict(found.definitions)
    return found is not None


def _instance_key(name: str) -> str:
    return f"{name} (instance)"


def _establish(line: Line, search: str, timeout: float) -> Result | None:
    """Give the line its fact, or say why not."""
    facts, certificates = line.book.facts, _certificates(line.book)
    if line.name in facts and (search != "all" or line.kind != "step" or line.name in line.book.searched):
        return None
    try:
        given = given_facts(line)
    except ClaimError as error:
        return replace(_outline(line), reason=str(error))
    if line.kind != "step":
        facts[line.name] = (
            assume(line.formula) if line.kind == "assumption" else cite(line.name, line.formula, given)
        )
        return None
    reason = "it has no certificate"
    if search != "all" and line.name in certificates:
        try:
            facts[line.name] = certify(line.formula, decode(certificates[line.name]), given)
            return None
        except ClaimError as error:
            reason = f"its certificate was rejected: {error}"
    if search == "never":
        return replace(_outline(line), reason=reason)
    from proofs_checks.checking.diagnosis import diagnosed
    from proofs_checks.search.prover import prove_step

    step = prove_step(line.formula, given, timeout, line.cases, line.induction)
    if not isinstance(step, Step):
        return diagnosed(_outline(line), step)
    facts[line.name], certificates[line.name] = certify(line.formula, step, given), encode(step)
    line.book.searched.add(line.name)
    return None


def given_facts(line: Line) -> list[Fact]:
    ambient = [earlier.book.facts[earlier.name] for earlier in line.ambient]
    return ambient + [_cited(source, line.book) for source in line.sources]


def _cited(source: Source, book: Book) -> Fact:
    fact = source.line.book.facts[source.line.name]
    fact = fact if source.line.book is book else generalise(fact)
    return _specialised(fact, source) if source.values else fact


def _specialised(fact: Fact, source: Source) -> Fact:
    """The fact at the given values, for all indices of the citing step and all variables that are left."""
    bound, _ = leading_variables(fact.formula)
    given = {spelt_out(name): value for name, value in source.values.items()}
    if strangers := sorted(set(given) - {x.name for x in bound}):
        known = ", ".join(x.name for x in bound) or "none"
        raise ClaimError(f"{source.line.name!r} has no quantified variable {strangers[0]}; it has {known}")
    values = tuple(given.get(x.name, x) for x in bound)
    premises, conclusion = instance(fact.formula, values)
    mentioned = frozenset().union(*(value.free for value in given.values()))
    left = [x for x in bound if x.name not in given and x not in mentioned]
    variables = [x for x in dict.fromkeys([*source.indices, *left]) if x not in fact.formula.free]
    step = Step("use", (fact.formula, *values), (Step("split"),) * (len(premises) + 1))
    implication = implies(all_of(*premises), conclusion)
    formula = surely(implication)
    for _ in range((implication is not conclusion) + (formula is not implication)):
        step = Step("introduce", (), (step,))
    for x in reversed(variables):
        if x in formula.free:
            formula, step = apply("forall", x, formula), Step("introduce", (x,), (step,))
    return derive(formula, step, [fact])


def _certificates(book: Book) -> dict[str, Any]:
    if book.certificates is None:
        book.certificates = _read(book.store) if book.store is not None and book.store.exists() else {}
    return book.certificates


def _read(store: Path) -> dict[str, Any]:
    try:
        document = json.loads(store.read_bytes())
    except ValueError as error:
        raise ClaimError(
            f"{store} is not a store of certificates ({error}); delete it to search anew"
        ) from None
    match document:
        case {"version": version, "steps": dict(steps)} if version == STORE_VERSION:
            return steps
    raise ClaimError(f"{store} is not a store of certificates of version {STORE_VERSION}")


def save(book: Book) -> None:
    if book.store is None:
        raise ClaimError("the proof has no store; write Proof(store=PATH)")
    keys = (key for name in book.lines for key in (name, _instance_key(name)))
    kept = {key: _certificates(book)[key] for key in keys if key in _certificates(book)}
    rows = ",\n".join(
        f"{json.dumps(name)}:{json.dumps(steps, separators=(',', ':'))}" for name, steps in kept.items()
    )
    draft = book.store.with_name(book.store.name + ".part")
    draft.write_text(f'{{"version":{STORE_VERSION},"steps":{{\n{rows}\n}}}}\n', encoding="utf-8")
    draft.replace(book.store)
