import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from rconformal.vennabers import (
    VennAbersClassifier,
    VennAbersRegressor,
    calibrated_workflow,
    fit,
    model_adapter,
    predict,
    venn_abers_details,
)


def probabilities(X, y, model=None, **options):
    fitted = VennAbersClassifier(model or GaussianNB(), seed=1, **options).fit(X, y)
    return fitted.predict_proba(X)


@pytest.mark.parametrize(
    "index",
    [
        np.arange(180)[::-1],
        [7] * 180,
        [f"row {i}" for i in range(180)],
        pd.MultiIndex.from_product([range(18), range(10)]),
    ],
)
def test_row_labels_are_never_taken_for_positions(data, index):
    spec = calibrated_workflow(GaussianNB(), "two", predictors=["a", "b"], method="cross", seed=1)
    labelled = data.set_axis(index)
    found = predict(fit(spec, labelled), labelled, "prob")
    pd.testing.assert_frame_equal(found, predict(fit(spec, data), data, "prob").set_axis(index))


@pytest.mark.parametrize("dtype", [object, "str", "string", "string[pyarrow]", "category"])
def test_text_and_categories_give_the_same_result(X, data, dtype):
    labels = data["two"].tolist()
    found = probabilities(X, pd.Series(labels, dtype=dtype))
    np.testing.assert_array_equal(found, probabilities(X, labels))


@pytest.mark.parametrize(
    ("dtype", "columns"),
    [
        (bool, [".pred_FALSE", ".pred_TRUE"]),
        ("boolean", [".pred_FALSE", ".pred_TRUE"]),
        ("category", [".pred_FALSE", ".pred_TRUE"]),
        ("Int64", [".pred_0", ".pred_1"]),
        ("float32", [".pred_0", ".pred_1"]),
    ],
)
def test_other_labels_name_their_columns_as_r_would(X, data, dtype, columns):
    fitted = VennAbersClassifier(GaussianNB(), seed=1).fit(X, (data["two"] == "yes").astype(dtype))
    found = predict(fitted, X, "prob")
    assert found.columns.tolist() == columns
    np.testing.assert_array_equal(found, probabilities(X, data["two"].tolist()))


def test_polars_lists_and_strided_arrays_give_the_same_result(X, data):
    labels = data["two"].tolist()
    expected = probabilities(X, labels)
    locked = np.repeat(X.to_numpy(), 2, axis=1)[:, ::2]
    locked.flags.writeable = False
    for features in (locked, locked.tolist(), pl.from_pandas(X)):
        np.testing.assert_array_equal(probabilities(features, pl.Series(labels)), expected)


def test_the_model_gets_the_user_s_frame_and_labels_without_the_outcome(X, data):
    frame = X.assign(site=["u", "v", "w"] * 60, b=X["b"].mask(X["b"] > 1), two=data["two"])
    columns = make_column_transformer((OneHotEncoder(), ["site"]), (SimpleImputer(), ["a", "b"]))
    model = make_pipeline(columns, LogisticRegression(class_weight={"yes": 2, "no": 1}))
    fitted = fit(calibrated_workflow(model, "two", seed=1), frame)
    assert fitted.models_["Inductive1"].feature_names_in_.tolist() == ["a", "b", "site"]
    assert fitted.score(frame, frame["two"]) > 0.7


def test_a_corpus_of_texts_passes_through():
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    fitted = VennAbersClassifier(model).fit(["good film", "bad film"] * 20, [1, 0] * 20)
    assert fitted.predict(pd.Series(["bad film", "good film"])).tolist() == [0, 1]


@pytest.mark.parametrize("names", [["a", "b"], [0, 1]])
def test_swapped_columns_are_matched_by_name_as_in_r_or_refused_as_in_scikit_learn(X, data, names):
    X = X.set_axis(names, axis=1)
    adapter = model_adapter("regression", lambda x, y: None, lambda state, x: x.iloc[:, 0])
    fitted = VennAbersRegressor(adapter).fit(X, data["number"])
    swapped = X[names[::-1]]
    pd.testing.assert_frame_equal(predict(fitted, swapped.assign(extra=1)), predict(fitted, X))
    with pytest.raises(ValueError, match=r"same order|must have the columns"):
        fitted.predict(swapped)
    with pytest.raises(ValueError, match="`new_data` lacks the columns"):
        predict(fitted, X[names[:1]])
    with pytest.raises(ValueError, match="occurs twice"):
        predict(fitted, X[names * 2])


@pytest.mark.parametrize("method", ["tailor_multinomial", None])
def test_float32_probabilities_are_accepted(X, data, method):
    post = method and {"method": method, "strategy": "holdout", "prop": 0.5}
    options = {"classification": "ovo", "postprocessing": post}
    found = probabilities(X.astype("float32"), data["three"], LogisticRegression(), **options)
    assert found.dtype == np.float64
    np.testing.assert_allclose(found.sum(axis=1), 1, rtol=1e-15)


def test_certain_scores_and_far_queries_stay_inside_the_unit_interval(X, data):
    fitted = VennAbersClassifier(DecisionTreeClassifier(), classification="ovo", method="cross")
    found = fitted.fit(X, data["three"]).predict_proba(pd.concat([X, X * 1e30]))
    assert 0 < found.min() <= found.max() < 1


def test_answers_do_not_depend_on_the_batch(X, data):
    post = {"method": "tailor_multinomial", "strategy": "ensemble", "v": 2}
    spec = VennAbersClassifier(GaussianNB(), classification="ovr", postprocessing=post, seed=1)
    X = X.to_numpy()
    rows = X[spec.fit(X, data["three"]).folds_["Inductive1"].assessment]
    singly = np.vstack([spec.predict_proba(row[np.newaxis]) for row in rows])
    np.testing.assert_array_equal(singly, spec.predict_proba(rows))


def test_a_model_that_works_in_place_changes_neither_the_data_nor_other_folds(X, data):
    X, found = X.to_numpy() * 5 + 3, []
    before = X.copy()
    for copy in (True, False):
        model = make_pipeline(StandardScaler(copy=copy), Ridge())
        found.append(VennAbersRegressor(model, method="cross", seed=1).fit(X, data["number"]))
    np.testing.assert_array_equal(found[1].predict(X), found[0].predict(X))
    np.testing.assert_array_equal(X, before)


def test_changing_a_result_does_not_change_the_fit(X, data):
    post = {"method": "tailor_linear", "strategy": "holdout", "prop": 0.3}
    fitted = VennAbersRegressor(Ridge(), postprocessing=post).fit(X, data["number"])
    before = fitted.predict(X)
    for array in venn_abers_details(fitted, X)["postprocessing"]["Inductive1"].values():
        array[:] = 0
    np.testing.assert_array_equal(fitted.predict(X), before)


def test_an_absent_class_is_refused_where_r_refuses_it(X, data):
    y = data["three"]
    low, rest = np.flatnonzero(y == "low"), np.flatnonzero(y != "low")
    with pytest.raises(ValueError, match=r"The data must contain every class.*'none'"):
        probabilities(X, y.cat.add_categories("none"), classification="ovr")
    held_out = (np.r_[low, rest[:60]], rest[60:])
    with pytest.raises(ValueError, match=r"calibration rows must contain every class.*'low'"):
        probabilities(X, y, classification="ovr", splits=held_out)
    folds = {"classification": "ovr", "method": "cross", "splits": [held_out, held_out[::-1]]}
    with pytest.raises(ValueError, match=r"^Fold2: .* training rows had no 'low'"):
        probabilities(X, y, **folds)
    with pytest.raises(ValueError, match="each pair of classes in each fold"):
        probabilities(
            X, y, **folds | {"classification": "ovo", "splits": [(low, rest), (rest, low)]}
        )


def test_a_fold_too_small_to_calibrate_is_refused_before_any_training(X, data):
    untrainable = model_adapter("regression", lambda x, y: 1 / 0, max)
    with pytest.raises(ValueError, match=r"^Fold1: .*`m` must be from 1 to 17"):
        VennAbersRegressor(untrainable, method="cross", m=18).fit(X, data["number"])


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (GaussianNB(), ["a", None] * 90, "missing value .* at position 1"),
        (GaussianNB(), ["a", 1] * 90, "only text, only whole numbers"),
        (GaussianNB(), pd.cut(range(180), 2), r"Convert it with `.map\(str\)`"),
        (GaussianNB(), ["a", ""] * 90, "distinct and nonempty"),
        (GaussianNB(), [0.5, 1] * 90, "continuous"),
        (GaussianNB(), ["a"] * 180, "one class"),
        (GaussianNB(), ["a", "b", "b "] * 60, "3 classes .*'b '"),
        (GaussianNB(), ["a", "b"], "got 180 and 2"),
        (GaussianNB(), None, "requires y"),
        (Ridge(), [1, np.inf] * 90, "infinity at position 1"),
        (Ridge(), ["1", "2"] * 90, "must hold numbers"),
        (Ridge(), pd.Categorical([1, 2] * 90), "must hold numbers"),
        (Ridge(), np.ones((180, 2)), "1d array"),
    ],
)
def test_a_wrong_outcome_is_named_with_its_cause(X, model, y, message):
    with pytest.raises(ValueError, match=message):
        calibrated_workflow(model).fit(X, y)
