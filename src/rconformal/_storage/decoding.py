"""From a file's records to objects. Each is checked before another can refer to it."""

import reprlib
from typing import Any

from rconformal._storage.consistency import check
from rconformal._storage.container import Contents
from rconformal._storage.indexes import StoredIndex
from rconformal._storage.kinds import CLASSES
from rconformal._storage.scalars import SPELLINGS
from rconformal._storage.schema import field_tests, is_text

MOST_DEPTH = 32

# What a constructor, NumPy or pandas may raise about values of the right types that make no sense.
_COMPLAINTS = (ValueError, TypeError, LookupError, ArithmeticError, NotImplementedError, OSError)


def decode(contents: Contents) -> object:
    """Build each object in turn, and return the last."""
    decoder = _Decoder(contents)
    for position, record in enumerate(contents.objects):
        match record:
            case [str(kind), dict(fields)] if kind in CLASSES:
                try:
                    decoder.add(CLASSES[kind], fields)
                except _COMPLAINTS as error:
                    raise ValueError(f"In object {position}, of kind {kind!r}: {error}") from error
            case _:
                raise ValueError(f"Object {position} is of no known kind: {reprlib.repr(record)}.")
    if isinstance(decoder.objects[-1], StoredIndex):
        raise ValueError("It holds an index without a region.")
    return decoder.objects[-1]


class _Decoder:
    def __init__(self, contents: Contents) -> None:
        self.objects: list[object] = []
        self._arrays = contents.arrays
        self._texts: dict[int, str] = {}
        # How many objects, tuples and dicts lie within each other in each object.
        self._heights: list[int] = []
        self._height = 0

    def add(self, cls: type, fields: dict[str, Any]) -> None:
        tests = field_tests(cls)
        if fields.keys() != tests.keys():
            odd = sorted(fields.keys() ^ tests.keys())
            raise ValueError(f"These fields are missing or unknown: {reprlib.repr(odd)}.")
        self._height = 1
        values = {}
        for name, test in tests.items():
            value = self._value(fields[name], 1)
            if not test(value):
                raise ValueError(f"`{name}` cannot be {reprlib.repr(fields[name])}.")
            whole_index = isinstance(value, StoredIndex) and not issubclass(cls, StoredIndex)
            values[name] = value.restored() if whole_index else value
        built = cls(**values)
        check(built)
        self.objects.append(built)
        self._heights.append(self._height)

    def _value(self, written: Any, depth: int) -> Any:
        if isinstance(written, list):
            self._reach(depth + 1)
            items = written if is_text(written) else [self._value(x, depth + 1) for x in written]
            return tuple(items)
        if not isinstance(written, dict):
            return written
        match list(written.items()):
            case [("object", int(position))] if 0 <= position < len(self.objects):
                self._reach(depth + self._heights[position])
                return self.objects[position]
            case [("array", int(position))] if 0 <= position < len(self._arrays):
                return self._arrays[position]
            case [("text", int(position))] if 0 <= position < len(self._arrays):
                if position not in self._texts:
                    self._texts[position] = str(self._arrays[position], "utf-8", "surrogatepass")
                return self._texts[position]
            case [("dict", dict(entries))]:
                self._reach(depth + 1)
                return {key: self._value(item, depth + 1) for key, item in entries.items()}
            case [(tag, str(text))] if tag in SPELLINGS:
                return SPELLINGS[tag].read(text)
        raise ValueError(f"{reprlib.repr(written)} stands for nothing.")

    def _reach(self, depth: int) -> None:
        if depth > MOST_DEPTH:
            raise ValueError(f"Values are nested more than {MOST_DEPTH} deep.")
        self._height = max(self._height, depth)
