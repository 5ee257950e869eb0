from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from rconformal import load, save
from tests._storage.specimens import NEW, specimen

DAYS = pd.date_range("2024-03-27", periods=8, name="day")
TEXT = ["b", "a", "a", None, "", "nan", "é", "1"]
GAPS = [3, None, 1, 1, 2**62 + 1, 0, 0, -1]

INDEXES = {
    "range": pd.RangeIndex(20, 4, -2, name=7),
    "repeated": pd.Index([5, 5, 1, 1, 0, 9, 9, 2], name=("a", 1)),
    "unsigned": pd.Index(np.arange(8, dtype=np.uint64) + np.uint64(2**63)),
    "single precision": pd.Index([np.nan, np.inf, *range(6)], dtype="float32"),
    "logical": pd.Index([True, False] * 4),
    "text": pd.Index(TEXT, name="id"),
    "object": pd.Index(TEXT, dtype=object),
    "string": pd.Index(TEXT, dtype="string"),
    "nullable": pd.Index(pd.array(GAPS, dtype="Int64")),
    "arrow": pd.Index(pd.array(GAPS, dtype="int64[pyarrow]")),
    "arrow dates": pd.Index(DAYS.date, dtype="date32[pyarrow]"),
    "mixed": pd.Index([1, 1.5, True, b"\xff", 10**30, (1, ("a",)), pd.NA, Decimal("1.10")]),
    "tuples": pd.Index([(i, "a") for i in range(8)], tupleize_cols=False),
    "python times": pd.Index(
        [
            *(date(2020, 1, 2), time(3, 4), datetime(2020, 1, 2, tzinfo=UTC), timedelta(-1, 2, 3)),
            *(pd.Timestamp(1), pd.Timedelta(-1), pd.NaT, UUID(int=1)),
        ]
    ),
    "dates": DAYS,
    "seconds with a gap": pd.DatetimeIndex([None, *DAYS[1:]]).as_unit("s"),
    "zone": pd.date_range("2024-03-27", periods=8, tz="Europe/Paris"),
    "repeated hour": pd.date_range("2024-10-27", periods=8, freq="h", tz="Europe/Paris"),
    "utc": DAYS.tz_localize("UTC"),
    "offset": DAYS.tz_localize(timezone(timedelta(hours=-3, minutes=-30))),
    "durations": pd.timedelta_range("1h", periods=8, freq="90min"),
    "periods": pd.period_range("2024Q1", periods=8, freq="Q-NOV"),
    "intervals": pd.interval_range(0, 8, closed="left"),
    "categorical": pd.CategoricalIndex(TEXT, ["unused", "é", "b", "a", "", "nan", "1"], True),
    "bins": pd.CategoricalIndex(pd.cut(range(8), 3), name="bin"),
    "levels": pd.MultiIndex.from_arrays(
        [TEXT, DAYS.tz_localize("Asia/Tokyo"), pd.Categorical([2, 1] * 4), range(8)],
        names=["id", "day", None, 0],
    ),
}


@pytest.mark.parametrize("name", INDEXES)
def test_a_region_keeps_its_index(name, tmp_path):
    index = INDEXES[name]
    save(specimen("split").predict(NEW.set_axis(index)), tmp_path / "x")
    loaded = load(tmp_path / "x").to_frame().index
    pd.testing.assert_index_equal(loaded, index)
    assert type(loaded) is type(index)
    assert list(map(type, loaded)) == list(map(type, index))
    assert getattr(loaded, "freq", None) == getattr(index, "freq", None)


def test_dates_that_skip_holidays_keep_their_values(tmp_path):
    index = pd.bdate_range("2024-12-20", periods=8, freq="C", holidays=["2024-12-25"])
    save(replace(specimen("intervals"), index=index), tmp_path / "x")
    assert load(tmp_path / "x").index.equals(index)


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (pd.Index([object()] * 8), "holds a object"),
        (pd.Index([1j] * 8), "index has the type complex128"),
        (DAYS.tz_localize("dateutil/Europe/Paris"), "unnamed time zone"),
    ],
)
def test_labels_that_a_file_cannot_hold_are_named(index, message, tmp_path):
    with pytest.raises(TypeError, match=message):
        save(replace(specimen("intervals"), index=index), tmp_path / "x")


def test_infinite_bounds_survive(tmp_path):
    edge = np.full(8, np.inf)
    save(replace(specimen("intervals"), lower=-edge, upper=edge, q=np.inf), tmp_path / "x")
    region = load(tmp_path / "x")
    assert region.q == np.inf
    assert (region.lower == -np.inf).all()
    assert (region.upper == np.inf).all()
