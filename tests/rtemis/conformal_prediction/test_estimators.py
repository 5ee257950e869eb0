import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, QuantileRegressor, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

from rconformal import rtemis as rt
from tests.rtemis.samples import answers, fitted, labels, numbers

FOLDS = rt.setup_KFold(4, seed=1)
SPLIT = rt.setup_SplitConformal(seed=1)
NEW = rt.features(numbers(10, 2))


class Echo(RegressorMixin, BaseEstimator):
    """Predicts its first column and, like a quantile forest, its two columns as a band."""

    def fit(self, x, y):
        self.fitted_ = True
        return self

    def predict(self, x, quantiles=None):
        return np.asarray(x)[:, :1] if quantiles is None else np.asarray(x)


class Softmax32(ClassifierMixin, BaseEstimator):
    def __init__(self, total=1):
        self.total = total

    def fit(self, x, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, x):
        mass = np.exp(np.asarray(x, np.float32))
        return self.total * mass / mass.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("resampler", [None, FOLDS])
def test_least_squares_from_scikit_learn_gives_the_regions_of_the_glm(resampler):
    dat, calibration = numbers(60), None if resampler else numbers(30, 1)
    weights = np.arange(1.0, 61)
    template = make_pipeline(StandardScaler(), LinearRegression())
    ours, theirs = (
        rt.conformal(
            fitted(dat, learner, weights=weights, outer_resampling_config=resampler),
            NEW,
            calibration,
            verbosity=0,
        )
        for learner in (rt.setup_GLM(), template)
    )
    assert answers(theirs) == pytest.approx(answers(ours), rel=1e-9)
    assert not hasattr(template[-1], "coef_")


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_labels_of_any_type_give_the_sets_of_the_glm(dtype):
    dat, calibration = labels(80, 0, ("no", "Yes")), labels(40, 1, ("no", "Yes"))
    expected = rt.conformal(fitted(dat), NEW, calibration, SPLIT, 0)
    estimator = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    model = fitted(dat.astype({"y": dtype}), estimator)
    region = rt.conformal(model, NEW, calibration.astype({"y": dtype}), SPLIT, 0)
    assert region.classes == ["no", "Yes"]
    assert list(model.model.classes_) == ["Yes", "no"]
    assert answers(region) == pytest.approx(answers(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("values", "text"), [([2, 10], ["2", "10"]), ([False, True], ["FALSE", "TRUE"])]
)
def test_a_classifier_sees_the_labels_as_the_user_wrote_them(values, text):
    dat = labels(80).assign(y=lambda frame: np.array(values)[frame["y"].cat.codes])
    model = fitted(
        dat[:50], LogisticRegression(class_weight={values[0]: 2, values[1]: 1}), dat_test=dat[50:]
    )
    assert model.model.classes_.tolist() == values
    assert rt.conformal(model, NEW, verbosity=0).classes == text


def test_a_pipeline_receives_the_users_frame():
    dat = numbers(90)
    dat.insert(0, "town", ["Ulm", "Bonn", None] * 30)
    dat.insert(0, "day", pd.date_range("2020-01-01", periods=90))
    dat.loc[::7, "a"] = np.nan
    columns = make_column_transformer((OneHotEncoder(), ["town"]), (SimpleImputer(), ["a", "b"]))
    pipeline, new = make_pipeline(columns, Ridge()), rt.features(dat[80:])
    model = fitted(dat[:80], pipeline, outer_resampling_config=FOLDS)
    by_fold = [fold.model.predict(new) for fold in model.models.values()]
    assert len({tuple(each) for each in by_fold}) == 4
    assert rt.conformal(model, new, verbosity=0).predicted == pytest.approx(
        np.mean(by_fold, axis=0)
    )


def test_an_estimator_after_a_preprocessor_gets_its_output():
    dat = numbers(40).assign(a=lambda frame: frame["a"].mask(frame.index % 5 == 0))
    config = rt.setup_SupervisedPreprocessor(impute=True, scale=True)
    ours, theirs = (
        fitted(dat, each, preprocessor_config=config) for each in (None, LinearRegression())
    )
    assert theirs.predict(NEW) == pytest.approx(ours.predict(NEW), rel=1e-9)


def test_a_fitted_estimator_takes_arrays_and_a_column_of_outcomes():
    model = Echo().fit(None, None)
    calibration = np.zeros((19, 1)), np.arange(1, 20).reshape(-1, 1)
    region = rt.conformal(model, np.array([[5.0]]), calibration, verbosity=0)
    assert (region.q, region.lower[0], region.upper[0]) == (18, -13, 23)
    with pytest.raises(rt.RtemisDimError, match="It has 2"):
        rt.conformal(model, np.zeros((1, 2)), calibration, verbosity=0)


@pytest.mark.parametrize("fitted_on_names", [True, False])
def test_swapped_columns_are_refused(fitted_on_names):
    dat = numbers(30)
    estimator = (
        Ridge().fit(rt.features(dat), dat["y"]) if fitted_on_names else Echo().fit(None, None)
    )
    with pytest.raises(rt.RtemisDimError, match="in their order"):
        rt.conformal(estimator, NEW[["b", "a", "c"]], numbers(30, 1), verbosity=0)


def test_a_class_that_the_estimator_never_saw_has_probability_zero():
    dat = labels(120, 0, ("low", "mid", "high"))
    model = fitted(dat[dat["y"] != "mid"], LogisticRegression())
    region = rt.conformal(model, NEW, labels(40, 1, ("low", "mid", "high")), verbosity=0)
    own = pd.DataFrame(model.model.predict_proba(NEW), columns=model.model.classes_)
    assert region.predicted_prob.to_dict("list") == own.assign(mid=0.0).to_dict("list")


def test_float32_probabilities_are_accepted_and_other_scores_are_not():
    calibration = labels(40, 1, ("a", "b", "c"))
    model = Softmax32().fit(None, calibration["y"])
    assert rt.conformal(model, NEW, calibration, verbosity=0).probabilities.dtype == np.float64
    with pytest.raises(rt.RtemisDataError, match="add up to 1"):
        rt.conformal(model.set_params(total=2), NEW, calibration, verbosity=0)


def test_cqr_adjusts_a_pair_of_quantile_regressors():
    dat, calibration = numbers(60), numbers(19, 1)
    pair = [
        QuantileRegressor(quantile=q, alpha=0).fit(rt.features(dat), dat["y"]) for q in (0.05, 0.95)
    ]
    low, high = (each.predict(rt.features(calibration)) for each in pair)
    q = np.sort(np.maximum(low - calibration["y"], calibration["y"] - high))[17]
    region = rt.conformal(tuple(pair), NEW, calibration, rt.setup_CQR(), verbosity=0)
    assert region.lower.tolist() == (pair[0].predict(NEW) - q).tolist()
    assert region.upper.tolist() == (pair[1].predict(NEW) + q).tolist()


def test_cqr_narrows_a_band_but_never_crosses_it():
    calibration = np.tile([-5.0, 5.0], (9, 1)), np.zeros(9)
    predictor = rt.conformalize(Echo().fit(None, None), calibration, rt.setup_CQR(), verbosity=0)
    assert answers(predictor.predict(np.array([[0.0, 12.0]]))).tolist() == [[6, 5, 7]]
    with pytest.raises(rt.RtemisDataError, match="would cross"):
        predictor.predict(np.array([[0.0, 1.0]]))


def test_the_seed_covers_a_random_estimator_on_any_number_of_workers():
    before = np.random.get_bit_generator().state["state"]["pos"]
    serial, parallel = (
        fitted(
            numbers(40),
            RandomForestRegressor(3),
            outer_resampling_config=FOLDS,
            execution_config=each,
        )
        for each in (rt.setup_SerialExecution(seed=5), rt.setup_FutureExecution(2, seed=5))
    )
    assert serial.predict(NEW).tolist() == parallel.predict(NEW).tolist()
    assert np.random.get_bit_generator().state["state"]["pos"] == before


def test_an_estimator_that_writes_into_its_input_leaves_the_callers_data():
    x, y = np.random.default_rng(0).normal(5, size=(2, 30, 1))
    estimator = make_pipeline(StandardScaler(copy=False), Ridge()).fit(x.copy(), y)
    kept = x.copy()
    rt.conformal(estimator, x, (x, y), verbosity=0)
    assert np.array_equal(x, kept)


def test_refitting_an_estimator_leaves_its_predictor_as_calibrated():
    dat = numbers(30)
    estimator = Ridge().fit(rt.features(dat), dat["y"])
    predictor = rt.conformalize(estimator, numbers(30, 1), verbosity=0)
    expected = estimator.predict(NEW)
    estimator.fit(rt.features(dat), -dat["y"])
    assert predictor.predict(NEW).predicted.tolist() == expected.tolist()


WORDS = ["red fox", "red red hen", "old hen", "old fox fox"] * 15
CELLS = rt.features(numbers(60)).to_numpy()


@pytest.mark.parametrize(
    ("x", "first_step"),
    [
        (sparse.csr_matrix(CELLS), "passthrough"),
        (sparse.csc_array(CELLS), "passthrough"),
        (pd.Series(WORDS), CountVectorizer()),
        (WORDS, CountVectorizer()),
        (
            [[word, cell] for word, cell in zip(WORDS, CELLS[:, 0].tolist(), strict=True)],
            make_column_transformer((OneHotEncoder(), [0]), remainder="passthrough"),
        ),
    ],
    ids=["csr", "csc", "series", "texts", "mixed-rows"],
)
def test_a_fitted_estimator_takes_what_it_was_fitted_on(x, first_step):
    y = numbers(60)["y"].to_numpy()
    estimator = make_pipeline(first_step, Ridge()).fit(x[:30], y[:30])
    region = rt.conformal(estimator, x[49:], (x[30:49], y[30:49]), verbosity=0)
    assert region.q == pytest.approx(np.sort(abs(y - estimator.predict(x))[30:49])[17])
    assert region.predicted == pytest.approx(estimator.predict(x[49:]))


def test_lightgbm_takes_names_with_spaces():
    dat = numbers(60).rename(columns={"a": "a a"})
    estimator = LGBMRegressor(n_estimators=2, n_jobs=1, verbose=-1).fit(rt.features(dat), dat["y"])
    predictor = rt.conformalize(estimator, dat, verbosity=0)
    assert len(predictor.predict(rt.features(dat))) == 60
    with pytest.raises(rt.RtemisDimError, match="in their order"):
        predictor.predict(dat[["b", "a a", "c"]])


def test_weights_reach_a_pipeline_inside_a_search():
    dat, weights = numbers(40), np.arange(1.0, 41)
    search = GridSearchCV(make_pipeline(LinearRegression()), {}, cv=2)
    ours, theirs = (fitted(dat, each, weights=weights) for each in (None, search))
    assert theirs.predict(NEW) == pytest.approx(ours.predict(NEW), rel=1e-9)


def test_a_classifier_takes_intervals_as_labels():
    dat = numbers(40).assign(y=lambda frame: pd.cut(frame["y"], [-99, 0, 99]))
    assert fitted(dat, LogisticRegression()).classes == ("(-99, 0]", "(0, 99]")


@pytest.mark.parametrize(("fitted_as", "given_as"), [(int, float), (float, int)])
def test_a_large_whole_label_matches_as_an_integer_or_a_double(fitted_as, given_as):
    y = labels(60)["y"].cat.codes.to_numpy(int) * 100_000
    estimator = LogisticRegression().fit(CELLS, y.astype(fitted_as))
    region = rt.conformal(estimator, CELLS, (CELLS, y.astype(given_as)), SPLIT, verbosity=0)
    assert (
        region.covers(y.astype(given_as)).tolist() == region.mask[range(60), y // 100_000].tolist()
    )


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: rt.conformal(Ridge(), NEW, numbers(20)), rt.RtemisTypeError, "not fitted"),
        (lambda: fitted(numbers(20), Ridge), rt.RtemisTypeError, "call it"),
        (lambda: fitted(labels(20), Ridge()), rt.RtemisOutcomeError, "no classifier"),
        (lambda: fitted(labels(20), LinearSVC()), rt.RtemisUnsupportedError, "predict_proba"),
        (lambda: fitted(numbers(20).assign(b=np.nan), Ridge()), rt.RtemisMissingData, "'b'"),
        (lambda: fitted(numbers(20), LogisticRegression()), ValueError, "continuous"),
        (lambda: fitted(numbers(20), StandardScaler()), rt.RtemisUnsupportedError, "no `predict`"),
        (
            lambda: fitted(numbers(20), FrozenEstimator(Echo().fit(None, None))),
            rt.RtemisUnsupportedError,
            "fitted anew",
        ),
        (
            lambda: fitted(numbers(20), KNeighborsRegressor(), weights=np.ones(20)),
            rt.RtemisUnsupportedError,
            "leave out `weights`",
        ),
        (
            lambda: rt.conformal(Echo().fit(None, None), CELLS, CELLS),
            rt.RtemisTypeError,
            r"`calibration`.*\(X, y\)",
        ),
    ],
)
def test_what_cannot_work_says_why(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
