"""The pieces of rtemis's printouts. No result ends in a newline."""

import math
import sys
import time
from collections.abc import Mapping
from itertools import islice

import numpy as np

from rconformal.r.numbers import format_number
from rconformal.r.rounding import round_doubles
from rconformal.r.values import as_vector, label_text, vector_type

ITEMS_SHOWN = 12
VALUES_SHOWN = 4

_SCIENTIFIC_FROM = 1e6
_TAGS = {"double": "nmr", "integer": "int", "logical": "lgc", "character": "chr"}


class Remark(str):
    """Text that stands for a value, on the line below its name."""


def dd_sci(x: float, decimal_places: int = 2) -> str:
    """Write a double as rtemis's ``ddSci`` does.

    >>> [dd_sci(x) for x in (0, 0.025, 0.005, 123456.789, 1234567, float("nan"))]
    ['0.00', '0.03', '5e-03', '123456.79', '1.2e+06', 'NA']
    """
    if not math.isfinite(x):
        return format_number(x)
    number = np.array([x], np.float64)
    rounded = round_doubles(number, decimal_places)[0]
    if abs(x) >= _SCIENTIFIC_FROM:
        return format_number(rounded, digits=decimal_places, scientific=True)
    if x != 0 and round_doubles(number, 2)[0] == 0:
        return format_number(x, digits=2, scientific=True)
    return format_number(rounded, nsmall=decimal_places)


def note(text: str, verbosity: int) -> None:
    """Write a timestamped progress line to stderr, from ``verbosity`` 1 up."""
    if verbosity >= 1:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), text, file=sys.stderr)


def class_line(name: str, pad: int = 0) -> str:
    """Return the line that opens an object's printout."""
    return f"{' ' * pad}<{name}>"


def format_list(
    items: Mapping[str, object],
    pad: int = 0,
    limit: int | None = ITEMS_SHOWN,
    classes: bool = False,
) -> str:
    """Lay out names and values as rtemis's ``repr_ls`` does, with at most ``limit`` of them.

    A value is None, a scalar, a vector, a mapping, a `Remark`, or an object whose ``repr`` is its
    printout. An int is written as R's integer, a float as its double.

    >>> print(format_list({"alpha": 0.1, "score": None, "rows": (1, 2, 3, 4, 5)}))
    alpha: 0.10
    score: NULL
     rows: 1, 2, 3, 4, ...
    >>> print(format_list({"depth": 3}, classes=True))
    depth: <int> 3
    """
    margin = " " * pad
    width = max(map(len, items), default=0) + pad
    lines = []
    for name, value in islice(items.items(), limit):
        if isinstance(value, Mapping):
            inner = format_list(value, width + 2, limit, classes)
            entry = f" \n{inner}" if value else " (empty list)"
        else:
            entry = _entry(value, " " * (width + 2), classes)
        lines.append(f"{name:>{width}}:{entry}")
    if hidden := len(items) - len(lines):
        lines.insert(0, f"{margin}Showing first {limit} of {len(items)} items.")
        lines.append(f"{margin}...{hidden} more items not shown.")
    return "\n".join(lines) or "list of length 0."


def _entry(value: object, margin: str, classes: bool) -> str:
    """Return what follows a name's colon."""
    if isinstance(value, Remark):
        return f" \n{margin}{value}"
    if value is None:
        return " <NUL> NULL" if classes else " NULL"
    vector = as_vector(value)
    if vector is None:
        lines = repr(value).split("\n")
        return "".join(f"\n{margin}{line}" for line in lines) if lines[1:] else f" {lines[0]}"
    write = dd_sci if vector.dtype.kind == "f" else label_text
    head = [write(item) for item in vector[:VALUES_SHOWN]] + ["..."] * (vector.size > VALUES_SHOWN)
    tag = f"<{_TAGS[vector_type(vector) or 'character']}> " if classes else ""
    return f" {tag}{', '.join(head)}"
