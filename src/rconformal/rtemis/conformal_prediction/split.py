"""The predictors of a single model, which compare each new row with one threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.conformal.ranks import order_statistic
from rconformal._errors import DataValueError, UnsupportedInputError
from rconformal._learners.protocol import FittedQuantiles
from rconformal._learners.table import Table
from rconformal.rtemis.conformal_prediction.checks import finite
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor, Draw
from rconformal.rtemis.conformal_prediction.regions import PredictionInterval, PredictionSet
from rconformal.rtemis.conformal_prediction.scoring import all_classes
from rconformal.rtemis.models.single import Supervised


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ThresholdPredictor(ConformalPredictor):
    """A predictor whose threshold ``q`` is the score of rank `rank`."""

    model: Supervised

    @cached_property
    def q(self) -> float:
        return order_statistic(self.scores, self.rank)


class SplitIntervalPredictor(ThresholdPredictor):
    """The prediction, less and plus ``q``."""

    region_class = PredictionInterval

    def region_fields(self, features: Table, draw: Draw) -> dict[str, Any]:
        predicted = finite(self.model.evaluate(features), "`newdata`", features)
        return {"predicted": predicted, "lower": predicted - self.q, "upper": predicted + self.q}


class SplitSetPredictor(ThresholdPredictor):
    """The labels whose score is at most ``q``."""

    region_class = PredictionSet

    def region_fields(self, features: Table, draw: Draw) -> dict[str, Any]:
        from rconformal._core.conformal.set_scores import label_scores

        probabilities = all_classes(finite(self.model.evaluate(features), "`newdata`", features))
        mask = label_scores(probabilities, draw()) <= self.q
        return {"levels": self.model.classes, "mask": mask, "probabilities": probabilities}


class CQRPredictor(ThresholdPredictor):
    """The model's band of quantiles, widened by ``q`` or, if that is negative, narrowed."""

    region_class = PredictionInterval

    def region_fields(self, features: Table, draw: Draw) -> dict[str, Any]:
        low, high = quantile_band(self.model, features, self.config.alpha, "`newdata`").T
        lower, upper = low - self.q, high + self.q
        if crossed := np.count_nonzero(upper < lower):
            raise DataValueError(
                f"In {crossed} of {len(lower)} rows the adjustment, {self.q:.4g} at each end, "
                "takes more than the model's band has, so the bounds would cross. Refit the "
                "quantile model, or use `setup_SplitConformal()`."
            )
        return {"predicted": low / 2 + high / 2, "lower": lower, "upper": upper}


def quantile_band(model: Supervised, features: Table, alpha: float, subject: str) -> FloatArray:
    """Return the n x 2 quantiles at ``alpha / 2`` and ``1 - alpha / 2``."""
    levels = alpha / 2, 1 - alpha / 2
    band = require_quantiles(model).quantiles(model.fit.prepared(features), levels)
    return finite(band, subject, features)


def require_quantiles(model: Supervised) -> FittedQuantiles:
    """Return the model's learner, if it predicts quantiles."""
    learner = model.fit.quantile_learner
    if learner is None:
        raise UnsupportedInputError(
            f"CQR needs quantiles, and this {model.algorithm} model gives none. Train with "
            "`setup_Ranger(quantreg=True)`, pass a fitted `(lower, upper)` pair of quantile "
            "regressors, or use `setup_SplitConformal()`."
        )
    return learner
