"""From a file to its top object: unpack, check the header, and scan."""

import codecs
import lzma
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedIOBase, BufferedReader
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from rconformal.r.rds import layout, scanning
from rconformal.r.rds.layout import Kind, RdsError
from rconformal.r.rds.nodes import Node, node_at
from rconformal.r.rds.packing import Unpacking
from rconformal.r.rds.tape import Tape

_CHUNK = 2**18
_RECORDS_PER_CHUNK = 2**15
# Past this, what the scan keeps waits in a temporary file, so that no file can fill the memory.
_MOST_IN_MEMORY = 2**26
_LONGEST_ENCODING = 64

_OTHER_FORMATS = {
    b"RD": "was written by R's `save`. Write the one object with `saveRDS`",
    b"A\n": "is in R's text format. Write it with `saveRDS(x, path, ascii = FALSE)`",
    b"A\r": "is in R's text format. Write it with `saveRDS(x, path, ascii = FALSE)`",
    b"B\n": "is in R's native binary format. Write it with `saveRDS`",
    b"\x28\xb5": 'is compressed with zstd. Write it with `saveRDS(x, path, compress = "xz")`',
}
_FAULTS = {
    scanning.MALFORMED: "is damaged: it breaks R's serialization format",
    scanning.TOO_DEEP: f"nests objects deeper than the limit of {layout.MOST_DEPTH:,} levels",
    scanning.TOO_LONG: "declares a vector past the limit of 1 GiB, or of 2^26 strings or objects",
    scanning.TOO_MANY_REFERENCES: (
        f"has more symbols and environments than the limit of {layout.MOST_REFERENCES:,}"
    ),
}
_TRUNCATED = "is truncated: it ends in the middle of an object"


@contextmanager
def top_object(file: BufferedReader) -> Iterator[Node]:
    """Scan a whole file and yield its object, whose parts are decoded when they are asked for."""
    with ExitStack() as stack:
        records = stack.enter_context(SpooledTemporaryFile(_MOST_IN_MEMORY))
        kept = stack.enter_context(SpooledTemporaryFile(_MOST_IN_MEMORY))
        source = Unpacking(file)
        encoding = _read_header(stack.enter_context(source.stream))
        walk = _scan(source, records, kept)
        _, n_references, n_records, n_bytes, _ = walk.counters.tolist()
        allowance = layout.MOST_READINGS * n_bytes + layout.MOST_EXPANDED_BYTES
        tape = Tape(records, kept, walk.references[:n_references], encoding, allowance)
        yield node_at(tape, n_records - 1)


def _read(stream: BufferedIOBase, size: int) -> bytes:
    try:
        return stream.read(size)
    except EOFError:
        raise RdsError(_TRUNCATED) from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise RdsError(f"is damaged: it cannot be unpacked ({error})") from error


def _read_all(stream: BufferedIOBase, size: int) -> bytes:
    if len(content := _read(stream, size)) < size:
        raise RdsError(_TRUNCATED)
    return content


def _read_header(stream: BufferedIOBase) -> str:
    """Return the encoding of the strings that do not state their own."""
    if (mark := _read(stream, 2)) != b"X\n":
        raise RdsError(_OTHER_FORMATS.get(mark, "is not one that R's `saveRDS` wrote"))
    # The versions of the writing R, and of the oldest R that can read it, follow.
    version = int.from_bytes(_read_all(stream, 12)[:4])
    if version not in (2, 3):
        raise RdsError(f"is in version {version} of R's format; versions 2 and 3 can be read")
    if version == 2:
        return "utf-8"
    if (length := int.from_bytes(_read_all(stream, 4))) > _LONGEST_ENCODING:
        raise RdsError(_FAULTS[scanning.MALFORMED])
    name = _read_all(stream, length).decode("ascii", "replace")
    try:
        # In the C locale R takes bytes as they come, which today means UTF-8.
        return "utf-8" if codecs.lookup(name).name == "ascii" else name
    except (LookupError, ValueError):
        raise RdsError(f"names the unknown text encoding {name!r}") from None


def _scan(source: Unpacking, all_records: IO[bytes], all_kept: IO[bytes]) -> scanning.Walk:
    stream, walk = source.stream, scanning.start_walk()
    chunk, kept = np.zeros((2, _CHUNK + 2 * scanning.LOOKAHEAD), np.uint8)
    records = np.empty((_RECORDS_PER_CHUNK, 4), np.uint32)
    status, filled, unpacked, is_plain = scanning.PAUSED, 0, 0, True
    while status == scanning.PAUSED:
        fresh = _read(stream, _CHUNK - filled)
        chunk[filled : filled + len(fresh)] = np.frombuffer(fresh, np.uint8)
        filled, unpacked = filled + len(fresh), unpacked + len(fresh)
        if unpacked == filled:
            is_plain = chunk[3] != Kind.OBJECT
        stop = filled - scanning.LOOKAHEAD if filled == _CHUNK else filled
        chunk[filled : filled + scanning.LOOKAHEAD] = 0
        status, read, n_records, n_bytes = scanning.advance(walk, chunk, stop, records, kept)
        if read > filled:
            raise RdsError(_TRUNCATED)
        if status in _FAULTS:
            raise RdsError(_FAULTS[status])
        if unpacked > layout.MOST_BYTES:
            raise RdsError("unpacks to more than the limit of 4 GB")
        if is_plain and unpacked > layout.MOST_PLAIN_BYTES:
            raise RdsError("holds no rtemis object, and unpacks to more than the limit of 100 MB")
        # Four bytes of stream can make a record of sixteen, so the records count too.
        source.require_plausible(unpacked + all_records.tell())
        if walk.counters[2] > layout.MOST_OBJECTS:
            raise RdsError(f"holds more objects than the limit of {layout.MOST_OBJECTS:,}")
        all_records.write(records[:n_records].tobytes())
        all_kept.write(kept[:n_bytes].data)
        filled -= read
        chunk[:filled] = chunk[read : read + filled]
    # Reading on to the end also makes the decompressor compare its checksum.
    if filled or _read(stream, 1):
        raise RdsError("is damaged: it goes on after the end of its object")
    return walk
