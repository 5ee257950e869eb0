"""Rules for the arguments of the `setup_*` functions.

Each function states its rules once, as a table, and hands its arguments to `checked`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rconformal._errors import (
    InputValueError,
    RtemisRangeError,
    RtemisTypeError,
    RtemisUnsupportedError,
)
from rconformal.r.stream import LARGEST_SEED

_VECTORS = (list, tuple, range, np.ndarray, pd.Series, pd.Index)


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    """What an argument may be: also None if ``nullable``, and a tuple of such if ``vector``."""

    nullable: bool = False
    vector: bool = False

    def __call__(self, name: str, value: Any) -> Any:
        """Return ``value`` as a plain Python value, or raise."""
        if value is None and self.nullable:
            return None
        items = list(np.ravel(np.array(value, object))) if isinstance(value, _VECTORS) else [value]
        if self.vector:
            return tuple(self._one(name, item) for item in items)
        if len(items) != 1:
            raise RtemisTypeError(f"`{name}` must be one value; got {len(items)}.")
        return self._one(name, items[0])

    @abstractmethod
    def _one(self, name: str, value: Any) -> Any: ...


@dataclass(frozen=True)
class Number(Rule):
    """A real number between ``low`` and ``high``; ``ends`` says which of the two are allowed."""

    low: float = -math.inf
    high: float = math.inf
    ends: str = "[]"

    def _one(self, name: str, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise RtemisTypeError(f"`{name}` must be a number; got {value!r}.")
        number = float(value)
        above = number >= self.low if self.ends[0] == "[" else number > self.low
        below = number <= self.high if self.ends[1] == "]" else number < self.high
        if not (above and below):
            interval = f"{self.ends[0]}{self.low}, {self.high}{self.ends[1]}"
            raise InputValueError(f"`{name}` must lie in {interval}; got {value}.")
        return number


@dataclass(frozen=True)
class Whole(Number):
    """A whole number that fits R's integers. 7.0 passes."""

    low: float = -LARGEST_SEED
    high: float = LARGEST_SEED

    def _one(self, name: str, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer():
            raise RtemisTypeError(f"`{name}` must be a whole number; got {value!r}.")
        return int(super()._one(name, value))


@dataclass(frozen=True)
class Count(Whole):
    """A whole number from 1. R reports a smaller one as a range error."""

    def _one(self, name: str, value: Any) -> Any:
        count = super()._one(name, value)
        if count < 1:
            raise RtemisRangeError(f"`{name}` must be at least 1; got {count}.")
        return count


@dataclass(frozen=True)
class Flag(Rule):
    """True or False."""

    def _one(self, name: str, value: Any) -> Any:
        if not isinstance(value, bool | np.bool_):
            raise RtemisTypeError(f"`{name}` must be True or False; got {value!r}.")
        return bool(value)


@dataclass(frozen=True)
class Verbosity(Whole):
    """A whole number. True and False count as 1 and 0, as in R."""

    def _one(self, name: str, value: Any) -> Any:
        return int(value) if isinstance(value, bool) else super()._one(name, value)


@dataclass(frozen=True)
class Text(Rule):
    """A string: one of ``choices``, if there are any."""

    choices: tuple[str, ...] = ()

    def _one(self, name: str, value: Any) -> Any:
        if not isinstance(value, str):
            raise RtemisTypeError(f"`{name}` must be a string; got {value!r}.")
        if self.choices and value not in self.choices:
            listed = ", ".join(map(repr, self.choices))
            raise InputValueError(f"`{name}` must be one of {listed}, in that case; got {value!r}.")
        return str(value)


@dataclass(frozen=True)
class NotPorted(Rule):
    """An option of R's that is accepted at its default only."""

    default: Any = None

    def __call__(self, name: str, value: Any) -> Any:
        return self._one(name, value)

    def _one(self, name: str, value: Any) -> Any:
        if not np.array_equal(np.array(value, object), np.array(self.default, object)):
            raise RtemisUnsupportedError(
                f"`{name}` is not ported: leave it at its default, {self.default!r}."
            )
        return self.default


def checked(rules: Mapping[str, Rule], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Apply each rule to its argument, in the order of ``rules``.

    >>> checked({"n": Whole(1), "seed": Whole(nullable=True)}, {"n": 5.0, "seed": None})
    {'n': 5, 'seed': None}
    """
    return {name: rule(name, arguments[name]) for name, rule in rules.items()}


def require_config(name: str, value: object, kind: type, example: str) -> None:
    """Refuse a value that is neither None nor what a ``setup_*`` function of that kind returns."""
    if value is not None and not isinstance(value, kind):
        got = "a function or class: call it" if callable(value) else type(value).__name__
        raise RtemisTypeError(f"`{name}` must be, for example, `{example}`; got {got}.")
