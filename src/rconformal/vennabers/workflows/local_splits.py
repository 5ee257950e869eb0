"""Plans prepared in advance, each found again by the data that it was made for."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray
from rconformal.vennabers.inputs import described
from rconformal.vennabers.workflows.failures import located
from rconformal.vennabers.workflows.names import read_frame, read_names, select
from rconformal.vennabers.workflows.plans import (
    INDUCTIVE_ID,
    Plan,
    check_folds,
    only_split,
    read_plan,
)


@dataclass(frozen=True, eq=False)
class PreparedSplits:
    """The function of the local data that `local_calibration_splits` returns."""

    columns: tuple[Hashable, ...]
    entries: tuple[tuple[pd.DataFrame, Plan], ...]

    def __call__(self, data: object) -> dict[str, tuple[IntArray, IntArray]]:
        frame = read_frame("data", data).reset_index(drop=True)
        if tuple(frame.columns) != self.columns:
            raise ValueError(
                f"The prepared `columns` must be the predictors and then the outcome, "
                f"{frame.columns.tolist()}; got {list(self.columns)}."
            )
        for prepared, plan in self.entries:
            if _same_data(prepared, frame):
                return {
                    fold: (split.analysis.copy(), split.assessment.copy())
                    for fold, split in plan.items()
                }
        raise ValueError(
            f"No prepared plan matches these {len(frame)} rows. An entry's data must have the same "
            "values, dtypes and row order; a class pair has only its own two categories."
        )

    def __repr__(self) -> str:
        return f"<local_calibration_splits: {len(self.entries)} prepared>"


def local_calibration_splits(
    splits: Sequence[tuple[Any, Any]], columns: Sequence[Hashable]
) -> PreparedSplits:
    """Build a ``splits`` function from plans that were prepared for known data sets.

    Mirrors R's ``vennabers::local_calibration_splits``. It serves a workflow that is fitted many
    times, as in resampling, when each of those fits is to use a split of your own.

    Parameters
    ----------
    splits : list of (DataFrame, plan)
        A plan is one pair of (train, calibration) positions, or a list or dict of such folds.
    columns : list of str
        The predictors and then the outcome. Data match an entry if these columns have the same
        values, dtypes and row order. The index plays no part.

    Examples
    --------
    >>> data = pd.DataFrame({"x": [1, 2, 3], "y": [4, 5, 6]})
    >>> local_calibration_splits([(data, ([0, 2], [1]))], ["x", "y"])(data)
    {'Inductive1': (array([0, 2]), array([1]))}
    """
    names = read_names("columns", columns)
    if not isinstance(splits, list | tuple) or not splits:
        raise TypeError(
            f"`splits` must be a list of one or more (data, plan) pairs; got {described(splits)}."
        )
    entries: list[tuple[pd.DataFrame, Plan]] = []
    for position, entry in enumerate(splits):
        with located(f"splits[{position}]"):
            frame, plan = _read_entry(entry, names)
            for earlier, (other_frame, other_plan) in enumerate(entries):
                if _same_data(frame, other_frame) and not _same_plan(plan, other_plan):
                    raise ValueError(f"splits[{earlier}] has another plan for the same data.")
        entries.append((frame, plan))
    return PreparedSplits(tuple(names), tuple(entries))


def _read_entry(entry: object, columns: list[Hashable]) -> tuple[pd.DataFrame, Plan]:
    if not isinstance(entry, list | tuple) or len(entry) != 2:
        raise TypeError(f"An entry must be a pair (data, plan); got {described(entry)}.")
    frame = select("data", read_frame("data", entry[0]), columns).reset_index(drop=True).copy()
    plan = read_plan("plan", entry[1], len(frame))
    if len(plan) > 1:
        return frame, check_folds("plan", plan, len(frame))
    return frame, {INDUCTIVE_ID: only_split("plan", plan)}


def _same_data(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    return first.shape == second.shape and first.equals(second)


def _same_plan(first: Plan, second: Plan) -> bool:
    return list(first) == list(second) and all(
        np.array_equal(one.analysis, other.analysis)
        and np.array_equal(one.assessment, other.assessment)
        for one, other in zip(first.values(), second.values(), strict=True)
    )
