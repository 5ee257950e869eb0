"""Least squares, one lambda after another."""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError
from rconformal._jit import kernel
from rconformal._learners.glmnet.descent import (
    ACTIVE,
    MAX_PASSES,
    N_ACTIVE,
    STRONG,
    TOLERANCE,
    Descent,
    Products,
    admit,
    descend,
    prepare,
    rescore,
    start_descent,
)
from rconformal._learners.glmnet.problem import Problem, Scaled

# From this many predictors on, R screens them by the strong rule, which changes its iterates.
_SCREENED_FROM = 500
_LARGEST_GRAM = 2000


class GaussianSolver:
    """Works on an outcome of variance 1, so lambdas and coefficients are in ``unit``."""

    def __init__(self, problem: Problem, scaled: Scaled) -> None:
        outcome, weights = problem.targets[0], scaled.weights
        counted = outcome[weights > 0]
        if (counted == (counted[0] if problem.intercept else 0)).all():
            raise DataValueError(
                f"GLMNET needs an outcome that varies, but it is {counted[0]:g} in every row of "
                "this fit. Add rows with other outcomes."
            )
        centre = outcome @ weights if problem.intercept else 0.0
        self.unit = float(np.sqrt((outcome - centre) ** 2 @ weights))
        residuals = weights * (outcome - centre) / self.unit
        # The predictors are centred, so the intercept is settled from the start.
        self.descent = start_descent(scaled, problem.alpha, residuals[None], fits_intercept=False)
        self.coefficients = np.zeros((1, len(scaled.predictors)))
        self.coefficients[0, -1] = centre / self.unit
        self.explained = 0.0

        size = len(scaled.kept)
        self._screens = len(problem.predictors) >= _SCREENED_FROM
        self.descent.strong[:] = not self._screens
        with_products = not self._screens or size <= min(len(weights), _LARGEST_GRAM)
        self._products = prepare(self.descent, np.arange(size), with_products)

    def solve(self, penalty: float, previous: float) -> bool:
        """Move to the solution at ``penalty``; return whether the fit has stopped improving."""
        gain = _solve(self.descent, self._products, self.coefficients[0], penalty, previous)
        self.explained += gain
        if not self._screens:
            np.abs(self._products.gradients, out=self.descent.scores)
        return gain < 1e-5 * self.explained


@kernel
def _solve(
    descent: Descent, products: Products, coefficients: FloatArray, penalty: float, previous: float
) -> float:
    admit(descent, 2 * penalty - previous)
    gain, visit, last = 0.0, ACTIVE if descent.counts[N_ACTIVE] else STRONG, MAX_PASSES + 1
    while True:
        gain += descend(descent, products, coefficients, penalty, TOLERANCE, visit, last)[1]
        if len(products.gradients):
            for j in range(len(descent.strong)):
                if not descent.strong[j]:
                    descent.scores[j] = abs(products.gradients[j])
        else:
            rescore(descent, 0.0)
        if not admit(descent, penalty):
            return gain
        visit = STRONG
