"""The true outcomes that regions are judged against, read by position."""

from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError, RtemisDimError, listed
from rconformal._learners.table import Column
from rconformal.rtemis.data.dataset import outcome_numbers
from rconformal.rtemis.data.matching import label_codes
from rconformal.rtemis.data.reading import read_column
from rconformal.rtemis.data.untidy import label_hint


def numbers(true_outcome: Any, n_rows: int) -> FloatArray:
    """Read the outcomes of a regression."""
    return outcome_numbers(*_read(true_outcome, n_rows), "The truth")


def labels(true_outcome: Any, n_rows: int, classes: tuple[str, ...]) -> FloatArray:
    """Return each label's position among the classes: negative if it is none, NaN if missing."""
    codes, unknown = label_codes(*_read(true_outcome, n_rows), classes)
    # A class that training lacked is a miss. A misspelt class would pass for one.
    if unknown and ((hint := label_hint(unknown, classes)) or not np.any(codes >= 0)):
        raise DataValueError(
            f"`true_outcome` holds {listed(unknown)}, but the classes are {listed(classes)}.{hint}"
        )
    return codes


def _read(true_outcome: Any, n_rows: int) -> tuple[Column, FloatArray]:
    column, values = read_column("true_outcome", [] if true_outcome is None else true_outcome)
    if len(values) != n_rows:
        raise RtemisDimError(f"`true_outcome` has {len(values)} values for {n_rows} regions.")
    return column, values
