"""The bytes of a file: a header, a JSON manifest, and the arrays one after the other.

Nothing is compressed, so a file cannot unpack to more than its size, and the arrays are used
where they were read. ``docs/saving.md`` has the layout.
"""

import json
import math
import os
import struct
from collections.abc import Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

FORMAT_VERSION = 1
MOST_BYTES = 2**34
MOST_MANIFEST_BYTES = 2**28

_SIGNATURE = b"\x89rconformal\n"
# The signature, the version, the sizes of the manifest and of the arrays, and their checksum.
_HEADER = struct.Struct("<12sIQQ16s")
_ALIGNMENT = 16
_DTYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in (
        *("bool", "float32", "float64"),
        *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    )
}
_NAMES = {dtype.newbyteorder("="): name for name, dtype in _DTYPES.items()}


class Contents(NamedTuple):
    """A file's objects, each as the JSON list ``[kind, fields]``, and the arrays they refer to."""

    objects: Sequence[Any]
    arrays: Sequence[NDArray[Any]]


class UnreadableError(ValueError):
    """A file that is foreign, too new or too large, rather than damaged."""


def is_storable(array: NDArray[Any]) -> bool:
    """Tell whether a file can hold this array."""
    return array.dtype in _NAMES and array.ndim in (1, 2)


def pack(contents: Contents) -> list[bytes | memoryview]:
    """Return the parts of a file, which share the arrays' memory."""
    layouts = []
    blocks: list[bytes | memoryview] = []
    for array in contents.arrays:
        # The order is kept because NumPy's sums, to the last bit, depend on it.
        by_column = array.flags.f_contiguous and not array.flags.c_contiguous
        name = _NAMES[array.dtype]
        layouts.append((name, array.shape, "F" if by_column else "C"))
        flat = np.asarray(array.T if by_column else array, _DTYPES[name]).ravel()
        blocks += flat.view(np.uint8).data, bytes(-flat.nbytes % _ALIGNMENT)
    document = {"arrays": layouts, "objects": contents.objects}
    manifest = json.dumps(document, allow_nan=False, separators=(",", ":")).encode()
    manifest += b" " * (-len(manifest) % _ALIGNMENT)
    sizes = len(manifest), sum(map(len, blocks))
    if excess := _excess(*sizes):
        raise ValueError(f"`x` is too large to save: {excess}. Use `joblib.dump`.")
    checksum = xxhash.xxh3_128(manifest)
    for block in blocks:
        checksum.update(block)
    return [_HEADER.pack(_SIGNATURE, FORMAT_VERSION, *sizes, checksum.digest()), manifest, *blocks]


def unpack(file: BinaryIO) -> Contents:
    """Read a file. Nothing is allocated or parsed before its size and checksum are confirmed."""
    manifest_size, arrays_size, checksum = _read_header(file)
    body = np.empty(manifest_size + arrays_size, np.uint8)
    file.readinto(body.data)  # type: ignore[attr-defined]
    if xxhash.xxh3_128_digest(body.data) != checksum:
        raise ValueError("Its checksum does not match its contents.")
    try:
        manifest = json.loads(str(body[:manifest_size].data, "ascii"))
    except RecursionError:
        raise ValueError("Its manifest is nested too deeply.") from None
    match manifest:
        case {"arrays": list(layouts), "objects": [_, *_] as objects}:
            return Contents(objects, _arrays(layouts, body[manifest_size:]))
    raise ValueError("Its manifest does not list arrays and objects.")


def _read_header(file: BinaryIO) -> tuple[int, int, bytes]:
    header = file.read(_HEADER.size)
    if not header.startswith(_SIGNATURE):
        raise UnreadableError(
            "was not written by `rconformal.save`. Open a file from R with "
            "`rconformal.rtemis.read_rds`, and a pickle with `joblib.load`."
            if header
            else "is empty."
        )
    if len(header) < _HEADER.size:
        raise ValueError("It ends within its header.")
    _, version, manifest_size, arrays_size, checksum = _HEADER.unpack(header)
    if version > FORMAT_VERSION:
        raise UnreadableError(
            f"has format version {version}, and this release of rconformal reads up to version "
            f"{FORMAT_VERSION}. Upgrade rconformal."
        )
    if version < 1:
        raise ValueError("There is no format version 0.")
    if excess := _excess(manifest_size, arrays_size):
        raise UnreadableError(f"is too large to load, or damaged: {excess}.")
    declared, actual = _HEADER.size + manifest_size + arrays_size, os.fstat(file.fileno()).st_size
    if actual != declared:
        raise ValueError(f"It has {actual:,} bytes, and should have {declared:,}.")
    return manifest_size, arrays_size, checksum


def _excess(manifest_size: int, arrays_size: int) -> str | None:
    for what, size, limit in (
        ("manifest", manifest_size, MOST_MANIFEST_BYTES),
        ("file", _HEADER.size + manifest_size + arrays_size, MOST_BYTES),
    ):
        if size > limit:
            return f"the {what} takes {size:,} bytes, and the limit is {limit:,}"
    return None


def _arrays(layouts: list[Any], data: NDArray[np.uint8]) -> list[NDArray[Any]]:
    arrays: list[NDArray[Any]] = []
    start = 0
    for layout in layouts:
        match layout:
            case [str(name), [int()] | [int(), int()] as shape, "C" | "F" as order] if (
                name in _DTYPES and all(0 <= side <= MOST_BYTES for side in shape)
            ):
                size = math.prod(shape) * _DTYPES[name].itemsize
            case _:
                raise ValueError(f"Array {len(arrays)} has no valid type and shape.")
        block = data[start : start + size]
        if block.size < size:
            raise ValueError(f"Array {len(arrays)} reaches past the end of the file.")
        # A kernel adds a truth value to an index.
        if name == "bool" and block.max(initial=0) > 1:
            raise ValueError(f"Array {len(arrays)} has truth values other than 0 and 1.")
        native = block.view(_DTYPES[name]).astype(name, copy=False)
        arrays.append(native.reshape(shape, order=order))
        start += size + -size % _ALIGNMENT
    return arrays
