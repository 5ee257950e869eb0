"""How a fitted model reads the data that it is given later."""

from dataclasses import dataclass, replace

import numpy as np

from rconformal._errors import RtemisDimError, RtemisTypeError
from rconformal._learners.estimator import Source
from rconformal._learners.table import Column, Table
from rconformal.r.values import as_frame
from rconformal.rtemis.columns import with_outcome
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.matching import check_names, conform
from rconformal.rtemis.data.reading import (
    read_column,
    read_source,
    read_table,
    require_frame,
    require_source,
)


@dataclass(frozen=True, eq=False)
class Inputs:
    """The predictors that a model takes, and how data are read for it.

    Attributes
    ----------
    untouched
        Whether an estimator gets the user's own data, of which we then check only the names.
    unread
        Predictors that preprocessing removes by name. They may hold anything, or be absent.
    """

    columns: tuple[Column, ...]
    untouched: bool = False
    unread: tuple[str, ...] = ()

    def source(self, value: object, argument: str) -> Source:
        """Check the type of the predictors: a frame, or whatever an estimator takes."""
        return (require_source if self.untouched else require_frame)(value, argument)

    def read(self, value: object, argument: str) -> Table:
        """Read predictors without an outcome."""
        source = self.source(value, argument)
        if not self.untouched:
            return self.conformed(read_table(source), argument)
        table = read_source(source)
        check_names(table.columns, self.columns, argument)
        return table

    def read_with_outcome(self, value: object, argument: str) -> Dataset:
        """Read predictors and, by position, an outcome, which keeps its own coding."""
        if not self.untouched:
            data = Dataset.of(read_table(with_outcome(value, argument)))
            return replace(data, features=self.conformed(data.features, argument))
        predictors, labels = _split_outcome(value, argument)
        features = self.read(predictors, argument)
        column, outcome = read_column(str(getattr(labels, "name", None) or "y"), labels)
        if len(outcome) != len(features):
            raise RtemisDimError(
                f"`{argument}` has {len(features)} rows of predictors and {len(outcome)} outcomes."
            )
        return Dataset(features, column, outcome.copy())

    def conformed(self, table: Table, argument: str) -> Table:
        """Return ``table`` with the training columns and levels. Unread columns hold zeros."""
        if not self.unread:
            return conform(table, self.columns, argument)
        values = np.zeros((len(table), len(self.columns)), order="F")
        (given, found), (needed, trained) = map(self._read_among, (table.columns, self.columns))
        values[:, needed] = conform(Table(table.values[:, given], found), trained, argument).values
        return Table(values, self.columns)

    def _read_among(self, columns: tuple[Column, ...]) -> tuple[list[int], tuple[Column, ...]]:
        positions = [j for j, column in enumerate(columns) if column.name not in self.unread]
        return positions, tuple(columns[j] for j in positions)


def _split_outcome(value: object, argument: str) -> tuple[object, object]:
    """Return the predictors and the outcome in a frame, or in a tuple ``(X, y)``."""
    if isinstance(value, tuple) and len(value) == 2:
        return value
    if as_frame(value) is None:
        raise RtemisTypeError(
            f"`{argument}` must be a DataFrame with the outcome last, or a tuple of two, `(X, y)`; "
            f"got {type(value).__name__}."
        )
    frame = with_outcome(value, argument)
    return frame.iloc[:, :-1], frame.iloc[:, -1]
