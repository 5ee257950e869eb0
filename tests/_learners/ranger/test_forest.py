import pickle
from dataclasses import fields, replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rconformal._errors import InputValueError
from rconformal._learners.protocol import Task
from rconformal._learners.ranger import fitting
from rconformal._learners.table import Column, Table
from rconformal.r.stream import Stream
from rconformal.rtemis.hyperparameters.ranger import setup_Ranger

EVERY_ROW = {"num_trees": 1, "replace": False, "sample_fraction": 1, "min_node_size": 1}


def table(values):
    values = np.asfortranarray(values, float)
    return Table(values, tuple(Column(f"x{j}") for j in range(values.shape[1])))


def grow(x, y, n_classes=0, weights=None, n_threads=1, progress=None, **options):
    y = np.asarray(y, float)
    task = Task(table(x), y, n_classes, Stream.seeded(1), weights, None, n_threads, progress)
    return setup_Ranger(**options).resolved(task).fit(task)


def noisy(n_rows, n_classes=0):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n_rows, 4))
    y = x[:, 0] + rng.normal(size=n_rows)
    return x, y.argsort().argsort() * n_classes // n_rows if n_classes else y


def exact_gain(y, goes_left, n_classes):
    def score(side):
        totals = np.bincount(side) if n_classes else [side.sum()]
        return Fraction(sum(int(total) ** 2 for total in totals), len(side))

    return score(y[goes_left]) + score(y[~goes_left])


@settings(max_examples=60)
@given(st.data(), st.integers(2, 25), st.sampled_from([0, 2, 3, 6]))
def test_the_root_takes_the_cut_that_brute_force_finds_best(data, n_rows, n_classes):
    x = data.draw(arrays(int, (n_rows, 3), elements=st.integers(0, 9), fill=st.nothing()))
    labels = st.integers(0, (n_classes or 20) - 1)
    y = data.draw(arrays(int, n_rows, elements=labels, fill=st.nothing()))
    forest = grow(x, y, n_classes, mtry=3, max_depth=1, **EVERY_ROW)
    cuts = [column <= value for column in x.T for value in np.unique(column)[:-1]]
    if not cuts or len(set(y)) == 1:
        assert len(forest.children) == 1
    else:
        taken = x[:, forest.columns[0]] <= forest.thresholds[0]
        assert exact_gain(y, taken, n_classes) == max(exact_gain(y, c, n_classes) for c in cuts)


@pytest.mark.parametrize("n_classes", [0, 2, 7])
def test_a_full_tree_gives_back_its_training_outcomes(n_classes):
    # Enough rows for several groups of rank bits, and two blocks of predictions.
    x, y = noisy(9000, n_classes)
    expected = np.eye(n_classes)[y] if n_classes > 2 else y
    np.testing.assert_array_equal(grow(x, y, n_classes, **EVERY_ROW).predict(table(x)), expected)


@pytest.mark.parametrize("pair", [(-np.inf, np.inf), (1e308, 1.7e308), (-1.7e308, -1e308)])
def test_values_without_a_finite_midpoint_are_still_divided(pair):
    x = np.array(pair)[:, None]
    assert grow(x, [3, 4], **EVERY_ROW).predict(table(x)).tolist() == [3, 4]


@pytest.mark.parametrize("n_classes", [0, 3])
def test_the_number_of_threads_changes_nothing(n_classes):
    x, y = noisy(300, n_classes)
    x[::7, 1] = np.nan
    new = table(noisy(20_000)[0])
    options = {"num_trees": 11, "quantreg": not n_classes}
    one, five = (grow(x, y, n_classes, n_threads=n, **options) for n in (1, 5))
    for field in fields(one)[:-1]:
        np.testing.assert_array_equal(getattr(one, field.name), getattr(five, field.name))
    np.testing.assert_array_equal(one.predict(new), five.predict(new))


def test_a_row_gets_the_same_bits_alone_in_a_batch_and_after_pickling():
    x, y = noisy(60)
    forest = grow(x, y, num_trees=1500, max_depth=3, quantreg=True)
    copy = pickle.loads(pickle.dumps(forest))
    x[::5, 0] = np.nan
    for method, arguments in (("predict", ()), ("quantiles", ((0.1, 0.9),))):
        alone = [getattr(copy, method)(table(row[None]), *arguments)[0] for row in x]
        np.testing.assert_array_equal(getattr(forest, method)(table(x), *arguments), alone)
    assert forest.predict(table(x[:0])).shape == (0,)


def test_a_class_without_training_rows_has_probability_zero():
    x, y = noisy(80, 2)
    with_gap = grow(x, 2 * y, 3, num_trees=5).predict(table(x))
    assert not with_gap[:, 1].any()
    np.testing.assert_array_equal(with_gap[:, 2], grow(x, y, 2, num_trees=5).predict(table(x)))


@pytest.mark.parametrize("label", [0, 1])
def test_of_two_classes_the_only_one_in_training_is_certain(label):
    x, _ = noisy(20)
    assert (grow(x, [label] * 20, 2, num_trees=5).predict(table(x)) == label).all()


@pytest.mark.parametrize("with_replacement", [True, False])
@pytest.mark.parametrize("weight", [1e-320, 1, 1e308])
def test_rows_of_weight_zero_are_never_drawn(with_replacement, weight):
    x, y = noisy(40, 2)
    forest = grow(x, y, 2, weight * (1.0 - y), replace=with_replacement, sample_fraction=0.5)
    assert not forest.predict(table(x)).any()


def test_weights_too_uneven_to_sample_without_replacement_are_refused():
    with pytest.raises(InputValueError, match="so uneven"):
        grow(*noisy(10), weights=np.array([1.0] + [1e-14] * 9), replace=False)


def test_a_forest_past_the_limits_is_refused(monkeypatch):
    with pytest.raises(InputValueError, match="`num_trees` must be at most 1,000,000"):
        grow(*noisy(10), num_trees=2**31 - 1)
    monkeypatch.setattr(fitting, "_MOST_NODES", 1000)
    with pytest.raises(InputValueError, match="may have 1,000 nodes"):
        grow(*noisy(1000), n_threads=2)


def test_progress_counts_the_trees():
    reports = []
    grow(*noisy(30), num_trees=5, n_threads=2, progress=lambda *report: reports.append(report))
    assert reports == [(3, 5), (5, 5)]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("roots", lambda roots: roots + 10**6),
        ("roots", lambda roots: roots[:0]),
        ("children", lambda children: np.minimum(children, 0)),
        ("children", lambda children: np.full_like(children, len(children) - 1)),
        ("children", lambda children: children - (children < 0)),
        ("children", lambda children: children.astype(float)),
        ("columns", lambda columns: columns + 4),
        ("thresholds", lambda thresholds: thresholds[1:]),
        ("missing_right", lambda sides: sides[1:]),
        ("leaf_values", lambda values: values[:, :0]),
        ("leaf_outcomes", lambda outcomes: outcomes[1:]),
    ],
)
def test_damaged_arrays_are_refused_before_any_walk(name, damage):
    forest = grow(*noisy(30), num_trees=2, quantreg=True)
    with pytest.raises(ValueError, match=f"damaged: `{name}`"):
        replace(forest, **{name: damage(getattr(forest, name))})


def test_too_few_predictors_are_refused_before_any_walk():
    x, y = noisy(30)
    with pytest.raises(ValueError, match="has 4 predictors; got 3"):
        grow(x, y, num_trees=2).predict(table(x[:, :3]))
