"""Strata: a factor's levels, or a number's bins of equal width."""

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, IntArray
from rconformal._core.ordering import group_rows
from rconformal._errors import DataValueError, InputValueError, RtemisMissingData, RtemisTypeError
from rconformal.r.factors import factor
from rconformal.r.values import as_factor, as_vector, vector_type

_FIRST_LOOK = 1000
_FEW_BINS = 16


def stratify(
    column: object, n_bins: int, name: str, rows: IntArray | None = None
) -> tuple[list[IntArray], int]:
    """Return the positions in each stratum that has any, in R's order, and the bins in force.

    Only ``rows`` of the column count, if given; the positions then refer to those.
    """
    keep = slice(None) if rows is None else rows
    categories = as_factor(column)
    if categories is None:
        vector = as_vector(column)
        if vector is not None and vector.dtype.kind in "mM":
            vector = np.where(np.isnat(vector), np.nan, vector.view(np.int64))
        kind = None if vector is None else vector_type(vector)
        if vector is None or kind is None:
            raise RtemisTypeError(
                f"Cannot stratify by {name}: it must hold numbers, text, booleans or categories, "
                "and one of these only. Name another column in `stratify_var`."
            )
        if kind in ("double", "integer"):
            codes, n_bins = _bins(vector[keep].astype(np.float64, copy=False), n_bins, name)
            return group_positions(codes), n_bins
        categories = factor(vector)
    codes = categories.codes[keep]
    _refuse_missing(int(np.count_nonzero(codes < 0)), name)
    return group_positions(codes), n_bins


def equal_width_edges(low: float, high: float, n_bins: int) -> FloatArray:
    """Return the inner edges of R's ``cut(x, n_bins)``, whose bins are closed on the right.

    >>> equal_width_edges(1, 10, 3)
    array([4., 7.])
    """
    if low == high:
        margin = (abs(low) or 1) / 1000
        low, high = low - margin, high + margin
    return low + np.arange(1, n_bins, dtype=np.float64) * ((high - low) / n_bins)


def group_positions(codes: IntArray) -> list[IntArray]:
    """Return the ascending positions of each code that occurs, in the order of the codes."""
    return [rows for rows in group_rows(codes, int(codes.max()) + 1) if rows.size]


def _bins(values: FloatArray, n_bins: int, name: str) -> tuple[IntArray, int]:
    low, high = float(values.min()), float(values.max())
    if not np.isfinite(high - low):
        _refuse_missing(int(np.isnan(values).sum()), name)
        raise DataValueError(f"Cannot cut {name} into bins: it runs from {low} to {high}.")
    if pd.unique(values[:_FIRST_LOOK]).size < n_bins:
        n_bins = min(n_bins, pd.unique(values).size)
    if n_bins < 2:
        cause = f"it has only one value, {low}" if low == high else "`strat_n_bins` is 1"
        raise InputValueError(f"Cannot cut {name} into 2 or more bins to stratify by: {cause}.")
    edges = equal_width_edges(low, high, n_bins)
    if n_bins > _FEW_BINS:
        return np.searchsorted(edges, values), n_bins
    return np.sum([values > edge for edge in edges], axis=0, dtype=np.uint8), n_bins


def _refuse_missing(count: int, name: str) -> None:
    # R goes on, but pads every stratum with the missing rows and so deals out the wrong ones.
    if count:
        raise RtemisMissingData(
            f"Cannot stratify by {name}: {count} of its values are missing. Drop or fill those "
            "rows, or name another column in `stratify_var`."
        )
