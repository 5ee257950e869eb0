import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes

from rconformal import rtemis as rt

DIABETES = load_diabetes(as_frame=True).frame.iloc[:90, [2, 3, 8, 10]]


def tuned(hyperparameters, data=DIABETES, **search):
    config = rt.setup_GridSearch(**{"resampler_config": rt.setup_KFold(3, seed=2)} | search)
    return rt.train(data, hyperparameters=hyperparameters, tuner_config=config, verbosity=0)


def test_the_scores_are_those_of_training_each_candidate_by_hand():
    model = tuned(rt.setup_CART(maxdepth=rt.tune_over(1, 2, 6)))
    folds = rt.resample(DIABETES, rt.setup_KFold(3, seed=2))

    def error(depth, fold):
        training, held_out = folds.split(DIABETES, fold)
        fit = rt.train(training, hyperparameters=rt.setup_CART(maxdepth=depth), verbosity=0)
        return np.mean((rt.predict(fit, rt.features(held_out)) - held_out["target"]) ** 2)

    errors = [np.mean([error(depth, fold) for fold in range(3)]) for depth in (1, 2, 6)]
    assert model.tuner.tuning_results["validation"]["mse"].tolist() == pytest.approx(errors)
    assert model.hyperparameters.maxdepth == (1, 2, 6)[np.argmin(errors)]


@given(*[st.lists(st.integers(1, 4), min_size=2, max_size=5)] * 2)
def test_the_grid_holds_each_distinct_combination_once_with_the_first_setting_fastest(deep, wide):
    grid = rt.setup_CART(maxdepth=rt.tune_over(deep), minbucket=rt.tune_over(wide)).grid()
    expected = dict.fromkeys((a, b) for b, a in itertools.product(wide, deep))
    assert [(row["maxdepth"], row["minbucket"]) for row in grid] == list(expected)


def test_none_is_a_candidate_like_any_other():
    model = tuned(rt.setup_CART(prune_cp=rt.tune_over(None, 0.5)))
    assert model.tuner.grid["prune_cp"] == (None, 0.5)


def test_a_fixed_lambda_survives_a_search_of_alpha():
    model = tuned(rt.setup_GLMNET(alpha=rt.tune_over(0.1, 1), lambda_=2.5))
    assert list(model.tuner.best_hyperparameters) == ["alpha"]
    assert model.hyperparameters["lambda"] == 2.5


def test_leave_one_out_can_be_the_inner_resampler():
    settings = rt.setup_CART(maxdepth=rt.tune_over(1, 2))
    model = tuned(settings, DIABETES[:12], resampler_config=rt.setup_LOOCV())
    assert model.tuner.resampler_config.n_resamples == 12
    assert np.isfinite(model.tuner.validation_scores["mse"]).all()


def test_custom_rows_can_be_the_inner_resamples():
    settings = rt.setup_CART(maxdepth=rt.tune_over(1, 2))
    model = tuned(settings, DIABETES[:40], resampler_config=rt.setup_Custom([range(30)]))
    stump = rt.setup_CART(maxdepth=1)
    alone = rt.train(DIABETES[:30], dat_test=DIABETES[30:40], hyperparameters=stump, verbosity=0)
    assert model.tuner.validation_scores["mse"][0] == alone.metrics_test.mse


def test_a_candidate_that_fails_is_named_and_cannot_win():
    # LightGBM refuses a tree of one leaf.
    settings = rt.setup_LightGBM(max_nrounds=3, num_leaves=rt.tune_over(1, 2))
    with pytest.warns(RuntimeWarning, match=r"Combination 1 \(num_leaves=1\) on Fold_1 failed"):
        model = tuned(settings)
    assert model.hyperparameters.num_leaves == 2
    assert model.tuner.tuning_results["validation"]["mse"].isna().tolist() == [True, False]


def test_a_metric_of_the_other_kind_of_outcome_is_refused():
    with pytest.raises(rt.RtemisValueError, match=r"'mae', 'mse', 'rmse', 'rsq'; got 'auc'"):
        tuned(rt.setup_CART(maxdepth=rt.tune_over(1, 2)), metric="auc")


def test_other_aggregates_are_refused():
    with pytest.raises(rt.RtemisUnsupportedError, match="'median'"):
        rt.setup_GridSearch(metrics_aggregate_fn="var")


def test_a_grid_past_the_limit_is_refused():
    many = rt.tune_over(range(1, 2000))
    with pytest.raises(rt.RtemisRangeError, match="1,000,000"):
        tuned(rt.setup_CART(minsplit=many, minbucket=many))


def test_a_list_of_values_points_to_tune_over():
    with pytest.raises(rt.RtemisTypeError, match=r"maxdepth=tune_over"):
        rt.setup_CART(maxdepth=[2, 3])


def test_a_tuner_survives_pickling():
    tuner = tuned(rt.setup_CART(maxdepth=rt.tune_over(1, 2))).tuner
    assert repr(pickle.loads(pickle.dumps(tuner))) == repr(tuner)
