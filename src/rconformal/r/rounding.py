"""R's `round`, which is neither NumPy's nor Python's.

Written by hand because its results become knots and printed figures that must equal R's.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal.r.values import as_frame, as_number_matrix, as_numbers, as_vector

_LARGEST_POWER = 308
_DOUBLE_DIGITS = 15
# Few enough values for the temporary arrays to stay in the cache.
_BLOCK = 8192


def round(x: Any, digits: float = 0) -> Any:
    """Round numbers to ``digits`` decimals.

    Mirrors R's ``round``: of the two candidates the nearer one, as measured in doubles, and the
    even one in a tie. The result has the form of ``x``; a list gives an array. Of a frame, the
    columns of doubles and integers are rounded.

    Examples
    --------
    >>> round([0.15, 0.25, 0.35, 0.45], 1)
    array([0.1, 0.2, 0.3, 0.4])
    >>> round(2.5)
    2.0
    """
    places = as_numbers(digits)
    if places is None or places.size != 1 or np.isnan(places[0]):
        raise TypeError(f"`digits` must be one number; got {digits!r}.")
    decimals = math.floor(min(max(places[0], -999), 999) + 0.5)
    frame = as_frame(x)
    if frame is not None:
        rounded = frame.copy()
        for position, (_, column) in enumerate(frame.items()):
            if as_numbers(column) is not None:
                rounded.isetitem(position, round(column, decimals))
        return rounded
    vector = as_vector(x)
    numbers = as_number_matrix(x) if vector is None else vector
    if numbers is None or numbers.dtype.kind not in "fi":
        raise TypeError(f"`x` must hold numbers only; got a {type(x).__name__} of something else.")
    result = round_doubles(numbers.astype(np.float64, copy=False), decimals)
    if numbers.dtype.kind == "i":
        result = numbers.copy() if decimals >= 0 else result.astype(np.int64)
    if isinstance(x, pd.Series):
        return pd.Series(result, x.index, name=x.name)
    return result.item() if np.isscalar(x) else result


def round_doubles(x: FloatArray, digits: int) -> FloatArray:
    """Return ``round(x, digits)`` as a new array, with no checks."""
    if digits == 0:
        return np.rint(x)
    if digits > _LARGEST_POWER + _DOUBLE_DIGITS:
        return x.copy()
    if digits < -_LARGEST_POWER:
        return np.where(np.isfinite(x), 0.0, x)
    cells = x.ravel()
    rounded = np.empty_like(cells)
    for start in range(0, cells.size, _BLOCK):
        rounded[start : start + _BLOCK] = _nearer_candidates(cells[start : start + _BLOCK], digits)
    return rounded.reshape(x.shape)


def _nearer_candidates(x: FloatArray, digits: int) -> FloatArray:
    scale = _power_of_ten(min(digits, _LARGEST_POWER))
    # A second factor, because 10^digits may be too large for a double.
    rest = _power_of_ten(max(digits - _LARGEST_POWER, 0))
    size = np.abs(x)
    with np.errstate(all="ignore"):
        scaled = size * scale * rest
        floor = np.floor(scaled)
        below, above = floor / scale / rest, np.ceil(scaled) / scale / rest
        down, up = size - below, above - size
        rounded = np.where(down < up, below, above)
        ties = np.nonzero(down == up)
        rounded[ties] = np.where(floor[ties] % 2 == 0, below[ties], above[ties])
    # From this size on a double has no figures beyond those asked for.
    exponent = math.floor((_DOUBLE_DIGITS - digits) / math.log10(2) - 0.5) + 1
    limit = math.ldexp(1, exponent) if exponent < 1024 else math.inf
    return np.where(size < limit, np.copysign(rounded, x), x)


def _power_of_ten(exponent: int) -> float:
    """Raise by repeated squaring, whose roundings are R's from 1e23 on."""
    power, square = 1.0, 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        if bit == "1":
            power *= square
        square *= square
    return power if exponent >= 0 else 1 / power
