"""From a task to a tree: the cases that count, the arrays that growth needs, the predictions."""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError, RtemisUnsupportedError
from rconformal._learners.cart.growing import grow
from rconformal._learners.cart.ordering import sorted_rows
from rconformal._learners.cart.priors import class_probabilities, class_scales
from rconformal._learners.cart.records import NEITHER, Cases, Control, Rules, Workspace
from rconformal._learners.cart.tree import Tree
from rconformal._learners.protocol import Task
from rconformal._learners.table import Column

MOST_LEVELS_FOR_MULTICLASS = 30
MOST_LEVELS_TIMES_SPLITS = 10**9


def fit_tree(task: Task, control: Control, costs: FloatArray, *, draws_folds: bool = False) -> Tree:
    """Grow and prune a tree. ``draws_folds`` uses up the random numbers that R's ``xval`` does."""
    columns = task.features.columns
    cases = _cases(task, costs)
    if len(cases.split_scale) > 2:
        _check_level_counts(cases, columns)
    n_rows = len(cases.y)
    if draws_folds:
        task.stream.positions(n_rows, n_rows)
    control = control._replace(max_surrogates=min(control.max_surrogates, len(columns)))
    most_splits = min(n_rows, 2**control.max_depth) - 1
    most_nodes, width = 2 * most_splits + 1, int(cases.n_levels.max())
    _check_level_table(cases, columns, control, most_splits)
    right_child, n_cases = np.empty((2, most_nodes), np.int64)
    first_rule = np.empty(most_nodes + 1, np.int64)
    values = np.empty((most_nodes, max(task.n_classes, 1)))
    # One more, since `level_row` also says where the next rule's row will be.
    rules = _blank_rules(most_splits * (control.max_surrogates + 1) + 1, 0, width)
    n_nodes, rules = grow(
        cases, control, _workspace(cases, width), right_child, n_cases, values, first_rule, rules
    )
    n_rules = first_rule[n_nodes]
    column, cut = rules.column[:n_rules].copy(), rules.cut[:n_rules]
    is_ordered = np.array([each.kind == "ordered" for each in columns])
    return Tree(
        n_columns=len(columns),
        use_surrogates=control.use_surrogates,
        right_child=right_child[:n_nodes].copy(),
        n_cases=n_cases[:n_nodes].copy(),
        predictions=_predictions(values[:n_nodes], cases, task.n_classes),
        first_rule=first_rule[: n_nodes + 1].copy(),
        column=column,
        # A level that lies right on a cut, having been absent, goes with the lower ones.
        cut=np.where(is_ordered[column], np.floor(cut) + 0.5, cut),
        side_below=rules.side_below[:n_rules].copy(),
        level_row=rules.level_row[:n_rules].copy(),
        level_sides=rules.level_sides[: rules.level_row[n_rules]].copy(),
    )


def _cases(task: Task, costs: FloatArray) -> Cases:
    """Copy the data. While a tree grows, an infinite predictor counts as missing, as in R."""
    x, columns = np.array(task.features.values.T, order="C"), task.features.columns
    x[np.isinf(x)] = np.nan
    y = np.array(task.outcome)
    weights = np.ones(len(y)) if task.weights is None else np.array(task.weights)
    if not weights.any():
        raise DataValueError(
            "`weights` are all 0 in the training rows; give some a positive weight."
        )
    n_levels = np.array([len(each.levels) if each.kind == "factor" else 0 for each in columns])
    scales = class_scales(y, weights) if task.n_classes else (np.empty(0),) * 2
    return Cases(x, y, weights, sorted_rows(x, columns), n_levels, costs, *scales)


def _check_level_counts(cases: Cases, columns: tuple[Column, ...]) -> None:
    for place in np.flatnonzero(cases.n_levels > MOST_LEVELS_FOR_MULTICLASS):
        values = cases.x[place]
        n_used = len(np.unique(values[(cases.weights > 0) & ~np.isnan(values)]))
        if n_used > MOST_LEVELS_FOR_MULTICLASS:
            raise RtemisUnsupportedError(
                "With three or more classes CART tries every subset of a factor's levels, so a "
                f"factor may have at most {MOST_LEVELS_FOR_MULTICLASS} in use; "
                f"{columns[place].name!r} has {n_used}. Merge rare levels, make the factor "
                "ordered, or use `setup_SupervisedPreprocessor(one_hot=True)`."
            )


def _check_level_table(
    cases: Cases, columns: tuple[Column, ...], control: Control, most_splits: int
) -> None:
    """Refuse a tree whose splits could not hold a side for each level of the widest factor."""
    n_rows, widest = len(cases.y), int(cases.n_levels.argmax())
    n_splits = min(most_splits, n_rows // control.min_bucket, int(1 / max(control.cp, 1 / n_rows)))
    if cases.n_levels[widest] * n_splits > MOST_LEVELS_TIMES_SPLITS:
        raise RtemisUnsupportedError(
            f"A factor's levels times the splits that CART may grow must not exceed "
            f"{MOST_LEVELS_TIMES_SPLITS:,}; {columns[widest].name!r} has "
            f"{cases.n_levels[widest]:,} levels, and these settings allow {n_splits:,} splits. "
            "Drop it if it is an identifier, merge levels, raise `cp` or lower `maxdepth`."
        )


def _blank_rules(n_rules: int, n_level_rows: int, width: int) -> Rules:
    return Rules(
        column=np.zeros(n_rules, np.int64),
        cut=np.zeros(n_rules),
        side_below=np.zeros(n_rules, np.int8),
        level_row=np.zeros(n_rules, np.int64),
        level_sides=np.full((n_level_rows, width), NEITHER, np.int8),
    )


def _workspace(cases: Cases, width: int) -> Workspace:
    n_columns, n_rows = cases.x.shape
    factors = np.flatnonzero(cases.n_levels)
    candidates = _blank_rules(n_columns, len(factors), width)
    candidates.level_row[factors] = np.arange(len(factors))
    return Workspace(
        candidates,
        scores=np.empty(n_columns),
        sent=np.empty(n_rows, np.int8),
        votes=np.empty(n_rows),
        gathered=np.empty((3, n_rows)),
        spare=np.empty(n_rows, np.uint32),
        largest_gain=np.zeros(1),
    )


def _predictions(values: FloatArray, cases: Cases, n_classes: int) -> FloatArray:
    """Turn the nodes' means, or their weights by class, into what `Tree.predict` returns."""
    if n_classes == 0:
        return values[:, 0].copy()
    shares = class_probabilities(values, cases.y, cases.weights)
    return shares[:, 1].copy() if n_classes == 2 else shares
