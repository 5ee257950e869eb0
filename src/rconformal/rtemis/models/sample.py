"""Outcomes beside a model's predictions for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, IntArray, read_only
from rconformal._learners.table import Column
from rconformal.r.values import matrix
from rconformal.rtemis.scoring.formulas import predicted_classes


@dataclass(frozen=True, eq=False)
class Sample:
    """The training, validation, test or calibration rows, without their predictors.

    Attributes
    ----------
    outcome
        Numbers, or positions among the classes; NaN where missing.
    predicted
        As `Fit.predict` gives them.
    row_hashes
        By which the same rows are recognised later. A model from R's file may have none.
    """

    outcome: FloatArray
    predicted: FloatArray
    row_hashes: IntArray | None = None

    def __post_init__(self) -> None:
        if len(self.outcome) != len(self.predicted):
            raise ValueError(f"{len(self.predicted)} predictions for {len(self.outcome)} outcomes.")
        read_only(self.outcome)
        read_only(self.predicted)

    def __len__(self) -> int:
        return len(self.outcome)

    def take(self, rows: IntArray) -> Self:
        """Return those rows, in that order."""
        hashes = None if self.row_hashes is None else self.row_hashes[rows]
        return type(self)(self.outcome[rows], self.predicted[rows], hashes)

    @cached_property
    def sorted_hashes(self) -> IntArray | None:
        return None if self.row_hashes is None else np.sort(self.row_hashes)

    def observed(self, column: Column) -> Any:
        """Return the outcomes as R holds them: a factor, integers or doubles."""
        if column.levels:
            return column.decoded(self.outcome)
        whole = column.kind == "integer" and (self.outcome % 1 == 0).all()
        return self.outcome.astype(np.int64) if whole else self.outcome

    def point_predictions(self, column: Column) -> Any:
        """Return the predicted numbers, or the most probable labels."""
        if not column.levels:
            return self.predicted
        known = np.isfinite(self.predicted.reshape(len(self), -1)).all(axis=1)
        codes = np.where(known, predicted_classes(self.predicted), np.nan)
        return Column(column.name, "factor", column.levels).decoded(codes)


def probability_matrix(
    predicted: FloatArray, classes: tuple[str, ...], index: pd.Index | None = None
) -> pd.DataFrame:
    """Name the columns. Of two classes, R shows the positive one only."""
    if predicted.ndim == 1:
        return matrix(predicted[:, np.newaxis].copy(), classes[1:], index)
    return matrix(predicted.copy(), classes, index)
