"""Linear and logistic regression, started and stopped where R's ``glm`` starts and stops."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, IntArray
from rconformal._errors import DataValueError
from rconformal._learners.linear.design import Design
from rconformal._learners.linear.least_squares import Solution, solve, solve_leaving_each_out
from rconformal._learners.linear.predictor import linear_predictor
from rconformal._learners.protocol import Task
from rconformal._learners.table import Table

_EPSILON = float(np.finfo(np.float64).eps)
_SATURATION = 30
_TOLERANCE = 1e-8
_MOST_ROUNDS = 25


@dataclass(frozen=True, eq=False)
class FittedGLM:
    """A fitted GLM. ``beta`` has the intercept first, and 0 for a column not in ``estimated``."""

    design: Design
    beta: FloatArray
    estimated: IntArray
    logistic: bool = False
    converged: bool = True
    saturated: bool = False

    @classmethod
    def fit(cls, task: Task) -> Self:
        design, matrix = _model_matrix(task.features)
        if task.n_classes:
            solution, converged, saturated = _reweight(matrix, task.outcome, task.weights)
            return cls(design, solution.coefficients, solution.kept, True, converged, saturated)
        solution = solve(matrix, task.outcome, _root(task.weights))
        return cls(design, solution.coefficients, solution.kept)

    @classmethod
    def fit_leaving_each_out(cls, task: Task) -> list[Self | None]:
        """Return the linear fit without each row, or None where it needs a fit of its own."""
        design, matrix = _model_matrix(task.features)
        whole, betas, sound = solve_leaving_each_out(matrix, task.outcome, _root(task.weights))
        if task.weights is not None:
            # A weightless row has no leverage, yet may be the only one to show a level.
            sound &= task.weights > 0
        return [
            cls(design, beta, whole.kept) if is_sound else None
            for beta, is_sound in zip(betas, sound.tolist(), strict=True)
        ]

    @property
    def predicts_missing(self) -> bool:
        # Among numbers NaN carries through the sum, which spares a search for it.
        return not any(self.design.kept)

    @property
    def coefficients(self) -> "pd.Series[float]":
        """R's ``coef()``: by name, and NaN where aliased."""
        values = np.full(len(self.beta), np.nan)
        values[self.estimated] = self.beta[self.estimated]
        return pd.Series(values, index=["(Intercept)", *self.design.names])

    def predict(self, features: Table) -> FloatArray:
        eta = linear_predictor(self.design.matrix(features), self.beta[0], self.beta[1:])
        if not self.logistic:
            return eta
        odds = _odds(eta)
        return odds / (1 + odds)


def _model_matrix(features: Table) -> tuple[Design, FloatArray]:
    for column, infinite in zip(features.columns, np.isinf(features.values).any(0), strict=True):
        if infinite:
            raise DataValueError(f"GLM cannot train on the infinite values in {column.name!r}.")
    design = Design.of(features, drop_unused=True)
    return design, design.matrix(features)


def _root(weights: FloatArray | None) -> FloatArray | None:
    return None if weights is None else np.sqrt(weights)


def _odds(eta: FloatArray) -> FloatArray:
    """Return ``exp(eta)``. Beyond 30 R jumps to fixed odds, which keeps separated fits finite."""
    odds = np.exp(np.minimum(eta, _SATURATION))
    odds[eta < -_SATURATION] = _EPSILON
    odds[eta > _SATURATION] = 1 / _EPSILON
    return odds


def _reweight(
    matrix: FloatArray, outcome: FloatArray, weights: FloatArray | None
) -> tuple[Solution, bool, bool]:
    """Fit by reweighted least squares. Say too if that converged, and if it reached 0 or 1."""
    prior = 1.0 if weights is None else weights

    def deviance(odds: FloatArray) -> float:
        mean = odds / (1 + odds)
        return -2 * float((prior * np.log(np.where(outcome == 1, mean, 1 - mean))).sum())

    start = (prior * outcome + 0.5) / (prior + 1)
    eta = np.log(start / (1 - start))
    odds = _odds(eta)
    current = deviance(odds)
    for _ in range(_MOST_ROUNDS):
        mean = odds / (1 + odds)
        slope = np.where(np.abs(eta) > _SATURATION, _EPSILON, odds / np.square(1 + odds))
        root_weights = np.sqrt(prior * np.square(slope) / (mean * (1 - mean)))
        solution = solve(matrix, eta + (outcome - mean) / slope, root_weights)
        eta = linear_predictor(matrix, solution.coefficients[0], solution.coefficients[1:])
        odds = _odds(eta)
        previous, current = current, deviance(odds)
        if converged := abs(current - previous) / (0.1 + abs(current)) < _TOLERANCE:
            break
    return solution, converged, bool(np.abs(eta).max() > _SATURATION)
