"""What each field of a stored class may hold, read from its annotation."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

from rconformal._learners.protocol import Fitted
from rconformal._storage.indexes import StoredIndex
from rconformal._storage.kinds import KINDS, LEARNERS
from rconformal.rtemis.hyperparameters.base import TuneOver

Test = Callable[[Any], bool]


@cache
def field_types(cls: type) -> dict[str, Any]:
    """Return the annotation of each field, with `StoredIndex` in the place of an index."""
    hints = get_type_hints(cls)
    return {
        field.name: StoredIndex if hints[field.name] is pd.Index else hints[field.name]
        for field in fields(cls)
    }


@cache
def field_tests(cls: type) -> dict[str, Test]:
    """Return, for each field, the test of whether a value has its type."""
    return {name: _test(annotation) for name, annotation in field_types(cls).items()}


def _test(annotation: Any) -> Test:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        return _simple_test(annotation)
    if origin is Literal:
        return lambda value: isinstance(value, str) and value in arguments
    if origin in (Union, UnionType):
        options = [_test(argument) for argument in arguments]
        return lambda value: any(option(value) for option in options)
    if origin is dict:
        entry = _test(arguments[1])
        return lambda value: isinstance(value, dict) and all(map(entry, value.values()))
    if origin is tuple and arguments[-1] is ...:
        item, takes_text = _test(arguments[0]), arguments[0] in (str, Any)
        return lambda value: (
            isinstance(value, tuple) and ((takes_text and is_text(value)) or all(map(item, value)))
        )
    if origin is tuple:
        items = [_test(argument) for argument in arguments]
        return lambda value: (
            isinstance(value, tuple)
            and len(value) == len(items)
            and all(test(each) for test, each in zip(items, value, strict=True))
        )
    scalar = array_scalar(annotation)
    return lambda value: isinstance(value, np.ndarray) and (scalar is Any or value.dtype == scalar)


def array_scalar(annotation: Any) -> Any:
    """Return the ``x`` of ``NDArray[x]``, which NumPy's releases nest to different depths."""
    last = get_args(annotation)[-1]
    return get_args(last)[0] if get_origin(last) is np.dtype else last


def _simple_test(annotation: Any) -> Test:
    if annotation is Any:
        return lambda value: isinstance(value, TuneOver) or is_plain(value)
    if annotation is int:
        return lambda value: type(value) is int and value.bit_length() < 64
    if annotation is float:
        return lambda value: type(value) is float or (type(value) is int and abs(value) < 2**63)
    if annotation is Fitted:
        return lambda value: type(value) in LEARNERS.values()
    cls: Any = annotation.__bound__ if isinstance(annotation, TypeVar) else annotation
    return lambda value: isinstance(value, cls)


def is_text(items: Iterable[object]) -> bool:
    """Tell whether all items are strings, in bulk: an index may have millions."""
    return set(map(type, items)) <= {str}


def is_plain(value: object) -> bool:
    """Tell whether a value holds no stored object, through which it could multiply itself."""
    if isinstance(value, tuple | dict):
        return all(map(is_plain, value.values() if isinstance(value, dict) else value))
    return type(value) not in KINDS
