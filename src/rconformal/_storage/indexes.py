"""A pandas index as plain records, which do not depend on how pandas holds it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta, timezone, tzinfo
from typing import Any, Literal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.frequencies import to_offset

from rconformal._arrays import IntArray

_SECOND = timedelta(seconds=1)
# The types that pandas may be asked for by name. Any other could be a third party's.
_LABEL_TYPES = re.compile(
    r"object|str|string|boolean|U?Int(8|16|32|64)|Float(32|64)|[\w\[\](), =/+:-]+\[pyarrow\]"
)


@dataclass(frozen=True, eq=False)
class StoredIndex(ABC):
    """What stands in a file for an index."""

    name: Any

    @abstractmethod
    def restored(self) -> pd.Index:
        """Return the index."""


@dataclass(frozen=True, eq=False)
class Range(StoredIndex):
    """Evenly spaced integers."""

    start: int
    stop: int
    step: int

    def restored(self) -> pd.Index:
        return pd.RangeIndex(self.start, self.stop, self.step, name=self.name)


@dataclass(frozen=True, eq=False)
class Numbers(StoredIndex):
    """Numbers or truth values of one of NumPy's types."""

    values: NDArray[Any]

    def restored(self) -> pd.Index:
        return pd.Index(self.values, name=self.name, copy=False)


@dataclass(frozen=True, eq=False)
class Labels(StoredIndex):
    """Text, mixed values, or those of a type that admits gaps."""

    values: tuple[Any, ...]
    dtype: str

    def restored(self) -> pd.Index:
        if not _LABEL_TYPES.fullmatch(self.dtype):
            raise ValueError(f"An index cannot have the type {self.dtype!r}.")
        # Before pandas 3, "str" would turn a gap into the text "nan".
        dtype = pd.Index([""]).dtype if self.dtype == "str" else self.dtype
        values = np.fromiter(self.values, object, len(self.values))
        return pd.Index(values, dtype=dtype, name=self.name, tupleize_cols=False)


@dataclass(frozen=True, eq=False)
class Durations(StoredIndex):
    """Lengths of time, as counts of a unit."""

    ticks: IntArray
    unit: Literal["s", "ms", "us", "ns"]
    frequency: str | None

    def restored(self) -> pd.Index:
        return self._finished(pd.TimedeltaIndex(self.ticks.view(f"m8[{self.unit}]")))

    def _finished(self, index: Any) -> pd.Index:
        # pandas renames frequencies, and zones change their rules. The labels need neither.
        with suppress(ValueError):
            index.freq = self.frequency
        named: pd.Index = index.rename(self.name)
        return named


@dataclass(frozen=True, eq=False)
class Instants(Durations):
    """Times since 1970. ``zone`` is an IANA name, or the seconds east of UTC."""

    zone: str | int | None

    def restored(self) -> pd.Index:
        index = pd.DatetimeIndex(self.ticks.view(f"M8[{self.unit}]"))
        if (zone := self.zone) is not None:
            # ZoneInfo vets the name, which pandas would also take for the path of a file.
            local = ZoneInfo(zone).key if isinstance(zone, str) else timezone(zone * _SECOND)
            index = index.tz_localize("UTC").tz_convert(local)
        return self._finished(index)


@dataclass(frozen=True, eq=False)
class Periods(StoredIndex):
    """Spans of the calendar, such as months, counted from 1970."""

    ordinals: IntArray
    frequency: str

    def restored(self) -> pd.Index:
        build: Callable[..., pd.Index] = pd.PeriodIndex.from_ordinals  # type: ignore[attr-defined]
        return build(self.ordinals, freq=self.frequency, name=self.name)


@dataclass(frozen=True, eq=False)
class Intervals(StoredIndex):
    """Ranges of numbers or of times."""

    left: Numbers | Durations
    right: Numbers | Durations
    closed: Literal["left", "right", "both", "neither"]

    def restored(self) -> pd.Index:
        ends = self.left.restored(), self.right.restored()
        return pd.IntervalIndex.from_arrays(*ends, self.closed, name=self.name)


@dataclass(frozen=True, eq=False)
class Categories(StoredIndex):
    """Positions among categories; -1 for a gap."""

    categories: Numbers | Labels | Durations | Periods | Intervals
    codes: IntArray
    ordered: bool

    def restored(self) -> pd.Index:
        values = pd.Categorical.from_codes(self.codes, self.categories.restored(), self.ordered)
        return pd.CategoricalIndex(values, name=self.name)


@dataclass(frozen=True, eq=False)
class Levels(StoredIndex):
    """Several levels, which bear the names. ``codes`` has a row of positions for each."""

    levels: tuple[Numbers | Labels | Durations | Periods | Intervals | Categories, ...]
    codes: IntArray

    def restored(self) -> pd.Index:
        levels: list[Any] = [level.restored() for level in self.levels]
        # pandas narrows the codes before it checks them.
        for level, codes in zip(levels, self.codes, strict=True):
            if ((codes < -1) | (codes >= len(level))).any():
                raise ValueError("An index has a code for which there is no label.")
        return pd.MultiIndex(levels, list(self.codes), names=[level.name for level in levels])


def stored_index(index: pd.Index) -> StoredIndex:
    """Return the record of an index."""
    if isinstance(index, pd.RangeIndex):
        return Range(index.name, index.start, index.stop, index.step)
    if isinstance(index, pd.MultiIndex):
        return Levels(None, tuple(map(_listed, index.levels)), np.array(index.codes, np.int64))
    return _listed(index)  # type: ignore[no-any-return]


def _listed(index: Any) -> Any:
    """Return a record that lists each label, so that its size is bounded by the file's."""
    name = index.name
    match type(index):
        case pd.CategoricalIndex:
            codes = index.codes.astype(np.int64)
            return Categories(name, _listed(index.categories), codes, bool(index.ordered))
        case pd.IntervalIndex:
            return Intervals(name, _listed(index.left), _listed(index.right), index.closed)
        case pd.PeriodIndex:
            return Periods(name, index.asi8, index.freqstr)
        case pd.TimedeltaIndex:
            return Durations(name, index.asi8, index.unit, _frequency(index))
        case pd.DatetimeIndex:
            return Instants(name, index.asi8, index.unit, _frequency(index), _zone(index.tz))
    if isinstance(index.dtype, np.dtype) and index.dtype.kind in "biuf":
        return Numbers(name, index.to_numpy())
    if not _LABEL_TYPES.fullmatch(index.dtype.name):
        raise TypeError(
            f"A region whose index has the type {index.dtype} cannot be saved. Convert the index "
            "of `newdata`, for example with `astype(str)`."
        )
    return Labels(name, tuple(index.tolist()), index.dtype.name)


def _frequency(index: Any) -> str | None:
    """Return the frequency if its name says all about it, which a list of holidays defeats."""
    try:
        return index.freqstr if to_offset(index.freqstr) == index.freq else None
    except ValueError:
        return None


def _zone(zone: tzinfo | None) -> str | int | None:
    if zone is None:
        return None
    if (offset := zone.utcoffset(None)) is not None and not hasattr(zone, "key"):
        return int(offset.total_seconds())
    # These are zoneinfo's and pytz's words for it.
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    raise TypeError(
        f"A region whose index has the unnamed time zone {zone!r} cannot be saved. Name the zone "
        "of `newdata`, as in `tz_convert('Europe/Paris')`."
    )
