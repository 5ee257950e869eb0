"""The rule for names of columns and classes."""

import reprlib
from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from rconformal.r.values import as_frame


def check_names(subject: str, names: Iterable[Hashable]) -> None:
    """Require names that are distinct, not missing and not empty."""
    seen = set()
    for name in names:
        if name is None or name is pd.NA or name != name or name == "" or name in seen:
            problem = "occurs twice" if name in seen else "is no name"
            raise ValueError(f"{subject} must be distinct and nonempty; {name!r} {problem}.")
        seen.add(name)


def read_name(argument: str, value: object) -> Hashable:
    """Read one column name."""
    if not isinstance(value, str | int | np.integer) or isinstance(value, bool) or value == "":
        raise TypeError(f"`{argument}` must be the name of one column; got {reprlib.repr(value)}.")
    return value


def read_names(argument: str, value: object) -> list[Hashable]:
    """Read one column name or several."""
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, Iterable) or isinstance(value, set | dict | pd.DataFrame):
        raise TypeError(f"`{argument}` must be a list of column names; got {value!r}.")
    names = list(value)
    if not names or not all(isinstance(name, Hashable) for name in names):
        raise ValueError(f"`{argument}` must list one or more column names; got {value!r}.")
    check_names(f"The names in `{argument}`", names)
    return names


def read_frame(argument: str, value: object) -> pd.DataFrame:
    """Require a data frame in which a name finds one column."""
    frame = as_frame(value)
    if frame is None:
        raise TypeError(f"`{argument}` must be a data frame; got {type(value).__name__}.")
    check_names(f"The column names of `{argument}`", frame.columns)
    return frame


def select(argument: str, frame: pd.DataFrame, names: Iterable[Hashable]) -> pd.DataFrame:
    """Return the named columns in that order, and say which are absent."""
    wanted = list(names)
    if wanted == frame.columns.tolist():
        return frame
    absent = [name for name in wanted if name not in frame.columns]
    if absent:
        raise ValueError(f"`{argument}` lacks the columns {absent}; it has {list(frame.columns)}.")
    return frame[wanted]
