"""The sums over cases in which a fit spends its time.

These alone may be reordered, so that they vectorise. R's own are vectorised too, in an order that
depends on its build, so there are no bits to keep.
"""

import numba
import numpy as np

from rconformal._arrays import FloatArray, IntArray

_BLOCK = 512

vectorised = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})


@vectorised
def dot(rows: FloatArray, row: int, values: FloatArray) -> float:
    """Return the inner product of one row with ``values``."""
    total = 0.0
    for i in range(len(values)):
        total += rows[row, i] * values[i]
    return total


@vectorised
def weighted_square(rows: FloatArray, row: int, weights: FloatArray) -> float:
    """Return the weighted sum of one row's squares."""
    total = 0.0
    for i in range(len(weights)):
        total += rows[row, i] * rows[row, i] * weights[i]
    return total


@vectorised
def combine(rows: FloatArray, coefficients: FloatArray, out: FloatArray) -> None:
    """Write ``coefficients @ rows`` to ``out``, without reading the rows that get a zero."""
    out[:] = 0.0
    for row in range(len(coefficients)):
        coefficient = coefficients[row]
        if coefficient != 0:
            for i in range(len(out)):
                out[i] += coefficient * rows[row, i]


@vectorised
def weighted_gram(rows: FloatArray, chosen: IntArray, weights: FloatArray) -> FloatArray:
    """Return the weighted inner products of the chosen rows with each other."""
    size = len(chosen)
    gram = np.zeros((size, size))
    for start in range(0, len(weights), _BLOCK):
        width = min(_BLOCK, len(weights) - start)
        plain, weighted = np.empty((size, width)), np.empty((size, width))
        block_weights = weights[start:]
        for j in range(size):
            source = rows[chosen[j], start:]
            for i in range(width):
                plain[j, i] = source[i]
                weighted[j, i] = source[i] * block_weights[i]
        gram += np.dot(plain, weighted.T)
    return gram
