"""Binary classifiers whose probabilities pass through a second model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal._learners.table import Column, Table
from rconformal.rtemis.models.base import SampleName, by_sample
from rconformal.rtemis.models.resampled import (
    FOLD_SAMPLES,
    ClassificationRes,
    SupervisedRes,
    fold_mean,
)
from rconformal.rtemis.models.sample import Sample, probability_matrix
from rconformal.rtemis.models.single import SAMPLES, Classification, Supervised
from rconformal.rtemis.models.summary import Summary, long_name
from rconformal.rtemis.scoring.resampled import MetricsRes, across_folds
from rconformal.rtemis.scoring.single import Metrics, score

PROBABILITY = Column("predicted_probabilities")


def _as_table(probabilities: FloatArray) -> Table:
    return Table(probabilities[:, np.newaxis], (PROBABILITY,))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CalibratedClassification(Classification):
    """A classifier with the model that calibrates it. Made by `calibrate`.

    `predict` gives calibrated probabilities. The stored ``predicted_*``, ``predicted_prob_*`` and
    ``metrics_*`` stay the classifier's own, and each has a twin that ends in ``_calibrated``.

    Attributes
    ----------
    calibration_rows
        The labels and probabilities that ``calibration_model`` was fitted on, if they are known.
    """

    calibration_model: Supervised
    calibration_rows: Sample | None

    @property
    def calibrator(self) -> str:
        """The name of the learner that calibrates, such as ``"Isotonic"``."""
        return self.calibration_model.algorithm

    def calibrated(self, predicted: FloatArray) -> FloatArray:
        return self.calibration_model.evaluate(_as_table(predicted))

    def was_calibrated_on(self, raw: Sample) -> bool:
        """Tell whether these are the calibrator's (label, probability) pairs, in any order."""
        own = self.calibration_rows
        if own is None:
            # R's file keeps only what the calibrator made of its probabilities.
            own = self.calibration_model.samples["training"]
            raw = Sample(raw.outcome, self.calibrated(raw.predicted))
        if len(own) != len(raw):
            return False
        mine, theirs = (np.sort(each.predicted + 2 * each.outcome) for each in (own, raw))
        # Probabilities that went through a text file or another batch differ in their last digits.
        return bool(np.allclose(mine, theirs, rtol=0, atol=1e-12))

    def summary(self) -> Summary:
        after = [metrics for name in SAMPLES if (metrics := self._metrics_after(name))]
        plain = super().summary()
        return replace(plain, calibration=long_name(self.calibrator), calibrated_metrics=after)

    def _after(self, name: SampleName) -> Sample | None:
        raw = self.samples.get(name)
        return None if raw is None else Sample(raw.outcome, self.calibrated(raw.predicted))

    def _labels_after(self, name: SampleName) -> Any:
        sample = self._after(name)
        return None if sample is None else sample.point_predictions(self.outcome_column)

    def _probabilities_after(self, name: SampleName) -> pd.DataFrame | None:
        sample = self._after(name)
        return None if sample is None else probability_matrix(sample.predicted, self.classes)

    def _metrics_after(self, name: SampleName) -> Metrics | None:
        sample = self._after(name)
        title = f"Calibrated {name.capitalize()}"
        return (
            None if sample is None else score(sample.outcome, sample.predicted, self.classes, title)
        )

    predicted_training_calibrated, predicted_validation_calibrated, predicted_test_calibrated = (
        by_sample(_labels_after, *SAMPLES)
    )
    (
        predicted_prob_training_calibrated,
        predicted_prob_validation_calibrated,
        predicted_prob_test_calibrated,
    ) = by_sample(_probabilities_after, *SAMPLES)
    metrics_training_calibrated, metrics_validation_calibrated, metrics_test_calibrated = by_sample(
        _metrics_after, *SAMPLES
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CalibratedClassificationRes(ClassificationRes):
    """A resampled classifier with a resampled calibrator for each fold. Made by `calibrate`."""

    calibration_models: dict[str, SupervisedRes]

    @property
    def calibrator(self) -> str:
        """The name of the learner that calibrates, such as ``"Isotonic"``."""
        return self._first.algorithm

    def evaluate_folds(self, features: Table) -> Iterator[FloatArray]:
        for name, raw in zip(self.models, super().evaluate_folds(features), strict=True):
            inner = self.calibration_models[name].evaluate_folds(_as_table(raw))
            yield fold_mean(np.array(list(inner)))

    def summary(self) -> Summary:
        method = (
            f"{long_name(self.calibrator)} with {self._first.outer_resampler.config.description}"
        )
        after = [self._metrics_after(name) for name in FOLD_SAMPLES]
        return replace(super().summary(), calibration=method, calibrated_metrics=after)

    @property
    def _first(self) -> SupervisedRes:
        return next(iter(self.calibration_models.values()))

    def _labels_after(self, name: SampleName) -> dict[str, Any]:
        return {fold: each[f"predicted_{name}"] for fold, each in self.calibration_models.items()}

    def _probabilities_after(self, name: SampleName) -> dict[str, Any]:
        return {
            fold: each[f"predicted_prob_{name}"] for fold, each in self.calibration_models.items()
        }

    def _metrics_after(self, name: SampleName) -> MetricsRes:
        metrics = {
            f"{fold}.{inner}": model[f"metrics_{name}"]
            for fold, each in self.calibration_models.items()
            for inner, model in each.models.items()
        }
        return across_folds(metrics, name.capitalize())

    predicted_training_calibrated, predicted_test_calibrated = by_sample(
        _labels_after, *FOLD_SAMPLES
    )
    predicted_prob_training_calibrated, predicted_prob_test_calibrated = by_sample(
        _probabilities_after, *FOLD_SAMPLES
    )
    metrics_training_calibrated, metrics_test_calibrated = by_sample(_metrics_after, *FOLD_SAMPLES)
