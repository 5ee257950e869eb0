"""CORP reliability (Dimitriadis, Gneiting and Jordan 2021): resampled bands around an isotonic fit.

A band needs every replicate's refit at every knot. A refit has few corners, so only those are kept,
and the knots are then taken a slice at a time: memory does not grow as rows times replicates.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._core.isotonic import Diagram, find_corners
from rconformal._jit import kernel
from rconformal.r.generators import State, index, index_mask, uniform
from rconformal.r.stream import Stream

# How many draws, or interpolated values, one call of a kernel handles.
_BATCH = 2**17


class Band(NamedTuple):
    """The limits at each knot (NaN for none), and the number of replicates that reach the knot."""

    lower: FloatArray
    upper: FloatArray
    valid: IntArray


def resampled_band(
    diagram: Diagram,
    centres: FloatArray,
    level: float,
    replicates: int,
    stream: Stream,
    progress: Callable[[int], None],
) -> Band:
    """Refit to rows drawn with replacement, whose events are drawn at their knots' ``centres``.

    ``progress`` is told the number of replicates drawn so far.
    """
    knots = diagram.knots
    knot_of_row = np.repeat(np.arange(knots.size), np.diff(diagram.rows).astype(np.int64))
    batches, size = [], max(_BATCH // knot_of_row.size, 1)
    for done in range(0, replicates, size):
        progress(done)
        count = min(size, replicates - done)
        batches.append(_refits(stream.state, knots, knot_of_row, centres, count))
    x, y, sizes = (np.concatenate(parts) for parts in zip(*batches, strict=True))
    ends = np.cumsum(sizes)
    cursors = ends - sizes

    slices, size = [], max(_BATCH // replicates, 1)
    for start in range(0, knots.size, size):
        values, valid = _interpolate(x, y, cursors, ends, knots[start : start + size])
        values.sort(axis=1)
        limits = (_quantile(values, valid, 0.5 + side * level / 2) for side in (-1, 1))
        slices.append((*limits, valid))
    return Band(*(np.concatenate(parts) for parts in zip(*slices, strict=True)))


def bridge_certain_estimates(band: Band, knots: FloatArray, estimate: FloatArray) -> Band:
    """Interpolate a confidence band across inner estimates of 0 or 1, where no draw can vary."""
    kept = (estimate > 0) & (estimate < 1)
    kept[[0, -1]] = True
    kept &= band.valid > 0
    if not kept.any():
        return Band(np.full(knots.size, np.nan), np.full(knots.size, np.nan), band.valid)

    def bridged(limit: FloatArray) -> FloatArray:
        cursor, end = np.array([0]), np.array([kept.sum()])
        values, valid = _interpolate(knots[kept], limit[kept], cursor, end, knots)
        return np.where(valid, values[:, 0], np.nan)

    return Band(bridged(band.lower), bridged(band.upper), band.valid)


def brier_decomposition(diagram: Diagram, estimate: FloatArray) -> dict[str, float]:
    """Split the Brier score into miscalibration, discrimination and uncertainty."""
    events = np.diff(diagram.totals)
    others = np.diff(diagram.rows) - events

    def score(forecast: FloatArray) -> float:
        return float((events * (1 - forecast) ** 2 + others * forecast**2).sum() / diagram.rows[-1])

    brier, recalibrated = score(diagram.knots), score(estimate)
    constant = score(diagram.totals[-1] / diagram.rows[-1])
    return {
        "brier": brier,
        "mcb": brier - recalibrated,
        "dsc": constant - recalibrated,
        "unc": constant,
    }


@kernel
def _refits(
    state: State, knots: FloatArray, knot_of_row: IntArray, centres: FloatArray, count: int
) -> tuple[FloatArray, FloatArray, IntArray]:
    """Return the corners (x, y) of ``count`` refits, end to end, and how many each has."""
    n, mask = knot_of_row.size, index_mask(knot_of_row.size)
    x, y = np.empty(count * knots.size), np.empty(count * knots.size)
    sizes = np.empty(count, np.int64)
    drawn, present = np.empty(n, np.int64), np.empty(knots.size + 1)
    rows, totals = np.zeros(knots.size + 2), np.zeros(knots.size + 2)
    # Rows in the upper half of each word and events in the lower: one update counts both.
    tallies = np.zeros(knots.size, np.int64)
    corners = np.empty(knots.size + 1, np.int64)
    used = 0
    for replicate in range(count):
        for i in range(n):
            drawn[i] = knot_of_row[index(state, n, mask)]
        for i in range(n):
            knot = int(drawn[i])
            # R's rbinom draws nothing at 0 and 1, and inverts the rarer outcome.
            centre = centres[knot]
            event = centre == 1
            if 0 < centre < 1:
                event = (uniform(state) < 1 - min(centre, 1 - centre)) == (centre > 0.5)
            tallies[knot] += (1 << 32) + event
        size = running = 0
        for knot in range(knots.size):
            running += tallies[knot]
            present[size] = knots[knot]
            rows[size + 1], totals[size + 1] = running >> 32, running & 0xFFFFFFFF
            size += tallies[knot] != 0
            tallies[knot] = 0
        before = used
        for block in range(find_corners(rows[: size + 1], totals[: size + 1], corners) - 1):
            first, end = corners[block], corners[block + 1]
            rate = (totals[end] - totals[first]) / (rows[end] - rows[first])
            x[used], y[used] = present[first], rate
            used += end - first > 1
            x[used], y[used] = present[end - 1], rate
            used += 1
        sizes[replicate] = used - before
    return x[:used].copy(), y[:used].copy(), sizes


@kernel
def _interpolate(
    x: FloatArray, y: FloatArray, cursors: IntArray, ends: IntArray, at: FloatArray
) -> tuple[FloatArray, IntArray]:
    """Read polylines at ascending points: a row per point, with infinity outside a line's range.

    Each line runs from its cursor to its end. The cursors advance, ready for later points.
    """
    values = np.full((at.size, ends.size), np.inf)
    valid = np.zeros(at.size, np.int64)
    for line in range(ends.size):
        corner, last, i = cursors[line], ends[line] - 1, 0
        while i < at.size and at[i] < x[corner]:
            i += 1
        while corner < last:
            left, right, base, rise = x[corner], x[corner + 1], y[corner], y[corner + 1] - y[corner]
            while i < at.size and at[i] < right:
                values[i, line] = base + rise * ((at[i] - left) / (right - left)) if rise else base
                valid[i] += 1
                i += 1
            if i == at.size:
                break
            corner += 1
        if i < at.size and at[i] == x[corner]:
            values[i, line] = y[corner]
            valid[i] += 1
        cursors[line] = corner
    return values, valid


def _quantile(ascending: FloatArray, valid: IntArray, share: float) -> FloatArray:
    """Return R's default quantile (type 7) of the first ``valid`` values in each row."""
    rank = 1 + np.maximum(valid - 1, 0) * share
    weight = rank - np.floor(rank)
    below, above = (
        np.where(valid, ascending[np.arange(valid.size), end(rank).astype(np.int64) - 1], np.nan)
        for end in (np.floor, np.ceil)
    )
    return np.where(below == above, below, (1 - weight) * below + weight * above)
