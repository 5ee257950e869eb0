"""Solutions along a falling sequence of lambdas, each started from the one before."""

import itertools
from dataclasses import dataclass

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._errors import RtemisRuntimeError
from rconformal._learners.glmnet.binomial import BinomialSolver
from rconformal._learners.glmnet.descent import MAX_PASSES, N_PASSES
from rconformal._learners.glmnet.gaussian import GaussianSolver
from rconformal._learners.glmnet.multinomial import MultinomialSolver
from rconformal._learners.glmnet.problem import Problem, Scaled

# R's stand-in for an infinite penalty, which leaves only the unpenalised predictors free.
_HUGE = 9.9e35
_FEWEST_LAMBDAS = 5
_MOST_EXPLAINED = 0.999
# No solution is worse than the null model, by more than rounding.
_LEAST_EXPLAINED = -1e-6

_Solver = GaussianSolver | BinomialSolver | MultinomialSolver
_SOLVERS: dict[str, type[_Solver]] = {
    "gaussian": GaussianSolver,
    "binomial": BinomialSolver,
    "multinomial": MultinomialSolver,
}


@dataclass(frozen=True, eq=False)
class Path:
    """Coefficients by lambda, linear predictor and term: those ``kept``, then the intercept."""

    lambdas: FloatArray
    coefficients: FloatArray
    kept: IntArray
    n_passes: int

    def at(self, lambdas: FloatArray) -> FloatArray:
        """Interpolate the coefficients linearly in lambda, and hold them beyond the ends."""
        steps = np.arange(len(self.lambdas))
        position = np.interp(lambdas, self.lambdas[::-1], steps[::-1])
        before, after = np.floor(position).astype(np.int64), np.ceil(position).astype(np.int64)
        share = (position - before)[:, None, None]
        return (1 - share) * self.coefficients[before] + share * self.coefficients[after]


def fit_at(problem: Problem, lambda_: float) -> Path:
    """Solve at one lambda, from the null model."""
    scaled = Scaled.of(problem)
    solver = _SOLVERS[problem.family](problem, scaled)
    penalty = min(lambda_ / solver.unit, _HUGE)
    solver.solve(penalty, 0.0)
    if _gave_up(solver) or not solver.explained > _LEAST_EXPLAINED:
        # From so far away, Newton's method can overshoot. R then fails, or returns a model that
        # is empty or worse than none. Small steps along the path get there.
        solver, first = _at_first_lambda(problem, scaled)
        steps = [step for step in first * np.geomspace(1, 1e-4, 50) if step > penalty]
        for previous, step in itertools.pairwise([*steps, penalty]):
            solver.solve(step, previous)
        _require_solution(solver)
    return _path(solver, scaled, [lambda_], [solver.coefficients])


def fit_path(problem: Problem, n_lambdas: int) -> Path:
    """Solve at lambdas evenly spaced in their logarithm, until the fit stops improving."""
    scaled = Scaled.of(problem)
    solver, penalty = _at_first_lambda(problem, scaled)
    penalties, solutions = [penalty], [solver.coefficients.copy()]
    n_predictors, n_cases = problem.predictors.shape
    ratio = (0.01 if n_cases < n_predictors else 1e-4) ** (1 / max(n_lambdas - 1, 1))
    for count in range(2, n_lambdas + 1):
        penalty, previous = penalty * ratio, penalty
        stalled = solver.solve(penalty, previous)
        if _gave_up(solver):
            break  # The solutions so far stand, and cross-validation chooses among them.
        penalties.append(penalty)
        solutions.append(solver.coefficients.copy())
        if count >= _FEWEST_LAMBDAS and (stalled or solver.explained > _MOST_EXPLAINED):
            break
    if len(penalties) < 3:  # R works out the first lambda from the next two.
        penalties[0] = _HUGE
    return _path(solver, scaled, [penalty * solver.unit for penalty in penalties], solutions)


def _at_first_lambda(problem: Problem, scaled: Scaled) -> tuple[_Solver, float]:
    """Fit the unpenalised predictors, and find the least penalty that keeps the others out."""
    solver = _SOLVERS[problem.family](problem, scaled)
    solver.solve(_HUGE, 0.0)
    _require_solution(solver)
    penalised = scaled.penalty_factor > 0
    entries = solver.descent.scores[penalised] / scaled.penalty_factor[penalised]
    # No penalty is enough for ridge, which starts where an alpha of 0.001 would.
    return solver, float(entries.max(initial=0.0)) / max(problem.alpha, 1e-3)


def _gave_up(solver: _Solver) -> bool:
    return bool(solver.descent.counts[N_PASSES] > MAX_PASSES)


def _require_solution(solver: _Solver) -> None:
    if _gave_up(solver) or not solver.explained > _LEAST_EXPLAINED:
        raise RtemisRuntimeError(
            f"GLMNET found no solution within {MAX_PASSES:,} passes over the predictors. Use a "
            "larger `lambda_`, a smaller `alpha`, or no zeros in `penalty_factor`."
        )


def _path(
    solver: _Solver, scaled: Scaled, lambdas: list[float], solutions: list[FloatArray]
) -> Path:
    coefficients = scaled.restore(np.array(solutions) * solver.unit)
    if isinstance(solver, MultinomialSolver):  # R reports intercepts that sum to zero.
        coefficients[..., -1] -= coefficients[..., -1].mean(axis=1, keepdims=True)
    return Path(np.array(lambdas), coefficients, scaled.kept, int(solver.descent.counts[N_PASSES]))
