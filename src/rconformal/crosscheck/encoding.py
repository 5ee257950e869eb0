"""Turn a Python value into the typed value that R would hold in its place."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal.crosscheck.properties import FINGERPRINT_CLASS, FINGERPRINT_NAMES, PROPERTIES
from rconformal.crosscheck.typed import LabelKey, Typed
from rconformal.r.values import (
    Vector,
    as_factor,
    as_frame,
    as_vector,
    is_matrix,
    label_texts,
    vector_type,
)


def encode(value: object) -> Typed:
    """Describe any value; what has neither data nor properties is opaque.

    >>> encode([0.5, float("nan")])
    {'type': 'double', 'values': [0.5, None]}
    """
    if value is None:
        return {"type": "NULL"}
    if (frame := as_frame(value)) is not None:
        return _frame(frame)
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return _matrix(value)
    if isinstance(value, pd.Series):
        return _with_labels(_column(value), "names", value.index)
    if (properties := _properties(value)) is not None:
        return {"type": "object", "class": type(value).__name__, "props": _entries(properties)}
    if isinstance(value, Mapping):
        entries = _entries(value)
        return {"type": "list", "values": list(entries.values()), "names": list(entries)}
    if isinstance(value, list | tuple):
        return _sequence(value)
    return _column(np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value)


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
    names = label_texts(labels)
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"Names must be distinct, but {repeated[0]!r} is repeated. Rename one.")
    return names


def _sequence(items: Sequence[object]) -> Typed:
    """Read scalars of one type as a vector, and anything else as a list."""
    vector = as_vector(items) if len(items) else None
    if vector is not None and vector_type(vector):
        return _vector(vector)
    return {"type": "list", "values": [encode(item) for item in items]}


def _column(value: object) -> Typed:
    if (factor := as_factor(value)) is not None:
        levels = _names(factor.categories)
        labels = np.array([*levels, None], dtype=object)[factor.codes]
        typed: Typed = {"type": "factor", "levels": levels, "values": labels.tolist()}
        return {**typed, "ordered": True} if factor.ordered else typed
    vector = as_vector(value)
    if vector is None:
        if isinstance(value, np.ndarray | pd.Series):
            return _sequence(value.tolist())
        return {"type": "opaque", "class": type(value).__name__}
    typed = _vector(vector)
    # Gaps hide the type of nullable integers and booleans, but their dtype tells it.
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if kind in ("i", "u") and typed["type"] == "double":
        return {
            "type": "integer",
            "values": [None if each is None else int(each) for each in typed["values"]],
        }
    return {**typed, "type": "logical"} if kind == "b" else typed


def _vector(vector: Vector) -> Typed:
    kind = vector_type(vector)
    if kind is None:
        return {"type": "other", "values": [repr(item) for item in pd.Series(vector)]}
    values = vector.tolist()
    if kind == "double":
        for position in np.flatnonzero(~np.isfinite(vector)):
            values[position] = {np.inf: "Inf", -np.inf: "-Inf"}.get(values[position])
    elif kind == "logical" and vector.dtype == object:
        values = [None if each is None else bool(each) for each in values]
    return {"type": kind, "values": values}


def _matrix(cells: NDArray[Any]) -> Typed:
    return {**_column(np.ravel(cells, order="F")), "dim": list(cells.shape)}


def _frame(frame: pd.DataFrame) -> Typed:
    if is_matrix(frame):
        cells = _with_labels(_matrix(frame.to_numpy()), "colnames", frame.columns)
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
