"""Turn a Python value into the typed value that R would hold in its place."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal.crosscheck.properties import FINGERPRINT_CLASS, FINGERPRINT_NAMES, PROPERTIES
from rconformal.crosscheck.typed import LARGEST_INTEGER, LabelKey, Typed
from rconformal.r.values import as_frame, is_matrix, label_text

_SCALARS = (bool, int, float, str, np.bool_, np.number, type(pd.NA))
_TYPES = {
    "floating": "double",
    "mixed-integer-float": "double",
    "integer": "integer",
    "boolean": "logical",
    "string": "character",
    "empty": "logical",
}


def encode(value: object) -> Typed:
    """Describe any value; what R has no form for is opaque.

    >>> encode([0.5, float("nan")])
    {'type': 'double', 'values': [0.5, None]}
    """
    if value is None:
        return {"type": "NULL"}
    if isinstance(value, _SCALARS):
        return _vector(np.array([value], dtype=object))
    if isinstance(value, list | tuple | range):
        return _sequence(list(value))
    if isinstance(value, np.ndarray):
        return _matrix(value) if value.ndim > 1 else _vector(value.ravel())
    if isinstance(value, pd.Series):
        return _with_labels(_column(value), "names", value.index)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _column(pd.Series(value))
    if (frame := as_frame(value)) is not None:
        return _frame(frame)
    if (properties := _properties(value)) is not None:
        return {"type": "object", "class": type(value).__name__, "props": _entries(properties)}
    if isinstance(value, Mapping):
        entries = _entries(value)
        return {"type": "list", "values": list(entries.values()), "names": list(entries)}
    if isinstance(value, bytes):
        return _vector(np.frombuffer(value, np.uint8))
    if hasattr(value, "to_frame") and (frame := as_frame(value.to_frame())) is not None:
        return _column(frame.iloc[:, 0])  # a polars Series
    return {"type": "opaque", "class": type(value).__name__}


def _properties(value: object) -> dict[str, object] | None:
    """Read R's properties, or else the fields of one of our records."""
    for kind in type(value).__mro__:
        if kind.__name__ in PROPERTIES and kind.__module__.startswith("rconformal."):
            names: Iterable[str] = PROPERTIES[kind.__name__]
            return {name: getattr(value, name) for name in names if hasattr(value, name)}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return None


def _entries(mapping: Mapping[Any, object]) -> dict[str, Typed]:
    entries: dict[str, Typed] = {}
    for name, item in zip(_names(mapping), mapping.values(), strict=True):
        opaque = name in FINGERPRINT_NAMES and item is not None
        entries["lambda" if name == "lambda_" else name] = (
            {"type": "opaque", "class": FINGERPRINT_CLASS} if opaque else encode(item)
        )
    return entries


def _names(labels: Iterable[object]) -> list[str]:
    names = [str(label) for label in labels]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"Names must be distinct, but {repeated!r} is repeated. Rename one.")
    return names


def _sequence(items: list[object]) -> Typed:
    if items and all(item is None or isinstance(item, _SCALARS) for item in items):
        return _vector(np.array(items, dtype=object))
    return {"type": "list", "values": [encode(item) for item in items]}


def _vector(array: NDArray[Any]) -> Typed:
    if array.dtype.kind == "f":
        return _doubles(array)
    missing = pd.isna(array)
    present = array[~missing]
    kind = _TYPES.get(pd.api.types.infer_dtype(present))
    if kind is None:
        if array.dtype != object:
            return {"type": "opaque", "class": str(array.dtype)}
        return {"type": "list", "values": [encode(item) for item in array]}
    if kind == "integer" and np.any(np.abs(present.astype(np.float64)) > LARGEST_INTEGER):
        kind = "double"
    if kind == "double":
        return _doubles(np.where(missing, np.nan, array))
    values = np.full(len(array), None)
    values[~missing] = present.astype({"integer": np.int64, "logical": bool}.get(kind, object))
    return {"type": kind, "values": values.tolist()}


def _doubles(array: NDArray[Any]) -> Typed:
    numbers = array.astype(np.float64)
    values = numbers.tolist()
    for position in np.flatnonzero(~np.isfinite(numbers)):
        values[position] = {np.inf: "Inf", -np.inf: "-Inf"}.get(values[position])
    return {"type": "double", "values": values}


def _column(column: "pd.Series[Any]") -> Typed:
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = _names(label_text(level) for level in column.cat.categories)
        labels = np.array([*levels, None], dtype=object)[column.cat.codes.to_numpy()]
        typed: Typed = {"type": "factor", "levels": levels, "values": labels.tolist()}
        if column.cat.ordered:
            typed["ordered"] = True
        return typed
    if isinstance(column.dtype, np.dtype):
        return _vector(column.to_numpy())
    typed = _vector(column.to_numpy(dtype=object))
    if column.isna().all():  # no value shows the type, but the dtype does
        typed["type"] = _TYPES.get(pd.api.types.infer_dtype(column), typed["type"])
    return typed


def _matrix(cells: NDArray[Any]) -> Typed:
    return {**_vector(cells.ravel(order="F")), "dim": list(cells.shape)}


def _frame(frame: pd.DataFrame) -> Typed:
    if is_matrix(frame):
        cells: Typed = {**_matrix(frame.to_numpy()), "colnames": list(map(str, frame.columns))}
        return _with_labels(cells, "rownames", frame.index)
    names = _names(frame.columns)
    columns = {name: _column(frame.iloc[:, position]) for position, name in enumerate(names)}
    typed: Typed = {"type": "data.frame", "nrow": len(frame), "columns": columns}
    # R's data frames cannot repeat a row name.
    return _with_labels(typed, "row.names", frame.index) if frame.index.is_unique else typed


def _with_labels(typed: Typed, key: LabelKey, index: "pd.Index[Any]") -> Typed:
    """Keep an index of text. Any other index numbers the rows, which R does by itself."""
    if len(index) and index.inferred_type == "string" and not index.hasnans:
        typed[key] = index.tolist()
    return typed
