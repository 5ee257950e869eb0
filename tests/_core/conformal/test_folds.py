import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rconformal._core.conformal.folds import count_below, cv_plus_bounds, sorted_within_folds


def draw_values(rng, shape, style):
    values = rng.normal(size=shape)
    return {"smooth": values, "tied": values.round(), "equal": values * 0, "wild": values**41}[
        style
    ]


styles = st.sampled_from(["smooth", "tied", "equal", "wild"])


@given(
    seed=st.integers(0, 2**32),
    n_folds=st.sampled_from([2, 3, 10, 300]),
    largest=st.sampled_from([1, 4, 200]),
    residual_style=styles,
    prediction_style=styles,
    infinite_share=st.sampled_from([0, 0, 0.3]),
    level=st.floats(0, 1),
)
def test_cv_plus_bounds_are_the_order_statistics_of_all_pairs(
    seed, n_folds, largest, residual_style, prediction_style, infinite_share, level
):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, largest + 1, n_folds)
    starts = np.concatenate([[0], sizes.cumsum()])
    residuals = np.abs(draw_values(rng, starts[-1], residual_style))
    residuals[rng.random(len(residuals)) < infinite_share] = np.inf
    predictions = draw_values(rng, (n_folds, 8), prediction_style)
    rank = max(1, round(level * len(residuals)))

    lower, upper = cv_plus_bounds(predictions, sorted_within_folds(residuals, starts), starts, rank)

    centres = predictions.repeat(sizes, axis=0).T
    assert lower.tolist() == np.sort(centres - residuals)[:, -rank].tolist()
    assert upper.tolist() == np.sort(centres + residuals)[:, rank - 1].tolist()


@given(seed=st.integers(0, 2**32), size=st.integers(1, 70), style=styles)
def test_only_scores_strictly_below_a_candidate_count(seed, size, style):
    rng = np.random.default_rng(seed)
    scores, candidates = np.sort(draw_values(rng, size, style)), draw_values(rng, (50, 3), style)
    counts = np.ones((50, 3), np.int64)
    count_below(counts, scores, candidates)
    assert (counts == 1 + (scores < candidates[..., None]).sum(axis=2)).all()
