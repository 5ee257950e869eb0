"""R's ``sum`` and ``mean``, which add in extended precision.

The last bit decides ties: between a tree's splits, between tuning candidates, and in the rounding
of a printed figure. Where ``numpy.longdouble`` is a plain double, so is R's own sum.
"""

import numpy as np

from rconformal._arrays import FloatArray


def extended_sum(values: FloatArray) -> float:
    """Add up a vector, and round once.

    >>> extended_sum(np.array([1.5, 2.5]))
    4.0
    """
    return float(values.sum(dtype=np.longdouble))


def extended_mean(values: FloatArray) -> float:
    """Average a vector, and round once. The mean of nothing is NaN.

    >>> extended_mean(np.array([1.5, 2.5]))
    2.0
    """
    return float(values.sum(dtype=np.longdouble) / values.size) if values.size else np.nan
