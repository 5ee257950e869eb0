import json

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
