"""An elastic net to solve, and its predictors on the scale where the penalty applies."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._errors import DataValueError

Family = Literal["gaussian", "binomial", "multinomial"]


@dataclass(frozen=True, eq=False)
class Problem:
    """The data and settings of one path.

    Attributes
    ----------
    predictors
        One contiguous row for each column of the model matrix: p x n.
    targets
        One row for each linear predictor: the outcome, or the indicator of a class.
    penalty_factor
        One for each predictor. Infinity keeps that predictor out.
    """

    family: Family
    predictors: FloatArray
    targets: FloatArray
    weights: FloatArray
    penalty_factor: FloatArray
    alpha: float = 1.0
    standardize: bool = True
    intercept: bool = True

    def take(self, rows: IntArray) -> Self:
        """Return the same problem on some of the cases."""
        return replace(
            self,
            predictors=self.predictors.take(rows, axis=1),
            targets=self.targets.take(rows, axis=1),
            weights=self.weights[rows],
        )


@dataclass(frozen=True, eq=False)
class Scaled:
    """The predictors that can enter the model, centred and scaled.

    Attributes
    ----------
    predictors
        The rows ``kept`` of the problem's, and then a row of ones for the intercept.
    weights
        These sum to 1.
    """

    predictors: FloatArray
    weights: FloatArray
    penalty_factor: FloatArray
    kept: IntArray
    centres: FloatArray
    scales: FloatArray

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """Scale by the weighted standard deviation, and centre only if there is an intercept."""
        weights = problem.weights / problem.weights.sum()
        counted = problem.predictors if weights.all() else problem.predictors[:, weights > 0]
        allowed = np.isfinite(problem.penalty_factor)
        kept = np.flatnonzero(allowed & (counted.min(axis=1) < counted.max(axis=1)))
        if not len(kept):
            raise DataValueError(
                "GLMNET needs a predictor that varies, but each is constant in the rows of this "
                "fit or has an infinite `penalty_factor`. Add predictors or rows."
            )
        # Predictors that stay out count towards the mean of the factors, an infinite one as 1.
        factors = np.where(allowed, problem.penalty_factor, 1.0)

        predictors = np.ones((len(kept) + 1, len(weights)))
        body = predictors[:-1]
        problem.predictors.take(kept, axis=0, out=body, mode="clip")
        centres = body @ weights
        deviations = np.subtract(body, centres[:, None], out=body if problem.intercept else None)
        scales = np.ones(len(kept))
        if problem.standardize:
            scales = np.sqrt(np.einsum("ji,ji,i->j", deviations, deviations, weights))
            body *= 1 / scales[:, None]
        centres *= problem.intercept
        return cls(predictors, weights, factors[kept] / factors.mean(), kept, centres, scales)

    def restore(self, coefficients: FloatArray) -> FloatArray:
        """Put coefficients, with the intercept last on the last axis, in the predictors' units."""
        coefficients[..., :-1] /= self.scales
        coefficients[..., -1] -= coefficients[..., :-1] @ self.centres
        return coefficients
