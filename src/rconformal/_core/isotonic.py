"""Isotonic regression, as the lower convex hull of a cumulative sum diagram.

The diagram has the point (0, 0) and one more for each distinct score, or knot: the number of rows
up to that knot, and the total of their labels. The slopes of its hull are the isotonic fit (Barlow
et al. 1972). Written by hand because R's bits need each fitted value to be one division of a total
by a count, where SciPy updates running means.

Large arrays are allocated outside the kernels: NumPy asks for huge pages and Numba does not, and
the page faults would take longer than the work.
"""

from typing import NamedTuple

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._jit import inlined, kernel


class Diagram(NamedTuple):
    """K ascending knots, with the K + 1 running counts of rows and running totals of labels."""

    knots: FloatArray
    rows: FloatArray
    totals: FloatArray


def event_diagram(scores: FloatArray, events: BoolArray) -> Diagram:
    """Pool 0/1 labels by their scores, which are not negative.

    >>> event_diagram(np.array([0.5, 0.25, 0.5]), np.array([True, False, False])).totals
    array([0., 0., 1.])
    """
    # Such doubles sort as their bits do. With the label in place of the sign, one plain sort of
    # integers replaces an argsort, and -0.0 becomes 0.0.
    keys = scores.view(np.uint64) << np.uint64(1)
    keys |= events
    if (scores[1:] < scores[:-1]).any():
        keys.sort()
    labels = np.bitwise_and(keys, np.uint64(1), out=np.empty(keys.size), casting="unsafe")
    keys >>= np.uint64(1)
    return pool(keys.view(np.float64), labels)


def pool(scores: FloatArray, labels: FloatArray) -> Diagram:
    """Pool one or more rows that are in ascending order of score."""
    if not scores.size:
        raise ValueError("An isotonic fit needs at least one row.")
    size = 1 + np.count_nonzero(scores[1:] != scores[:-1])
    diagram = Diagram(np.empty(size), np.empty(size + 1), np.empty(size + 1))
    _pool(scores, labels, *diagram)
    return diagram


@kernel
def _pool(
    scores: FloatArray, labels: FloatArray, knots: FloatArray, rows: FloatArray, totals: FloatArray
) -> None:
    rows[0] = totals[0] = total = 0.0
    knot, previous = 0, scores[0]
    for i in range(scores.size):
        knot += scores[i] != previous
        previous = scores[i]
        total += labels[i]
        knots[knot], rows[knot + 1], totals[knot + 1] = previous, i + 1, total


@inlined
def _bends_up(rows: FloatArray, totals: FloatArray, left: int, middle: int, right: int) -> bool:
    # Unsigned positions spare Numba its check for negative ones.
    i, j, k = np.uint64(left), np.uint64(middle), np.uint64(right)
    before = (totals[j] - totals[i]) * (rows[k] - rows[j])
    after = (totals[k] - totals[j]) * (rows[j] - rows[i])
    return bool(before < after)


def hull(rows: FloatArray, totals: FloatArray) -> IntArray:
    """Return the positions of the corners of a diagram's lower convex hull, with both ends."""
    corners = np.empty(rows.size, np.int64)
    return corners[: find_corners(rows, totals, corners)]


@kernel
def find_corners(rows: FloatArray, totals: FloatArray, corners: IntArray) -> int:
    """Write the `hull` at the start of ``corners``, which has room for all points; count it."""
    size = rows.size
    for i in range(size):
        corners[i] = i
    # A point that does not bend up between its neighbours is no corner. Sweeps that drop all such
    # points have no branch to mispredict, so they run for as long as they shrink the list quickly.
    shrinking = size > 32
    while shrinking:
        kept, left = 1, 0
        for i in range(1, size - 1):
            middle = corners[i]
            corners[kept] = middle
            kept += _bends_up(rows, totals, left, middle, corners[i + 1])
            left = middle
        corners[kept] = rows.size - 1
        if kept + 1 == size:
            return size
        shrinking = 32 < kept < size - size // 8
        size = kept + 1
    top = 0
    for i in range(1, size):
        while top and not _bends_up(rows, totals, corners[top - 1], corners[top], corners[i]):
            top -= 1
        top += 1
        corners[top] = corners[i]
    return top + 1


def isotonic_fit(rows: FloatArray, totals: FloatArray) -> FloatArray:
    """Return the isotonic least-squares fit at each knot of a diagram.

    >>> isotonic_fit(np.array([0.0, 1, 3, 4, 5]), np.array([0.0, 0, 1, 1, 2])).round(2)
    array([0.  , 0.33, 0.33, 1.  ])
    """
    corners = hull(rows, totals)
    return np.repeat(np.diff(totals[corners]) / np.diff(rows[corners]), np.diff(corners))
