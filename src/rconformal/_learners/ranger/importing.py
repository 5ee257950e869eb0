"""Build a forest from trees in the form that ranger saves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rconformal._arrays import BoolArray, FloatArray
from rconformal._learners.ranger.forest import Forest
from rconformal._learners.ranger.nodes import Nodes, join_nodes, kept_classes
from rconformal._learners.table import Column
from rconformal._learners.trees.nodes import check_array, check_indices


@dataclass(frozen=True, eq=False)
class SavedTree:
    """One tree's entries in a ranger model.

    Attributes
    ----------
    child_ids
        From ``forest$child.nodeIDs``: the left and the right children, and after training with
        missing values, the child that they go to.
    split_var_ids, split_values
        From ``forest$split.varIDs`` and ``forest$split.values``.
    class_counts
        From ``forest$terminal.class.counts``: a row for each node, of which leaves' are read.
    node_values
        The tree's column of ``random.node.values``. It may run past the last node.
    """

    child_ids: Sequence[ArrayLike]
    split_var_ids: ArrayLike
    split_values: ArrayLike
    class_counts: ArrayLike | None = None
    node_values: ArrayLike | None = None


def forest_from_saved(
    trees: Sequence[SavedTree],
    columns: Sequence[Column],
    class_values: ArrayLike = (),
    n_classes: int = 0,
) -> Forest:
    """Check the trees and convert them. Trees that do not hold together raise `ValueError`.

    For a classifier, ``class_values`` is ``forest$class.values``: the level, from 1, that each
    place in a leaf's counts stands for. A level that is not among them gets probability 0.
    """
    if not trees:
        raise ValueError("The forest is damaged: it has no trees.")
    is_factor = np.array([column.is_factor for column in columns], np.bool_)
    classes = np.asarray(class_values, np.float64).ravel()
    check_indices("class.values", classes, 1, n_classes + 1)
    if np.unique(classes.astype(int)).size < classes.size:
        raise ValueError("The forest is damaged: `class.values` names a class twice.")
    has_quantiles = trees[0].node_values is not None
    parts, values, outcomes = [], [], []
    for tree in trees:
        parts.append(_nodes(tree, is_factor))
        leaves = np.flatnonzero(parts[-1].children < 0)
        if n_classes:
            counts = np.asarray(() if tree.class_counts is None else tree.class_counts, np.float64)
            check_indices("terminal.class.counts", leaves, 0, len(counts))
            shares = counts[leaves]
            check_array("terminal.class.counts", shares, np.float64, (leaves.size, classes.size))
            by_level = np.zeros((leaves.size, n_classes))
            by_level[:, classes.astype(int) - 1] = shares
            values.append(kept_classes(by_level))
        else:
            values.append(np.asarray(tree.split_values, np.float64)[leaves, None])
        if has_quantiles:
            node_values = np.ravel(() if tree.node_values is None else tree.node_values)
            check_indices("random.node.values", leaves, 0, node_values.size)
            outcomes.append(node_values[leaves].astype(np.float64))
    leaf_outcomes = np.concatenate(outcomes) if has_quantiles else None
    return Forest(*join_nodes(parts), np.concatenate(values), leaf_outcomes, len(columns))


def _nodes(tree: SavedTree, is_factor: BoolArray) -> Nodes:
    thresholds = np.asarray(tree.split_values, np.float64)
    variables = np.asarray(tree.split_var_ids, np.float64)
    links: FloatArray = np.array(tree.child_ids, np.float64)
    n_nodes = max(thresholds.size, 1)
    check_array("split.values", thresholds, np.float64, (n_nodes,))
    check_array("split.varIDs", variables, np.float64, (n_nodes,))
    check_array("child.nodeIDs", links, np.float64, (3 if len(links) > 2 else 2, n_nodes))
    check_indices("split.varIDs", variables, 0, is_factor.size)
    check_indices("child.nodeIDs", links, 0, n_nodes)
    left, right = links[:2].astype(np.int32)
    is_leaf = (left == 0) & (right == 0)
    if not (is_leaf | (right == left + 1)).all():
        raise ValueError("The trees are damaged: a right child does not follow its left child.")
    columns = variables.astype(np.uint32)
    return Nodes(
        roots=np.zeros(1, np.int32),
        children=np.where(is_leaf, -is_leaf.cumsum(dtype=np.int32), left),
        columns=columns,
        # ranger counts levels from 1.
        thresholds=np.where(is_leaf, 0, thresholds - is_factor[columns]),
        missing_right=~is_leaf & (links[2:] == right).any(axis=0),
    )
