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
from rconformal._jit import inlined, kernel, vectorised
from rconformal._learners.glmnet.problem import Scaled
from rconformal._learners.glmnet.sums import weighted_products, weighted_squares

TOLERANCE = 1e-7
MAX_PASSES = 100_000
# The places in `Descent.counts`.
N_ACTIVE, N_PASSES = 0, 1
# What the next pass visits.
STRONG, ACTIVE, NOTHING = 0, 1, 2


class Descent(NamedTuple):
    """What is carried from one lambda to the next.

    Attributes
    ----------
    scores
        For each predictor outside the strong set, its absolute gradient when last checked.
    order
        Room for the predictors of one pass.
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
    order: IntArray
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
        order=np.zeros(size + 1, np.int64),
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


@vectorised
def rescore(descent: Descent, memory: float) -> None:
    """Score the predictors outside the strong set. With a ``memory`` of 1, no score falls."""
    predictors, residuals, scores = descent.predictors, descent.residuals, descent.scores
    for j in range(len(scores)):
        if not descent.strong[j]:
            gradient = 0.0
            for i in range(len(residuals)):
                gradient += predictors[j, i] * residuals[i]
            scores[j] = max(abs(gradient), memory * scores[j])


@kernel
def prepare(descent: Descent, chosen: IntArray, with_products: bool) -> Products:
    """Find the curvatures of the chosen predictors in a new quadratic, and maybe their products."""
    predictors, weights = descent.predictors, descent.weights
    size = len(chosen) if with_products else 0
    gram, gradients = np.zeros((size + 2, size + 2)), np.zeros(size)
    places = np.empty(len(predictors), np.int64)
    if with_products:
        weighted_products(predictors, chosen, weights, descent.residuals, gram, gradients)
        for place, j in enumerate(chosen):
            places[j], descent.curvatures[j] = place, gram[place, place]
    else:
        weighted_squares(predictors, chosen, weights, descent.curvatures)
    return Products(gram, gradients, places)


@vectorised
def descend(
    descent: Descent,
    products: Products,
    coefficients: FloatArray,
    penalty: float,
    tolerance: float,
    visit: int,
    last_pass: int,
) -> tuple[int, float]:
    """Update ``coefficients`` until a pass of the strong set settles, or through ``last_pass``.

    Return what is left to visit, and by how much the weighted sum of squares fell.
    """
    predictors, weights, residuals = descent.predictors, descent.weights, descent.residuals
    gram, gradients, places = products
    counts, size = descent.counts, len(descent.strong)
    order, fall = descent.order, 0.0
    # The residuals are read once for two visits, and only then take in the two steps before.
    first = second = 0
    first_step = second_step = second_gradient = overlap = 0.0
    while visit != NOTHING and counts[N_PASSES] < min(last_pass, MAX_PASSES + 1):
        counts[N_PASSES] += 1
        length, largest = line_up(descent, visit, order), 0.0
        for position in range(length):
            j = order[position]
            if len(gradients):
                gradient = gradients[places[j]]
            elif position % 2:
                gradient = second_gradient - first_step * overlap
            else:
                ahead = order[min(position + 1, length - 1)]
                gradient = second_gradient = overlap = 0.0
                for i in range(len(residuals)):
                    owed = first_step * predictors[first, i] + second_step * predictors[second, i]
                    residual = residuals[i] - weights[i] * owed
                    gradient += predictors[j, i] * residual
                    second_gradient += predictors[ahead, i] * residual
                    overlap += predictors[j, i] * predictors[ahead, i] * weights[i]
                    residuals[i] = residual
                first, second, first_step, second_step = j, ahead, 0.0, 0.0
            curvature, old = descent.curvatures[j], coefficients[j]
            own_penalty = penalty * descent.penalty_factor[j] if j < size else 0.0
            new = _shrink(gradient + curvature * old, curvature, own_penalty, descent.alpha)
            if new == old:
                continue
            if not math.isfinite(new):  # Newton's method has run away.
                counts[N_PASSES] = MAX_PASSES + 1
                return NOTHING, fall
            coefficients[j], step = new, new - old
            largest = max(largest, curvature * step * step)
            fall += step * (2 * gradient - step * curvature)
            if j < size and not descent.is_active[j]:
                descent.is_active[j] = True
                descent.active[counts[N_ACTIVE]] = j
                counts[N_ACTIVE] += 1
            if len(gradients):
                place = places[j]
                for k in range(len(gradients)):
                    gradients[k] -= step * gram[place, k]
            elif position % 2:
                second_step = step
            else:
                first_step = step
        visit = ACTIVE if largest >= tolerance else NOTHING if visit == STRONG else STRONG
    if first_step or second_step:
        for i in range(len(residuals)):
            owed = first_step * predictors[first, i] + second_step * predictors[second, i]
            residuals[i] -= weights[i] * owed
    return visit, fall


@inlined
def line_up(descent: Descent, visit: int, order: IntArray) -> int:
    """Write the predictors of one pass to ``order``, and return how many there are."""
    size, length = len(descent.strong), 0
    for position in range(size if visit == STRONG else descent.counts[N_ACTIVE]):
        j = position if visit == STRONG else descent.active[position]
        order[length] = j
        length += descent.strong[j]
    order[length] = size
    return length + descent.fits_intercept


@inlined
def _shrink(target: float, curvature: float, penalty: float, alpha: float) -> float:
    """Soft-threshold for the lasso part, then shrink for the ridge part (equation 5 of 2010)."""
    excess = abs(target) - penalty * alpha
    if excess <= 0:
        return 0.0
    return (excess if target > 0 else -excess) / (curvature + penalty * (1 - alpha))
