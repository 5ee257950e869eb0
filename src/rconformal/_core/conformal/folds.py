"""CV+ (Barber et al. 2021) and cross-conformal (Vovk 2015), without an n x m array.

Both compare a new row with every held-out score, each under its own fold's model. The scores are
sorted once within each fold, so a fold answers by bisection.
"""

import numpy as np

from rconformal._arrays import FloatArray, IntArray, by_column, kernel_input
from rconformal._jit import borrowing, inlined, kernel

# From this close to the rank that is sought, stepping one sum at a time beats another cut.
_WALK = 12
_BLOCK = 64


def sorted_within_folds(scores: FloatArray, starts: IntArray) -> FloatArray:
    """Sort each fold's scores. ``starts`` has each fold's first position, and then the length."""
    return np.concatenate([np.sort(fold) for fold in np.split(scores, starts[1:-1])])


def cv_plus_bounds(
    predictions: FloatArray, residuals: FloatArray, starts: IntArray, rank: int
) -> tuple[FloatArray, FloatArray]:
    """Return the rank-th largest prediction - residual and smallest prediction + residual.

    ``predictions`` is folds x rows and finite; ``residuals`` is sorted within folds.

    >>> cv_plus_bounds(np.array([[0.0], [10.0]]), np.array([1.0, 2, 1, 5]), np.array([0, 2, 4]), 3)
    (array([-1.]), array([11.]))
    """
    centres, residuals = by_column(predictions), kernel_input(residuals)
    starts = kernel_input(starts)
    # Negation is exact, so the lower bound is the upper bound of the mirror image, to the bit.
    lower = 0.0 - _ranked_sums(centres, -1.0, residuals, starts, rank)
    return lower, _ranked_sums(centres, 1.0, residuals, starts, rank)


def count_below(counts: IntArray, sorted_scores: FloatArray, candidates: FloatArray) -> None:
    """Add to ``counts`` how many of one fold's scores lie strictly below each candidate."""
    _count_below(counts.reshape(-1), kernel_input(sorted_scores), candidates.ravel())


@kernel
def _count_below(counts: IntArray, scores: FloatArray, candidates: FloatArray) -> None:
    # A block of candidates bisects in step, so that the processor overlaps their reads.
    found = np.empty(_BLOCK, np.uint64)
    for start in range(0, candidates.size, _BLOCK):
        block, size = candidates[start : start + _BLOCK], scores.size
        found[:] = 0
        while size:
            half = np.uint64((size + 1) >> 1)
            for i in range(block.size):
                found[i] += half * np.uint64(scores[found[i] + half - np.uint64(1)] < block[i])
            size >>= 1
        for i in range(block.size):
            counts[start + i] += np.int64(found[i])


@kernel
def _ranked_sums(
    centres: FloatArray, sign: float, residuals: FloatArray, starts: IntArray, rank: int
) -> FloatArray:
    """For each row, select the rank-th smallest of ``sign * centre + residual`` over all folds.

    Each fold has a window ``low:high`` of residuals that may still give the answer. A cut at a
    pivot keeps one side of every window, and the folds whose windows are empty drop out.
    """
    n_rows, n_folds = centres.shape
    answers = np.empty(n_rows)
    shift = np.empty(n_folds)
    low, high = np.empty(n_folds, np.int64), np.empty(n_folds, np.int64)
    cut = np.empty(n_folds, np.int64)
    for row in range(n_rows):
        for fold in range(n_folds):
            shift[fold], low[fold], high[fold] = (
                sign * centres[row, fold],
                starts[fold],
                starts[fold + 1],
            )
        live, left, wanted = n_folds, residuals.size, rank
        stalled, tied, pivot = False, False, 0.0
        while min(wanted, left + 1 - wanted) > _WALK:
            distance = min(wanted, left + 1 - wanted)
            if tied:
                # Cut again just below the last pivot, to see whether the answer equals it.
                limit = np.nextafter(pivot, -np.inf)
            elif stalled:
                # Ties and infinities defeat interpolation; an actual sum always makes progress.
                fold = (left * 2654435761 >> 7) % live
                limit = pivot = shift[fold] + residuals[(low[fold] + high[fold]) >> 1]
            else:
                limit = (
                    _interpolate(residuals, shift, low, high, live, (wanted - 0.5) / left) / left
                )
            below = _cut(residuals, shift, low, high, cut, live, limit)
            keep_low = below >= wanted
            if tied and not keep_low:
                live = 0
                break
            live = _narrow(shift, low, high, cut, live, keep_low)
            left, wanted = (below, wanted) if keep_low else (left - below, wanted - below)
            left, wanted = _trim(low, high, live, left, wanted)
            tied = stalled and keep_low and not tied
            stalled = not stalled and 4 * min(wanted, left + 1 - wanted) > 3 * distance
        if live == 0:
            answers[row] = pivot
        elif wanted <= _WALK:
            answers[row] = _walk(residuals, shift, low, high, live, wanted, 1)
        else:
            answers[row] = _walk(residuals, shift, high, low, live, left + 1 - wanted, -1)
    return answers


@inlined
def _interpolate(
    residuals: FloatArray, shift: FloatArray, low: IntArray, high: IntArray, live: int, share: float
) -> float:
    """Add up each window's sum at ``share`` of its length, weighted by that length."""
    total = 0.0
    for fold in range(live):
        size = high[fold] - low[fold]
        total += size * (shift[fold] + residuals[low[fold] + int(share * size)])
    return total


@borrowing
def _cut(
    residuals: FloatArray,
    shift: FloatArray,
    low: IntArray,
    high: IntArray,
    cut: IntArray,
    live: int,
    limit: float,
) -> int:
    """Find where each window's sums pass ``limit``, and count those that do not.

    The windows bisect in step, so that the processor overlaps their reads.
    """
    longest = below = 0
    for fold in range(live):
        cut[fold], longest = low[fold], max(longest, high[fold] - low[fold])
    while longest:
        half = (longest + 1) >> 1
        for fold in range(live):
            ahead = min(cut[fold] + half, high[fold])
            passes = shift[fold] + residuals[np.uint64(ahead - 1)] <= limit
            cut[fold] += (ahead - cut[fold]) * passes
        longest >>= 1
    for fold in range(live):
        below += cut[fold] - low[fold]
    return below


@inlined
def _narrow(
    shift: FloatArray, low: IntArray, high: IntArray, cut: IntArray, live: int, keep_low: bool
) -> int:
    """Keep one side of each cut, move the windows that are not empty to the front, count them."""
    kept = 0
    for fold in range(live):
        start, stop = (low[fold], cut[fold]) if keep_low else (cut[fold], high[fold])
        shift[kept], low[kept], high[kept] = shift[fold], start, stop
        kept += start < stop
    return kept


@inlined
def _trim(low: IntArray, high: IntArray, live: int, left: int, wanted: int) -> tuple[int, int]:
    """Drop what its place in its own window rules out. Return the new count and rank."""
    from_top, from_bottom = left + 1 - wanted, wanted
    for fold in range(live):
        size = high[fold] - low[fold]
        too_low, too_high = max(size - from_top, 0), max(size - from_bottom, 0)
        low[fold] += too_low
        high[fold] -= too_high
        left, wanted = left - too_low - too_high, wanted - too_low
    return left, wanted


@inlined
def _walk(
    residuals: FloatArray,
    shift: FloatArray,
    near: IntArray,
    far: IntArray,
    live: int,
    steps: int,
    direction: int,
) -> float:
    """Take ``steps`` sums off the windows' low ends (direction 1) or high ends (-1), in order."""
    behind = direction < 0
    best = 0.0
    for _ in range(steps):
        best, winner = np.inf, 0
        for fold in range(live):
            value = direction * (shift[fold] + residuals[np.uint64(near[fold] - behind)])
            winner = fold if value < best else winner
            best = min(best, value)
        near[winner] += direction
        if near[winner] == far[winner]:
            live -= 1
            shift[winner], near[winner], far[winner] = shift[live], near[live], far[live]
    return direction * best
