"""What a fitted model says about some rows, checked before anything is calibrated with it."""

import copy
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import listed
from rconformal.vennabers.inputs import class_totals, number_vector
from rconformal.vennabers.workflows.outcomes import Levels
from rconformal.vennabers.workflows.samples import count_rows


def numbers(model: Any, X: Any, method: str = "predict") -> FloatArray:
    """Return one finite number for each row."""
    if not count_rows(X):
        return np.empty(0)
    answer = _ask(model, method, X)
    column = answer[:, 0] if answer.shape[1:] == (1,) else answer
    return number_vector(f"workflow.{method}(X)", column)


def probabilities(model: Any, X: Any, levels: Levels, *, normalised: bool = False) -> FloatArray:
    """Return a row of probabilities for each level, found by its label.

    R divides by the totals for a multiclass calibrator only. Elsewhere that could part tied scores.
    """
    if not count_rows(X):
        return np.empty((len(levels), 0))
    # By value: scikit-learn turns the labels of a Categorical of booleans into 0.0 and 1.0.
    classes, labels = np.asarray(model.classes_).tolist(), levels.labels.tolist()
    if unseen := [label for label in labels if label not in classes]:
        raise ValueError(
            f"`workflow` must give a probability for every class, but its training rows had no "
            f"{listed(unseen)}. Supply more rows of them, or a split that trains on every class."
        )
    answer = _ask(model, "predict_proba", X)
    name = "workflow.predict_proba(X)"
    if answer.shape[1:] != (len(classes),) or len(classes) != len(levels):
        raise ValueError(
            f"`{name}` must have a column for each of the classes {listed(labels)}; got the "
            f"shape {answer.shape} for {listed(classes)}."
        )
    by_level = answer.T[[classes.index(label) for label in labels]]
    table = np.array([number_vector(name, column, unit=True) for column in by_level])
    totals = class_totals(name, table, answer)
    return table / totals if normalised else table


def log_odds(model: Any, X: Any, levels: Levels) -> FloatArray:
    """Return the decision function, turned so that it rises with the second level."""
    decision = numbers(model, X, "decision_function")
    return decision if model.classes_[1] == levels.labels[1] else -decision


def _ask(model: Any, method: str, X: Any) -> Any:
    # A step such as StandardScaler(copy=False) would change the rows for the user and other folds.
    answer = np.asarray(getattr(model, method)(X.copy() if hasattr(X, "copy") else copy.copy(X)))
    if answer.shape[:1] != (count_rows(X),):
        raise ValueError(
            f"`workflow.{method}(X)` must answer each of the {count_rows(X)} rows; got an array "
            f"of shape {answer.shape}."
        )
    return answer
