import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from rconformal import rtemis as rt

seeds = st.integers(0, 10**6)
strata_sizes = st.lists(st.integers(6, 30), min_size=2, max_size=4)


def labelled(sizes):
    return pd.Categorical(np.repeat(np.arange(len(sizes)), sizes))


@given(strata_sizes, st.integers(2, 6), seeds)
def test_folds_partition_the_rows_and_balance_each_stratum(sizes, k, seed):
    y = labelled(sizes)
    folds = rt.resample(y, rt.setup_KFold(k, seed=seed))
    held_out = [np.setdiff1d(np.arange(len(y)), training) for training in folds]
    assert sorted(np.concatenate(held_out)) == list(range(len(y)))
    assert folds.is_partition
    for i, rows in enumerate(held_out):
        assert_array_equal(folds.held_out_rows(i), rows)
        assert folds.held_out_counts[i] == len(rows)
        assert np.all(np.abs(np.bincount(y.codes[rows]) - np.divide(sizes, k)) < 2)


@given(strata_sizes, st.floats(0.2, 0.95), seeds)
def test_a_stratified_bootstrap_tops_up_its_subsample(sizes, share, seed):
    y = labelled(sizes)
    subsamples = rt.resample(y, rt.setup_StratSub(2, train_p=share, seed=seed))
    bootstraps = rt.resample(y, rt.setup_StratBoot(2, train_p=share, seed=seed))
    for subsample, bootstrap in zip(subsamples, bootstraps, strict=True):
        assert np.bincount(y.codes[subsample]).tolist() == [int(share * size) for size in sizes]
        assert len(bootstrap) == len(y)
        assert_array_equal(np.unique(bootstrap), subsample)


def test_a_subsample_of_one_row_is_topped_up_from_that_row():
    bootstraps = rt.resample(list("abbc"), rt.setup_StratBoot(5, seed=1))
    assert {tuple(rows) for rows in bootstraps} == {(1, 1, 1, 1), (2, 2, 2, 2)}


@given(
    st.sampled_from([rt.setup_KFold, rt.setup_StratSub, rt.setup_StratBoot, rt.setup_Bootstrap]),
    seeds,
)
def test_no_id_is_on_both_sides(setup, seed):
    ids = np.random.default_rng(seed).permutation(np.arange(60) % 20)
    dat = pd.DataFrame({"id": ids.astype(str), "y": ids % 2 == 0})
    resamples = rt.resample(dat, setup(3, id_strat="id", seed=seed))
    for name in resamples.names:
        training, held_out = resamples.split(dat, name)
        assert set(training["id"]).isdisjoint(held_out["id"])
        assert len(training) + len(held_out) == len(dat)


def test_leave_one_out_stores_one_position_a_row():
    folds = rt.resample(np.arange(100_000), rt.setup_LOOCV())
    assert len(pickle.dumps(folds)) < 20 * 100_000
    assert_array_equal(folds["Fold_3"], np.delete(np.arange(100_000), 2))
    assert "...99988 more items not shown." in repr(folds)


@pytest.mark.parametrize(
    ("resamples", "expected"),
    [([[2, 3], [0, 1, 1]], True), ([[2, 3], [0, 3]], False), ([[2, 3]], False)],
)
def test_custom_resamples_know_whether_they_partition(resamples, expected):
    assert rt.resample(range(4), rt.setup_Custom(resamples)).is_partition is expected


def test_split_goes_by_position_whatever_the_index():
    dat = pd.DataFrame({"y": [10, 11, 12, 13]}, index=[3, 3, 1, 0])
    resamples = rt.resample(dat, rt.setup_Custom({"only": [3, 0]}))
    for whole in (dat, dat["y"], dat["y"].tolist(), dat.to_numpy(), pl.from_pandas(dat)):
        parts = resamples.split(whole)
        assert [np.ravel(part).tolist() for part in parts] == [[13, 10], [11, 12]]
    with pytest.raises(rt.RtemisDimError, match="4 rows"):
        resamples.split(dat.iloc[:3])


def test_the_same_labels_in_any_dtype_give_the_same_folds():
    labels = ["no", "Yes"] * 6
    config = rt.setup_KFold(3, seed=1)
    expected = rt.resample(pd.Categorical(labels, ["no", "Yes"]), config).to_json()
    for y in (labels, np.array(labels), pd.array(labels, "string[pyarrow]"), pl.Series(labels)):
        assert rt.resample(y, config).to_json() == expected


def test_positions_are_copied_and_locked():
    given_rows = np.array([0, 1])
    resamples = rt.resample(range(3), rt.setup_Custom([given_rows]))
    given_rows[0] = 2
    assert resamples[0].tolist() == [0, 1]
    with pytest.raises(ValueError, match="read-only"):
        resamples[0][0] = 2


def test_unknown_resamples_and_masks_are_refused():
    folds = rt.resample(range(3), rt.setup_LOOCV())
    with pytest.raises(IndexError, match="0 to 2"):
        folds[3]
    with pytest.raises(KeyError, match="Fold_1"):
        folds["Fold_0"]
    with pytest.raises(rt.RtemisTypeError, match="flatnonzero"):
        rt.setup_Custom([[True, False, True]])


def test_fewer_bins_are_noted_unless_silenced(capsys):
    rt.resample([0, 1] * 4, rt.setup_KFold(2), verbosity=0)
    assert not capsys.readouterr().err
    rt.resample([0, 1] * 4, rt.setup_KFold(2))
    assert "Using 2 bins, not 4" in capsys.readouterr().err
