"""Split one node: find the best cut among the drawn columns, and divide the rows by it."""

from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import borrowing, signed
from rconformal._learners.ranger.gains import best_cut_of_classes, best_cut_of_sums
from rconformal._learners.ranger.sampling import Positions
from rconformal._learners.ranger.tally import Tally, add_rows
from rconformal._learners.trees.ranks import RankedColumns

# In a node with fewer rows than this per distinct value of a column, ranger does not try missing
# values on both sides. It scores them as the node's lowest value, and sends them wherever the
# last column that did try both sides, and led at the time, would have.
_FEW_ROWS = 0.02


class Split(NamedTuple):
    """Ranks up to ``below`` go left, and ``above`` is the next in the node. No split: column -1."""

    column: int
    below: int
    above: int
    missing_right: bool


@borrowing
def missing_rank(ranked: RankedColumns, column: int) -> int:
    """Return the rank that stands for a missing value, or -1 if the column has none."""
    start, stop = ranked.starts[column], ranked.starts[column + 1]
    return stop - start - 1 if np.isnan(ranked.distinct[stop - 1]) else -1


@borrowing
def tally_width(n_classes: int, min_bucket: int) -> int:
    """Count the sums that a rank needs. One serves two classes, unless ranks may be skipped."""
    return n_classes if n_classes > 2 or (n_classes == 2 and min_bucket > 1) else 1


@borrowing
def best_split(
    ranked: RankedColumns,
    columns: Positions,
    rows: Positions,
    outcomes: FloatArray,
    total: float,
    sides: FloatArray,
    n_classes: int,
    min_bucket: int,
    tally: Tally,
) -> Split:
    """Search ``columns`` in order.

    ``outcomes`` runs along ``rows`` and sums to ``total``. ``n_classes`` counts the classes in the
    node, and is 0 for a numeric outcome. ``sides[0]`` holds the count of each.
    """
    width = tally_width(n_classes, min_bucket)
    n_rows = float(rows.size)
    best, split = -1.0, Split(-1, 0, 0, False)
    for i in range(columns.size):
        column = signed(columns[i])
        ranks = ranked.ranks[column]
        n_ranks = ranked.starts[column + 1] - ranked.starts[column]
        # Common among factors, and the slowest to tally, as each sum waits for the one before.
        if n_ranks < rows.size and _is_constant(ranks, rows):
            continue
        n_present = add_rows(tally, ranks, n_ranks, rows, outcomes, width)
        has_missing = tally.present[n_present - 1] == missing_rank(ranked, column)
        few_rows = n_rows / n_ranks < _FEW_ROWS
        if has_missing and few_rows and n_present > 1:
            _pool_missing(tally, n_present, ranks, rows, outcomes, width)
            n_present, has_missing = n_present - 1, False
        if width == 1:
            cut = best_cut_of_sums(
                tally, n_present, has_missing, n_rows, total, min_bucket, n_classes == 2
            )
        else:
            cut = best_cut_of_classes(
                tally, n_present, has_missing, n_rows, sides, width, min_bucket
            )
        if cut.gain > best:
            best, position = cut.gain, 0
            while tally.gains[np.uint64(position)] != best:
                position += 1
            split = Split(
                column,
                signed(tally.present[position]),
                signed(tally.present[position + 1]),
                split.missing_right if few_rows else cut.missing_right,
            )
    return split


@borrowing
def _is_constant(ranks: Positions, rows: Positions) -> bool:
    first, same = ranks[rows[0]], 1
    while same < rows.size and ranks[rows[np.uint64(same)]] == first:
        same += 1
    return same == rows.size


@borrowing
def _pool_missing(
    tally: Tally,
    n_present: int,
    ranks: Positions,
    rows: Positions,
    outcomes: FloatArray,
    width: int,
) -> None:
    """Move the missing rows to the lowest rank that occurs."""
    counts, sums = tally.counts, tally.sums
    lowest, missing = tally.present[0], tally.present[n_present - 1]
    counts[lowest] += counts[missing]
    counts[missing] = 0
    for label in range(width):
        sums[lowest * width + label] += sums[missing * width + label]
        sums[missing * width + label] = 0
    if width == 1:
        # Summed afresh, to round as it does in the node's order.
        sums[lowest] = 0
        for i in range(rows.size):
            if ranks[rows[i]] == lowest or ranks[rows[i]] == missing:
                sums[lowest] += outcomes[i]


@borrowing
def threshold(ranked: RankedColumns, split: Split) -> float:
    """Return the midpoint of the gap, or its lower end if the midpoint does not divide it."""
    start = ranked.starts[split.column]
    below, above = ranked.distinct[start + split.below], ranked.distinct[start + split.above]
    middle = (below + above) / 2
    return float(middle if below <= middle < above else below)


@borrowing
def divide(
    ranked: RankedColumns, split: Split, rows: Positions, marked: Positions
) -> tuple[int, bool]:
    """Put the left child's rows first. Return their number, and whether a missing value went right.

    The order is the one that comes of swapping each right-going row with the last undecided one.
    ``marked`` is work space, for each row with its side as a further, lowest bit.
    """
    ranks, missing = ranked.ranks[split.column], missing_rank(ranked, split.column)
    for i in range(rows.size):
        marked[i] = 2 * rows[i] + (ranks[rows[i]] > split.below)
    any_missing = False
    if missing >= 0:
        for i in range(rows.size):
            is_missing = ranks[rows[i]] == missing
            any_missing |= is_missing
            marked[i] -= is_missing & (not split.missing_right)
    # A branch would be mispredicted half of the time, so each row is written to both ends, and
    # the end that it does not belong to is overwritten later.
    low, high, row = 0, rows.size - 1, signed(marked[0])
    while low < high:
        rows[np.uint64(low)] = rows[np.uint64(high)] = row >> 1
        right = row & 1
        after_left, after_right = marked[np.uint64(low + 1)], marked[np.uint64(high)]
        row = signed(after_left ^ (-right & (after_left ^ after_right)))
        low, high = low + 1 - right, high - right
    rows[low] = row >> 1
    return low + 1 - (row & 1), any_missing and split.missing_right
