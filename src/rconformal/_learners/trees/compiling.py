"""The means of compiling kernels that run once per node."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])


def borrowing(function: _Function) -> _Function:
    """Compile a kernel that allocates nothing, and so need not count references to its arrays.

    In a node of a dozen rows, the counting would cost as much as the work.
    """
    options = {"cache": True, "nogil": True, "error_model": "numpy"}
    return cast(_Function, numba.njit(function, **options, _nrt=False, forceinline=True))


# In a kernel `int` leaves an unsigned integer unsigned, and its sum with a signed one is a float.
signed = cast(Callable[[object], int], np.int64)
