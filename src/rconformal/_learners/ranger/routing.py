"""Send rows down trees."""

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray
from rconformal._jit import kernel
from rconformal._learners.ranger.nodes import Nodes

Leaves = NDArray[np.int32]

# So many walks advance together, even for a single row.
_WALKS = 1024


@kernel
def find_leaves(nodes: Nodes, features: FloatArray, start: int, stop: int) -> Leaves:
    """Return the leaf of each tree (down) for the rows from ``start`` to ``stop`` (across).

    ``features`` is p x n. Many walks take one step each in turn, and finished ones drop out. No
    step then waits for the one before it, and none has a branch to mispredict.
    """
    roots, children, columns, thresholds, missing_right = nodes
    n_rows = stop - start
    leaves = np.empty(roots.size * n_rows, np.int32)
    n_together = max(1, _WALKS // n_rows)
    walks = np.empty((n_together * n_rows, 3), np.uint32)
    for first in range(0, roots.size, n_together):
        n_walks = np.uint64(0)
        for tree in range(first, min(first + n_together, roots.size)):
            for i in range(n_rows):
                walks[n_walks, 0] = roots[tree]
                walks[n_walks, 1] = start + i
                walks[n_walks, 2] = tree * n_rows + i
                n_walks += np.uint64(1)
        while n_walks:
            n_open = np.uint64(0)
            for walk in range(n_walks):
                node, row, slot = walks[walk, 0], walks[walk, 1], walks[walk, 2]
                child, value = children[node], features[columns[node], row]
                right = value > thresholds[node]
                if np.isnan(value):
                    right = missing_right[node]
                leaves[slot] = ~child
                walks[n_open, 0], walks[n_open, 1], walks[n_open, 2] = child + right, row, slot
                n_open += np.uint64(child >= 0)
            n_walks = n_open
    return leaves.reshape((roots.size, n_rows))


@kernel
def average_leaves(leaves: Leaves, values: FloatArray) -> FloatArray:
    """Average each row's leaf values, adding the trees in their order as ranger does."""
    n_trees, n_rows = leaves.shape
    means = np.zeros((n_rows, values.shape[1]))
    for tree in range(n_trees):
        for row in range(n_rows):
            leaf = np.uint32(leaves[tree, row])
            if values.shape[1] == 1:
                means[row, 0] += values[leaf, 0]
            else:
                for label in range(values.shape[1]):
                    means[row, label] += values[leaf, label]
    for row in range(n_rows):
        for label in range(values.shape[1]):
            means[row, label] /= n_trees
    return means
