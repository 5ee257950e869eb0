import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from rconformal.vennabers import calibrated_workflow, model_adapter, predict, venn_abers_details


def train(x, y):
    return GaussianNB().fit(x, y)


def reversed_columns(model, x):
    return pd.DataFrame(model.predict_proba(x), columns=model.classes_).iloc[:, ::-1]


@pytest.mark.parametrize("model_training", ["shared", "pairwise"])
def test_an_adapter_s_columns_are_matched_by_label(X, data, model_training):
    options = {"classification": "ovo", "model_training": model_training, "seed": 1}
    adapted = calibrated_workflow(
        model_adapter("classification", train, reversed_columns), **options
    )
    direct = calibrated_workflow(GaussianNB(), **options).fit(X, data["three"])
    np.testing.assert_array_equal(
        adapted.fit(X, data["three"]).predict_proba(X), direct.predict_proba(X)
    )


def test_zero_rows_give_empty_frames_without_a_call(X, data):
    def answer(state, x):
        assert len(x)
        return x["a"]

    adapter = model_adapter("regression", lambda x, y: None, answer)
    fitted = calibrated_workflow(adapter, method="cross").fit(X, data["number"])
    full, empty = venn_abers_details(fitted, X[:1]), venn_abers_details(fitted, X[:0])
    for key, table in full.items():
        pd.testing.assert_frame_equal(empty[key], table[:0])
    assert adapter.fit(X, data["number"]).predict(X[:0]).shape == (0,)
    classifier = calibrated_workflow(GaussianNB()).fit(X, data["two"])
    pd.testing.assert_frame_equal(predict(classifier, X[:0]), predict(classifier, X)[:0])


@pytest.mark.parametrize(
    ("outcome", "answer", "message"),
    [
        ("number", lambda x: x["a"][1:], "must answer each of the 36 rows"),
        ("number", lambda x: x["a"] * np.inf, "finite numbers"),
        ("number", lambda x: x, "vector of numbers"),
        ("two", lambda x: np.full((len(x), 2), 0.5), "a column named for each class"),
        ("two", lambda x: pd.DataFrame({"yes": 0.5, "No": 0.5}, x.index), "Missing: .no."),
        ("two", lambda x: pd.DataFrame({"yes": 0.5, "no": 0.6}, x.index), "must sum to 1"),
        ("two", lambda x: pd.DataFrame({"yes": 1.5, "no": -0.5}, x.index), "from 0 to 1"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_fold(X, data, outcome, answer, message):
    mode = "regression" if outcome == "number" else "classification"
    adapter = model_adapter(mode, lambda x, y: None, lambda state, x: answer(x))
    with pytest.raises((TypeError, ValueError), match=f"^Inductive1: .*{message}"):
        calibrated_workflow(adapter).fit(X, data[outcome])


@pytest.mark.parametrize(
    "error", [ZeroDivisionError("no luck"), KeyError("column"), OSError(2, "")]
)
def test_a_failure_inside_a_model_keeps_its_class_and_names_its_pair_and_fold(X, data, error):
    calls = iter([train] * 4)

    def fail_fifth(x, y):
        for call in calls:
            return call(x, y)
        raise error

    adapter = model_adapter("classification", fail_fifth, reversed_columns)
    options = {"classification": "ovo", "model_training": "pairwise", "method": "cross", "v": 3}
    with pytest.raises(type(error), match="pair_2 Fold2"):
        calibrated_workflow(adapter, **options).fit(X, data["three"])


def test_the_mode_and_the_functions_are_checked():
    with pytest.raises(ValueError, match="`mode` must be one of"):
        model_adapter("Regression", train, train)
    with pytest.raises(TypeError, match="`predict` must be a function"):
        model_adapter("regression", train, None)
