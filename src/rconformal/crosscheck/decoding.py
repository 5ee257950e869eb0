"""Turn a typed value into what a Python user would pass for it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal.crosscheck.typed import VECTOR_TYPES, Typed
from rconformal.r.values import matrix

_DTYPES = {"double": np.float64, "integer": np.int64, "logical": np.bool_, "character": object}


def decode(typed: Typed) -> object:
    """Build a fresh Python value. A plain vector of length 1 becomes a scalar.

    >>> decode({"type": "integer", "values": [1, 3], "positions": True})
    array([0, 2])
    """
    kind = typed["type"]
    if kind == "NULL":
        return None
    if kind == "list":
        items = [decode(item) for item in typed["values"]]
        return dict(zip(typed["names"], items, strict=True)) if "names" in typed else items
    if kind == "data.frame":
        columns = {name: _column(column) for name, column in typed["columns"].items()}
        return pd.DataFrame(columns, index=typed.get("row.names", pd.RangeIndex(typed["nrow"])))
    if kind not in (*VECTOR_TYPES, "factor"):
        raise ValueError(f"A value of type {kind!r} can be compared, but cannot be an input.")
    if "dim" in typed:
        cells = _array(typed).reshape(typed["dim"], order="F")
        if "colnames" not in typed:
            return cells
        index = pd.Index(typed["rownames"]) if "rownames" in typed else None
        return matrix(cells, typed["colnames"], index)
    column = _column(typed)
    if "names" in typed:
        return pd.Series(column, index=typed["names"])
    if isinstance(column, np.ndarray) and len(column) == 1 and "positions" not in typed:
        return column.item()
    return column


def _column(typed: Typed) -> NDArray[Any] | pd.api.extensions.ExtensionArray:
    values = typed["values"]
    if typed["type"] == "factor":
        return pd.Categorical(values, typed["levels"], ordered=typed.get("ordered", False))
    if typed["type"] in ("integer", "logical") and None in values:
        return pd.array(values, dtype="Int64" if typed["type"] == "integer" else "boolean")
    return _array(typed)


def _array(typed: Typed) -> NDArray[Any]:
    kind, values = typed["type"], typed["values"]
    if kind in ("integer", "logical") and None in values:
        return np.array(values, np.float64 if kind == "integer" else object)
    array: NDArray[Any] = np.array(values, _DTYPES[kind])
    return array - 1 if typed.get("positions") else array
