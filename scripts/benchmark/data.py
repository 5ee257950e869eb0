"""Seeded synthetic data, in the usual shape and in awkward ones."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray

Outcome = Literal["number", "binary", "multiclass"]
Part = Literal["training", "calibration", "new"]

_SEEDS = {"training": 1, "calibration": 2, "new": 3}
_FEWEST_ROWS = 100


@dataclass(frozen=True)
class Shape:
    """How much data there is, and of what kind. Each part has ``rows``, unless it has its own."""

    rows: int
    new_rows: int | None = None
    predictors: int = 10
    classes: int = 3
    folds: int = 10
    factors: int = 0
    ties: bool = False
    separable: bool = False
    ascending: bool = False

    def shrunk(self, by: int) -> "Shape":
        """Return the shape with fewer rows, but enough for its classes and folds."""
        fewest = min(self.rows, max(_FEWEST_ROWS, 20 * self.classes, 10 * self.folds))
        return replace(
            self,
            rows=max(self.rows // by, fewest),
            new_rows=self.new_rows and max(self.new_rows // by, fewest),
        )


def frame(shape: Shape, outcome: Outcome, part: Part) -> pd.DataFrame:
    """Draw normal predictors, the same for every kind of outcome, and then the outcome ``y``."""
    x, random = _predictors(shape, part)
    columns = {f"x{j + 1}": column for j, column in enumerate(x.T)}
    for name in list(columns)[: shape.factors]:
        codes = np.digitize(columns[name], np.linspace(-1.2, 1.2, 7))
        columns[name] = pd.Categorical.from_codes(codes, list("dgbhafce"))
    if outcome == "number":
        y = _signal(x, 1)[:, 0] + random.normal(size=len(x)) * (not shape.separable)
        return pd.DataFrame({**columns, "y": y.round() if shape.ties else y})
    n_classes = 2 if outcome == "binary" else shape.classes
    noise = random.gumbel(size=(len(x), n_classes)) * (not shape.separable)
    codes = (_signal(x, n_classes) + noise).argmax(axis=1)
    return pd.DataFrame({**columns, "y": pd.Categorical.from_codes(codes, _labels(n_classes))})


def class_probabilities(shape: Shape, part: Part) -> pd.DataFrame:
    """Return the probabilities from which the multiclass outcome of `frame` is drawn."""
    odds = np.exp(_signal(_predictors(shape, part)[0], shape.classes))
    return pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=_labels(shape.classes))


def scored(shape: Shape, part: Part) -> pd.DataFrame:
    """Draw what a model hands to a calibrator: probabilities and predictions, with their truths."""
    x, random = _predictors(replace(shape, predictors=1), part)
    prediction = x[:, 0]
    probability = 1 / (1 + np.exp(-1.5 * prediction))
    threshold = 0.5 if shape.separable else random.random(len(x))
    return pd.DataFrame(
        {
            "probability": probability,
            "event": (probability > threshold).astype(int),
            "prediction": prediction,
            "label": prediction + random.normal(size=len(x)) * (not shape.separable),
            "fold": np.arange(len(x)) % shape.folds + 1,
        }
    )


def _predictors(shape: Shape, part: Part) -> tuple[FloatArray, np.random.Generator]:
    random = np.random.default_rng(_SEEDS[part])
    n_rows = shape.new_rows if part == "new" and shape.new_rows else shape.rows
    x = random.normal(size=(n_rows, shape.predictors))
    if shape.ascending:
        x = x[np.argsort(_signal(x, 1)[:, 0])]
    return x.round() if shape.ties else x, random


def _signal(x: FloatArray, n_columns: int) -> FloatArray:
    weights = np.random.default_rng(0).normal(size=(x.shape[1], n_columns))
    return x @ (weights * 1.5 / np.linalg.norm(weights, axis=0))


def _labels(n_classes: int) -> list[str]:
    return [f"c{number:02}" for number in range(1, n_classes + 1)]
