import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, LeaveOneGroupOut, ShuffleSplit, TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB

from rconformal import r
from rconformal.vennabers import (
    VennAbersClassifier,
    VennAbersRegressor,
    calibrated_workflow,
    fit,
    local_calibration_splits,
    set_seed,
)

EARLY, LATE = list(range(50)), list(range(50, 180))
FOLDS = [(LATE, EARLY), (EARLY, LATE)]


def held_out(fitted):
    return {fold: split.assessment.tolist() for fold, split in fitted.folds_.items()}


@pytest.mark.parametrize(
    "splits",
    [
        FOLDS,
        dict(zip(["Fold1", "Fold2"], FOLDS, strict=True)),
        lambda data: FOLDS,
        lambda data: LeaveOneGroupOut().split(data, groups=data.index >= 50),
    ],
)
def test_two_groups_of_unequal_size_serve_as_folds_in_every_form(X, data, splits):
    fitted = VennAbersRegressor(Ridge(), method="cross", splits=splits).fit(X[::-1], data["number"])
    assert held_out(fitted) == {"Fold1": EARLY, "Fold2": LATE}


@pytest.mark.parametrize(
    "splits", [(LATE, EARLY), FOLDS[:1], lambda data: (np.array(LATE), range(50))]
)
def test_a_holdout_is_one_pair_bare_or_in_a_list(X, data, splits):
    fitted = VennAbersRegressor(Ridge(), splits=splits).fit(X, data["number"])
    assert held_out(fitted) == {"Inductive1": EARLY}


@pytest.mark.parametrize(
    ("method", "splits", "message"),
    [
        ("inductive", (LATE, [*EARLY, 50]), "position 50 occurs 2 times"),
        ("inductive", (LATE, EARLY[1:]), "position 0 occurs 0 times"),
        ("inductive", (EARLY + LATE, []), "empty part"),
        ("inductive", (np.add(LATE, 1), np.add(EARLY, 1)), "got 180. Positions count from 0"),
        ("inductive", (LATE, np.negative(EARLY)), "got -1"),
        ("inductive", (np.arange(180) < 50, np.arange(180) >= 50), "boolean mask"),
        ("inductive", KFold(2), "must give one split"),
        ("inductive", lambda data: None, "got NoneType"),
        ("cross", FOLDS[:1], "two or more folds"),
        ("cross", dict(enumerate(FOLDS)), "fold ids"),
        ("cross", ShuffleSplit(3, random_state=0), "hold out every row exactly once"),
        ("cross", TimeSeriesSplit(3), "Fold1 of `splits` must put every row"),
    ],
)
def test_a_plan_that_is_no_partition_is_refused(X, data, method, splits, message):
    with pytest.raises((TypeError, ValueError), match=message):
        VennAbersRegressor(Ridge(), method=method, splits=splits).fit(X, data["number"])


def test_a_function_gets_the_local_frame_and_draws_from_the_seed(data):
    seen = []

    def splits(frame):
        seen.append(frame)
        drawn = r.sample(10) - 1
        return [*drawn[3:], *range(10, len(frame))], drawn[:3]

    set_seed(2)
    expected = r.runif(1)
    set_seed(2)
    spec = calibrated_workflow(Ridge(), "number", predictors=["b", "a"], splits=splits, seed=1)
    assert held_out(fit(spec, data.set_index(data.index * 2))) == {"Inductive1": [8, 3, 6]}
    pd.testing.assert_frame_equal(seen[0], data[["b", "a", "number"]])
    assert r.runif(1) == expected


def test_pairwise_plans_count_within_each_pair(X, data):
    plans = {f"pair_{i}": (range(30, 120), range(30)) for i in (3, 2, 1)}
    spec = VennAbersClassifier(GaussianNB(), classification="ovo", model_training="pairwise")
    pair = spec.set_params(splits=plans).fit(X, data["three"]).pair_models_["pair_3"]
    expected = np.flatnonzero(data["three"] != "low")[:30]
    np.testing.assert_array_equal(pair.folds["Inductive1"].assessment, expected)
    del plans["pair_2"]
    with pytest.raises(ValueError, match="a plan for each of"):
        spec.fit(X, data["three"])


def test_a_fold_named_like_the_full_model_does_not_hide_it(X, data):
    splits = dict(zip(["Full1", "other"], FOLDS, strict=True))
    spec = VennAbersRegressor(Ridge(), method="cross", splits=splits, prediction_model="full")
    assert spec.fit(X, data["number"]).sources_ == {"Full1": "Full1.1", "other": "Full1.1"}


@pytest.mark.parametrize("dtype", ["category", object, "string"])
def test_prepared_plans_are_found_by_their_data(data, dtype):
    columns = ["a", "b", "two"]
    data = data[columns].astype({"two": dtype})
    entries = [(data[::-1], FOLDS[1]), (data.assign(other=1), FOLDS[0]), (data, FOLDS[:1])]
    splits = pickle.loads(pickle.dumps(local_calibration_splits(entries, columns)))
    spec = calibrated_workflow(GaussianNB(), "two", splits=splits)
    assert held_out(fit(spec, data.set_index(data.index + 5))) == {"Inductive1": EARLY}
    assert held_out(fit(spec, data[::-1])) == {"Inductive1": LATE}
    with pytest.raises(ValueError, match="No prepared plan matches"):
        fit(spec, data.astype({"a": "float32"}))
    with pytest.raises(ValueError, match="the predictors and then the outcome"):
        fit(spec, data[["b", "a", "two"]])


def test_two_prepared_plans_for_the_same_data_are_refused(data):
    with pytest.raises(ValueError, match=r"splits\[1\]: splits\[0\] has another plan"):
        local_calibration_splits([(data, FOLDS[0]), (data, FOLDS[1])], ["a", "two"])


def test_sparse_predictors_take_a_splitter_but_no_function(X, data):
    spec = VennAbersRegressor(Ridge(), method="cross", splits=KFold(2))
    assert held_out(spec.fit(csr_array(X), data["number"]))["Fold1"] == list(range(90))
    with pytest.raises(TypeError, match="a sparse `X`"):
        spec.set_params(splits=lambda frame: FOLDS).fit(csr_array(X), data["number"])
