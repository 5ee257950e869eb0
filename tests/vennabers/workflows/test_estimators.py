import pickle
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils import estimator_checks

from rconformal import r
from rconformal.vennabers import (
    VennAbersClassifier,
    VennAbersRegressor,
    calibrate_workflow,
    calibrated_workflow,
    cross_venn_abers,
    fit,
    plot,
    predict,
    set_seed,
    venn_abers,
    venn_abers_details,
    venn_abers_regression,
)

# A linear model's last bits change with the batch, which can move a score across a knot.
TREE = DecisionTreeClassifier(max_depth=3)


@pytest.mark.parametrize(
    "estimator",
    [
        VennAbersClassifier(TREE, seed=1),
        VennAbersClassifier(TREE, seed=1, classification="ovo", method="cross", v=2),
        VennAbersRegressor(DecisionTreeRegressor(max_depth=4), seed=1, calibration_prop=0.5),
        VennAbersRegressor(DecisionTreeRegressor(max_depth=4), seed=1, method="cross", v=2),
    ],
)
def test_scikit_learn_s_estimator_checks_pass(estimator):
    results = estimator_checks.check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40
    estimator_checks.check_dataframe_column_names_consistency("workflow", estimator)


def test_importing_vennabers_does_not_load_scikit_learn():
    code = "import sys, rconformal.vennabers as v; dir(v); sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_estimators_work_in_pipelines_searches_and_cross_validation(X, data):
    pipeline = make_pipeline(StandardScaler(), VennAbersClassifier(LogisticRegression(), seed=1))
    grid = {"vennabersclassifier__workflow__C": [1e-9, 1], "vennabersclassifier__precision": [2]}
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss", cv=2).fit(X, data["two"])
    assert search.best_params_["vennabersclassifier__workflow__C"] == 1
    spec = calibrated_workflow(Ridge(), "number", predictors=["a", "b"], seed=1)
    scores = cross_validate(spec, data, data["number"], cv=2)["test_score"]
    assert scores[0] == fit(spec, data[90:]).score(X[:90], data["number"][:90])


def test_fit_leaves_the_specification_and_the_model_unfitted(data):
    model = LogisticRegression()
    spec = calibrated_workflow(model, "two", predictors=["a", "b"], method="cross")
    fitted = fit(spec, data)
    assert not hasattr(model, "coef_")
    assert len({each.intercept_[0] for each in fitted.models_.values()}) == 5
    assert str(spec) == repr(spec) == repr(fitted)
    with pytest.raises(NotFittedError):
        predict(spec, data)


def test_a_cross_fit_is_the_manual_calibrator_on_each_fold_s_own_model(X, data):
    fitted = VennAbersClassifier(GaussianNB(), method="cross", v=3, precision=2).fit(X, data["two"])
    scores, ids, new = np.empty(len(X)), np.empty(len(X), object), {}
    for fold, split in fitted.folds_.items():
        model = GaussianNB().fit(X.iloc[split.analysis], data["two"].iloc[split.analysis])
        scores[split.assessment] = model.predict_proba(X.iloc[split.assessment])[:, 1]
        ids[split.assessment], new[fold] = fold, model.predict_proba(X + 0.1)[:, 1]
    manual = cross_venn_abers(data["two"] == "yes", scores, ids, precision=2)
    for loss in ("log", "brier"):
        expected = predict(manual, pd.DataFrame(new), loss=loss)["probability"]
        found = predict(fitted, X + 0.1, "prob", loss=loss)[".pred_yes"]
        np.testing.assert_allclose(found, expected, rtol=1e-14)


def test_classes_are_sorted_for_scikit_learn_and_in_level_order_for_r(X, data):
    fitted = VennAbersClassifier(GaussianNB(), classification="ovr", seed=1).fit(X, data["three"])
    assert fitted.classes_.tolist() == ["high", "low", "mid"]
    assert fitted.class_levels_ == ["low", "mid", "high"]
    decided = predict(fitted, X)[".pred_class"]
    assert decided.dtype == data["three"].dtype
    assert decided.tolist() == fitted.predict(X).tolist()
    assert fitted.predict(X[:1] * 0 + 3).tolist() == ["high"]
    assert fitted.predict_proba(X[:1] * 0 + 3).argmax() == 0


@pytest.mark.parametrize(
    ("options", "winner"),
    [({}, "b"), ({"event_level": "second"}, "a"), ({"classification": "ovr"}, "b")],
)
def test_at_one_half_the_event_wins_and_otherwise_the_first_level(options, winner):
    X, y = np.zeros((2, 1)), pd.Categorical(["a", "b"], ["b", "a"])
    model = FrozenEstimator(DecisionTreeClassifier().fit(X, y))
    fitted = VennAbersClassifier(model, loss="brier", **options).fit(X, y)
    np.testing.assert_array_equal(fitted.predict_proba(X[:1]), [[0.5, 0.5]])
    assert fitted.predict(X[:1]).tolist() == [winner]


def test_a_seed_covers_models_and_splitters_and_leaves_the_shared_stream_alone(X, data):
    forest, splitter = ExtraTreesClassifier(3, max_depth=3), KFold(2, shuffle=True)
    spec = VennAbersClassifier(make_pipeline(forest), method="cross", splits=splitter, seed=-5)
    set_seed(1)
    first, second = (clone(spec).fit(X, data["two"]).predict_proba(X) for _ in range(2))
    np.testing.assert_array_equal(first, second)
    assert r.sample(10).tolist() == [9, 4, 7, 1, 2, 5, 3, 10, 6, 8]  # R's, after set.seed(1)
    assert forest.random_state is splitter.random_state is None
    own = VennAbersClassifier(DecisionTreeClassifier(random_state=7), seed=1).fit(X, data["two"])
    assert own.models_["Inductive1"].random_state == 7


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_give_the_serial_result_even_without_a_seed(X, data, backend):
    search = GridSearchCV(None, {"workflow__var_smoothing": [0.1, 0.11, 0.12]}, cv=2, refit=False)
    spec = VennAbersClassifier(
        GaussianNB(),
        classification="ovo",
        model_training="pairwise",
        tuning={"strategy": "joint", "model": search},
    )
    results = []
    for n_jobs in (None, 2):
        set_seed(3)
        with joblib.parallel_config(backend=backend):
            fitted = clone(spec).set_params(n_jobs=n_jobs).fit(X, data["three"])
        scores = [pair.searches["Inductive1"].best_score_ for pair in fitted.pair_models_.values()]
        results.append((fitted.predict_proba(X).tolist(), scores, r.runif(1).tolist()))
    assert results[0] == results[1]


def test_a_pickled_fit_gives_the_same_bits_in_a_new_process(X, data):
    ensemble = {"method": "tailor_logistic", "strategy": "ensemble", "v": 2}
    fitted = VennAbersClassifier(GaussianNB(), method="cross", v=2, postprocessing=ensemble, seed=1)
    saved = pickle.dumps(fitted.fit(X, data["two"]))
    load_and_predict = joblib.delayed(lambda: pickle.loads(saved).predict_proba(X))
    (found,) = joblib.Parallel(2, backend="loky")([load_and_predict()])
    np.testing.assert_array_equal(found, fitted.predict_proba(X))


def test_a_frozen_model_is_copied_and_its_columns_are_found_by_name(X, data):
    model = LinearRegression().fit(X[:90], data["number"][:90])
    manual = venn_abers_regression(data["number"][90:], model.predict(X[90:]), m=2)
    expected = predict(manual, model.predict(X[:90]))["prediction"]
    fitted = calibrate_workflow(model, data[90:][["two", "b", "number", "a"]], "number", m=2)
    model.fit(X, -data["number"])
    np.testing.assert_allclose(predict(fitted, data[:90])[".pred"], expected, rtol=1e-14)


def test_a_frozen_model_that_renames_its_columns_gets_the_frame_as_it_is(X, data):
    X = X.rename(columns={"a": "dose in mg"})
    model = LGBMRegressor(n_estimators=2, n_jobs=1, verbose=-1).fit(X, data["number"])
    fitted = calibrate_workflow(model, X.assign(y=data["number"]), "y")
    np.testing.assert_array_equal(fitted.calibrator_.knots, np.unique(model.predict(X)))


def test_a_frozen_classifier_may_be_calibrated_on_one_class(X, data):
    model = GaussianNB().fit(X, data["two"])
    rows = data[data["two"] == "yes"].astype({"two": object})
    manual = venn_abers([0] * len(rows), model.predict_proba(rows[["a", "b"]])[:, 0])
    expected = predict(manual, model.predict_proba(X)[:, 0])["probability"]
    found = predict(calibrate_workflow(model, rows, "two"), X)
    np.testing.assert_array_equal(found[".pred_no"], expected)
    with pytest.raises(ValueError, match="classes that the model was trained on"):
        calibrate_workflow(model, data, "three", classification="ovr")


def test_a_full_pairwise_fit_names_its_sources_by_pair(X, data):
    options = {"classification": "ovo", "model_training": "pairwise", "prediction_model": "full"}
    fitted = VennAbersClassifier(GaussianNB(), **options).fit(X, data["three"])
    sources = venn_abers_details(fitted, X[:1])["details"]["model_source"]
    assert sources.tolist() == ["pair_1/Full1", "pair_2/Full1", "pair_3/Full1"]
    pair = fitted.pair_models_["pair_2"]
    assert pair.models["Full1"].class_count_.tolist() == [60, 60]
    assert set(data["three"].iloc[pair.folds["Inductive1"].assessment]) == {"low", "high"}


def test_plot_draws_the_calibrator_with_the_fitted_loss(X, data):
    fitted = VennAbersClassifier(GaussianNB(), loss="brier").fit(X, data["two"])
    pd.testing.assert_frame_equal(plot(fitted), plot(fitted.calibrator_, loss="brier"))
    regression = VennAbersRegressor(Ridge()).fit(X, data["number"])
    pd.testing.assert_frame_equal(plot(regression, "width"), plot(regression.calibrator_))
    with pytest.raises(ValueError, match="`loss` does not apply to regression"):
        plot(regression, loss="log")


def test_a_pairwise_plot_has_a_panel_for_each_pair(X, data):
    from matplotlib import pyplot

    options = {"classification": "ovo", "model_training": "pairwise", "method": "cross", "v": 2}
    table = plot(VennAbersClassifier(GaussianNB(), **options).fit(X, data["three"]))
    assert table.columns[:5].tolist() == ["pair_id", "fold", "class_1", "class_2", "score"]
    assert table.iloc[-1, :5].tolist() == ["pair_3", "Fold2", "mid", "high", 1]
    titles = [ax.get_title().partition(": ")[2] for ax in pyplot.gcf().axes if ax.get_title()]
    assert titles == ["low vs mid", "low vs high", "mid vs high"]
