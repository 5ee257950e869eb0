"""Predictors as learners see them: one matrix of doubles, and what each column means."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._errors import listed

Kind = Literal["double", "integer", "logical", "character", "factor", "ordered"]


@dataclass(frozen=True)
class Column:
    """A predictor's name, its R type and, for text and factors, its levels."""

    name: str
    kind: Kind = "double"
    levels: tuple[str, ...] = ()

    @property
    def is_number(self) -> bool:
        return self.kind in ("double", "integer")

    @property
    def is_factor(self) -> bool:
        return self.kind in ("factor", "ordered")

    def decoded(self, values: FloatArray) -> FloatArray | pd.Categorical:
        """Turn this column's codes back into a factor. Numbers stay as they are."""
        if not self.levels:
            return values
        codes = np.nan_to_num(values, nan=-1).astype(np.intp)
        return pd.Categorical.from_codes(codes, pd.Index(self.levels), self.kind == "ordered")


@dataclass(frozen=True, eq=False)
class Table:
    """An n x p matrix and its columns.

    A level is stored as its position in ``Column.levels``, a missing value as NaN. ``values`` is
    column-major and may be a read-only view of the caller's frame: never write to it.
    """

    values: FloatArray
    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: IntArray) -> Self:
        """Return those rows, in that order."""
        return replace(self, values=self.values.T.take(rows, axis=1).T)

    @cached_property
    def has_missing(self) -> bool:
        return bool(np.isnan(self.values.min(initial=0.0)))

    def incomplete_rows(self) -> BoolArray:
        """Mark the rows that have a missing value."""
        return np.asarray(np.isnan(self.values).any(axis=1))

    def incomplete_positions(self) -> list[int]:
        """Return the positions of the columns that have a missing value."""
        return np.flatnonzero(np.isnan(self.values).any(axis=0)).tolist()

    def incomplete_columns(self) -> str:
        """Name the columns that have a missing value, for a message."""
        return listed([self.columns[j].name for j in self.incomplete_positions()])
