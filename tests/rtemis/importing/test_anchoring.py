import numpy as np

from rconformal.rtemis import features, predict
from rconformal.rtemis.importing.anchoring import anchored
from rconformal.rtemis.models.fit import Fit
from tests.rtemis.importing.answers import kept_model


def test_a_held_out_row_gets_the_very_probability_that_r_stored():
    model, frames = kept_model("glmnet-ties")
    for name, fold in model.models.items():
        _, held_out = model.outer_resampler.split(features(frames["training"]), name)
        np.testing.assert_array_equal(predict(fold, held_out), fold.predicted_prob_test)


def test_only_a_rounding_error_is_closed():
    model, frames = kept_model("glmnet-tuned-folds")
    fit, (table, _) = model.models["Fold_1"].fit, model.read_newdata(frames["new"])
    fit = Fit(fit.hyperparameters, None, fit.learner)
    ours = fit.predict(table)
    near, far = ours * (1 - 2**-52), ours * (1 - 1e-10)
    np.testing.assert_array_equal(anchored(fit, near).predict(table), near)
    np.testing.assert_array_equal(anchored(fit, far).predict(table), ours)
