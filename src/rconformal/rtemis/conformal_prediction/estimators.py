"""A fitted scikit-learn estimator, or a pair of quantile regressors, as a single model."""

import copy
import math
from typing import Any

import numpy as np

from rconformal._errors import RtemisTypeError
from rconformal._learners.estimator import FittedEstimator, FittedQuantilePair, is_estimator
from rconformal._learners.protocol import Fitted
from rconformal._learners.table import Column
from rconformal.r.values import as_frame, label_texts
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.data.reading import require_source
from rconformal.rtemis.hyperparameters.estimator import EstimatorHyperparameters
from rconformal.rtemis.models.fit import Fit
from rconformal.rtemis.models.resampled import SupervisedRes
from rconformal.rtemis.models.single import Classification, Regression, Supervised


def as_model(x: Any, calibration: Any, *, kept: bool = False) -> Supervised | SupervisedRes:
    """Return a model of ours as it is, and wrap a fitted estimator.

    One that is ``kept`` is copied: a later `fit` must not change the model under its calibration.
    """
    if isinstance(x, Supervised | SupervisedRes):
        return x
    estimators = list(x) if isinstance(x, tuple | list) and len(x) == 2 else [x]
    if not all(map(is_estimator, estimators)):
        raise RtemisTypeError(
            "`x` must be a model from `train`, a fitted scikit-learn estimator, or a fitted "
            f"`(lower, upper)` pair of quantile regressors; got {type(x).__name__}."
        )
    from sklearn.base import is_classifier

    for estimator in estimators:
        _require_fitted(estimator)
    estimators = copy.deepcopy(estimators) if kept else estimators
    first = estimators[0]
    labels = np.asarray(first.classes_) if is_classifier(first) else np.empty(0)
    classes = tuple(label_texts(labels))
    learner: Fitted = FittedEstimator(first, classes)
    if len(estimators) == 2:
        if any(map(is_classifier, estimators)):
            raise RtemisTypeError("A pair in `x` must be two quantile regressors, not classifiers.")
        learner = FittedQuantilePair(*map(FittedEstimator, estimators))
    return (Classification if classes else Regression)(
        inputs=Inputs(tuple(map(Column, _predictor_names(first, calibration))), untouched=True),
        outcome_column=Column("y", "factor" if classes else "double", classes),
        fit=Fit(EstimatorHyperparameters.of(first, labels), None, learner),
        samples={},
    )


def _require_fitted(estimator: Any) -> None:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(estimator)
    except NotFittedError:
        raise RtemisTypeError(
            f"This {type(estimator).__name__} is not fitted. Call its `fit`, or pass it to `train` "
            "as `hyperparameters`."
        ) from None


def _predictor_names(estimator: Any, calibration: Any) -> list[str]:
    """Return the names that the estimator knows, else the calibration rows', else blanks."""
    paired = isinstance(calibration, tuple) and len(calibration) == 2
    frame = as_frame(calibration[0] if paired else calibration)
    names = []
    if frame is not None:
        names = label_texts(frame.columns if paired else frame.columns[:-1])
    elif paired:
        names = [""] * math.prod(require_source(calibration[0], "calibration").shape[1:])
    if hasattr(estimator, "feature_names_in_"):
        known = label_texts(estimator.feature_names_in_)
        # LightGBM reports each space in a name as an underscore.
        return names if [name.replace(" ", "_") for name in names] == known else known
    width = getattr(estimator, "n_features_in_", len(names))
    return names if len(names) == width else [""] * width
