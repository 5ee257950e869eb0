"""Array types, and the ways to hand an array on."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """Lock an array that we own, so that no caller can change a result through it."""
    array.flags.writeable = False
    return array


def by_column(matrix: FloatArray) -> FloatArray:
    """View an n x p matrix as p contiguous, read-only rows, so that a kernel compiles only once."""
    return read_only(np.ascontiguousarray(matrix.T).view())
