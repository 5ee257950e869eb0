"""rpart's trees, with their surrogate splits."""

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._learners.cart.tree import Tree
from rconformal._learners.table import Table
from rconformal._learners.trees.nodes import check_indices
from rconformal.r.rds.layout import Kind
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing.learners.base import Imported, Saved
from rconformal.rtemis.importing.properties import not_ported
from rconformal.rtemis.importing.vectors import columns_with_levels, dimension_names, read_frame

_NCAT, _INDEX, _SPLIT_COLUMNS = 1, 3, 5


def read(saved: Saved) -> Imported:
    """Read ``frame``, ``splits`` and ``csplit``. `Tree` checks them."""
    model, frame = saved.model, saved.model["frame"]
    method = model["method"].text()
    if method != ("class" if saved.classes else "anova"):
        raise not_ported(f"rpart's method {method!r} for this outcome")
    columns = columns_with_levels(saved.names, model.attribute("xlevels"))
    is_parent = np.array([name != "<leaf>" for name in frame["var"].texts()], np.bool_)
    variables, splits = _splits(model, len(columns))
    rows, first_rule = _rules(frame, is_parent, len(splits))
    variables, ncat, index = variables[rows], splits[rows, _NCAT], splits[rows, _INDEX]
    # A number's rule has the side of the lower values, and a factor's the count of its levels.
    by_level = np.abs(ncat) != 1
    n_levels = np.array([len(column.levels) for column in columns])[variables]
    sides = model["csplit"].matrix() if model["csplit"] else np.empty((0, 0))
    if (np.where(by_level, ncat, 0) != n_levels).any() or (n_levels > sides.shape[1]).any():
        raise model["splits"].unexpected("splits that suit their predictors")
    check_indices("csplit", sides, 1, 4)
    check_indices("splits", index[by_level], 1, len(sides) + 1)
    tree = Tree(
        n_columns=len(columns),
        use_surrogates=model["control"]["usesurrogate"].integer(),
        right_child=_right_children(frame, is_parent),
        n_cases=frame["n"].integers(),
        predictions=_predictions(frame, len(saved.classes)),
        first_rule=first_rule,
        column=variables,
        cut=index,
        side_below=np.where(by_level, 0, ncat).astype(np.int8),
        level_row=np.where(by_level, index - 1, 0).astype(np.int64),
        level_sides=np.ascontiguousarray(sides - 2, np.int8),
    )
    return Imported(tree, columns, training=_training(model))


def _splits(model: Node, n_columns: int) -> tuple[IntArray, FloatArray]:
    """Return each split's predictor, and the table of splits."""
    node = model["splits"]
    if not node or not node.length:
        return np.empty(0, np.int64), np.empty((0, _SPLIT_COLUMNS))
    # `ordered` names the predictors as `splits` does, which may differ from the data's spelling.
    positions = {name: position for position, name in enumerate(model["ordered"].names)}
    names, splits = dimension_names(node.attribute("dimnames"), 0), node.matrix()
    if splits.shape != (len(names), _SPLIT_COLUMNS):
        raise node.unexpected("a table of splits")
    variables = np.array([positions.get(name, -1) for name in names], np.int64)
    check_indices("splits", variables, 0, n_columns)
    return variables, splits


def _rules(frame: Node, is_parent: BoolArray, n_splits: int) -> tuple[IntArray, IntArray]:
    """Return the rows of ``splits`` that are no competitors, and where each node's begin."""
    competitors, surrogates = frame["ncompete"].integers(), frame["nsurrogate"].integers()
    if not len(competitors) == len(surrogates) == len(is_parent):
        raise frame.unexpected("a data frame")
    runs = np.column_stack([np.ones_like(surrogates), competitors, surrogates])[is_parent].ravel()
    if (runs < 0).any() or runs.sum() != n_splits:
        raise frame.unexpected("a tree that has just the splits in `splits`")
    wanted = np.repeat(np.resize([True, False, True], len(runs)), runs)
    return np.flatnonzero(wanted), np.cumsum([0, *(is_parent * (1 + surrogates))])


def _right_children(frame: Node, is_parent: BoolArray) -> IntArray:
    """In depth-first order, what follows a leaf is the right child of the last open parent."""
    right, waiting = np.zeros(len(is_parent), np.int64), []
    for node, splits in enumerate(is_parent.tolist()):
        if splits:
            waiting.append(node)
        elif waiting:
            right[waiting.pop()] = node + 1
        elif node == len(is_parent) - 1:
            return right
        else:
            break
    raise frame.unexpected("one whole tree")


def _predictions(frame: Node, n_classes: int) -> FloatArray:
    if not n_classes:
        return frame["yval"].doubles()
    # The columns are the label, K counts, K probabilities and the node's share of the cases.
    table = frame["yval2"].matrix()
    if table.shape[1] != 2 * n_classes + 2:
        raise frame["yval2"].unexpected(f"the figures of {n_classes} classes")
    return (table[:, -2] if n_classes == 2 else table[:, -1 - n_classes : -1]).copy()


def _training(model: Node) -> Table | None:
    """Find the training rows among the variables of the call that made the formula."""
    call = model["terms"].attribute(".Environment")
    rows = call["x"] if call.kind == Kind.ENVIRONMENT else None
    return read_frame(rows) if rows and "data.frame" in rows.classes else None
