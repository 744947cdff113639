"""What earlier checks of a document found, so that an edit costs only the lines that it touches.

A cached proof or witness is replayed like any other. The cache can lose work, but it cannot make a verdict.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from proofs_checks.checking.settling import Aim, Hopeless
from proofs_checks.checking.store import Store
from proofs_checks.kernel.certificate import digest
from proofs_checks.language.document import Document, Sentence
from proofs_checks.language.errors import ClaimError
from proofs_checks.verify.verdicts import Evidence


class Cache:
    """`hopeless` has the lines that were searched in vain with the same time and the same lines in force."""

    def __init__(self, path: Path, document: Document, timeout: float, is_fresh: bool) -> None:
        folder = Path(os.environ.get("HSGD_CACHE") or user_cache_path("hsgd-theory"))
        self._file = folder / f"{sha256(os.fsencode(path.resolve())).hexdigest()[:24]}.json"
        self._goals, self._timeout = document.goals, timeout
        self._store = Store(self._file)
        self.evidence: dict[Sentence, Evidence] = {}
        self.hopeless: dict[Sentence, Hopeless] = {}
        with suppress(ClaimError, OSError):
            for goal in () if is_fresh else self._goals:
                self.evidence[goal] = self._store.evidence(goal)
                match self._store.note(goal):
                    case [str(search), int(aims), str(reason), str(hint)] if search == self._search(goal):
                        self.hopeless[goal] = Hopeless(Aim(aims & (~Aim.NOTHING).value), reason, hint or None)
                    case _ if goal.unread and "witness" in self.evidence[goal]:
                        del self.evidence[goal]  # Its verdict may depend on a repair, which is sought anew.

    def keep(self, step: Sentence, evidence: Evidence) -> None:
        self.evidence[step] = evidence

    def save(self, unsettled: Mapping[Sentence, Hopeless]) -> None:
        """A cache that cannot be written only makes the next check slower."""
        for goal in self._goals:
            self._store.keep(goal, self.evidence.get(goal, {}))
        notes = {
            goal: [self._search(goal), each.aims.value, each.reason or "", each.hint or ""]
            for goal, each in unsettled.items()
        }
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._store.save(self._goals, notes)

    def _search(self, goal: Sentence) -> str:
        """All that a search for the line depends on."""
        in_force = (digest(each.statement) for each in (goal, *goal.context, *goal.lemmas, *goal.presumed))
        doubts = [each.kind for each in goal.unread]
        return sha256(
            repr([*in_force, doubts, goal.hint, goal.sought, self._timeout, _program()]).encode()
        ).hexdigest()[:24]


@cache
def _program() -> int:
    """It changes when the checker is upgraded, and a better search deserves another try."""
    return max(path.stat().st_mtime_ns for path in Path(__file__).parents[1].rglob("*.py"))
