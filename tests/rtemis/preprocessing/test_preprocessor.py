import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import rconformal
from rconformal import rtemis as rt
from rconformal.rtemis.data.matching import conform
from rconformal.rtemis.data.reading import read_table
from rconformal.rtemis.preprocessing.learning import learn_preprocessor

FLAGS = (
    *("missingness", "impute", "integer2factor", "logical2factor", "logical2numeric"),
    *("character2factor", "factorNA2missing", "scale", "center", "remove_constants", "one_hot"),
)
MIXED = pd.DataFrame(
    {
        "size": [1.5, None, 4.0, 0.25, 4.0],
        "count": pd.array([3, 1, None, 1, 10]),
        "flag": pd.array([True, None, False, True, True]),
        "text": ["Yes", "no", None, "Yes", "maybe"],
        "group": pd.Categorical(["b", "a", "b", None, "a"], ["b", "a"]),
        "constant": 0.1,
    }
)


def preprocessed(training, new=None, **settings):
    table = read_table(training)
    preprocessor = learn_preprocessor(rt.setup_SupervisedPreprocessor(**settings), table)
    rows = table if new is None else conform(read_table(new), table.columns, "newdata")
    result = preprocessor.apply(rows)
    return pd.DataFrame(result.values, columns=[column.name for column in result.columns])


@given(st.fixed_dictionaries(dict.fromkeys(FLAGS, st.booleans())))
def test_a_row_gets_the_same_result_alone_as_in_a_batch(settings):
    table = read_table(MIXED)
    before = table.values.copy()
    preprocessor = learn_preprocessor(rt.setup_SupervisedPreprocessor(**settings), table)
    batch = preprocessor.apply(table)
    restored = pickle.loads(pickle.dumps(preprocessor))
    for row in range(len(table)):
        assert_array_equal(restored.apply(table.take(np.array([row]))).values[0], batch.values[row])
    assert_array_equal(table.values, before)
    assert batch.values.flags.f_contiguous
    assert not (settings["impute"] and batch.has_missing)


@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=30, unique=True))
def test_new_rows_are_filled_and_scaled_by_the_training_rows(numbers):
    x = np.array(numbers) / 8
    new = pd.DataFrame({"x": [np.nan, 500.0]})
    result = preprocessed(pd.DataFrame({"x": x}), new, impute=True, scale=True)
    assert_allclose(result["x"], [0, (500 - x.mean()) / x.std(ddof=1)], rtol=1e-12)


def test_a_constant_column_is_not_divided_by_zero():
    constant = pd.DataFrame({"x": np.full(5000, 0.1)})
    result = preprocessed(constant, pd.DataFrame({"x": [0.1, 1.1]}), scale=True)
    assert result["x"].tolist() == [0, 1]


def test_columns_are_decided_in_training():
    complete = MIXED.iloc[[0]]
    result = preprocessed(MIXED, complete, missingness=True, remove_constants=True)
    assert list(result) == [*MIXED.columns[:5], *(f"{name}_missing" for name in MIXED.columns[:5])]


def test_text_levels_are_sorted_as_in_r():
    result = preprocessed(MIXED[["text"]], character2factor=True, one_hot=True)
    assert list(result) == ["text_maybe", "text_no", "text_Yes"]
    assert result["text_Yes"].tolist() == [1, 0, 0, 1, 0]


def test_levels_that_training_never_saw_are_refused():
    with pytest.raises(rt.RtemisLevelMismatch, match="holds 2,"):
        preprocessed(MIXED[["count"]], pd.DataFrame({"count": [2]}), integer2factor=True)
    with pytest.raises(rt.RtemisLevelMismatch, match="'missing'"):
        preprocessed(MIXED[["group"]].dropna(), MIXED[["group"]], factorNA2missing=True)


def test_held_out_rows_leave_no_trace_in_the_printout():
    dat = MIXED[["size"]].assign(y=np.arange(5.0))
    settings = {
        "preprocessor_config": rt.setup_SupervisedPreprocessor(impute=True),
        "hyperparameters": rt.setup_GLM(),
        "verbosity": 0,
    }
    alone, tested = rt.train(dat, **settings), rt.train(dat, dat_test=dat[:3], **settings)
    assert repr(tested.preprocessor) == repr(alone.preprocessor)


@pytest.mark.parametrize("one_hot", [False, True])
def test_a_fold_without_a_factors_only_gap_predicts_it_and_can_be_saved(one_hot, tmp_path):
    dat = MIXED[["group"]].assign(y=np.arange(5.0))
    model = rt.train(
        dat,
        preprocessor_config=rt.setup_SupervisedPreprocessor(factorNA2missing=True, one_hot=one_hot),
        hyperparameters=rt.setup_CART(),
        outer_resampling_config=rt.setup_LOOCV(),
        verbosity=0,
    )
    assert len(model.models) == 5
    rconformal.save(model, tmp_path / "model")
    restored = rconformal.load(tmp_path / "model")
    assert_array_equal(restored.predict(dat[["group"]]), model.predict(dat[["group"]]))


def test_a_made_name_never_replaces_a_predictor():
    with pytest.raises(rt.RtemisValueError, match="size_missing"):
        preprocessed(MIXED.assign(size_missing=1.0), missingness=True)


@pytest.mark.parametrize(
    ("frame", "settings", "cause"),
    [
        (MIXED, {"remove_features": "Size"}, "'Size'"),
        (MIXED[["constant"]], {"remove_constants": True}, "must leave a predictor"),
        (MIXED, {"factorNA2missing": True, "factorNA2missing_level": "a"}, "new level"),
        (pd.DataFrame({"x": [1, np.inf]}), {"scale": True}, "too large"),
    ],
)
def test_impossible_steps_name_their_cause(frame, settings, cause):
    with pytest.raises(rt.RtemisValueError, match=cause):
        preprocessed(frame, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"impute_type": "missRanger"},
        {"impute_missRanger_params": {"pmm.k": 0}},
        {"numeric_cut_n": 3},
        {"scale_centers": {"x": 0}},
        {"holidays": ["NewYearsDay"]},
    ],
)
def test_options_that_are_not_ported_are_refused(settings):
    with pytest.raises(rt.RtemisUnsupportedError, match=next(iter(settings))):
        rt.setup_SupervisedPreprocessor(**settings)
