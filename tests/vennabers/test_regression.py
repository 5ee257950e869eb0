import pickle
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from rconformal.vennabers import cross_venn_abers_regression, predict, venn_abers_regression

ANY = st.floats(allow_nan=False, allow_infinity=False)
MODERATE = st.floats(-100, 100) | st.integers(-3, 3).map(float)


def refit(labels, scores, query, label):
    _, knot, counts = np.unique(np.append(scores, query), return_inverse=True, return_counts=True)
    means = np.bincount(knot, np.append(labels, label)) / counts
    return isotonic_regression(means, weights=counts).x[knot[-1]]


def assert_bounds_are_refits(labels, scores, m, queries):
    ranked = np.sort(labels)
    a, b = ranked[m - 1], ranked[-m]
    lower = [refit(labels.clip(a, ranked[-m - 1]), scores, x, a) for x in queries]
    upper = [refit(labels.clip(ranked[m], b), scores, x, b) for x in queries]
    result = predict(venn_abers_regression(labels, scores, m=m), queries)
    np.testing.assert_allclose(result[["lower", "upper"]].T, [lower, upper], rtol=0, atol=1e-11)


@given(
    st.lists(st.tuples(MODERATE, MODERATE), min_size=3, max_size=25), st.lists(MODERATE), st.data()
)
def test_bounds_equal_a_refit_for_each_query(rows, queries, data):
    labels, scores = np.transpose(rows)
    m = data.draw(st.integers(1, (len(rows) - 1) // 2))
    assert_bounds_are_refits(labels, scores, m, [*queries, *scores])


@pytest.mark.parametrize("noise", [0, 0.05, 3])
@pytest.mark.parametrize("m", [1, 40])
def test_bounds_equal_refits_on_larger_sets(noise, m):
    rng = np.random.default_rng(m)
    scores = rng.normal(size=1000)
    labels = scores + noise * rng.normal(size=1000)
    assert_bounds_are_refits(labels, scores, m, [*2 * rng.normal(size=50), *scores[:50]])


@given(st.lists(st.tuples(ANY, ANY), min_size=3, max_size=12), st.lists(ANY))
def test_results_stay_between_a_and_b_across_the_range_of_doubles(rows, queries):
    labels, scores = np.transpose(rows)
    fit = venn_abers_regression(labels, scores)
    result = predict(fit, [*queries, *scores]).to_numpy()
    assert ((fit.a <= result) & (result <= fit.b)).all()


@given(st.lists(ANY | st.just(sys.float_info.max), min_size=2, max_size=9))
def test_the_mean_over_folds_neither_overflows_nor_cancels(constants):
    ids = np.arange(1, len(constants) + 1)
    fit = cross_venn_abers_regression(
        np.repeat(constants, 3), np.zeros(3 * ids.size), ids.repeat(3)
    )
    mean = predict(fit, pd.DataFrame(0.0, [0], ids))["prediction"].item()
    exact = float(sum(map(Fraction, constants)) / ids.size)
    assert mean == pytest.approx(exact, rel=1e-15, abs=1e-30 * max(map(abs, constants)) + 1e-323)


def test_the_fit_keeps_the_sums_of_its_clipped_labels():
    fit = pickle.loads(pickle.dumps(venn_abers_regression([10, 14, 12, 18], [1, 1, 2, 3])))
    assert (fit.lower_clip, fit.upper_clip) == ((10, 14), (12, 18))
    assert fit.counts.tolist() == [2, 1, 1]
    assert np.diff(fit.running_lower).tolist() == [0.5, 0.25, 0.5]
    assert np.diff(fit.running_upper).tolist() == [0.75, 0.25, 1]


def test_epsilon_none_counts_as_left_out():
    assert venn_abers_regression([1, 2, 3], [1, 2, 3], epsilon=None).requested == {}


def test_a_fold_that_is_too_small_is_named():
    with pytest.raises(ValueError, match=r"^Fold ‘b’: .* at least 3 rows; got 2"):
        cross_venn_abers_regression(range(5), range(5), list("aaabb"))


def test_a_bound_over_labels_at_the_lowest_end_is_exactly_that_end():
    labels = np.r_[np.zeros(20), np.arange(1, 200) % 7]
    fit = venn_abers_regression(labels, np.arange(labels.size))
    assert not fit.lower[:21].any()
