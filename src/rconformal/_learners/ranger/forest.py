"""A fitted forest, and its predictions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import BoolArray, FloatArray, by_column
from rconformal._learners.ranger.nodes import Nodes
from rconformal._learners.ranger.threads import map_on_threads
from rconformal._learners.table import Table
from rconformal._learners.trees.nodes import check_array, check_indices

# Rows go down the trees in blocks: many, so that a tree is used well once it is in the cache, but
# not so many that their leaves fill the memory.
_BLOCK_ROWS = 2**13
_BLOCK_LEAVES = 2**22


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees for regression or class probabilities. The first five fields are those of `Nodes`.

    Attributes
    ----------
    leaf_values
        A row for each leaf: its mean, its share of the positive class, or its share of each class.
    leaf_outcomes
        One training outcome from each leaf, if the forest was grown for quantiles.
    n_threads
        The threads that predict. They never change a result.
    """

    roots: NDArray[np.int32]
    children: NDArray[np.int32]
    columns: NDArray[np.uint32]
    thresholds: FloatArray
    missing_right: BoolArray
    leaf_values: FloatArray
    leaf_outcomes: FloatArray | None
    n_features: int
    n_threads: int = 1

    def __post_init__(self) -> None:
        n_nodes, n_leaves = self.children.size, len(self.leaf_values)
        check_array("roots", self.roots, np.int32, (max(self.roots.size, 1),))
        check_array("children", self.children, np.int32, (n_nodes,))
        check_array("columns", self.columns, np.uint32, (n_nodes,))
        check_array("thresholds", self.thresholds, np.float64, (n_nodes,))
        check_array("missing_right", self.missing_right, np.bool_, (n_nodes,))
        width = max(self.leaf_values.shape[-1], 1)
        check_array("leaf_values", self.leaf_values, np.float64, (n_leaves, width))
        if self.leaf_outcomes is not None:
            check_array("leaf_outcomes", self.leaf_outcomes, np.float64, (n_leaves,))
        check_indices("roots", self.roots, 0, n_nodes)
        check_indices("columns", self.columns, 0, self.n_features)
        lowest = np.where(self.children < 0, -n_leaves, np.arange(1, n_nodes + 1, dtype=np.int32))
        check_indices("children", self.children, lowest, n_nodes - 1)

    @property
    def predicts_missing(self) -> bool:
        return True

    @property
    def has_quantiles(self) -> bool:
        return self.leaf_outcomes is not None

    @property
    def nodes(self) -> Nodes:
        return Nodes(self.roots, self.children, self.columns, self.thresholds, self.missing_right)

    def predict(self, features: Table) -> FloatArray:
        from rconformal._learners.ranger.routing import average_leaves

        width = self.leaf_values.shape[1]
        means = self._summarise(
            features, width, lambda found: average_leaves(found, self.leaf_values)
        )
        return means[:, 0] if width == 1 else means

    def quantiles(self, features: Table, levels: tuple[float, ...]) -> FloatArray:
        outcomes = self.leaf_outcomes
        if outcomes is None:
            raise ValueError("This forest was not grown for quantiles.")
        return self._summarise(
            features, len(levels), lambda found: _row_quantiles(outcomes.take(found).T, levels)
        )

    def _summarise(
        self, features: Table, width: int, summary: Callable[[NDArray[np.int32]], FloatArray]
    ) -> FloatArray:
        """Find the leaves of each block of rows, and reduce them to ``width`` numbers a row."""
        from rconformal._learners.ranger.routing import find_leaves

        values, nodes, n_rows = by_column(features.values), self.nodes, len(features)
        if len(values) != self.n_features:
            raise ValueError(f"The forest has {self.n_features} predictors; got {len(values)}.")
        size = max(1, min(_BLOCK_ROWS, _BLOCK_LEAVES // self.roots.size))
        blocks = map_on_threads(
            lambda start: summary(find_leaves(nodes, values, start, min(start + size, n_rows))),
            range(0, n_rows, size),
            self.n_threads,
        )
        return np.concatenate([np.empty((0, width)), *blocks])


def _row_quantiles(values: FloatArray, levels: tuple[float, ...]) -> FloatArray:
    """Take R's type 7 quantiles of each row. NumPy's interpolation rounds differently."""
    ascending = np.ascontiguousarray(values)
    ascending.sort(axis=1)
    index = 1 + (values.shape[1] - 1) * np.array(levels)
    low, high = np.floor(index), np.ceil(index)
    below, above = ascending[:, low.astype(int) - 1], ascending[:, high.astype(int) - 1]
    share = index - low
    with np.errstate(invalid="ignore"):
        return np.where(below == above, below, (1 - share) * below + share * above)
