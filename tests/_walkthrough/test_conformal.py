import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression

from rconformal import r, walkthrough
from rconformal import rtemis as rt
from tests._walkthrough.reading import cells, check_arithmetic, figures, marked, result
from tests.rtemis.samples import fitted, labels, numbers

ANIMALS = ("cat", "dog", "bird")
NEW = rt.features(numbers(9, 5))


def on_a_line(outcomes, alpha):
    model = fitted(pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 1.0, 2.0]}))
    calibration = pd.DataFrame({"x": 0, "y": outcomes})
    return rt.conformalize(model, calibration, rt.setup_SplitConformal(alpha), verbosity=0)


def score_by_definition(p, label, u):
    if u is None:
        return 1 - p[label]
    ahead = sum(q for other, q in enumerate(p) if (q, -other) > (p[label], -label))
    return ahead + u * p[label]


def draws(score, seed, size):
    r.set_seed(seed)
    return r.runif(size) if score == "APS" else [None] * size


def test_split_conformal_as_worked_by_hand():
    explained = walkthrough(on_a_line([3, -1, 4, -1.5], 0.4), pd.DataFrame({"x": [10]}))
    assert str(explained) == (
        "Split conformal intervals from GLM, alpha = 0.4\n\n"
        "1. Score the 4 calibration rows, and sort them. The score is |outcome - prediction|.\n"
        "   rank  row  outcome  prediction  score\n"
        "      1    2     -1.0           0    1.0\n"
        "      2    4     -1.5           0    1.5\n"
        "      3    1      3.0           0    3.0  <- q\n"
        "      4    3      4.0           0    4.0\n\n"
        "2. Take the score of rank k as the threshold q. The + 1 makes room for the new row.\n"
        "   k = ceil((n + 1) * (1 - alpha)) = ceil(5 * 0.6) = ceil(3) = 3\n"
        "   q = the 3rd smallest score = 3\n\n"
        "3. Subtract q from each new prediction, and add it. The working is for new row 1.\n"
        "   new row  prediction  lower  upper\n"
        "         1          10      7     13\n"
        "   lower = prediction - q = 10 - 3 = 7\n"
        "   upper = prediction + q = 10 + 3 = 13\n\n"
        "If the rows are exchangeable, a new row's score is at most q, and so its outcome is "
        "covered,\nwith probability at least k / (n + 1) = 3/5, or 60%."
    )


def test_a_rank_that_doubles_push_up_shows_why():
    explained = walkthrough(on_a_line(range(8), 1 / 3), pd.DataFrame({"x": [0]}))
    assert explained.steps[1].working[0].endswith("ceil(6.000000000000001) = 7")


def test_an_infinite_threshold_prints_and_plots():
    explained = walkthrough(on_a_line([1, 2, np.inf], 0.25), pd.DataFrame({"x": [0]}))
    assert [result(explained, name) for name in ("q", "lower", "upper")] == ["inf", "-inf", "inf"]
    explained.plot()
    plt.gcf().canvas.draw()
    assert [text.get_text() for text in plt.gca().texts] == ["-inf", "inf"]


def test_a_negative_adjustment_narrows_the_band():
    band = [DummyRegressor(strategy="constant", constant=c).fit([[0]], [0]) for c in (-5, 5)]
    calibration = np.zeros((4, 1)), [0, -4, 3, 7]
    predictor = rt.conformalize(tuple(band), calibration, rt.setup_CQR(0.4), verbosity=0)
    explained = walkthrough(predictor, np.zeros((1, 1)))
    assert figures(explained.steps[0], "score").tolist() == [-5, -2, -1, 2]
    assert explained.steps[2].working == [
        "lower = lo - q = -5 - (-1) = -4",
        "upper = hi + q = 5 + (-1) = 4",
    ]
    assert "narrows" in explained.steps[2].text


@pytest.mark.parametrize(
    ("n", "folds"),
    [(10, rt.setup_KFold(3, seed=1)), (10, rt.setup_LOOCV()), (200, rt.setup_KFold(seed=1))],
)
def test_cv_plus_agrees_with_least_squares_refitted_for_each_fold(n, folds):
    dat = numbers(n)
    model = fitted(dat, outer_resampling_config=folds)
    predictor = rt.conformalize(model, config=rt.setup_CVPlus(0.2), verbosity=0)
    explained = walkthrough(predictor, NEW, row=7)
    X, y = np.c_[np.ones(n), rt.features(dat)], dat["y"].to_numpy()
    residual, centre = np.zeros((2, n))
    for fold in range(len(model.models)):
        kept = model.outer_resampler[fold]
        out, beta = np.setdiff1d(range(n), kept), np.linalg.lstsq(X[kept], y[kept])[0]
        residual[out], centre[out] = abs(y[out] - X[out] @ beta), np.r_[1, NEW.iloc[7]] @ beta
    low, high, k = centre - residual, centre + residual, math.ceil((n + 1) * 0.8)
    table = explained.steps[1]
    rows = figures(table, "row").astype(int) - 1
    for name, values in {"outcome": y, "residual": residual, "low": low, "high": high}.items():
        assert_allclose(figures(table, name), values[rows], atol=5e-4)
    assert figures(table, "low\nrank").tolist() == [(low >= each).sum() for each in low[rows]]
    assert figures(table, "high\nrank").tolist() == [(high <= each).sum() for each in high[rows]]
    bounds = [result(explained, "lower"), result(explained, "upper")]
    assert_allclose(np.array(bounds, float), [np.sort(low)[-k], np.sort(high)[k - 1]], atol=5e-4)
    assert {str(k)} <= {*cells(table, "low\nrank")} & {*cells(table, "high\nrank")}


@pytest.mark.parametrize("classes", [ANIMALS[:2], ANIMALS])
@pytest.mark.parametrize("score", ["LAC", "APS"])
def test_split_sets_agree_with_the_definition(score, classes):
    train, calibration = labels(80, 0, classes), labels(10, 1, classes)
    model = LogisticRegression().fit(rt.features(train), train["y"].astype(str))
    config = rt.setup_SplitConformal(0.4, score, seed=4)
    explained = walkthrough(rt.conformalize(model, calibration, config, verbosity=0), NEW, row=6)
    names, u = model.classes_.tolist(), draws(score, 4, 19)
    p = model.predict_proba(pd.concat([rt.features(calibration), NEW]))
    known = [
        score_by_definition(p[i], names.index(y), u[i]) for i, y in enumerate(calibration["y"])
    ]
    first, _, third, _ = explained.steps
    assert_allclose(figures(first, "score"), np.sort(known), atol=5e-5)
    assert (figures(first, "row") - 1).tolist() == np.argsort(known).tolist()
    new = {name: score_by_definition(p[16], code, u[16]) for code, name in enumerate(names)}
    assert_allclose(figures(third, "score"), [new[x] for x in cells(third, "label")], atol=5e-5)
    held = [name for name in names if new[name] <= np.sort(known)[6]]
    assert result(explained, "set") == "{" + ", ".join(held) + "}"
    for step in (first, third):
        own = figures(step, "p")
        redone = 1 - own if score == "LAC" else figures(step, "ahead") + figures(step, "u") * own
        assert_allclose(figures(step, "score"), redone, atol=2e-4)


@pytest.mark.parametrize("score", ["LAC", "APS"])
def test_cross_conformal_agrees_with_counting(score):
    dat = labels(12, 3, ANIMALS)
    model = fitted(dat, LogisticRegression(), outer_resampling_config=rt.setup_KFold(3, seed=1))
    predictor = rt.conformalize(model, config=rt.setup_CVPlus(0.4, score, seed=2), verbosity=0)
    explained = walkthrough(predictor, NEW, row=1)
    u, known, below = iter(draws(score, 2, 12)), {}, np.zeros((3, 3))
    for fold, each in enumerate(model.models.values()):
        new = each.predict(NEW).to_numpy()[1]
        candidates = [score_by_definition(new, code, draws(score, 2, 14)[13]) for code in range(3)]
        for row in np.setdiff1d(range(12), model.outer_resampler[fold]):
            p = each.predict(rt.features(dat)).to_numpy()[row]
            known[row + 1] = score_by_definition(p, dat["y"].cat.codes[row], next(u))
            below[fold] += known[row + 1] < np.array(candidates)
    first, second = explained.steps[:2]
    assert figures(first, "row").tolist() == list(known)
    assert_allclose(figures(first, "score"), list(known.values()), atol=5e-5)
    for counts, name in zip(below.T, ANIMALS, strict=True):
        column = second.table.header.index(f"{name}\nscore") + 1
        assert [int(line.cells[column]) for line in second.table.lines] == [*counts, counts.sum()]
    held = np.array(ANIMALS)[below.sum(axis=0) < 8]
    assert result(explained, "set") == "{" + ", ".join(held) + "}"


def test_the_aps_stream_is_read_where_it_stands_and_stays_there():
    config = rt.setup_SplitConformal(0.5, seed=8)
    predictor = rt.conformalize(fitted(labels(60)), labels(20, 1), config, verbosity=0)
    batch, u = predictor.predict(NEW, offset=0), draws("APS", 8, 29)[20:]
    predictor.predict(NEW[:4])
    for offset, position in [(None, 4), (None, 4), (7, 7)]:
        explained = walkthrough(predictor, NEW[position:], offset=offset)
        assert_allclose(figures(explained.steps[2], "u"), u[position], atol=5e-5)
        assert result(explained, "set") == "{" + ", ".join(batch.sets[position]) + "}"
    assert predictor.draws.current.copy().uniforms(1) == u[4]
    assert predictor.predict(NEW[4:]).sets == batch.sets[4:]


def test_many_rows_keep_the_lines_that_decide():
    outcomes = np.random.default_rng(0).permutation(100_000) + 1e9
    explained = walkthrough(on_a_line(outcomes, 0.1), pd.DataFrame({"x": range(5000)}), row=4321)
    line = marked(explained.steps[0], "q")
    assert (line["rank"], float(line["score"])) == ("90001", 1e9 + 90_000)
    assert outcomes[int(line["row"]) - 1] == 1e9 + 90_000
    assert cells(explained.steps[2], "new row") == ["1", "2", "3", "4322"]
    assert check_arithmetic(explained) == 2
