"""Splitting one node: store its rule and surrogates, and deal its cases to the children."""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel
from rconformal._learners.cart.candidates import score_splits, score_surrogates
from rconformal._learners.cart.records import (
    LEFT,
    NEITHER,
    RIGHT,
    Cases,
    Control,
    Rows,
    Rules,
    Sides,
    Workspace,
)
from rconformal._learners.cart.routing import side_by_rule
from rconformal._learners.cart.surrogates import left_and_right


@kernel
def split_node(
    cases: Cases,
    control: Control,
    work: Workspace,
    start: int,
    stop: int,
    risk: float,
    rules: Rules,
    first: int,
) -> int:
    """Append the node's rules, if any split will do, and give its cases sides; return their end."""
    score_splits(cases, control, work, start, stop, risk)
    primary = _take_best(work.scores)
    if primary < 0:
        return first
    left, right = _send_by_primary(cases, work, start, stop, primary)
    if left == 0 or right == 0:  # The midpoint of two neighbouring doubles is one of them.
        return first
    _append(rules, first, work.candidates, primary)
    end = first + 1
    # Without surrogates, rpart sends no training case with the majority either.
    if control.max_surrogates == 0:
        return end
    score_surrogates(cases, control, work, start, stop, primary, (left, right))
    for _ in range(control.max_surrogates):
        column = _take_best(work.scores)
        if column < 0:
            break
        _append(rules, end, work.candidates, column)
        end += 1
    if control.use_surrogates:
        last_resort = int(np.sign(right - left)) if control.use_surrogates == 2 else NEITHER
        _send_by_surrogates(cases, work.sent, start, stop, rules, first, end, last_resort)
    return end


@kernel
def _take_best(scores: FloatArray) -> int:
    """Strike out the first of the highest positive scores and return its place, or -1."""
    best, highest = -1, 0.0
    for column, score in enumerate(scores):
        if score > highest:
            best, highest = column, score
    scores[best] = 0.0
    return best


@kernel
def _append(rules: Rules, rule: int, candidates: Rules, column: int) -> None:
    rules.column[rule], rules.cut[rule] = column, candidates.cut[column]
    rules.side_below[rule], row = candidates.side_below[column], rules.level_row[rule]
    rules.level_row[rule + 1] = row
    if candidates.side_below[column] == NEITHER:
        rules.level_row[rule + 1] += 1
        for level, side in enumerate(candidates.level_sides[candidates.level_row[column]]):
            rules.level_sides[row, level] = side


@kernel
def _send_by_primary(
    cases: Cases, work: Workspace, start: int, stop: int, primary: int
) -> tuple[float, float]:
    """Give a side to each case that has the predictor; return the weights sent left and right."""
    x, weights = cases.x[primary], cases.weights
    candidates, sent, votes = work.candidates, work.sent, work.votes
    left = right = 0.0
    for row in cases.order[primary, start:stop]:
        sent[row] = side = side_by_rule(candidates, primary, x[row])
        votes[row] = weights[row] * side
        to_left, to_right = left_and_right(votes[row])
        left += to_left
        right += to_right
    return left, right


@kernel
def _send_by_surrogates(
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
