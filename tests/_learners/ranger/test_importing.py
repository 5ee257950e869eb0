"""The trees and predictions here are what ranger 0.18.0 gave for ten rows with missing values."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal._learners.ranger.importing import SavedTree, forest_from_saved
from rconformal._learners.table import Column, Table

NA = np.nan
COLUMNS = (Column("size"), Column("kind", "factor", ("a", "b", "c")))
NEW = Table(np.array([[1, NA, 6, 10, NA], [0, 1, 2, NA, 2]]).T, COLUMNS)
LINKS = [[1, 3, 0, 0, 5, 0, 0], [2, 4, 0, 0, 6, 0, 0], [1, 4, 0, 0, 0, 0, 0]]
VARIABLES = [0, 0, 0, 0, 1, 0, 0]
REGRESSION = [
    SavedTree(LINKS, VARIABLES, [8.5, 6.5, 5, 3.5, 2.5, 6, 19], None, [NA, NA, 3, 5, NA, 6, 19]),
    SavedTree(LINKS, VARIABLES, [9.5, 8, 3, 3.25, 2, 5, 16.5], None, [NA, NA, 3, 6, NA, 5, 14]),
]
PROBABILITY = [
    SavedTree(
        [[1, 0, 0], [2, 0, 0], [2, 0, 0]],
        [0, 0, 0],
        [8.5, 0, 0],
        [[NA] * 3, [1, 0, 0], [0, 2 / 3, 1 / 3]],
    ),
    SavedTree(
        [[1, 3, 0, 0, 0], [2, 4, 0, 0, 0], [1, 0, 0, 0, 0]],
        [0, 1, 0, 0, 0],
        [8, 2.5, 0, 0, 0],
        [[NA] * 3, [NA] * 3, [0, 0, 1], [2 / 3, 1 / 3, 0], [0, 1, 0]],
    ),
]


def test_saved_regression_trees_give_rs_means_and_quantiles():
    forest = forest_from_saved(REGRESSION, COLUMNS)
    assert forest.predict(NEW).tolist() == [3.375, 5.5, 3.375, 4, 17.75]
    assert forest.quantiles(NEW, (0.25, 1)).tolist() == [*[[5.25, 6]] * 3, [3, 3], [15.25, 19]]


def test_saved_class_counts_are_put_in_the_order_of_the_levels():
    forest = forest_from_saved(PROBABILITY, COLUMNS, class_values=[3, 1, 2], n_classes=3)
    sixths = [[1, 0, 5], [3, 1, 2], [3, 0, 3], [2, 4, 0], [5, 1, 0]]
    np.testing.assert_allclose(forest.predict(NEW), np.array(sixths) / 6, rtol=1e-15)
    assert not forest.has_quantiles


@pytest.mark.parametrize(
    "damage",
    [
        {"child_ids": LINKS[:1]},
        {"child_ids": [LINKS[1], LINKS[0]]},
        {"child_ids": [[1, 1, 0, 0, 5, 0, 0], [2, 2, 0, 0, 6, 0, 0]]},
        {"split_var_ids": [2] * 7},
        {"split_var_ids": [NA] * 7},
        {"split_values": [1.0]},
        {"node_values": [1.0]},
        {"node_values": None},
    ],
)
def test_a_damaged_tree_is_refused(damage):
    with pytest.raises(ValueError, match="damaged"):
        forest_from_saved([REGRESSION[0], replace(REGRESSION[1], **damage)], COLUMNS)


@pytest.mark.parametrize("class_values", [[3, 1], [3, 1, 4], [0, 1, 2], [3, 3, 1]])
def test_classes_that_do_not_fit_the_counts_are_refused(class_values):
    with pytest.raises(ValueError, match="damaged"):
        forest_from_saved(PROBABILITY, COLUMNS, class_values, 3)


@given(st.integers(0, 6), st.integers(-2, 8))
def test_any_changed_link_is_refused_or_leads_to_a_leaf(node, left):
    links = np.array(LINKS)
    links[:2, node] = left, left + 1
    trees = [replace(REGRESSION[0], child_ids=links)]
    if node < left < 6:
        assert set(forest_from_saved(trees, COLUMNS).predict(NEW)) <= {5, 3.5, 6, 19}
    else:
        with pytest.raises(ValueError, match="damaged"):
            forest_from_saved(trees, COLUMNS)
