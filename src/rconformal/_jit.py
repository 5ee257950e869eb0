"""The decorators of compiled kernels.

Importing Numba takes as long as importing pandas, so a module that imports this one is itself
imported inside the function that needs it.

Kernels release the GIL and run on Python's threads, not Numba's, which are unsafe after a fork.
Only `vectorised` reorders sums: elsewhere R's bits depend on their order.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])

_KERNEL: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}
# Numba's private switch for its runtime, which allocates arrays and counts references to them.
_UNCOUNTED: dict[str, Any] = {**_KERNEL, "_nrt": False}

# In a kernel `int` leaves an unsigned integer unsigned, and its sum with a signed one is a float.
signed = cast(Callable[[object], int], np.int64)


def kernel(function: _Function) -> _Function:
    """Compile on first use and cache on disk. Division by zero gives infinity or NaN, as in R."""
    return cast(_Function, numba.njit(function, **_KERNEL))


def inlined(function: _Function) -> _Function:
    """Compile into each calling kernel, which spares a hot loop from counting references."""
    return cast(_Function, numba.njit(function, inline="always", error_model="numpy"))


def borrowing(function: _Function) -> _Function:
    """Compile a kernel that allocates nothing, and so need not count references to its arrays.

    In a tree's node of a dozen rows, the counting would cost as much as the work.
    """
    return cast(_Function, numba.njit(function, **_UNCOUNTED, forceinline=True))


def vectorised(function: _Function) -> _Function:
    """Compile a kernel that allocates nothing and may reorder its sums."""
    return cast(_Function, numba.njit(function, **_UNCOUNTED, fastmath={"reassoc", "contract"}))
