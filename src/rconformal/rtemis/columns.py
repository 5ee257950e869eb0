"""The convention that the last column is the outcome, and the second level the positive class."""

from typing import Any

import pandas as pd

from rconformal._errors import InputValueError, RtemisDimError, RtemisTypeError, listed
from rconformal.r.values import as_factor, label_text, label_texts
from rconformal.rtemis.data.reading import require_frame
from rconformal.rtemis.data.untidy import header_hint, label_hint


def features(x: pd.DataFrame) -> pd.DataFrame:
    """Return all columns but the last. Mirrors ``rtemis::features``.

    Examples
    --------
    >>> list(features(pd.DataFrame({"a": [1], "b": [2], "y": [3]})))
    ['a', 'b']
    """
    return with_outcome(x, "x").iloc[:, :-1].copy()


def outcome(x: pd.DataFrame) -> Any:
    """Return the last column as an array, or as a Categorical. Mirrors ``rtemis::outcome``.

    Examples
    --------
    >>> outcome(pd.DataFrame({"a": [1, 2], "y": [3.0, 4.0]}))
    array([3., 4.])
    """
    frame = require_frame(x, "x")
    if frame.columns.empty:
        raise RtemisDimError("`x` has no columns, so it has no outcome.")
    column = frame.iloc[:, -1]
    factor = as_factor(column)
    return column.to_numpy(copy=True) if factor is None else factor.copy()


def set_outcome(dat: pd.DataFrame, outcome_column: str) -> pd.DataFrame:
    """Return a copy with that column moved to the end. Mirrors ``rtemis::set_outcome``.

    Examples
    --------
    >>> list(set_outcome(pd.DataFrame({"y": [1], "a": [2]}), "y"))
    ['a', 'y']
    """
    frame = require_frame(dat, "dat")
    if not isinstance(outcome_column, str):
        raise RtemisTypeError(f"`outcome_column` must be a column's name; got {outcome_column!r}.")
    names = label_texts(frame.columns)
    if outcome_column not in names:
        raise InputValueError(
            f"`dat` has no column {outcome_column!r}; it has {listed(names)}."
            f"{header_hint(names)}{label_hint(names, [outcome_column])}"
        )
    position = names.index(outcome_column)
    return frame.take([*(j for j in range(len(names)) if j != position), position], axis=1).copy()


def set_positive_class(x: pd.DataFrame, positive_class: Any) -> pd.DataFrame:
    """Return a copy whose outcome has that level second. Mirrors ``rtemis::set_positive_class``.

    Examples
    --------
    >>> dat = pd.DataFrame({"a": [1, 2], "y": pd.Categorical(["ill", "well"])})
    >>> list(outcome(set_positive_class(dat, "ill")).categories)
    ['well', 'ill']
    """
    frame = require_frame(x, "x").copy()
    factor = as_factor(outcome(frame))
    if factor is None:
        raise RtemisTypeError(
            "`positive_class` needs an outcome that is a factor. Convert the last column with "
            '`r.factor` or `astype("category")`.'
        )
    levels, label = label_texts(factor.categories), label_text(positive_class)
    if len(levels) != 2 or label not in levels:
        raise InputValueError(
            f"`positive_class` must be one of an outcome's two levels; got {label!r} for the "
            f"levels {listed(levels)}.{label_hint([label], levels)}"
        )
    if label == levels[0]:
        frame.isetitem(frame.shape[1] - 1, factor.reorder_categories(factor.categories[::-1]))
    return frame


def with_outcome(value: object, argument: str) -> pd.DataFrame:
    """Return ``value`` as a frame with at least one predictor before its outcome, or raise."""
    frame = require_frame(value, argument)
    if frame.shape[1] < 2:
        names = label_texts(frame.columns)
        # Under a header of one cell, pandas takes all the other columns for row labels.
        title = " If that is a title, skip it with `skiprows=`." * (frame.index.nlevels > 1)
        raise RtemisDimError(
            f"`{argument}` needs at least one predictor and then the outcome, but its columns are "
            f"[{listed(names)}].{header_hint(names) or title}"
        )
    return frame
