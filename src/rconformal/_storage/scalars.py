"""Single values that JSON lacks, written as ``{tag: text}``. Most occur only as row labels."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

import pandas as pd

_MICROSECOND = timedelta(microseconds=1)


class Spelling(NamedTuple):
    """A type's way to text and back."""

    type: type
    write: Callable[[Any], str]
    read: Callable[[str], object]


SPELLINGS = {
    "float": Spelling(float, repr, float),
    "integer": Spelling(int, hex, lambda text: int(text, 16)),
    "bytes": Spelling(bytes, bytes.hex, bytes.fromhex),
    "decimal": Spelling(Decimal, str, Decimal),
    "uuid": Spelling(UUID, str, UUID),
    "date": Spelling(date, date.isoformat, date.fromisoformat),
    "time": Spelling(time, time.isoformat, time.fromisoformat),
    "datetime": Spelling(datetime, datetime.isoformat, datetime.fromisoformat),
    "timedelta": Spelling(
        timedelta, lambda span: str(span // _MICROSECOND), lambda text: int(text) * _MICROSECOND
    ),
    "timestamp": Spelling(pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
    "duration": Spelling(pd.Timedelta, str, pd.Timedelta),
    "NA": Spelling(type(pd.NA), lambda _: "", lambda _: pd.NA),
    "NaT": Spelling(type(pd.NaT), lambda _: "", lambda _: pd.NaT),
}
TAGS = {spelling.type: tag for tag, spelling in SPELLINGS.items()}
