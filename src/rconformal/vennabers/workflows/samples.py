"""Some rows of the user's data. The predictors are cut out only when a model needs them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing

from rconformal._arrays import IntArray
from rconformal._errors import listed
from rconformal.vennabers.workflows.draws import Strata
from rconformal.vennabers.workflows.outcomes import Levels


@dataclass(frozen=True, eq=False)
class Sample:
    """The ``rows`` of ``features``, in that order, with their outcomes.

    Attributes
    ----------
    features
        The predictors of all rows, as the user gave them.
    truth
        For each of ``rows``, a number, or a position in ``levels``.
    levels
        None in regression.
    name, dtype
        Those of the user's outcome column.
    """

    features: Any
    rows: IntArray
    truth: NDArray[Any]
    levels: Levels | None
    name: Any
    dtype: Any

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: IntArray) -> Self:
        return replace(self, rows=self.rows[positions], truth=self.truth[positions])

    def pair(self, first: int, second: int) -> Self:
        """Return the rows of two classes, as a problem with those two levels."""
        assert self.levels is not None
        both = self.take(np.flatnonzero((self.truth == first) | (self.truth == second)))
        truth = (both.truth == second).astype(np.int64)
        return replace(both, truth=truth, levels=self.levels.subset((first, second)))

    def strata(self) -> Strata | None:
        if self.levels is None:
            return None
        texts = self.levels.texts
        return {text: np.flatnonzero(self.truth == code) for code, text in enumerate(texts)}

    def require_classes(self, part: str) -> None:
        """Require a row of every class."""
        if self.levels is None:
            return
        counts = np.bincount(self.truth, minlength=len(self.levels))
        if absent := [self.levels.texts[code] for code in np.flatnonzero(counts == 0)]:
            raise ValueError(
                f"The {part} must contain every class, but none of these {len(self)} rows has "
                f"{listed(absent)}. Supply more rows, change the split, or drop unused categories."
            )

    def predictors(self) -> Any:
        """Return a copy of these rows' predictors, in the user's kind of container."""
        if isinstance(self.features, np.ndarray) and self.features.flags.c_contiguous:
            return self.features.take(self.rows, axis=0)
        return _safe_indexing(self.features, self.rows)

    def for_model(self) -> tuple[Any, Any]:
        """Return ``X`` and ``y`` with the user's own labels, so that ``class_weight`` works."""
        X = self.predictors()
        if self.levels is None:
            return X, self.truth.copy()
        if not self.levels.declared:
            return X, self.levels.labels[self.truth]
        index = X.index if isinstance(X, pd.DataFrame) else None
        return X, pd.Series(self.levels.factor(self.truth), index=index, name=self.name)

    def frame(self) -> pd.DataFrame:
        """Return the predictors and then the outcome, on an index that equals the positions."""
        if issparse(self.features):
            raise TypeError(
                "A function that makes splits gets a data frame, which a sparse `X` is not. Pass "
                "a splitter or positions instead."
            )
        X, y = self.for_model()
        frame = pd.DataFrame(X)
        declared = self.levels is not None and self.levels.declared
        outcome = pd.Series(y, name=self.name, dtype=None if declared else self.dtype)
        return pd.concat([frame.reset_index(drop=True), outcome.reset_index(drop=True)], axis=1)


def count_rows(X: Any) -> int:
    """Count the rows of a frame, array, sparse matrix or list."""
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)
