"""The classes' priors, and what they do to the last bits of a tree's numbers.

rpart's formulas multiply by each class's prior and divide by its share of the weight. The priors
are those very shares, so all cancels but the rounding. That is kept: it decides between equal
splits, and whether a probability of one half, or one equal to a conformal threshold, reaches it.
"""

import numpy as np

from rconformal._arrays import FloatArray


def class_scales(y: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each class's prior, and its altered prior under 0-1 loss, over its share.

    Classes after the last one in ``y`` are left out.
    """
    priors = _totals_and_priors(y, weights, 0)[1]
    if len(priors) == 1:
        return priors, priors
    shares = np.bincount(y.astype(np.int64), weights) / weights.cumsum()[-1]
    shares[shares == 0] = 1.0
    losses = np.repeat(priors, len(priors) - 1)
    altered = losses.reshape(len(priors), -1).cumsum(axis=1)[:, -1]
    return priors / shares, altered / (losses.cumsum()[-1] * shares)


def class_probabilities(node_totals: FloatArray, y: FloatArray, weights: FloatArray) -> FloatArray:
    """Turn each row of weights by class into probabilities."""
    totals, priors = _totals_and_priors(y, weights, node_totals.shape[1])
    # R raises any total below 1 to 1 here, which skews the probabilities when weights are small.
    scaled = node_totals * (priors / np.where(totals > 0, totals, 1.0))
    return scaled / _extended_sums(scaled)


def _totals_and_priors(
    y: FloatArray, weights: FloatArray, n_classes: int
) -> tuple[FloatArray, FloatArray]:
    extended = np.zeros(max(n_classes, int(y.max()) + 1), np.longdouble)
    np.add.at(extended, y.astype(np.int64), weights.astype(np.longdouble))
    totals = extended.astype(np.float64)
    return totals, totals / _extended_sums(totals)


def _extended_sums(values: FloatArray) -> FloatArray:
    """Add along the last axis as R's ``sum`` does: in order, and in extended precision."""
    return values.cumsum(axis=-1, dtype=np.longdouble)[..., -1:].astype(np.float64)
