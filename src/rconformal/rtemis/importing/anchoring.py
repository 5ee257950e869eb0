"""Ties between an imported linear model's probabilities and those that R stored.

With discrete predictors, a new row often has just the probability of a stored one, and that tie
decides whether a label enters a set, or on which step of a calibrator the row lands. Our sums and
contrasts differ from R's in their last bits, which would break it. Trees give R's very bits.
"""

from dataclasses import dataclass

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.table import Table
from rconformal.rtemis.models.fit import Fit

_INEXACT = ("GLM", "GLMNET")
# The rounding error allowed in the log-odds.
_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class AnchoredFit(Fit):
    """A fit that gives R's probability, from the ascending ``anchors``, where it finds the same."""

    anchors: FloatArray

    def __post_init__(self) -> None:
        if self.anchors.ndim != 1 or not self.anchors.size:
            raise ValueError(f"Anchors of shape {self.anchors.shape} are no list of numbers.")

    def predict(self, features: Table) -> FloatArray:
        ours = super().predict(features)
        places = self.anchors.searchsorted(ours)
        below, above = (self.anchors.take(each, mode="clip") for each in (places - 1, places))
        nearest = np.where(ours - below < above - ours, below, above)
        reach = _TOLERANCE * ours * (1 - ours) + 2 * np.spacing(nearest)
        return np.where(np.abs(nearest - ours) <= reach, nearest, ours)


def anchored(fit: Fit, probabilities: FloatArray) -> Fit:
    """Return a classifier's fit with R's ``probabilities`` among its anchors, if it needs any."""
    anchors = probabilities[(probabilities >= 0) & (probabilities <= 1)]
    if fit.hyperparameters.algorithm not in _INEXACT or not anchors.size:
        return fit
    anchors = np.union1d(anchors, fit.anchors if isinstance(fit, AnchoredFit) else ())
    return AnchoredFit(fit.hyperparameters, fit.preprocessor, fit.learner, anchors)
