"""The best cut of one tallied column.

A cut's gain is the sum over its two sides of (sum of outcomes)^2 / rows, or for classes of
(sum of squared class counts) / rows. The first of equal gains wins. Rows whose value is missing
are tried on the left and on the right. Each scan writes ``tally.gains``, and clears the sums.
"""

from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import borrowing
from rconformal._learners.ranger.tally import Tally


class Cut(NamedTuple):
    """A column's best gain, negative if it has no cut, and the side that suits missing values."""

    gain: float
    missing_right: bool


@borrowing
def _score(total: float, n_rows: float, two_classes: bool) -> float:
    squares = total * total
    if two_classes:
        squares += (n_rows - total) * (n_rows - total)
    return squares / n_rows


@borrowing
def _better_side(on_left: float, on_right: float, best: Cut) -> tuple[float, Cut]:
    """Return the gain with the missing rows on their better side, and the best cut so far."""
    cut = Cut(on_right, True) if on_right > on_left else Cut(on_left, False)
    return cut.gain, cut if cut.gain > best.gain else best


@borrowing
def best_cut_of_sums(
    tally: Tally,
    n_present: int,
    has_missing: bool,
    n_rows: float,
    total: float,
    min_bucket: int,
    two_classes: bool,
) -> Cut:
    """Scan the sums of a numeric outcome, or of two classes coded as 0 and 1."""
    counts, sums, present, gains = tally.counts, tally.sums, tally.present, tally.gains
    n_missing = missing = 0.0
    if has_missing:
        n_present -= 1
        rank = present[n_present]
        n_missing, missing = float(counts[rank]), sums[rank]
        counts[rank], sums[rank] = 0, 0
        n_rows -= n_missing
        # For a numeric outcome, ranger leaves the missing rows in the sum of the right side.
        if two_classes:
            total -= missing
    best = Cut(-1.0, False)
    n_left = left = 0.0
    for i in range(n_present):
        rank = present[i]
        n_left += counts[rank]
        left += sums[rank]
        counts[rank], sums[rank] = 0, 0
        n_right, right = n_rows - n_left, total - left
        gain = -1.0
        if n_left >= min_bucket and n_right >= min_bucket:
            gain = _score(left + missing, n_left + n_missing, two_classes)
            gain += _score(right, n_right, two_classes)
            if has_missing:
                other = _score(left, n_left, two_classes)
                other += _score(right + missing, n_right + n_missing, two_classes)
                gain, best = _better_side(gain, other, best)
        gains[i] = gain
        best = Cut(gain if gain > best.gain else best.gain, best.missing_right)
    return best


@borrowing
def best_cut_of_classes(
    tally: Tally,
    n_present: int,
    has_missing: bool,
    n_rows: float,
    sides: FloatArray,
    width: int,
    min_bucket: int,
) -> Cut:
    """Scan the counts of ``width`` classes.

    ``sides`` has three rows: the node's count of each class, and two of work space.
    """
    counts, sums, present, gains = tally.counts, tally.sums, tally.present, tally.gains
    n_missing = 0.0
    last = present[n_present - 1]
    if has_missing:
        n_present -= 1
        n_missing = float(counts[last])
        n_rows -= n_missing
        counts[last] = 0
    # Sums of squared counts. They are whole numbers, so updating them loses nothing.
    left = right = left_with_missing = right_with_missing = 0.0
    for label in range(width):
        missing = 0.0
        if has_missing:
            missing, sums[last * width + label] = sums[last * width + label], 0
        sides[1, label], sides[2, label] = 0, missing
        left_with_missing += missing**2
        right += (sides[0, label] - missing) ** 2
        right_with_missing += sides[0, label] ** 2
    best = Cut(-1.0, False)
    n_left = 0.0
    for i in range(n_present):
        rank = present[i]
        n_left += counts[rank]
        n_right = n_rows - n_left
        allowed = n_left >= min_bucket and n_right >= min_bucket
        # Most ranks hold a single class, and then no other needs a visit.
        first, stop = np.uint64(tally.labels[rank]), np.uint64(tally.labels[rank] + 1)
        offset = np.uint64(rank * width)
        if sums[offset + first] != counts[rank]:
            first, stop = np.uint64(0), np.uint64(width)
        counts[rank] = 0
        for label in range(first, stop):
            # ranger never counts the classes of the ranks that `min_bucket` passes over.
            moved = sums[offset + label] if allowed else 0.0
            sums[offset + label] = 0
            total, missing = sides[0, label], sides[2, label]
            twice_midway = 2 * sides[1, label] + moved
            sides[1, label] += moved
            left += moved * twice_midway
            left_with_missing += moved * (twice_midway + 2 * missing)
            right += moved * (twice_midway - 2 * (total - missing))
            right_with_missing += moved * (twice_midway - 2 * total)
        gain = left_with_missing / (n_left + n_missing) + right / n_right if allowed else -1.0
        if has_missing and allowed:
            other = left / n_left + right_with_missing / (n_right + n_missing)
            gain, best = _better_side(gain, other, best)
        gains[i] = gain
        best = Cut(gain if gain > best.gain else best.gain, best.missing_right)
    return best
