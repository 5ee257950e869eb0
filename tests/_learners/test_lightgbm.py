import pickle
import sys

import numpy as np
import pandas as pd
import pytest

from rconformal import rtemis as rt


def simulated(n_rows):
    values = np.random.default_rng(0).normal(size=(n_rows, 4))
    values[:, 3] += 100 + values[:, 0] * values[:, 1]
    return pd.DataFrame(values, columns=["a b", 'c"{,', "é:", "y"])


def predictions(data, hyperparameters, **arguments):
    model = rt.train(data, hyperparameters=hyperparameters, verbosity=0, **arguments)
    return rt.predict(model, rt.features(data))


@pytest.mark.parametrize("options", [{"bagging_fraction": 0.7}, {"data_sample_strategy": "goss"}])
def test_the_thread_count_changes_nothing(options):
    settings = rt.setup_LightGBM(force_nrounds=4, learning_rate=0.9, **options)
    one, two = (
        predictions(simulated(17_000), settings, execution_config=rt.setup_SerialExecution(threads))
        for threads in (1, 2)
    )
    assert np.array_equal(one, two)


def test_a_pickled_model_predicts_the_same_bits_row_by_row():
    data = simulated(200)
    model = rt.train(data, hyperparameters=rt.setup_LightRF(nrounds=5), verbosity=0)
    together = rt.predict(model, rt.features(data))
    copy = pickle.loads(pickle.dumps(model))
    assert [rt.predict(copy, rt.features(data[i : i + 1]))[0] for i in range(5)] == [*together[:5]]


def test_boosting_as_a_forest_keeps_its_mean_when_no_tree_can_split():
    data = simulated(50)
    settings = rt.setup_LightGBM(force_nrounds=5, boosting="rf", bagging_fraction=0.5)
    assert predictions(data, settings) == pytest.approx(np.full(50, data["y"].mean()))


def test_interaction_constraints_take_lightgbms_text():
    data = simulated(400)
    free, additive = (
        predictions(data, rt.setup_LightGBM(force_nrounds=40, learning_rate=0.3, **options))
        for options in ({}, {"interaction_constraints": "[0],[1],[2]"})
    )
    assert np.var(additive - data["y"]) > 1.3 * np.var(free - data["y"])


def test_a_classifier_needs_an_objective_that_gives_probabilities():
    data = simulated(60).assign(y=pd.Categorical(["no", "yes"] * 30))
    with pytest.raises(rt.RtemisValueError, match=r"`objective` must be one of 'binary'"):
        predictions(data, rt.setup_LightRF(objective="huber"))


@pytest.mark.parametrize("name", ["objective", "interaction_constraints"])
def test_text_options_cannot_carry_other_parameters(name):
    with pytest.raises(rt.RtemisValueError, match=name):
        rt.setup_LightGBM(**{name: "huber num_leaves=2"})


@pytest.mark.parametrize("name", ["num_leafs", "nrounds", "num_threads"])
def test_an_option_that_r_lacks_is_a_type_error(name):
    with pytest.raises(TypeError, match=name):
        rt.setup_LightGBM(**{name: 3})


def test_lightgbms_own_complaint_is_passed_on():
    with pytest.raises(rt.RtemisRuntimeError, match="Unknown objective"):
        predictions(simulated(60), rt.setup_LightRF(objective="hubert"))


def test_without_the_package_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(ModuleNotFoundError, match="pip install lightgbm"):
        predictions(simulated(60), rt.setup_LightGBM())
