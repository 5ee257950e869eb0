"""Each method keeps its promise, on average over fresh data."""

import numpy as np
import pytest

from rconformal import rtemis as rt
from tests.rtemis.samples import fitted, labels, numbers

REPEATS = 120
ALPHA = 0.2


def simulate(make, regions, n=160):
    """Return the mean coverage of 60 new rows over the repeats, and three standard errors."""
    coverage = []
    for seed in range(REPEATS):
        rt.set_seed(seed)
        dat = make(n, seed)
        region = regions(dat[:-60], rt.features(dat[-60:]))
        coverage.append(region.covers(dat["y"][-60:]).mean())
    return np.mean(coverage), 3 * np.std(coverage, ddof=1) / np.sqrt(REPEATS)


def three_labels(n, seed):
    return labels(n, seed, ("low", "mid", "high"))


@pytest.mark.parametrize(
    ("make", "learner", "setup"),
    [
        (numbers, rt.setup_GLM(), lambda: rt.setup_SplitConformal(ALPHA)),
        (
            numbers,
            rt.setup_Ranger(num_trees=60, min_node_size=30, quantreg=True),
            lambda: rt.setup_CQR(ALPHA),
        ),
        (labels, rt.setup_GLM(), lambda: rt.setup_SplitConformal(ALPHA, "LAC")),
        (
            three_labels,
            rt.setup_Ranger(num_trees=30),
            lambda: rt.setup_SplitConformal(ALPHA, "APS"),
        ),
    ],
    ids=["split", "cqr", "lac", "aps"],
)
def test_split_methods_cover_exactly_the_rank_over_n_plus_one(make, learner, setup):
    def regions(dat, new):
        return rt.conformal(fitted(dat[:81], learner), new, dat[81:], setup(), verbosity=0)

    mean, error = simulate(make, regions)
    assert mean == pytest.approx(16 / 20, abs=error)


@pytest.mark.parametrize(
    ("make", "resampler", "score"),
    [
        (numbers, rt.setup_KFold(5), None),
        (numbers, rt.setup_LOOCV(), None),
        (labels, rt.setup_KFold(5), "APS"),
        (labels, rt.setup_KFold(5), "LAC"),
    ],
    ids=["cv+", "jackknife+", "cross-aps", "cross-lac"],
)
def test_fold_methods_cover_nearly_the_nominal_share(make, resampler, score):
    def regions(dat, new):
        model = fitted(dat, outer_resampling_config=resampler)
        return rt.conformal(model, new, config=rt.setup_CVPlus(ALPHA, score), verbosity=0)

    mean, error = simulate(make, regions)
    assert 1 - ALPHA - error < mean < 1 - ALPHA + 2 * error


def test_a_calibrated_forest_covers_with_its_stored_test_split_where_r_falls_short():
    as_in_r = []

    def regions(dat, new):
        model = fitted(dat[:101], rt.setup_Ranger(num_trees=30), dat_test=dat[101:])
        calibrated = rt.calibrate(
            model, model.predicted_prob_training, model.y_training, verbosity=0
        )
        config = rt.setup_SplitConformal(0.1, "LAC")
        region = rt.conformal(calibrated, new, config=config, verbosity=0)
        # R cuts the calibrated probabilities at the threshold of the uncalibrated ones.
        threshold = rt.conformalize(model, config=config, verbosity=0).q
        truth = labels(220, len(as_in_r))["y"].cat.codes[-60:]
        as_in_r.append(np.mean(1 - region.probabilities[np.arange(60), truth] <= threshold))
        return region

    mean, error = simulate(labels, regions, n=220)
    assert mean > 0.9 - error
    assert np.mean(as_in_r) < 0.85
