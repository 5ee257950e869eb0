"""What two implementations must agree on before their times are compared."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rconformal._arrays import FloatArray


def largest_gap(ours: FloatArray, theirs: FloatArray) -> float:
    """Return the largest absolute difference."""
    return float(np.abs(ours - theirs).max()) if ours.size == theirs.size else np.inf


def mean_gap(ours: FloatArray, theirs: FloatArray) -> float:
    """Return the mean absolute difference."""
    return float(np.abs(ours - theirs).mean()) if ours.size == theirs.size else np.inf


def overshoot(bounds: FloatArray, theirs: FloatArray) -> float:
    """Return how far any value lies outside its bounds: all the lower, then all the upper."""
    return largest_gap(np.clip(theirs, *bounds.reshape(2, -1)), theirs)


@dataclass(frozen=True)
class Check:
    """Code that takes numbers from each side's ``result``, and how close they must be.

    ``theirs`` is in the peer's language, and is the same as ``ours`` if left out.
    """

    what: str
    ours: str
    theirs: str | None = None
    tolerance: float = 1e-9
    measure: Callable[[FloatArray, FloatArray], float] = largest_gap

    def distance(self, ours: ArrayLike, theirs: ArrayLike) -> float:
        """Return how far apart the answers are. A NaN in either makes it infinite."""
        distance = self.measure(np.asarray(ours, float).ravel(), np.asarray(theirs, float).ravel())
        return np.inf if np.isnan(distance) else distance
