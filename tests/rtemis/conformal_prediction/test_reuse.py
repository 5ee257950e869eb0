import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from rconformal import rtemis as rt
from tests.rtemis.samples import fitted, numbers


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
