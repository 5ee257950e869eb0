"""Splits on other predictors that mimic a node's own, for cases that lack its predictor.

A surrogate must send more weight the right way than "go with the majority" does. A case's ``vote``
is its weight times the side that the node's own split gave it.
"""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import inlined, kernel
from rconformal._learners.cart.records import LEFT, NEITHER, RIGHT, Rows, Sides


@inlined
def left_and_right(vote: float) -> tuple[float, float]:
    """Return a vote as the weight on each side, with no branch for the processor to guess."""
    return 0.5 * (abs(vote) - vote), 0.5 * (abs(vote) + vote)


@kernel
def surrogate_cut(
    rows: Rows, x: FloatArray, votes: FloatArray, gathered: FloatArray
) -> tuple[float, float, float, float, int]:
    """Find the cut along sorted ``rows`` that agrees most with the votes.

    Returns the agreeing weight (0 if no cut will do), the weights that were sent left and right
    among the cases that have ``x``, the cut, and the side below it.
    """
    values, their_votes = gathered[0], gathered[1]
    left = right = 0.0
    n_present = n_voters = 0
    # From the top down, for rpart's rounding.
    for i in range(len(rows) - 1, -1, -1):
        value, vote = x[rows[i]], votes[rows[i]]
        if not np.isnan(value):
            values[n_present], their_votes[n_present] = value, vote
            to_left, to_right = left_and_right(vote)
            left += to_left
            right += to_right
            n_voters += vote != 0
            n_present += 1
    left_below, right_below, left_above, right_above = 0.0, 0.0, left, right
    best, cut, side, n_below = max(left, right), np.nan, NEITHER, 0
    for i in range(n_present - 1, 0, -1):
        to_left, to_right = left_and_right(their_votes[i])
        left_below += to_left
        left_above -= to_left
        right_below += to_right
        right_above -= to_right
        n_below += their_votes[i] != 0
        falling, rising = left_above + right_below, left_below + right_above
        # At least two cases must go each way.
        if (
            max(falling, rising) > best
            and values[i] != values[i - 1]
            and 2 <= n_below <= n_voters - 2
        ):
            best, side = (falling, RIGHT) if falling > best else (rising, LEFT)
            cut = (values[i] + values[i - 1]) / 2
    return 0.0 if side == NEITHER else best, left, right, cut, side


@kernel
def surrogate_subset(
    rows: Rows, x: FloatArray, votes: FloatArray, sides: Sides
) -> tuple[float, float, float]:
    """Send each level the way that most of its weight was sent; return weights as for a cut."""
    tallies, counts = np.zeros((len(sides), 3)), np.zeros((len(sides), 3))
    for row in rows:
        if not np.isnan(x[row]):
            level, sent = int(x[row]), int(votes[row] > 0) - int(votes[row] < 0)
            tallies[level, sent] += abs(votes[row])
            counts[level, sent] += 1
    left = right = agreeing = 0.0
    n_agreeing = n_differing = 0.0
    for level in range(len(sides)):
        left += tallies[level, LEFT]
        right += tallies[level, RIGHT]
    majority = LEFT if left > right else RIGHT
    for level in range(len(sides)):
        side = majority if tallies[level, majority] >= tallies[level, -majority] else -majority
        sides[level] = side if tallies[level, side] > 0 else NEITHER
        agreeing += tallies[level, side]
        n_agreeing += counts[level, side]
        n_differing += counts[level, -side]
    # rpart documents "two cases each way" here too, but asks for two that agree and two that do
    # not. So a factor that mimics the split perfectly is no surrogate.
    return agreeing if min(n_agreeing, n_differing) >= 2 else 0.0, left, right
