"""The one comparison, behind `crosscheck`, `compare` and the fixtures.

Everything is compared exactly, except doubles. Distinctions that only R makes are no difference:
integer or double, NA or NaN, a list of scalars or a vector, and the type of an empty vector.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from rconformal.crosscheck.typed import VECTOR_TYPES, Answer, Failure, LabelKey, Typed

RELATIVE_TOLERANCE = 1e-9

_NUMBERS = ("double", "integer")
_PLAIN_ERRORS = {"ValueError", "TypeError"}
_ABSENT = "absent"


@dataclass(frozen=True)
class Tolerance:
    """Two doubles agree if they are within either distance of each other."""

    relative: float = RELATIVE_TOLERANCE
    absolute: float = 0.0


@dataclass(frozen=True)
class Finding:
    """The result for one field. ``row`` and the two values are those of its first difference.

    In a matrix, so is ``column``.
    """

    field: str
    problem: str | None = None
    row: int | None = None
    expected: object = None
    actual: object = None
    n_different: int = 0
    largest: float = float("nan")
    largest_relative: float = float("nan")
    compared: bool = True
    column: str | int | None = None


def compare_answers(expected: Answer, actual: Answer, tolerance: Tolerance) -> Iterator[Finding]:
    """Compare what one line gave in R with what it gave here."""
    if "error" in expected and "error" in actual:
        if _same_error(expected["error"], actual["error"]):
            yield Finding("error", expected=_outcome(expected), actual=_outcome(actual))
        else:
            yield _mismatch("error", "class", _outcome(expected), _outcome(actual))
    elif "error" in expected or "error" in actual:
        yield _mismatch("error", "outcome", _outcome(expected), _outcome(actual))
    elif "printed" in expected:
        yield _compare_exactly("printed", "text", expected["printed"], actual["printed"])
    elif "value" in expected:
        yield from compare_values(expected["value"], actual["value"], tolerance)


def rtemis_classes(failure: Failure) -> list[str]:
    """Return those of an error's condition classes that rtemis defines."""
    return [name for name in failure["class"] if name.startswith("rtemis_")]


def _same_error(expected: Failure, actual: Failure) -> bool:
    if wanted := rtemis_classes(expected):
        return set(wanted) == set(rtemis_classes(actual))
    # R's error says nothing about its kind, so any deliberate refusal matches it.
    return "unknown_name" not in expected["class"] and bool(_PLAIN_ERRORS & set(actual["class"]))


def _outcome(answer: Answer) -> str:
    if "error" not in answer:
        return "no error"
    failure = answer["error"]
    classes = ", ".join(rtemis_classes(failure) or failure["class"][:1])
    return f"{classes}: {failure['message']}" if "message" in failure else classes


def compare_values(
    expected: Typed, actual: Typed, tolerance: Tolerance, field: str = ""
) -> Iterator[Finding]:
    """Compare two typed values, with one finding for each vector in them."""
    kinds = {expected["type"], actual["type"]}
    if expected["type"] == "opaque" and not kinds & {"NULL", _ABSENT}:
        yield Finding(field, compared=False)
    elif "list" in kinds and kinds <= {"list", *VECTOR_TYPES}:
        yield from _compare_lists(expected, actual, tolerance, field)
    elif kinds <= {*VECTOR_TYPES} or kinds in ({"factor"}, {"other"}):
        yield _compare_vectors(expected, actual, tolerance, field)
    elif len(kinds) > 1:
        yield _mismatch(field, "type", expected["type"], actual["type"])
    elif kinds == {"data.frame"}:
        yield from _compare_frames(expected, actual, tolerance, field)
    elif kinds == {"object"}:
        if expected["class"] != actual["class"]:
            yield _mismatch(field, "class", expected["class"], actual["class"])
        yield from _compare_entries(expected["props"], actual["props"], tolerance, field)
    else:
        yield Finding(field)


def _compare_entries(
    expected: Mapping[str, Typed], actual: Mapping[str, Typed], tolerance: Tolerance, field: str
) -> Iterator[Finding]:
    absent: Typed = {"type": _ABSENT}
    for name in {**expected, **actual}:
        path = f"{field}.{name}" if field else name
        yield from compare_values(
            expected.get(name, absent), actual.get(name, absent), tolerance, path
        )


def _compare_frames(
    expected: Typed, actual: Typed, tolerance: Tolerance, field: str
) -> Iterator[Finding]:
    if expected["nrow"] != actual["nrow"]:
        yield _mismatch(field, "number of rows", expected["nrow"], actual["nrow"])
        return
    if list(expected["columns"]) != list(actual["columns"]):
        yield _mismatch(field, "columns", list(expected["columns"]), list(actual["columns"]))
    else:
        yield _compare_labels(expected, actual, ["row.names"], field) or Finding(field)
    yield from _compare_entries(expected["columns"], actual["columns"], tolerance, field)


def _compare_lists(
    expected: Typed, actual: Typed, tolerance: Tolerance, field: str
) -> Iterator[Finding]:
    left, right = _items(expected), _items(actual)
    names, other_names = expected.get("names", []), actual.get("names", [])
    if names != other_names:
        yield _mismatch(field, "names", names, other_names)
    elif expected.get("dim") != actual.get("dim"):
        yield _mismatch(field, "shape", expected.get("dim"), actual.get("dim"))
    elif len(left) != len(right):
        yield _mismatch(field, "length", len(left), len(right))
    elif not names and all(_is_label_set(item) for item in (*left, *right)):
        # A region's sets are one field with a row for each case.
        sets, other_sets = ([item["values"] for item in side] for side in (left, right))
        yield _compare_exactly(field, "values", sets, other_sets)
    else:
        for position, pair in enumerate(zip(left, right, strict=True)):
            path = f"{field}.{names[position]}".lstrip(".") if names else f"{field}[{position}]"
            yield from compare_values(*pair, tolerance, path)


def _items(typed: Typed) -> list[Typed]:
    if typed["type"] == "list":
        return typed["values"]
    return [{"type": typed["type"], "values": [value]} for value in _values(typed)]


def _is_label_set(typed: Typed) -> bool:
    is_plain = typed.keys() == {"type", "values"}
    return is_plain and (typed["type"] == "character" or not typed["values"])


def _values(typed: Typed) -> list[Any]:
    return [row - 1 for row in typed["values"]] if typed.get("positions") else typed["values"]


def _compare_vectors(expected: Typed, actual: Typed, tolerance: Tolerance, field: str) -> Finding:
    left, right = _values(expected), _values(actual)
    kinds = {expected["type"], actual["type"]}
    if expected.get("dim") != actual.get("dim"):
        shapes = (each.get("dim", [len(each["values"])]) for each in (expected, actual))
        return _mismatch(field, "shape", *shapes)
    if len(left) != len(right):
        return _mismatch(field, "length", len(left), len(right))
    if len(kinds) > 1 and kinds != {*_NUMBERS} and any(v is not None for v in (*left, *right)):
        return _mismatch(field, "type", expected["type"], actual["type"])
    if expected.get("ordered", False) != actual.get("ordered", False):
        return _mismatch(field, "ordered", "ordered" in expected, "ordered" in actual)
    labels: list[LabelKey] = ["levels", "colnames", "rownames"]
    # A vector comes back as an array, which has no names to compare.
    if "names" in expected and "names" in actual:
        labels.append("names")
    if mismatch := _compare_labels(expected, actual, labels, field):
        return mismatch
    if "double" in kinds:
        return _compare_doubles(expected, left, right, tolerance, field)
    return _compare_exactly(field, "values", left, right, expected)


def _compare_labels(
    expected: Typed, actual: Typed, keys: Sequence[LabelKey], field: str
) -> Finding | None:
    for key in keys:
        left, right = expected.get(key, []), actual.get(key, [])
        # R turns row numbers into row names, where pandas keeps a numeric index.
        numbered = key.startswith("row") and not right and all(map(str.isdigit, left))
        if left != right and not numbered:
            return _mismatch(field, key, left, right)
    return None


def _compare_doubles(
    typed: Typed, expected: list[Any], actual: list[Any], tolerance: Tolerance, field: str
) -> Finding:
    left, right = np.array(expected, np.float64), np.array(actual, np.float64)
    same = (left == right) | (np.isnan(left) & np.isnan(right))
    finite = np.isfinite(left) & np.isfinite(right)
    with np.errstate(all="ignore"):
        distance = np.where(same, 0.0, np.where(finite, np.abs(left - right), np.inf))
        size = np.maximum(np.abs(left), np.abs(right))
        relative = np.where(finite & ~same, distance / size, distance)
    agree = same | (finite & ((relative <= tolerance.relative) | (distance <= tolerance.absolute)))
    largest = float(distance.max(initial=0)), float(relative.max(initial=0))
    different = np.flatnonzero(~agree)
    if not len(different):
        return Finding(field, largest=largest[0], largest_relative=largest[1])
    first, row, column = _locate(different.tolist(), typed)
    pair = float(left[first]), float(right[first])
    return Finding(field, "values", row, *pair, len(different), *largest, column=column)


def _compare_exactly(
    field: str, problem: str, expected: list[Any], actual: list[Any], typed: Typed | None = None
) -> Finding:
    if expected == actual:
        return Finding(field)
    pairs = list(zip_longest(expected, actual))
    different = [position for position, (left, right) in enumerate(pairs) if left != right]
    first, row, column = _locate(different, typed or {})
    return Finding(field, problem, row, *pairs[first], len(different), column=column)


def _locate(different: list[int], typed: Typed) -> tuple[int, int, str | int | None]:
    """Return the position, row and column of the difference in the first row that has one."""
    if "dim" not in typed:
        return different[0], different[0], None
    n_rows = typed["dim"][0]
    first = min(different, key=lambda position: position % n_rows)
    column, row = divmod(first, n_rows)
    return first, row, typed["colnames"][column] if "colnames" in typed else column


def _mismatch(field: str, problem: str, expected: object, actual: object) -> Finding:
    return Finding(field, problem, None, expected, actual, 1)
