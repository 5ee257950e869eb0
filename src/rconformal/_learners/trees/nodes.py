"""The checks that let a kernel walk stored trees without testing each index."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def check_array(
    name: str, array: NDArray[Any], dtype: type[np.generic], shape: tuple[int, ...]
) -> None:
    """Raise unless ``array`` has that type and shape."""
    if array.dtype != dtype or array.shape != shape:
        raise ValueError(
            f"The trees are damaged: `{name}` must be {np.dtype(dtype)} of shape {shape}; "
            f"got {array.dtype} of shape {array.shape}."
        )


def check_indices(name: str, indices: NDArray[Any], low: int | NDArray[Any], stop: int) -> None:
    """Raise unless ``low <= indices < stop`` throughout.

    For children, let ``low`` be each parent's position plus one: every walk then ends.
    """
    if not ((indices >= low) & (indices < stop)).all():
        raise ValueError(f"The trees are damaged: `{name}` points to something that is not there.")
