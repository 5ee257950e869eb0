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
_CACHED_BUCKETS = 2**16


@dataclass(frozen=True, eq=False)
class Steps:
    """Cells with their bounds. A score's cell is the number of ``edges`` up to and including it.

    ``first_cell`` holds the lowest cell in each of many equal buckets of scores, which leaves
    little or nothing to search.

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
    origin: float
    scale: float

    @classmethod
    def of(cls, knots: FloatArray, lower: FloatArray, upper: FloatArray) -> Self:
        """Compress K knots and the K + 1 values of each bound."""
        edges, cell_lower, cell_upper = _cells(knots, lower, upper)
        buckets = max(min(_BUCKETS_PER_EDGE * edges.size, _CACHED_BUCKETS), edges.size, 1)
        origin = float(knots[0])
        span = float(knots[-1]) - origin
        scale = buckets / span if span > 1e-290 else 0.0
        first_cell = _first_cells(edges, origin, scale, buckets)
        return cls(edges, cell_lower, cell_upper, first_cell, origin, scale)

    def look_up(self, table: FloatArray, scores: FloatArray) -> FloatArray:
        """Read a table with c rows and a column per cell at m scores, giving a c x m array."""
        # One layout and one flag, so that the kernel is compiled once.
        scores = read_only(np.ascontiguousarray(scores, np.float64).view())
        found = np.empty((table.shape[0], scores.size))
        _look_up(self.edges, self.first_cell, self.origin, self.scale, table, scores, found)
        return found


@kernel
def _cells(
    knots: FloatArray, lower: FloatArray, upper: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    size = 0
    for i in range(knots.size):
        size += int(lower[i + 1] != lower[i]) + int(upper[i + 1] != upper[i])
    edges, cell_lower, cell_upper = np.empty(size), np.empty(size + 1), np.empty(size + 1)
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
    return edges, cell_lower, cell_upper


@inlined
def _bucket(score: float, origin: float, scale: float, last: int) -> np.uint32:
    position = (score - origin) * scale
    # NaN, from an overflow times a scale of 0, fails the test and joins the only bucket in use.
    return np.uint32(min(position, last) if position > 0 else 0.0)


@kernel
def _first_cells(edges: FloatArray, origin: float, scale: float, size: int) -> NDArray[np.uint32]:
    first_cell = np.zeros(size + 1, np.uint32)
    for edge in edges:
        first_cell[_bucket(edge, origin, scale, size - 1) + 1] += 1
    for bucket in range(size):
        first_cell[bucket + 1] += first_cell[bucket]
    return first_cell


@kernel
def _look_up(
    edges: FloatArray,
    first_cell: NDArray[np.uint32],
    origin: float,
    scale: float,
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
        count = 0
        for i in range(part.size):
            bucket = _bucket(part[i], origin, scale, first_cell.size - 2)
            cells[i], ends[i] = first_cell[bucket], first_cell[bucket + 1]
            unsettled[count] = i
            count += cells[i] < ends[i]
        while count:
            searched, count = count, 0
            for j in range(searched):
                row = unsettled[j]
                low, high = cells[row], ends[row]
                middle = np.uint32((low + high) >> 1)
                above = edges[middle] <= part[row]
                # Arithmetic in place of a branch that would be wrong half of the time.
                cells[row] = low + above * (middle + 1 - low)
                ends[row] = middle + above * (high - middle)
                unsettled[count] = row
                count += cells[row] < ends[row]
        for quantity in range(table.shape[0]):
            source, target = table[quantity], found[quantity, start : start + batch]
            for i in range(part.size):
                target[i] = source[cells[i]]
