import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal._learners.linear.least_squares import solve, solve_leaving_each_out


def problem(seed, n, p):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, p)), rng.normal(size=n), rng.uniform(0.1, 2, n)


def by_svd(matrix, response, root):
    design = np.column_stack([np.ones(len(matrix)), matrix]) * root[:, None]
    return np.linalg.lstsq(design, response * root)[0]


@given(seed=st.integers(0, 2**32), n=st.sampled_from([12, 100, 20_000]), p=st.integers(1, 6))
def test_an_aliased_column_gets_no_coefficient_and_changes_no_other(seed, n, p):
    matrix, response, root = problem(seed, n, p)
    padded = np.column_stack([np.full(n, 3.0), matrix, matrix.sum(axis=1), np.zeros(n)])
    solution = solve(padded, response, root)
    intercept, *slopes = by_svd(matrix, response, root)
    assert solution.coefficients == pytest.approx([intercept, 0, *slopes, 0, 0], abs=1e-11)


@given(seed=st.integers(0, 2**32), n=st.integers(6, 20), p=st.integers(1, 4))
def test_rank_one_updates_equal_refits(seed, n, p):
    matrix, response, root = problem(seed, n, p)
    _, coefficients, sound = solve_leaving_each_out(matrix, response, root)
    assert sound.any()
    for i in np.flatnonzero(sound):
        refit = by_svd(*(np.delete(each, i, axis=0) for each in (matrix, response, root)))
        assert coefficients[i] == pytest.approx(refit, rel=1e-9, abs=1e-11)
