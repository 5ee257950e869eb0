"""The order statistic that every conformal method turns on."""

import math

import numpy as np

from rconformal._arrays import FloatArray


def conformal_rank(n_scores: int, alpha: float) -> int:
    """Return the rank, from 1, of the score that gives coverage ``1 - alpha``.

    >>> conformal_rank(19, 0.1)
    18
    """
    # No epsilon and no fractions: R's doubles round up once more at n = 8, alpha = 1/3.
    return math.ceil((n_scores + 1) * (1 - alpha))


def order_statistic(scores: FloatArray, rank: int) -> float:
    """Return the ``rank``-th smallest score.

    >>> order_statistic(np.array([3.0, np.inf, 1.0]), 2)
    3.0
    """
    return float(np.partition(scores, rank - 1)[rank - 1])
