import json

import numpy as np
import pandas as pd
import pytest

from rconformal import rtemis as rt
from tests.rtemis.samples import fitted, labels, numbers


@pytest.mark.parametrize("dat", [numbers(60), labels(60)], ids=["numbers", "labels"])
@pytest.mark.parametrize("resampler", [None, rt.setup_KFold(2, seed=1)], ids=["single", "folds"])
def test_a_summary_holds_only_what_json_can(dat, resampler):
    summary = rt.to_json(fitted(dat, outer_resampling_config=resampler))
    written = json.loads(json.dumps(summary))
    assert (written["n_features"], written["metrics_training"]["sample"]) == (3, "Training")


def test_a_wrong_call_to_calibrate_is_shown_the_right_one():
    with pytest.raises(rt.RtemisTypeError, match=r"calibrate\(x, predicted_probabilities, true"):
        rt.calibrate(fitted(labels(40)))


def test_test_outcomes_may_differ_in_storage():
    whole = numbers(20, 1).round()
    assert (
        fitted(numbers(30), dat_test=whole.astype({"y": int})).y_test.tolist()
        == whole["y"].tolist()
    )
    ordered = labels(20, 1).assign(y=lambda frame: frame["y"].cat.as_ordered())
    assert list(fitted(labels(60), dat_test=ordered).y_test) == list(ordered["y"])


def test_what_r_lets_through_without_a_meaning_is_refused():
    dat, forest = numbers(20).assign(a=pd.Categorical(["1", "2"] * 10)), rt.setup_Ranger(2)
    for outcome in (np.inf, pd.Categorical(["only"] * 20)):
        with pytest.raises(rt.RtemisDataError, match="'y'"):
            fitted(dat.assign(y=outcome), forest)
    for column, value in {"a": 1, "b": True}.items():
        with pytest.raises(rt.RtemisDataError, match=f"'{column}'"):
            fitted(dat, forest).predict(rt.features(dat).assign(**{column: value}))


def test_variants_and_abbreviations_are_refused():
    dat = numbers(20)
    with pytest.raises(rt.RtemisTypeError, match="`hyperparameters`"):
        fitted(dat, [rt.setup_CART(), rt.setup_CART(maxdepth=2)])
    model = fitted(dat, outer_resampling_config=rt.setup_KFold(2))
    with pytest.raises(rt.RtemisValueError, match="'metrics'"):
        model.predict(rt.features(dat), type="met")
