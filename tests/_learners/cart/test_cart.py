"""Trees against their definition. Agreement with R is in fixtures/cases/rtemis/cart.toml."""

import itertools
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal._errors import RtemisUnsupportedError, RtemisValueError
from rconformal._learners.cart.fitting import MOST_LEVELS_FOR_MULTICLASS
from rconformal._learners.cart.ordering import sorted_rows
from rconformal._learners.cart.tree import Tree
from rconformal._learners.protocol import Task
from rconformal._learners.table import Column, Table
from rconformal.r.stream import Stream
from rconformal.rtemis.hyperparameters.cart import setup_CART

KINDS = ("double", "ordered", "factor")


def table(values, kinds, n_levels=6):
    levels = tuple(map(str, range(n_levels)))
    columns = (Column(f"x{i}", k, () if k == "double" else levels) for i, k in enumerate(kinds))
    return Table(np.array(values, float, order="F"), tuple(columns))


def task_of(features, outcome, n_classes=0, weights=None):
    return Task(features, np.array(outcome, float), n_classes, Stream.seeded(1), weights)


@st.composite
def tasks(draw, gaps=(0.0, 0.2), kinds=KINDS):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, n_classes = draw(st.integers(2, 40)), draw(st.sampled_from([0, 2, 3, 4]))
    chosen = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=4))
    values = rng.integers(6, size=(n, len(chosen))).astype(float)
    values[rng.random(values.shape) < draw(st.sampled_from(gaps))] = np.nan
    outcome = rng.integers(n_classes, size=n) if n_classes else rng.normal(size=n).round(1)
    weights = rng.choice(draw(st.sampled_from([[1.0], [0.0, 0.01, 0.3, 2.0]])), n)
    weights[0] = 1.0
    return task_of(table(values, chosen), outcome, n_classes, weights)


def targets(task):
    """The Gini index is the sum of squares of the classes' indicators."""
    if task.n_classes:
        return np.eye(task.n_classes)[task.outcome.astype(int)]
    return task.outcome[:, None]


def impurity(task, chosen):
    y, weights = targets(task)[chosen], task.weights[chosen]
    return weights @ np.sum((y - np.average(y, axis=0, weights=weights)) ** 2, axis=1)


def usable(task, column):
    return ~np.isnan(task.features.values[:, column]) & (task.weights > 0)


def gain(task, column, group):
    present = usable(task, column)
    parts = impurity(task, present & group) + impurity(task, present & ~group)
    return impurity(task, present) - parts


def every_split(task, column):
    x = task.features.values[:, column]
    seen = np.unique(x[usable(task, column)])
    is_factor = task.features.columns[column].kind == "factor"
    for size in range(1, len(seen)):
        for subset in itertools.combinations(seen, size) if is_factor else [seen[:size]]:
            yield np.isin(x, subset)


def sides_by(tree, rule, features):
    x = features.values[:, tree.column[rule]]
    if tree.side_below[rule]:
        sides = np.where(x < tree.cut[rule], 1, -1) * tree.side_below[rule]
    else:
        sides = tree.level_sides[tree.level_row[rule], np.nan_to_num(x).astype(int)]
    return np.where(np.isnan(x), 0, sides)


@given(tasks(), st.integers(1, 4))
def test_the_root_takes_the_best_of_all_splits(task, minbucket):
    tree = setup_CART(cp=0, minbucket=minbucket).fit(task)
    gains = [
        gain(task, column, group)
        for column in range(len(task.features.columns))
        for group in every_split(task, column)
        if min(np.sum(usable(task, column) & side) for side in (group, ~group)) >= minbucket
    ]
    if len(tree.column):
        found = gain(task, tree.column[0], sides_by(tree, 0, task.features) < 0)
        assert found <= max(gains) + 1e-9
        # Ranking the levels finds the best subset only if any size of subset will do.
        if minbucket == 1 or all(column.kind != "factor" for column in task.features.columns):
            assert found == pytest.approx(max(gains), abs=1e-9)
    elif not task.n_classes and minbucket == 1 and not task.features.has_missing:
        assert max(gains, default=0) < 1e-9


@given(tasks(kinds=["double"]))
def test_the_first_surrogate_agrees_most_with_the_split(task):
    tree = setup_CART(cp=0).fit(task)
    if not len(tree.column):
        return
    sent = sides_by(tree, 0, task.features)
    voters = (sent != 0) & (task.weights > 0)
    best = max(task.weights[sent == side].sum() for side in (-1, 1))
    for column in set(range(len(task.features.columns))) - {tree.column[0]}:
        x = task.features.values[:, column]
        for cut, side in itertools.product(np.arange(0.5, 5), (-1, 1)):
            if min(np.sum(voters & (x < cut)), np.sum(voters & (x > cut))) >= 2:
                agrees = (x < cut) & (sent == side) | (x > cut) & (sent == -side)
                best = max(best, task.weights[agrees].sum())
    if tree.first_rule[1] > 1:
        found = task.weights[voters & (sides_by(tree, 1, task.features) == sent)].sum()
    else:
        found = max(task.weights[sent == side].sum() for side in (-1, 1))
    assert found == pytest.approx(best)


@given(tasks(gaps=[0.0]), st.integers(1, 4))
def test_a_leaf_predicts_the_weighted_mean_of_its_cases(task, maxdepth):
    task = replace(task, weights=task.weights + 0.001)
    tree = setup_CART(maxdepth=maxdepth).fit(task)
    numbered = replace(tree, predictions=np.arange(len(tree.n_cases), dtype=float))
    nodes = numbered.predict(task.features).astype(int)
    assert len(set(nodes)) == np.sum(tree.right_child == 0) <= 2**maxdepth
    for node in set(nodes):
        mean = np.average(targets(task)[nodes == node], 0, task.weights[nodes == node])
        expected = mean if task.n_classes > 2 else mean[-1]
        assert tree.predictions[node] == pytest.approx(expected, abs=1e-12)
        assert tree.n_cases[node] == np.sum(nodes == node)


def test_a_full_tree_returns_each_training_outcome():
    rng = np.random.default_rng(1)
    task = task_of(table(rng.normal(size=(3000, 2)), ["double"] * 2), np.zeros(3000))
    task = replace(task, outcome=task.features.values.sum(axis=1))
    tree = setup_CART(cp=0, maxdepth=30).fit(task)
    np.testing.assert_array_equal(tree.predict(task.features), task.outcome)


@given(tasks())
def test_a_row_is_predicted_alike_alone_and_after_pickling(task):
    tree = setup_CART(cp=0).fit(task)
    copy = pickle.loads(pickle.dumps(tree))
    alone = [copy.predict(task.features.take(np.array([i])))[0] for i in range(len(task.outcome))]
    np.testing.assert_array_equal(alone, tree.predict(task.features))
    assert np.isfinite(alone).all()


@given(
    st.integers(0, 2**32), st.sampled_from([1, 5, 12, 200, 1500]), st.sampled_from([2, 30, 2**40])
)
def test_rows_are_sorted_whatever_their_ties(seed, n, n_values):
    x = np.random.default_rng(seed).integers(n_values, size=(1, n)) - n_values / 2
    x[0, ::2] = np.nextafter(x[0, 0], np.inf) + np.spacing(x[0, 0]) * np.arange((n + 1) // 2)
    (order,) = sorted_rows(x, [Column("x")])
    np.testing.assert_array_equal(np.sort(order), np.arange(n))
    np.testing.assert_array_equal(x[0, order], np.sort(x[0]))


def test_the_data_are_left_as_they_were():
    values = [[3.0], [np.inf], [1.0], [2.0]]
    task = task_of(table(values, ["double"]), [1, 2, 3, 4])
    setup_CART().fit(task)
    assert task.features.values.tolist() == values


@pytest.mark.parametrize("absent", [0, 1, 2])
def test_a_class_that_training_never_saw_has_probability_zero(absent):
    labels = np.delete([0, 1, 2], absent)
    task = task_of(table([[0], [1]], ["factor"]), labels, 3)
    np.testing.assert_array_equal(setup_CART().fit(task).predict(task.features), np.eye(3)[labels])


def test_small_weights_do_not_skew_the_probabilities():
    task = task_of(table([[1]] * 4, ["double"]), [0, 0, 0, 1], 2, np.full(4, 0.25))
    assert setup_CART().fit(task).predict(task.features).tolist() == [0.25] * 4


def test_training_rows_without_any_weight_are_refused():
    with pytest.raises(RtemisValueError, match="`weights` are all 0"):
        setup_CART().fit(task_of(table([[0], [1]], ["double"]), [0, 1], 0, np.zeros(2)))


def test_too_many_levels_are_refused_only_where_every_subset_is_tried():
    n = MOST_LEVELS_FOR_MULTICLASS + 1
    codes = np.arange(n)
    factor = table(codes[:, None], ["factor"], n)
    with pytest.raises(RtemisUnsupportedError, match=f"at most {n - 1} in use; 'x0' has {n}"):
        setup_CART().fit(task_of(factor, codes % 3, 3))
    for task in (
        task_of(factor, codes % 2, 2),
        task_of(factor, codes % 3),
        task_of(table(codes[:, None], ["ordered"], n), codes * 3 // n, 3),
        task_of(factor.take(codes[:9]), codes[:9] % 3, 3),
    ):
        assert setup_CART().fit(task).right_child[0] > 0


def test_an_identifier_is_refused_only_if_the_tree_may_grow_without_end():
    n = 40_000
    task = task_of(table(np.arange(n)[:, None], ["factor"], n), np.arange(n) % 2)
    with pytest.raises(RtemisUnsupportedError, match="'x0' has 40,000 levels"):
        setup_CART(cp=0).fit(task)
    np.testing.assert_array_equal(setup_CART().fit(task).predict(task.features), task.outcome)


def stump():
    """x0 < 1.5 goes right; without x0, levels 0 and 1 of x1 go left and right."""
    return Tree(
        n_columns=2,
        use_surrogates=2,
        right_child=np.array([2, 0, 0]),
        n_cases=np.array([9, 4, 5]),
        predictions=np.array([0.0, 1.0, 2.0]),
        first_rule=np.array([0, 2, 2, 2]),
        column=np.array([0, 1]),
        cut=np.array([1.5, 0.0]),
        side_below=np.array([1, 0], np.int8),
        level_row=np.array([0, 0]),
        level_sides=np.array([[-1, 1, 0]], np.int8),
    )


@pytest.mark.parametrize(
    ("use_surrogates", "expected"),
    [(0, [2, 1, 0, 0, 0, 0]), (1, [2, 1, 1, 2, 0, 0]), (2, [2, 1, 1, 2, 2, 2])],
)
def test_a_case_goes_by_the_split_then_a_surrogate_then_the_majority(use_surrogates, expected):
    rows = [[1, 0], [1.5, 1], [np.nan, 0], [np.nan, 1], [np.nan, 2], [np.nan, 5]]
    tree = replace(stump(), use_surrogates=use_surrogates)
    assert tree.predict(table(rows, ["double", "factor"])).tolist() == expected


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("right_child", [3, 0, 0]),
        ("right_child", [2, 1, 0]),
        ("right_child", [-1, 0, 0]),
        ("n_cases", [9, 4]),
        ("predictions", [0.0]),
        ("first_rule", [0, 3, 3, 3]),
        ("first_rule", [2, 2, 2, 2]),
        ("column", [0, 2]),
        ("cut", [1.5]),
        ("side_below", [2, 0]),
        ("level_row", [0, 1]),
        ("level_sides", [[3, 1, 2]]),
        ("level_sides", [-1, 1, 0]),
    ],
)
def test_a_damaged_tree_is_refused(name, value):
    tree = stump()
    with pytest.raises(ValueError, match=f"damaged: `{name}`"):
        replace(tree, **{name: np.array(value, getattr(tree, name).dtype)})


def test_a_tree_refuses_a_table_of_another_width():
    with pytest.raises(ValueError, match="needs 2 predictors; got 1"):
        stump().predict(table([[1]], ["double"]))
