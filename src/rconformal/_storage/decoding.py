"""From a file's records to objects. Each is checked before another can refer to it."""

import reprlib
from typing import Any

from rconformal._storage.consistency import check
from rconformal._storage.container import Contents
from rconformal._storage.indexes import StoredIndex
from rconformal._storage.kinds import CLASSES
from rconformal._storage.scalars import SPELLINGS
from rconformal._storage.schema import field_tests, is_text
from rconformal.rtemis.data.inputs import Inputs

MOST_DEPTH = 32
# A part is checked again with each object that holds it. Such repeats may come to this many times
# the file's own size, and that much besides. A size counts bytes of arrays, and values.
MOST_REPEATS, FREE_REPEATS = 4, 2**24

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
        # The size of each object with all its parts.
        self._sizes: list[int] = []
        self._size = 0
        self._used: set[tuple[str, int]] = set()
        self._allowance = FREE_REPEATS + MOST_REPEATS * sum(each.nbytes for each in self._arrays)

    def add(self, cls: type, fields: dict[str, Any]) -> None:
        tests = field_tests(cls)
        if fields.keys() != tests.keys():
            odd = sorted(fields.keys() ^ tests.keys())
            raise ValueError(f"These fields are missing or unknown: {reprlib.repr(odd)}.")
        self._height, self._size = 1, 0
        self._count(len(fields))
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
        # All folds share their inputs, however wide, and no check of a model looks into them.
        self._sizes.append(1 if isinstance(built, Inputs) else self._size)

    def _value(self, written: Any, depth: int) -> Any:
        if isinstance(written, list):
            self._reach(depth + 1)
            self._count(len(written))
            items = written if is_text(written) else [self._value(x, depth + 1) for x in written]
            return tuple(items)
        if not isinstance(written, dict):
            return written
        match list(written.items()):
            case [("object", int(position))] if 0 <= position < len(self.objects):
                self._reach(depth + self._heights[position])
                self._refer("object", position, self._sizes[position])
                return self.objects[position]
            case [("array", int(position))] if 0 <= position < len(self._arrays):
                self._refer("array", position, self._arrays[position].nbytes)
                return self._arrays[position]
            case [("text", int(position))] if 0 <= position < len(self._arrays):
                self._refer("array", position, self._arrays[position].nbytes)
                if position not in self._texts:
                    self._texts[position] = str(self._arrays[position], "utf-8", "surrogatepass")
                return self._texts[position]
            case [("dict", dict(entries))]:
                self._reach(depth + 1)
                self._count(len(entries))
                return {key: self._value(item, depth + 1) for key, item in entries.items()}
            case [(tag, str(text))] if tag in SPELLINGS:
                return SPELLINGS[tag].read(text)
        raise ValueError(f"{reprlib.repr(written)} stands for nothing.")

    def _count(self, n_values: int) -> None:
        self._size += n_values
        self._allowance += MOST_REPEATS * n_values

    def _refer(self, listing: str, position: int, size: int) -> None:
        self._size += size
        if (listing, position) in self._used:
            self._allowance -= size
            if self._allowance < 0:
                raise ValueError("Its parts are repeated past the limit for a file of this size.")
        self._used.add((listing, position))

    def _reach(self, depth: int) -> None:
        if depth > MOST_DEPTH:
            raise ValueError(f"Values are nested more than {MOST_DEPTH} deep.")
        self._height = max(self._height, depth)
