import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from rconformal import rtemis as rt
from rconformal import vennabers as va
from rconformal.crosscheck import compare
from rconformal.r.values import matrix

NORMAL = st.floats(1e-300, 1e300) | st.floats(-1e300, -1e-300)


def cells(*columns, rows=None):
    return matrix(np.eye(2), list(columns), rows)


def dates(day):
    return pd.DataFrame({"when": pd.to_datetime([f"2020-01-0{day}"])})


@given(NORMAL, NORMAL)
def test_a_relative_change_of_a_millionth_is_caught_whatever_its_neighbours(x, neighbour):
    assert not compare([neighbour, x], [neighbour, x * (1 + 1e-6)]).ok
    assert compare([neighbour, x], [neighbour, x * (1 + 1e-10)]).ok


@pytest.mark.parametrize(
    ("a", "b", "problem"),
    [
        (0.0, 1e-300, "values"),
        (np.nan, 0.0, "values"),
        (np.inf, -np.inf, "values"),
        (np.inf, 1e308, "values"),
        (np.inf, np.nan, "values"),
        (10**12, 10**12 + 1, "values"),
        ("a", "A", "values"),
        (["NA", "b"], [None, "b"], "values"),
        ([["a"], []], [["a"], ["b"]], "values"),
        (dates(1), dates(2), "values"),
        (True, 1, "type"),
        ("1", 1, "type"),
        (None, np.nan, "type"),
        ([], None, "type"),
        ({"x": 1.0}, {"x": object()}, "type"),
        (["a"], pd.Categorical(["a"]), "type"),
        (cells("u", "v"), pd.DataFrame(np.eye(2), columns=["u", "v"]), "type"),
        ([1.0], [1.0, 1.0], "length"),
        ([[1.0]], [[1.0], [1.0]], "length"),
        (np.zeros((2, 1)), np.zeros(2), "shape"),
        (np.zeros((2, 3)), np.zeros((3, 2)), "shape"),
        (cells("u", "v"), cells("v", "u"), "colnames"),
        (cells("u", "v", rows=["p", "q"]), cells("u", "v"), "rownames"),
        (pd.Categorical(["a"], ["a", "b"]), pd.Categorical(["a"], ["b", "a"]), "levels"),
        (pd.Categorical(["a"], ordered=True), pd.Categorical(["a"]), "ordered"),
        ({"a": 1, "b": 1}, {"b": 1, "a": 1}, "names"),
        (pd.Series([1], ["a"]), pd.Series([1], ["b"]), "names"),
        (pd.DataFrame({"a": [1], "b": 1}), pd.DataFrame({"b": [1], "a": 1}), "columns"),
        (pd.DataFrame({"a": [1]}), pd.DataFrame({"a": [1, 1]}), "number of rows"),
        (pd.DataFrame({"a": 1}, ["p"]), pd.DataFrame({"a": 1}, ["q"]), "row.names"),
    ],
)
def test_each_kind_of_difference_is_caught_from_either_side(a, b, problem):
    assert compare(a, a).ok
    assert list(compare(a, b).to_frame()["problem"].dropna()) == [problem]
    assert not compare(b, a).ok


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (1, 1.0),
        (0.5, np.array([0.5])),
        ([], np.array([])),
        (pd.array([1, None], dtype="Int64"), [1.0, np.nan]),
        (pd.Series(["a"], dtype="string[pyarrow]"), ("a",)),
        (pd.Series([1, 2], index=[7, 3]), [1, 2]),
        ({"a": "x"}, pd.Series({"a": "x"})),
        (
            {"data_fingerprint": {"hash": "1"}},
            {
                "data_fingerprint": {"hash": "2"},
            },
        ),
    ],
)
def test_containers_and_fingerprints_make_no_difference(a, b):
    assert compare([a, 1.0], [b, 1.0]).ok
    assert compare([b, 1.0], [a, 1.0]).ok


def test_tolerances_can_be_widened():
    assert compare(1.0, 1.001, rtol=0.01).ok
    assert compare(0.0, 1e-17, atol=1e-15).ok
    assert not compare(np.inf, 1.0, rtol=np.inf, atol=np.inf).ok


def test_the_report_names_the_first_row_and_the_largest_difference():
    a = matrix(np.ones((3, 2)), ["no", "yes"])
    b = matrix(np.array([[1, 1], [1, 1.25], [2, 1]]), ["no", "yes"])
    report = compare({"p": a, "n": 3, "model": Ridge()}, {"p": b, "n": 3, "model": Ridge()})
    assert not report
    assert str(report).splitlines() == [
        "a and b differ in 1 of 2 fields.",
        "p: different values (2), first at row 1, column 'yes'",
        "  a: 1.0",
        "  b: 1.25",
        "Largest difference: 1, in p. Largest relative difference: 0.5.",
        "Not compared: model.",
    ]
    table = pickle.loads(pickle.dumps(report)).to_frame()
    assert table["status"].tolist() == ["different", "same", "not compared"]
    assert table.loc[0, ["row", "a", "b", "n_different"]].tolist() == [1, 1.0, 1.25, 2]


def test_a_long_report_is_cut_short():
    text = str(compare(dict.fromkeys(range(30), "a"), dict.fromkeys(range(30), "b")))
    assert text.endswith("... and 20 more; see to_frame().")


def test_values_that_cannot_be_compared_never_agree():
    with pytest.raises(TypeError, match=r"`a` must be data .* not a Ridge"):
        compare(Ridge(), Ridge())
    assert not compare([Ridge()], [Ridge()]).ok


@pytest.mark.parametrize(
    ("options", "error"), [({"rtol": "1"}, TypeError), ({"atol": np.nan}, ValueError)]
)
def test_a_bad_tolerance_is_refused(options, error):
    with pytest.raises(error, match=next(iter(options))):
        compare(1, 1, **options)


def differing(a, b):
    table = compare(a, b).to_frame()
    return set(table.loc[table["status"] == "different", "field"])


def test_models_and_regions_are_compared_by_their_properties():
    dat = pd.DataFrame({"x": np.arange(24.0), "y": np.sin(np.arange(24.0))})

    def model(data, **options):
        return rt.train(data, hyperparameters=rt.setup_GLM(), verbosity=0, **options)

    def region(fitted, alpha):
        config = rt.setup_CVPlus(alpha=alpha, seed=1)
        return rt.conformal(fitted, dat[["x"]], config=config, verbosity=0)

    folds = [model(dat, outer_resampling_config=rt.setup_KFold(3, seed=s)) for s in (1, 1, 2)]
    assert compare(folds[0], folds[1]).ok
    assert "outer_resampler.resamples.Fold_1" in differing(folds[0], folds[2])
    assert differing(model(dat), model(dat.assign(x=dat["x"] ** 2))) == {"predicted_training"}
    assert differing(region(folds[0], 0.1), region(folds[1], 0.2)) == {
        *("config.alpha", "coverage", "lower", "upper", "width")
    }


def test_calibrators_are_compared_by_their_fields():
    scores = [0.1, 0.4, 0.6, 0.9]
    fit = va.venn_abers([0, 1, 0, 1], scores)
    assert compare(fit, va.venn_abers([0, 1, 0, 1], scores)).ok
    assert not compare(fit, va.venn_abers([0, 0, 1, 1], scores)).ok
