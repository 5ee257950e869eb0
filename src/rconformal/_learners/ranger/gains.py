"""The best cut of one tallied column.

A cut's gain is the sum over its two sides of (sum of outcomes)^2 / rows, or for classes of
(sum of squared class counts) / rows. The first of equal gains wins. Rows whose value is missing
are tried on the left and on the right. Each scan leaves the tally as zeros.
"""

from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._jit import kernel
from rconformal._learners.ranger.tally import Tally


class Cut(NamedTuple):
    """A cut after ``tally.present[position]``. Its gain is negative if there is none."""

    gain: float
    position: int
    missing_right: bool


@kernel
def _score(total: float, n_rows: float, two_classes: bool) -> float:
    squares = total * total
    if two_classes:
        squares += (n_rows - total) * (n_rows - total)
    return squares / n_rows


@kernel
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
    counts, sums, present = tally.counts, tally.sums, tally.present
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
    best, position, missing_right = -1.0, 0, False
    n_left = left = 0.0
    for i in range(n_present):
        rank = present[i]
        n_left += counts[rank]
        left += sums[rank]
        counts[rank], sums[rank] = 0, 0
        n_right, right = n_rows - n_left, total - left
        gain = _score(left + missing, n_left + n_missing, two_classes)
        gain += _score(right, n_right, two_classes)
        other = gain
        if has_missing:
            other = _score(left, n_left, two_classes)
            other += _score(right + missing, n_right + n_missing, two_classes)
        goes_right = other > gain
        gain = other if goes_right else gain
        better = (gain > best) & (min(n_left, n_right) >= min_bucket)
        best = gain if better else best
        position += better * (i - position)
        missing_right ^= better & (goes_right ^ missing_right)
    return Cut(best, position, missing_right)


@kernel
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
    counts, sums, present = tally.counts, tally.sums, tally.present
    n_missing = 0.0
    last = present[n_present - 1]
    if has_missing:
        n_present -= 1
        n_missing = float(counts[last])
        n_rows -= n_missing
        counts[last] = 0
    for label in range(width):
        sides[1, label] = sides[2, label] = 0
        if has_missing:
            sides[2, label] = sums[last * width + label]
            sums[last * width + label] = 0
    best, position, missing_right = -1.0, 0, False
    n_left = 0.0
    for i in range(n_present):
        rank = present[i]
        n_left += counts[rank]
        counts[rank] = 0
        n_right = n_rows - n_left
        allowed = min(n_left, n_right) >= min_bucket
        left = right = left_with_missing = right_with_missing = 0.0
        for label in range(width):
            cell = np.uint64(rank * width + label)
            # ranger never counts the classes of the ranks that `min_bucket` passes over.
            sides[1, label] += sums[cell] * allowed
            sums[cell] = 0
            total, on_left, missing = sides[0, label], sides[1, label], sides[2, label]
            left_with_missing += (on_left + missing) ** 2
            right += (total - on_left - missing) ** 2
            if has_missing:
                left += on_left**2
                right_with_missing += (total - on_left) ** 2
        gain = other = left_with_missing / (n_left + n_missing) + right / n_right
        if has_missing:
            other = left / n_left + right_with_missing / (n_right + n_missing)
        if allowed and max(gain, other) > best:
            best, position, missing_right = max(gain, other), i, other > gain
    return Cut(best, position, missing_right)
