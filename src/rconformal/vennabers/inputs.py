"""Checks of labels, scores and tables of scores. Nothing is coerced, clipped or dropped.

Tables come back with a row per class or fold and a column per case. A vector that comes back may
be a view of the caller's data.
"""

import reprlib
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._errors import listed
from rconformal.r.values import (
    as_factor,
    as_frame,
    as_number_matrix,
    as_numbers,
    as_vector,
    is_single_precision,
    label_texts,
    vector_type,
)

Level = str | int | float | bool

_SUM_TOLERANCE = 1e-8
_FLOAT32_SUM_TOLERANCE = 1e-5


class ClassData(NamedTuple):
    """A factor's levels and codes, with K x n probabilities whose columns sum to 1."""

    levels: tuple[Level, ...]
    codes: IntArray
    probability: FloatArray

    @property
    def classes(self) -> list[str]:
        """The levels as text."""
        return label_texts(self.levels)


def number_vector(name: str, value: object, *, unit: bool = False) -> FloatArray:
    """Read a vector of finite numbers, which with ``unit`` must lie from 0 to 1."""
    numbers = as_numbers(value)
    if numbers is None:
        advice = " Pass one column of it." if getattr(value, "ndim", 1) == 2 else ""
        raise TypeError(f"`{name}` must be a vector of numbers; got {described(value)}.{advice}")
    if (position := _first_invalid(numbers, unit)) is not None:
        raise _invalid(name, unit, numbers[position], f"at position {position}")
    return numbers


def number_table(
    name: str, value: object, labels: Sequence[str], kind: str, *, unit: bool = False
) -> FloatArray:
    """Read a frame whose columns are named by ``labels``, as a new array with a row for each."""
    frame = as_frame(value)
    numbers = as_number_matrix(value if frame is None else frame)
    if numbers is None or frame is None:
        error = TypeError if numbers is None else ValueError
        raise error(
            f"`{name}` must be a data frame of numbers with a column named for each {kind} "
            f"({listed(labels)}); got {described(value)}. Name an array's columns with "
            "`pd.DataFrame(values, columns=...)`."
        )
    if (position := _first_invalid(numbers, unit)) is not None:
        row, column = divmod(position, numbers.shape[1])
        where = f"in column ‘{frame.columns[column]}’ at position {row}"
        raise _invalid(name, unit, numbers[row, column], where)
    order = match_names(f"The columns of `{name}`", frame.columns, labels, kind)
    return np.ascontiguousarray(numbers.T[order])


def match_names(
    subject: str, names: Iterable[object], labels: Sequence[str], kind: str
) -> list[int]:
    """Return the position of each label among ``names``, which hold each once and nothing else."""
    texts = label_texts(names)
    positions = {text: position for position, text in enumerate(texts)}
    absent = [label for label in labels if label not in positions]
    if absent or len(texts) != len(labels):
        raise ValueError(
            f"{subject} must name each {kind} once ({listed(labels)}), in any order; got "
            f"{listed(texts) or 'none'}." + (f" Missing: {listed(absent)}." if absent else "")
        )
    return [positions[label] for label in labels]


def class_table(name: str, value: object, classes: Sequence[str]) -> FloatArray:
    """Read a frame of class probabilities whose rows sum to 1, and divide by those sums."""
    table = number_table(name, value, classes, "class", unit=True)
    table /= class_totals(name, table, value)
    return table


def class_totals(name: str, table: FloatArray, source: object) -> FloatArray:
    """Add K x m probabilities, and require totals near 1. A float32 ``source`` has more slack."""
    # From left to right in plain doubles, as in R: one bit can move a score off a knot.
    totals: FloatArray = reduce(np.add, table)
    excess = np.abs(totals - 1)
    if (worst := excess.max(initial=0)) > _SUM_TOLERANCE:
        tolerance = _FLOAT32_SUM_TOLERANCE if is_single_precision(source) else _SUM_TOLERANCE
        if worst > tolerance:
            row = int(np.argmax(excess > tolerance))
            raise ValueError(
                f"Each row of `{name}` must sum to 1, within {tolerance:g}; the row at position "
                f"{row} sums to {totals[row]:.12g}. Divide rounded probabilities by their row sums."
            )
    return totals


def binary_data(truth: object, probability: object) -> tuple[BoolArray, FloatArray]:
    """Read 0/1 or boolean labels, with the probability of a 1 for each."""
    rule = "`truth` must be a vector of booleans, or of 0 and 1"
    advice = "For named classes, pass a Categorical and one column of probabilities per class."
    labels = as_vector(truth)
    if labels is None or vector_type(labels) in (None, "character"):
        raise TypeError(f"{rule}; got {described(truth)}. {advice}")
    events = labels if labels.dtype == np.bool_ else labels == 1
    if events is not labels and not (valid := events | (labels == 0)).all():
        position = int(np.argmin(valid))
        raise ValueError(f"{rule}; got {labels[position]} at position {position}. {advice}")
    if not events.size:
        raise ValueError("`truth` is empty; it needs at least one label.")
    scores = number_vector("probability", probability, unit=True)
    check_length("probability", scores.size, events.size)
    return events, scores


def class_data(truth: pd.Categorical, probability: object) -> ClassData:
    """Read a factor, with a column of probabilities for each level."""
    classes = label_texts(truth.categories)
    codes = truth.codes.astype(np.int64)
    if not codes.size:
        raise ValueError("`truth` is empty; it needs at least one label.")
    if codes.min() < 0:
        raise ValueError(
            f"`truth` has a missing label at position {codes.argmin()}; drop that row."
        )
    if len(classes) < 2 or "" in classes or len(set(classes)) < len(classes):
        raise ValueError(
            "`truth` must have two or more categories, with distinct names that are not empty; "
            f"got {listed(classes)}."
        )
    table = class_table("probability", probability, classes)
    check_length("probability", table.shape[1], codes.size)
    own = truth.categories.tolist()
    levels = own if all(isinstance(level, Level) for level in own) else classes
    return ClassData(tuple(levels), codes, table)


def event_problems(
    truth: object, probability: object
) -> tuple[list[str] | None, list[tuple[BoolArray, FloatArray]]]:
    """Read either kind of labels as binary problems: for a factor, each class against the rest."""
    factor = as_factor(truth)
    if factor is None:
        return None, [binary_data(truth, probability)]
    data = class_data(factor, probability)
    return data.classes, [(data.codes == code, row) for code, row in enumerate(data.probability)]


def regression_data(truth: object, prediction: object) -> tuple[FloatArray, FloatArray]:
    """Read numeric labels, with a prediction for each."""
    labels, scores = number_vector("truth", truth), number_vector("prediction", prediction)
    check_length("prediction", scores.size, labels.size)
    if not labels.size:
        raise ValueError("`truth` is empty; it needs at least one label.")
    return labels, scores


def check_length(name: str, length: int, n_labels: int) -> None:
    """Refuse an input that does not line up with ``truth``."""
    if length != n_labels:
        raise ValueError(
            f"`{name}` must have one entry for each of the {n_labels} labels in `truth`; "
            f"got {length}."
        )


def described(value: object) -> str:
    """Say what arrived, for a message."""
    frame = as_frame(value)
    if frame is not None:
        others = [name for name, column in frame.items() if as_numbers(column) is None]
        text = f"a data frame of shape {frame.shape}"
        return f"{text} with more than numbers in {listed(label_texts(others))}" if others else text
    if hasattr(value, "shape") and hasattr(value, "dtype"):
        return f"{type(value).__name__} of shape {value.shape} and dtype {value.dtype}"
    return reprlib.repr(value)


def _first_invalid(numbers: FloatArray, unit: bool) -> int | None:
    if not numbers.size:
        return None
    low, high = (0.0, 1.0) if unit else (np.finfo(float).min, np.finfo(float).max)
    if numbers.min() >= low and numbers.max() <= high:
        return None
    return int(np.argmin((numbers >= low) & (numbers <= high)))


def _invalid(name: str, unit: bool, number: float, where: str) -> ValueError:
    rule = "probabilities from 0 to 1" if unit else "finite numbers"
    return ValueError(f"`{name}` must hold {rule}, with none missing; got {number} {where}.")
