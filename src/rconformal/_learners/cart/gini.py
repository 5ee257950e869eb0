"""The Gini index: a classification node's risk, and the split that makes it purest.

The searches take the cases that have the predictor and a positive weight. The side with the lower
mean class goes left. ``scale`` holds a factor for each class that would be the same for all in
exact arithmetic; its last bits, and the order of the sums, decide between equal splits as in rpart.
"""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import inlined, kernel
from rconformal._learners.cart.ordering import rank_levels
from rconformal._learners.cart.records import LEFT, NEITHER, RIGHT, Rows, Sides


@kernel
def class_risk(
    rows: Rows, y: FloatArray, weights: FloatArray, scale: FloatArray, totals: FloatArray
) -> float:
    """Return the weight that the best single label gets wrong, and fill in the classes' totals."""
    totals[:] = 0.0
    for row in rows:
        totals[int(y[row])] += weights[row]
    risk = np.inf
    for label in range(len(scale)):
        wrong = 0.0
        for k in range(len(scale)):
            if k != label:
                wrong += totals[k] * scale[k]
        risk = min(risk, wrong)
    return risk


@kernel
def gini_cut(
    x: FloatArray, y: FloatArray, weights: FloatArray, scale: FloatArray, min_bucket: int
) -> tuple[float, int, int]:
    """Return the best gain along sorted ``x``, the last case below its cut, and its side."""
    below, above = np.zeros(len(scale)), np.zeros(len(scale))
    unsplit, mass_above = _tally(y, weights, scale, above)
    mass_below, lowest, last, side = 0.0, unsplit, 0, LEFT
    for i in range(len(x) - min_bucket):
        k = np.uint32(y[i])
        mass_below += scale[k] * weights[i]
        mass_above -= scale[k] * weights[i]
        below[k] += weights[i]
        above[k] -= weights[i]
        if x[i] != x[i + 1] and i + 1 >= min_bucket:
            impurity, first_side = _impurity(below, mass_below, above, mass_above, scale)
            if impurity < lowest:
                lowest, last, side = impurity, i, first_side
    return unsplit - lowest, last, side


@kernel
def gini_subset(
    x: FloatArray,
    y: FloatArray,
    weights: FloatArray,
    scale: FloatArray,
    min_bucket: int,
    sides: Sides,
) -> float:
    """Return the best gain over subsets of levels, and put each level's side into ``sides``.

    Each step moves one level into or out of the subset. With two classes the levels enter in the
    order of their shares (Breiman et al., 1984); with more, a Gray code visits every subset.
    """
    n_levels, n_classes = len(sides), len(scale)
    inside, outside = np.zeros(n_classes), np.zeros(n_classes)
    unsplit, mass_outside = _tally(y, weights, scale, outside)
    counts, masses, totals = np.zeros(n_levels), np.zeros(n_levels), np.zeros((n_classes, n_levels))
    for i in range(len(x)):
        level, k = int(x[i]), int(y[i])
        counts[level] += 1
        masses[level] += scale[k] * weights[i]
        totals[k, level] += weights[i]
    levels = rank_levels(totals[0] if n_classes == 2 else np.zeros(n_levels), masses)
    # A subset and its complement are one split, so the factor's last level stays outside. Where it
    # is absent, rpart meets each split twice, with two roundings.
    n_steps = len(levels) if n_classes == 2 else 2 ** (len(levels) - (counts[-1] > 0)) - 1
    entering = np.ones(n_levels)
    mass_inside, n_inside, lowest, best_step, side = 0.0, 0.0, unsplit, 0, LEFT
    for step in range(1, n_steps + 1):
        level = levels[step - 1 if n_classes == 2 else _trailing_zeros(step)]
        sign = entering[level]
        entering[level] = -sign
        n_inside += sign * counts[level]
        mass_inside += sign * masses[level]
        mass_outside -= sign * masses[level]
        for k in range(n_classes):
            inside[k] += sign * totals[k, level]
            outside[k] -= sign * totals[k, level]
        if min_bucket <= n_inside <= len(x) - min_bucket:
            impurity, first_side = _impurity(inside, mass_inside, outside, mass_outside, scale)
            if impurity < lowest:
                lowest, best_step, side = impurity, step, first_side
    sides[:] = NEITHER
    for place, level in enumerate(levels):
        is_inside = (
            place < best_step if n_classes == 2 else (best_step ^ best_step >> 1) >> place & 1
        )
        sides[level] = side if is_inside else -side
    return unsplit - lowest


@kernel
def _tally(
    y: FloatArray, weights: FloatArray, scale: FloatArray, totals: FloatArray
) -> tuple[float, float]:
    """Add each case to its class's total; return the impurity and the scaled weight of all."""
    mass = impurity = 0.0
    for i in range(len(y)):
        k = np.uint32(y[i])
        mass += scale[k] * weights[i]
        totals[k] += weights[i]
    for label in range(len(scale)):
        share = scale[label] * totals[label] / mass
        impurity += mass * (share * (1.0 - share))
    return impurity, mass


@inlined
def _impurity(
    one: FloatArray, one_mass: float, other: FloatArray, other_mass: float, scale: FloatArray
) -> tuple[float, int]:
    """Return the impurity of two groups together, and the side that the first goes to."""
    impurity = one_mean = other_mean = 0.0
    for k in range(len(scale)):
        p, q = scale[k] * one[k] / one_mass, scale[k] * other[k] / other_mass
        impurity += one_mass * (p * (1.0 - p))
        impurity += other_mass * (q * (1.0 - q))
        one_mean += p * k
        other_mean += q * k
    return impurity, LEFT if one_mean < other_mean else RIGHT


@inlined
def _trailing_zeros(number: int) -> int:
    count = 0
    while not number >> count & 1:
        count += 1
    return count
