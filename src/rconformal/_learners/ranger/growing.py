"""Grow trees, node by node in the order of their creation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._jit import borrowing, signed
from rconformal._learners.ranger.nodes import Nodes
from rconformal._learners.ranger.sampling import Positions, draw_columns, draw_rows
from rconformal._learners.ranger.splitting import best_split, divide, tally_width, threshold
from rconformal._learners.ranger.tally import Tally, empty_tally
from rconformal._learners.ranger.twister import STATE_SIZE, Twister, seed_twister
from rconformal._learners.trees.ranks import RankedColumns


class Rules(NamedTuple):
    """How each tree is grown. ``n_classes`` is 0 for a regression, ``max_depth`` for no limit."""

    n_classes: int
    n_drawn: int
    replace: bool
    mtry: int
    min_node_size: int
    min_bucket: int
    max_depth: int


class _Space(NamedTuple):
    """Work space for one tree at a time.

    Attributes
    ----------
    scratch
        A place for each row of the data, to draw the sample with.
    rows
        The tree's sample. Each node owns a stretch of it.
    spans
        The start, stop and depth of each node.
    columns, taken
        For `draw_columns`.
    outcomes, marked
        Along the rows of the current node.
    class_counts, codes
        For each class, its rows in the current node, and its number among the classes there.
    sides
        For `best_cut_of_classes`.
    """

    twister: Twister
    scratch: Positions
    rows: Positions
    spans: NDArray[np.int32]
    columns: Positions
    taken: BoolArray
    outcomes: FloatArray
    marked: Positions
    class_counts: IntArray
    codes: FloatArray
    sides: FloatArray


def grow_trees(
    ranked: RankedColumns,
    outcome: FloatArray,
    cumulative: FloatArray,
    rules: Rules,
    seeds: IntArray,
) -> tuple[Nodes, FloatArray]:
    """Grow one tree from each seed. Return their nodes, and the values of their leaves."""
    n_columns, width = len(ranked.ranks), max(rules.n_classes, 1)
    most_leaves, most_nodes = rules.n_drawn, 2 * rules.n_drawn
    space = _Space(
        twister=np.empty(STATE_SIZE, np.uint64),
        scratch=np.empty(len(outcome), np.uint32),
        rows=np.empty(rules.n_drawn, np.uint32),
        spans=np.empty((most_nodes, 3), np.int32),
        columns=np.empty(n_columns, np.uint32),
        taken=np.zeros(n_columns, np.bool_),
        outcomes=np.empty(rules.n_drawn),
        marked=np.empty(rules.n_drawn, np.uint32),
        class_counts=np.empty(rules.n_classes, np.int64),
        codes=np.empty(rules.n_classes),
        sides=np.empty((3, rules.n_classes)),
    )
    tally = empty_tally(
        int(np.diff(ranked.starts).max()), tally_width(rules.n_classes, rules.min_bucket)
    )
    nodes = Nodes(
        roots=np.empty(len(seeds), np.int32),
        children=np.empty(len(seeds) * most_nodes, np.int32),
        columns=np.zeros(len(seeds) * most_nodes, np.uint32),
        thresholds=np.zeros(len(seeds) * most_nodes),
        missing_right=np.zeros(len(seeds) * most_nodes, np.bool_),
    )
    values = np.empty((len(seeds) * most_leaves, width))
    n_nodes, n_leaves = _grow_all(
        ranked, outcome, cumulative, rules, seeds, space, tally, nodes, values
    )
    used = Nodes._make([nodes.roots, *(field[:n_nodes].copy() for field in nodes[1:])])
    return used, values[:n_leaves].copy()


@borrowing
def _grow_all(
    ranked: RankedColumns,
    outcome: FloatArray,
    cumulative: FloatArray,
    rules: Rules,
    seeds: IntArray,
    space: _Space,
    tally: Tally,
    nodes: Nodes,
    values: FloatArray,
) -> tuple[int, int]:
    """Fill the heads of ``nodes`` and ``values``, and return the numbers of nodes and leaves."""
    root = n_leaves = signed(0)
    for tree in range(seeds.size):
        nodes.roots[tree] = root
        seed_twister(space.twister, seeds[tree])
        draw_rows(space.twister, rules.replace, cumulative, space.scratch, space.rows)
        if not rules.replace and not cumulative.size:
            # ranger shuffles with a copy of the generator, so the nodes see the same words again.
            seed_twister(space.twister, seeds[tree])
        root, n_leaves = _grow(ranked, outcome, rules, space, tally, nodes, values, root, n_leaves)
    return root, n_leaves


@borrowing
def _grow(
    ranked: RankedColumns,
    outcome: FloatArray,
    rules: Rules,
    space: _Space,
    tally: Tally,
    nodes: Nodes,
    values: FloatArray,
    root: int,
    n_leaves: int,
) -> tuple[int, int]:
    """Append a tree on ``space.rows``, and return the new numbers of nodes and leaves."""
    twister, _, sample, spans, columns, taken, outcomes, marked, class_counts, codes, sides = space
    candidates = columns[: rules.mtry]
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, sample.size, 0
    done, created = 0, 1
    while done < created:
        node = root + done
        start, stop, depth = spans[done, 0], spans[done, 1], spans[done, 2]
        rows = sample[start:stop]
        done += 1
        # Leaves draw their columns too.
        draw_columns(twister, rules.mtry, columns, taken)
        if rules.n_classes:
            total, n_classes = _gather_classes(outcome, rows, outcomes, class_counts, codes, sides)
            pure = n_classes == 1
        else:
            total, pure = _gather_numbers(outcome, rows, outcomes)
            n_classes = 0
        may_split = rows.size > rules.min_node_size and not 0 < rules.max_depth <= depth
        if may_split and not pure and rows.size >= 2 * rules.min_bucket:
            split = best_split(
                ranked, candidates, rows, outcomes, total, sides, n_classes, rules.min_bucket, tally
            )
            if split.column >= 0:
                n_left, nodes.missing_right[node] = divide(ranked, split, rows, marked)
                nodes.children[node] = root + created
                nodes.columns[node] = split.column
                nodes.thresholds[node] = threshold(ranked, split)
                spans[created, 0], spans[created + 1, 1] = start, stop
                spans[created, 1] = spans[created + 1, 0] = start + n_left
                spans[created, 2] = spans[created + 1, 2] = depth + 1
                created += 2
                continue
        nodes.children[node] = ~n_leaves
        # ranger averages even a pure node if it is small, and the average may round.
        values[n_leaves, 0] = outcomes[0] if may_split and pure else total / rows.size
        for label in range(rules.n_classes):
            values[n_leaves, label] = class_counts[label] / rows.size
        n_leaves += 1
    return root + created, n_leaves


@borrowing
def _gather_numbers(
    outcome: FloatArray, rows: Positions, outcomes: FloatArray
) -> tuple[float, bool]:
    """Copy the node's outcomes. Return their sum, and whether all are equal."""
    total, pure, first = 0.0, True, outcome[rows[0]]
    for i in range(rows.size):
        value = outcomes[i] = outcome[rows[i]]
        total += value
        pure &= value == first
    return total, pure


@borrowing
def _gather_classes(
    outcome: FloatArray,
    rows: Positions,
    outcomes: FloatArray,
    class_counts: IntArray,
    codes: FloatArray,
    sides: FloatArray,
) -> tuple[float, int]:
    """Copy the node's classes. Return the count of the last that occurs, and how many occur.

    They are numbered afresh from 0, so that the search spends nothing on absent classes.
    """
    for label in range(class_counts.size):
        class_counts[label] = 0
    for i in range(rows.size):
        outcomes[i] = outcome[rows[i]]
        class_counts[np.uint32(outcomes[i])] += 1
    n_classes = 0
    for label in range(class_counts.size):
        codes[label] = n_classes
        sides[0, n_classes] = class_counts[label]
        n_classes += class_counts[label] > 0
    if 1 < n_classes < class_counts.size:
        for i in range(rows.size):
            outcomes[i] = codes[np.uint32(outcomes[i])]
    return sides[0, n_classes - 1], n_classes
