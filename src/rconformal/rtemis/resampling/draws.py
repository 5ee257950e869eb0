"""The random part of each resampler. The order of the draws is R's."""

import numpy as np

from rconformal._arrays import IntArray
from rconformal._errors import DataValueError, InputValueError
from rconformal.r.stream import Stream
from rconformal.rtemis.resampling.strata import equal_width_edges


def deal_folds(strata: list[IntArray], n_folds: int, stream: Stream) -> IntArray:
    """Return each row's fold: a stratum's permuted ranks, cut into bins of equal width."""
    if len(strata) < 2:
        raise InputValueError(
            "K-fold resampling needs two or more strata, but the column to stratify by has only "
            "one value. Name another column in `stratify_var`."
        )
    n_rows = sum(map(len, strata))
    if not 2 <= n_folds <= n_rows:
        raise InputValueError(
            f"`n_resamples` must lie between 2 and the number of cases, {n_rows}, for K-fold "
            f"resampling; got {n_folds}."
        )
    folds = np.empty(n_rows, np.min_scalar_type(n_folds))
    for rows in strata:
        last_ranks = equal_width_edges(1, rows.size, n_folds).astype(np.int64)
        sizes = np.diff(last_ranks, prepend=0, append=rows.size)
        fold_of_rank = np.arange(n_folds, dtype=folds.dtype).repeat(sizes)
        folds[rows] = fold_of_rank[stream.positions(rows.size, rows.size)]
    if empty := n_folds - np.count_nonzero(np.bincount(folds)):
        raise DataValueError(
            f"{empty} of the {n_folds} folds would hold out no case, because the largest stratum "
            f"has only {max(map(len, strata))}. Lower `n_resamples` or `strat_n_bins`, or use "
            "`setup_LOOCV()`."
        )
    return folds


def subsamples(strata: list[IntArray], count: int, share: float, stream: Stream) -> list[IntArray]:
    """Draw ``count`` times a share of each stratum."""
    sizes = [int(share * rows.size) for rows in strata]
    if not any(sizes):
        raise DataValueError(
            f"A subsample would have no training case: `train_p`, {share}, of the largest stratum, "
            f"{max(map(len, strata))} cases, is less than one. Raise it or use fewer strata."
        )
    n_rows = sum(map(len, strata))
    drawn = []
    for _ in range(count):
        chosen = np.zeros(n_rows, np.bool_)
        for rows, size in zip(strata, sizes, strict=True):
            chosen[rows[stream.positions(rows.size, size)]] = True
        drawn.append(np.flatnonzero(chosen))
    return drawn


def top_up(rows: IntArray, length: int, stream: Stream) -> IntArray:
    """Repeat some of the ascending ``rows`` until there are ``length``."""
    wanted = length - rows.size
    repeats = stream.positions(rows.size, wanted, replace=wanted > rows.size)
    return rows.repeat(np.bincount(repeats, minlength=rows.size) + 1)


def bootstrap(n_rows: int, stream: Stream) -> IntArray:
    """Draw ``n_rows`` rows with replacement, and sort them."""
    rows = stream.positions(n_rows, n_rows, replace=True)
    return np.sort(rows.astype(np.int32)).astype(np.int64)
