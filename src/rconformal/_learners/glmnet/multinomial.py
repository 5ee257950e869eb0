"""Multinomial regression, one lambda after another (section 4 of the 2010 paper).

Each class in turn takes one Newton step while the others stand still.
"""

import math

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel, vectorised
from rconformal._learners.glmnet.descent import (
    MAX_PASSES,
    N_ACTIVE,
    N_PASSES,
    Descent,
    admit,
    rescore,
)
from rconformal._learners.glmnet.elementary import capped_exp, log
from rconformal._learners.glmnet.newton import (
    SATURATED,
    SMALLEST_PROBABILITY,
    Likelihood,
    LogisticSolver,
    newton_step,
)
from rconformal._learners.glmnet.problem import Problem, Scaled
from rconformal._learners.glmnet.sums import combine

_IMPOSSIBLE = (1 + SMALLEST_PROBABILITY) * SMALLEST_PROBABILITY
_CERTAIN = (1 - SMALLEST_PROBABILITY) ** 2
_SMALLEST_ODDS = SMALLEST_PROBABILITY / (1 - SMALLEST_PROBABILITY)


class MultinomialSolver(LogisticSolver):
    """Has one linear predictor for each class."""

    def __init__(self, problem: Problem, scaled: Scaled) -> None:
        super().__init__(problem, scaled)
        self._totals = self.likelihood.odds.sum(axis=0)

    def _minimise(self, penalty: float, previous: float) -> tuple[float, bool]:
        return _minimise(self.descent, self.likelihood, self._totals, penalty, previous)


@kernel
def _minimise(
    descent: Descent, likelihood: Likelihood, totals: FloatArray, penalty: float, previous: float
) -> tuple[float, bool]:
    admit(descent, 2 * penalty - previous)
    saturated = False
    while descent.counts[N_PASSES] <= MAX_PASSES:
        saturated, moved = True, 0.0
        for row in range(len(likelihood.coefficients)):
            coefficients = likelihood.coefficients[row]
            total = _reweight(descent, likelihood, totals, row)
            if total <= SATURATED:
                continue
            saturated, intercept = False, coefficients[-1]
            moved = max(moved, newton_step(descent, coefficients, penalty, likelihood.tolerance))
            moved = max(moved, total * (coefficients[-1] - intercept) ** 2)
            combine(descent.predictors, coefficients, likelihood.links[row])
            _update_odds(likelihood, totals, row)
        _recentre(descent, likelihood, totals)
        if saturated:
            break
        if moved <= likelihood.tolerance:
            _score(descent, likelihood, totals)
            if not admit(descent, penalty):
                break
    return _log_loss(likelihood, totals, np.zeros(len(totals))), saturated


@vectorised
def _log_loss(likelihood: Likelihood, totals: FloatArray, own: FloatArray) -> float:
    """Sum the odds of each case's own class in ``own``, and return the mean log loss."""
    loss = 0.0
    for row in range(len(likelihood.odds)):
        for i in range(len(totals)):
            own[i] += likelihood.targets[row, i] * likelihood.odds[row, i]
    for i in range(len(totals)):
        loss -= likelihood.weights[i] * log(own[i] / totals[i])
    return loss


@vectorised
def _reweight(descent: Descent, likelihood: Likelihood, totals: FloatArray, row: int) -> float:
    """Form one class's quadratic, and return its total weight."""
    total = 0.0
    for i in range(len(totals)):
        probability = likelihood.odds[row, i] / totals[i]
        if probability < _IMPOSSIBLE:
            probability = 0.0
        elif probability > _CERTAIN:
            probability = 1.0
        weight = likelihood.weights[i] * probability * (1 - probability)
        descent.residuals[i] = likelihood.weights[i] * (likelihood.targets[row, i] - probability)
        descent.weights[i] = weight
        total += weight
    return total


@vectorised
def _update_odds(likelihood: Likelihood, totals: FloatArray, row: int) -> None:
    """Take one class's odds from its links, but keep its probability off 0 and 1."""
    # Summed afresh: subtracting a near-certain class from the total would leave mostly rounding.
    for i in range(len(totals)):
        totals[i] = 0.0
    for other in range(len(likelihood.odds)):
        if other != row:
            for i in range(len(totals)):
                totals[i] += likelihood.odds[other, i]
    for i in range(len(totals)):
        others = totals[i]
        odds = capped_exp(likelihood.links[row, i])
        odds = min(max(odds, others * _SMALLEST_ODDS), others * (1 / _SMALLEST_ODDS))
        likelihood.odds[row, i] = odds
        totals[i] = others + odds


@kernel
def _recentre(descent: Descent, likelihood: Likelihood, totals: FloatArray) -> None:
    """Shift each predictor's coefficients in all classes alike, which changes only the penalty."""
    coefficients = likelihood.coefficients
    shifts = np.zeros(coefficients.shape[1])
    shifts[-1] = -_centre(coefficients[:, -1], 0.0)
    for j in descent.active[: descent.counts[N_ACTIVE]]:
        alpha = descent.alpha if descent.penalty_factor[j] > 0 else 0.0
        shifts[j] = -_centre(coefficients[:, j], alpha)
    _shift(descent, likelihood, totals, shifts)


@vectorised
def _shift(
    descent: Descent, likelihood: Likelihood, totals: FloatArray, shifts: FloatArray
) -> None:
    """Add ``shifts`` to every class's coefficients, and scale the odds to match."""
    # The residuals are spent until the next quadratic is formed.
    coefficients, factors = likelihood.coefficients, descent.residuals
    combine(descent.predictors, shifts, factors)
    for i in range(len(totals)):
        factors[i] = capped_exp(factors[i])
        totals[i] *= factors[i]
    for row in range(len(coefficients)):
        for j in range(len(shifts)):
            coefficients[row, j] += shifts[j]
        for i in range(len(totals)):
            likelihood.odds[row, i] *= factors[i]


@kernel
def _centre(values: FloatArray, alpha: float) -> float:
    """Return the shift that leaves ``values`` the least penalty: between mean and median."""
    size = len(values)
    mean = values.sum() / size
    if alpha == 0 or size == 2:
        return float(mean)
    ordered = np.empty(size)
    for filled, value in enumerate(values):
        place = filled
        while place and ordered[place - 1] > value:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = value
    if alpha == 1:
        return float(ordered[(size - 1) // 2] + ordered[size // 2]) / 2
    # With `below` values under it, the penalty is a parabola in the shift. The first of these
    # whose lowest point is not beyond the next value holds the minimum, there or at its left end.
    left = -math.inf
    for below in range(size):
        lowest = mean + alpha / (1 - alpha) * (size - 2 * below) / size
        if lowest <= ordered[below]:
            return float(max(lowest, left))
        left = ordered[below]
    return left


@vectorised
def _score(descent: Descent, likelihood: Likelihood, totals: FloatArray) -> None:
    """Give each predictor outside the strong set its largest absolute gradient in any class."""
    if descent.strong.all():
        return
    for row in range(len(likelihood.odds)):
        for i in range(len(totals)):
            error = likelihood.targets[row, i] - likelihood.odds[row, i] / totals[i]
            descent.residuals[i] = likelihood.weights[i] * error
        rescore(descent, 1.0 if row else 0.0)
