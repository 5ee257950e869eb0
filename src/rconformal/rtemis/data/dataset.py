"""Predictors with their outcome: what a model trains, tests or calibrates on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._errors import DataValueError, RtemisOutcomeError, listed
from rconformal._learners.table import Column, Table
from rconformal.rtemis.data.matching import by_code, label_codes
from rconformal.rtemis.data.untidy import NUMBER, label_hint, text_hint


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with an outcome, which holds numbers or positions among ``outcome_column.levels``."""

    features: Table
    outcome_column: Column
    outcome: FloatArray
    weights: FloatArray | None = None

    @classmethod
    def of(cls, table: Table) -> Self:
        """Take the last column as the outcome."""
        features = Table(table.values[:, :-1], table.columns[:-1])
        return cls(features, table.columns[-1], table.values[:, -1].copy())

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def classes(self) -> tuple[str, ...]:
        """The class labels; none for a regression."""
        return self.outcome_column.levels

    def take(self, rows: IntArray) -> Self:
        """Return those rows, in that order."""
        weights = None if self.weights is None else self.weights[rows]
        return type(self)(
            self.features.take(rows), self.outcome_column, self.outcome[rows], weights
        )

    def coded_as(self, trained: Column, argument: str) -> Self:
        """Return these rows with the outcome coded as in training. Missing values stay."""
        column = replace(trained, name=self.outcome_column.name)
        if trained.is_number:
            subject = f"The outcome in `{argument}`"
            numbers = outcome_numbers(self.outcome_column, self.outcome, subject)
            return replace(self, outcome_column=column, outcome=numbers)
        codes, unknown = label_codes(self.outcome_column, self.outcome, trained.levels)
        if unknown:
            raise DataValueError(
                f"The outcome in `{argument}` has labels that the model does not know: "
                f"{listed(unknown)}. Its classes are {listed(trained.levels)}."
                f"{label_hint(unknown, trained.levels)}"
            )
        return replace(self, outcome_column=column, outcome=codes)

    def row_hashes(self) -> IntArray:
        """Hash each row with its outcome. A predictor's level counts by its text."""
        import xxhash

        from rconformal._core.row_hashes import row_hashes

        values = self.features.values
        for j, column in enumerate(self.features.columns):
            if column.levels:
                values = values.copy(order="F") if values is self.features.values else values
                texts = [level.encode(errors="surrogatepass") for level in column.levels]
                values[:, j] = by_code([*map(xxhash.xxh3_64_intdigest, texts)], values[:, j])
        return row_hashes(values, self.outcome)


def outcome_numbers(column: Column, values: FloatArray, subject: str) -> FloatArray:
    """Read the outcome of a regression. Refuse a factor or booleans, whose codes R would use."""
    if column.is_number or np.isnan(values).all():
        return values
    if column.kind == "character" and all(map(NUMBER.fullmatch, column.levels)):
        return by_code([*map(float, column.levels)], values)
    raise RtemisOutcomeError(
        f"{subject} must hold numbers, since this is a regression; {column.name!r} holds "
        f"{listed(column.levels)}.{text_hint(column.levels)}"
    )
