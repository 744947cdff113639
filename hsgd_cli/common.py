"""What every command shares. This module loads at start-up, so it imports nothing heavy."""

import gc
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a self-contained HTML page.")]
Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="[name=value]...", help="Values are exact: 1.5, 3/2, 1e12.", show_default=False),
]


class UsageError(ValueError):
    """The command line itself is wrong."""


def settings(words: Sequence[str] | None) -> dict[str, str]:
    """The `name=value` words as a mapping. Spaces around `=` and inside a list do no harm."""
    line = re.sub(r"\s*=\s*", "=", " ".join(words or ()))
    found: dict[str, str] = {}
    for word in re.findall(r"(?:\[[^\]]*\]|\S)+", line):
        name, _, value = word.partition("=")
        if not name or not value or "=" in value:
            raise UsageError(f"cannot read {word!r}; write each parameter as name=value, like p=1.5")
        if name in found:
            raise UsageError(f"{name} is given twice, as {found[name]} and {value}; give it once")
        found[name] = value.rstrip(",;")
    return found


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it cannot steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """A bar on stderr, if that is a terminal. Yields `advance(amount=1, total=None)`."""
    if not sys.stderr.isatty():
        yield lambda amount=1, total=None: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda amount=1, total=None: bar.update(task, advance=amount, total=total)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a draft of the same name to write to, which replaces `path` only if the block succeeds.

    Enter it before a long computation, so that a path that cannot be written is refused first.
    """
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder; name a file")
    destination = path.resolve()
    try:
        folder = TemporaryDirectory(dir=destination.parent, prefix=".hsgd-")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}; choose another folder") from None
    with folder:
        draft = Path(folder.name, path.name)
        yield draft
        draft.replace(destination)


def run(app: Callable[[], object]) -> None:
    """Run the command line. Bad input ends in one message and status 2, and Ctrl-C in silence."""
    gc.set_threshold(100_000)  # Importing SymPy makes many objects and no garbage.
    try:
        app()
    except KeyboardInterrupt:
        sys.exit(130)
    except (ValueError, OSError) as error:
        if not _is_bad_input(error):
            raise
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)


def _is_bad_input(error: Exception) -> bool:
    if isinstance(error, UsageError | OSError):
        return True
    # Imported one at a time: a mistake in `hsgd bound` must not load the prover.
    from hsgd_theory.errors import InputError

    if isinstance(error, InputError):
        return True
    from proofs_checks.language.errors import ClaimError

    return isinstance(error, ClaimError)
