"""Checks of the single-valued arguments of base R's functions."""

import math
from numbers import Real

import numpy as np


def whole_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Return a number between the limits, cut to a whole one as R does."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"`{name}` must be one number; got {value!r}.")
    if not (math.isfinite(value) and low <= float(value) <= high):
        raise ValueError(f"`{name}` must be a finite number in [{low}, {high}]; got {value}.")
    return math.trunc(float(value))


def flag(name: str, value: object) -> bool:
    """Return True or False, and refuse anything else."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"`{name}` must be True or False; got {value!r}.")
    return bool(value)
