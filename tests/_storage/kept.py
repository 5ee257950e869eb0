"""What the files in fixtures/saved were made from, and the list of the format's fields."""

from types import NoneType, UnionType
from typing import Literal, TypeVar, Union, get_args, get_origin

import numpy as np
import pandas as pd

from rconformal._storage.kinds import CLASSES
from rconformal._storage.schema import array_scalar, field_types
from scripts.fixtures.cases import FIXTURES

KEPT = FIXTURES / "saved" / "1"

_ROWS = np.arange(18)
SCORES = (_ROWS * 7 % 18 + 1) / 19
EVENTS = _ROWS * 5 % 9 < 9 * SCORES
NUMBERS = SCORES * 10 + _ROWS % 4
FOLDS = np.where(_ROWS < 9, "b", "a")
LABELS = pd.Categorical(["x", "y", "z"] * 6)
SHARES = pd.DataFrame({"x": SCORES / 2, "y": SCORES[::-1] / 2}).eval("z = 1 - x - y")

_DAYS = pd.date_range("2024-03-27", periods=12, unit="s", tz="Europe/Paris")
INDEX = pd.MultiIndex.from_arrays(
    [
        list("abcdefghijkl"),
        np.arange(12) / 2,
        _DAYS,
        _DAYS - _DAYS[0],
        pd.period_range("2024-01", periods=12, freq="M"),
        pd.cut(range(12), [-1, 5, 11]),
    ],
    names=["id", "half", "day", "elapsed", "month", None],
)


def describe_format():
    """List each kind with its fields' types, and for a learner's settings their names."""
    lines = []
    for kind, cls in sorted(CLASSES.items()):
        lines += [kind, *(f"  {name}: {_text(x)}" for name, x in sorted(field_types(cls).items()))]
        if hasattr(cls, "rules"):
            lines.append(f"  values has: {' '.join(sorted(cls.rules))}")
    return lines


def _text(annotation):
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        annotation = annotation.__bound__ if isinstance(annotation, TypeVar) else annotation
        return {...: "...", NoneType: "None"}.get(annotation) or annotation.__name__
    if origin in (Union, UnionType, Literal):
        return " | ".join(sorted(map(repr if origin is Literal else _text, arguments)))
    if origin in (tuple, dict):
        return f"{origin.__name__}[{', '.join(map(_text, arguments))}]"
    return f"array[{_text(array_scalar(annotation))}]"
