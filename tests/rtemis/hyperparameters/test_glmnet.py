import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rconformal import r
from rconformal.rtemis import (
    RtemisDataError,
    RtemisLengthError,
    RtemisMissingData,
    RtemisTypeError,
    RtemisUnsupportedError,
    RtemisValueError,
    conformal,
    features,
    predict,
    setup_GLMNET,
    train,
    tune_over,
)


def make_data(n_classes=0, n=90):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["a", "b", "c"])
    data["site"] = r.factor(rng.choice(["east", "north", "west"], n))
    outcome = data["a"] + 3 * (data["site"] == "west") + rng.normal(size=n)
    return data.assign(
        y=pd.qcut(outcome, n_classes, list("pqrs")[:n_classes]) if n_classes else outcome
    )


def fit(data, **settings):
    return train(data, hyperparameters=setup_GLMNET(**{"lambda_": 0.02, **settings}), verbosity=0)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_levels_are_matched_by_label(n_classes):
    data = make_data(n_classes)
    model, new = fit(data), features(data)
    reordered = new.assign(site=new["site"].cat.reorder_categories(["west", "east", "north"]))
    np.testing.assert_array_equal(predict(model, reordered), predict(model, new))


def test_missing_predictors_are_refused_and_never_dropped():
    data = make_data()
    model, data = fit(data.tail(60)), data.head(30)
    gapped = data.assign(a=data["a"].mask(data.index == 0))
    with pytest.raises(RtemisMissingData):
        conformal(model, features(gapped), calibration=data, verbosity=0)
    with pytest.raises(RtemisMissingData):
        conformal(model, features(data), calibration=gapped, verbosity=0)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_a_row_gets_the_same_bits_alone_and_after_pickling(n_classes):
    data = make_data(n_classes)
    model, new = fit(data), features(data).head(20)
    copy = pickle.loads(pickle.dumps(model))
    singly = np.concatenate([predict(copy, new.iloc[[i]]) for i in range(len(new))])
    np.testing.assert_array_equal(singly, predict(model, new))


def test_a_class_without_cases_has_probability_zero():
    data = make_data(3)
    padded = data.assign(y=data["y"].cat.set_categories(["p", "none", "q", "r"]))
    found = predict(fit(padded), features(data))
    assert (found.pop("none") == 0).all()
    np.testing.assert_array_equal(found, predict(fit(data), features(data)))


def test_tuning_alpha_keeps_the_given_lambda():
    data = make_data()
    model = fit(data, alpha=tune_over(0.1, 0.9), lambda_=0.5)
    alone = fit(data, alpha=model.hyperparameters.alpha, lambda_=0.5)
    np.testing.assert_array_equal(predict(model, features(data)), predict(alone, features(data)))


@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_far_out_row_gets_finite_probabilities(n_classes):
    data = make_data(n_classes)
    far = features(data).head(2).assign(a=[-1e6, 1e6])
    assert predict(fit(data), far).iloc[:, -1].tolist() == [0, 1]


@pytest.mark.parametrize("column", ["b", "y"])
def test_values_whose_squares_overflow_are_refused(column):
    data = make_data()
    data.loc[3, column] = -1e200
    with pytest.raises(
        RtemisDataError, match="'b' reaches" if column == "b" else "outcome reaches"
    ):
        fit(data)


def test_predictors_that_are_all_constant_are_refused():
    with pytest.raises(RtemisDataError, match="a predictor that varies"):
        fit(make_data().drop(columns="site").assign(a=1.0, b=0.1, c=0.0))


def test_tuning_with_nothing_to_penalise_gives_least_squares():
    data = make_data()[["a", "b", "y"]].assign(b=1.0)
    model = fit(data, lambda_=None, penalty_factor=[0, 1])
    line = np.polyval(np.polyfit(data["a"], data["y"], 1), data["a"])
    np.testing.assert_allclose(predict(model, features(data)), line)


def test_coefficients_are_named_and_give_the_predictions():
    data = make_data()
    model = fit(data)
    matrix = pd.get_dummies(features(data), prefix_sep="", drop_first=True, dtype=float)
    matrix.insert(0, "(Intercept)", 1.0)
    np.testing.assert_allclose(matrix @ model.model.coefficients, predict(model, features(data)))
    assert fit(make_data(3)).model.coefficients.shape == (6, 3)


def test_slopes_that_do_not_fit_the_predictors_are_refused():
    learner = fit(make_data()).model
    with pytest.raises(ValueError, match="do not fit"):
        replace(learner, beta=learner.beta[:, 1:])


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"alpha": 1.5}, RtemisValueError),
        ({"lambda_": -1}, RtemisValueError),
        ({"lambda_": []}, RtemisLengthError),
        ({"lambda_": tune_over(0.1, 0.2)}, RtemisTypeError),
        ({"penalty_factor": [1, np.nan]}, RtemisValueError),
        ({"which_lambda_cv": "min"}, RtemisValueError),
        ({"family": "poisson"}, RtemisUnsupportedError),
    ],
)
def test_a_bad_setting_is_named(settings, error):
    with pytest.raises(error, match=f"`{next(iter(settings))}`"):
        setup_GLMNET(**settings)


@pytest.mark.parametrize(("n_classes", "family"), [(0, "binomial"), (2, "gaussian")])
def test_the_family_must_suit_the_outcome(n_classes, family):
    with pytest.raises(RtemisUnsupportedError, match="`family`"):
        fit(make_data(n_classes), family=family)


@pytest.mark.parametrize("n_rows", range(50, 60))
def test_a_null_model_under_ifw_gives_exactly_one_half(n_rows):
    # A last bit would decide the predicted class, and the order of the classes in APS.
    rows = np.arange(n_rows)
    dat = pd.DataFrame({"a": rows, "b": rows % 5, "y": pd.Categorical(rows % 3 == 0)})
    model = train(dat, hyperparameters=setup_GLMNET(lambda_=5), verbosity=0)
    assert (model.predict(dat[["a", "b"]]).to_numpy() == 0.5).all()
