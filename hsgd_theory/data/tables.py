"""A table of numbers from a `.npy` file or from text, as people and spreadsheets save it."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from hsgd_theory.arrays.special import Array
from hsgd_theory.data.layout import Layout, find_layout
from hsgd_theory.errors import InputError, unknown_name

_SAMPLE_LINES = 200
_CELLS_AT_ONCE = 500_000
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(/[1-9]\d*)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class DataTable:
    """Finite doubles in named columns. The notes say what was left out of the file."""

    names: tuple[str, ...]
    values: Array
    notes: tuple[str, ...] = ()

    def without_counters(self, is_counter: Callable[[str, Array], bool]) -> "DataTable":
        """The table less the columns that only number its rows. One column always stays."""
        kept = [i for i, name in enumerate(self.names) if not is_counter(name, self.values[:, i])]
        kept = kept or [len(self.names) - 1]
        if len(kept) == len(self.names):
            return self
        left_out = [name for i, name in enumerate(self.names) if i not in kept]
        notes = tuple(f"Column {name!r} only counts the rows, and is left out." for name in left_out)
        return DataTable(tuple(self.names[i] for i in kept), self.values[:, kept], self.notes + notes)


def counts_rows(column: Array) -> bool:
    """Whether the column is 0, 1, 2, ... or 1, 2, 3, ..."""
    return bool(column[0] in (0, 1) and (np.diff(column) == 1).all())


def column_index(names: Sequence[str], name: str) -> int:
    if names.count(name) > 1:
        raise InputError(f"several columns are called {name!r}; rename all but one")
    if name not in names:
        raise unknown_name("column", name, names)
    return names.index(name)


def read_table(path: str | os.PathLike[str], column: str | None = None) -> DataTable:
    """The whole table, or the one named column. Every value that is read must be a finite number."""
    try:
        content = Path(path).read_bytes()
        if content.startswith(np.lib.format.MAGIC_PREFIX):
            return as_table(np.load(io.BytesIO(content), allow_pickle=False), column)
        return _read_text(content, column)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"cannot read {path}: {str(error).strip()}") from None


def as_table(data: object, column: str | None = None) -> DataTable:
    """An array or a data frame as a table. Further axes are flattened into each row."""
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = pd.DataFrame(data)
    names = tuple(map(str, data.columns)) if isinstance(data, pd.DataFrame) else ()
    if isinstance(data, pd.DataFrame) and column is not None:
        data, names = data.iloc[:, [column_index(names, column)]], (column,)
    try:
        if np.iscomplexobj(data):  # type: ignore[arg-type]
            raise TypeError("they are complex")
        values = np.ma.filled(np.ma.asarray(data, dtype=np.float64), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"the data must be a rectangular array of real numbers: {error}") from None
    if values.ndim == 0 or values.size == 0:
        raise InputError("there are no rows of numbers")
    values = values.reshape(len(values), -1)
    table = DataTable(names or tuple(str(index + 1) for index in range(values.shape[1])), values)
    if column is not None:
        table = replace(table, names=(column,), values=values[:, [column_index(table.names, column)]])
    if not (finite := np.isfinite(table.values)).all():
        row, index = np.unravel_index(finite.argmin(), finite.shape)
        raise _bad_value(int(row) + 1, table.names[index], table.values[row, index])
    return table


def _read_text(content: bytes, column: str | None) -> DataTable:
    # Numbers are ASCII, so a letter in another encoding can only spoil a name.
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")
    head = list(islice(text, _SAMPLE_LINES))
    if any("\0" in line for line in head):
        raise InputError("it is neither .npy nor UTF-8 text; save it as CSV in UTF-8")
    layout = find_layout(head)
    text.seek(0)
    above = list(islice(text, layout.skipped))
    wanted = range(len(layout.names)) if column is None else [column_index(layout.names, column)]
    # In a table of one column, this is how a missing value differs from an empty row.
    if len(layout.names) == 1 and (missing := re.search(rb'^""\r?$', content, re.MULTILINE)):
        raise _bad_value(content.count(b"\n", 0, missing.start()) + 1, layout.names[0], np.nan)
    blocks, empty_rows = [], 0
    for block in _blocks(text, layout):
        filled = block.dropna(how="all")
        empty_rows += len(block) - len(filled)
        blocks.append(_numbers(filled, layout, wanted))
    if not sum(map(len, blocks)):
        raise InputError("it holds no numbers")
    titles = [line.strip() for line in above[: len(above) - layout.has_header] if line.strip()]
    notes = [f"The line {title[:60]!r} is taken for a title." for title in titles]
    notes += [f"Empty rows are left out: {empty_rows:,}."] * (empty_rows > 0)
    return DataTable(tuple(layout.names[index] for index in wanted), np.concatenate(blocks), tuple(notes))


def _blocks(text: TextIO, layout: Layout) -> Iterator[pd.DataFrame]:
    """The rest of the text, a few rows at a time. A spare column catches a row that is too long."""
    try:
        yield from pd.read_csv(
            text,
            sep=layout.separator,
            decimal=layout.decimal,
            header=None,
            names=range(layout.most_cells + 1),
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            chunksize=_CELLS_AT_ONCE // layout.most_cells + 1,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_long(int(line[1]) + layout.skipped, layout) from None
        raise


def _too_long(row: int, layout: Layout) -> InputError:
    return InputError(f"row {row} has more values than the table has columns, {len(layout.names)}")


def _numbers(block: pd.DataFrame, layout: Layout, wanted: Sequence[int]) -> Array:
    """The wanted columns as doubles. Rows are counted from the top of the file, as an editor shows them."""
    rows, width = block.index.to_numpy() + layout.skipped + 1, len(layout.names)
    if (too_long := block.iloc[:, width:].notna().any(axis=1).to_numpy()).any():
        raise _too_long(rows[too_long.argmax()], layout)
    values = np.empty((len(block), len(wanted)))
    for place, index in enumerate(wanted):
        cells = block[index]
        values[:, place] = cells if cells.dtype.kind in "iuf" else [_number(x, layout.decimal) for x in cells]
    if not (finite := np.isfinite(values)).all():
        row, place = map(int, np.unravel_index(finite.argmin(), finite.shape))
        raise _bad_value(rows[row], layout.names[wanted[place]], block.iloc[row, wanted[place]])
    return values


def _number(cell: object, decimal: str) -> float:
    """A cell that pandas left as text, such as 1/2; or nan."""
    text = str(cell).strip().replace("−", "-")
    if decimal == ",":
        text = text.translate(str.maketrans(",.", ".,"))
    if not _NUMBER.fullmatch(text):
        return np.nan
    numerator, _, denominator = text.partition("/")
    return float(numerator) / float(denominator or 1)


def _bad_value(row: int, column: str, cell: object) -> InputError:
    fault = "the value is missing" if str(cell) == "nan" else f"{str(cell)[:40]!r} is not a finite number"
    return InputError(f"row {row}, column {column!r}: {fault}")
