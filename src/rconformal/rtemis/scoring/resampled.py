"""The metrics of a resampled model: each fold's, with their mean and spread."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rconformal._arrays import read_only
from rconformal.r.summaries import extended_mean
from rconformal.rtemis.printing import class_line, dd_sci, format_list
from rconformal.rtemis.scoring.layout import heading
from rconformal.rtemis.scoring.single import DECIMALS, ClassificationMetrics, Confusion, Metrics


@dataclass(frozen=True, eq=False, repr=False)
class MetricsRes:
    """What both kinds of resampled metrics share.

    Attributes
    ----------
    res_metrics
        The metrics of each fold, by its name.
    """

    kind: ClassVar[str]

    sample: str
    res_metrics: dict[str, Metrics]

    @property
    def mean_metrics(self) -> pd.DataFrame:
        """The mean of each overall metric over the folds, as a frame of one row."""
        return pd.DataFrame([{name: mean for name, (mean, _) in self.summary().items()}])

    @property
    def sd_metrics(self) -> pd.DataFrame:
        """The standard deviation (divisor n - 1) of each, as a frame of one row."""
        return pd.DataFrame([{name: sd for name, (_, sd) in self.summary().items()}])

    def summary(self) -> dict[str, tuple[float, float]]:
        """Return the mean and the standard deviation of each overall metric."""
        folds = [metrics.scores for metrics in self.res_metrics.values()]
        values = np.array([list(scores.values()) for scores in folds])
        with np.errstate(all="ignore"):
            # Shifting first keeps the spread of equal values at exactly 0, which prints as such.
            shifted = values - values[0]
            sd = np.sqrt(((shifted - shifted.mean(axis=0)) ** 2).sum(axis=0) / (len(folds) - 1))
            pairs = zip(map(extended_mean, values.T), sd.tolist(), strict=True)
        return dict(zip(folds[0], pairs, strict=True))

    def to_json(self) -> dict[str, Any]:
        return {
            "sample": self.sample,
            "res_metrics": {fold: each.to_json() for fold, each in self.res_metrics.items()},
            "mean_metrics": self.mean_metrics.to_dict("records"),
            "sd_metrics": self.sd_metrics.to_dict("records"),
        }

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __repr__(self) -> str:
        return self.block(0)

    def block(self, pad: int) -> str:
        """Return the printout, indented as R does it."""
        title = class_line(f"Resampled {self.kind} {self.sample} Metrics", pad)
        listed = {heading(name): text for name, text in self.summary_text(DECIMALS).items()}
        lines = [" " * pad + "Showing mean (sd) across resamples.", format_list(listed, pad)]
        return "\n".join([title, *self._opening_lines(pad), *lines])

    def _opening_lines(self, pad: int) -> list[str]:
        return []

    def summary_text(self, decimals: int) -> dict[str, str]:
        """Return each of those pairs as "mean (sd)"."""
        return {
            name: f"{dd_sci(mean, decimals)} ({dd_sci(sd, decimals)})"
            for name, (mean, sd) in self.summary().items()
        }


@dataclass(frozen=True, eq=False, repr=False)
class RegressionMetricsRes(MetricsRes):
    """Mirrors rtemis's ``RegressionMetricsRes``."""

    kind = "Regression"


@dataclass(frozen=True, eq=False, repr=False)
class ClassificationMetricsRes(MetricsRes, Confusion):
    """Mirrors rtemis's ``ClassificationMetricsRes``. The confusion matrix sums the folds'."""

    kind = "Classification"

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"confusion_long": self.confusion_long.to_dict("records")}

    def _opening_lines(self, pad: int) -> list[str]:
        caption = " " * pad + "Aggregate Confusion Matrix across resamples."
        return [caption, *self._confusion_lines(pad), ""]


def across_folds(
    folds: Mapping[str, Metrics], sample: str
) -> RegressionMetricsRes | ClassificationMetricsRes:
    """Gather the metrics of the folds, which are keyed by name."""
    classifiers = [fold for fold in folds.values() if isinstance(fold, ClassificationMetrics)]
    if not classifiers:
        return RegressionMetricsRes(sample, dict(folds))
    return ClassificationMetricsRes(
        sample=sample,
        res_metrics=dict(folds),
        classes=classifiers[0].classes,
        counts=read_only(np.sum([fold.counts for fold in classifiers], axis=0)),
    )
