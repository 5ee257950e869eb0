"""Splitting one node: choose its rule and surrogates, and deal its cases to the children."""

from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel
from rconformal._learners.cart.gini import gini_cut, gini_subset
from rconformal._learners.cart.records import (
    LEFT,
    NEITHER,
    RIGHT,
    Cases,
    Control,
    Rows,
    Rules,
    Sides,
)
from rconformal._learners.cart.routing import side_by_rule
from rconformal._learners.cart.squares import squares_cut, squares_subset
from rconformal._learners.cart.surrogates import surrogate_cut, surrogate_subset

# Gains and agreements this small, relative to the largest, are rounding errors.
_NOISE = 1e-10


class Workspace(NamedTuple):
    """Arrays that every node reuses.

    Attributes
    ----------
    candidates, scores
        The best rule on each predictor, and its merit (0 if there is none).
    sent
        The side of each case.
    largest_gain
        One number: the largest gain in the tree so far.
    """

    candidates: Rules
    scores: FloatArray
    sent: Sides
    gathered: FloatArray
    spare: Rows
    largest_gain: FloatArray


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
            work.scores[column] = gain / cases.costs[column]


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
def send_by_primary(
    cases: Cases, work: Workspace, start: int, stop: int, primary: int
) -> tuple[float, float]:
    """Give a side to each case that has the predictor; return the weights sent left and right."""
    x, weights, candidates, sent = cases.x[primary], cases.weights, work.candidates, work.sent
    left = right = 0.0
    for row in cases.order[primary, start:stop]:
        sent[row] = side = side_by_rule(candidates, primary, x[row])
        left += weights[row] * (side == LEFT)
        right += weights[row] * (side == RIGHT)
    return left, right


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
            agreeing, left, right = surrogate_subset(rows, x, cases.weights, work.sent, sides)
        else:
            agreeing, left, right, cut, side = surrogate_cut(rows, x, cases.weights, work.sent)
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


@kernel
def send_by_surrogates(
    cases: Cases,
    sent: Sides,
    start: int,
    stop: int,
    rules: Rules,
    first: int,
    end: int,
    last_resort: int,
) -> None:
    """Give a side to the cases that lack the predictor of rule ``first``, by the rules after it."""
    x = cases.x
    for row in cases.order[0, start:stop]:
        if sent[row] == NEITHER and np.isnan(x[rules.column[first], row]):
            side, rule = NEITHER, first + 1
            while side == NEITHER and rule < end:
                side = side_by_rule(rules, rule, x[rules.column[rule], row])
                rule += 1
            sent[row] = last_resort if side == NEITHER else side


@kernel
def deal(order: Rows, sent: Sides, spare: Rows, start: int, stop: int) -> tuple[int, int]:
    """Put the left child's cases first and the right's next, each still sorted; return their ends.

    Cases without a side stay with the node, and no later step reads them.
    """
    n_left = n_right = 0
    for column in range(len(order)):
        rows = order[column, start:stop]
        n_left = n_right = 0
        for row in rows:
            rows[n_left] = spare[n_right] = row
            n_left += sent[row] == LEFT
            n_right += sent[row] == RIGHT
        for i in range(n_right):
            rows[n_left + i] = spare[i]
    return start + n_left, start + n_left + n_right
