import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from rconformal._core.isotonic import event_diagram, isotonic_fit, pool
from rconformal._core.ordering import ascending_order


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False))
    | st.lists(st.integers(-20, 20).map(lambda i: (1 + abs(i) * 2**-52) * np.sign(i)))
)
def test_the_order_sorts_scores_that_differ_only_in_their_last_bits_too(values):
    scores = np.array(values, float)
    order = ascending_order(scores)
    assert sorted(order) == list(range(scores.size))
    assert scores[order].tolist() == sorted(values)


def test_tied_scores_are_weighted_by_their_rows():
    diagram = event_diagram(np.array([0, 0.25, 0.25, 0.5, 0.75]), np.array([0, 0, 1, 0, 1]) == 1)
    assert isotonic_fit(diagram.rows, diagram.totals).tolist() == [0, 1 / 3, 1 / 3, 1]


@given(st.integers(0, 2**32), st.integers(1, 600), st.sampled_from([0, 0.01, 1]), st.booleans())
def test_the_fit_is_scipy_s(seed, n, noise, rising):
    rng = np.random.default_rng(seed)
    scores = np.sort(rng.normal(size=n).round(2))
    labels = (scores if rising else np.sin(3 * scores)) + noise * rng.normal(size=n)
    knots, knot, counts = np.unique(scores, return_inverse=True, return_counts=True)
    expected = isotonic_regression(np.bincount(knot, labels) / counts, weights=counts).x
    diagram = pool(scores, labels)
    np.testing.assert_array_equal(diagram.knots, knots)
    np.testing.assert_allclose(isotonic_fit(diagram.rows, diagram.totals), expected, atol=1e-11)
