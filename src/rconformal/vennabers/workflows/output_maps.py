"""The postprocessing maps, which adjust a model's output before Venn-Abers calibrates it.

Classes are positions in level order, and probabilities have a column for each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logit, softmax
from sklearn.isotonic import IsotonicRegression

from rconformal._arrays import FloatArray
from rconformal._learners.linear.glm import FittedGLM
from rconformal._learners.linear.predictor import linear_predictor
from rconformal._learners.protocol import Task
from rconformal._learners.table import Column, Table
from rconformal.r.stream import Stream

_GRADIENT_TOLERANCE = 1e-6
_LOSS_TOLERANCE = 64 * float(np.finfo(np.float64).eps)
_MOST_ITERATIONS = 1000
# Platt's inputs are scaled down from this size on.
_LARGE_INPUT = 30


class Map(Protocol):
    """A fitted map."""

    @property
    def coefficients(self) -> FloatArray | None: ...

    def apply(self, inputs: FloatArray) -> FloatArray: ...


@dataclass(frozen=True, eq=False)
class Sigmoid:
    """Platt (1999): the second level has the probability ``expit(-(a * x + b))``."""

    coefficients: FloatArray

    @classmethod
    def fit(cls, inputs: FloatArray, classes: FloatArray) -> Self:
        n_second = classes.sum()
        n_first = len(classes) - n_second
        targets = np.where(classes == 1, (n_second + 1) / (n_second + 2), 1 / (n_first + 2))
        largest = float(np.abs(_second_column(inputs)).max())
        scale = largest if largest >= _LARGE_INPUT else 1.0
        x = _second_column(inputs) / scale
        if (x == x[0]).all():
            return cls(np.array([0.0, -logit(targets.mean())]))

        def loss_and_gradient(line: FloatArray) -> tuple[float, FloatArray]:
            log_odds = -(line[0] * x + line[1])
            misses = targets - expit(log_odds)
            loss = (np.logaddexp(0, log_odds) - targets * log_odds).sum()
            return loss, np.array([misses @ x, misses.sum()])

        start = np.array([0.0, np.log((n_first + 1) / (n_second + 1))])
        return cls(_minimise(loss_and_gradient, start, len(x)) / [scale, 1])

    def apply(self, inputs: FloatArray) -> FloatArray:
        slope, intercept = self.coefficients
        return _both_classes(expit(-(slope * _second_column(inputs) + intercept)))


@dataclass(frozen=True, eq=False)
class Line:
    """R's ``glm`` on the predicted number, or on the first of two classes' probabilities."""

    glm: FittedGLM

    @classmethod
    def fit(cls, inputs: FloatArray, truth: FloatArray) -> Self:
        n_classes = 0 if inputs.ndim == 1 else 2
        glm = FittedGLM.fit(Task(_first_column(inputs), truth, n_classes, Stream.seeded(0)))
        _require_rank(len(glm.estimated), 2)
        _require_convergence(glm.converged, glm.beta)
        return cls(glm)

    @property
    def coefficients(self) -> FloatArray:
        return self.glm.beta

    def apply(self, inputs: FloatArray) -> FloatArray:
        fitted = self.glm.predict(_first_column(inputs))
        return _both_classes(fitted) if self.glm.logistic else fitted


@dataclass(frozen=True, eq=False)
class Multinomial:
    """Multinomial regression on all probabilities but the last.

    ``coefficients`` has a row for each class after the first, and starts with the intercept.
    """

    coefficients: FloatArray

    @classmethod
    def fit(cls, inputs: FloatArray, classes: FloatArray) -> Self:
        n_rows, n_classes = inputs.shape
        design = np.column_stack([np.ones(n_rows), inputs[:, :-1]])
        _require_rank(int(np.linalg.matrix_rank(design)), n_classes)
        # Probabilities are strongly correlated; the optimiser needs far fewer steps in this basis.
        basis, triangle = np.linalg.qr(design)
        truth = classes[:, np.newaxis] == np.arange(n_classes)

        def loss_and_gradient(flat: FloatArray) -> tuple[float, FloatArray]:
            logits = np.pad(basis @ flat.reshape(n_classes, -1), ((0, 0), (1, 0)))
            logs = log_softmax(logits, axis=1)
            return -logs[truth].sum(), (basis.T @ (np.exp(logs) - truth)[:, 1:]).ravel()

        flat = _minimise(loss_and_gradient, np.zeros(n_classes * (n_classes - 1)), n_rows)
        return cls(np.linalg.solve(triangle, flat.reshape(n_classes, -1)).T)

    def apply(self, inputs: FloatArray) -> FloatArray:
        free = np.asfortranarray(inputs[:, :-1])
        logits = [linear_predictor(free, row[0], row[1:]) for row in self.coefficients]
        return np.asarray(softmax(np.column_stack([np.zeros(len(inputs)), *logits]), axis=1))


@dataclass(frozen=True, eq=False)
class Isotonic:
    """An isotonic fit, linear between its knots and flat beyond them."""

    knots: FloatArray
    values: FloatArray
    coefficients: None = None

    @classmethod
    def fit(cls, inputs: FloatArray, truth: FloatArray) -> Self:
        fitted = IsotonicRegression().fit(inputs, truth)
        return cls(fitted.X_thresholds_, fitted.y_thresholds_)

    def apply(self, inputs: FloatArray) -> FloatArray:
        return np.interp(inputs, self.knots, self.values)


FITTERS: dict[str, Callable[[FloatArray, FloatArray], Map]] = {
    "sigmoid": Sigmoid.fit,
    "tailor_logistic": Line.fit,
    "tailor_multinomial": Multinomial.fit,
    "tailor_linear": Line.fit,
    "isotonic_numeric": Isotonic.fit,
}


def _both_classes(second: FloatArray) -> FloatArray:
    return np.column_stack([1 - second, second])


def _second_column(inputs: FloatArray) -> FloatArray:
    return inputs if inputs.ndim == 1 else inputs[:, 1]


def _first_column(inputs: FloatArray) -> Table:
    column = inputs if inputs.ndim == 1 else np.ascontiguousarray(inputs[:, 0])
    return Table(column[:, np.newaxis], (Column("output"),))


def _minimise(
    loss_and_gradient: Callable[[FloatArray], tuple[float, FloatArray]],
    start: FloatArray,
    n_rows: int,
) -> FloatArray:
    options = {"gtol": _GRADIENT_TOLERANCE, "ftol": _LOSS_TOLERANCE, "maxiter": _MOST_ITERATIONS}
    result: Any = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    # The line search also gives up at the optimum, where no step lowers the loss in doubles.
    stationary = np.abs(result.jac).max() <= _GRADIENT_TOLERANCE * n_rows
    _require_convergence(result.success or stationary, result.x)
    return np.asarray(result.x)


def _require_rank(rank: int, needed: int) -> None:
    if rank < needed:
        raise ValueError(
            "The model's outputs on the P rows are constant or collinear, so the map is not "
            f"determined (rank {rank} of {needed}). Use another model or `postprocessing` method."
        )


def _require_convergence(converged: bool, coefficients: FloatArray) -> None:
    if not (converged and np.isfinite(coefficients).all()):
        raise ValueError(
            "The map did not converge on the P rows, as happens when the model separates their "
            "classes. Give P more rows, or use another `postprocessing` method."
        )
