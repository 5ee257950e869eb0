"""`exp` and `log` for kernels, accurate to rounding.

A loop that calls the C library's does not vectorise, and a logistic path would spend most of its
time there.
"""

import math

import numpy as np

from rconformal._jit import inlined

_LARGEST_EXPONENT = 250.0
_LOG_2 = math.log(2)
_FRACTION_BITS = 52
_BIAS = 1023
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_ATANH_SERIES = tuple(1 / power for power in range(19, 0, -2))


@inlined
def capped_exp(x: float) -> float:
    """Return ``exp(x)``, with ``x`` held between -250 and 250 as glmnet holds a link."""
    x = min(max(x, -_LARGEST_EXPONENT), _LARGEST_EXPONENT)
    doublings = np.rint(x * (1 / _LOG_2))
    rest, total = x - doublings * _LOG_2, 0.0
    for coefficient in _EXP_SERIES:
        total = total * rest + coefficient
    power_of_two = np.int64((np.int32(doublings) + _BIAS) << _FRACTION_BITS).view(np.float64)
    return total * float(power_of_two)


@inlined
def log(x: float) -> float:
    """Return the logarithm of a positive number that is neither subnormal nor infinite."""
    bits = np.float64(x).view(np.int64)
    doublings = (bits - _ROOT_HALF_BITS) >> _FRACTION_BITS
    rest = float(np.int64(bits - (doublings << _FRACTION_BITS)).view(np.float64))
    ratio, total = (rest - 1) / (rest + 1), 0.0
    for coefficient in _ATANH_SERIES:
        total = total * (ratio * ratio) + coefficient
    return 2 * ratio * total + float(np.int32(doublings)) * _LOG_2
