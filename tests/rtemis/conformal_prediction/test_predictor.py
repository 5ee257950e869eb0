import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from rconformal import rtemis as rt
from rconformal.rtemis.conformal_prediction import folds
from tests.rtemis.samples import answers, fitted, labels, numbers

THREE = ("low", "mid", "high")
FOREST = rt.setup_Ranger(num_trees=20, quantreg=True, seed=1)
FOLDS = {"outer_resampling_config": rt.setup_KFold(9, seed=1)}
METHODS = {
    "split": (numbers, None, {}, rt.setup_SplitConformal),
    "aps": (labels, None, {}, rt.setup_SplitConformal),
    "aps-three": (
        lambda n, seed: labels(n, seed, THREE),
        rt.setup_CART(),
        {},
        rt.setup_SplitConformal,
    ),
    "cqr": (numbers, FOREST, {}, lambda seed: rt.setup_CQR()),
    "cv+": (numbers, None, FOLDS, rt.setup_CVPlus),
    "jackknife+": (numbers, None, {"outer_resampling_config": rt.setup_LOOCV()}, rt.setup_CVPlus),
    "cross": (labels, None, FOLDS, rt.setup_CVPlus),
}


@pytest.fixture(params=METHODS, scope="module")
def case(request):
    make, learner, resampling, setup = METHODS[request.param]
    arguments = {"x": fitted(make(80, 0), learner, **resampling), "config": setup(seed=3)}
    arguments |= {"calibration": None if resampling else make(50, 1), "verbosity": 0}
    return arguments, rt.features(make(24, 2))


@pytest.mark.parametrize("size", [1, 7])
def test_rows_sent_in_chunks_get_the_bits_of_the_whole_batch(case, size):
    arguments, new = case
    predictor = rt.conformalize(**arguments)
    chunks = [answers(rt.predict(predictor, new[i : i + size])) for i in range(0, len(new), size)]
    assert np.array_equal(np.vstack(chunks), answers(rt.conformal(newdata=new, **arguments)))


def test_an_offset_stands_for_a_place_in_the_batch_and_moves_nothing(case):
    arguments, new = case
    whole = answers(rt.conformal(newdata=new, **arguments))
    predictor = pickle.loads(pickle.dumps(rt.conformalize(**arguments)))
    assert np.array_equal(answers(predictor.predict(new[10:], offset=10)), whole[10:])
    assert np.array_equal(answers(predictor.predict(new)), whole)


def test_refused_rows_use_no_draws(case):
    arguments, new = case
    predictor = rt.conformalize(**arguments)
    with pytest.raises(rt.RtemisDimError, match="'b', 'a'"):
        predictor.predict(new[["b", "a", "c"]])
    if predictor.model.algorithm == "GLM":
        with pytest.raises(rt.RtemisMissingData, match="missing values in 'b'"):
            predictor.predict(new.assign(b=np.nan))
    whole = rt.conformal(newdata=new, **arguments)
    assert np.array_equal(answers(predictor.predict(new)), answers(whole))


@pytest.mark.parametrize(
    "index",
    [
        np.arange(24)[::-1],
        np.zeros(24, int),
        list("abc") * 8,
        pd.MultiIndex.from_product([range(4), range(6)]),
    ],
)
def test_row_labels_are_kept_and_change_no_number(case, index):
    arguments, new = case
    region = rt.conformal(newdata=new.set_axis(index), **arguments)
    assert np.array_equal(answers(region), answers(rt.conformal(newdata=new, **arguments)))
    assert list(region.to_frame().index) == list(index)


def test_a_region_is_read_only_and_owes_nothing_to_the_callers_frame(case):
    arguments, new = case
    mine = new.copy()
    region = rt.conformal(newdata=mine, **arguments)
    assert mine.equals(new)
    before = answers(region)
    mine.iloc[:, :] = 0.0
    assert np.array_equal(answers(region), before)
    with pytest.raises(ValueError, match="read-only"):
        (region.mask if region.type == "Set" else region.lower)[0] = 0
    with pytest.raises(AttributeError):
        region.q = 0


def test_threads_share_out_the_draws_without_repeating_one():
    model, calibration = fitted(labels(80)), labels(50, 1)
    config = rt.setup_SplitConformal(alpha=0.5, seed=1)
    same = pd.DataFrame(0.2, index=range(400), columns=list("abc"))
    predictor = rt.conformalize(model, calibration, config, verbosity=0)
    with ThreadPoolExecutor(4) as pool:
        sets = [each.sets[0] for each in pool.map(predictor.predict, [same[:1]] * 400)]
    assert len(set(map(tuple, sets))) > 1
    assert sorted(sets) == sorted(rt.conformal(model, same, calibration, config, 0).sets)


def test_blocks_of_new_rows_change_no_bit(monkeypatch):
    predictor = rt.conformalize(fitted(numbers(80), **FOLDS), verbosity=0)
    new = rt.features(numbers(50, 1))
    whole = answers(predictor.predict(new))
    monkeypatch.setattr(folds, "_BLOCK_CELLS", 9 * 7)
    assert np.array_equal(answers(predictor.predict(new)), whole)


@pytest.mark.parametrize("make", [numbers, labels])
def test_fold_methods_need_no_array_of_calibration_rows_by_new_rows(make):
    model, new = fitted(make(20_000), **FOLDS), rt.features(make(20_000, 1))
    rt.conformal(model, new[:1], verbosity=0)
    tracemalloc.start()
    region = rt.conformal(model, new, verbosity=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(region) == 20_000
    assert peak < 20e6


@pytest.mark.parametrize("method", METHODS)
def test_alpha_of_a_tenth_needs_nine_rows(method):
    make, learner, resampling, setup = METHODS[method]

    def calibrated(n):
        if not resampling:
            return rt.conformalize(fitted(make(80, 0), learner), make(n, 1), setup(seed=1), 0)
        config = rt.setup_LOOCV() if method == "jackknife+" else rt.setup_KFold(2, seed=1)
        model = fitted(make(n, 1), rt.setup_CART(), outer_resampling_config=config)
        return rt.conformalize(model, None, setup(seed=1), 0)

    with pytest.raises(rt.RtemisValueError, match="at least 9 calibration rows"):
        calibrated(8)
    assert calibrated(9).rank == 9


def test_progress_is_one_line_on_stderr(capsys):
    rt.conformal(fitted(numbers(40), dat_test=numbers(30, 1)), rt.features(numbers(2)))
    out, err = capsys.readouterr()
    assert not out
    assert err.endswith(" Calibrating on the 30 cases of the stored test split...\n")
    assert err.count("\n") == 1
