import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from rconformal.vennabers import (
    VennAbersClassifier,
    VennAbersRegressor,
    calibrate_workflow,
    calibrated_workflow,
    fit,
    predict,
    venn_abers_details,
    venn_abers_tuning,
)

MODEL = GridSearchCV(None, {"workflow__C": [1]})
CALIBRATION = {
    "strategy": "two_stage",
    "calibration": GridSearchCV(None, {"loss": ["log"]}),
    "selection_prop": 0.3,
}
HOLDOUT = {"method": "tailor_logistic", "strategy": "holdout", "prop": 0.3}
PLAN = ([0], [1])


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"v": 5}, "v"),
        ({"method": "cross", "calibration_prop": 0.2}, "calibration_prop"),
        ({"calibration_size": 10, "calibration_prop": 0.2}, "calibration_prop"),
        ({"method": "cross", "training_size": 10}, "training_size"),
        ({"splits": PLAN, "calibration_size": 10}, "calibration_size"),
        ({"splits": PLAN, "calibration_prop": 0.2}, "calibration_prop"),
        ({"splits": PLAN, "strata": None}, "strata"),
        ({"splits": KFold(), "method": "cross", "v": 5}, "v"),
        ({"classification": "ovo", "event_level": "first"}, "event_level"),
        ({"model_training": "shared"}, "model_training"),
        ({"m": None}, "m"),
        ({"epsilon": 0.1}, "epsilon"),
    ],
)
def test_an_option_that_does_not_apply_is_refused_even_at_its_default(options, name):
    with pytest.raises(ValueError, match=f"`{name}` does not apply"):
        calibrated_workflow(LogisticRegression(), **options)


@pytest.mark.parametrize(
    "options",
    [
        {"classification": "binary"},
        {"event_level": "first"},
        {"precision": None},
        {"loss": "log"},
        {"model_training": "shared"},
    ],
)
def test_regression_refuses_the_options_for_classes(options):
    with pytest.raises(ValueError, match="does not apply to regression"):
        calibrated_workflow(Ridge(), **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "Cross"}, "`method` must be one of"),
        ({"method": None}, "`method` must be one of"),
        ({"outcome": ["a", "b"]}, "`outcome` must be the name of one column"),
        ({"outcome": "y", "predictors": ["y"]}, "must not include the outcome"),
        ({"predictors": ["a", "a"]}, "'a' occurs twice"),
        ({"predictors": []}, "one or more column names"),
        ({"calibration_prop": 1}, "`calibration_prop` must be one number"),
        ({"training_size": 1.5}, "`training_size` must be a share"),
        ({"training_size": np.inf}, "`training_size` must be a share"),
        ({"calibration_size": True}, "`calibration_size` must be a share"),
        ({"training_size": 0.7, "calibration_size": 0.4}, "sum to at most 1"),
        ({"method": "cross", "v": 1}, "`v` must be one whole number"),
        ({"strata": "two"}, "`strata` must be None"),
        ({"seed": 2**31}, "`seed` must be"),
        ({"n_jobs": 0}, "`n_jobs` must be"),
        ({"splits": 5}, "`splits` must be a scikit-learn splitter"),
        ({"splits": KFold().split(range(9))}, "Wrap a generator"),
        ({"schema": {}}, "`schema` must come from"),
        ({"classification": "ovr", "model_training": "pairwise"}, 'needs `classification="ovo"`'),
        ({"classification": "ovo", "model_training": "pairwise", "splits": PLAN}, "by pair id"),
        ({"postprocessing": "sigmoid"}, "must be a dict"),
        ({"postprocessing": HOLDOUT | {"share": 0.3}}, "takes only"),
        ({"postprocessing": HOLDOUT | {"method": "tailor_linear"}}, "must be one of"),
        ({"postprocessing": HOLDOUT | {"method": "sigmoid"}}, "sigmoid_input"),
        ({"postprocessing": HOLDOUT | {"sigmoid_input": "probability"}}, "only to 'sigmoid'"),
        ({"postprocessing": HOLDOUT | {"strategy": "ensemble"}}, "needs either 'v' or 'splits'"),
        ({"postprocessing": HOLDOUT | {"splits": PLAN}}, "no other way to split"),
        ({"tuning": {"model": MODEL}}, "strategy"),
        ({"tuning": {"strategy": "joint"}}, "needs a search"),
        ({"tuning": {"strategy": "joint", "model": {"method": "grid"}}}, "search object"),
        ({"tuning": CALIBRATION | {"joint_resamples": KFold()}}, "got 'joint_resamples'"),
        ({"tuning": CALIBRATION | {"selection_prop": None}}, "one of 'selection_prop'"),
        ({"tuning": CALIBRATION | {"calibration": None, "model": MODEL}}, "neither without it"),
        ({"tuning": CALIBRATION | {"calibration": MODEL}}, "got 'workflow__C'"),
        ({"tuning": CALIBRATION | {"model": CALIBRATION["calibration"]}}, "got 'loss'"),
        ({"tuning": CALIBRATION, "splits": PLAN}, "not positions"),
        ({"tuning": {"strategy": "joint", "model": MODEL}, "training_size": 9}, "not row counts"),
    ],
)
def test_a_wrong_option_is_refused_before_any_data_are_seen(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        calibrated_workflow(LogisticRegression(), **options)


@pytest.mark.parametrize("workflow", [None, "glm", Ridge, StandardScaler(), KMeans(), LinearSVC()])
def test_a_workflow_must_predict_numbers_or_probabilities(workflow):
    with pytest.raises(TypeError, match="`workflow` must"):
        calibrated_workflow(workflow)


def test_each_function_points_to_the_other_for_a_model_in_the_wrong_state(X, data):
    with pytest.raises(ValueError, match=r"already fitted.*`calibrate_workflow`"):
        calibrated_workflow(Ridge().fit(X, data["number"]))
    with pytest.raises(ValueError, match=r"must be fitted.*`calibrated_workflow`"):
        calibrate_workflow(Ridge(), data, "number")
    with pytest.raises(TypeError, match="`object` must come from"):
        fit(Ridge(), data)


def test_the_classes_check_again_in_fit(X, data):
    spec = calibrated_workflow(LogisticRegression(), method="cross", v=3)
    with pytest.raises(ValueError, match="`v` does not apply"):
        spec.set_params(method="inductive").fit(X, data["two"])
    with pytest.raises(TypeError, match="must be a classifier"):
        VennAbersClassifier(Ridge()).fit(X, data["two"])
    with pytest.raises(ValueError, match="`m` and `epsilon`"):
        VennAbersRegressor(Ridge(), m=1, epsilon=0.1).fit(X, data["number"])
    frozen = FrozenEstimator(Ridge().fit(X, data["number"]))
    with pytest.raises(ValueError, match="`method` does not apply to a frozen model"):
        VennAbersRegressor(frozen, method="cross").fit(X, data["number"])
    with pytest.raises(TypeError, match="sample_weight"):
        VennAbersRegressor(Ridge()).fit(X, data["number"], sample_weight=np.ones(len(X)))


def test_options_of_a_prediction_must_suit_the_fit(X, data):
    fitted = VennAbersRegressor(Ridge()).fit(X, data["number"])
    with pytest.raises(ValueError, match="`type` must be one of"):
        predict(fitted, X, "prob")
    with pytest.raises(ValueError, match="`loss` does not apply to regression"):
        venn_abers_details(fitted, X, loss="log")
    with pytest.raises(ValueError, match="fitted without `tuning`"):
        venn_abers_tuning(fitted)
