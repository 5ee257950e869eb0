"""The solutions against the conditions that define the optimum."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, softmax

from rconformal._learners.glmnet.path import fit_at, fit_path
from rconformal._learners.glmnet.problem import Problem

FAMILIES = ["gaussian", "binomial", "multinomial"]
# The descent stops once no step exceeds sqrt(1e-7), which leaves gradients a few such steps out.
SLACK = 2e-3


def make_problem(family, seed, n_cases=80, n_predictors=6, **options):
    rng = np.random.default_rng(seed)
    predictors = rng.normal(size=(n_predictors, n_cases))
    signal = predictors[:2].sum(axis=0) + rng.normal(size=n_cases)
    ranks = signal.argsort().argsort()
    targets = {
        "gaussian": 5 + 3 * signal[None],
        "binomial": (ranks >= n_cases // 3)[None] * 1.0,
        "multinomial": (ranks * 4 // n_cases == np.arange(4)[:, None]) * 1.0,
    }[family]
    predictors *= rng.uniform(0.5, 2, (n_predictors, 1))
    predictors += rng.uniform(-0.5, 0.5, (n_predictors, 1))
    weights, factors = rng.uniform(0.2, 2, n_cases), rng.uniform(0.5, 2, n_predictors)
    return Problem(family, predictors, targets, weights, factors, **options)


def violation(problem, lambda_, coefficients):
    """How far the subgradient of the objective in glmnet's help page is from holding zero."""
    x, weights = problem.predictors, problem.weights / problem.weights.sum()
    slopes, links = coefficients[:, :-1], coefficients[:, :-1] @ x + coefficients[:, -1:]
    unit = 1.0
    if problem.family == "gaussian":
        outcome = problem.targets[0]
        means = links
        unit = np.sqrt((outcome - problem.intercept * outcome @ weights) ** 2 @ weights)
    else:
        means = expit(links) if problem.family == "binomial" else softmax(links, axis=0)
    residuals = (problem.targets - means) * weights / unit
    deviations = x - (x @ weights)[:, None]
    scales = np.sqrt(deviations**2 @ weights) if problem.standardize else 1.0
    penalties = lambda_ / unit * problem.penalty_factor / problem.penalty_factor.mean()
    pull = residuals @ x.T / scales - (1 - problem.alpha) * penalties * slopes * scales / unit
    lasso = problem.alpha * penalties
    excess = np.where(slopes == 0, np.abs(pull) - lasso, np.abs(pull - lasso * np.sign(slopes)))
    intercepts = residuals.sum(axis=1) if problem.intercept else coefficients[:, -1]
    return max(excess.max(), np.abs(intercepts).max())


problems = st.builds(
    make_problem,
    family=st.sampled_from(FAMILIES),
    seed=st.integers(0, 10**6),
    alpha=st.sampled_from([0.0, 0.3, 0.9, 1.0]),
    standardize=st.booleans(),
    intercept=st.booleans(),
)


@given(problems, st.floats(0.002, 1))
def test_a_single_fit_is_optimal(problem, lambda_):
    assert violation(problem, lambda_, fit_at(problem, lambda_).coefficients[0]) < SLACK


@settings(max_examples=40)
@given(problems)
def test_each_fit_of_a_path_is_optimal(problem):
    path = fit_path(problem, 20)
    # The first fit is the null model, which for ridge is the solution at no finite lambda.
    for lambda_, coefficients in zip(path.lambdas[1:], path.coefficients[1:], strict=True):
        assert violation(problem, lambda_, coefficients) < SLACK


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("alpha", [0.1, 1.0])
def test_screening_loses_none_of_many_predictors(family, alpha):
    problem = make_problem(family, 1, n_cases=40, n_predictors=600, alpha=alpha)
    path = fit_path(problem, 30)
    for lambda_, coefficients in zip(path.lambdas, path.coefficients, strict=True):
        assert violation(problem, lambda_, coefficients) < SLACK


@pytest.mark.parametrize("family", FAMILIES)
def test_the_conditions_tell_one_lambda_from_another(family):
    problem = make_problem(family, 1)
    assert violation(problem, 0.1, fit_at(problem, 0.05).coefficients[0]) > 5 * SLACK


@pytest.mark.parametrize("family", FAMILIES)
def test_a_path_starts_where_the_first_predictor_enters(family):
    problem = make_problem(family, 2, alpha=0.7)
    first = fit_path(problem, 5).lambdas[0]
    assert not fit_at(problem, first * 1.001).coefficients[..., :-1].any()
    assert fit_at(problem, first * 0.999).coefficients[..., :-1].any()


@settings(max_examples=30)
@given(problems)
def test_whole_weights_act_as_repeated_cases(problem):
    counts = np.arange(80) % 3
    weighted = fit_at(replace(problem, weights=counts * 1.0), 0.02)
    repeated = replace(problem.take(np.repeat(np.arange(80), counts)), weights=np.ones(79))
    np.testing.assert_allclose(weighted.coefficients, fit_at(repeated, 0.02).coefficients, 0, 1e-9)


def test_a_predictor_that_varies_only_in_weightless_cases_stays_out():
    problem = make_problem("gaussian", 3)
    problem.predictors[2, 1:], problem.weights[0] = 0.1, 0.0
    assert fit_at(problem, 0.01).kept.tolist() == [0, 1, 3, 4, 5]


def test_the_optimum_is_found_where_newton_overshoots():
    # R gives up on these data, and returns a model whose coefficients are all zero.
    predictors = [
        [-12, -1, 1, 2, 6, -22, -2, 3, -3, 4, 1, -10, -1, 5, -7, -3],
        [0, -689, 52, -2, -1, -3, 0, 2, -2, -1, 1, 0, 2, -2, 0, -1],
    ]
    targets = (np.arange(16) < 2)[None] * 1.0
    problem = Problem("binomial", np.array(predictors, float), targets, np.ones(16), np.ones(2))
    with pytest.warns(RuntimeWarning, match="under 8 cases"):
        path = fit_at(problem, 0.01)
    assert violation(problem, 0.01, path.coefficients[0]) < SLACK


def test_a_path_is_linear_between_its_lambdas_and_flat_beyond_them():
    path = fit_path(make_problem("multinomial", 4), 6)
    (first, second, *_), known = path.lambdas, path.coefficients
    found = path.at(np.array([2 * first, 0.25 * first + 0.75 * second, 0.0]))
    np.testing.assert_allclose(found, [known[0], 0.25 * known[0] + 0.75 * known[1], known[-1]])
