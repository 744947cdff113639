"""What every command shares. This module loads at start-up, so it imports nothing heavy."""

import atexit
import errno
import gc
import io
import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer

# Exit statuses. 0 and 1 say whether the verdicts were as expected, and the last two are the shell's own.
BAD_INPUT, INTERNAL_ERROR, INTERRUPTED, BROKEN_PIPE = 2, 3, 130, 141

# How JAX, the loader of shared libraries and the threads say that memory ran out.
_OUT_OF_MEMORY = re.compile(
    "RESOURCE_EXHAUSTED|Out of memory|bad_alloc|Cannot allocate memory|failed to map segment|start new thread"
)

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


def run(app: Callable[[], object]) -> None:
    """Run the command line. A failure ends in one message, and never with the status of a verdict."""
    gc.set_threshold(1_000_000)  # Importing SymPy makes many objects and no garbage.
    atexit.register(gc.freeze)  # Or Python would look through them all for garbage as it exits.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a pipe whose encoding has no η or ≤.
    try:
        try:
            app()
        finally:
            sys.stdout.flush()  # A full disk must be met here, and not while Python shuts down.
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as stop:
        # Typer and Rich turn these into status 1, which here is a verdict.
        if isinstance(stop.__context__, BrokenPipeError | typer.Abort):
            _fail(stop.__context__.__cause__ or stop.__context__)
        raise
    except Exception as error:
        _fail(error)


def _fail(error: BaseException) -> NoReturn:
    if isinstance(error, BrokenPipeError):  # The reader has gone, as with `| head`.
        _discard_output()
        sys.exit(BROKEN_PIPE)
    status = BAD_INPUT
    if isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(str(error)):
        message = "out of memory; ask for less, such as fewer runs or a smaller file, or allow more memory"
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC and not error.filename:
        _discard_output()
        message = f"cannot write the output: {error.strerror}"
    elif _is_bad_input(error):
        message = str(error)
    else:
        status = INTERNAL_ERROR
        message = f"hsgd itself failed, with {type(error).__name__}: {error}; HSGD_TRACEBACK=1 shows where"
    if os.environ.get("HSGD_TRACEBACK"):
        traceback.print_exception(error)
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(status)


def _discard_output() -> None:
    """Python flushes the output once more at exit, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _is_bad_input(error: BaseException) -> bool:
    if isinstance(error, UsageError | OSError):
        return True
    if not isinstance(error, ValueError):
        return False
    # Imported one at a time: a mistake in `hsgd bound` must not load the prover.
    from hsgd_theory.errors import InputError

    if isinstance(error, InputError):
        return True
    from proofs_checks.language.errors import ClaimError

    return isinstance(error, ClaimError)
