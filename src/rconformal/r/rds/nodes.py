"""The objects of a scanned file, decoded on demand.

Each reader checks the type that it finds, and raises `RdsError` for any other. A part that is
absent is NULL, as in R, and NULL reads as an empty vector or list.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray
from rconformal.r.rds.layout import (
    FLAGS,
    HAS_ATTRIBUTES,
    IS_MISSING,
    LENGTH,
    SPAN,
    Kind,
    RdsError,
)
from rconformal.r.rds.tape import Tape
from rconformal.r.values import label_texts

_NA_INTEGER = -(2**31)
_STRING_BYTES = 64
_NUMBERS: dict[int, np.dtype[Any]] = {
    Kind.LOGICAL: np.dtype(">i4"),
    Kind.INTEGER: np.dtype(">i4"),
    Kind.DOUBLE: np.dtype(">f8"),
}
# R's compact forms of vectors (ALTREP), and the types that they stand for.
_SEQUENCES = {"compact_intseq": Kind.INTEGER, "compact_realseq": Kind.DOUBLE}


@dataclass(eq=False)
class Node:
    """One R object. ``name`` is what a message calls it."""

    tape: Tape
    name: str
    kind: int
    number: int = 0
    length: int = 0
    offset: int = 0
    attributes: int | None = None

    def __bool__(self) -> bool:
        return self.kind != Kind.NULL

    def __getitem__(self, name: str) -> "Node":
        """Return an S7 object's property, a list's element or an environment's variable."""
        return node_at(self.tape, self._members.get(name), f"`{name}`")

    def attribute(self, name: str) -> "Node":
        return node_at(self.tape, self._attributes.get(name), f"the `{name}` of {self.name}")

    @cached_property
    def classes(self) -> list[str]:
        return self.attribute("class").texts()

    @property
    def names(self) -> list[str]:
        """The names of the properties, variables or elements."""
        if self.kind in (Kind.OBJECT, Kind.ENVIRONMENT):
            return list(self._members)
        return self.attribute("names").texts()

    def elements(self) -> list["Node"]:
        """Return the elements of a list."""
        return [node_at(self.tape, number, f"a part of {self.name}") for number in self._elements()]

    def items(self) -> dict[str, "Node"]:
        """Return the elements of a list whose names all differ."""
        names, elements = self.names, self.elements()
        if not len(set(names)) == len(names) == len(elements):
            raise self.unexpected("a list with a name for each element")
        return dict(zip(names, elements, strict=True))

    def environment(self) -> "Node":
        """Return the environment of a closure."""
        if self.kind != Kind.CLOSURE or not (parts := self.tape.parts(self.number)):
            raise self.unexpected("a function")
        return node_at(self.tape, parts[0], f"the environment of {self.name}")

    def doubles(self) -> FloatArray:
        """Return numbers or logicals, flat, with NaN for NA."""
        if not self:
            return np.empty(0)
        if self.kind not in _NUMBERS:
            raise self.unexpected("numbers")
        dtype = _NUMBERS[self.kind]
        stored = np.frombuffer(self.tape.read(self.offset, self.length * dtype.itemsize), dtype)
        values = stored.astype(np.float64)
        # R's NA is a signalling NaN, on which NumPy's arithmetic would warn.
        values[np.isnan(values) if self.kind == Kind.DOUBLE else stored == _NA_INTEGER] = np.nan
        return values

    def integers(self) -> IntArray:
        """Return whole numbers in the range of R's integers, none of them missing."""
        values = self.doubles()
        if not ((np.abs(values) < -_NA_INTEGER) & (values == np.floor(values))).all():
            raise self.unexpected("whole numbers")
        return values.astype(np.int64)

    def matrix(self) -> FloatArray:
        """Return a matrix of numbers. A plain vector is one column."""
        values, shape = self.doubles(), self.attribute("dim").integers().tolist()
        shape = shape or [values.size, 1]
        if len(shape) != 2 or min(shape) < 0 or shape[0] * shape[1] != values.size:
            raise self.unexpected("a matrix")
        return values.reshape(shape, order="F")

    def ragged(self) -> tuple[FloatArray, IntArray]:
        """Return a list of bare double vectors in one piece, and the length of each."""
        if self.kind != Kind.LIST or self.attributes is not None:
            raise self.unexpected("a bare list")
        table = self.tape.table(self.number - self.length, self.length)
        if (table[:, FLAGS] & (HAS_ATTRIBUTES | 0xFF) != Kind.DOUBLE).any():
            raise self.unexpected("a list of numbers")
        lengths = table[:, LENGTH].astype(np.int64)
        joined = Node(self.tape, self.name, Kind.DOUBLE, 0, int(lengths.sum()), self.offset)
        return joined.doubles(), lengths

    def raw(self) -> bytes:
        if self.kind != Kind.RAW:
            raise self.unexpected("bytes")
        return self.tape.read(self.offset, self.length)

    def texts(self) -> list[str]:
        """Return strings, none of them missing."""
        if not self:
            return []
        if self.kind != Kind.CHARACTER:
            raise self.unexpected("text")
        return self._strings(self._descendants(self.length))

    def ragged_texts(self) -> tuple[list[str], IntArray]:
        """Return a list of bare character vectors in one piece, and the length of each."""
        if self.kind != Kind.LIST:
            raise self.unexpected("a list")
        stop = self.number - (self.tape.record(self.number - 1)[SPAN] if self.attributes else 0)
        table = self._descendants(max(stop - self._first, 0))
        is_vector = table[:, FLAGS] & (HAS_ATTRIBUTES | 0xFF) == Kind.CHARACTER
        lengths = table[is_vector, LENGTH].astype(np.int64)
        if len(lengths) != self.length or lengths.sum() + len(lengths) != len(table):
            raise self.unexpected("a list of bare texts")
        return self._strings(table[~is_vector]), lengths

    def text(self) -> str:
        if len(texts := self.texts()) != 1:
            raise self.unexpected("one string")
        return texts[0]

    def integer(self) -> int:
        if len(integers := self.integers()) != 1:
            raise self.unexpected("one whole number")
        return int(integers[0])

    def values(self) -> list[Any]:
        """Return a vector's elements as Python's strings, floats, ints or bools. NA is None."""
        if self.kind == Kind.CHARACTER:
            return self.texts()
        convert = {Kind.LOGICAL: bool, Kind.INTEGER: int}.get(Kind(self.kind), float)
        return [convert(value) if value == value else None for value in self.doubles().tolist()]

    def unexpected(self, expected: str) -> RdsError:
        """Make the error for an object that is not what it must be."""
        return RdsError(f"is damaged, or not from rtemis 1.4: {self.name} must be {expected}")

    @property
    def _first(self) -> int:
        return self.number - self.tape.record(self.number)[SPAN] + 1

    def _descendants(self, count: int) -> NDArray[np.uint32]:
        return self.tape.table(self._first, count)

    def _strings(self, table: NDArray[np.uint32]) -> list[str]:
        rows = table.tolist()
        if any(row[FLAGS] & (IS_MISSING | HAS_ATTRIBUTES | 0xFF) != Kind.STRING for row in rows):
            raise self.unexpected("text without NA")
        joined = self.tape.read(self.offset, sum(row[LENGTH] for row in rows))
        return [
            self.tape.decode(joined[start - self.offset : start - self.offset + length], flags)
            for flags, length, start, _ in rows
        ]

    def _elements(self) -> list[int]:
        if self and self.kind != Kind.LIST:
            raise self.unexpected("a list")
        return self.tape.parts(self.number)[: self.length] if self else []

    @cached_property
    def _attributes(self) -> dict[str, int]:
        return {} if self.attributes is None else self.tape.pairs(self.attributes)

    @cached_property
    def _members(self) -> dict[str, int]:
        if self.kind == Kind.OBJECT:
            return self._attributes
        if self.kind != Kind.ENVIRONMENT:
            return dict(zip(self.names, self._elements(), strict=False))
        frame, table = self.tape.parts(self.number)
        buckets = [frame, *self.tape.parts(table)]
        return {name: value for each in buckets for name, value in self.tape.pairs(each).items()}


class _Compact(Node):
    """A sequence, or numbers that R had yet to turn into strings. ``number`` is R's state."""

    def doubles(self) -> FloatArray:
        state = node_at(self.tape, self.number, self.name)
        if self.kind == Kind.CHARACTER or isinstance(state, _Compact) or state.length != 3:
            raise self.unexpected("numbers")
        length, start, step = state.integers().tolist()
        self.tape.spend(8 * abs(length))
        return np.asarray(start + step * np.arange(length, dtype=np.float64))

    def texts(self) -> list[str]:
        if self.kind != Kind.CHARACTER:
            raise self.unexpected("text")
        numbers = node_at(self.tape, self.tape.first_value(self.number), self.name)
        values = numbers.integers() if numbers.kind == Kind.INTEGER else numbers.doubles()
        self.tape.spend(_STRING_BYTES * len(values))
        return label_texts(values)


def node_at(tape: Tape, number: int | None, name: str = "its object") -> Node:
    """Return the object at a record, looking through promises, wrappers and references."""
    attributes = None
    while number is not None:
        flags, length, offset, _ = tape.record(number)
        kind = flags & 0xFF
        if kind == Kind.PROMISE:
            number -= 1
        elif kind == Kind.REFERENCE:
            target, name_length, _ = tape.references[offset].tolist()
            if name_length >= 0 or target < 0:
                return Node(tape, name, Kind.CODE)
            number = target
        elif kind == Kind.ALTREP:
            info, state, own = tape.parts(number)
            attributes = own if attributes is None else attributes
            form = next(filter(None, map(tape.symbol, tape.parts(info))), "")
            if form in _SEQUENCES or form == "deferred_string":
                kind = _SEQUENCES.get(form, Kind.CHARACTER)
                return _Compact(tape, name, kind, state, attributes=attributes)
            if not form.startswith("wrap_"):
                raise RdsError(f"holds {name} in the form {form!r}, which needs R to expand")
            number = tape.first_value(state)
        else:
            if attributes is None and flags & HAS_ATTRIBUTES:
                attributes = number - 1
            return Node(tape, name, kind, number, length, offset, attributes)
    return Node(tape, name, Kind.NULL)
