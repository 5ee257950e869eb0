"""Sums over folds and classes, with the rounding error carried along.

R adds these in extended precision. Plain doubles would lose a small term between two large ones
that cancel, and would let the order of the folds decide a tie between classes.
"""

from collections.abc import Iterable

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel


def compensated_sum(terms: Iterable[FloatArray]) -> FloatArray:
    """Add one or more contiguous arrays of one shape, holding only one of them at a time.

    >>> compensated_sum(np.array([[1e300], [4.5], [-1e300]]))
    array([4.5])
    """
    remaining = iter(terms)
    total = next(remaining).copy()
    error = np.zeros(total.shape)
    flat_total, flat_error = total.ravel(), error.ravel()
    for term in remaining:
        _add(flat_total, flat_error, term.ravel())
    total += error
    return total


@kernel
def _add(total: FloatArray, error: FloatArray, term: FloatArray) -> None:
    # Knuth's two-sum.
    for i in range(total.size):
        rounded = total[i] + term[i]
        absorbed = rounded - total[i]
        error[i] += (total[i] - (rounded - absorbed)) + (term[i] - absorbed)
        total[i] = rounded
