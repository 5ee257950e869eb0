"""Weighted least squares with an intercept, leaving out aliased columns as R's ``glm`` does."""

from dataclasses import dataclass

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray

# A column is aliased when the columns before it leave less than this share of its length.
_ALIASED = 1e-11
# Rows are factorised in blocks of about this many cells, which stay in the cache.
_BLOCK_CELLS = 2**15
# A rank-one update loses about -log10(1 - leverage) digits.
_HIGHEST_LEVERAGE = 0.99


@dataclass(frozen=True, eq=False)
class Solution:
    """The coefficients, intercept first and 0 where aliased; the kept columns; their QR's R."""

    coefficients: FloatArray
    kept: IntArray
    triangle: FloatArray


def solve(matrix: FloatArray, response: FloatArray, root_weights: FloatArray | None) -> Solution:
    """Minimise the sum of ``(root_weights * residuals) ** 2``."""
    triangle = _triangle(matrix, response, root_weights)
    lengths = np.hypot.reduce(triangle[:, :-1], axis=0)
    kept = np.arange(len(lengths))
    while True:
        rank = min(len(kept), len(triangle))
        aliased = np.abs(triangle.diagonal()[:rank]) <= _ALIASED * lengths[kept[:rank]]
        if not aliased.any():
            break
        # Only the first verdict holds: the later columns were also cleared of this one's noise.
        first = aliased.argmax()
        kept = np.delete(kept, first)
        triangle = np.linalg.qr(np.delete(triangle, first, axis=1), mode="r")
    coefficients = np.zeros(len(lengths))
    coefficients[kept[:rank]] = np.linalg.solve(triangle[:rank, :rank], triangle[:rank, -1])
    return Solution(coefficients, kept[:rank], triangle[:rank, :rank])


def solve_leaving_each_out(
    matrix: FloatArray, response: FloatArray, root_weights: FloatArray | None
) -> tuple[Solution, FloatArray, BoolArray]:
    """Return the full solution, the coefficients without each row, and which of those are sound.

    Each is a rank-one update of the full solution (Belsley, Kuh and Welsch 1980, equation 2.1).
    """
    whole = solve(matrix, response, root_weights)
    rows = _augmented(matrix, response, root_weights)
    residuals = rows[:, -1] - rows[:, :-1] @ whole.coefficients
    orthonormal = np.linalg.solve(whole.triangle.T, rows[:, whole.kept].T)
    leverage = np.square(orthonormal).sum(axis=0)
    sound = leverage < _HIGHEST_LEVERAGE
    steps = residuals / np.where(sound, 1 - leverage, 1)
    coefficients = np.tile(whole.coefficients, (len(rows), 1))
    coefficients[:, whole.kept] -= np.linalg.solve(whole.triangle, orthonormal * steps).T
    return whole, coefficients, sound


def _triangle(
    matrix: FloatArray, response: FloatArray, root_weights: FloatArray | None
) -> FloatArray:
    """Return the R of the QR factorisation of `_augmented`, from those of its blocks of rows."""
    width = matrix.shape[1] + 2
    step = max(_BLOCK_CELLS // width, 32 * width)
    triangles = []
    for start in range(0, len(matrix), step):
        rows = slice(start, start + step)
        weights = None if root_weights is None else root_weights[rows]
        triangles.append(np.linalg.qr(_augmented(matrix[rows], response[rows], weights), mode="r"))
    return triangles[0] if len(triangles) == 1 else np.linalg.qr(np.vstack(triangles), mode="r")


def _augmented(
    matrix: FloatArray, response: FloatArray, root_weights: FloatArray | None
) -> FloatArray:
    """Return the weighted columns: ones, the matrix, the response."""
    rows = np.empty((len(matrix), matrix.shape[1] + 2), order="F")
    rows[:, 0], rows[:, 1:-1], rows[:, -1] = 1, matrix, response
    if root_weights is not None:
        rows *= root_weights[:, np.newaxis]
    return rows
