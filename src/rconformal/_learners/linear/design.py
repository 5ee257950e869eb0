"""R's ``model.matrix``: numbers as they are, and factors as contrasts. There is no intercept."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError, RtemisLevelMismatch
from rconformal._learners.table import Column, Table

# A dense model matrix past this size comes from an identifier that was taken for a factor.
_MOST_CELLS = 2 * 10**9


@dataclass(frozen=True, eq=False)
class Design:
    """How predictors become the columns of a model matrix.

    Attributes
    ----------
    columns
        The predictors.
    kept
        For each factor, the positions of the levels that have a contrast; None for a number.
    """

    columns: tuple[Column, ...]
    kept: tuple[tuple[int, ...] | None, ...]

    @classmethod
    def of(cls, features: Table, *, drop_unused: bool) -> Self:
        """Code every level, or like ``glm`` only those that occur."""
        kept: list[tuple[int, ...] | None] = []
        for column, values in zip(features.columns, features.values.T, strict=True):
            if not column.is_factor:
                kept.append(None)
                continue
            counts = np.bincount(values.astype(np.intp), minlength=len(column.levels))
            levels = tuple(np.flatnonzero((counts > 0) | (not drop_unused)).tolist())
            if len(levels) < 2:
                raise DataValueError(
                    f"The factor {column.name!r} has one level in the training rows, and a linear "
                    "model needs two. Drop the column."
                )
            if len(levels) * max(len(features), len(levels)) > _MOST_CELLS:
                raise DataValueError(
                    f"The factor {column.name!r} has {len(levels)} levels, too many for a linear "
                    f"model of {len(features)} rows. If it is an identifier, drop the column."
                )
            kept.append(levels)
        return cls(features.columns, tuple(kept))

    @cached_property
    def width(self) -> int:
        return sum(1 if levels is None else len(levels) - 1 for levels in self.kept)

    @property
    def names(self) -> list[str]:
        """R's names for the columns of the matrix."""
        names = []
        for column, levels in zip(self.columns, self.kept, strict=True):
            if levels is None:
                suffixes = [""]
            elif column.kind == "ordered":
                suffixes = [".L", ".Q", ".C", *(f"^{d}" for d in range(4, len(levels)))]
                suffixes = suffixes[: len(levels) - 1]
            else:
                suffixes = [column.levels[level] for level in levels[1:]]
            names += [column.name + suffix for suffix in suffixes]
        return names

    def matrix(self, features: Table) -> FloatArray:
        """Return the column-major model matrix, which without factors is the table's own."""
        if not self._contrasts:
            return features.values
        matrix = np.empty((self.width, len(features)))
        start = 0
        for j, values in enumerate(features.values.T):
            block = values[np.newaxis] if j not in self._contrasts else self._coded(j, values)
            matrix[start : start + len(block)] = block
            start += len(block)
        return matrix.T

    def _coded(self, j: int, values: FloatArray) -> FloatArray:
        codes = values.astype(np.intp)
        block = self._contrasts[j].take(codes, axis=1)
        if (unseen := np.isnan(block[0])).any():
            column = self.columns[j]
            raise RtemisLevelMismatch(
                f"No training row has the level {column.levels[codes[unseen][0]]!r} of "
                f"{column.name!r}, so the model has no coefficient for it. Merge rare levels."
            )
        return block

    @cached_property
    def _contrasts(self) -> dict[int, FloatArray]:
        """For each factor, one row per contrast and one column per level; NaN if it has none."""
        contrasts = {}
        for j, (column, levels) in enumerate(zip(self.columns, self.kept, strict=True)):
            if levels is not None:
                size = len(levels)
                contrasts[j] = np.full((size - 1, len(column.levels)), np.nan)
                basis = _polynomials(size) if column.kind == "ordered" else np.eye(size)
                contrasts[j][:, levels] = basis[1:]
        return contrasts


def _polynomials(size: int) -> FloatArray:
    """Return the orthonormal polynomials on equally spaced points, as rows: R's ``contr.poly``."""
    points = np.arange(size) - (size - 1) / 2
    basis = np.full((size, size), size**-0.5)
    for degree in range(1, size):
        row = points * basis[degree - 1]
        row -= basis[:degree] @ row @ basis[:degree]
        basis[degree] = row / np.linalg.norm(row)
    return basis
