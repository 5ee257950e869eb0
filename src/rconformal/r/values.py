"""The doors: Python's many containers, read as R's vectors, factors, matrices and data frames.

Each ``as_*`` function returns None for a value of another sort, so that its caller can word the
error. An array that one returns may be a read-only view of the caller's data: never write to it,
and copy it before keeping it.
"""

import sys
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, Literal, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal._arrays import FloatArray
from rconformal.r.collation import sorted_text
from rconformal.r.numbers import format_number

Vector = NDArray[Any]
VectorType = Literal["double", "integer", "logical", "character"]

_MATRIX_MARK = "r_matrix"
_TYPES: dict[str, VectorType] = {"f": "double", "i": "integer", "b": "logical"}
_SCALARS = (str, Real, Decimal, np.bool_, type(pd.NA))
_MISSING = (type(None), type(pd.NA))


def as_frame(value: object) -> pd.DataFrame | None:
    """Return a pandas frame as it is, and a polars frame converted."""
    if isinstance(value, pd.DataFrame):
        return value
    if not _is_polars(value, "DataFrame"):
        return None
    frame = cast(Any, value)
    columns = {column.name: _from_polars(column) for column in frame.get_columns()}
    return pd.DataFrame(columns, index=pd.RangeIndex(frame.height), copy=False)


def as_factor(value: object) -> pd.Categorical | None:
    """Return the Categorical in a pandas or polars value, or None if it holds none."""
    held = _unwrapped(value)
    if isinstance(held, pd.arrays.ArrowExtensionArray):
        arrow = sys.modules["pyarrow"]
        if arrow.types.is_dictionary(getattr(held.dtype, "pyarrow_dtype", arrow.null())):
            held = arrow.array(held).to_pandas().array
    return held if isinstance(held, pd.Categorical) else None


def as_vector(value: object) -> Vector | None:
    """Read a scalar, sequence, 1-d array or Series, by position, as a contiguous 1-d array.

    Numbers become int64, or float64 if one is no integer or is missing (NaN). Booleans become
    bool. All else becomes an object array with None for what is missing: text, a factor's labels,
    booleans with gaps, and mixtures. `vector_type` tells these apart.

    >>> as_vector(pd.Series([1, None], dtype="Int64")), as_vector([True, 1])
    (array([ 1., nan]), array([True, 1], dtype=object))
    """
    held = _unwrapped(value)
    if isinstance(held, np.ndarray):
        return _from_numpy(held.reshape(-1)) if held.ndim < 2 else None
    if isinstance(held, list | tuple):
        return _from_items(held)
    if isinstance(held, range):
        return np.arange(held.start, held.stop, held.step, dtype=np.int64)
    if isinstance(held, pd.api.extensions.ExtensionArray):
        return _from_extension(held)
    return _from_items([held]) if isinstance(held, _SCALARS) else None


def vector_type(vector: Vector) -> VectorType | None:
    """Return R's type for a result of `as_vector`; None for mixtures, dates and the like."""
    if vector.dtype != object:
        return _TYPES.get(vector.dtype.kind)
    if _is_all_text(vector):
        return "character"
    kinds = set(map(type, vector)) - {type(None)}
    if all(issubclass(kind, str) for kind in kinds):
        return "character"
    return "logical" if kinds <= {bool, np.bool_} else None


def as_numbers(value: object) -> FloatArray | None:
    """Read a vector of numbers as float64. Booleans, text and factors are not numbers."""
    vector = as_vector(value)
    if vector is None or vector.dtype.kind not in "fi":
        return None
    return vector.astype(np.float64, copy=False)


def as_number_matrix(value: object) -> FloatArray | None:
    """Read a frame, 2-d array or list of rows that holds only numbers as float64, in any layout."""
    frame = as_frame(value)
    if frame is not None:
        if all(isinstance(each, np.dtype) and each.kind in "fiu" for each in frame.dtypes):
            return frame.to_numpy(np.float64)
        columns = [as_numbers(column) for _, column in frame.items()]
        numeric = [column for column in columns if column is not None]
        return np.array(numeric).T if len(numeric) == len(columns) else None
    table = np.array(value, object) if isinstance(value, list | tuple) else value
    if not isinstance(table, np.ndarray) or table.ndim != 2:
        return None
    if type(table) is np.ndarray and table.dtype == np.float64:
        return table
    cells = as_numbers(np.ravel(table))
    return None if cells is None else cells.reshape(table.shape)


def is_single_precision(value: object) -> bool:
    """Tell whether an array, Series or frame holds float32, whose sums are less exact."""
    frame = as_frame(value)
    dtypes = [getattr(_unwrapped(value), "dtype", None)] if frame is None else frame.dtypes
    return any(getattr(dtype, "numpy_dtype", dtype) == np.float32 for dtype in dtypes)


def label_text(value: object) -> str:
    """Return R's ``as.character`` of one value that is not missing.

    >>> [label_text(value) for value in (1.0, True, 0.1 + 0.2, 1e5, 100000, "a")]
    ['1', 'TRUE', '0.3', '1e+05', '100000', 'a']
    """
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return format_number(float(value), digits=15)
    return str(value)


def label_texts(values: Iterable[object]) -> list[str]:
    """Return `label_text` of each value, such as a factor's levels or a frame's column names."""
    items = values.tolist() if isinstance(values, np.ndarray | pd.Index | pd.Series) else values
    return [item if type(item) is str else label_text(item) for item in items]


def matrix(
    values: NDArray[Any],
    columns: Sequence[Hashable] | pd.Index | None = None,
    index: pd.Index | None = None,
) -> pd.DataFrame:
    """Wrap a 2-d array, which the result takes over, as a frame that prints as R's matrix."""
    if columns is not None and not isinstance(columns, pd.Index):
        # Building an index costs ten times the rest; a view keeps the cached one unshared.
        columns = _column_index(*columns).view()
    frame = pd.DataFrame(values, index=index, columns=cast(Any, columns), copy=False)
    frame.attrs[_MATRIX_MARK] = True
    return frame


def is_matrix(value: object) -> bool:
    """Tell whether ``value`` is a frame that `matrix` made."""
    return isinstance(value, pd.DataFrame) and _MATRIX_MARK in value.attrs


@lru_cache(maxsize=64, typed=True)
def _column_index(*names: Hashable) -> pd.Index:
    return pd.Index(names)


def _is_polars(value: object, name: str) -> bool:
    # Whoever holds a polars object has imported polars.
    return isinstance(value, getattr(sys.modules.get("polars"), name, ()))


def _unwrapped(value: object) -> object:
    """Return the array in a Series or Index, and anything else as it is."""
    if isinstance(value, pd.Series | pd.Index):
        return value.values if isinstance(value.dtype, np.dtype) else value.array
    return _from_polars(value) if _is_polars(value, "Series") else value


def _from_polars(column: Any) -> object:
    """Convert a polars Series without pyarrow, keeping integers, booleans and categories."""
    polars = sys.modules["polars"]
    if column.dtype == polars.Categorical:
        # Its categories have no order, and are shared with unrelated columns.
        text = column.cast(polars.String)
        column = text.cast(polars.Enum(sorted_text(text.drop_nulls().unique())))
    if column.dtype == polars.Enum:
        codes = column.to_physical().cast(polars.Int64).fill_null(-1).to_numpy()
        return pd.Categorical.from_codes(codes, column.dtype.categories.to_list())
    if column.null_count() and column.dtype.is_integer():
        filled = column.fill_null(0).cast(polars.Int64).to_numpy()
        return pd.arrays.IntegerArray(filled, column.is_null().to_numpy())
    if column.null_count() and column.dtype == polars.Boolean:
        filled = column.fill_null(False).to_numpy()
        return pd.arrays.BooleanArray(filled, column.is_null().to_numpy())
    return column.to_numpy() if not column.dtype.is_nested() else column.to_list()


def _from_numpy(array: Vector) -> Vector | None:
    if isinstance(array, np.ma.MaskedArray):
        return _from_items(array.tolist())
    kind = array.dtype.kind
    if kind == "f" or (array.dtype == np.uint64 and array.max(initial=0) >= 2**63):
        return np.ascontiguousarray(array, np.float64)
    if kind in "iu":
        return np.ascontiguousarray(array, np.int64)
    if kind not in "OUT" or (kind == "O" and _is_all_text(array)):
        return np.ascontiguousarray(array)
    return _from_items(array.tolist())


def _is_all_text(objects: Vector) -> bool:
    """Recognise the commonest object array, strings without a gap, with no loop in Python."""
    return pd.api.types.infer_dtype(objects, skipna=False) == "string"


def _from_extension(array: Any) -> Vector | None:
    factor = as_factor(array)
    if factor is not None:
        labels: Vector = np.array([*label_texts(factor.categories), None], object)
        return labels[np.asarray(factor.codes, np.intp)]
    kind = array.dtype.kind
    if kind in "fiub" and not array.isna().any():
        return _from_numpy(np.asarray(array, getattr(array.dtype, "numpy_dtype", None)))
    if kind in "fiu":
        return cast(Vector, array.to_numpy(np.float64, na_value=np.nan))
    items = cast(Vector, array.to_numpy(object, na_value=None))
    return items if isinstance(array.dtype, pd.StringDtype) else _from_items(items.tolist())


def _from_items(items: Sequence[Any]) -> Vector | None:
    """Read Python objects by their types, since NumPy would turn True into 1 and 1 into "1"."""
    if items and isinstance(items[0], str):
        texts: Vector = np.fromiter(items, object, len(items))
        if _is_all_text(texts):
            return texts
    kinds = set(map(type, items))
    present = kinds.difference(_MISSING)
    if any(hasattr(kind, "__len__") and not issubclass(kind, str) for kind in present):
        return None
    if kinds and kinds <= {bool, np.bool_}:
        return np.array(items, np.bool_)
    numeric = present.isdisjoint((bool, np.timedelta64)) and all(
        issubclass(kind, Real | Decimal) for kind in present
    )
    if numeric and kinds == present:
        whole = bool(kinds) and all(issubclass(kind, Integral) for kind in kinds)
        fits = whole and min(items) >= -(2**63) and max(items) < 2**63
        return np.array(items, np.int64 if fits else np.float64)
    vector: Vector = np.fromiter(items, object, len(items))
    vector[pd.isna(vector)] = None
    return vector.astype(np.float64) if numeric else vector
