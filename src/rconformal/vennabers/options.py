"""Checks of single-valued arguments. Nothing is coerced, and a boolean is not a number."""

import math
import reprlib
from collections.abc import Sequence
from enum import Enum
from typing import Final, Literal, TypeVar, get_args

from rconformal._errors import listed
from rconformal.r.stream import LARGEST_SEED
from rconformal.r.values import as_numbers, as_vector

Loss = Literal["log", "brier"]
Method = Literal["ovo", "ovr"]
LOSSES: tuple[Loss, ...] = get_args(Loss)
METHODS: tuple[Method, ...] = get_args(Method)

_Option = TypeVar("_Option", bound=str)


class NotGiven(Enum):
    """The default of an argument for which R tells leaving it out from passing its default."""

    NOT_GIVEN = "not given"

    def __repr__(self) -> str:
        return "<not given>"


NOT_GIVEN: Final = NotGiven.NOT_GIVEN


def choice(name: str, value: object, options: Sequence[_Option]) -> _Option:
    """Return the option that ``value`` spells in full."""
    if isinstance(value, str) and value in options:
        return options[options.index(value)]
    raise ValueError(f"`{name}` must be one of {listed(options)}; got {reprlib.repr(value)}.")


def choices(name: str, value: object, options: Sequence[_Option]) -> list[_Option]:
    """Return the one or more distinct options in ``value``, in the order of ``options``."""
    vector = as_vector(value)
    given = [] if vector is None else vector.tolist()
    chosen = [option for option in options if option in given]
    if not chosen or len(chosen) != len(given):
        raise ValueError(
            f"`{name}` must be one or more of {listed(options)}, without repeats; "
            f"got {reprlib.repr(value)}."
        )
    return chosen


def whole(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """Return one whole number within the limits. A double such as 2.0 counts."""
    rule = "one whole number"
    if math.isfinite(low):
        rule += f" from {low} to {high}" if math.isfinite(high) else f" of at least {low}"
    number = _number(name, value, rule)
    if number % 1 != 0 or not low <= number <= high:
        raise ValueError(f"`{name}` must be {rule}; got {reprlib.repr(value)}.")
    return int(number)


def fraction(name: str, value: object) -> float:
    """Return one number strictly between 0 and 1."""
    rule = "one number strictly between 0 and 1"
    number = _number(name, value, rule)
    if not 0 < number < 1:
        raise ValueError(f"`{name}` must be {rule}; got {reprlib.repr(value)}.")
    return number


def check_precision(precision: object) -> int | None:
    """Return the number of decimals to which calibration scores are rounded, if any."""
    return None if precision is None else whole("precision", precision)


def check_seed(seed: object) -> int | None:
    """Return a seed that R's ``set.seed`` takes, if any."""
    return None if seed is None else whole("seed", seed, -LARGEST_SEED, LARGEST_SEED)


def _number(name: str, value: object, rule: str) -> float:
    if type(value) is int:
        return value
    numbers = as_numbers(value)
    if numbers is None or numbers.size != 1:
        raise TypeError(f"`{name}` must be {rule}; got {reprlib.repr(value)}.")
    return float(numbers[0])
