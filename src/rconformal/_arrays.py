"""Array types, and the ways to hand an array on."""

from typing import Any, TypeVar, cast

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


def kernel_input(array: _Array) -> _Array:
    """View an array as contiguous and read-only, so that a kernel compiles only once for it."""
    return read_only(cast(_Array, np.ascontiguousarray(array)).view())


def by_column(matrix: FloatArray) -> FloatArray:
    """Return an n x p matrix as a `kernel_input` of p rows."""
    return kernel_input(matrix.T)
