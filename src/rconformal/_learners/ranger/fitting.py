"""Fit a forest: check what is to be sampled, grow the trees on threads, and prepare quantiles."""

import math
from contextlib import closing

import numpy as np

from rconformal._arrays import FloatArray, IntArray, by_column
from rconformal._errors import InputValueError
from rconformal._learners.protocol import Task
from rconformal._learners.ranger.forest import Forest
from rconformal._learners.ranger.growing import Rules, grow_trees
from rconformal._learners.ranger.nodes import Nodes, join_nodes, kept_classes
from rconformal._learners.ranger.routing import find_leaves
from rconformal._learners.ranger.threads import map_on_threads
from rconformal._learners.trees.ranks import rank_columns
from rconformal.r.stream import LARGEST_SEED

# A thread takes trees in batches of about this many sampled rows.
_BATCH_ROWS = 2**16
# Weighted sampling without replacement redraws repeats. Past this, one tree would take a minute.
_MOST_DRAWS = 1e9
_MOST_TREES = 10**6
# Nodes are numbered in 32 bits. So many would fill over 40 GB.
_MOST_NODES = 2**31 - 1


def fit_forest(
    task: Task,
    *,
    num_trees: int,
    mtry: int,
    min_node_size: int,
    min_bucket: int,
    max_depth: int | None,
    replace: bool,
    sample_fraction: float,
    quantreg: bool,
    seed: int | None,
) -> Forest:
    """Grow the forest that ranger grows, and leave ``task.stream`` where it leaves R's."""
    n_rows, n_features = task.features.values.shape
    n_drawn = int(n_rows * sample_fraction)
    if num_trees > _MOST_TREES:
        raise InputValueError(f"`num_trees` must be at most {_MOST_TREES:,}; got {num_trees:,}.")
    if not n_drawn:
        raise InputValueError(
            f"`sample_fraction` must draw at least one of the {n_rows} rows; got "
            f"{sample_fraction}. Raise it above 1/{n_rows}."
        )
    cumulative = np.empty(0)
    # Equal weights count as none, and so draw other rows than weights that are nearly equal.
    if task.weights is not None and task.weights.min() < task.weights.max():
        cumulative = _running_shares(task.weights)
        if not replace:
            _check_enough_weight(task.weights, cumulative, sample_fraction)
    if seed is None:
        seed = int(task.stream.uniforms(1)[0] * LARGEST_SEED)
    seeds = np.arange(1, num_trees + 1) * seed % 2**32
    rules = Rules(task.n_classes, n_drawn, replace, mtry, min_node_size, min_bucket, max_depth or 0)
    nodes, leaf_values = _grow_in_batches(task, cumulative, rules, seeds)
    leaf_outcomes = _draw_leaf_outcomes(task, nodes, len(leaf_values)) if quantreg else None
    return Forest(*nodes, leaf_values, leaf_outcomes, n_features, task.n_threads)


def _grow_in_batches(
    task: Task, cumulative: FloatArray, rules: Rules, seeds: IntArray
) -> tuple[Nodes, FloatArray]:
    ranked, outcome = rank_columns(task.features.values), np.array(task.outcome, np.float64)
    size = max(1, min(_BATCH_ROWS // rules.n_drawn, math.ceil(seeds.size / task.n_threads)))
    batches = map_on_threads(
        lambda first: grow_trees(ranked, outcome, cumulative, rules, seeds[first : first + size]),
        range(0, seeds.size, size),
        task.n_threads,
    )
    parts, values = [], []
    n_trees = n_nodes = 0
    with closing(batches):
        for part, part_values in batches:
            parts.append(part)
            values.append(kept_classes(part_values))
            n_trees, n_nodes = n_trees + part.roots.size, n_nodes + part.children.size
            if n_nodes * seeds.size > _MOST_NODES * n_trees:
                raise InputValueError(
                    f"A forest may have {_MOST_NODES:,} nodes; this one would have about "
                    f"{n_nodes * seeds.size // n_trees:,}. Lower `num_trees`, or raise "
                    "`min_node_size`."
                )
            if task.progress:
                task.progress(n_trees, seeds.size)
    return join_nodes(parts), np.concatenate(values)


def _running_shares(weights: FloatArray) -> FloatArray:
    """Accumulate the weights as C++ does: their total, too, is added up in row order."""
    # Scaling by a power of two changes no share, and keeps the total finite.
    weights = np.ldexp(weights, -math.frexp(weights.max())[1])
    cumulative: FloatArray = np.cumsum(weights / np.cumsum(weights)[-1])
    cumulative[-1] = 1
    return cumulative


def _check_enough_weight(
    weights: FloatArray, cumulative: FloatArray, sample_fraction: float
) -> None:
    """Refuse weights that could not fill a sample of distinct rows, or only after an age."""
    wanted, n_positive = len(weights) * sample_fraction, np.count_nonzero(weights)
    way_out = "Lower `sample_fraction`, or set `replace=True`."
    if n_positive < wanted:
        raise InputValueError(
            f"With `replace=False`, each tree needs {wanted:g} rows whose weight is above 0; "
            f"got {n_positive}. {way_out}"
        )
    # The share that is left at each draw, if the heaviest rows are taken first.
    left = np.sort(np.diff(cumulative, prepend=0)).cumsum()[-int(wanted) :]
    if left[0] * _MOST_DRAWS < 1 or (1 / left).sum() > _MOST_DRAWS:
        raise InputValueError(
            f"With `replace=False`, each tree needs {int(wanted)} distinct rows, but the weights "
            f"are so uneven that this could take over {_MOST_DRAWS:.0e} draws. {way_out}"
        )


def _draw_leaf_outcomes(task: Task, nodes: Nodes, n_leaves: int) -> FloatArray:
    """Keep for each leaf the outcome of its last training row, in a new random order per tree."""
    features, n_rows = by_column(task.features.values), len(task.outcome)
    outcomes = np.empty(n_leaves)
    # ranger finds the leaves by predicting, which draws a seed that it has no use for.
    task.stream.skip(1)
    size = max(1, _BATCH_ROWS // n_rows)
    for first in range(0, nodes.roots.size, size):
        batch = nodes._replace(roots=nodes.roots[first : first + size])
        for leaves in find_leaves(batch, features, 0, n_rows):
            order = task.stream.positions(n_rows, n_rows)
            outcomes.put(leaves.take(order), task.outcome.take(order))
    return outcomes
