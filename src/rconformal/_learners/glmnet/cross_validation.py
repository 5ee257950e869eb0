"""The choice of lambda by ten-fold cross-validation, as `cv.glmnet` makes it."""

from dataclasses import dataclass

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.glmnet.path import Path, fit_path
from rconformal._learners.glmnet.problem import Family, Problem
from rconformal.r.stream import Stream

_N_FOLDS = 10
# With fewer cases than this to a fold, the standard error is taken over cases, not over folds.
_SMALLEST_FOLD = 3
_SMALLEST_PROBABILITY = 1e-5
_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class CrossValidated:
    """The path on all cases, and the mean held-out loss and its standard error at each lambda.

    Both are NaN at a lambda where no case could be scored.
    """

    path: Path
    losses: FloatArray
    errors: FloatArray

    @property
    def best(self) -> int:
        """The position of the lambda with the least loss."""
        return int(np.nanargmin(self.losses))

    @property
    def simplest(self) -> int:
        """The position of the largest lambda whose loss is within one standard error of that."""
        return int((self.losses <= self.losses[self.best] + self.errors[self.best]).argmax())


def cross_validate(problem: Problem, n_lambdas: int, stream: Stream) -> CrossValidated:
    """Fit a path without each fold, on lambdas of its own, and score it at the whole data's."""
    n_cases = len(problem.weights)
    folds = stream.positions(n_cases, n_cases) % _N_FOLDS
    path = fit_path(problem, n_lambdas)
    groups: list[FloatArray] = []
    group_weights: list[float] = []
    for fold in range(min(_N_FOLDS, n_cases)):
        held_out = problem.take(np.flatnonzero(folds == fold))
        trained = fit_path(problem.take(np.flatnonzero(folds != fold)), n_lambdas)
        losses = _losses(held_out, trained, path.lambdas)
        if n_cases < _SMALLEST_FOLD * _N_FOLDS:
            groups.extend(losses.T)
            group_weights.extend(held_out.weights)
        elif total := held_out.weights.sum():
            groups.append(_mean_of_known(losses, held_out.weights))
            group_weights.append(total)
    by_group, weights = np.array(groups).T, np.array(group_weights)
    means = _mean_of_known(by_group, weights)
    variances = _mean_of_known((by_group - means[:, None]) ** 2, weights)
    return CrossValidated(path, means, np.sqrt(variances / max(len(groups) - 1, 1)))


def _mean_of_known(losses: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the weighted mean of each row, without its NaNs."""
    unknown = np.isnan(losses)
    if not unknown.any():
        return losses @ weights / float(weights.sum())
    with np.errstate(invalid="ignore"):
        means: FloatArray = np.where(unknown, 0.0, losses) @ weights / (~unknown @ weights)
    return means


def _losses(held_out: Problem, path: Path, lambdas: FloatArray) -> FloatArray:
    """Return the squared error or the deviance, by lambda and case."""
    coefficients = path.at(lambdas)
    n_links, n_cases = held_out.targets.shape
    slopes = coefficients[..., :-1].reshape(len(lambdas) * n_links, -1)
    losses = np.empty((len(lambdas), n_cases))
    width = max(_BLOCK // len(slopes), 64)
    for start in range(0, n_cases, width):
        cases = slice(start, start + width)
        links = (slopes @ held_out.predictors[path.kept, cases]).reshape(len(lambdas), n_links, -1)
        links += coefficients[..., -1:]
        losses[:, cases] = _loss(held_out.family, links, held_out.targets[:, cases])
    return losses


def _loss(family: Family, links: FloatArray, targets: FloatArray) -> FloatArray:
    if family == "gaussian":
        errors: FloatArray = links[:, 0] - targets[0]
        return errors * errors
    with np.errstate(all="ignore"):
        if family == "binomial":
            inverse = np.exp(links[:, 0] * (1 - 2 * targets[0])) + 1
        else:
            # R takes the exponentials unshifted, and leaves out a case for which they overflow or
            # all vanish. With a predictor far from 0, such as a year, that decides the lambda.
            odds = np.exp(links)
            totals = odds.sum(axis=1)
            inverse = np.where(np.isinf(totals), np.nan, totals / (odds * targets).sum(axis=1))
    bounded: FloatArray = inverse.clip(1 / (1 - _SMALLEST_PROBABILITY), 1 / _SMALLEST_PROBABILITY)
    return 2 * np.log(bounded)
