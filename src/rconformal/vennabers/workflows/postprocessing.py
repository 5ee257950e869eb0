"""Models trained on the rows B, whose output goes through a map trained on the rows P."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray
from rconformal.vennabers.workflows import outputs
from rconformal.vennabers.workflows.failures import located
from rconformal.vennabers.workflows.outcomes import Levels
from rconformal.vennabers.workflows.output_maps import FITTERS, Map
from rconformal.vennabers.workflows.plans import Plan
from rconformal.vennabers.workflows.samples import Sample
from rconformal.vennabers.workflows.searches import Trainer
from rconformal.vennabers.workflows.stage_options import Postprocessing


@dataclass(frozen=True, eq=False)
class PostprocessedModel:
    """The mean of one or more mapped models. ``models`` and ``maps`` are by inner fold."""

    models: dict[str, Any]
    maps: dict[str, Map]
    input: str
    levels: Levels | None

    @classmethod
    def train(
        cls, trainer: Trainer, sample: Sample, plan: Plan, options: Postprocessing
    ) -> tuple[Self, dict[str, Any]]:
        """Return the model, and the search that ran on each B."""
        fitted, searches = cls({}, {}, options.input, sample.levels), {}
        for inner_fold, split in plan.items():
            base, post = sample.take(split.analysis), sample.take(split.assessment)
            with located(inner_fold):
                fitted.models[inner_fold], searches[inner_fold] = trainer.train(base)
                inputs = fitted._inputs(inner_fold, post.predictors())
                fitted.maps[inner_fold] = FITTERS[options.method](inputs, post.truth.astype(float))
        return fitted, searches

    @property
    def classes_(self) -> NDArray[Any] | None:
        """The labels of the columns of `predict_proba`, in level order."""
        return None if self.levels is None else self.levels.labels

    def predict(self, X: Any) -> NDArray[Any]:
        mean = self._mean(X)
        return mean if self.levels is None else self.levels.labels[mean.argmax(axis=1)]

    def predict_proba(self, X: Any) -> FloatArray:
        return self._mean(X)

    def _mean(self, X: Any) -> FloatArray:
        mapped = []
        for inner_fold, fitted_map in self.maps.items():
            with located(inner_fold):
                mapped.append(fitted_map.apply(self._inputs(inner_fold, X)))
        return np.asarray(sum(mapped)) / len(mapped)

    def _inputs(self, inner_fold: str, X: Any) -> FloatArray:
        model = self.models[inner_fold]
        if self.levels is None:
            return outputs.numbers(model, X)
        if self.input == "glm_link":
            return outputs.log_odds(model, X, self.levels)
        return outputs.probabilities(model, X, self.levels).T
