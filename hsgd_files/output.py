"""Output files that are checked early and written whole."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURE_FORMATS = ("png", "svg", "pdf")


class OutputError(OSError):
    """A file cannot be written. The message names it."""


class OutputFile:
    """A path that was seen to be writable. Nothing is left on the disk until `write`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        with self._naming_the_file():
            with suppress(FileNotFoundError):
                self.path.stat()  # Raises for a name that is too long, or a loop of links.
            if self.path.is_dir():
                raise OSError(errno.EISDIR, "it is a folder; name a file")
            if self.path.exists() and not os.access(self.path, os.W_OK):
                raise OSError(errno.EACCES, "it is read-only")
            if not (self._own_stream() or self._is_special()):
                self._draft_folder().cleanup()

    def write(self, content: str | bytes) -> None:
        """Write the content, text as UTF-8. If that fails, a regular file keeps what it held."""
        data = content.encode() if isinstance(content, str) else content
        with self._naming_the_file():
            if stream := self._own_stream():
                stream.flush()
                with open(stream.fileno(), "wb", closefd=False) as raw:
                    raw.write(data)
            elif self._is_special():
                self.path.write_bytes(data)
            else:
                self._replace(data)

    def _replace(self, data: bytes) -> None:
        target = self.path.resolve()  # A link stays, and the file that it points to is replaced.
        with self._draft_folder() as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)

    def _draft_folder(self) -> "TemporaryDirectory[str]":
        return TemporaryDirectory(dir=self.path.resolve().parent, prefix=".hsgd-")

    def _is_special(self) -> bool:
        """Whether it is a pipe or a device, which must be written to and not replaced."""
        return self.path.exists() and not self.path.is_file()

    def _own_stream(self) -> TextIO | None:
        """The standard stream that leads to this file, as with /dev/stdout."""
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            with suppress(OSError, ValueError):
                if os.path.samestat(self.path.stat(), os.fstat(stream.fileno())):
                    return stream
        return None

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror or error
            raise OutputError(f"cannot write {self.path}: {reason}") from None


class FigureFile(OutputFile):
    """An output file for a Matplotlib figure, in the format that its name ends in."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.format = Path(path).suffix.lower().removeprefix(".")
        if self.format not in _FIGURE_FORMATS:
            raise OutputError(f"cannot draw {path}; end its name in .png, .svg or .pdf")
        super().__init__(path)

    def save(self, figure: "Figure", **options: Any) -> None:
        """Draw the figure. The options are those of `Figure.savefig`."""
        drawn = io.BytesIO()
        figure.savefig(drawn, format=self.format, **options)
        self.write(drawn.getvalue())
