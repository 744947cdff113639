"""The certificates of a proof's steps, in memory and in a file.

An entry is found by its content: the step's statement and what it is given. Failing that it is found by the
statement alone or by the step's name, since a proof often survives an edit. It is always replayed, and never
believed.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from hsgd_files import OutputFile
from proofs_checks.kernel.certificate import digest
from proofs_checks.language.document import Sentence, Use
from proofs_checks.language.errors import ClaimError
from proofs_checks.language.sorts import declarations
from proofs_checks.language.terms import Term, variable
from proofs_checks.verify.constants import OF_A_CONSTANT
from proofs_checks.verify.verdicts import Evidence

VERSION = 2
_KEPT = (
    "proof",
    "uses",
    "example",
    "witness",
    "has_repair",
    "contradiction",
    "seeds",
    "proofs",
    *OF_A_CONSTANT,
)


class Store:
    """`found` has the steps whose proof was sought and found since the file was read."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.found: set[Sentence] = set()
        self._new: dict[Sentence, Evidence] = {}

    @property
    def is_readable(self) -> bool:
        """Whether its file is absent or is a store, so that saving there destroys nothing."""
        try:
            return self._entries is not None
        except (ClaimError, OSError):
            return False

    def evidence(self, step: Sentence) -> Evidence:
        if step in self._new:
            return self._new[step]
        entry = self._entries.get(_key(step)) or self._similar(step)
        return {key: entry[key] for key in _KEPT if key in entry}

    def keep(self, step: Sentence, evidence: Evidence) -> None:
        self._new[step] = {key: evidence[key] for key in _KEPT if key in evidence}

    def note(self, step: Sentence) -> Any:
        """What `save` was told to note beside the step's entry."""
        return self._entries.get(_key(step), {}).get("note")

    def save(
        self,
        steps: Iterable[Sentence],
        notes: Mapping[Sentence, Any] | None = None,
        keeps_others: bool = False,
    ) -> None:
        """Writes the entries of these steps, one on a line."""
        if self.path is None:
            raise ClaimError("the proof has no store; write Proof(store=PATH)")
        entries: dict[str, dict[str, Any]] = {}
        for step in steps:
            note = {"note": notes[step]} if notes and step in notes else {}
            if (evidence := self.evidence(step)) or note:
                key = _key(step)
                entries[key] = entries.get(key, {}) | _described(step, evidence) | dict(evidence) | note
        entries = self._entries | entries if keeps_others else entries
        rows = ",\n".join(
            f'"{key}":{json.dumps(entry, separators=(",", ":"))}' for key, entry in entries.items()
        )
        OutputFile(self.path).write(f'{{"version":{VERSION},"steps":{{\n{rows}\n}}}}\n')

    def _similar(self, step: Sentence) -> dict[str, Any]:
        for field, wanted in (("name", step.name), ("statement", str(step.statement)))[
            :: -1 if step.chooses else 1
        ]:
            for entry in self._entries.values():
                if entry.get(field) == wanted:
                    return entry
        return {}

    @cached_property
    def _entries(self) -> dict[str, dict[str, Any]]:
        if self.path is None or not self.path.exists():
            return {}
        if not self.path.is_file():
            raise ClaimError(f"{self.path} is not a file")
        try:
            document = json.loads(self.path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise ClaimError(
                f"{self.path} is not a store of certificates ({error}); delete it to search anew"
            ) from None
        match document:
            case {"version": 1, "steps": dict(steps)}:
                return _migrated(steps)
            case {"version": 2, "steps": dict(steps)} if all(
                isinstance(each, dict) for each in steps.values()
            ):
                return steps
        raise ClaimError(f"{self.path} is not a store of certificates of version {VERSION} or earlier")


def _migrated(steps: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Version 1 has each proof under its step's name, and an example under that name and ` (instance)`."""
    entries: dict[str, dict[str, Any]] = {}
    for key, content in steps.items():
        is_proof = isinstance(content, dict) and {"version", "terms", "steps"} <= set(content)
        name = key if is_proof else key.removesuffix(" (instance)")
        entries.setdefault(name, {"name": name})["example" if name != key else "proof"] = content
    return entries


def _key(step: Sentence) -> str:
    assumed = [each.statement for each in step.assumptions] if step.chooses else []
    # A line that repeats an earlier one may rest on it, so the two cannot share an entry.
    earlier = (*step.context, *step.lemmas) if step.chooses else ()
    repeated = [each.statement for each in earlier if each.statement is step.statement]
    return digest(step.statement, *assumed, *repeated, *(term for use in step.uses for term in _content(use)))


def _content(use: Use) -> list[Term]:
    replaced = [*use.values, *((each.name, each.body) for each in use.symbols)]
    return [use.sentence.statement, *(term for name, value in replaced for term in (variable(name), value))]


def _described(step: Sentence, evidence: Evidence) -> dict[str, Any]:
    """What an entry proves and from what, for a reader that has only the file."""

    def premise(use: Use) -> dict[str, Any]:
        lemma = use.sentence
        heads = [(f"{each.name}({', '.join(map(str, each.parameters))})", each.body) for each in use.symbols]
        parts = {
            "lemma assuming": use.is_lemma and [str(each.statement) for each in lemma.assumptions],
            "at": {name: str(value) for name, value in (*use.values, *heads)},
            "clock": use.clock and f"{use.clock.parameters[0]} -> {use.clock.body}",
        }
        return {"statement": str(lemma.statement)} | {key: part for key, part in parts.items() if part}

    chosen = {each.get("line") for each in evidence.get("uses", ()) if isinstance(each, dict)}
    offered = (Use(each, is_lemma) for is_lemma in (False, True) for each in step.at_hand(as_lemmas=is_lemma))
    uses = [
        *step.uses,
        *(use for use in offered if step.chooses and digest(use.sentence.statement) in chosen),
    ]
    return {
        "name": step.name,
        "statement": str(step.statement),
        "declarations": declarations([step.statement, *(use.sentence.statement for use in uses)]),
        "premises": [premise(use) for use in uses],
    }
