"""The sum of squares: a regression node's risk, and the split that lowers it most.

The searches take the cases that have the predictor and a positive weight. A low mean goes left.
Sums are built in the order that gives rpart's last bits, since those decide between equal splits.
"""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import inlined, kernel
from rconformal._learners.cart.ordering import rank_levels
from rconformal._learners.cart.records import LEFT, NEITHER, RIGHT, Rows, Sides


@kernel
def squares_risk(rows: Rows, y: FloatArray, weights: FloatArray, mean: FloatArray) -> float:
    """Return the sum of squares of ``rows``, and put their mean into ``mean[0]``."""
    total = weight = risk = 0.0
    for row in rows:
        total += y[row] * weights[row]
        weight += weights[row]
    mean[0] = centre = total / weight
    for row in rows:
        risk += (y[row] - centre) * (y[row] - centre) * weights[row]
    return risk


@kernel
def squares_cut(
    x: FloatArray, y: FloatArray, weights: FloatArray, min_bucket: int
) -> tuple[float, int, int]:
    """Return the best gain along sorted ``x``, the last case below its cut, and its side."""
    centre, weight_above = _mean_and_weight(y, weights)
    excess = weight_below = 0.0
    best = (0.0, 0, LEFT)
    for i in range(len(x) - min_bucket):
        excess += (y[i] - centre) * weights[i]
        weight_below += weights[i]
        weight_above -= weights[i]
        if x[i] != x[i + 1] and i + 1 >= min_bucket:
            gain = _gain(excess, weight_below, weight_above)
            if gain > best[0]:
                best = (gain, i, LEFT if excess < 0 else RIGHT)
    return best


@kernel
def squares_subset(
    x: FloatArray, y: FloatArray, weights: FloatArray, min_bucket: int, sides: Sides
) -> float:
    """Return the best gain over subsets of levels, and put each level's side into ``sides``.

    The best subset is a run of the levels in the order of their means (Breiman et al., 1984).
    """
    centre, weight_right = _mean_and_weight(y, weights)
    counts, level_weights, excesses = (
        np.zeros(len(sides)),
        np.zeros(len(sides)),
        np.zeros(len(sides)),
    )
    for i in range(len(x)):
        level = int(x[i])
        counts[level] += 1
        level_weights[level] += weights[i]
        excesses[level] += (y[i] - centre) * weights[i]
    ranked = rank_levels(excesses, level_weights)
    excess = weight_left = n_left = best = 0.0
    best_run, side = 0, LEFT
    for run, level in enumerate(ranked):
        excess += excesses[level]
        weight_left += level_weights[level]
        weight_right -= level_weights[level]
        n_left += counts[level]
        if min_bucket <= n_left <= len(x) - min_bucket:
            gain = _gain(excess, weight_left, weight_right)
            if gain > best:
                best, best_run, side = gain, run, RIGHT if excess > 0 else LEFT
    sides[:] = NEITHER
    for run, level in enumerate(ranked):
        sides[level] = side if run <= best_run else -side
    return best


@inlined
def _mean_and_weight(y: FloatArray, weights: FloatArray) -> tuple[float, float]:
    total = weight = 0.0
    for i in range(len(y)):
        total += y[i] * weights[i]
        weight += weights[i]
    return total / weight, weight


@inlined
def _gain(excess: float, one_weight: float, other_weight: float) -> float:
    """One side's residuals sum to ``excess``, and so the other's to its negative."""
    return excess * excess / one_weight + excess * excess / other_weight
