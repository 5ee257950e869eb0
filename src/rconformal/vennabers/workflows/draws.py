"""The default splits. They use R's random stream as rsample and vennabers do, draw for draw."""

import math
import warnings

import numpy as np

from rconformal._arrays import IntArray
from rconformal.r.collation import sorted_text
from rconformal.r.stream import Stream
from rconformal.vennabers.workflows.plans import Plan, Split, fold_ids

# The positions of each class's rows, ascending, by label and in level order.
Strata = dict[str, IntArray]

_RARE_SHARE = 0.1


def draw_holdout(n_rows: int, strata: Strata | None, share: float, stream: Stream) -> Split:
    """Hold out ``share`` of the rows, as ``rsample::initial_split`` does."""
    # Plain doubles, as in R: 90 rows with a share of 0.3 train on 62, not 63.
    if strata is None:
        training = stream.positions(n_rows, math.floor(n_rows * (1 - share)))
    else:
        drawn = (
            rows[np.sort(stream.positions(len(rows), math.floor(len(rows) * (1 - share))))]
            for rows in _visiting_order(strata, n_rows)
        )
        training = np.concatenate(list(drawn))
    if len(training) in (0, n_rows):
        raise ValueError(
            f"Holding out a share of {share} of {n_rows} samples leaves {len(training)} to train "
            "on, but both parts need rows. Change the share, or supply more data."
        )
    held_out = np.ones(n_rows, np.bool_)
    held_out[training] = False
    return Split(training, np.flatnonzero(held_out))


def draw_folds(n_rows: int, strata: Strata | None, count: int, stream: Stream) -> Plan:
    """Deal the rows into ``count`` folds, as ``rsample::vfold_cv`` does."""
    if count >= n_rows:
        raise ValueError(f"`v` must be below the number of rows; got {count} for {n_rows} samples.")
    fold = np.empty(n_rows, np.int64)
    for rows in [np.arange(n_rows)] if strata is None else _visiting_order(strata, n_rows):
        fold[rows] = stream.positions(len(rows), len(rows)) % count
    # Every stratum starts at the first fold, so small strata can leave the last folds empty.
    filled = int(fold.max()) + 1
    if filled < 2:
        raise ValueError("Stratified folds need a class with two or more rows; each has one.")
    return {
        name: Split(np.flatnonzero(fold != number), np.flatnonzero(fold == number))
        for number, name in enumerate(fold_ids(filled))
    }


def draw_sized(
    n_rows: int,
    strata: Strata | None,
    sizes: tuple[float | None, float | None],
    stream: Stream,
) -> Split:
    """Draw a training and a calibration part of the given sizes; rows may be left over."""
    n_training, n_calibration = _row_counts(n_rows, *sizes)
    groups = [np.arange(n_rows)] if strata is None else list(strata.values())
    counts = np.array([len(rows) for rows in groups])
    training = _quotas(n_training, counts, counts)
    calibration = _quotas(n_calibration, counts, counts - training)
    role = np.empty(n_rows, np.int8)
    for rows, first, second in zip(groups, training, calibration, strict=True):
        shuffled = rows[stream.positions(len(rows), len(rows))]
        role[shuffled] = np.repeat([0, 1, 2], [first, second, len(rows) - first - second])
    return Split(*(np.flatnonzero(role == number) for number in range(3)))


def _visiting_order(strata: Strata, n_rows: int) -> list[IntArray]:
    """Return the strata by the alphabetical order of their labels, which rsample follows."""
    rare = [label for label, rows in strata.items() if 0 < len(rows) / n_rows < _RARE_SHARE]
    if rare:
        warnings.warn(
            f"The class {rare[0]!r} has under 10% of the rows, so a stratified part may hold very "
            "few of them.",
            UserWarning,
            stacklevel=1,
        )
    return [strata[label] for label in sorted_text(strata)]


def _row_counts(n_rows: int, training: float | None, calibration: float | None) -> tuple[int, int]:
    first = second = 0
    if training is not None:
        first = math.floor(n_rows * training) if training < 1 else int(training)
    if calibration is not None:
        second = math.ceil(n_rows * calibration) if calibration < 1 else int(calibration)
    if training is None:
        first = max(n_rows - second, 0)
    if calibration is None:
        second = max(n_rows - first, 0)
    if first + second > n_rows or not (first and second):
        raise ValueError(
            f"`training_size={training}` and `calibration_size={calibration}` give {first} "
            f"training and {second} calibration rows. Each part needs a row, and together they "
            f"can have at most the {n_rows} samples."
        )
    return first, second


def _quotas(total: int, counts: IntArray, room: IntArray) -> IntArray:
    """Share out ``total`` rows by largest remainders, with ties in level order.

    >>> _quotas(4, np.array([3, 3, 4]), np.array([3, 3, 1]))
    array([2, 1, 1])
    """
    exact = total * counts / counts.sum()
    quotas: IntArray = np.minimum(np.floor(exact).astype(np.int64), room)
    ranking = np.argsort(np.floor(exact) - exact, kind="stable")
    while spare := total - quotas.sum():
        quotas[ranking[quotas[ranking] < room[ranking]][:spare]] += 1
    return quotas
