"""Each predictor's rows in ascending order, with ties in the order that rpart gives them.

Two predictors often split a small node alike, and the winner is then decided by rounding, so by the
order in which tied rows are summed. rpart shows that order to a user-written split function. It is
what a median-of-three quicksort leaves, and no library's sort has it, hence the one here.
"""

from collections.abc import Sequence

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.ordering import ascending_order
from rconformal._jit import inlined, kernel
from rconformal._learners.cart.records import Rows
from rconformal._learners.table import Column

_SHORT_RUN = 11
_LONG_COLUMN = 1000


def sorted_rows(x: FloatArray, columns: Sequence[Column]) -> Rows:
    """Return the order of each row of ``x``. Unordered factors keep the order of the data."""
    order = np.empty(x.shape, np.uint32)
    order[:] = np.arange(x.shape[1], dtype=np.uint32)
    for values, rows, column in zip(x, order, columns, strict=True):
        if column.kind == "factor":
            continue
        # A missing value sorts as zero (before R's first level), which moves the ties around it.
        keys = np.where(np.isnan(values), -1.0 if column.is_factor else 0.0, values)
        if len(keys) < _LONG_COLUMN or not _sort_untied(keys, rows):
            _quicksort(keys, rows)
    return order


def _sort_untied(keys: FloatArray, rows: Rows) -> bool:
    """Put ``rows`` in the order of ``keys`` if no two are equal, and say whether that was so."""
    exact = ascending_order(keys)
    ascending = keys[exact]
    is_untied = bool((ascending[1:] != ascending[:-1]).all())
    if is_untied:
        rows[:] = exact
    return is_untied


@kernel
def _quicksort(keys: FloatArray, rows: Rows) -> None:
    pending = [(0, len(keys) - 1)]
    while pending:
        first, last = pending.pop()
        if last - first < _SHORT_RUN:
            _insertion_sort(keys, rows, first, last)
            continue
        a, b, c = keys[first], keys[(first + last) // 2], keys[last]
        pivot = max(min(a, b), min(max(a, b), c))
        low, high = first, last
        while low < high:
            while keys[low] < pivot:
                low += 1
            while keys[high] > pivot:
                high -= 1
            if low < high:
                if keys[low] != keys[high]:
                    keys[low], keys[high] = keys[high], keys[low]
                    rows[low], rows[high] = rows[high], rows[low]
                low += 1
                high -= 1
        # Copies of the pivot that lie where the two scans met are in place.
        while low > first and keys[low] >= pivot:
            low -= 1
        while high < last and keys[high] <= pivot:
            high += 1
        pending.append((first, low))
        pending.append((high, last))


@inlined
def _insertion_sort(keys: FloatArray, rows: Rows, first: int, last: int) -> None:
    for unsorted in range(first + 1, last + 1):
        key, row = keys[unsorted], rows[unsorted]
        place = unsorted
        while place > first and keys[place - 1] > key:
            keys[place], rows[place] = keys[place - 1], rows[place - 1]
            place -= 1
        keys[place], rows[place] = key, row


@kernel
def rank_levels(totals: FloatArray, weights: FloatArray) -> Rows:
    """Return the levels that have weight, by ``totals / weights`` and then in their own order."""
    means, levels = np.empty(len(totals)), np.empty(len(totals), np.uint32)
    n = 0
    for level in range(len(totals)):
        if weights[level] > 0:
            means[n], levels[n] = totals[level] / weights[level], level
            n += 1
    return levels[:n][np.argsort(means[:n], kind="mergesort")]
