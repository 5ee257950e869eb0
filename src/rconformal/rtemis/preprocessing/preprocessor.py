"""A learned preprocessor, and its replay on new rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, IntArray
from rconformal._errors import RtemisLevelMismatch
from rconformal._learners.table import Column, Table
from rconformal.r.values import label_text
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.printing import Remark, class_line, format_list


@dataclass(frozen=True)
class Treatment:
    """How one column is made from one predictor, before any one-hot encoding.

    Attributes
    ----------
    source
        The predictor's position.
    marks_missing
        Whether the column tells where the predictor is missing.
    originals
        For a factor that is made from integers or text, the predictor's value for each level.
    missing_level
        The position of the level that `factorNA2missing` added. Under `one_hot` it may lie just
        past the column's levels, which gives zeros.
    imputed
        What imputation puts in: a number, or a level's position.
    """

    column: Column
    source: int
    marks_missing: bool = False
    originals: tuple[float, ...] | None = None
    missing_level: int | None = None
    imputed: float | None = None
    center: float = 0.0
    scale: float = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Preprocessor:
    """What a `SupervisedPreprocessorConfig` learned from ``n_rows`` training rows."""

    config: SupervisedPreprocessorConfig
    treatments: tuple[Treatment, ...]
    n_rows: int

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The columns that `apply` returns."""
        columns: list[Column] = []
        for column in (treatment.column for treatment in self.treatments):
            if self.config.one_hot and column.is_factor:
                columns += (Column(f"{column.name}_{level}") for level in column.levels)
            else:
                columns.append(column)
        return tuple(columns)

    @property
    def values(self) -> dict[str, Any]:
        """R's list of learned values. A named vector is a Series, and an unused entry None."""
        config = self.config
        numbers = [each for each in self.treatments if each.column.is_number]
        imputed = {
            each.column: each.imputed for each in self.treatments if each.imputed is not None
        }
        modes = {c: c.levels[int(imputed.pop(c))] for c in list(imputed) if c.is_factor}
        factors = [each.column for each in self.treatments if each.column.is_factor]
        vectors: dict[str, dict[str, Any]] = {
            "impute_numeric_values": {column.name: value for column, value in imputed.items()},
            "impute_level_values": {column.name: level for column, level in modes.items()},
            "scale_centers": {r.column.name: r.center for r in numbers if config.center},
            "scale_coefficients": {r.column.name: r.scale for r in numbers if config.scale},
        }
        return {
            **{name: pd.Series(vector) if vector else None for name, vector in vectors.items()},
            "one_hot_levels": {c.name: c.levels for c in factors if config.one_hot} or None,
            "factor2integer_levels": None,
            "remove_features": config.remove_features,
        }

    def apply(self, table: Table) -> Table:
        """Transform rows that have the training predictors, with the training levels."""
        sources, fills, centers, scales = self._arrays
        made = table.values.T.take(sources, axis=0)
        for row, treatment in zip(made, self.treatments, strict=True):
            if treatment.marks_missing or treatment.originals is not None:
                row[:] = recoded(row, treatment)
            if (
                self.config.factorNA2missing
                and treatment.column.is_factor
                and treatment.missing_level is None
            ):
                self._refuse_new_gaps(row, treatment.column)
        if self.config.impute or self.config.factorNA2missing:
            np.copyto(made, fills, where=np.isnan(made))
        if self.config.center:
            made -= centers
        if self.config.scale:
            made /= scales
        return Table((self._one_hot(made) if self.config.one_hot else made).T, self.columns)

    def __getitem__(self, name: str) -> Any:
        return {"config": self.config, "values": self.values}[name]

    def __repr__(self) -> str:
        size = f"(data.frame with {self.n_rows} rows and {len(self.columns)} columns.)"
        items = {"config": self.config, "preprocessed": Remark(size), "values": self.values}
        items["imputer"] = None
        return f"{class_line('Preprocessor')}\n{format_list(items, classes=True)}"

    @cached_property
    def _arrays(self) -> tuple[IntArray, FloatArray, FloatArray, FloatArray]:
        """Return the sources, and the fills, centres and scales as p x 1 arrays."""
        figures = [
            (
                each.imputed if each.missing_level is None else each.missing_level,
                each.center,
                each.scale,
            )
            for each in self.treatments
        ]
        fills, centers, scales = np.array(figures, np.float64).T[:, :, None]
        return np.array([each.source for each in self.treatments]), fills, centers, scales

    def _one_hot(self, made: FloatArray) -> FloatArray:
        """Spread each factor over its levels. As in R, a missing value gives zeros."""
        spread = np.empty((len(self.columns), made.shape[1]))
        start = 0
        for row, treatment in zip(made, self.treatments, strict=True):
            if treatment.column.is_factor:
                width = len(treatment.column.levels)
                spread[start : start + width] = row == np.arange(width)[:, None]
            else:
                width = 1
                spread[start] = row
            start += width
        return spread

    def _refuse_new_gaps(self, codes: FloatArray, column: Column) -> None:
        if np.isnan(codes).any():
            raise RtemisLevelMismatch(
                f"Predictor {column.name!r} had no missing values in training, so the model has "
                f"not seen the level {self.config.factorNA2missing_level!r} that "
                "`factorNA2missing` gives them. Fill them, or replace it with `impute=True`."
            )


def recoded(values: FloatArray, treatment: Treatment) -> FloatArray:
    """Turn a predictor into positions among the treatment's levels, if it is not so yet."""
    if treatment.marks_missing:
        return np.isnan(values).astype(np.float64)
    if treatment.originals is None:
        return values
    known = np.array([*treatment.originals, np.nan])
    order = np.argsort(known)
    codes = order[np.searchsorted(known, values, sorter=order)]
    missing = np.isnan(values)
    unseen = values[(known[codes] != values) & ~missing]
    if unseen.size:
        raise RtemisLevelMismatch(
            f"Predictor {treatment.column.name!r} holds {label_text(unseen[0])}, which is none of "
            "the levels that `integer2factor` made from the training rows. Leave out those rows, "
            "or keep the predictor a number by making it a float column."
        )
    return np.where(missing, np.nan, codes)
