"""What calibration rows and predictions must satisfy for the guarantee to hold."""

import math

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.conformal.ranks import conformal_rank
from rconformal._errors import DataValueError, InputValueError, RtemisMissingData
from rconformal._learners.table import Table
from rconformal.rtemis.conformal_prediction.configs import Score
from rconformal.rtemis.models.base import Model


def resolved_score(requested: Score | None, model: Model) -> Score:
    """Return the score that applies to this model."""
    allowed: tuple[Score, ...] = ("APS", "LAC") if model.classes else ("absolute",)
    if requested is not None and requested not in allowed:
        raise InputValueError(
            f"`score={requested!r}` does not apply to a {model.type.lower()}. Use "
            f"{' or '.join(map(repr, allowed))}, or leave it unset."
        )
    return requested or allowed[0]


def require_enough(n_scores: int, alpha: float) -> None:
    """Refuse too few scores, for which only the unbounded region would be valid."""
    if conformal_rank(n_scores, alpha) > n_scores:
        needed = max(math.ceil(min(1 / alpha, 1e18)) - 1, n_scores + 1)
        raise InputValueError(
            f"`alpha={alpha}` needs at least {needed} calibration rows for a bounded region, and "
            f"there are {n_scores}. Calibrate on more rows, or raise `alpha`."
        )


def finite(predicted: FloatArray, subject: str, features: Table | None = None) -> FloatArray:
    """Return the predictions, or refuse rows that have none or an infinite one."""
    if np.isfinite(predicted).all():
        return predicted
    rows = np.flatnonzero(~np.isfinite(predicted.reshape(len(predicted), -1)).all(axis=1))
    where = f"{len(rows)} of the {len(predicted)} rows of {subject}, first at position {rows[0]}"
    if features is None and np.isnan(predicted).any():
        cause = "missing predictor values"
    elif features is not None and (refused := features.take(rows)).has_missing:
        cause = f"the missing values in {refused.incomplete_columns()}"
    else:
        raise DataValueError(f"The prediction is not finite for {where}. Look for infinite values.")
    raise RtemisMissingData(
        f"The model cannot predict through {cause}, in {where}. Drop those rows, or train with "
        "`preprocessor_config=setup_SupervisedPreprocessor(impute=True)`."
    )


def require_outcomes(outcome: FloatArray, model: Model, subject: str) -> None:
    """Refuse rows without an outcome. A missing label is, as in R, an unknown one."""
    if (missing := np.isnan(outcome)).any():
        raise (DataValueError if model.classes else RtemisMissingData)(
            f"The outcome is missing in {missing.sum()} of the {len(outcome)} rows of {subject}, "
            f"first at position {missing.argmax()}. Drop those rows."
        )
