"""Prepare a user's data for R, and refuse what would not arrive there unchanged."""

from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from rconformal.crosscheck.encoding import encode
from rconformal.crosscheck.lines import Call, Line, Variable, walk
from rconformal.crosscheck.properties import POSITION_PROPERTIES
from rconformal.crosscheck.typed import LabelKey, Typed

_LABEL_KEYS: tuple[LabelKey, ...] = get_args(LabelKey)


def data_for_r(lines: Sequence[Line], data: Mapping[str, object]) -> dict[str, Typed]:
    """Encode the values that the lines read."""
    encoded: dict[str, Typed] = {}
    assigned = set()
    for line in lines:
        for name in line.variables:
            if name in assigned or name in encoded:
                continue
            if name not in data:
                raise ValueError(
                    f"`{line.text}` reads {name!r}, which no earlier line assigns and `data` "
                    f"lacks. `data` has {list(data)}."
                )
            encoded[name] = encode(data[name])
            _check(encoded[name], f"data[{name!r}]")
        assigned.add(line.target)
    for name in encoded.keys() & _position_names(lines):
        encoded[name] = _counted_from_one(encoded[name])
    return encoded


def _check(typed: Typed, place: str) -> None:
    if typed["type"] in ("object", "opaque", "other"):
        held = f"is a {typed['class']}" if "class" in typed else "holds dates or mixed types"
        raise TypeError(
            f"`{place}` {held}, which cannot cross to R. Pass numbers, booleans, text or "
            "categories, and build models and configs in `code`."
        )
    if "\0" in "".join(_texts(typed)):
        raise ValueError(f"`{place}` holds a NUL character, which R's strings cannot. Remove it.")
    for name, column in typed.get("columns", {}).items():
        _check(column, f"{place}[{name!r}]")
    if typed["type"] == "list":
        for position, item in enumerate(typed["values"]):
            _check(item, f"{place}[{typed['names'][position] if 'names' in typed else position!r}]")


def _texts(typed: Typed) -> Iterator[str]:
    for key in _LABEL_KEYS:
        yield from typed.get(key, ())
    yield from typed.get("columns", {})
    if typed["type"] == "character":
        yield from filter(None, typed["values"])


def _position_names(lines: Sequence[Line]) -> set[str]:
    """Name the data that ``setup_Custom`` takes as rows."""
    return {
        argument.name
        for line in lines
        for node in walk(line.expression)
        if isinstance(node, Call) and node.function == "setup_Custom"
        for keyword, argument in zip(node.keywords, node.arguments, strict=True)
        if keyword in ("", *POSITION_PROPERTIES) and isinstance(argument, Variable)
    }


def _counted_from_one(typed: Typed) -> Typed:
    if typed["type"] == "list":
        return {**typed, "values": [_counted_from_one(item) for item in typed["values"]]}
    if typed["type"] != "integer":
        return typed
    return {**typed, "values": [row if row is None else row + 1 for row in typed["values"]]}
