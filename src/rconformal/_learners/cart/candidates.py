"""Each predictor's best rule at a node: first as its split, then as a surrogate for the winner."""

import math

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel
from rconformal._learners.cart.gini import gini_cut, gini_subset
from rconformal._learners.cart.records import Cases, Control, Rows, Workspace
from rconformal._learners.cart.squares import squares_cut, squares_subset
from rconformal._learners.cart.surrogates import surrogate_cut, surrogate_subset

# Gains and agreements this small, relative to the largest, are rounding errors.
_NOISE = 1e-10
_TINY = math.ulp(0.0)


@kernel
def score_splits(
    cases: Cases, control: Control, work: Workspace, start: int, stop: int, risk: float
) -> None:
    """Make each predictor's best split of the node its candidate."""
    scale, min_bucket, found = cases.split_scale, control.min_bucket, work.candidates
    for column in range(len(cases.x)):
        rows = cases.order[column, start:stop]
        x, y, weights = _gather(rows, cases.x[column], cases.y, cases.weights, work.gathered)
        work.scores[column] = 0.0
        if len(x) < 2:
            continue
        if cases.n_levels[column]:
            sides = found.level_sides[found.level_row[column], : cases.n_levels[column]]
            if len(scale):
                gain = gini_subset(x, y, weights, scale, min_bucket, sides)
            else:
                gain = squares_subset(x, y, weights, min_bucket, sides) / risk
        else:
            if len(scale):
                gain, last, side = gini_cut(x, y, weights, scale, min_bucket)
            else:
                gain, last, side = squares_cut(x, y, weights, min_bucket)
                gain /= risk
            found.cut[column], found.side_below[column] = (x[last] + x[last + 1]) / 2, side
        work.largest_gain[0] = max(work.largest_gain[0], gain)
        if gain > work.largest_gain[0] * _NOISE:
            # A predictor of infinite cost is still used when no other will do.
            work.scores[column] = max(gain / cases.costs[column], _TINY)


@kernel
def _gather(
    rows: Rows, x: FloatArray, y: FloatArray, weights: FloatArray, into: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Line up the cases that take part in a search."""
    n = 0
    for row in rows:
        if weights[row] > 0 and not np.isnan(x[row]):
            into[0, n], into[1, n], into[2, n] = x[row], y[row], weights[row]
            n += 1
    return into[0, :n], into[1, :n], into[2, :n]


@kernel
def score_surrogates(
    cases: Cases,
    control: Control,
    work: Workspace,
    start: int,
    stop: int,
    primary: int,
    sent_weights: tuple[float, float],
) -> None:
    """Make each other predictor's best imitation of the primary split its candidate."""
    found = work.candidates
    for column in range(len(cases.x)):
        work.scores[column] = 0.0
        if column == primary:
            continue
        rows, x = cases.order[column, start:stop], cases.x[column]
        if cases.n_levels[column]:
            sides = found.level_sides[found.level_row[column], : cases.n_levels[column]]
            agreeing, left, right = surrogate_subset(rows, x, work.votes, sides)
        else:
            agreeing, left, right, cut, side = surrogate_cut(rows, x, work.votes, work.gathered)
            found.cut[column], found.side_below[column] = cut, side
        if not control.agreement_among_present:
            left, right = sent_weights
        agreement, majority = agreeing / (left + right), max(left, right) / (left + right)
        if (agreement - majority) / (1.0 - majority) > _NOISE:
            work.scores[column] = agreement
    if control.max_surrogates == 2:
        _forget_displaced(work.scores)


@kernel
def _forget_displaced(scores: FloatArray) -> None:
    """Do as rpart does with room for just two surrogates: one that beats both ousts both."""
    n_held, best = 0, 0.0
    for column, score in enumerate(scores):
        if score > best and n_held >= 2:
            scores[:column] = 0.0
            n_held = 0
        n_held += score > 0
        best = max(best, score)
