"""Read the ``X`` and ``y`` of ``fit`` and ``predict``. The outcome never reaches a model."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import indexable

from rconformal._errors import listed
from rconformal.r.values import as_frame
from rconformal.vennabers.workflows.names import read_frame, select
from rconformal.vennabers.workflows.outcomes import Levels, read_classes, read_numbers
from rconformal.vennabers.workflows.samples import Sample, count_rows
from rconformal.vennabers.workflows.settings import Settings


def read_features(argument: str, X: Any, settings: Settings, columns: list[Hashable] | None) -> Any:
    """Return a frame's ``columns``, or else all but the outcome. Other containers stay whole."""
    if as_frame(X) is None:
        if not (hasattr(X, "__len__") or hasattr(X, "__array__")) or type(X) in (str, dict, set):
            raise TypeError(
                f"`{argument}` must be a data frame, an array or a list of rows; got "
                f"{type(X).__name__}."
            )
        return indexable(X)[0]
    frame = read_frame(argument, X)
    if settings.schema is not None:
        settings.schema.check_encoded(argument, frame)
    if columns is not None:
        return select(argument, frame, columns)
    has_outcome = settings.outcome is not None and settings.outcome in frame.columns
    return frame.drop(columns=[settings.outcome]) if has_outcome else frame


def read_sample(X: Any, y: Any, settings: Settings, workflow: Any) -> Sample:
    """Read the data of ``fit``. Without ``y``, the outcome is a column of ``X``."""
    frame = as_frame(X)
    if frame is None and settings.predictors is not None:
        raise TypeError(f"`predictors` and `schema` need a data frame; got {type(X).__name__}.")
    features = read_features("X", X if frame is None else frame, settings, settings.predictors)
    if y is None:
        y = _outcome_column(frame, settings.outcome)
    name = getattr(y, "name", None) if settings.outcome is None else settings.outcome
    name = "y" if name is None else name
    if settings.schema is not None:
        settings.schema.check_encoded_outcome(y)
    truth, levels = (read_numbers(y, name), None) if settings.regression else read_classes(y, name)
    if len(truth) != count_rows(features) or not len(truth):
        raise ValueError(
            f"`X` and the outcome {name!r} must have the same number of rows, and at least one; "
            f"got {count_rows(features)} and {len(truth)}."
        )
    if levels is not None:
        if settings.frozen:
            truth, levels = _with_trained_classes(truth, levels, workflow.classes_)
        _check_class_count(levels, name, settings)
    dtype = y.dtype if isinstance(y, pd.Series) else None
    return Sample(features, np.arange(len(truth)), truth, levels, name, dtype)


def _outcome_column(frame: pd.DataFrame | None, outcome: Hashable | None) -> Any:
    if frame is None or outcome is None:
        raise ValueError(
            "A calibrated workflow requires y to be passed, but the target y is None. Pass `y`, "
            "or set `outcome` and pass a data frame that has this column."
        )
    return select("X", frame, [outcome]).iloc[:, 0]


def _with_trained_classes(truth: Any, levels: Levels, trained: Any) -> tuple[Any, Levels]:
    """Match a frozen model's classes. Plain labels need not show all of them."""
    known, found = np.sort(trained).tolist(), levels.labels.tolist()
    if not set(found) <= set(known) or (levels.declared and len(found) != len(known)):
        raise ValueError(
            f"The outcome must have the classes that the model was trained on ({listed(known)}); "
            f"got {listed(found)}."
        )
    if len(found) == len(known):
        return truth, levels
    return np.array([known.index(label) for label in found])[truth], Levels(np.sort(trained))


def _check_class_count(levels: Levels, name: Hashable, settings: Settings) -> None:
    if len(levels) < 2:
        raise ValueError(
            f"The outcome {name!r} must have two or more classes; got one class, "
            f"{listed(levels.texts)}."
        )
    if len(levels) > 2 and not settings.multiclass:
        raise ValueError(
            f'Only binary classification is supported with `classification="binary"`, but the '
            f"outcome {name!r} has {len(levels)} classes ({listed(levels.texts)}). Choose "
            '"ovo" or "ovr", or drop unused categories.'
        )
