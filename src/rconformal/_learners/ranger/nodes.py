"""The nodes of many trees, as flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import BoolArray, FloatArray


class Nodes(NamedTuple):
    """Trees as kernels take them.

    Attributes
    ----------
    roots
        The first node of each tree.
    children
        A node's left child, which the right child follows. For leaf number i, ``~i``.
    columns, thresholds
        A value above the threshold goes right. A level counts as its position, from 0.
    missing_right
        Whether a missing value goes right.
    """

    roots: NDArray[np.int32]
    children: NDArray[np.int32]
    columns: NDArray[np.uint32]
    thresholds: FloatArray
    missing_right: BoolArray


def join_nodes(parts: Sequence[Nodes]) -> Nodes:
    """Put groups of trees one after the other, and renumber their nodes and leaves."""
    shifted = []
    n_nodes = n_leaves = 0
    for part in parts:
        is_leaf = part.children < 0
        children = part.children + np.where(is_leaf, np.int32(-n_leaves), np.int32(n_nodes))
        shifted.append(part._replace(roots=part.roots + n_nodes, children=children))
        n_nodes += len(is_leaf)
        n_leaves += int(np.count_nonzero(is_leaf))
    return Nodes(*map(np.concatenate, zip(*shifted, strict=True)))


def kept_classes(leaf_values: FloatArray) -> FloatArray:
    """Keep of two classes' shares only those of the positive one, which is all that R reports."""
    return leaf_values[:, 1:].copy() if leaf_values.shape[1] == 2 else leaf_values
