"""Isotonic regression as R's step function. scikit-learn's interpolates, and would not match."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.protocol import Task
from rconformal._learners.table import Table


@dataclass(frozen=True, eq=False)
class FittedIsotonic:
    """A step takes the values above the previous end and up to its own; the last has no end."""

    predicts_missing: ClassVar[bool] = False

    ends: FloatArray
    heights: FloatArray

    def __post_init__(self) -> None:
        if self.heights.shape != (len(self.ends) + 1,):
            raise ValueError(f"{len(self.ends)} ends do not divide {len(self.heights)} steps.")

    @classmethod
    def fit(cls, task: Task) -> Self:
        from rconformal._core.isotonic import isotonic_fit, pool

        scores = task.features.values[:, 0]
        order = np.argsort(scores, kind="stable")
        knots, rows, totals = pool(scores[order], task.outcome[order])
        fitted = isotonic_fit(rows, totals)
        if task.n_classes:
            # A finite sample cannot show that an event is certain or impossible.
            margin = 1 / (2 * len(scores))
            fitted = fitted.clip(margin, 1 - margin)
        last = np.flatnonzero(fitted[1:] != fitted[:-1])
        return cls(knots[last], np.append(fitted[last], fitted[-1]))

    def predict(self, features: Table) -> FloatArray:
        return self.heights[self.ends.searchsorted(features.values[:, 0])]
