"""The decorators of compiled kernels.

Importing Numba takes as long as importing pandas, so a module that imports this one is itself
imported inside the function that needs it.

Kernels release the GIL and run on Python's threads, not Numba's, which are unsafe after a fork.
There is no ``fastmath``: it reorders sums, and R's bits depend on their order.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use and cache on disk. Division by zero gives infinity or NaN, as in R."""
    return cast(_Function, numba.njit(function, cache=True, nogil=True, error_model="numpy"))


def inlined(function: _Function) -> _Function:
    """Compile into each calling kernel, which spares a hot loop from counting references."""
    return cast(_Function, numba.njit(function, inline="always", error_model="numpy"))
