"""Split plans: which rows train a model and which are held out, and the rules that a plan obeys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from rconformal._arrays import IntArray, read_only
from rconformal.r.values import as_vector

INDUCTIVE_ID = "Inductive1"


@dataclass(frozen=True, eq=False)
class Split:
    """Row positions, counted from 0, under rsample's names for the parts.

    Attributes
    ----------
    analysis
        The rows that train.
    assessment
        The rows that are held out.
    unassigned
        The rows that ``training_size`` and ``calibration_size`` leave over; otherwise None.
    """

    analysis: IntArray
    assessment: IntArray
    unassigned: IntArray | None = None

    def within(self, rows: IntArray) -> Self:
        """Turn positions among ``rows`` into the rows themselves."""
        parts = (self.analysis, self.assessment, self.unassigned)
        return type(self)(*(read_only(rows[part]) for part in parts if part is not None))


Plan = dict[str, Split]


def fold_ids(count: int) -> list[str]:
    """Name folds as rsample does.

    >>> fold_ids(2), fold_ids(10)[0]
    (['Fold1', 'Fold2'], 'Fold01')
    """
    return [f"Fold{number:0{len(str(count))}}" for number in range(1, count + 1)]


def is_fixed(splits: object) -> bool:
    """Tell whether ``splits`` lists positions, which fit one data set only."""
    return isinstance(splits, list | tuple | Mapping)


def is_splitter(splits: object) -> bool:
    """Tell whether ``splits`` is a scikit-learn splitter. Strings have ``split`` too."""
    return hasattr(splits, "get_n_splits") and not isinstance(splits, type)


def check_plan_source(name: str, splits: object) -> object:
    """Refuse what is neither a plan nor a way to make one."""
    is_function = callable(splits) and not isinstance(splits, type)
    if not (is_fixed(splits) or is_splitter(splits) or is_function):
        raise TypeError(
            f"`{name}` must be a scikit-learn splitter such as `KFold(5)`, a list or dict of "
            "(train, calibration) positions, or a function of the data that returns one of "
            f"these; got {type(splits).__name__}. Wrap a generator in `list()`."
        )
    return splits


def read_plan(name: str, splits: object, n_rows: int) -> Plan:
    """Read one ``(train, held out)`` pair, or many, each of which cuts all the rows in two."""
    if isinstance(splits, Mapping):
        pairs = dict(splits)
    elif isinstance(splits, Iterable) and not isinstance(splits, str):
        listed = list(splits)
        if len(listed) == 2 and all(as_vector(part) is not None for part in listed):
            listed = [listed]
        pairs = dict(zip(fold_ids(len(listed)), listed, strict=True))
    else:
        raise TypeError(
            f"`{name}` must give (train, calibration) positions; got {type(splits).__name__}."
        )
    for fold in pairs:
        if not (isinstance(fold, str) and fold):
            raise ValueError(f"The fold ids in `{name}` must be nonempty strings; got {fold!r}.")
    return {
        fold: _read_split(f"{fold} of `{name}`" if len(pairs) > 1 else f"`{name}`", pair, n_rows)
        for fold, pair in pairs.items()
    }


def only_split(name: str, plan: Plan) -> Split:
    """Return the one split of a holdout plan."""
    if len(plan) != 1:
        raise ValueError(
            f"`{name}` must give one split for a holdout, as `ShuffleSplit(1)` does; got "
            f"{len(plan)}."
        )
    return next(iter(plan.values()))


def check_folds(name: str, plan: Plan, n_rows: int) -> Plan:
    """Require two or more folds that hold out every row once."""
    if len(plan) < 2:
        raise ValueError(f"`{name}` must give two or more folds, as `KFold` does; got {len(plan)}.")
    _check_once_each(
        f"The folds of `{name}` must hold out every row exactly once",
        [split.assessment for split in plan.values()],
        n_rows,
    )
    return plan


def _read_split(name: str, pair: object, n_rows: int) -> Split:
    if not isinstance(pair, list | tuple | np.ndarray) or len(pair) != 2:
        raise TypeError(f"{name} must be a pair (train, calibration) of row positions.")
    parts = [_read_positions(name, part, n_rows) for part in pair]
    _check_once_each(f"{name} must put every row in exactly one of its parts", parts, n_rows)
    return Split(*parts)


def _read_positions(name: str, part: object, n_rows: int) -> IntArray:
    positions = as_vector(part)
    if positions is None or positions.dtype.kind not in "if":
        raise TypeError(
            f"{name} must hold row positions as whole numbers. Turn a boolean mask into positions "
            "with `numpy.flatnonzero`."
        )
    if not positions.size:
        raise ValueError(f"{name} has an empty part; training and calibration both need rows.")
    wrong = ~((positions >= 0) & (positions < n_rows) & (positions == np.floor(positions)))
    if wrong.any():
        raise ValueError(
            f"{name} must hold whole row positions from 0 to {n_rows - 1}; got "
            f"{positions[wrong][0]}. Positions count from 0, as in `iloc`."
        )
    return positions.astype(np.int64)


def _check_once_each(rule: str, parts: list[IntArray], n_rows: int) -> None:
    counts = np.bincount(np.concatenate(parts), minlength=n_rows)
    wrong = np.flatnonzero(counts != 1)
    if wrong.size:
        raise ValueError(f"{rule}; position {wrong[0]} occurs {counts[wrong[0]]} times.")
