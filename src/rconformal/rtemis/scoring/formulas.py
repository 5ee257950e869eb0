"""The metrics themselves, on arrays. One that is undefined, such as 0 / 0, is NaN."""

import math
import statistics

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal.r.summaries import extended_mean, extended_sum

REGRESSION_METRICS = ("mae", "mse", "rmse", "rsq")
MULTICLASS_METRICS = ("balanced_accuracy", "f1", "accuracy")
CLASS_METRICS = ("sensitivity", "specificity", "balanced_accuracy", "ppv", "npv", "f1")
BINARY_METRICS = (*CLASS_METRICS, "accuracy", "auc", "brier_score")


def metric_names(n_classes: int) -> tuple[str, ...]:
    """Return the overall metrics of an outcome with that many classes (0 for numbers)."""
    return {0: REGRESSION_METRICS, 2: BINARY_METRICS}.get(n_classes, MULTICLASS_METRICS)


def overall_scores(
    outcome: FloatArray | IntArray, predictions: FloatArray, n_classes: int
) -> dict[str, float]:
    """Return the metrics of `metric_names`.

    A class is given as its position among the levels, and ``predictions`` as a learner gives them:
    numbers, probabilities of the second class, or n x K probabilities.

    >>> overall_scores(np.array([1.0, 2, 3]), np.array([1.0, 2, 6]), 0)["mse"]
    3.0
    """
    if n_classes == 0:
        return _regression_scores(outcome, predictions)
    counts = confusion_counts(outcome, predictions, n_classes)
    by_class = class_scores(counts)
    accuracy = float(counts.trace() / len(outcome))
    if n_classes != 2:
        # Exact means, like R's in extended precision, so that tied candidates stay tied.
        means = [statistics.mean(by_class[name].tolist()) for name in ("sensitivity", "f1")]
        return dict(zip(MULTICLASS_METRICS, [*means, accuracy], strict=True))
    return {name: float(values[0]) for name, values in by_class.items()} | {
        "accuracy": accuracy,
        "auc": _auc(predictions[outcome == 1], predictions[outcome == 0]),
        "brier_score": extended_mean((outcome - predictions) ** 2),
    }


def predicted_classes(probabilities: FloatArray) -> IntArray:
    """Return each row's class: the positive one from 0.5 on, or the first of the likeliest."""
    if probabilities.ndim == 1:
        return (probabilities >= 0.5).astype(np.int64)
    return np.asarray(probabilities.argmax(axis=1), np.int64)


def confusion_counts(
    outcome: FloatArray | IntArray, probabilities: FloatArray, n_classes: int
) -> IntArray:
    """Count true classes (rows) against predicted ones. Of two, the positive comes first."""
    cells = outcome.astype(np.int64) * n_classes + predicted_classes(probabilities)
    counts = np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)
    return counts[::-1, ::-1].copy() if n_classes == 2 else counts


def class_scores(counts: IntArray) -> dict[str, FloatArray]:
    """Return the `CLASS_METRICS` of each row of a confusion matrix, against all other classes."""
    hits, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    total = actual.sum()
    true_negatives = total - predicted - actual + hits
    with np.errstate(invalid="ignore"):
        sensitivity, specificity = hits / actual, true_negatives / (total - actual)
        ppv, npv = hits / predicted, true_negatives / (total - predicted)
        f1 = 2 * (ppv * sensitivity) / (ppv + sensitivity)
    values = (sensitivity, specificity, 0.5 * (sensitivity + specificity), ppv, npv, f1)
    return dict(zip(CLASS_METRICS, values, strict=True))


def _regression_scores(outcome: FloatArray | IntArray, predictions: FloatArray) -> dict[str, float]:
    with np.errstate(all="ignore"):
        errors = outcome - predictions
        squares = errors**2
        mae, mse = extended_mean(np.abs(errors)), extended_mean(squares)
        # Both sums as R takes them: a model that predicts the mean prints its R² to the last bit.
        rsq = 1 - np.divide(extended_sum(squares), _sum_of_squares(outcome.astype(np.float64)))
    return dict(zip(REGRESSION_METRICS, (mae, mse, math.sqrt(mse), float(rsq)), strict=True))


def _sum_of_squares(values: FloatArray) -> float:
    if (values == values[:1]).all():
        return 0.0
    return extended_sum((values - extended_mean(values)) ** 2)


def _auc(positives: FloatArray, negatives: FloatArray) -> float:
    """Return the share of pairs in which the positive case scores higher; a tie counts half."""
    if not (len(positives) and len(negatives)):
        return math.nan
    positives, negatives = np.sort(positives), np.sort(negatives)
    below, not_above = negatives.searchsorted(positives), negatives.searchsorted(positives, "right")
    return float((below.sum() + not_above.sum()) / (2 * len(positives) * len(negatives)))
