"""Logistic regression for two classes, one lambda after another."""

import math

from rconformal._jit import kernel, vectorised
from rconformal._learners.glmnet.descent import MAX_PASSES, N_PASSES, Descent, admit, rescore
from rconformal._learners.glmnet.elementary import capped_exp, log
from rconformal._learners.glmnet.newton import (
    SATURATED,
    SMALLEST_PROBABILITY,
    Likelihood,
    LogisticSolver,
    newton_step,
)
from rconformal._learners.glmnet.sums import combine

_CERTAIN_LINK = math.log(1 / SMALLEST_PROBABILITY - 1)


class BinomialSolver(LogisticSolver):
    """Has one linear predictor: the log odds of the second class."""

    def _minimise(self, penalty: float, previous: float) -> tuple[float, bool]:
        return _minimise(self.descent, self.likelihood, penalty, previous)


@kernel
def _minimise(
    descent: Descent, likelihood: Likelihood, penalty: float, previous: float
) -> tuple[float, bool]:
    admit(descent, 2 * penalty - previous)
    coefficients, saturated = likelihood.coefficients[0], False
    while descent.counts[N_PASSES] <= MAX_PASSES:
        intercept = coefficients[-1]
        moved = newton_step(descent, coefficients, penalty, likelihood.tolerance)
        combine(descent.predictors, coefficients, likelihood.links[0])
        total = _reweight(descent, likelihood)
        saturated = total <= SATURATED
        if saturated:
            break
        if max(moved, total * (coefficients[-1] - intercept) ** 2) >= likelihood.tolerance:
            continue
        rescore(descent, 0.0)
        if not admit(descent, penalty):
            break
    return _log_loss(likelihood), saturated


@vectorised
def _reweight(descent: Descent, likelihood: Likelihood) -> float:
    """Form the quadratic at the current links, and return its total weight."""
    links, odds, targets = likelihood.links[0], likelihood.odds[0], likelihood.targets[0]
    for i in range(len(links)):
        odds[i] = capped_exp(links[i])
    total = 0.0
    for i in range(len(links)):
        probability = odds[i] / (1 + odds[i])
        if abs(links[i]) > _CERTAIN_LINK:
            probability = 1.0 if links[i] > 0 else 0.0
        weight = likelihood.weights[i] * probability * (1 - probability)
        descent.residuals[i] = likelihood.weights[i] * (targets[i] - probability)
        descent.weights[i] = weight
        total += weight
    return total


@vectorised
def _log_loss(likelihood: Likelihood) -> float:
    odds, targets, loss = likelihood.odds[0], likelihood.targets[0], 0.0
    for i in range(len(odds)):
        own = (odds[i] if targets[i] else 1.0) / (1 + odds[i])
        own = min(max(own, SMALLEST_PROBABILITY), 1 - SMALLEST_PROBABILITY)
        loss -= likelihood.weights[i] * log(own)
    return loss
