"""How a fitted model reads the data that it is given later."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal._errors import RtemisDimError, RtemisTypeError
from rconformal._learners.table import Column, Table
from rconformal.rtemis.columns import with_outcome
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.matching import check_names, conform
from rconformal.rtemis.data.reading import read_column, read_source, read_table, require_frame

Source = pd.DataFrame | NDArray[Any]


@dataclass(frozen=True, eq=False)
class Inputs:
    """The predictors that a model takes, and how data are read for it.

    Attributes
    ----------
    untouched
        Whether an estimator gets the user's own data, of which we then check only the names.
    """

    columns: tuple[Column, ...]
    untouched: bool = False

    def source(self, value: object, argument: str) -> Source:
        """Check the type of the predictors: a frame, or for an estimator also an array."""
        if self.untouched and isinstance(value, np.ndarray | list) and np.ndim(value) > 0:
            return np.asarray(value)
        return require_frame(value, argument)

    def read(self, value: object, argument: str) -> Table:
        """Read predictors without an outcome."""
        source = self.source(value, argument)
        if isinstance(source, pd.DataFrame) and not self.untouched:
            return conform(read_table(source), self.columns, argument)
        table = read_source(source)
        check_names(table.columns, self.columns, argument)
        return table

    def read_with_outcome(self, value: object, argument: str) -> Dataset:
        """Read predictors and, by position, an outcome, which keeps its own coding."""
        if not self.untouched:
            data = Dataset.of(read_table(with_outcome(value, argument)))
            features = conform(data.features, self.columns, argument)
            return Dataset(features, data.outcome_column, data.outcome)
        predictors, labels = split_outcome(value, argument)
        features = self.read(predictors, argument)
        column, outcome = read_column(str(getattr(labels, "name", None) or "y"), labels)
        if len(outcome) != len(features):
            raise RtemisDimError(
                f"`{argument}` has {len(features)} rows of predictors and {len(outcome)} outcomes."
            )
        return Dataset(features, column, outcome.copy())


def split_outcome(value: object, argument: str) -> tuple[Any, Any]:
    """Return the predictors and the outcome in a frame, or in a tuple ``(X, y)``."""
    if not isinstance(value, tuple):
        frame = with_outcome(value, argument)
        return frame.iloc[:, :-1], frame.iloc[:, -1]
    if len(value) != 2:
        raise RtemisTypeError(f"As a tuple, `{argument}` must be `(X, y)`; got {len(value)} items.")
    predictors, labels = value
    one_column = getattr(labels, "shape", ())[1:] == (1,)
    return predictors, np.asarray(labels)[:, 0] if one_column else labels
