"""A fitted tree, laid out as rpart's ``frame``, ``splits`` and ``csplit`` are."""

from dataclasses import dataclass

import numpy as np

from rconformal._arrays import FloatArray, IntArray, by_column
from rconformal._learners.cart.records import LEFT, NEITHER, RIGHT, Rules, Sides
from rconformal._learners.cart.routing import final_nodes
from rconformal._learners.table import Table
from rconformal._learners.trees.nodes import check_array, check_indices


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in depth-first order, as in ``frame``, so that a left child follows its parent.

    A side is -1 for left, 1 for right and 0 for neither.

    Attributes
    ----------
    use_surrogates
        R's ``usesurrogate``. A case that its node's split cannot place stops there (0), tries the
        surrogates first (1), or then also follows the majority of the training cases (2).
    right_child
        For each node; 0 for a leaf.
    n_cases
        The training cases of each node: ``frame$n``.
    predictions
        For each node, a mean, the positive class's probability, or a row of K probabilities.
    first_rule
        Where each node's rules begin, and where the last one's end: its split, then its
        surrogates. These are the rows of ``splits``, less the competitors.
    column, cut, side_below
        Each rule's predictor, cut point, and side for the values below it (``ncat``).
    level_row, level_sides
        A rule whose ``side_below`` is 0 looks each level up in that row of ``csplit - 2``.
    """

    n_columns: int
    use_surrogates: int
    right_child: IntArray
    n_cases: IntArray
    predictions: FloatArray
    first_rule: IntArray
    column: IntArray
    cut: FloatArray
    side_below: Sides
    level_row: IntArray
    level_sides: Sides

    def __post_init__(self) -> None:
        n_nodes, n_rules = max(len(self.right_child), 1), len(self.column)
        for name, dtype, shape in (
            ("right_child", np.int64, (n_nodes,)),
            ("n_cases", np.int64, (n_nodes,)),
            ("predictions", np.float64, (n_nodes, *self.predictions.shape[1:2])),
            ("first_rule", np.int64, (n_nodes + 1,)),
            ("column", np.int64, (n_rules,)),
            ("cut", np.float64, (n_rules,)),
            ("side_below", np.int8, (n_rules,)),
            ("level_row", np.int64, (n_rules,)),
            ("level_sides", np.int8, (len(self.level_sides), self.level_sides.shape[-1])),
        ):
            check_array(name, getattr(self, name), dtype, shape)
        parents = np.flatnonzero(self.right_child)
        check_indices("right_child", self.right_child[parents], parents + 2, n_nodes)
        check_indices("first_rule", self.first_rule, 0, n_rules + 1)
        check_indices("first_rule", np.diff(self.first_rule)[parents], 1, n_rules + 1)
        check_indices("column", self.column, 0, self.n_columns)
        check_indices("side_below", self.side_below, LEFT, RIGHT + 1)
        check_indices("level_sides", self.level_sides, LEFT, RIGHT + 1)
        in_use = self.level_row[self.side_below == NEITHER]
        check_indices("level_row", in_use, 0, len(self.level_sides))

    @property
    def predicts_missing(self) -> bool:
        return True

    def predict(self, features: Table) -> FloatArray:
        if len(features.columns) != self.n_columns:
            raise ValueError(
                f"The tree needs {self.n_columns} predictors; got {len(features.columns)}."
            )
        nodes = final_nodes(
            by_column(features.values),
            self.right_child,
            self.n_cases,
            self.first_rule,
            Rules(self.column, self.cut, self.side_below, self.level_row, self.level_sides),
            self.use_surrogates,
        )
        return self.predictions[nodes]
