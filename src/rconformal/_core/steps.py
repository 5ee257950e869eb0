"""A calibrator's two bounds as one step function, for quick look-up.

The bounds usually change at few of the knots. Only those places are kept, as the edges of cells
within which both bounds are constant, so that anything derived from them is computed once a cell.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, kernel_input
from rconformal._jit import inlined, kernel

# There are 16 buckets to an edge while they fit the processor's cache, and never fewer than 2.
_CACHED_BUCKETS = 2**16
# How many edges are compared with a score before a search begins.
_WINDOW = 3
_BATCH = 256

#: Whether positions are log odds; the first position; buckets per unit; the last bucket.
_Grid = tuple[bool, float, float, float]


@dataclass(frozen=True, eq=False)
class Steps:
    """Cells with their bounds. A score's cell is the number of ``edges`` up to and including it.

    ``first_cell`` holds the lowest cell in each of many buckets of scores, which leaves little or
    nothing to search. Probabilities crowd towards 0 and 1, so their buckets are equal in log odds.
    ``edges`` ends in a window of NaN, which no score reaches.

    Examples
    --------
    >>> steps = Steps.of(np.array([0.5]), np.array([0.0, 0.25]), np.array([0.75, 1.0]))
    >>> steps.look_up(np.column_stack([steps.lower, steps.upper]), np.array([0.4, 0.5, 0.6]))
    array([[0.  , 0.25, 0.25],
           [0.75, 0.75, 1.  ]])
    """

    edges: FloatArray
    lower: FloatArray
    upper: FloatArray
    first_cell: NDArray[np.uint32]
    grid: _Grid

    @classmethod
    def of(cls, knots: FloatArray, lower: FloatArray, upper: FloatArray) -> Self:
        """Compress K knots and the K + 1 values of each bound."""
        size = sum(np.count_nonzero(bound[1:] != bound[:-1]) for bound in (lower, upper))
        edges = np.empty(size + _WINDOW)
        edges[size:] = np.nan
        cell_lower, cell_upper = np.empty(size + 1), np.empty(size + 1)
        _fill_cells(knots, lower, upper, edges, cell_lower, cell_upper)
        buckets = max(min(16 * size, _CACHED_BUCKETS), 2 * size, 1)
        first_cell = np.zeros(buckets + 1, np.uint32)
        grid = _fill_buckets(edges[:size], knots[0], knots[-1], first_cell)
        return cls(edges, cell_lower, cell_upper, first_cell, grid)

    def look_up(self, table: FloatArray, scores: FloatArray, *, skip: int = 0) -> FloatArray:
        """Read a table with a row per cell at m scores: a row of m for each column not skipped."""
        scores = kernel_input(np.asarray(scores, np.float64))
        found = np.empty((table.shape[1] - skip, scores.size))
        _look_up(self.edges, self.first_cell, self.grid, table, scores, found)
        return found


@kernel
def _fill_cells(
    knots: FloatArray,
    lower: FloatArray,
    upper: FloatArray,
    edges: FloatArray,
    cell_lower: FloatArray,
    cell_upper: FloatArray,
) -> None:
    cell = 0
    cell_lower[0], cell_upper[0] = lower[0], upper[0]
    for i in range(knots.size):
        # The lower bound moves at a knot, and the upper bound just after it.
        if lower[i + 1] != lower[i]:
            edges[cell] = knots[i]
            cell += 1
            cell_lower[cell], cell_upper[cell] = lower[i + 1], upper[i]
        if upper[i + 1] != upper[i]:
            edges[cell] = np.nextafter(knots[i], math.inf)
            cell += 1
            cell_lower[cell], cell_upper[cell] = lower[i + 1], upper[i + 1]


@inlined
def _position(score: float, log_odds: bool) -> float:
    if not log_odds:
        return score
    # A positive double's bits rise with it, and nearly as its logarithm does.
    share = min(max(score, 0.0), 1.0)
    event, other = np.float64(share + 2.0**-60), np.float64((1 - share) + 2.0**-53)
    # Through 32 bits, because processors convert those in bulk.
    return float(np.int32((event.view(np.int64) - other.view(np.int64)) >> 28))


@inlined
def _bucket(score: float, grid: _Grid) -> np.uint32:
    log_odds, origin, scale, last = grid
    place = (_position(score, log_odds) - origin) * scale
    # NaN, from an overflow times a scale of 0, fails the test and joins the only bucket in use.
    return np.uint32(np.int32(min(place if place > 0 else 0.0, last)))


@kernel
def _fill_buckets(
    edges: FloatArray, low: float, high: float, first_cell: NDArray[np.uint32]
) -> _Grid:
    size = first_cell.size - 1
    log_odds = low >= 0 and high <= 1
    origin = _position(low, log_odds)
    span = _position(high, log_odds) - origin
    grid = (log_odds, origin, size / span if span > 1e-290 else 0.0, size - 1.0)
    for edge in edges:
        first_cell[_bucket(edge, grid) + 1] += 1
    for bucket in range(size):
        first_cell[bucket + 1] += first_cell[bucket]
    return grid


@inlined
def _passed(edges: FloatArray, cell: int, score: float) -> int:
    """Count the edges that a score has reached, among the `_WINDOW` that follow a cell."""
    count = 0
    for ahead in range(_WINDOW):
        # Unsigned positions spare Numba its check for negative ones.
        count += edges[np.uint64(cell + ahead)] <= score
    return count


@kernel
def _find_cells(
    edges: FloatArray,
    first_cell: NDArray[np.uint32],
    grid: _Grid,
    scores: FloatArray,
    cells: NDArray[np.uint32],
    crowded: NDArray[np.uint32],
) -> None:
    # The scores pass through one stage at a time, with no branch, so that cache misses overlap.
    for i in range(scores.size):
        cells[i] = _bucket(scores[i], grid)
    for i in range(scores.size):
        cells[i] = first_cell[cells[i]]
    for i in range(scores.size):
        crowded[i] = _passed(edges, cells[i], scores[i])
    n_crowded = 0
    for i in range(scores.size):
        passed = crowded[i]
        cells[i] += passed
        crowded[np.uint32(n_crowded)] = i
        n_crowded += passed == _WINDOW
    for row in crowded[:n_crowded]:
        score, cell = scores[row], np.int64(cells[row])
        left = first_cell[_bucket(score, grid) + 1] - cell
        while left > _WINDOW:
            half = left >> 1
            cell += half * (edges[np.uint64(cell + half - 1)] <= score)
            left -= half
        cells[row] = cell + _passed(edges, int(cell), score)


@inlined
def _all_in_cell(edges: FloatArray, cell: int, scores: FloatArray) -> bool:
    low, high = edges[cell - 1] if cell else -math.inf, edges[cell]
    if scores[-1] < low or scores[-1] >= high:
        return False
    outside = 0
    for i in range(scores.size):
        outside += (scores[i] < low) | (scores[i] >= high)
    return not outside


@kernel
def _look_up(
    edges: FloatArray,
    first_cell: NDArray[np.uint32],
    grid: _Grid,
    table: FloatArray,
    scores: FloatArray,
    found: FloatArray,
) -> None:
    cells, crowded = np.empty(_BATCH, np.uint32), np.empty(_BATCH, np.uint32)
    skipped, cell = table.shape[1] - len(found), 0
    for start in range(0, scores.size, _BATCH):
        end = start + _BATCH
        batch = scores[start:end]
        # Sorted scores mostly stay in the cell where the last batch ended.
        if _all_in_cell(edges, cell, batch):
            for row in range(len(found)):
                found[row, start:end] = table[cell, skipped + row]
            continue
        _find_cells(edges, first_cell, grid, batch, cells, crowded)
        cell = cells[batch.size - 1]
        if table.shape[1] == len(found) == 3:
            # The usual case, two bounds and a point, is read with one visit to each cell.
            first, second, third = found[0, start:end], found[1, start:end], found[2, start:end]
            for i in range(batch.size):
                own = cells[i]
                first[i], second[i], third[i] = table[own, 0], table[own, 1], table[own, 2]
        else:
            for row in range(len(found)):
                target, column = found[row, start:end], np.uint32(skipped + row)
                for i in range(batch.size):
                    target[i] = table[cells[i], column]
