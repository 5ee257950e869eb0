"""What turns a table into predictions: a preprocessor and a learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.estimator import FittedEstimator, FittedQuantilePair
from rconformal._learners.protocol import Fitted, FittedQuantiles
from rconformal._learners.table import Table
from rconformal.rtemis.hyperparameters.base import Hyperparameters
from rconformal.rtemis.preprocessing.preprocessor import Preprocessor


@dataclass(frozen=True, eq=False)
class Fit:
    """A learner, the settings that it ran with, and the preprocessor before it."""

    hyperparameters: Hyperparameters
    preprocessor: Preprocessor | None
    learner: Fitted

    def predict(self, features: Table) -> FloatArray:
        """Answer as `Fitted.predict` does, with NaN for rows that the learner cannot take."""
        features = self.prepared(features)
        if self.learner.predicts_missing or not features.has_missing:
            return self.learner.predict(features)
        complete = np.flatnonzero(~features.incomplete_rows())
        known = self.learner.predict(features.take(complete))
        predicted = np.full((len(features), *known.shape[1:]), np.nan)
        predicted[complete] = known
        return predicted

    def prepared(self, features: Table) -> Table:
        """Return what the learner sees."""
        return features if self.preprocessor is None else self.preprocessor.apply(features)

    @property
    def quantile_learner(self) -> FittedQuantiles | None:
        learner = self.learner
        return learner if isinstance(learner, FittedQuantiles) and learner.has_quantiles else None

    @property
    def model(self) -> Any:
        """The learner, or the estimator inside it."""
        if isinstance(self.learner, FittedQuantilePair):
            return self.learner.lower.estimator, self.learner.upper.estimator
        return self.learner.estimator if isinstance(self.learner, FittedEstimator) else self.learner
