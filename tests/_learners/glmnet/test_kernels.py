"""The numerical building blocks against NumPy and brute force."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal._learners.glmnet.elementary import capped_exp, log
from rconformal._learners.glmnet.multinomial import _centre
from rconformal._learners.glmnet.sums import combine, weighted_products


@given(st.floats(allow_nan=False))
def test_exp_is_accurate_up_to_its_cap(x):
    capped = min(max(x, -250), 250)
    # Rounding the argument once moves the result by this much.
    tolerance = 2**-51 * max(1, abs(capped))
    assert capped_exp(x) == pytest.approx(math.exp(capped), rel=tolerance, abs=0)


@given(st.floats(1e-300, 1e300) | st.floats(0.25, 4))
def test_log_is_accurate(x):
    assert log(x) == pytest.approx(math.log(x), rel=1e-15, abs=0)


@pytest.mark.parametrize("n_cases", [1, 511, 513, 1100])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 8])
def test_blocked_sums_equal_plain_ones(n_cases, size):
    rng = np.random.default_rng(size)
    rows, (weights, residuals) = rng.normal(size=(9, n_cases)), rng.random((2, n_cases))
    chosen = rng.permutation(9)[:size]
    gram, gradients = np.zeros((size + 2, size + 2)), np.zeros(size)
    weighted_products(rows, chosen, weights, residuals, gram, gradients)
    np.testing.assert_allclose(gram[:-2, :-2], rows[chosen] * weights @ rows[chosen].T, 0, 1e-11)
    np.testing.assert_allclose(gradients, rows[chosen] @ residuals, 0, 1e-11)
    coefficients = np.bincount(chosen, rng.normal(size=size), 9)
    combine(rows, coefficients, weights)
    np.testing.assert_allclose(weights, coefficients @ rows, 0, 1e-13)


@given(st.lists(st.floats(-5, 5) | st.just(0.0), min_size=2, max_size=7), st.floats(0, 1))
def test_recentring_leaves_the_least_penalty(values, alpha):
    def penalty(shifts):
        left = np.subtract.outer(shifts, values)
        return ((1 - alpha) / 2 * left**2 + alpha * np.abs(left)).sum(axis=-1)

    strided = np.repeat(values, 2)[::2]
    least = penalty(np.append(np.linspace(-5, 5, 1001), values)).min()
    assert penalty(_centre(strided, alpha)) <= least + 1e-12
