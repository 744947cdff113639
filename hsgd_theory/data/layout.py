"""How a text table is laid out, judged from its first lines: separator, decimal mark, title and header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hsgd_theory.errors import InputError

SPACES = r"\s+"

# Anything that was meant as a value, even one that will be refused. Such a cell is never part of a header.
_VALUE = re.compile(
    r"[-+−(]?[$€£]?\.?\d[\d.,/'_\s]*(e[-+−]?\d+)?[%)]?|[-+]?(nan|inf|infinity)|n/?a|null|none|#\S+[!?a]|[-?]",
    re.IGNORECASE,
)
_INTEGER = re.compile(r"[-+−]?\d+")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """The data begin after `skipped` lines. Without a header, the names are the columns' numbers."""

    separator: str
    decimal: str
    skipped: int
    names: tuple[str, ...]
    has_header: bool
    most_cells: int  # In any line, with the empty ones at its end.


def find_layout(lines: Sequence[str]) -> Layout:
    separator = _separator(lines)
    rows = [_cells(line, separator) for line in lines]
    filled = [row for row in rows if row]
    # A title may be several lines long, so the later rows show what the data look like.
    typical = [row for row in filled if any(map(_is_value, row))]
    typical = typical[len(typical) // 2 :]
    if not typical:
        raise InputError("it holds no numbers")
    width = Counter(map(len, typical)).most_common(1)[0][0]
    numeric = [
        column
        for column in range(width)
        if 2 * sum(column < len(row) and _is_value(row[column]) for row in typical) >= len(typical)
    ]
    skipped, header = _start(rows, width, numeric)
    names = header or [str(column + 1) for column in range(width)]
    decimal = _decimal([cell for row in rows[skipped:] for cell in row], separator)
    most_cells = max(*map(len, rows), *(line.count(separator) + 1 for line in lines))
    return Layout(separator, decimal, skipped, tuple(names), bool(header), most_cells)


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def _cells(line: str, separator: str) -> Row:
    """The cells of a line, less the empty ones at its end and the "# " that NumPy puts before a header."""
    line = line.removeprefix("# ").rstrip("\r\n")
    if separator == SPACES:
        line, separator = " ".join(line.split()), " "
    cells = [
        cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _separator(lines: Sequence[str]) -> str:
    filled = [line.strip(" \r\n") for line in lines if line.strip()]
    later = filled[len(filled) // 2 :]
    for separator in "\t;|":
        if 2 * sum(separator in re.sub(r'"[^"]*"', "", line) for line in later) > len(later):
            return separator
    numbers = [line for line in filled if _is_value(line)]
    if any("," in line for line in numbers) and all(
        _DECIMAL_COMMA.fullmatch(line) or _INTEGER.fullmatch(line) for line in numbers if line[-1].isdigit()
    ):
        # 0,5 is one number or two, and only a header can tell.
        above = filled[: filled.index(numbers[0])]
        if above:
            return "," if len(next(csv.reader(above[-1:]))) > 1 else ";"
        example = next(line for line in numbers if "," in line)
        raise InputError(
            f"{example!r} may be one number with a decimal comma, or two numbers; "
            "add a header line that names the one or two columns"
        )
    spaced = sum(len(line.split()) > 1 and not re.search(r",\s|\s,|,\S*,|^\S*\.\S*,", line) for line in later)
    by_comma = sum(len(row := _cells(line, ",")) > 1 and " " not in row[-1] + row[1] for line in later)
    return SPACES if 2 * spaced > len(later) and 2 * by_comma <= len(later) else ","


def _start(rows: Sequence[Row], width: int, numeric: Sequence[int]) -> tuple[int, Row]:
    """How many lines stand above the data, and the header among them, if there is one."""

    def values(row: Row) -> list[bool]:
        return [column < len(row) and _is_value(row[column]) for column in numeric]

    complete = next((index for index, row in enumerate(rows) if all(values(row))), len(rows))
    headers = [
        index
        for index, row in enumerate(rows[: complete + 1])
        if len(row) >= width and (not any(values(row)) or _is_numbering(row, rows[index + 1 :]))
    ]
    # A row such as "about 0.5" below a header is a spoilt value, and no second header.
    plain = [index for index in headers if not re.search(r"(?<!\S)\d+[.,．]\d", rows[index][0])]
    if headers:
        index = (plain or headers)[-1]
        return index + 1, rows[index]
    first = next(index for index, row in enumerate(rows) if row and (_is_value(row[0]) or any(values(row))))
    return first, []


def _is_numbering(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is the header 0, 1, 2, ... that pandas gives to columns without names."""
    numbers = row[1:] if not row[0] else row
    if len(row) < 2 or numbers != [str(column) for column in range(len(numbers))]:
        return False
    return not row[0] or any(other and not _INTEGER.fullmatch(other[0]) for other in below)


def _decimal(cells: Sequence[str], separator: str) -> str:
    with_comma = [cell for cell in cells if _DECIMAL_COMMA.fullmatch(cell)]
    with_point = [cell for cell in cells if "." in cell and "," not in cell and _is_value(cell)]
    if len(with_comma) <= len(with_point):
        return "."
    if separator != ";" and all(map(_THOUSANDS.fullmatch, with_comma)):
        raise InputError(
            f"the comma in {with_comma[0]!r} may mark decimals or thousands; "
            "save the numbers with a decimal point and without thousands separators"
        )
    return ","
