"""R's `print`."""

import builtins
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rconformal.r.arguments import flag, whole_number
from rconformal.r.cells import Justify, aligned, cells, escaped, is_text
from rconformal.r.layouts import indexed_lines, levels_line, named_lines, table_lines
from rconformal.r.values import (
    Vector,
    as_factor,
    as_frame,
    as_vector,
    is_matrix,
    label_texts,
    vector_type,
)

_MAX_PRINT = 99999
_OMITTED = " [ reached 'max' / getOption(\"max.print\") -- omitted {} ]"
_PLAIN_NAME = re.compile(r"([^\W\d_]|\.(?!\d))[\w.]*")
_RESERVED = re.compile(
    "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN"
    "|NA(_(integer|real|character|complex)_)?"
)


def print(x: Any, digits: int | None = None, quote: bool = True) -> None:
    """Write a value to stdout as R would. Mirrors R's ``print``.

    Parameters
    ----------
    x
        None, a scalar, vector, Categorical, matrix, frame, mapping, list, or any of this
        package's objects. A Series with a text index is a named vector. Rows count from 1.
    digits
        The significant digits of numbers; 7 by default.
    quote
        Whether text in vectors and matrices is quoted.

    Examples
    --------
    >>> print([0.5, 1 / 3, None])
    [1] 0.5000000 0.3333333        NA
    >>> print(pd.DataFrame({"x": [1.5, 10], "group": ["a", None]}))
         x group
    1  1.5     a
    2 10.0  <NA>
    """
    figures = 7 if digits is None else whole_number("digits", digits, 1, 22)
    builtins.print(printout(x, figures, flag("quote", quote)))


def printout(x: object, digits: int = 7, quote: bool = True) -> str:
    """Return what `print` writes, without the last newline.

    An object that R shows as a list with a class gives both through ``_r_list()``. Any other gives
    its text through ``_r_print()`` or ``repr``.
    """
    return "\n".join(_lines(x, "", digits, quote))


def list_printout(items: Mapping[str, object], r_class: str) -> str:
    """Return R's printout of a list whose class has no print method."""
    return "\n".join(_list_lines(items, r_class, "", 7, True))


def _lines(x: Any, path: str, digits: int, quote: bool) -> Iterator[str]:
    if x is None:
        yield "NULL"
    elif hasattr(type(x), "_r_list"):
        items, r_class = x._r_list()
        # R prints an object with a class afresh, without the path that leads to it.
        yield from _list_lines(items, r_class, "", digits, quote)
    elif hasattr(type(x), "_r_print"):
        yield x._r_print()
    elif isinstance(x, np.ndarray) and x.ndim == 2:
        yield from _matrix_lines(pd.DataFrame(x), digits, quote)
    elif (frame := as_frame(x)) is not None:
        is_grid = is_matrix(frame)
        yield from _matrix_lines(frame, digits, quote) if is_grid else _frame_lines(frame, digits)
    elif (vector := as_vector(x)) is not None and not _is_list(x, vector):
        categories = as_factor(x)
        if categories is None:
            yield from _vector_lines(vector, _names(x), digits, quote)
        else:
            yield from _factor_lines(categories, vector, _names(x))
    elif isinstance(x, Mapping | list | tuple):
        yield from _list_lines(x, None, path, digits, quote)
    else:
        yield repr(x)


def _is_list(x: object, vector: Vector) -> bool:
    """Tell whether a Python list is R's list: empty, or with values of several types."""
    return isinstance(x, list | tuple) and (not x or vector_type(vector) is None)


def _list_lines(
    items: Any, r_class: str | None, path: str, digits: int, quote: bool
) -> Iterator[str]:
    if isinstance(items, Mapping):
        tags, values = [_tag(name) for name in label_texts(items)], items.values()
    else:
        tags, values = [f"[[{number + 1}]]" for number in range(len(items))], items
    if not tags:
        yield "list()"
    for tag, value in zip(tags, values, strict=True):
        yield path + tag
        yield from _lines(value, path + tag, digits, quote)
        yield ""
    if r_class is not None:
        yield 'attr(,"class")'
        yield from _lines(r_class, path, digits, quote)


def _tag(name: str) -> str:
    plain = _PLAIN_NAME.fullmatch(name) and not _RESERVED.fullmatch(name)
    return f"${name}" if plain else f"$`{escaped(name)}`"


def _vector_lines(
    vector: Vector, names: list[str] | None, digits: int, quote: bool
) -> Iterator[str]:
    if not vector.size:
        kind = vector_type(vector)
        yield f"{'numeric' if kind == 'double' else kind}(0)"
        return
    shown = vector if vector.size <= _MAX_PRINT + 1 else vector[:_MAX_PRINT]
    texts = cells(shown, digits, quote)
    if names is None:
        yield from indexed_lines(texts, "left" if is_text(vector) else "right")
    else:
        yield from named_lines(texts, names[: shown.size])
    if shown.size < vector.size:
        yield _OMITTED.format(f"{vector.size - shown.size} entries")


def _factor_lines(factor: pd.Categorical, labels: Vector, names: list[str] | None) -> Iterator[str]:
    if labels.size:
        yield from _vector_lines(labels, names, 7, quote=False)
    else:
        yield "ordered()" if factor.ordered else "factor()"
    yield levels_line(_labels(factor.categories), bool(factor.ordered))


def _matrix_lines(frame: pd.DataFrame, digits: int, quote: bool) -> Iterator[str]:
    n_rows, n_columns = frame.shape
    if frame.shape == (0, 0):
        yield "<0 x 0 matrix>"
        return
    shown = frame.iloc[: _MAX_PRINT // max(n_columns, 1)]
    headings = _names_on(frame.columns) or [f"[,{j + 1}]" for j in range(n_columns)]
    numbers = ["", *(f"[{i + 1},]" for i in range(len(shown)))]
    names = _names_on(shown.index)
    labels = ["", *names] if names else aligned(numbers, width=len(f"[{n_rows + 1},]"))
    columns: list[tuple[list[str], Justify]] = []
    # One type serves all columns, also those that hold nothing but gaps.
    whole = next(_vectors(pd.DataFrame(shown.to_numpy().ravel("F"))))
    for heading, vector in zip(headings, whole.reshape(n_columns, len(shown)), strict=True):
        texts = [heading, *cells(vector, digits, quote)]
        columns.append((texts, "left" if is_text(vector) else "right"))
    yield from table_lines(labels, columns)
    if len(shown) < n_rows:
        yield _OMITTED.format(_count(n_rows - len(shown), "row"))


def _frame_lines(frame: pd.DataFrame, digits: int) -> Iterator[str]:
    n_rows, n_columns = frame.shape
    headings = _labels(frame.columns)
    if not n_columns:
        yield f"data frame with 0 columns and {_count(n_rows, 'row')}"
    elif not n_rows:
        yield from indexed_lines(headings, "left")
        yield "<0 rows> (or 0-length row.names)"
    else:
        shown = frame.iloc[: _MAX_PRINT // n_columns]
        labels = _labels(shown.index + 1 if shown.index.dtype.kind in "iu" else shown.index)
        pairs = zip(headings, _vectors(shown), strict=True)
        yield from table_lines(["", *labels], [([h, *cells(v, digits)], "right") for h, v in pairs])
        if len(shown) < n_rows:
            yield _OMITTED.format(f"{n_rows - len(shown)} rows")


def _vectors(frame: pd.DataFrame) -> Iterator[Vector]:
    """Yield each column. Dates and nested values become their text."""
    for _, column in frame.items():
        vector = as_vector(column)
        if vector is None or vector_type(vector) is None:
            vector = np.where(column.isna(), np.array(None), column.astype(str).to_numpy(object))
        elif column.dtype.kind in "iu" and vector.dtype.kind == "f":
            # Integers with gaps never take scientific notation.
            vector = np.array(["NA" if np.isnan(x) else f"{x:.0f}" for x in vector], object)
        yield vector


def _names(x: object) -> list[str] | None:
    return _names_on(x.index) if isinstance(x, pd.Series) else None


def _names_on(index: pd.Index) -> list[str] | None:
    """Return an index's labels. One of integers only numbers the rows, and so has none."""
    return None if index.dtype.kind in "iu" else _labels(index)


def _labels(index: pd.Index) -> list[str]:
    return [escaped(label) for label in label_texts(index)]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
