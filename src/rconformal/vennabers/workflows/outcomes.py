"""The outcome of a workflow: finite numbers, or classes in R's level order."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from rconformal._arrays import FloatArray, IntArray
from rconformal.r.values import as_factor, as_frame, as_vector, label_texts, vector_type
from rconformal.vennabers.workflows.names import check_names


@dataclass(frozen=True, eq=False)
class Levels:
    """The class labels, in the order that fixes the event, the pairs, ties and columns.

    Attributes
    ----------
    declared
        Whether the order is a Categorical's. Models then get a Categorical too.
    """

    labels: NDArray[Any]
    declared: bool = False
    ordered: bool = False

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def texts(self) -> list[str]:
        return label_texts(self.labels)

    @cached_property
    def dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.labels.tolist(), self.ordered)

    def subset(self, positions: Sequence[int]) -> Self:
        return replace(self, labels=self.labels[list(positions)])

    def factor(self, codes: IntArray) -> pd.Categorical:
        return pd.Categorical.from_codes(codes, dtype=self.dtype, validate=False)


def read_numbers(y: object, name: Hashable) -> FloatArray:
    """Read the outcome of a regression."""
    vector = _read_vector(y, name)
    if as_factor(y) is not None or vector.dtype.kind not in "fi":
        raise ValueError(
            f"The outcome {name!r} must hold numbers, because `workflow` is a regressor; got "
            f"{vector_type(vector) or 'mixed'} values. Convert it, or use a classifier."
        )
    _refuse(~np.isfinite(vector), name, "NaN or infinity")
    return vector.astype(np.float64)


def read_classes(y: object, name: Hashable) -> tuple[IntArray, Levels]:
    """Read class labels as positions among a Categorical's categories, or the sorted labels."""
    factor = as_factor(y)
    if factor is not None:
        codes, labels = factor.codes, _read_vector(factor.categories, name)
        _require_plain(labels, name)
        levels = Levels(labels.copy(), True, bool(factor.ordered))
    else:
        codes, labels = _factorise(_read_vector(y, name), name)
        if isinstance(y, np.ndarray) and y.dtype != object:
            labels = labels.astype(y.dtype)
        levels = Levels(labels)
    _refuse(codes < 0, name, "a missing value (NaN)")
    check_names(f"The classes of {name!r}", levels.texts)
    return codes.astype(np.int64), levels


def _read_vector(y: Any, name: Hashable) -> NDArray[Any]:
    vector = as_vector(y) if as_frame(y) is None else None
    if vector is None:
        # A single column passes with scikit-learn's warning; a wider table gets its error.
        vector = as_vector(column_or_1d(y, warn=True))
    if vector is None:
        raise TypeError(f"The outcome {name!r} must have one value for each row.")
    if vector.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: the outcome {name!r} is complex.")
    return vector


def _require_plain(labels: NDArray[Any], name: Hashable) -> None:
    if vector_type(labels) is None:
        raise ValueError(
            f"Unknown label type: the outcome {name!r} must hold only text, only whole numbers or "
            "only booleans. Convert it with `.map(str)`."
        )


def _factorise(vector: NDArray[Any], name: Hashable) -> tuple[NDArray[np.intp], NDArray[Any]]:
    _require_plain(vector, name)
    codes, labels = pd.factorize(vector, sort=True)
    if labels.dtype.kind == "f" and not all(label.is_integer() for label in labels):
        raise ValueError(
            f"Unknown label type: the outcome {name!r} is continuous or infinite, but `workflow` "
            "is a classifier. Supply class labels, or use a regressor."
        )
    return codes, labels


def _refuse(wrong: NDArray[np.bool_], name: Hashable, what: str) -> None:
    if wrong.any():
        raise ValueError(
            f"The outcome {name!r} contains {what} at position {wrong.argmax()}. Drop such rows."
        )
