"""The data arguments of `train`, checked and read."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal._arrays import FloatArray
from rconformal._errors import (
    DataValueError,
    InputValueError,
    RtemisDimError,
    RtemisLengthError,
    RtemisLevelMismatch,
    RtemisMissingData,
    RtemisOutcomeError,
    RtemisTypeError,
    listed,
)
from rconformal._learners.table import Table
from rconformal.r.collation import sorted_text
from rconformal.r.factors import factor
from rconformal.r.values import as_factor, as_numbers, as_vector, label_texts
from rconformal.rtemis.columns import with_outcome
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.data.matching import conform
from rconformal.rtemis.data.reading import read_source, read_table
from rconformal.rtemis.data.untidy import check_tidy, header_hint, text_hint


def with_factor_outcome(frame: pd.DataFrame) -> pd.DataFrame:
    """Make a factor of the outcome, whose labels a scikit-learn classifier takes in any type."""
    column = frame.iloc[:, -1]
    if as_factor(column) is not None:
        return frame
    codes, labels = pd.factorize(column)
    if labels.dtype.kind == "f" and (labels % 1 != 0).any():
        raise RtemisOutcomeError(f"A classifier needs labels, and {column.name!r} is continuous.")
    labelled = pd.Categorical.from_codes(codes, labels)
    in_order = labels[np.argsort(factor(labels).codes)]
    frame = frame.copy(deep=False)
    frame.isetitem(frame.shape[1] - 1, labelled.reorder_categories(in_order))
    return frame


def outcome_labels(frame: pd.DataFrame) -> NDArray[Any]:
    """Return the outcome's levels as the user wrote them; none if it is no factor."""
    labels = as_factor(frame.iloc[:, -1])
    return np.empty(0) if labels is None else np.array(as_vector(labels.categories))


def read_training(frame: pd.DataFrame, *, untouched: bool) -> tuple[Inputs, Dataset]:
    """Read the training rows. With ``untouched``, an estimator will judge the predictors."""
    if len(frame) == 0:
        raise RtemisDimError("`x` has no rows to train on.")
    table = read_table(frame)
    names = Counter(column.name for column in table.columns)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise RtemisDimError(f"`x` has more than one column named {listed(repeated)}.")
    data = Dataset.of(table)
    _check_outcome(data)
    if untouched:
        check_tidy([data.outcome_column])
        data = replace(data, features=read_source(frame.iloc[:, :-1]))
    else:
        check_tidy(table.columns)
        data = replace(data, features=_with_sorted_text(data.features))
    return Inputs(data.features.columns, untouched), data


def read_held_out(value: object, argument: str, inputs: Inputs, training: Dataset) -> Dataset:
    """Read ``dat_validation`` or ``dat_test``."""
    if not inputs.untouched:
        _check_levels(with_outcome(value, argument), argument, training)
    data = inputs.read_with_outcome(value, argument)
    found, trained = data.outcome_column, training.outcome_column
    if len(data) == 0:
        raise RtemisDimError(f"`{argument}` has no rows. Leave it out.")
    if not inputs.untouched and trained.is_factor and not found.is_factor:
        raise RtemisOutcomeError(
            f"The outcome in `{argument}` must be a factor, as in `x`. Convert it before you split "
            "the data."
        )
    return data.coded_as(trained, argument)


def read_weights(weights: object, n_rows: int) -> FloatArray | None:
    """Read case weights, by position."""
    if weights is None:
        return None
    values = as_numbers(weights)
    if values is None:
        raise RtemisTypeError(
            f"`weights` must be a vector of numbers; got {type(weights).__name__}."
        )
    if len(values) != n_rows:
        raise RtemisLengthError(f"`weights` has {len(values)} values for {n_rows} training rows.")
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise InputValueError("`weights` must be finite, not negative, and not all zero.")
    return values.copy()


def _check_outcome(data: Dataset) -> None:
    column = data.outcome_column
    names = [each.name for each in (*data.features.columns, column)]
    if (missing := np.isnan(data.outcome)).any():
        blank = np.isnan(data.features.values[missing]).all()
        advice = ' Those rows are empty: drop them with `dropna(how="all")`.' if blank else ""
        raise RtemisMissingData(
            f"The outcome {column.name!r} is missing in {missing.sum()} of {len(data)} training "
            f"rows, first at position {missing.argmax()}.{header_hint(names) or advice}"
        )
    if not (column.is_number or column.is_factor):
        advice = ' For classification, convert it with `r.factor` or `astype("category")`.'
        advice = header_hint(names) or text_hint(column.levels) or advice
        raise RtemisOutcomeError(
            f"The outcome is the last column, {column.name!r}, and must be numbers or a factor; it "
            f"holds {listed(column.levels)}.{advice}"
        )
    if len(column.levels) == 1:
        raise RtemisOutcomeError(
            f"The outcome {column.name!r} has one level, and needs two or more."
        )
    if np.isinf(data.outcome).any():
        raise DataValueError(
            f"The outcome {column.name!r} has infinite values in the training rows."
        )


def _with_sorted_text(table: Table) -> Table:
    """Put the labels of text columns in the order that ``factor`` would give them."""
    columns = tuple(
        replace(column, levels=tuple(sorted_text(column.levels)))
        if column.kind == "character"
        else column
        for column in table.columns
    )
    return conform(table, columns, "x")


def _check_levels(frame: pd.DataFrame, argument: str, training: Dataset) -> None:
    """Require the training levels, as R does. Labels match by text, so their order is free."""
    trained = (*training.features.columns, training.outcome_column)
    dtypes = dict(zip(label_texts(frame.columns), frame.dtypes, strict=True))
    for expected in trained:
        if expected.is_factor and isinstance(
            dtype := dtypes.get(expected.name), pd.CategoricalDtype
        ):
            found = label_texts(dtype.categories)
            if sorted(found) != sorted(expected.levels):
                raise RtemisLevelMismatch(
                    f"Column {expected.name!r} has the levels {listed(found)} in `{argument}`, but "
                    f"{listed(expected.levels)} in `x`. Make the factor before you split the data."
                )
