"""Venn-Abers bounds at every knot, and the ways to merge a pair of bounds into one number.

The upper bound at a score is the isotonic fit there after one more row with the highest label has
joined it, and the lower bound is the same with the lowest label. No refit is needed (Vovk, Petej
and Fedorova 2015): the extra row moves the diagram's left part one step down and to the left, so
the bound is the steepest tangent from a moved point to the hull of the diagram as it was.

Both bounds have K + 1 values for K knots. ``lower`` is read at the number of knots up to and
including a score, and ``upper`` at the number of knots below it.
"""

import math

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._core.isotonic import Diagram, hull
from rconformal._jit import inlined, kernel


def event_bounds(diagram: Diagram) -> tuple[FloatArray, FloatArray]:
    """Return the lower and upper bounds for 0/1 labels."""
    _, rows, totals = diagram
    corners = hull(rows, totals)
    lower, upper = np.empty(rows.size), np.empty(rows.size)
    _scan(rows, totals, corners, -1, True, lower)
    _scan(rows, totals, corners, 1, False, upper)
    return lower, upper


def unit_bound(diagram: Diagram, *, upper: bool) -> FloatArray:
    """Return one of the two bounds for labels from 0 to 1."""
    _, rows, totals = diagram
    bound = np.empty(rows.size)
    _scan(rows, totals, hull(rows, totals), 1 if upper else -1, False, bound)
    return bound


@inlined
def _slope(
    rows: FloatArray, totals: FloatArray, point: int, corner: int, label: float
) -> tuple[float, float]:
    """Return the rise and the run from a point to a corner, with one more row of this label."""
    # Unsigned positions spare Numba its check for negative ones.
    i, j = np.uint64(point), np.uint64(corner)
    return totals[j] - totals[i] + label, abs(rows[j] - rows[i]) + 1


@kernel
def _scan(
    rows: FloatArray,
    totals: FloatArray,
    corners: IntArray,
    step: int,
    complement: bool,
    bound: FloatArray,
) -> None:
    """Walk up the knots (``step`` 1) for the upper bound, or down (-1) for the lower.

    Going down, rises count as negative, so either walk keeps the largest slope so far. Slopes are
    compared as fractions, which is exact for whole numbers.
    """
    last = rows.size - 1
    label = 1.0 if step > 0 else 0.0
    point, corner = (0, 0) if step > 0 else (last, corners.size - 1)
    best_rise, best_run, value = -2.0, 1.0, 0.0
    touched = corners[corner]
    for _ in range(last):
        if touched == point:
            corner += step
            touched = corners[corner]
        rise, run = _slope(rows, totals, point, touched, label)
        if rise * best_run > best_rise * run:
            # A steeper tangent touches the hull at the same corner or further on.
            while 0 <= corner + step < corners.size:
                further = corners[np.uint64(corner + step)]
                next_rise, next_run = _slope(rows, totals, point, further, label)
                if next_rise * run > rise * next_run:
                    break
                corner, touched, rise, run = corner + step, further, next_rise, next_run
            best_rise, best_run = rise, run
            # R gets an event's lower bound as 1 minus the non-event's upper bound, and 1 - 2/3 is
            # not the double 1/3: the difference decides classes at 0.5.
            value = 1 - (run + rise) / run if complement else abs(rise) / run
        bound[point] = value
        point += step
    bound[point] = label


def merge_bounds(lower: FloatArray, upper: FloatArray, loss: str) -> FloatArray:
    """Return the probability with the least worst-case regret under the log or Brier loss.

    >>> merge_bounds(np.array([0.5]), np.array([1.0]), "brier")
    array([0.625])
    """
    if loss == "log":
        return upper / ((1 - lower) + upper)
    return upper + (lower * lower - upper * upper) / 2


# The next two are kernels so that they call the C library, as R does. NumPy's vectorised
# logarithm and exponential can differ from it in the last bit, which decides ties between classes.


@kernel
def log_terms(lower: FloatArray, upper: FloatArray) -> FloatArray:
    """Return the rows log(upper) and log(1 - lower), which folds average under the log loss."""
    terms = np.empty((2, lower.size))
    for i in range(lower.size):
        terms[0, i] = math.log(upper[i])
        terms[1, i] = math.log1p(-lower[i])
    return terms


@kernel
def merge_log_terms(means: FloatArray) -> FloatArray:
    """Return the cross probability, given the folds' means of the two `log_terms`."""
    merged = np.empty(means.shape[1])
    for i in range(merged.size):
        merged[i] = 1 / (1 + math.exp(means[1, i] - means[0, i]))
    return merged
