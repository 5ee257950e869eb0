"""Newton's method on one linear predictor at a time, as both logistic families use it."""

import warnings
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError
from rconformal._jit import kernel
from rconformal._learners.glmnet.descent import (
    MAX_PASSES,
    N_PASSES,
    NOTHING,
    STRONG,
    TOLERANCE,
    Descent,
    descend,
    line_up,
    prepare,
    start_descent,
)
from rconformal._learners.glmnet.problem import Problem, Scaled

SMALLEST_PROBABILITY = 1e-9
# With no more weight than this left in the quadratic, every case is fitted with certainty.
SATURATED = (1 + SMALLEST_PROBABILITY) * SMALLEST_PROBABILITY * (1 - SMALLEST_PROBABILITY)
# A pass over the residuals costs about as much as the inner products with this many predictors.
_PREDICTORS_PER_PASS = 8
_LARGEST_GRAM = 1000
_FEW_CASES = 8


class Likelihood(NamedTuple):
    """The cases of a logistic fit and its state, with one row for each linear predictor."""

    targets: FloatArray
    weights: FloatArray
    tolerance: float
    coefficients: FloatArray
    links: FloatArray
    odds: FloatArray


class LogisticSolver(ABC):
    """Starts at the null model. With one linear predictor, that is the log odds of its class."""

    unit = 1.0

    def __init__(self, problem: Problem, scaled: Scaled) -> None:
        n_links, n_cases = problem.targets.shape
        shares = _null_shares(problem, scaled.weights)
        logs = np.log(shares)
        intercepts = logs[:1] - logs[1] if n_links == 1 else logs - logs.mean()
        residuals = scaled.weights * (problem.targets - shares[:n_links, None])
        self.descent = start_descent(
            scaled, problem.alpha, residuals, fits_intercept=problem.intercept
        )
        self.descent.weights[:] *= shares[0] * (1 - shares[0])
        self.coefficients = np.zeros((n_links, len(scaled.predictors)))
        self.coefficients[:, -1] = intercepts
        self.explained = 0.0
        self._null_loss = float(-shares @ logs)
        links = np.repeat(intercepts[:, None], n_cases, axis=1)
        self.likelihood = Likelihood(
            targets=problem.targets,
            weights=scaled.weights,
            tolerance=TOLERANCE * self._null_loss,
            coefficients=self.coefficients,
            links=links,
            odds=np.exp(links),
        )

    def solve(self, penalty: float, previous: float) -> bool:
        """Move to the solution at ``penalty``; return whether the fit has stopped improving."""
        loss, saturated = self._minimise(penalty, previous)
        before, self.explained = self.explained, 1 - loss / self._null_loss
        return saturated or self.explained - before < 1e-5

    @abstractmethod
    def _minimise(self, penalty: float, previous: float) -> tuple[float, bool]:
        """Return the mean log loss at the solution, and whether no case is left uncertain."""


def _null_shares(problem: Problem, weights: FloatArray) -> FloatArray:
    """Return the class probabilities of the null model. Like R, refuse a class of one case."""
    members = problem.targets
    if len(members) == 1:
        members = np.concatenate([members, 1 - members])
    shares: FloatArray = members @ weights
    sizes = sorted(map(int, members.sum(axis=1)))
    if sizes[0] < 2 or shares.min() <= SMALLEST_PROBABILITY:
        raise DataValueError(
            "GLMNET needs two cases of each class, with some weight, in every fit and every fold "
            f"that tunes lambda. The class sizes here are {sizes}. "
            "Merge or drop rare classes, or set `lambda_`."
        )
    if sizes[0] < _FEW_CASES:
        message = f"GLMNET's estimates may be unstable: a class has under {_FEW_CASES} cases."
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return shares if problem.intercept else np.full(len(shares), 1 / len(shares))


@kernel
def newton_step(
    descent: Descent, coefficients: FloatArray, penalty: float, tolerance: float
) -> float:
    """Minimise the current quadratic; return the largest weighted square of a slope's move."""
    chosen = np.empty(len(coefficients), np.int64)
    n_chosen = line_up(descent, STRONG, chosen)
    chosen = chosen[:n_chosen]

    # Stay with the residuals until their passes have cost as much as the products would.
    before = coefficients.copy()
    visit = int(np.int64(STRONG))  # A plain constant would compile `descend` a second time.
    patience = n_chosen // _PREDICTORS_PER_PASS
    if n_chosen > min(2 * len(descent.weights), _LARGEST_GRAM):
        patience = MAX_PASSES + 1
    for with_products, passes in ((False, patience), (True, MAX_PASSES + 1)):
        if passes > 1 and visit != NOTHING and descent.counts[N_PASSES] <= MAX_PASSES:
            products = prepare(descent, chosen, with_products)
            last = descent.counts[N_PASSES] + passes
            visit, _ = descend(descent, products, coefficients, penalty, tolerance, visit, last)
    largest = 0.0
    for j in chosen[: n_chosen - descent.fits_intercept]:
        largest = max(largest, descent.curvatures[j] * (coefficients[j] - before[j]) ** 2)
    return largest
