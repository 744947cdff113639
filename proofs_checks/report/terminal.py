"""Results for a terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from proofs_checks.checking.results import Result, Verdict

_WIDTH = max(map(len, Verdict))


def listing(results: Sequence[Result], proofs: bool = False) -> Text:
    """Each claim as it was read, with what was found. A `Text` never reads a user's words as markup."""
    text = Text()
    for result in results:
        colour = "green" if result.as_expected else "yellow" if result.verdict == Verdict.UNKNOWN else "red"
        text.append(result.verdict.ljust(_WIDTH), f"bold {colour}").append(f" {result.title}\n", "bold")
        for line in result.details() + (result.proof.splitlines() if proofs else []):
            text.append(f"{'':{_WIDTH}} {line}\n")
    return text


def summary(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    surprises = sum(not result.as_expected for result in results)
    return f"{tally}; {f'{surprises} not' if surprises else 'all'} as expected"
