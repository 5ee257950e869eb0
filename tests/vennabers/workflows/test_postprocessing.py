import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from rconformal.vennabers import calibrated_workflow, venn_abers_details
from rconformal.vennabers.workflows.output_maps import Multinomial, Sigmoid

UNPENALISED = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
HOLDOUT = {"strategy": "holdout", "prop": 0.4}


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 60), st.sampled_from([0, 1, 1e3, 1e200]))
def test_platt_s_fit_solves_its_score_equations(seed, n, scale):
    rng = np.random.default_rng(seed)
    second = np.arange(n) % 2
    x = rng.normal(second * rng.choice([0, 1, 9]))
    fitted = Sigmoid.fit(x * scale, second.astype(float)).apply(x * scale)[:, 1]
    n_second = second.sum()
    targets = np.where(second, (n_second + 1) / (n_second + 2), 1 / (n - n_second + 2))
    assert abs((fitted - targets).mean()) < 1e-5
    assert scale == 0 or abs((fitted - targets) @ x) / n < 1e-5


def test_the_multinomial_map_is_the_unpenalised_regression():
    rng = np.random.default_rng(1)
    logits = rng.normal(size=(300, 4))
    inputs, classes = softmax(logits, axis=1), (logits + rng.gumbel(size=(300, 4))).argmax(axis=1)
    expected = UNPENALISED.fit(inputs[:, :-1], classes).predict_proba(inputs[:, :-1])
    np.testing.assert_allclose(Multinomial.fit(inputs, classes).apply(inputs), expected, atol=1e-5)


def test_a_record_holds_the_rows_and_the_coefficients_of_its_map(X, data):
    postprocessing = {"method": "tailor_logistic", **HOLDOUT}
    fitted = calibrated_workflow(GaussianNB(), postprocessing=postprocessing, seed=1)
    record = venn_abers_details(fitted.fit(X, data["two"]), X[:0])["postprocessing"]["Inductive1"]
    assert list(record) == ["Q", "B", "P", "C", "coefficients"]
    assert sorted([*record["B"], *record["P"]]) == sorted(record["Q"])
    model = GaussianNB().fit(X.iloc[record["B"]], data["two"].iloc[record["B"]])
    first_level = model.predict_proba(X.iloc[record["P"]])[:, [1]]
    line = UNPENALISED.fit(first_level, data["two"].iloc[record["P"]] == "no")
    np.testing.assert_allclose(record["coefficients"], [*line.intercept_, *line.coef_[0]], 1e-6)


def test_a_shared_multiclass_model_takes_an_ensemble_of_multinomial_maps(X, data):
    postprocessing = {"method": "tailor_multinomial", "strategy": "ensemble", "splits": KFold(2)}
    spec = calibrated_workflow(
        GaussianNB(), classification="ovo", postprocessing=postprocessing, strata=False, seed=1
    )
    result = venn_abers_details(spec.fit(X, data["three"]), X)
    assert result["details"]["P_size"][0] == [72, 72]
    assert (result["prediction"].to_numpy().argmax(axis=1) == data["three"].cat.codes).mean() > 0.5


@pytest.mark.parametrize("levels", [["no", "yes"], ["yes", "no"]])
def test_the_link_of_any_classifier_is_turned_towards_the_second_level(X, data, levels):
    postprocessing = {"method": "sigmoid", "sigmoid_input": "glm_link", **HOLDOUT}
    fitted = calibrated_workflow(LinearSVC(), postprocessing=postprocessing, seed=1)
    fitted.fit(X, data["two"].cat.reorder_categories(levels))
    slope, _ = venn_abers_details(fitted, X)["postprocessing"]["Inductive1"]["coefficients"]
    assert slope < 0
    assert fitted.score(X, data["two"]) > 0.7


@pytest.mark.parametrize(
    ("model", "outcome", "options", "message"),
    [
        (DummyClassifier(), "two", {"method": "tailor_logistic"}, "Holdout1: .* constant"),
        (DummyClassifier(), "three", {"method": "tailor_multinomial"}, "rank 1 of 3"),
        (DummyRegressor(), "number", {"method": "tailor_linear"}, "rank 1 of 2"),
        (Ridge(), "number", {"method": "tailor_linear", "prop": 0.01}, "needs 3 or more P rows"),
        (GaussianNB(), "two", {"method": "tailor_multinomial"}, "for these models of 2 classes"),
        (GaussianNB(), "three", {"method": "tailor_logistic"}, "must be 'tailor_multinomial'"),
        (
            GaussianNB(),
            "two",
            {"method": "tailor_logistic", "prop": None, "splits": (range(5, 144), range(5))},
            "Inductive1: Holdout1: The P rows must contain every class",
        ),
    ],
)
def test_a_map_that_cannot_be_fitted_is_an_error(X, data, model, outcome, options, message):
    kind = {"classification": "ovr"} if outcome == "three" else {}
    spec = calibrated_workflow(model, postprocessing=HOLDOUT | options, seed=1, **kind)
    with pytest.raises(ValueError, match=message):
        spec.fit(X, data[outcome])


def test_a_logistic_map_that_does_not_converge_is_an_error():
    X = pd.DataFrame({"x": np.linspace(-1, 1, 2000)})
    postprocessing = {"method": "tailor_logistic", **HOLDOUT}
    spec = calibrated_workflow(LogisticRegression(C=0.01), postprocessing=postprocessing, seed=1)
    with pytest.raises(ValueError, match="did not converge"):
        spec.fit(X, X["x"] > 0)
