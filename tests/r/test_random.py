import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtri

from rconformal import r
from rconformal.r.normal import _quantile


@pytest.mark.parametrize("p", [1e-17, 1e-12, 1e-10, 0.01, 0.075, 0.3, 0.93, 1 - 1e-12])
def test_the_normal_quantile_is_right_in_each_of_its_ranges(p):
    assert _quantile(p) == pytest.approx(ndtri(p), rel=1e-14)


@given(st.integers(-1000, 1000), st.integers(0, 700), st.sampled_from([r.runif, r.rnorm]))
def test_draws_do_not_depend_on_their_batches(seed, cut, draw):
    r.set_seed(seed)
    whole = draw(700)
    r.set_seed(seed)
    assert np.array_equal(whole, np.concatenate([draw(cut), draw(700 - cut)]))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=30).filter(any))
def test_weighted_sampling_exhausts_just_the_positive_weights(weights):
    r.set_seed(1)
    drawn = r.sample(len(weights), np.count_nonzero(weights), prob=weights)
    assert sorted(drawn - 1) == np.flatnonzero(weights).tolist()


def test_weights_whose_sum_overflows_are_refused():
    with pytest.raises(ValueError, match="`prob`"):
        r.sample(2, 1, prob=[1e308, 1e308])


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: r.set_seed(True), "seed"),
        (lambda: r.set_seed(2**31), "seed"),
        (lambda: r.runif(-1), "n"),
        (lambda: r.sample(3, replace="yes"), "replace"),
        (lambda: r.sample(2, prob=[1, -1]), "prob"),
    ],
)
def test_bad_arguments_are_named(call, name):
    with pytest.raises((TypeError, ValueError), match=f"`{name}`"):
        call()


def test_impossible_parameters_raise_instead_of_giving_nan():
    with pytest.raises(ValueError, match="`min`"):
        r.runif(1, 2, 1)
    with pytest.raises(ValueError, match="`sd`"):
        r.rnorm(1, sd=-1)
