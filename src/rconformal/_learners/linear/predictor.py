"""The linear predictor, with the same bits for a row in whatever batch it stands.

BLAS sums a row in an order that depends on the row's place in the matrix. Equal rows would then
get scores that differ in the last bit, and ties decide which labels enter a set.
"""

import numpy as np

from rconformal._arrays import FloatArray, by_column, kernel_input
from rconformal._jit import kernel

_BLOCK = 1024


def linear_predictor(matrix: FloatArray, intercept: float, slopes: FloatArray) -> FloatArray:
    """Return ``intercept + matrix @ slopes``, added from left to right."""
    if matrix.shape[1:] != slopes.shape:
        raise ValueError(f"{len(slopes)} coefficients do not fit {matrix.shape[1]} columns.")
    slopes = kernel_input(slopes)
    return _accumulate(by_column(matrix), float(intercept), slopes)


@kernel
def _accumulate(columns: FloatArray, intercept: float, slopes: FloatArray) -> FloatArray:
    total = np.empty(columns.shape[1])
    for start in range(0, total.size, _BLOCK):
        block = total[start : start + _BLOCK]
        for i in range(block.size):
            block[i] = intercept
        for j in range(slopes.size):
            column, slope = columns[j, start : start + _BLOCK], slopes[j]
            for i in range(block.size):
                block[i] += slope * column[i]
    return total
