"""Random access to the records and bytes that a scan kept."""

import struct
from dataclasses import dataclass, field
from typing import IO

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import IntArray
from rconformal.r.rds.layout import FLAGS, IS_LATIN1, IS_UTF8, SPAN, Kind, RdsError

_RECORD = struct.Struct("=4I")


@dataclass(eq=False)
class Tape:
    """What a scan left: its records, the bytes that it kept, and its references.

    ``allowance`` is how many more bytes may be decoded. A few bytes of file can stand for a long
    sequence, or refer to the same environment again and again.
    """

    records: IO[bytes]
    kept: IO[bytes]
    references: IntArray
    encoding: str
    allowance: int
    symbols: dict[int, str] = field(default_factory=dict)

    def record(self, number: int) -> tuple[int, int, int, int]:
        self.records.seek(number * _RECORD.size)
        return _RECORD.unpack(self.records.read(_RECORD.size))

    def table(self, first: int, count: int) -> NDArray[np.uint32]:
        self.records.seek(first * _RECORD.size)
        return np.frombuffer(self.records.read(count * _RECORD.size), np.uint32).reshape(-1, 4)

    def spend(self, size: int) -> None:
        self.allowance -= size
        if self.allowance < 0:
            raise RdsError("expands, through sequences or references, past the limit for its size")

    def read(self, offset: int, size: int) -> bytes:
        self.spend(size)
        self.kept.seek(offset)
        return self.kept.read(size)

    def decode(self, text: bytes, flags: int) -> str:
        marked = "cp1252" if flags & IS_LATIN1 else "utf-8" if flags & IS_UTF8 else None
        try:
            return text.decode(marked or self.encoding)
        except (LookupError, ValueError):
            raise RdsError(f"holds text that is not valid in its encoding: {text[:40]!r}") from None

    def symbol(self, number: int) -> str | None:
        """Return the name of the symbol at a record, or None if something else is there."""
        flags, _, reference, _ = self.record(number)
        if flags != Kind.REFERENCE:
            return None
        if reference not in self.symbols:
            offset, length, _ = self.references[reference].tolist()
            if length < 0:
                return None
            self.symbols[reference] = self.decode(self.read(offset, length), 0)
        return self.symbols[reference]

    def parts(self, number: int) -> list[int]:
        """Return the records of an object's parts, in order."""
        parts, first = [], number - self.record(number)[SPAN]
        number -= 1
        while number > first:
            parts.append(number)
            number -= self.record(number)[SPAN]
        return parts[::-1]

    def pairs(self, number: int) -> dict[str, int]:
        """Return the record of each tagged value in a pair list."""
        if self.record(number)[FLAGS] & 0xFF != Kind.PAIRS:
            return {}
        parts = self.parts(number)
        tagged = zip(map(self.symbol, parts[::2]), parts[1::2], strict=False)
        return {name: value for name, value in tagged if name is not None}

    def first_value(self, number: int) -> int | None:
        """Return the record of the first value in a list or a pair list."""
        parts = self.parts(number)[self.record(number)[FLAGS] & 0xFF == Kind.PAIRS :]
        return parts[0] if parts else None
