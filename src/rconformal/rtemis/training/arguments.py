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
from rconformal._learners.table import Column
from rconformal.r.collation import sorted_text
from rconformal.r.factors import factor
from rconformal.r.values import as_factor, as_frame, as_numbers, as_vector, label_texts, vector_type
from rconformal.rtemis.columns import with_outcome
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.data.reading import read_source, read_table
from rconformal.rtemis.data.untidy import check_header, check_levels, header_hint, text_hint
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.training.fitting import require_numbers_or_factors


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
    if labels is None:
        return np.empty(0)
    own = np.array(as_vector(labels.categories))
    # scikit-learn refuses other objects, such as the intervals from `pandas.cut`.
    plain = own.ndim == 1 and vector_type(own) is not None
    return own if plain else np.array(label_texts(labels.categories), object)


def read_training(
    frame: pd.DataFrame, config: SupervisedPreprocessorConfig | None, *, foreign: bool
) -> tuple[Inputs, Dataset]:
    """Read the training rows. A ``foreign`` estimator judges unprocessed predictors itself."""
    if len(frame) == 0:
        raise RtemisDimError("`x` has no rows to train on.")
    table = read_table(frame)
    names = Counter(column.name for column in table.columns)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise RtemisDimError(f"`x` has more than one column named {listed(repeated)}.")
    data = Dataset.of(table)
    untouched, unread = foreign and config is None, (config and config.remove_features) or ()
    check_header([*names][-1:] if untouched else [name for name in names if name not in unread])
    if not (foreign or (config and config.may_convert_or_remove)):
        require_numbers_or_factors(data.features)
    _check_outcome(data)
    if untouched:
        source = read_source(frame.iloc[:, :-1])
        return Inputs(source.columns, untouched), replace(data, features=source)
    columns = tuple(_as_trained(column, unread) for column in data.features.columns)
    inputs = Inputs(columns, unread=unread)
    features = inputs.conformed(data.features, "x")
    for column, values in zip(columns, features.values.T, strict=True):
        check_levels(column, values)
    return inputs, replace(data, features=features)


def read_held_out(value: object, argument: str, inputs: Inputs, training: Dataset) -> Dataset:
    """Read ``dat_validation`` or ``dat_test``, whose predictors R finds by name."""
    frame = as_frame(value)
    if frame is not None:
        value = frame = _in_order(with_outcome(frame, argument), inputs.columns)
        if not inputs.untouched:
            _check_types(frame, argument, training)
    data = inputs.read_with_outcome(value, argument)
    if len(data) == 0:
        raise RtemisDimError(f"`{argument}` has no rows. Leave it out.")
    return data.coded_as(training.outcome_column, argument)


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
        raise InputValueError(
            "`weights` must be finite, not negative, and not all zero; they run from "
            f"{values.min()} to {values.max()}."
        )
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
    check_levels(column, data.outcome)


def _as_trained(column: Column, unread: tuple[str, ...]) -> Column:
    """Put the labels of a text column in the order that ``factor`` would give them."""
    if column.name in unread:
        return Column(column.name)
    if column.kind == "character":
        return replace(column, levels=tuple(sorted_text(column.levels)))
    return column


def _in_order(frame: pd.DataFrame, trained: tuple[Column, ...]) -> pd.DataFrame:
    found, names = label_texts(frame.columns[:-1]), [column.name for column in trained]
    if found == names or sorted(found) != sorted(names):
        return frame
    positions = {name: j for j, name in enumerate(found)}
    return frame.take([*map(positions.__getitem__, names), len(names)], axis=1)


def _check_types(frame: pd.DataFrame, argument: str, training: Dataset) -> None:
    """Require, as R does, the training outcome's type and each factor's levels."""
    trained, columns = training.outcome_column, training.features.columns
    if frame.shape[1] != len(columns) + 1:
        return
    found = read_table(frame).columns
    if (found[-1].is_factor, found[-1].is_number) != (trained.is_factor, trained.is_number):
        raise RtemisOutcomeError(
            f"The outcome in `{argument}`, {found[-1].name!r}, must be "
            f"{'a factor' if trained.is_factor else 'numbers'}, as in `x`. Convert it before you "
            "split the data."
        )
    for given, expected in zip(found, (*columns, trained), strict=True):
        levels = given.levels if given.is_factor else ()
        # `positive_class` reverses the two levels of `x` alone.
        reversible = expected is trained and len(levels) == 2
        same = levels == expected.levels or (reversible and levels[::-1] == expected.levels)
        if expected.is_factor and not same:
            got = f"the levels {listed(levels)}" if levels else "no factor"
            raise RtemisLevelMismatch(
                f"Column {expected.name!r} has the levels {listed(expected.levels)} in `x`, but "
                f"`{argument}` has {got} there. Make the factor before you split the data."
            )
