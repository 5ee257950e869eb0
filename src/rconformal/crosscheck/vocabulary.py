"""Stand-ins for the syntax that R and Python do not share. runner.R has their R halves."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray
from rconformal.crosscheck.decoding import decode
from rconformal.crosscheck.encoding import encode
from rconformal.r.values import matrix


def prop(x: Any, name: str) -> Any:
    """Read a property, a list element or a column: R's ``x@name`` or ``x[["name"]]``."""
    if isinstance(x, pd.DataFrame):
        return x[name]
    name = "lambda_" if name == "lambda" else name
    return x[name] if isinstance(x, Mapping) else getattr(x, name)


def item(x: Any, which: int | str) -> Any:
    """Read R's ``x[[which]]``, by name or by a number counted from 1."""
    if isinstance(which, str):
        return x["lambda_" if which == "lambda" else which]
    if isinstance(x, pd.DataFrame):
        return x.iloc[:, which - 1]
    return list(x.values() if isinstance(x, Mapping) else x)[which - 1]


def combine(*parts: object) -> object:
    """Join values of one type into a vector: R's ``c``."""
    items = [item for part in parts for item in np.array(part, dtype=object).ravel()]
    return decode(encode(items)) if items else None


def collect(*items: object, **named: object) -> object:
    """Build R's ``list``: a dict if the items have names."""
    if items and named:  # not a TypeError, which would pass for the port's refusal of an input
        raise SyntaxError("`list` takes names for all of its items or for none.")
    return named or list(items)


def data_frame(**columns: Any) -> pd.DataFrame:
    """Build a data frame from columns of equal length."""
    return pd.DataFrame({name: pd.Series(column).array for name, column in columns.items()})


def positions(numbers: Any) -> IntArray:
    """Mark row numbers, written from 1, as positions."""
    return np.array(numbers, np.int64, ndmin=1) - 1


def rows(x: Any, at: IntArray) -> Any:
    """Take the rows or elements at some positions."""
    return (np.array([x]) if np.isscalar(x) else x).take(at)


def other_rows(x: Any, at: IntArray) -> Any:
    """Leave out the rows or elements at some positions."""
    return rows(x, np.delete(np.arange(len(x)), at))


def replace(x: Any, at: IntArray, values: Any) -> Any:
    """Copy a vector, with new values at some positions."""
    column = pd.Series(x, copy=True)
    column.iloc[at] = None if values is pd.NA else values
    return column


def with_column(frame: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
    """Copy a data frame, with one column replaced or appended."""
    changed = frame.copy()
    changed[name] = values.array if isinstance(values, pd.Series) else values
    return changed


VOCABULARY: dict[str, Callable[..., object]] = {
    "prop": prop,
    "item": item,
    "c": combine,
    "seq": lambda first, last: np.arange(first, last + 1),
    "list": collect,
    "data_frame": data_frame,
    "as_matrix": lambda frame: matrix(frame.to_numpy(), list(frame.columns), None),
    "positions": positions,
    "rows": rows,
    "other_rows": other_rows,
    "head": lambda x, n: rows(x, np.arange(min(n, len(x)))),
    "columns": lambda frame, names: frame[list(np.atleast_1d(names))],
    "with_column": with_column,
    "replace": replace,
}
