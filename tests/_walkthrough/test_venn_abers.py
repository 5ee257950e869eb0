import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression, Ridge

from rconformal import vennabers as va
from rconformal import walkthrough
from tests._walkthrough.reading import cells, check_arithmetic, figures, marked, result
from tests.rtemis.samples import labels, numbers

PAIRWISE = {"classification": "ovo", "model_training": "pairwise"}
TENTHS = st.integers(0, 10).map(lambda x: x / 10)


def refit(scores, truth, score, label, at):
    return IsotonicRegression().fit([*scores, score], [*truth, label]).predict(at)


def bounds(scores, truth, score):
    return [refit(scores, truth, score, label, [score])[0] for label in (0, 1)]


def merged(scores, truth, score):
    lower, upper = bounds(scores, truth, score)
    return upper / (1 - lower + upper)


def test_the_bounds_as_worked_by_hand():
    calibrator = va.venn_abers([0, 0, 1, 0, 1, 1, 0, 1], [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
    fitting, merging = walkthrough(calibrator, 0.5).steps
    assert [line.partition("pool = ")[2] for line in fitting.working] == [
        "1 / 3 = 0.3333",
        "3 / 4 = 0.75",
    ]
    assert merging.working[0].endswith("0.75 / (1 - 0.3333 + 0.75) = 0.5294")


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 1), TENTHS), min_size=1, max_size=30),
    TENTHS,
    st.sampled_from(["log", "brier"]),
)
def test_the_two_fits_are_isotonic_regressions(rows, score, loss):
    truth, scores = zip(*rows, strict=True)
    explained = walkthrough(va.venn_abers(truth, scores), [score], loss=loss)
    step = explained.steps[0]
    for label, name in enumerate(("lower", "upper")):
        expected = refit(scores, truth, score, label, figures(step, "score"))
        assert_allclose(figures(step, f"fit with {label}"), expected, atol=6e-5)
        assert float(result(explained, name)) == float(marked(step, "new")[f"fit with {label}"])
    assert figures(step, "rows").sum() == len(rows) + 1
    assert sum(int(events) for events in cells(step, "events") if events.isdigit()) == sum(truth)
    assert check_arithmetic(explained) == 3


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(-9, 9), TENTHS), min_size=5, max_size=30),
    TENTHS,
    st.integers(1, 2),
)
def test_the_regression_fits_are_isotonic_in_the_clipped_labels(rows, score, m):
    truth, scores = zip(*rows, strict=True)
    explained = walkthrough(va.venn_abers_regression(truth, scores, m=m), [score])
    step, (a, above_a, below_b, b) = explained.steps[1], np.sort(truth)[[m - 1, m, -m - 1, -m]]
    for name, label, clip in (("a", a, (a, below_b)), ("b", b, (above_a, b))):
        expected = refit(scores, np.clip(truth, *clip), score, label, figures(step, "score"))
        assert_allclose(figures(step, f"fit\nwith {name}"), expected, atol=6e-4)
    assert check_arithmetic(explained) == 3


@pytest.mark.parametrize("loss", ["log", "brier"])
def test_folds_are_merged_by_their_definition(loss):
    rng = np.random.default_rng(1)
    scores, truth, fold = rng.random(12), rng.integers(0, 2, 12), np.tile(list("CAB"), 4)
    new = pd.DataFrame(rng.random((2, 3)), columns=list("ABC"))
    explained = walkthrough(va.cross_venn_abers(truth, scores, fold), new, row=1, loss=loss)
    lower, upper = np.transpose(
        [bounds(scores[fold == f], truth[fold == f], new[f][1]) for f in "CAB"]
    )
    table = explained.steps[3]
    assert cells(table, "fold") == list("CAB")
    assert_allclose([figures(table, "lower"), figures(table, "upper")], [lower, upper], atol=6e-5)
    assert [float(marked(step, "new")["fit with 1"]) for step in explained.steps[:3]] == list(
        figures(table, "upper")
    )
    u, v = np.prod([upper, 1 - lower], axis=1) ** (1 / 3)
    expected = u / (u + v) if loss == "log" else np.mean(upper + (lower**2 - upper**2) / 2)
    assert_allclose(float(result(explained, "probability")), expected, atol=6e-5)
    assert check_arithmetic(explained) == 7


def test_regression_folds_are_averaged():
    values = [1, 2, 3, 4, 5, 11, 12, 13, 14, 15]
    calibrator = va.cross_venn_abers_regression(values, values, [1] * 5 + [2] * 5)
    explained = walkthrough(calibrator, pd.DataFrame({"1": [3.5], "2": [13.5]}))
    # In fold 1 a new 1 is pooled with 2 and 3, and a new 5 with 4; fold 2 lies 10 higher.
    assert explained.steps[-1].working[0].endswith("lower = 7, upper = 9.5, prediction = 7.833")


@pytest.mark.parametrize("method", ["ovo", "ovr"])
def test_class_probabilities_agree_with_their_definition(method):
    p, codes = np.random.default_rng(2).dirichlet([1, 1, 1], 11), np.arange(10) % 3
    frame = pd.DataFrame(p, columns=list("abc"))
    calibrator = va.venn_abers(
        pd.Categorical.from_codes(codes, list("abc")), frame[:10], method=method
    )
    explained = walkthrough(calibrator, frame[10:])

    def against(i, j):
        share, own = p[:, i] / (p[:, i] + p[:, j]), np.isin(codes, (i, j))
        return merged(share[:10][own], codes[own] == i, share[10])

    if method == "ovr":
        weights = [merged(p[:10, i], codes == i, p[10, i]) for i in range(3)]
    else:
        weights = [1 / (sum(1 / against(i, j) for j in range(3) if j != i) - 1) for i in range(3)]
    table = explained.steps[-1]
    expected = np.array([weights["abc".index(name)] for name in cells(table, "class")])
    assert_allclose(figures(table, "weight"), expected, atol=6e-5)
    assert_allclose(figures(table, "probability"), expected / expected.sum(), atol=6e-5)
    assert check_arithmetic(explained) == 3 + (method == "ovo")


@pytest.mark.parametrize("inductive", [True, False])
@pytest.mark.parametrize("kind", ["binary", "classes", "pairs", "regression"])
def test_a_workflow_is_explained_from_its_features(kind, inductive):
    dat = (
        numbers(90)
        if kind == "regression"
        else labels(90, 0, list("ab" if kind == "binary" else "abc"))
    )
    model = Ridge() if kind == "regression" else LogisticRegression()
    options = {"classes": {"classification": "ovo"}, "pairs": PAIRWISE}.get(kind, {})
    X = dat.iloc[:, :-1]
    fit = va.calibrated_workflow(
        model, method="inductive" if inductive else "cross", **options
    ).fit(X, dat["y"])
    listed = walkthrough(fit, X[:3]).steps[-1]
    if kind == "regression":
        assert_allclose(figures(listed, "prediction"), fit.predict(X[:3]), atol=6e-4)
        return
    p = fit.predict_proba(X[:3])
    expected = (
        p[:, "ab".index(walkthrough(fit, X).title[-1])] if kind == "binary" else p.max(axis=1)
    )
    assert_allclose(figures(listed, "probability"), expected, atol=6e-5)
