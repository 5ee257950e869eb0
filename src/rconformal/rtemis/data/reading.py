"""A data frame as a table, by its own types. Nothing after this touches pandas until the result."""

import math
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, by_column
from rconformal._errors import RtemisTypeError
from rconformal._learners.estimator import Source, SourcedTable, is_sparse
from rconformal._learners.table import Column, Kind, Table
from rconformal.r.values import (
    as_factor,
    as_frame,
    as_number_matrix,
    as_vector,
    label_texts,
    vector_type,
)

_NUMBER_KINDS: dict[str, Kind] = {"f": "double", "i": "integer", "u": "integer"}
# Beyond this, pandas hands out the columns of numbers faster together than one by one.
_FEW_COLUMNS = 6
_ROW_HINTS: dict[type, str] = {
    pd.Series: " For one row, write `x.iloc[[i]]`.",
    dict: " For one record, write `pd.DataFrame([record])`.",
}


def require_frame(value: object, argument: str) -> pd.DataFrame:
    """Return ``value`` as a pandas frame, or raise."""
    frame = as_frame(value)
    if frame is None:
        hint = _ROW_HINTS.get(type(value), "")
        raise RtemisTypeError(
            f"`{argument}` must be a pandas or polars DataFrame; got {type(value).__name__}.{hint}"
        )
    return frame


def read_table(frame: pd.DataFrame) -> Table:
    """Read every column. The levels of a text column stand in order of appearance."""
    names = label_texts(frame.columns)
    plain = {
        j: Column(names[j], _NUMBER_KINDS[dtype.kind])
        for j, dtype in enumerate(frame.dtypes.tolist())
        if isinstance(dtype, np.dtype) and dtype.kind in _NUMBER_KINDS
    }
    if len(plain) == len(names):
        return Table(by_column(frame.to_numpy(np.float64)).T, tuple(plain.values()))
    values, columns = np.empty((len(names), len(frame))), {}
    rest = list(range(len(names)))
    if len(plain) > _FEW_COLUMNS:
        values[list(plain)] = frame.take(list(plain), axis=1).to_numpy(np.float64).T
        columns, rest = plain, [j for j in rest if j not in plain]
        frame = frame.take(rest, axis=1)
    for j, (_, series) in zip(rest, frame.items(), strict=True):
        columns[j], values[j] = read_column(names[j], series)
    return Table(values.T, tuple(columns[j] for j in range(len(names))))


def require_source(value: object, argument: str) -> Source:
    """Return ``value`` as predictors for an estimator, or raise."""
    if isinstance(value, list):
        # NumPy by itself would turn the numbers in a mixed row into text.
        numbers = as_number_matrix(value)
        return np.array(value, object) if numbers is None else numbers
    if is_sparse(value):
        return cast(Any, value).tocsr()
    if isinstance(value, np.ndarray | pd.Series) and value.ndim > 0:
        return value
    frame = as_frame(value)
    if frame is None:
        raise RtemisTypeError(
            f"The predictors in `{argument}` must be a DataFrame, a Series, an array, a list or a "
            f"sparse matrix; got {type(value).__name__}."
        )
    return frame


def read_source(source: Source) -> SourcedTable:
    """Read what an estimator will get untouched. Only a frame's columns have names."""
    if is_sparse(source):
        width = source.shape[1]
        marks = source @ np.cos(np.arange(width))
        return SourcedTable(marks[:, np.newaxis], (Column(""),) * width, source)
    frame = source
    if not isinstance(source, pd.DataFrame):
        cells = np.asarray(source).reshape(len(source), math.prod(source.shape[1:]))
        if cells.dtype.kind == "f":
            values = cells.astype(np.float64, copy=False)
            return SourcedTable(values, (Column(""),) * cells.shape[1], source)
        frame = pd.DataFrame(cells, columns=[""] * cells.shape[1], copy=False)
    table = read_table(frame)
    return SourcedTable(table.values, table.columns, source)


def read_column(name: str, value: Any) -> tuple[Column, FloatArray]:
    """Read one vector or factor. Dates and other objects count as their text."""
    if getattr(value, "shape", ())[1:] == (1,):
        frame = as_frame(value)
        value = np.asarray(value)[:, 0] if frame is None else frame.iloc[:, 0]
    factor = as_factor(value)
    if factor is not None:
        kind: Kind = "ordered" if factor.ordered else "factor"
        return Column(name, kind, tuple(label_texts(factor.categories))), _doubles(factor.codes)
    vector = as_vector(value)
    if vector is None:
        if not isinstance(value, pd.Series):
            got = f"{type(value).__name__}{getattr(value, 'shape', '')}"
            raise RtemisTypeError(f"`{name}` must be one column of values; got {got}.")
        vector = value.map(str).to_numpy(object)
    if vector.dtype.kind in _NUMBER_KINDS:
        # Nullable integers arrive as doubles once one is missing.
        declared = getattr(getattr(value, "dtype", None), "kind", "")
        kind = _NUMBER_KINDS.get(declared, _NUMBER_KINDS[vector.dtype.kind])
        return Column(name, kind), vector.astype(np.float64, copy=False)
    if vector_type(vector) == "logical":
        return Column(name, "logical", ("FALSE", "TRUE")), vector.astype(np.float64)
    codes, labels = pd.factorize(vector)
    return Column(name, "character", tuple(label_texts(labels))), _doubles(codes)


def _doubles(codes: NDArray[Any]) -> FloatArray:
    return np.where(codes < 0, np.nan, codes)
