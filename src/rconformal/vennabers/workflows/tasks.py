"""The three kinds of problem, and how each uses the manual calibrators."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import numpy as np

from rconformal._arrays import FloatArray
from rconformal.vennabers.binary import BOUND_COLUMNS, CrossVennAbers, VennAbers
from rconformal.vennabers.folds import Folds
from rconformal.vennabers.inputs import ClassData
from rconformal.vennabers.moderation import resolve_moderation
from rconformal.vennabers.multiclass import MulticlassVennAbers, check_pairs_occur
from rconformal.vennabers.options import Loss, Method
from rconformal.vennabers.regression import (
    REGRESSION_COLUMNS,
    CrossVennAbersRegression,
    VennAbersRegression,
)
from rconformal.vennabers.workflows import outputs
from rconformal.vennabers.workflows.failures import located
from rconformal.vennabers.workflows.outcomes import Levels
from rconformal.vennabers.workflows.plans import INDUCTIVE_ID
from rconformal.vennabers.workflows.samples import Sample

#: What each fold's model says about some rows. An inductive fit has one fold.
Scores = Mapping[str, FloatArray]
#: The rows that each fold holds out.
HeldOut = Mapping[str, Sample]
#: The bounds of one calibrator, after its fold and the columns that say what it calibrates.
Bounds = tuple[str, dict[str, str], FloatArray]


@dataclass(frozen=True, eq=False)
class BinaryTask:
    """Calibrate the probability of one of two levels."""

    columns: ClassVar[tuple[str, ...]] = BOUND_COLUMNS

    levels: Levels
    event: int
    precision: int | None

    def check(self, held_out: HeldOut) -> None:
        """Accept any rows: one class alone is a valid calibration set."""

    def score(self, model: Any, X: Any) -> FloatArray:
        return np.asarray(outputs.probabilities(model, X, self.levels)[self.event])

    def calibrate(self, held_out: HeldOut, scores: Scores) -> VennAbers | CrossVennAbers:
        calibrators = {
            fold: VennAbers.from_arrays(rows.truth == self.event, scores[fold], self.precision)
            for fold, rows in held_out.items()
        }
        return CrossVennAbers(calibrators) if len(calibrators) > 1 else calibrators[INDUCTIVE_ID]

    def predict(self, calibrator: Any, scores: Scores, loss: Loss) -> FloatArray:
        event = calibrator.probability(as_taken(scores), loss)
        return np.array([1 - event, event] if self.event else [event, 1 - event])

    def bounds(self, calibrator: Any, scores: Scores, loss: Loss) -> Iterator[Bounds]:
        labels = {"event_class": self.levels.texts[self.event]}
        for fold, each in _by_fold(calibrator).items():
            yield fold, labels, each.bounds(scores[fold], loss)


@dataclass(frozen=True, eq=False)
class MulticlassTask:
    """Calibrate the probabilities that one model gives to all levels."""

    columns: ClassVar[tuple[str, ...]] = BOUND_COLUMNS

    levels: Levels
    method: Method
    precision: int | None

    def check(self, held_out: HeldOut) -> None:
        data, folds = self._pooled(held_out, np.empty((len(self.levels), 0)))
        if folds is None:
            held_out[INDUCTIVE_ID].require_classes("calibration rows")
        elif self.method == "ovo":
            check_pairs_occur(data, folds)

    def score(self, model: Any, X: Any) -> FloatArray:
        return outputs.probabilities(model, X, self.levels, normalised=True)

    def calibrate(self, held_out: HeldOut, scores: Scores) -> MulticlassVennAbers:
        data, folds = self._pooled(held_out, np.concatenate(list(scores.values()), axis=1))
        return MulticlassVennAbers.from_arrays(data, folds, self.method, self.precision)

    def predict(self, calibrator: Any, scores: Scores, loss: Loss) -> FloatArray:
        return cast(FloatArray, calibrator.probability(as_taken(scores), loss))

    def bounds(self, calibrator: Any, scores: Scores, loss: Loss) -> Iterator[Bounds]:
        for problem, fold, block in calibrator.bounds(as_taken(scores), loss):
            classes = [self.levels.texts[code] for code in problem]
            yield fold or INDUCTIVE_ID, problem_labels(classes), block

    def _pooled(self, held_out: HeldOut, probability: FloatArray) -> tuple[ClassData, Folds | None]:
        codes = np.concatenate([rows.truth for rows in held_out.values()])
        data = ClassData(tuple(self.levels.labels.tolist()), codes, probability)
        if len(held_out) == 1:
            return data, None
        sizes = [len(rows) for rows in held_out.values()]
        return data, Folds(tuple(held_out), np.repeat(np.arange(len(sizes)), sizes))


@dataclass(frozen=True, eq=False)
class RegressionTask:
    """Calibrate a predicted number."""

    columns: ClassVar[tuple[str, ...]] = REGRESSION_COLUMNS

    moderation: dict[str, float]

    def check(self, held_out: HeldOut) -> None:
        for fold, rows in held_out.items():
            with located(fold):
                resolve_moderation(self.moderation, len(rows))

    def score(self, model: Any, X: Any) -> FloatArray:
        return outputs.numbers(model, X)

    def calibrate(
        self, held_out: HeldOut, scores: Scores
    ) -> VennAbersRegression | CrossVennAbersRegression:
        folds = {fold: (rows.truth, scores[fold]) for fold, rows in held_out.items()}
        if len(folds) > 1:
            return CrossVennAbersRegression.from_arrays(folds, self.moderation)
        return VennAbersRegression.from_arrays(*folds[INDUCTIVE_ID], self.moderation)

    def predict(self, calibrator: Any, scores: Scores, loss: Loss) -> FloatArray:
        """Return the rows prediction, lower and upper."""
        bounds = calibrator.mean_bounds if len(scores) > 1 else calibrator.bounds
        return cast(FloatArray, bounds(as_taken(scores)))

    def bounds(self, calibrator: Any, scores: Scores, loss: Loss) -> Iterator[Bounds]:
        for fold, each in _by_fold(calibrator).items():
            yield fold, {}, each.bounds(scores[fold])


Task = BinaryTask | MulticlassTask | RegressionTask


def problem_labels(classes: list[str]) -> dict[str, str]:
    """Name a class against the rest, or a pair, whose later class is the event."""
    if len(classes) == 1:
        return {"method": "ovr", "event_class": classes[0], "class": classes[0]}
    first, second = classes
    return {"method": "ovo", "event_class": second, "class_1": first, "class_2": second}


def as_taken(scores: Scores) -> Scores | FloatArray:
    """Return scores by fold for a cross calibrator, and the only ones for an inductive one."""
    return scores if len(scores) > 1 else scores[INDUCTIVE_ID]


def _by_fold(calibrator: Any) -> Mapping[str, Any]:
    is_cross = isinstance(calibrator, CrossVennAbers | CrossVennAbersRegression)
    return dict(calibrator.calibrators) if is_cross else {INDUCTIVE_ID: calibrator}
