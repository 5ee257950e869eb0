"""Fold IDs: read from a vector, named as R names them, and kept in order of first appearance."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray
from rconformal._core.ordering import group_rows
from rconformal._errors import listed
from rconformal.r.values import as_factor, as_vector, label_texts, vector_type
from rconformal.vennabers.inputs import check_length, described


class Folds(NamedTuple):
    """The IDs, and each row's position among them."""

    ids: tuple[str, ...]
    codes: IntArray

    def rows(self) -> dict[str, IntArray]:
        """Return each fold's rows, by ID."""
        return dict(zip(self.ids, group_rows(self.codes, len(self.ids)), strict=True))


def read_folds(fold: object, n_labels: int) -> Folds:
    """Read one fold ID per row.

    >>> read_folds([3.0, 1e5, 3.0], 3)
    Folds(ids=('3', '1e+05'), codes=array([0, 1, 0]))
    """
    vector = as_vector(fold) if as_factor(fold) is None else None
    if vector is None or vector_type(vector) in (None, "logical"):
        raise TypeError(
            f"`fold` must be a vector of strings or of whole numbers; got {described(fold)}. "
            "Convert categories or booleans with `.astype(str)`."
        )
    codes, distinct = pd.factorize(vector)
    if codes.min(initial=0) < 0:
        raise ValueError(f"`fold` has a missing ID at position {codes.argmin()}.")
    for value in distinct.tolist():
        if value == "":
            raise ValueError("`fold` has an empty string as an ID; give that fold a name.")
        if not isinstance(value, str) and not (value > 0 and value % 1 == 0):
            advice = " Add 1 to folds that count from 0." if value == 0 else ""
            raise ValueError(f"`fold` numbers must be whole and above 0; got {value}.{advice}")
    check_length("fold", codes.size, n_labels)
    ids = tuple(label_texts(distinct))
    if len(ids) < 2:
        raise ValueError(
            f"`fold` must hold two or more IDs; got only {listed(ids)}. For one calibration set, "
            "use `venn_abers` or `venn_abers_regression`."
        )
    if len(set(ids)) < len(ids):
        raise ValueError("`fold` has IDs that agree in their first 15 digits; pass them as text.")
    return Folds(ids, codes.astype(np.int64, copy=False))
