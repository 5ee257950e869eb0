"""A scikit-learn estimator made of two plain functions."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from rconformal._arrays import FloatArray
from rconformal.r.values import is_single_precision, label_texts
from rconformal.vennabers.inputs import class_totals, number_table, number_vector
from rconformal.vennabers.workflows.outcomes import read_classes
from rconformal.vennabers.workflows.samples import count_rows

_ANSWER = "predict(state, new_data)"


def _classifies(adapter: Any) -> bool:
    return bool(adapter.mode == "classification")


class ModelAdapter(BaseEstimator):  # type: ignore[misc]
    """The estimator that `model_adapter` returns. ``state_`` is what the user's ``fit`` gave."""

    def __init__(
        self,
        mode: str,
        fit_function: Callable[[Any, Any], Any],
        predict_function: Callable[[Any, Any], Any],
    ) -> None:
        self.mode = mode
        self.fit_function = fit_function
        self.predict_function = predict_function

    def fit(self, X: Any, y: Any) -> Self:
        if _classifies(self):
            self.classes_ = np.sort(read_classes(y, "y")[1].labels)
        self.state_ = self.fit_function(X, y)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        if _classifies(self):
            probabilities = self.predict_proba(X)
            return np.asarray(self.classes_[probabilities.argmax(axis=1)])
        check_is_fitted(self)
        if not count_rows(X):
            return np.empty(0)
        return _one_per_row(number_vector(_ANSWER, self.predict_function(self.state_, X)), X)

    @available_if(_classifies)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> FloatArray:
        check_is_fitted(self)
        if not count_rows(X):
            return np.empty((0, len(self.classes_)))
        answer, classes = self.predict_function(self.state_, X), label_texts(self.classes_)
        table = number_table(_ANSWER, answer, classes, "class", unit=True)
        totals = class_totals(_ANSWER, table, answer)
        # Single precision would fail the next check of the totals once it is held in doubles.
        if is_single_precision(answer):
            table /= totals
        return _one_per_row(table.T, X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if _classifies(self):
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags


def _one_per_row(answer: FloatArray, X: Any) -> FloatArray:
    if len(answer) != count_rows(X):
        raise ValueError(
            f"`{_ANSWER}` must answer each of the {count_rows(X)} rows; got {len(answer)} answers."
        )
    return answer
