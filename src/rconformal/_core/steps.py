"""A calibrator's two bounds as one step function, for quick look-up.

The bounds usually change at few of the knots. Only those places are kept, as the edges of cells
within which both bounds are constant, so that anything derived from them is computed once a cell.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, read_only
from rconformal._jit import inlined, kernel

_BUCKETS_PER_EDGE = 16
# More buckets than this would fall out of the processor's cache.
_CACHED_BUCKETS = 2**19

#: Whether positions are log odds; the first position; buckets per unit; the last bucket.
_Grid = tuple[bool, float, float, float]


@dataclass(frozen=True, eq=False)
class Steps:
    """Cells with their bounds. A score's cell is the number of ``edges`` up to and including it.

    ``first_cell`` holds the lowest cell in each of many buckets of scores, which leaves little or
    nothing to search. Probabilities crowd towards 0 and 1, so their buckets are equal in log odds.

    Examples
    --------
    >>> steps = Steps.of(np.array([0.5]), np.array([0.0, 0.25]), np.array([0.75, 1.0]))
    >>> steps.look_up(np.array([steps.lower, steps.upper]), np.array([0.4, 0.5, 0.6]))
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
        edges, cell_lower, cell_upper = np.empty(size), np.empty(size + 1), np.empty(size + 1)
        _fill_cells(knots, lower, upper, edges, cell_lower, cell_upper)
        buckets = max(min(_BUCKETS_PER_EDGE * size, _CACHED_BUCKETS), size, 1)
        first_cell = np.zeros(buckets + 1, np.uint32)
        grid = _fill_buckets(edges, knots[0], knots[-1], first_cell)
        return cls(edges, cell_lower, cell_upper, first_cell, grid)

    def look_up(self, table: FloatArray, scores: FloatArray) -> FloatArray:
        """Read a table with c rows and a column per cell at m scores, giving a c x m array."""
        # One layout and one flag, so that the kernel is compiled once.
        scores = read_only(np.ascontiguousarray(scores, np.float64).view())
        found = np.empty((table.shape[0], scores.size))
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


@kernel
def _look_up(
    edges: FloatArray,
    first_cell: NDArray[np.uint32],
    grid: _Grid,
    table: FloatArray,
    scores: FloatArray,
    found: FloatArray,
) -> None:
    # A batch passes through one stage at a time, so that its cache misses overlap.
    batch = 512
    cells, ends = np.empty(batch, np.uint32), np.empty(batch, np.uint32)
    unsettled = np.empty(batch, np.uint32)
    for start in range(0, scores.size, batch):
        part = scores[start : start + batch]
        for i in range(part.size):
            cells[i] = _bucket(part[i], grid)
        count = 0
        for i in range(part.size):
            low, high = first_cell[cells[i]], first_cell[np.uint32(cells[i] + 1)]
            cells[i], ends[i] = low, high
            unsettled[np.uint32(count)] = i
            count += low < high
        while count:
            searched, count = count, 0
            for j in range(searched):
                row = unsettled[j]
                low, high = cells[row], ends[row]
                middle = np.uint32((low + high) >> 1)
                above = edges[middle] <= part[row]
                # Arithmetic in place of a branch that would be wrong half of the time.
                low = np.uint32(low + above * (middle + 1 - low))
                high = np.uint32(middle + above * (high - middle))
                cells[row], ends[row] = low, high
                unsettled[np.uint32(count)] = row
                count += int(low < high)
        for quantity in range(table.shape[0]):
            source, target = table[quantity], found[quantity, start : start + batch]
            for i in range(part.size):
                target[i] = source[cells[i]]
