"""The pieces of rtemis's printouts. No result ends in a newline."""

import math
from collections.abc import Mapping
from numbers import Integral, Real

import numpy as np

from rconformal.r.numbers import format_number
from rconformal.r.rounding import round_doubles
from rconformal.r.values import label_text

_SCIENTIFIC_FROM = 1e6
_VALUES_SHOWN = 4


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


def class_line(name: str, pad: int = 0) -> str:
    """Return the line that opens an object's printout."""
    return f"{' ' * pad}<{name}>"


def format_list(items: Mapping[str, object], pad: int = 0, limit: int | None = 12) -> str:
    """Lay out names and values as rtemis's ``repr_ls`` does, with at most ``limit`` of them.

    A value is None, a scalar, a sequence or array, a mapping, or an object whose ``repr`` is its
    printout. An int is written as R's integer, a float as its double.

    >>> print(format_list({"alpha": 0.1, "score": None, "rows": (1, 2, 3, 4, 5)}))
    alpha: 0.10
    score: NULL
     rows: 1, 2, 3, 4, ...
    """
    margin = " " * pad
    width = max(map(len, items), default=0) + pad
    shown = list(items.items())[:limit]
    lines = [f"{name:>{width}}:{_entry(value, width + 2, limit)}" for name, value in shown]
    if hidden := len(items) - len(shown):
        lines.insert(0, f"{margin}Showing first {limit} of {len(items)} items.")
        lines.append(f"{margin}...{hidden} more items not shown.")
    return "\n".join(lines) or "list of length 0."


def _entry(value: object, pad: int, limit: int | None) -> str:
    """Return what follows a name's colon."""
    if isinstance(value, Mapping):
        return f" \n{format_list(value, pad, limit)}" if value else " (empty list)"
    if isinstance(value, list | tuple | range | np.ndarray):
        head = [_scalar(item) for item in value[:_VALUES_SHOWN]]
        return " " + ", ".join(head + ["..."] * (len(value) > _VALUES_SHOWN))
    lines = _scalar(value).split("\n")
    if len(lines) == 1 or isinstance(value, str):
        return " " + "\n".join(lines)
    return "".join(f"\n{' ' * pad}{line}" for line in lines)


def _scalar(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        return dd_sci(float(value))
    return "NULL" if value is None else label_text(value)
