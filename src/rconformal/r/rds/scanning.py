"""The walk over a serialized stream, one chunk at a time.

No item states its size, so all must be walked, but nearly all of an rtemis file is code and class
definitions. The walk lists only the data, as `layout`'s records, and copies out only their bytes.
Its stack is an array: it can pause between chunks, and no nesting can overflow it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import IntArray
from rconformal._jit import inlined, kernel
from rconformal.r.rds import grammar
from rconformal.r.rds.layout import (
    HAS_ATTRIBUTES,
    HAS_TAG,
    IS_MISSING,
    LONGEST_SYMBOL,
    MOST_DEPTH,
    MOST_OBJECTS,
    MOST_REFERENCES,
    MOST_VECTOR_BYTES,
    Kind,
)

Bytes = NDArray[np.uint8]
Records = NDArray[np.uint32]

# One step reads no more than this past the place where it starts.
LOOKAHEAD = LONGEST_SYMBOL + 32
PAUSED, FINISHED, MALFORMED, TOO_DEEP, TOO_LONG, TOO_MANY_REFERENCES = range(6)

_TASKS_PER_LEVEL = grammar.MOST_PARTS + 2
# Its value is a whole class definition, of which each object carries its own copy.
_UNWANTED_TAG = np.frombuffer(b"S7_class", np.uint8)


class Walk(NamedTuple):
    """What a walk carries from one chunk to the next.

    Attributes
    ----------
    counters
        The tasks on the stack; the references, records and kept bytes so far; and whether the last
        tag was the unwanted one.
    stack
        A task, its count, whether it is to keep what it reads, and its depth. To close an object,
        also its flags, length, offset and first record.
    references
        For a symbol: its name's offset, the name's length, and whether it is the unwanted tag. For
        any other target: its record or -1, then -1.
    """

    counters: IntArray
    stack: IntArray
    references: IntArray


def start_walk() -> Walk:
    """Return a walk that is about to read one item."""
    stack = np.zeros((_TASKS_PER_LEVEL * (MOST_DEPTH + 2), 8), np.int64)
    stack[0, :4] = grammar.ITEM, 1, True, 0
    counters = np.array([1, 0, 0, 0, 0], np.int64)
    return Walk(counters, stack, np.empty((MOST_REFERENCES, 3), np.int64))


@kernel
def advance(
    walk: Walk, chunk: Bytes, stop: int, records: Records, kept: Bytes
) -> tuple[int, int, int, int]:
    """Walk on until past ``stop``. Return the status, and the bytes read, records and bytes kept.

    ``chunk`` runs `LOOKAHEAD` bytes past ``stop``, and ``kept`` is as long. The walk also pauses
    when ``records`` is full.
    """
    counters, stack, references = walk
    top, n_references, first_record, first_byte, unwanted = counters
    at, n_records, n_bytes, status = 0, 0, 0, PAUSED
    while top > 0 and at <= stop and n_records < len(records) - 2 and status == PAUSED:
        task, count = stack[top - 1, 0], stack[top - 1, 1]
        keep, depth = stack[top - 1, 2], stack[top - 1, 3]
        if depth > MOST_DEPTH or top + _TASKS_PER_LEVEL > len(stack):
            status = TOO_DEEP
            break
        done = min(count, stop + 1 - at) if task == grammar.BYTES else 1
        stack[top - 1, 1] = count - done
        top -= count == done

        if task == grammar.BYTES:
            if keep:
                n_bytes += _copy(chunk[at : at + done], kept[n_bytes:])
            at += done
            continue
        if task == grammar.CLOSE:
            flags, offset, number = stack[top, 4], stack[top, 6], first_record + n_records
            if flags & 0xFF == Kind.ENVIRONMENT:
                references[offset, 0] = number
            span = number - stack[top, 7] + 1
            n_records = _record(records, n_records, flags, stack[top, 5], offset, span)
            continue
        if task == grammar.NO_TAG:
            if keep:
                n_records, unwanted = _record(records, n_records, Kind.NULL.value, 0, 0, 1), 0
            continue

        flags, at = _word(chunk, at), at + 4
        if task >= grammar.POOL:
            shape, skipped = _byte_code_shape(task, flags, _word(chunk, at + 4))
            at += skipped
            top = _push_parts(stack, top, shape, 0, flags, 0, depth)
            continue
        kind = flags & 0xFF
        if task == grammar.VALUE and keep and unwanted:
            n_records, keep = _record(records, n_records, Kind.CODE.value, 0, 0, 1), 0
        if task == grammar.NEXT_PAIR and kind != Kind.PAIRS:
            keep = 0
        if grammar.IS_BARE[kind]:
            if keep:
                n_records = _record(records, n_records, kind, 0, 0, 1)
            continue

        number = n_references
        if kind == Kind.SYMBOL or grammar.IS_REFERABLE[kind]:
            if n_references == len(references):
                status = TOO_MANY_REFERENCES
                break
            references[number, 0], references[number, 1], references[number, 2] = -1, -1, 0
            n_references += 1
        if kind == Kind.SYMBOL:
            name_kind, length, at = chunk[at + 3], _word(chunk, at + 4), at + 8
            if name_kind != Kind.STRING or not 0 <= length <= LONGEST_SYMBOL:
                status = MALFORMED
                break
            name, at = chunk[at : at + length], at + length
            references[number, 0], references[number, 1] = first_byte + n_bytes, length
            references[number, 2] = _is_unwanted(name)
            n_bytes += _copy(name, kept[n_bytes:])
        elif kind == Kind.REFERENCE:
            number = (flags >> 8) - 1
            if number == -1:
                number, at = _word(chunk, at) - 1, at + 4
        if kind in (Kind.SYMBOL.value, Kind.REFERENCE.value):
            if not 0 <= number < n_references:
                status = MALFORMED
            elif keep:
                n_records = _record(records, n_records, Kind.REFERENCE.value, 0, number, 1)
                unwanted = references[number, 2]
            continue

        length, at = 0, at + 4 * grammar.HAS_PADDING[kind]
        if grammar.UNITS[kind]:
            length, at = _word(chunk, at), at + 4
        if kind == Kind.STRING and length == -1:
            length, flags = 0, flags | IS_MISSING
        status = _status(kind, length)
        if keep and task != grammar.NEXT_PAIR:
            stack[top, 0], stack[top, 1], stack[top, 3] = grammar.CLOSE, 1, depth
            stack[top, 4], stack[top, 5] = 0 if grammar.IS_OPAQUE[kind] else flags, length
            stack[top, 6] = number if grammar.IS_REFERABLE[kind] else first_byte + n_bytes
            stack[top, 7] = first_record + n_records
            top += 1
        top = _push_parts(stack, top, kind, flags, length * grammar.UNITS[kind], keep, depth)

    counters[0], counters[1], counters[4] = top, n_references, unwanted
    counters[2], counters[3] = first_record + n_records, first_byte + n_bytes
    return FINISHED if top == 0 and status == PAUSED else status, at, n_records, n_bytes


@inlined
def _push_parts(
    stack: IntArray, top: int, shape: int, flags: int, n_units: int, keep: int, depth: int
) -> int:
    n_attributes, n_tags = (flags & HAS_ATTRIBUTES) >> 9, (flags & HAS_TAG) >> 10
    counts = (np.int64(1), n_attributes, n_tags, 1 - n_tags, n_units)
    for i in range(grammar.N_PARTS[shape]):
        count = counts[grammar.PARTS[shape, i, 1]]
        if count > 0:
            stack[top, 0], stack[top, 1] = grammar.PARTS[shape, i, 0], count
            stack[top, 2] = keep & grammar.PARTS[shape, i, 2]
            stack[top, 3] = depth + grammar.PARTS[shape, i, 3]
            top += 1
    return top


@kernel
def _byte_code_shape(task: int, word: int, shared_kind: int) -> tuple[int, int]:
    """Return what a word of byte code announces, and the bytes between it and the first part."""
    if task == grammar.POOL:
        return grammar.CONSTANTS, 0
    if word == Kind.SHARED_USE:
        return Kind.NULL.value, 4
    if word == Kind.BYTE_CODE and task == grammar.CONSTANT:
        return grammar.BODY, 0
    kind, skipped = (shared_kind, 8) if word == Kind.SHARED_DEFINITION else (word, 0)
    if kind in (Kind.PAIRS_WITH_ATTRIBUTES.value, Kind.CALL_WITH_ATTRIBUTES.value):
        return grammar.CELL_WITH_ATTRIBUTES, skipped
    is_cell = kind in (Kind.PAIRS.value, Kind.CALL.value)
    return grammar.PLAIN_CELL if is_cell else grammar.PLAIN_ITEM, skipped


@kernel
def _status(kind: int, length: int) -> int:
    if not grammar.N_PARTS[kind] or length < -1:
        return MALFORMED
    most = MOST_VECTOR_BYTES if grammar.HOLDS_BYTES[kind] else MOST_OBJECTS
    # A length of -1 announces a vector of more than 2^31 elements.
    return TOO_LONG if length == -1 or length * grammar.UNITS[kind] > most else PAUSED


@inlined
def _word(chunk: Bytes, at: int) -> int:
    high = np.int64(np.int8(chunk[at])) << 24 | np.int64(chunk[at + 1]) << 16
    return int(high | np.int64(chunk[at + 2]) << 8 | np.int64(chunk[at + 3]))


@inlined
def _record(records: Records, row: int, flags: int, length: int, offset: int, span: int) -> int:
    records[row, 0], records[row, 1], records[row, 2], records[row, 3] = flags, length, offset, span
    return row + 1


@kernel
def _copy(source: Bytes, target: Bytes) -> int:
    for i in range(source.size):
        target[i] = source[i]
    return source.size


@kernel
def _is_unwanted(name: Bytes) -> bool:
    same = name.size == _UNWANTED_TAG.size
    for i in range(name.size):
        same = same and name[i] == _UNWANTED_TAG[i]
    return same
