"""A schedule of step sizes from a file."""

import os

from hsgd_theory.arrays.special import Array
from hsgd_theory.data.tables import counts_rows, read_table
from hsgd_theory.errors import InputError


def read_steps(path: str | os.PathLike[str], column: str | None = None) -> Array:
    """The file's one column or one row of steps. A column that numbers the rows is not one of them."""
    table = read_table(path, column)
    if len(table.values) == 1:
        return table.values.ravel()
    table = table.without_counters(lambda _, values: counts_rows(values))
    if len(table.names) > 1:
        names = ", ".join(map(repr, table.names))
        raise InputError(
            f"{path} has several columns, {names}; it needs one row for each step, "
            "and --column NAME to say which column holds the step sizes"
        )
    return table.values.ravel()
