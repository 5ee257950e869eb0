"""A 64-bit hash of each row, by which rows that two data sets share are found."""

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray, by_column, read_only
from rconformal._jit import inlined, kernel


def row_hashes(predictors: FloatArray, outcome: FloatArray) -> IntArray:
    """Hash the rows. -0.0 equals 0.0, and all NaNs are equal.

    >>> first, second, third = row_hashes(np.array([[0.0], [-0.0], [1.0]]), np.ones(3))
    >>> bool(first == second != third)
    True
    """
    hashes = np.zeros(len(outcome), np.uint64)
    _mix_in(hashes, by_column(predictors))
    _mix_in(hashes, by_column(outcome[:, np.newaxis]))
    return read_only(hashes.view(np.int64))


@kernel
def _mix_in(hashes: NDArray[np.uint64], columns: FloatArray) -> None:
    for j in range(columns.shape[0]):
        for i in range(hashes.size):
            value = columns[j, i]
            bits = np.float64(value + 0.0 if value == value else np.nan).view(np.uint64)
            hashes[i] = _scramble(hashes[i] ^ bits)


@inlined
def _scramble(word: np.uint64) -> np.uint64:
    # The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))
