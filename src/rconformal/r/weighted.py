"""Sampling with unequal probabilities, as kernels.

Written by hand because the draws must equal R's, which depend on the order of tied probabilities
and on the roundings of the running sums.
"""

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._jit import kernel
from rconformal.r.generators import State, index, index_mask, uniform, uniforms

# Walker's method takes over when more values than this have a tenth of an equal share.
_MANY_LIKELY = 200


def weighted_positions(state: State, weights: FloatArray, size: int, replace: bool) -> IntArray:
    """Return ``sample.int(n, size, replace, prob=weights) - 1``."""
    shares = weights / np.cumsum(weights)[-1]
    if replace and np.count_nonzero(shares * shares.size > 0.1) > _MANY_LIKELY:
        return _by_aliases(state, shares, size)
    order = _heap_order(shares)
    if not replace:
        return order[_without_replacement(state, shares[order], size)]
    totals = np.cumsum(shares[order])[: np.count_nonzero(shares) - 1]
    return order[np.searchsorted(totals, uniforms(state, size))]


@kernel
def _heap_order(shares: FloatArray) -> IntArray:
    """Order from the largest down by heapsort, which leaves ties as R leaves them."""
    heap = np.arange(shares.size)
    for top in range(shares.size // 2 - 1, -1, -1):
        _sift(heap, shares, top, shares.size)
    for end in range(shares.size - 1, 0, -1):
        heap[0], heap[end] = heap[end], heap[0]
        _sift(heap, shares, 0, end)
    return heap


@kernel
def _sift(heap: IntArray, shares: FloatArray, parent: int, end: int) -> None:
    while 2 * parent + 1 < end:
        child = 2 * parent + 1
        if child + 1 < end and shares[heap[child + 1]] < shares[heap[child]]:
            child += 1
        if shares[heap[parent]] <= shares[heap[child]]:
            return
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child


@kernel
def _without_replacement(state: State, shares: FloatArray, size: int) -> IntArray:
    """Take the first value whose running sum reaches a uniform. A value taken gets the share 0."""
    drawn = np.empty(size, np.int64)
    left = 1.0
    for i in range(size):
        target = left * uniform(state)
        total = 0.0
        for j in range(shares.size):
            if shares[j] > 0:
                drawn[i] = j
                total += shares[j]
                if target <= total:
                    break
        left -= shares[drawn[i]]
        shares[drawn[i]] = 0
    return drawn


@kernel
def _by_aliases(state: State, shares: FloatArray, size: int) -> IntArray:
    """Draw by Walker's alias method (Ripley 1987, Stochastic Simulation, algorithm 3.13B)."""
    n = shares.size
    heights = shares * n
    # Short columns queue from the front and tall ones from the back, so that a tall one that
    # has given enough away joins the short ones by a move of the border.
    queue = np.empty(n, np.int64)
    n_short, border = 0, n
    for i in range(n):
        if heights[i] < 1:
            queue[n_short] = i
            n_short += 1
        else:
            border -= 1
            queue[border] = i
    aliases = np.arange(n)
    for i in range(n - 1):
        if n_short == 0 or border == n:
            break
        short, tall = queue[i], queue[border]
        aliases[short] = tall
        heights[tall] += heights[short] - 1
        border += heights[tall] < 1
    drawn = np.empty(size, np.int64)
    mask = index_mask(n)
    for i in range(size):
        column = index(state, n, mask)
        drawn[i] = column if uniform(state) < heights[column] else aliases[column]
    return drawn
