"""The rows of a tree and the columns of a node, drawn as ranger draws them."""

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import BoolArray, FloatArray
from rconformal._jit import borrowing
from rconformal._learners.ranger.twister import Twister, as_fraction, draw_index, draw_word

Positions = NDArray[np.uint32]


@borrowing
def draw_rows(
    twister: Twister, replace: bool, cumulative: FloatArray, scratch: Positions, rows: Positions
) -> None:
    """Fill ``rows``.

    ``cumulative`` holds the running shares of the case weights, or nothing. ``scratch`` has a place
    for each row of the data.
    """
    if cumulative.size:
        _draw_weighted(twister, cumulative, replace, scratch, rows)
    elif replace:
        for i in range(rows.size):
            rows[i] = draw_index(twister, scratch.size)
    else:
        _shuffle(twister, scratch)
        for i in range(rows.size):
            rows[i] = scratch[i]


@borrowing
def _draw_weighted(
    twister: Twister, cumulative: FloatArray, replace: bool, taken: Positions, rows: Positions
) -> None:
    for row in range(taken.size):
        taken[row] = False
    filled = 0
    while filled < rows.size:
        share = as_fraction(draw_word(twister))
        # The first row whose running share reaches the draw, by a search without branches.
        row, span = 0, cumulative.size
        while span > 1:
            half = span >> 1
            row += half * (cumulative[np.uint64(row + half - 1)] < share)
            span -= half
        rows[filled] = row
        filled += replace or not taken[row]
        taken[row] = True


@borrowing
def _shuffle(twister: Twister, order: Positions) -> None:
    """Permute the positions as ``std::shuffle`` does, which gets two swaps out of each draw."""
    n_rows = order.size
    order[0] = 0
    first = 2 - n_rows % 2
    if first == 2:
        order[1] = 0
        order[draw_index(twister, 2)] = 1
    for i in range(first, n_rows, 2):
        one, other = divmod(draw_index(twister, (i + 1) * (i + 2)), i + 2)
        order[i], order[one] = order[one], i
        order[i + 1], order[other] = order[other], i + 1


@borrowing
def draw_columns(twister: Twister, mtry: int, columns: Positions, taken: BoolArray) -> None:
    """Put ``mtry`` distinct columns at the head of ``columns``. ``taken`` is left all false."""
    n_columns = columns.size
    if mtry < n_columns // 10:
        filled = 0
        while filled < mtry:
            column = np.uint32(draw_index(twister, n_columns))
            columns[filled] = column
            filled += not taken[column]
            taken[column] = True
        for i in range(mtry):
            taken[columns[i]] = False
    else:
        for i in range(n_columns):
            columns[i] = i
        for i in range(mtry):
            # Rounding could carry the sum to `n_columns` itself.
            j = min(int(i + as_fraction(draw_word(twister)) * (n_columns - i)), n_columns - 1)
            columns[i], columns[j] = columns[j], columns[i]
