"""The compression around a stream, and the watch for decompression bombs."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from io import BufferedIOBase, BufferedReader
from typing import NamedTuple

from rconformal.r.rds import layout
from rconformal.r.rds.layout import RdsError


class _Packing(NamedTuple):
    signature: bytes
    unpack: Callable[[BufferedReader], BufferedIOBase]
    most_inflation: int


# rtemis's files unpack to about 35, 65 and 400 times their size, or more if their data are nearly
# all zeros. Zeros alone reach 1,030, a million and 6,800.
_PACKINGS = (
    _Packing(b"\x1f\x8b", lambda file: gzip.GzipFile(fileobj=file), 800),
    _Packing(b"BZh", bz2.BZ2File, 4000),
    _Packing(b"\xfd7zXZ\0", lzma.LZMAFile, 3000),
)


class Unpacking:
    """A file's ``stream``, whether it is compressed or not."""

    def __init__(self, file: BufferedReader) -> None:
        start = file.peek(6)
        self._packing = next((each for each in _PACKINGS if start.startswith(each.signature)), None)
        self._file = file
        self._produced = self._consumed = 0
        self.stream = self._packing.unpack(file) if self._packing else file

    def require_plausible(self, produced: int) -> None:
        """Refuse a stretch that came from too little of the file. ``produced`` counts from 0.

        Each stretch is judged alone, so that noise at the start buys nothing for the rest.
        """
        stretch = produced - self._produced
        if stretch < layout.STRETCH_BYTES or self._packing is None or not self._file.seekable():
            return
        consumed, most = self._file.tell(), self._packing.most_inflation
        if stretch > most * (consumed - self._consumed):
            raise RdsError(
                f"has a stretch that unpacks to more than {most:,} times its size, as a "
                "decompression bomb does. If it is a model of yours, write it with "
                "`saveRDS(x, path, compress = FALSE)`"
            )
        self._produced, self._consumed = produced, consumed
