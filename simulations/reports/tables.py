"""Tables for a spreadsheet and for a paper. A user's names stay text in both."""

import csv
import io
import math
from collections.abc import Mapping, Sequence

from pylatexenc.latexencode import unicode_to_latex


def visible(name: str) -> str:
    """The name on one line, with control characters spelt out so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in name)


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({key: _csv_cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _csv_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def latex_text(text: str) -> str:
    escaped: str = unicode_to_latex(text, unknown_char_warning=False)
    # The braces keep a leading [ or * from being read as an option of the line break before.
    escaped = f"{{{escaped}}}" if escaped.lstrip().startswith(("[", "*")) else escaped
    return escaped.replace("|", r"\textbar{}")


def latex_number(value: float, digits: int) -> str:
    """For use between dollars."""
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return rf"{mantissa}{{\times}}10^{{{int(exponent)}}}" if exponent else mantissa


def tabular(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table that needs no package. The cells are LaTeX, and the first row is the heading."""
    heading, *body = (" & ".join(row) + r" \\" for row in rows)
    columns = "l" + "c" * (len(rows[0]) - 1)
    return [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        heading,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
    ]
