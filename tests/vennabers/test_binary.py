import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal.vennabers import cross_venn_abers, predict, venn_abers

SCORES = st.floats(0, 1) | st.integers(0, 8).map(lambda eighths: eighths / 8)


def refit(events, scores, query):
    """The isotonic fit at the query after an event joins there, by the max-min formula."""
    events, scores = np.append(events, 1), np.append(scores, query)
    knots, knot = np.unique(scores, return_inverse=True)
    rows, totals = (np.append(0, np.cumsum(np.bincount(knot, w))) for w in (None, events))
    cut = knot[-1] + 1
    assert knots[cut - 1] == query
    means = (totals[cut:] - totals[:cut, None]) / (rows[cut:] - rows[:cut, None])
    return means.min(axis=1).max()


def assert_bounds_are_refits(events, scores, queries):
    result = predict(venn_abers(events, scores), queries)
    assert result["upper"].tolist() == [refit(events, scores, x) for x in queries]
    assert result["lower"].tolist() == [1 - refit(~events, -scores, -x) for x in queries]


@given(st.lists(st.tuples(st.booleans(), SCORES), min_size=1, max_size=25), st.lists(SCORES))
def test_bounds_equal_a_refit_for_each_query_to_the_bit(rows, queries):
    events, scores = map(np.array, zip(*rows, strict=True))
    assert_bounds_are_refits(events, scores, [*queries, *scores])


@pytest.mark.parametrize("slope", [-3, 0, 1, 3, 1000])
@pytest.mark.parametrize("decimals", [2, 9])
def test_bounds_equal_refits_on_larger_sets(slope, decimals):
    rng = np.random.default_rng(decimals)
    scores = rng.random(400).round(decimals)
    events = rng.random(400) < 0.5 + slope * (scores - 0.5)
    assert_bounds_are_refits(events, scores, [*rng.random(40), *scores[:40]])


def test_the_bound_that_the_true_label_selects_is_calibrated():
    # The model is badly wrong, and not even monotone. The guarantee needs only exchangeable rows.
    rng = np.random.default_rng(1)
    scores = rng.random((8000, 13))
    events = rng.random(scores.shape) < 0.5 + 0.45 * np.sin(6 * scores)
    trials = zip(events, scores, strict=True)
    lower, upper, merged = np.hstack(
        [venn_abers(y[1:], p[1:]).bounds(p[:1], "log") for y, p in trials]
    )
    truth = events[:, 0]

    def worst_z_score(forecast):
        group = (forecast * 10).astype(int)
        variance = np.bincount(group, forecast * (1 - forecast))
        return np.max(np.abs(np.bincount(group, truth - forecast)) / np.sqrt(variance + 1e-9))

    assert worst_z_score(np.where(truth, upper, lower)) < 3
    assert min(map(worst_z_score, (lower, upper, merged))) > 6


@pytest.mark.parametrize("loss", ["log", "brier"])
def test_many_folds_merge_as_defined(loss):
    rng = np.random.default_rng(2)
    scores, fold = rng.random(3000), rng.integers(1, 301, 3000)
    events = rng.random(3000) < scores
    new = pd.DataFrame(rng.random((7, 300)), columns=range(1, 301))
    own = [venn_abers(events[fold == k], scores[fold == k]).predict(new[k], loss=loss) for k in new]
    lower, upper, point = np.transpose(own, (2, 0, 1))
    high, low = np.prod(upper ** (1 / 300), axis=0), np.prod((1 - lower) ** (1 / 300), axis=0)
    result = predict(cross_venn_abers(events, scores, fold), new, loss=loss)
    expected = high / (low + high) if loss == "log" else point.mean(axis=0)
    np.testing.assert_allclose(result["probability"], expected, rtol=1e-12)


def test_extreme_scores_give_finite_probabilities():
    scores = [0, 5e-324, 1e-310, 1 - 2**-53, 1]
    result = predict(venn_abers([0, 1, 0, 1, 0], scores), [*scores, 1e-323, 0.5])
    assert result["probability"].between(0, 1, inclusive="neither").all()
    assert (result["lower"] < result["upper"]).all()


def test_a_round_number_of_events_prints_as_r_prints_a_double():
    lines = repr(venn_abers(np.ones(100_000), np.zeros(100_000))).splitlines()
    assert lines[1:3] == ["Calibration observations: 100000", "Event observations: 1e+05"]


def test_the_fit_keeps_its_pooled_data_read_only():
    scores = np.array([0.2, 0.2, 0.7])
    fit = venn_abers([1, 0, 1], scores)
    scores[:] = 0
    assert fit.knots.tolist() == [0.2, 0.7]
    assert (fit.counts.tolist(), fit.events) == ([2, 1], 2)
    with pytest.raises(ValueError, match="read-only"):
        fit.upper[0] = 0


def test_changing_a_result_changes_no_later_one():
    fit = venn_abers([0, 1], [0.2, 0.7])
    first = fit.predict(0.5)
    first.iloc[0] = -1
    first.columns.name = "changed"
    second = pickle.loads(pickle.dumps(fit)).predict(0.5)
    assert second.to_numpy().tolist() == [[0, 1, 0.5]]
    assert second.columns.name is None


def test_bounds_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match=r"K \+ 1"):
        replace(venn_abers([0, 1], [0.2, 0.7]), upper=np.ones(2))
