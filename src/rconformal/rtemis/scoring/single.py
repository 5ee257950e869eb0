"""The metrics of one model on one sample."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, IntArray, read_only
from rconformal.r.values import matrix
from rconformal.rtemis.printing import class_line, dd_sci, format_list
from rconformal.rtemis.scoring.formulas import class_scores, confusion_counts, overall_scores
from rconformal.rtemis.scoring.layout import (
    confusion_table,
    heading,
    metric_table,
    positive_class_lines,
)

DECIMALS = 3
# R leaves incomplete rows out of the other metrics.
_NEED_EVERY_ROW = ("rsq", "auc", "brier_score")


@dataclass(frozen=True, eq=False, repr=False)
class Confusion:
    """What the metrics of a classifier share: its counts of true against predicted classes.

    Attributes
    ----------
    classes
        The rows and columns of ``counts``. Of two classes, the positive one comes first.
    """

    classes: tuple[str, ...]
    counts: IntArray

    @property
    def confusion_matrix(self) -> pd.DataFrame:
        """True classes in rows, predicted ones in columns."""
        table = matrix(self.counts.copy(), self.classes, pd.Index(self.classes))
        return table.rename_axis(index="Reference", columns="Predicted")

    @property
    def confusion_long(self) -> pd.DataFrame:
        """The same counts, one cell to a row."""
        size = len(self.classes)
        reference, predicted = np.tile(self.classes, size), np.repeat(self.classes, size)
        return pd.DataFrame(
            {"reference": reference, "predicted": predicted, "n": self.counts.flatten("F")}
        )

    def _confusion_lines(self, pad: int) -> list[str]:
        return confusion_table(self.classes, self.counts.astype(str).tolist(), pad)


@dataclass(frozen=True, eq=False, repr=False)
class Metrics(ABC):
    """What both kinds of metrics share. ``x["mse"]`` and ``x.mse`` read one overall metric.

    Attributes
    ----------
    sample
        "Training", "Validation" or "Test", after "Calibrated " if the model is.
    scores
        The overall metrics by name.
    """

    sample: str
    scores: dict[str, float]

    def __getitem__(self, name: str) -> Any:
        return self.scores[name] if name in self.scores else getattr(self, name)

    def __getattr__(self, name: str) -> float:
        try:
            return float(self.__dict__["scores"][name])
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no metric {name!r}.") from None

    def __repr__(self) -> str:
        return self.block(0)

    def to_json(self) -> dict[str, Any]:
        return {"sample": self.sample, "metrics": [dict(self.scores)]}

    @abstractmethod
    def block(self, pad: int) -> str:
        """Return the printout, indented as R does it."""


@dataclass(frozen=True, eq=False, repr=False)
class RegressionMetrics(Metrics):
    """MAE, MSE, RMSE and R². Mirrors rtemis's ``RegressionMetrics``."""

    @property
    def metrics(self) -> pd.DataFrame:
        """The metrics as a frame of one row."""
        return pd.DataFrame([self.scores])

    def block(self, pad: int) -> str:
        title = class_line(f"{self.sample} Regression Metrics", pad)
        listed = {heading(name): value for name, value in self.scores.items()}
        return f"{title}\n{format_list(listed, pad)}"


@dataclass(frozen=True, eq=False, repr=False)
class ClassificationMetrics(Metrics, Confusion):
    """Overall and per-class metrics. Mirrors rtemis's ``ClassificationMetrics``."""

    @property
    def overall(self) -> pd.DataFrame:
        """The overall metrics as a frame of one row."""
        return pd.DataFrame([self.scores])

    @property
    def positive_class(self) -> str | None:
        """The positive one of two classes; None if there are more."""
        return self.classes[0] if len(self.classes) == 2 else None

    @property
    def metrics(self) -> dict[str, pd.DataFrame | str | None]:
        """``overall``, ``class`` (one row for each class) and ``positive_class``."""
        by_class = pd.DataFrame({"level": self.classes, **class_scores(self.counts)})
        return {"overall": self.overall, "class": by_class, "positive_class": self.positive_class}

    def to_json(self) -> dict[str, Any]:
        metrics = {
            name: value.to_dict("records") if isinstance(value, pd.DataFrame) else value
            for name, value in self.metrics.items()
        }
        confusion = self.confusion_long.to_dict("records")
        return {"sample": self.sample, "confusion_long": confusion, "metrics": metrics}

    def __getitem__(self, name: str) -> Any:
        return self.metrics[name] if name == "class" else super().__getitem__(name)

    def block(self, pad: int) -> str:
        overall = {name: [dd_sci(value, DECIMALS)] for name, value in self.scores.items()}
        lines = [
            class_line(f"{self.sample} Classification Metrics", pad),
            *self._confusion_lines(pad),
            "",
            *metric_table(["overall"], overall, pad),
        ]
        if self.positive_class is not None:
            return "\n".join(lines + positive_class_lines(self.positive_class))
        by_class = {
            name: [dd_sci(value, DECIMALS) for value in values]
            for name, values in class_scores(self.counts).items()
        }
        return "\n".join(lines + metric_table(self.classes, by_class, pad))


def score(
    outcome: FloatArray | IntArray, predictions: FloatArray, classes: Sequence[str], sample: str
) -> RegressionMetrics | ClassificationMetrics:
    """Score predictions, given as for `overall_scores`. A regression has no ``classes``.

    >>> score(np.array([1.0, 2, 3]), np.array([1.0, 2, 6]), (), "Test")
    <Test Regression Metrics>
     MAE: 1.00
     MSE: 3.00
    RMSE: 1.73
      R²: -3.50
    """
    gaps = np.isnan(outcome) | np.isnan(predictions).any(axis=tuple(range(1, predictions.ndim)))
    outcome, predictions = outcome[~gaps], predictions[~gaps]
    scores = overall_scores(outcome, predictions, len(classes))
    if gaps.any():
        scores |= {name: np.nan for name in _NEED_EVERY_ROW if name in scores}
    if not classes:
        return RegressionMetrics(sample, scores)
    return ClassificationMetrics(
        sample=sample,
        scores=scores,
        classes=tuple(classes[::-1] if len(classes) == 2 else classes),
        counts=read_only(confusion_counts(outcome, predictions, len(classes))),
    )
