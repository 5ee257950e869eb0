"""Splits on other predictors that mimic a node's own, for cases that lack its predictor.

A surrogate must send more weight the right way than "go with the majority" does.
"""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel
from rconformal._learners.cart.records import LEFT, NEITHER, RIGHT, Rows, Sides


@kernel
def surrogate_cut(
    rows: Rows, x: FloatArray, weights: FloatArray, sent: Sides
) -> tuple[float, float, float, float, int]:
    """Find the cut along sorted ``rows`` that agrees most with the sides in ``sent``.

    Returns the agreeing weight (0 if no cut will do), the weights that were sent left and right
    among the cases that have ``x``, the cut, and the side below it.
    """
    left = right = 0.0
    n_cases = 0
    for row in rows[::-1]:
        if not np.isnan(x[row]):
            left += weights[row] * (sent[row] == LEFT)
            right += weights[row] * (sent[row] == RIGHT)
            n_cases += (sent[row] != NEITHER) & (weights[row] > 0)
    left_below, right_below, left_above, right_above = 0.0, 0.0, left, right
    best, cut, side, previous, n_below = max(left, right), np.nan, NEITHER, np.nan, 0
    for row in rows:
        if np.isnan(x[row]):
            continue
        # At least two cases must go each way.
        if 2 <= n_below <= n_cases - 2 and x[row] != previous:
            if left_above + right_below > best:
                best, cut, side = left_above + right_below, (previous + x[row]) / 2, RIGHT
            elif left_below + right_above > best:
                best, cut, side = left_below + right_above, (previous + x[row]) / 2, LEFT
        to_left, to_right = weights[row] * (sent[row] == LEFT), weights[row] * (sent[row] == RIGHT)
        left_below += to_left
        left_above -= to_left
        right_below += to_right
        right_above -= to_right
        n_below += (sent[row] != NEITHER) & (weights[row] > 0)
        previous = x[row]
    return 0.0 if side == NEITHER else best, left, right, cut, side


@kernel
def surrogate_subset(
    rows: Rows, x: FloatArray, weights: FloatArray, sent: Sides, sides: Sides
) -> tuple[float, float, float]:
    """Send each level the way that most of its weight was sent; return weights as for a cut."""
    tallies, counts = np.zeros((len(sides), 3)), np.zeros((len(sides), 3))
    for row in rows:
        if not np.isnan(x[row]) and weights[row] > 0:
            tallies[int(x[row]), sent[row]] += weights[row]
            counts[int(x[row]), sent[row]] += 1
    left = right = agreeing = n_one = n_other = 0.0
    for level in range(len(sides)):
        left += tallies[level, LEFT]
        right += tallies[level, RIGHT]
    majority = LEFT if left > right else RIGHT
    for level in range(len(sides)):
        side = majority if tallies[level, majority] >= tallies[level, -majority] else -majority
        sides[level] = side if tallies[level, side] > 0 else NEITHER
        agreeing += tallies[level, side]
        n_one += counts[level, side]
        n_other += counts[level, -side]
    return agreeing if min(n_one, n_other) >= 2 else 0.0, left, right
