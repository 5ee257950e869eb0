"""Predictors as ranks, so that no tree has to sort."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray


class RankedColumns(NamedTuple):
    """Each value's position among the distinct values of its column. Kernels take it whole.

    Attributes
    ----------
    ranks
        p x n. Missing values share one rank, the last of their column.
    distinct
        The distinct values of each column, ascending, one column after the other.
    starts
        Where each column begins in ``distinct``, and where the last one ends.
    """

    ranks: NDArray[np.uint32]
    distinct: FloatArray
    starts: IntArray


def rank_columns(values: FloatArray) -> RankedColumns:
    """Rank each column of an n x p matrix.

    >>> ranked = rank_columns(np.array([[7.0], [np.nan], [2.0], [7.0], [np.nan]]))
    >>> ranked.ranks, ranked.distinct
    (array([[1, 2, 0, 1, 2]], dtype=uint32), array([ 2.,  7., nan]))
    """
    order = np.argsort(values.T, axis=1)
    ascending = np.take_along_axis(values.T, order, axis=1)
    is_new = np.ones(order.shape, np.bool_)
    is_new[:, 1:] = (ascending[:, 1:] != ascending[:, :-1]) & ~np.isnan(ascending[:, :-1])
    ranks = np.empty(order.shape, np.uint32)
    np.put_along_axis(ranks, order, is_new.cumsum(axis=1, dtype=np.uint32) - 1, axis=1)
    starts = np.concatenate([[0], is_new.sum(axis=1).cumsum()])
    return RankedColumns(ranks, ascending[is_new], starts)
