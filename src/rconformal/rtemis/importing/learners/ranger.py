"""ranger's forests for regression, quantiles and probabilities."""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.ranger.importing import SavedTree, forest_from_saved
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing.learners.base import Imported, Saved
from rconformal.rtemis.importing.properties import not_ported, setting
from rconformal.rtemis.importing.vectors import columns_with_levels

_PER_TREE = ("child.nodeIDs", "split.varIDs", "split.values")


def read(saved: Saved) -> Imported:
    """Read the trees. `forest_from_saved` checks them."""
    forest = saved.model["forest"]
    kind = forest["treetype"].text()
    if kind != ("Probability estimation" if saved.classes else "Regression"):
        raise not_ported(f"a ranger forest of the type {kind!r} for this outcome")
    if forest["independent.variable.names"].texts() != saved.names:
        raise forest.unexpected("a forest of the model's predictors")
    columns = columns_with_levels(saved.names, forest["covariate.levels"])
    factors = setting(saved.owner["hyperparameters"]["respect_unordered_factors"])
    reordered = factors == "order" and any(column.is_factor for column in columns)
    if reordered or not forest["is.ordered"].doubles().all():
        raise not_ported(f"Ranger's `respect_unordered_factors = {factors!r}`")

    parts = [forest[name].elements() for name in _PER_TREE]
    n_trees = len(parts[0])
    values = _class_values(forest, saved.classes)
    counts = forest["terminal.class.counts"].elements() if saved.classes else [None] * n_trees
    drawn = saved.model["random.node.values"]
    outcomes = list(drawn.matrix().T) if drawn else [None] * n_trees
    if any(len(each) != n_trees for each in (*parts, counts, outcomes)):
        raise forest.unexpected("lists with an entry for each tree")
    trees = [
        SavedTree(
            [side.doubles() for side in children.elements()],
            variables.doubles(),
            cuts.doubles(),
            None if shares is None else _by_node(shares, len(values)),
            sampled,
        )
        for children, variables, cuts, shares, sampled in zip(*parts, counts, outcomes, strict=True)
    ]
    return Imported(forest_from_saved(trees, columns, values, len(saved.classes)), columns)


def _class_values(forest: Node, classes: tuple[str, ...]) -> list[int]:
    """Count the classes among all of the outcome's levels; ranger drops those without rows."""
    if not classes:
        return []
    positions = {label: position for position, label in enumerate(classes, 1)}
    own = dict(enumerate(forest["levels"].texts(), 1))
    labels = [own.get(value) for value in forest["class.values"].integers().tolist()]
    return [0 if label is None else positions.get(label, 0) for label in labels]


def _by_node(node: Node, width: int) -> FloatArray:
    """Return a row of shares for each node. An inner node has none in the file, and NaN here."""
    shares, lengths = node.ragged()
    if not width or ((lengths != 0) & (lengths != width)).any():
        raise node.unexpected("each leaf's share of each class")
    table = np.full((len(lengths), width), np.nan)
    table[lengths > 0] = shares.reshape(-1, width)
    return table
