"""The elastic net as a learner: from a task to coefficients, and from those to predictions."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, read_only
from rconformal._errors import DataValueError
from rconformal._learners.glmnet.cross_validation import cross_validate
from rconformal._learners.glmnet.path import fit_at
from rconformal._learners.glmnet.problem import Family, Problem
from rconformal._learners.linear.design import Design
from rconformal._learners.linear.predictor import linear_predictor
from rconformal._learners.protocol import Task
from rconformal._learners.table import Table

# Beyond this, a sum of squares may overflow.
_LARGEST_VALUE = 1e140
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class FittedGLMNET:
    """An elastic net at one lambda.

    Attributes
    ----------
    a0, beta
        As in R, the intercepts and slopes: one and 1 x p, or for a multinomial fit one and a row
        for each class. A class without training cases has an intercept of minus infinity.
    lambda_min
        If cross-validation ran, the lambda of least loss. ``lambda_`` is then R's ``lambda.1se``.
    """

    predicts_missing: ClassVar[bool] = False

    design: Design
    family: Family
    a0: FloatArray
    beta: FloatArray
    lambda_: float
    lambda_min: float | None = None

    def __post_init__(self) -> None:
        if self.beta.shape != (*self.a0.shape, self.design.width):
            raise ValueError(f"Slopes of shape {self.beta.shape} do not fit the model matrix.")

    @classmethod
    def fit(
        cls,
        task: Task,
        *,
        family: Family,
        lambda_: float | None,
        n_lambdas: int,
        alpha: float,
        penalty_factor: tuple[float, ...],
        standardize: bool,
        intercept: bool,
    ) -> Self:
        """Fit at ``lambda_``, or without one at the lambda that cross-validation chooses."""
        design = Design.of(task.features, drop_unused=False)
        targets, present = _targets(task, family)
        problem = Problem(
            family=family,
            predictors=_predictors(task, design),
            targets=targets[present],
            weights=np.ones(len(task.outcome)) if task.weights is None else task.weights,
            penalty_factor=np.array(penalty_factor),
            alpha=alpha,
            standardize=standardize,
            intercept=intercept,
        )
        if lambda_ is None:
            curve = cross_validate(problem, n_lambdas, task.stream)
            path, chosen = curve.path, curve.simplest
            lambda_min = float(path.lambdas[curve.best])
        else:
            path, chosen, lambda_min = fit_at(problem, lambda_), 0, None

        solution = path.coefficients[chosen]
        if family != "gaussian" and _is_even(solution):
            solution = np.zeros_like(solution)
        a0, beta = np.full(len(targets), -np.inf), np.zeros((len(targets), design.width))
        a0[present] = solution[:, -1]
        beta[np.ix_(present, path.kept)] = solution[:, :-1]
        lambda_ = float(path.lambdas[chosen])
        return cls(design, family, read_only(a0), read_only(beta), lambda_, lambda_min)

    @property
    def coefficients(self) -> "pd.Series[float] | pd.DataFrame":
        """R's ``coef()``, by name. A multinomial fit has a column for each class, in order."""
        table = pd.DataFrame(
            np.vstack([self.a0, self.beta.T]), index=["(Intercept)", *self.design.names]
        )
        return table if self.family == "multinomial" else table[0].rename(None)

    def predict(self, features: Table) -> FloatArray:
        matrix = self.design.matrix(features)
        links = [linear_predictor(matrix, *terms) for terms in zip(self.a0, self.beta, strict=True)]
        if self.family == "gaussian":
            return links[0]
        with np.errstate(over="ignore", invalid="ignore"):
            if self.family == "binomial":
                return 1 / (1 + np.exp(-links[0]))
            # R's exponentials overflow on a far-out row, and give NaN.
            odds = np.exp(links - np.maximum.reduce(links))
            probabilities: FloatArray = odds / sum(odds)
        return probabilities[1] if len(links) == 2 else probabilities.T


def _is_even(solution: FloatArray) -> bool:
    """Tell whether only rounding keeps the classes from a tie, as in a null model under ``ifw``."""
    return not solution[:, :-1].any() and bool(np.abs(solution[:, -1]).max() < _ROUNDING)


def _predictors(task: Task, design: Design) -> FloatArray:
    """Return the model matrix by columns, once its values and the outcome's prove usable."""
    predictors = np.ascontiguousarray(design.matrix(task.features).T)
    sizes = np.maximum(predictors.max(axis=1), -predictors.min(axis=1))
    sizes = np.append(sizes, np.abs(task.outcome).max())
    if sizes.max() > _LARGEST_VALUE:
        name = [*map(repr, design.names), "the outcome"][sizes.argmax()]
        raise DataValueError(
            f"GLMNET trains on values of size {_LARGEST_VALUE:g} at most, and {name} reaches "
            f"{sizes.max():g}. Drop those rows, or rescale the column."
        )
    return predictors


def _targets(task: Task, family: Family) -> tuple[FloatArray, BoolArray]:
    """Return what each linear predictor is to fit, and which of them have any cases."""
    if family != "multinomial":
        return task.outcome[np.newaxis], np.ones(1, np.bool_)
    members = task.outcome == np.arange(task.n_classes)[:, np.newaxis]
    return members.astype(np.float64), np.asarray(members.any(axis=1))
