"""The sums over cases in which a fit spends its time.

Unlike other kernels, those marked `vectorised` may reorder their sums. R's own are vectorised too,
in an order that depends on its build, so there are no bits to keep.
"""

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._jit import vectorised

_BLOCK = 512


@vectorised
def weighted_squares(
    rows: FloatArray, chosen: IntArray, weights: FloatArray, out: FloatArray
) -> None:
    """Write the weighted sum of each chosen row's squares to that row's place in ``out``."""
    for row in chosen:
        total = 0.0
        for i in range(len(weights)):
            total += rows[row, i] * rows[row, i] * weights[i]
        out[row] = total


@vectorised
def combine(rows: FloatArray, coefficients: FloatArray, out: FloatArray) -> None:
    """Write ``coefficients @ rows`` to ``out``, without reading the rows that get a zero."""
    for start in range(0, len(out), _BLOCK):
        block = out[start : start + _BLOCK]
        for i in range(len(block)):
            block[i] = 0.0
        for row in range(len(coefficients)):
            coefficient = coefficients[row]
            if coefficient != 0:
                values = rows[row, start:]
                for i in range(len(block)):
                    block[i] += coefficient * values[i]


@vectorised
def weighted_products(
    rows: FloatArray,
    chosen: IntArray,
    weights: FloatArray,
    residuals: FloatArray,
    gram: FloatArray,
    gradients: FloatArray,
) -> None:
    """Sum the chosen rows' weighted products with each other, and their plain ones with residuals.

    ``gram`` and ``gradients`` start at zero. The products come in tiles of three by three, which
    share their loads, so ``gram`` needs two spare rows and columns.
    """
    size, last = len(chosen), len(chosen) - 1
    for start in range(0, len(weights), _BLOCK):
        # Unsigned, so that no check for a negative index keeps the loops from vectorising.
        cases = range(np.uint64(start), np.uint64(min(start + _BLOCK, len(weights))))
        for j in range(size):
            row, total = chosen[j], 0.0
            for i in cases:
                total += rows[row, i] * residuals[i]
            gradients[j] += total
        for j in range(0, size, 3):
            upper = chosen[j], chosen[min(j + 1, last)], chosen[min(j + 2, last)]
            for k in range(0, j + 1, 3):
                left = chosen[k], chosen[min(k + 1, last)], chosen[min(k + 2, last)]
                xa = xb = xc = ya = yb = yc = za = zb = zc = 0.0
                for i in cases:
                    x, y, z = rows[upper[0], i], rows[upper[1], i], rows[upper[2], i]
                    x, y, z = x * weights[i], y * weights[i], z * weights[i]
                    a, b, c = rows[left[0], i], rows[left[1], i], rows[left[2], i]
                    xa, xb, xc = xa + x * a, xb + x * b, xc + x * c
                    ya, yb, yc = ya + y * a, yb + y * b, yc + y * c
                    za, zb, zc = za + z * a, zb + z * b, zc + z * c
                for cell, product in enumerate((xa, xb, xc, ya, yb, yc, za, zb, zc)):
                    gram[j + cell // 3, k + cell % 3] += product
    for j in range(size):
        for k in range(j):
            gram[k, j] = gram[j, k]
