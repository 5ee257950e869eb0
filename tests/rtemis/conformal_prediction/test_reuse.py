from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from rconformal import rtemis as rt
from tests.rtemis.samples import fitted, labels, numbers


@pytest.mark.parametrize("learner", [rt.setup_GLM(), Ridge()])
def test_r_s_negative_indexing_written_literally_is_caught(learner):
    dat = numbers(2000)
    training = rt.resample(dat, rt.setup_StratSub(1, seed=1))[0]
    with pytest.raises(rt.RtemisInputError, match=r"are training rows.*Resampler\.split"):
        rt.conformalize(fitted(dat.iloc[training], learner), dat.iloc[-training])


def test_the_limit_is_half_of_the_rows_however_they_are_spread():
    seen, fresh = numbers(3000), numbers(3000, 1)
    model = fitted(seen)
    alternating = pd.concat([seen, fresh]).sort_index(kind="stable")
    assert rt.conformalize(model, alternating, verbosity=0).n_calibration == 6000
    with pytest.raises(rt.RtemisInputError, match="3000 of the 5999"):
        rt.conformalize(model, alternating[:-1])


def test_fresh_rows_of_discrete_data_may_equal_training_rows():
    def coarse(seed):
        return np.sign(numbers(300, seed))

    model = fitted(coarse(0))
    assert rt.conformalize(model, coarse(1), verbosity=0).n_calibration == 300
    with pytest.raises(rt.RtemisInputError, match="training rows"):
        rt.conformalize(model, coarse(0)[::-1])


def test_training_rows_are_recognised_without_a_removed_identifier():
    dat = numbers(40)
    config = rt.setup_SupervisedPreprocessor(remove_features="id")
    model = fitted(rt.set_outcome(dat.assign(id=range(40)), "y"), preprocessor_config=config)
    with pytest.raises(rt.RtemisInputError, match="training rows"):
        rt.conformalize(model, dat)


def as_from_r(model):
    """Forget the rows, and blur the last digits of the predictions, as R's file does."""
    samples = {
        name: replace(sample, predicted=sample.predicted * (1 + 1e-13), row_hashes=None)
        for name, sample in model.samples.items()
    }
    return replace(model, samples=samples)


@pytest.mark.parametrize("config", [rt.setup_SplitConformal(seed=1), rt.setup_CQR()])
def test_training_rows_are_recognised_by_their_predictions_alone(config):
    seen, fresh = numbers(80), numbers(80, 1)
    model = as_from_r(fitted(seen, rt.setup_Ranger(num_trees=5, quantreg=True, seed=1)))
    assert rt.conformalize(model, fresh, config, verbosity=0).n_calibration == 80
    with pytest.raises(rt.RtemisInputError, match="30 of the 40"):
        rt.conformalize(model, pd.concat([seen[50:], fresh[:10]]), config)


def test_a_stumps_few_predictions_are_no_sign_of_reuse():
    seen = labels(80)
    model = as_from_r(fitted(seen, rt.setup_CART(maxdepth=1)))
    assert rt.conformalize(model, labels(80, 1), verbosity=0).n_calibration == 80
    with pytest.raises(rt.RtemisInputError, match="training rows"):
        rt.conformalize(model, seen)


def test_a_calibrators_rows_are_recognised_by_its_own_fit_alone():
    model, used = fitted(labels(80)), labels(60, 1)
    calibrated = rt.calibrate(model, model.predict(rt.features(used)), used["y"], verbosity=0)
    calibrated = replace(calibrated, calibration_rows=None)
    assert rt.conformalize(calibrated, labels(60, 2), verbosity=0).n_calibration == 60
    with pytest.raises(rt.RtemisInputError, match="calibrator was fitted"):
        rt.conformalize(calibrated, used[::-1])
