import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from rconformal.vennabers import cross_venn_abers, predict, venn_abers


def class_data(levels, n, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.dirichlet(np.ones(len(levels)), n)
    codes = (p.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)
    return pd.Categorical.from_codes(codes, levels), pd.DataFrame(p, columns=levels)


def test_twenty_classes_couple_their_binary_calibrators():
    truth, p = class_data([f"c{i}" for i in range(20)], 600)
    _, new = class_data(list(p), 5, seed=1)
    inverses = pd.DataFrame(1.0, new.index, new.columns)
    for first, second in combinations(p, 2):
        rows = truth.isin([first, second])
        fit = venn_abers(truth[rows] == second, (p[second] / (p[first] + p[second]))[rows])
        event = fit.predict(new[second] / (new[first] + new[second]))["probability"]
        inverses[first] += event / (1 - event)
        inverses[second] += (1 - event) / event
    expected = (1 / inverses).div((1 / inverses).sum(axis=1), axis=0)
    np.testing.assert_allclose(predict(venn_abers(truth, p), new), expected, rtol=1e-12)


@pytest.mark.parametrize("method", ["ovo", "ovr"])
@pytest.mark.parametrize("loss", ["log", "brier"])
def test_a_row_s_answer_does_not_depend_on_its_batch_or_on_a_pickle(method, loss):
    truth, p = class_data(list("abcdefghi"), 300)
    fit = cross_venn_abers(truth, p, np.arange(300) % 3 + 1, method=method)
    copy = pickle.loads(pickle.dumps(fit))
    together = predict(fit, dict.fromkeys([1, 2, 3], p[:6]), loss=loss)
    alone = [predict(copy, dict.fromkeys("123", p[i : i + 1]), loss=loss) for i in range(6)]
    pd.testing.assert_frame_equal(pd.concat(alone), together, check_exact=True)


@pytest.mark.parametrize("levels", [[2, 0, 1], [True, False], [0.5, 2.0]])
def test_labels_that_are_not_text_come_back_as_they_went_in(levels):
    truth, p = class_data(levels, 60)
    fit = venn_abers(truth, p)
    assert predict(fit, p).columns.tolist() == levels
    assert predict(fit, p, type="class").dtype == truth.dtype


def test_the_caller_s_probabilities_are_not_normalised_in_place():
    truth, p = class_data(list("abc"), 30)
    p *= 1 - 1e-9
    before = p.copy()
    predict(venn_abers(truth, p), p)
    pd.testing.assert_frame_equal(p, before, check_exact=True)


def test_messages_name_what_is_absent():
    _, p = class_data(list("abc"), 4)
    with pytest.raises(ValueError, match="no ‘b’, ‘c’"):
        venn_abers(pd.Categorical(list("aaaa"), list("abc")), p)
    with pytest.raises(ValueError, match="Fold ‘x’ has no row of ‘b’ or ‘c’"):
        cross_venn_abers(pd.Categorical(list("aabc")), p, list("xyyy"))


def test_only_one_vs_one_lists_its_pairs():
    truth, scores = (
        pd.Categorical(list("cab"), list("cab")),
        pd.DataFrame(np.eye(3), columns=list("cab")),
    )
    assert venn_abers(truth, scores).pairs == [["c", "a"], ["c", "b"], ["a", "b"]]
    assert venn_abers(truth, scores, method="ovr").pairs is None
