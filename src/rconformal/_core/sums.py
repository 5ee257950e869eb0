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
    total, error, _ = _accumulate(terms)
    total += error
    return total


def compensated_mean(terms: Iterable[FloatArray]) -> FloatArray:
    """Average the same, rounding once as R's ``rowMeans`` does, not once more for the sum.

    >>> terms = np.array([[0.5], [0.5], [0.5 - 2**-53]])
    >>> (compensated_mean(terms) < 0.5).item(), (compensated_sum(terms) / 3 < 0.5).item()
    (True, False)
    """
    total, error, count = _accumulate(terms)
    _divide(total.ravel(), error.ravel(), count)
    return total


def _accumulate(terms: Iterable[FloatArray]) -> tuple[FloatArray, FloatArray, int]:
    """Return the rounded total, what its rounding lost, and the number of terms."""
    remaining = iter(terms)
    total, count = next(remaining).copy(), 1
    error = np.zeros(total.shape)
    flat_total, flat_error = total.ravel(), error.ravel()
    for term in remaining:
        _add(flat_total, flat_error, term.ravel())
        count += 1
    return total, error, count


@kernel
def _add(total: FloatArray, error: FloatArray, term: FloatArray) -> None:
    # Knuth's two-sum.
    for i in range(total.size):
        rounded = total[i] + term[i]
        absorbed = rounded - total[i]
        error[i] += (total[i] - (rounded - absorbed)) + (term[i] - absorbed)
        total[i] = rounded


@kernel
def _divide(total: FloatArray, error: FloatArray, count: int) -> None:
    for i in range(total.size):
        quotient = np.float64((total[i] + error[i]) / count)
        # Half of the quotient's bits at a time, so that the products and the remainder are exact.
        high = np.int64(quotient.view(np.int64) & -(2**27)).view(np.float64)
        remainder = ((total[i] - high * count) - (quotient - high) * count) + error[i]
        total[i] = quotient + remainder / count
