"""R's random functions, on the shared stream."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal.r.arguments import flag, whole_number
from rconformal.r.stream import LARGEST_SEED, global_stream
from rconformal.r.values import as_factor, as_frame, as_numbers, as_vector

_LARGEST_POPULATION = 4.5e15
_LARGEST_DOUBLE = np.finfo(np.float64).max


def set_seed(seed: int) -> None:
    """Seed the shared stream. Mirrors R's ``set.seed`` with its default generators.

    NumPy's own generators are not touched.

    Examples
    --------
    >>> set_seed(1)
    >>> sample(5)
    array([1, 4, 3, 5, 2])
    """
    global_stream().reseed(whole_number("seed", seed, -LARGEST_SEED, LARGEST_SEED))


def runif(n: int, min: Any = 0, max: Any = 1) -> FloatArray:
    """Draw ``n`` uniforms. Mirrors R's ``runif``; vectors of limits are recycled.

    Examples
    --------
    >>> set_seed(1)
    >>> runif(2)
    array([0.26550866, 0.3721239 ])
    """
    size = _count(n)
    low, high = _parameter("min", min, size), _parameter("max", max, size)
    if np.any(high < low):
        raise ValueError(f"`min` must not exceed `max`; got {min} and {max}.")
    return _scaled(global_stream().uniforms, size, low, high - low)


def rnorm(n: int, mean: Any = 0, sd: Any = 1) -> FloatArray:
    """Draw ``n`` normals. Mirrors R's ``rnorm``; vectors of parameters are recycled.

    Examples
    --------
    >>> set_seed(1)
    >>> rnorm(2)
    array([-0.62645381,  0.18364332])
    """
    from rconformal.r.normal import normals

    size = _count(n)
    centre, spread = _parameter("mean", mean, size), _parameter("sd", sd, size)
    if np.any(spread < 0):
        raise ValueError(f"`sd` must not be negative; got {sd}.")
    return _scaled(partial(normals, global_stream().state), size, centre, spread)


def sample(x: Any, size: int | None = None, replace: bool = False, prob: Any = None) -> Any:
    """Draw from the values of ``x``. Mirrors R's ``sample``.

    Parameters
    ----------
    x
        A vector, or one number n for the values 1 to n: subtract 1 to use them as positions. A
        list that holds one number is that number, as in R. Of a frame, columns are drawn.
    size
        The number of draws; by default as many as there are values.
    replace
        Whether a value may be drawn again.
    prob
        A weight for each value.

    Examples
    --------
    >>> set_seed(1)
    >>> sample(["a", "b", "c"], 5, replace=True)
    array(['a', 'c', 'a', 'b', 'a'], dtype=object)
    """
    if (frame := as_frame(x)) is not None:
        return frame.iloc[:, _positions(frame.shape[1], size, replace, prob)]
    if (categories := as_factor(x)) is not None:
        return categories[_positions(len(categories), size, replace, prob)]
    values = as_vector(x)
    if values is None:
        raise TypeError(f"`x` must be a vector or a number; got a {type(x).__name__}.")
    if values.size == 1 and values.dtype.kind in "fi" and 1 <= values[0] < np.inf:
        n = whole_number("x", values[0], 1, _LARGEST_POPULATION)
        return _positions(n, size, replace, prob) + 1
    return values[_positions(values.size, size, replace, prob)]


def _positions(n: int, size: int | None, replace: bool, prob: object) -> IntArray:
    count = n if size is None else whole_number("size", size, 0)
    if not flag("replace", replace) and count > n:
        raise ValueError(f"`size` must be at most {n} unless `replace=True`; got {size}.")
    if prob is None:
        return global_stream().positions(n, count, replace=replace)
    from rconformal.r.weighted import weighted_positions

    weights = as_numbers(prob)
    if (
        weights is None
        or weights.size != n
        or not np.all((weights >= 0) & (weights <= _LARGEST_DOUBLE / max(n, 1)))
    ):
        raise ValueError(f"`prob` must be {n} numbers from 0 up, with a finite sum; got {prob!r}.")
    needed, positive = max(1, 0 if replace else count), np.count_nonzero(weights)
    if positive < needed:
        raise ValueError(f"`prob` must have {needed} or more positive weights; it has {positive}.")
    return weighted_positions(global_stream().state, weights, count, bool(replace))


def _count(n: object) -> int:
    """Read the number of draws, for which R takes a vector's length too."""
    vector = as_vector(n)
    if vector is not None and vector.size != 1:
        return vector.size
    return whole_number("n", n if vector is None else vector[0], 0)


def _parameter(name: str, value: object, size: int) -> FloatArray:
    numbers = as_numbers(value)
    if numbers is None or not numbers.size or not np.isfinite(numbers).all():
        raise ValueError(f"`{name}` must be one or more finite numbers; got {value!r}.")
    return numbers if numbers.size == 1 else np.resize(numbers, size)


def _scaled(
    draw: Callable[[int], FloatArray], size: int, start: FloatArray, spread: FloatArray
) -> FloatArray:
    """Return ``start + spread * draws``. Where the spread is 0, R draws nothing."""
    if spread.all():
        drawn = draw(size)
    else:
        drawn = np.zeros(size)
        varying = np.broadcast_to(spread != 0, size)
        drawn[varying] = draw(int(varying.sum()))
    drawn *= spread
    drawn += start
    return drawn
