"""The predictors of a resampled model, which compare each new row with every held-out score."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._core.conformal.folds import count_below, cv_plus_bounds, sorted_within_folds
from rconformal._core.conformal.set_scores import label_scores
from rconformal._errors import DataValueError
from rconformal._learners.table import Table
from rconformal.rtemis.conformal_prediction.checks import finite
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor, Draw
from rconformal.rtemis.conformal_prediction.regions import PredictionInterval, PredictionSet
from rconformal.rtemis.conformal_prediction.scoring import all_classes
from rconformal.rtemis.models.resampled import SupervisedRes, fold_mean

# New rows go in blocks, so that the folds' predictions never hold more numbers than this.
_BLOCK_CELLS = 2**24


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FoldPredictor(ConformalPredictor):
    """A predictor whose scores are the held-out rows', fold after fold."""

    model: SupervisedRes

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.starts[-1] != self.n_calibration or not np.diff(self.starts).all():
            raise ValueError("The scores are not those of the folds' held-out rows.")

    @cached_property
    def starts(self) -> IntArray:
        """Where each fold's scores begin, and last their number."""
        return np.cumsum([0, *(len(fold.samples["test"]) for fold in self.model.models.values())])

    @cached_property
    def sorted_scores(self) -> FloatArray:
        return sorted_within_folds(self.scores, self.starts)


class CVPlusPredictor(FoldPredictor):
    """CV+ and jackknife+."""

    region_class = PredictionInterval

    def region_fields(self, features: Table, draw: Draw) -> dict[str, Any]:
        size, step = len(features), max(1, _BLOCK_CELLS // len(self.model.models))
        predicted, lower, upper = np.zeros((3, size))
        for start in range(0, size, step):
            rows = slice(start, start + step)
            block = features if size <= step else features.take(np.arange(size)[rows])
            stack = np.array(list(self.model.evaluate_folds(block)))
            predicted[rows] = fold_mean(stack)
            finite(predicted, "`newdata`", features)
            lower[rows], upper[rows] = cv_plus_bounds(
                stack, self.sorted_scores, self.starts, self.rank
            )
        if (upper < lower).any():
            raise DataValueError(
                f"With `alpha={self.config.alpha}` the CV+ bounds cross. Use an `alpha` below 0.5."
            )
        return {"predicted": predicted, "lower": lower, "upper": upper}


class CrossConformalPredictor(FoldPredictor):
    """The labels that fewer than `rank` held-out scores lie strictly below."""

    region_class = PredictionSet

    def region_fields(self, features: Table, draw: Draw) -> dict[str, Any]:
        below, probabilities = self.votes(features, draw)
        mask = below < self.rank
        return {"levels": self.model.classes, "mask": mask, "probabilities": probabilities}

    def votes(self, features: Table, draw: Draw) -> tuple[IntArray, FloatArray]:
        """Return, by row and label, the count of scores below it and the mean probability."""
        below = np.zeros((len(features), len(self.model.classes)), np.int64)
        total = np.zeros(below.shape)
        for fold, predicted in enumerate(self.model.evaluate_folds(features)):
            probabilities = all_classes(finite(predicted, "`newdata`", features))
            if fold == 0:
                uniforms = draw()
            scores = self.sorted_scores[self.starts[fold] : self.starts[fold + 1]]
            count_below(below, scores, label_scores(probabilities, uniforms))
            total += probabilities
        return below, total / len(self.model.models)
