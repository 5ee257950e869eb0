"""Orders of rows, found faster than a plain ``argsort`` finds them."""

from itertools import pairwise

import numpy as np

from rconformal._arrays import FloatArray, IntArray


def ascending_order(scores: FloatArray) -> IntArray:
    """Return an order that sorts finite scores. Unlike ``argsort``'s, it is the same on any CPU.

    >>> ascending_order(np.array([0.5, -1.0, 0.25]))
    array([1, 2, 0])
    """
    # Each score carries its row in place of its last bits, through one plain sort.
    row_bits = (1 << scores.size.bit_length()) - 1
    order: IntArray = scores.view(np.int64) & ~row_bits
    order |= np.arange(scores.size)
    order.sort()
    # As integers, negative doubles sort by their size.
    negative = order[: order.searchsorted(0)]
    negative[:] = negative[::-1]
    order &= row_bits
    # Only scores that differ in those bits alone can be out of place now.
    ranked = scores[order]
    return order[np.argsort(ranked, kind="stable")] if (ranked[1:] < ranked[:-1]).any() else order


def group_rows(codes: IntArray, count: int) -> list[IntArray]:
    """Return the ascending rows that hold each code from 0 to ``count - 1``."""
    # NumPy sorts narrow integers by radix, in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=count)).tolist()
    return [order[start:end] for start, end in pairwise([0, *ends])]
