"""Models fitted once."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rconformal._arrays import FloatArray
from rconformal._learners.table import Table
from rconformal.rtemis.execution.configs import ExecutionConfig
from rconformal.rtemis.hyperparameters.base import Hyperparameters
from rconformal.rtemis.models.base import Model, SampleName, by_sample
from rconformal.rtemis.models.fit import Fit
from rconformal.rtemis.models.sample import Sample, probability_matrix
from rconformal.rtemis.models.summary import Summary
from rconformal.rtemis.preprocessing.preprocessor import Preprocessor
from rconformal.rtemis.scoring.single import Metrics, score
from rconformal.rtemis.tuning.result import Tuner

SAMPLES: tuple[SampleName, ...] = ("training", "validation", "test")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Supervised(Model):
    """A model fitted once. Mirrors rtemis's class of the same name.

    ``y_*``, ``predicted_*`` and ``metrics_*`` exist for ``training``, ``validation`` and ``test``,
    and are None for rows that `train` was not given.
    """

    fit: Fit
    samples: dict[str, Sample]
    tuner: Tuner | None = None

    @property
    def algorithm(self) -> str:
        return self.fit.hyperparameters.algorithm

    @property
    def hyperparameters(self) -> Hyperparameters:
        """The settings that the fit ran with, after tuning."""
        return self.fit.hyperparameters

    @property
    def preprocessor(self) -> Preprocessor | None:
        """What preprocessing learned from the training rows, if there was any."""
        return self.fit.preprocessor

    @property
    def model(self) -> Any:
        """The fitted learner, or the fitted clone of a scikit-learn estimator."""
        return self.fit.model

    @property
    def xnames(self) -> list[str]:
        """The names of the predictors that the learner sees, after preprocessing."""
        return [column.name for column in (self.preprocessor or self.inputs).columns]

    def predict(
        self, newdata: Any, execution_config: ExecutionConfig | None = None, verbosity: int = 1
    ) -> Any:
        """Predict numbers or class probabilities. Mirrors rtemis's ``predict``.

        Parameters
        ----------
        newdata
            m rows of the training predictors, in their order and without the outcome.
        execution_config, verbosity
            Accepted as in R; they do not affect the result.

        Returns
        -------
        ndarray or DataFrame
            m numbers; an m x 1 frame of the positive class's probability; or an m x K frame. A row
            with a missing value that the learner cannot take gets NaN.
        """
        table, index = self.read_newdata(newdata)
        return self._presented(self.evaluate(table), index)

    def evaluate(self, features: Table) -> FloatArray:
        """Predict for predictors that `Inputs.read` has checked."""
        return self.calibrated(self.fit.predict(features))

    def calibrated(self, predicted: FloatArray) -> FloatArray:
        """Map the learner's predictions as `calibrate` has arranged; without it, not at all."""
        return predicted

    def summary(self) -> Summary:
        return Summary(
            type=self.type,
            algorithm=self.algorithm,
            preprocessing=self.preprocessor.config if self.preprocessor else None,
            tuning=self.tuner.description if self.tuner else None,
            metrics=[metrics for name in SAMPLES if (metrics := self._metrics(name))],
        )

    def _observed(self, name: SampleName) -> Any:
        return self.samples[name].observed(self.outcome_column) if name in self.samples else None

    def _predicted(self, name: SampleName) -> Any:
        sample = self.samples.get(name)
        return None if sample is None else sample.point_predictions(self.outcome_column)

    def _metrics(self, name: SampleName) -> Metrics | None:
        sample = self.samples.get(name)
        if sample is None:
            return None
        return score(sample.outcome, sample.predicted, self.classes, name.capitalize())

    y_training, y_validation, y_test = by_sample(_observed, *SAMPLES)
    predicted_training, predicted_validation, predicted_test = by_sample(_predicted, *SAMPLES)
    metrics_training, metrics_validation, metrics_test = by_sample(_metrics, *SAMPLES)


class Regression(Supervised):
    """A regression fitted once."""

    type = "Regression"


class Classification(Supervised):
    """A classifier fitted once. It adds ``predicted_prob_*``."""

    type = "Classification"
    binclasspos = 2

    def _probabilities(self, name: SampleName) -> pd.DataFrame | None:
        sample = self.samples.get(name)
        return None if sample is None else probability_matrix(sample.predicted, self.classes)

    predicted_prob_training, predicted_prob_validation, predicted_prob_test = by_sample(
        _probabilities, *SAMPLES
    )
