"""Coordinate descent on a penalised quadratic: the inner loop of every family.

A pass updates each predictor of the *strong* set, in column order. Between two such passes, the
*active* set, which holds those that ever moved, in the order in which they first did, is cycled
until it settles. The last row of the predictors is the intercept's, and ends each pass.

Gradients come either from the residuals, at O(n) a visit, or from the inner products of the
predictors, at O(p) an update. The iterates are the same, so the choice is one of speed alone.
"""

import math
from typing import NamedTuple

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._jit import inlined, kernel
from rconformal._learners.glmnet.problem import Scaled
from rconformal._learners.glmnet.sums import dot

TOLERANCE = 1e-7
MAX_PASSES = 100_000
# The places in `Descent.counts`.
N_ACTIVE, N_PASSES = 0, 1


class Descent(NamedTuple):
    """What is carried from one lambda to the next.

    Attributes
    ----------
    scores
        For each predictor outside the strong set, its absolute gradient when last checked.
    weights, residuals
        Of the current quadratic. The residuals are already multiplied by the weights.
    curvatures
        The quadratic's second derivative in each coefficient.
    """

    predictors: FloatArray
    penalty_factor: FloatArray
    alpha: float
    fits_intercept: bool
    strong: BoolArray
    scores: FloatArray
    active: IntArray
    is_active: BoolArray
    counts: IntArray
    weights: FloatArray
    residuals: FloatArray
    curvatures: FloatArray


class Products(NamedTuple):
    """Weighted inner products and gradients of some predictors; ``places`` says where each is.

    Without any, the descent works on the residuals.
    """

    gram: FloatArray
    gradients: FloatArray
    places: IntArray


def start_descent(
    scaled: Scaled, alpha: float, residuals: FloatArray, *, fits_intercept: bool
) -> Descent:
    """Start at the null model, given its weighted residuals: one row for each linear predictor."""
    size = len(scaled.kept)
    return Descent(
        predictors=scaled.predictors,
        penalty_factor=scaled.penalty_factor,
        alpha=float(alpha),
        fits_intercept=fits_intercept,
        strong=np.zeros(size, np.bool_),
        scores=np.abs(residuals @ scaled.predictors[:-1].T).max(axis=0),
        active=np.zeros(size, np.int64),
        is_active=np.zeros(size, np.bool_),
        counts=np.zeros(2, np.int64),
        weights=scaled.weights.copy(),
        residuals=residuals[0].copy(),
        curvatures=np.zeros(size + 1),
    )


@kernel
def admit(descent: Descent, threshold: float) -> bool:
    """Make strong each predictor whose score passes the threshold; return whether any did."""
    found = False
    for j in range(len(descent.strong)):
        bar = descent.alpha * threshold * descent.penalty_factor[j]
        if not descent.strong[j] and descent.scores[j] > bar:
            descent.strong[j] = found = True
    return found


@kernel
def descend(
    descent: Descent,
    products: Products,
    coefficients: FloatArray,
    penalty: float,
    tolerance: float,
    active_first: bool,
) -> float:
    """Update ``coefficients`` until a pass of the strong set settles; return the fall in RSS."""
    counts, size = descent.counts, len(descent.strong)
    whole, fall = not active_first, 0.0
    while counts[N_PASSES] <= MAX_PASSES:
        counts[N_PASSES] += 1
        largest = 0.0
        length = size if whole else counts[N_ACTIVE]
        for position in range(length + descent.fits_intercept):
            j = size if position == length else position if whole else descent.active[position]
            if j < size and not descent.strong[j]:
                continue
            if len(products.gradients):
                gradient = products.gradients[products.places[j]]
            else:
                gradient = dot(descent.predictors, j, descent.residuals)
            curvature, old = descent.curvatures[j], coefficients[j]
            own_penalty = penalty * descent.penalty_factor[j] if j < size else 0.0
            new = _shrink(gradient + curvature * old, curvature, own_penalty, descent.alpha)
            if new == old:
                continue
            if not math.isfinite(new):  # Newton's method has run away.
                counts[N_PASSES] = MAX_PASSES + 1
                return fall
            coefficients[j], step = new, new - old
            largest = max(largest, curvature * step * step)
            fall += step * (2 * gradient - step * curvature)
            if j < size and not descent.is_active[j]:
                descent.is_active[j] = True
                descent.active[counts[N_ACTIVE]] = j
                counts[N_ACTIVE] += 1
            if len(products.gradients):
                place = products.places[j]
                for k in range(len(products.gradients)):
                    products.gradients[k] -= step * products.gram[place, k]
            else:
                for i in range(len(descent.residuals)):
                    descent.residuals[i] -= step * descent.weights[i] * descent.predictors[j, i]
        if whole and largest < tolerance:
            break
        whole = largest < tolerance
    return fall


@inlined
def _shrink(target: float, curvature: float, penalty: float, alpha: float) -> float:
    """Soft-threshold for the lasso part, then shrink for the ridge part (equation 5 of 2010)."""
    excess = abs(target) - penalty * alpha
    if excess <= 0:
        return 0.0
    return (excess if target > 0 else -excess) / (curvature + penalty * (1 - alpha))
