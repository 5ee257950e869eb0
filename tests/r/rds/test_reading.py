import bz2
import gzip
import io
import lzma

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rconformal.r.rds import layout, reading
from rconformal.r.rds.layout import Kind, RdsError
from tests.r.rds import streams
from tests.r.rds.streams import (
    NULL,
    compact,
    doubles,
    environment,
    header,
    s7,
    string,
    texts,
    vector,
    words,
)

PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress]
SAMPLE = header() + s7(a=doubles(1, 2), b=vector(texts("x", "é"), NULL), c=environment(d=NULL))


def opened(content):
    return reading.top_object(io.BufferedReader(io.BytesIO(content)))


def plain(node):
    if node.kind == Kind.LIST:
        return tuple(map(plain, node.elements()))
    if node.kind == Kind.OBJECT:
        return {name: plain(node[name]) for name in node.names}
    return node.values() if node else None


def written(value):
    if isinstance(value, tuple):
        return vector(*map(written, value))
    if isinstance(value, dict):
        return s7(**{name: written(each) for name, each in value.items()})
    if value is None:
        return NULL
    return texts(*value) if value and isinstance(value[0], str) else doubles(*value)


def read(content):
    with opened(content) as node:
        return plain(node)


objects = st.recursive(
    st.none() | st.lists(st.floats(allow_nan=False)) | st.lists(st.text()),
    lambda inner: st.lists(inner).map(tuple) | st.dictionaries(st.text(min_size=1), inner),
    max_leaves=12,
)


@given(objects, st.sampled_from(PACKERS[:3]))
@settings(max_examples=60)
def test_what_is_written_is_read(value, pack):
    assert read(pack(header() + written(value))) == value


@pytest.mark.parametrize("shift", range(0, 40, 3))
def test_items_may_straddle_the_chunks(shift, monkeypatch):
    monkeypatch.setattr(reading, "_CHUNK", 11_000 + shift)
    monkeypatch.setattr(reading, "_RECORDS_PER_CHUNK", 3 + shift)
    monkeypatch.setattr(reading, "_MOST_IN_MEMORY", 100)
    value = tuple({f"name{i}": [float(i)] * i, "t": ["é" * i]} for i in range(1, 90))
    assert read(header() + written(value)) == value


@pytest.mark.parametrize("pack", PACKERS)
def test_every_truncation_is_refused(pack):
    content = pack(SAMPLE)
    for length in range(len(content)):
        with pytest.raises(RdsError, match=r"truncated|is not one"), opened(content[:length]):
            pass


def test_a_wrong_checksum_is_refused():
    content = bytearray(gzip.compress(SAMPLE))
    content[-6] ^= 1
    with pytest.raises(RdsError, match="cannot be unpacked"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b\n1,2\n", "not one that R's `saveRDS` wrote"),
        (gzip.compress(b"RDX3\n" + SAMPLE), "R's `save`"),
        (b"A\n3\n", "ascii = FALSE"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
        (b"X\n" + words(4, 0, 0), "version 4"),
        (header(b"Klingon") + NULL, "unknown text encoding"),
        (SAMPLE + NULL, "goes on after"),
        (header() + words(77), "breaks R's serialization"),
        (header() + words(14, -2), "breaks R's serialization"),
        (header() + words(255 | 1 << 8), "breaks R's serialization"),
        (header() + words(1) + string(b"x" * 10_001), "breaks R's serialization"),
        (header() + words(14, 2**27 + 1), "limit of 1 GiB"),
        (header() + words(19, 2**26 + 1), "limit of 1 GiB"),
        (header() + words(24, -1, 1, 0), "limit of 1 GiB"),
        (header() + compact("compact_intseq", doubles(2**31 - 1, 1, 1)), "expands"),
        (header() + compact("mmap_real", NULL), "'mmap_real', which needs R"),
        (header() + words(16, 1) + string(b"\xff"), "not valid in its encoding"),
        (header() + words(16, 1, 9, -1), "text without NA"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_and_oversized_files_are_refused(content, message):
    with pytest.raises(RdsError, match=message):
        read(content)


@pytest.mark.parametrize(
    "level",
    [words(19, 1), words(6), words(4, 0), words(238), words(22), words(21, 0), words(2 | 1 << 9)],
)
def test_nesting_is_limited(level):
    with pytest.raises(RdsError, match="2,000 levels"):
        read(header() + level * 100_000)


def test_nesting_up_to_the_limit_and_long_pair_lists_are_read():
    with opened(header() + words(19, 1) * layout.MOST_DEPTH + NULL) as node:
        assert node.length == 1
    with opened(header() + s7(**{f"p{i}": doubles(i) for i in range(5000)})) as node:
        assert node["p4999"].values() == [4999]


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_BYTES", "4 GB"), ("MOST_OBJECTS", "more objects")]
)
def test_a_scan_stops_at_its_limits(limit, message, monkeypatch):
    monkeypatch.setattr(layout, limit, 1000)
    with pytest.raises(RdsError, match=message):
        read(header() + s7(a=vector(*[NULL] * 2000)))


@pytest.mark.parametrize("pack", PACKERS[1:])
def test_sparse_data_pass_where_a_run_of_zeros_is_taken_for_a_bomb(pack, monkeypatch):
    monkeypatch.setattr(layout, "STRETCH_BYTES", 2**23)
    sparse = (np.random.default_rng(1).random(2**20) < 0.002).astype(float)
    with opened(pack(header() + s7(a=doubles(*sparse)))) as node:
        assert node["a"].length == len(sparse)
    nothing = header() + s7(a=words(Kind.RAW, 2**23) + bytes(2**23))
    with pytest.raises(RdsError, match="decompression bomb"):
        read(pack(nothing))


def test_an_environment_may_hold_itself():
    with opened(header() + environment(me=words(255 | 1 << 8), x=doubles(7))) as node:
        assert node["me"]["me"]["x"].values() == [7]


def test_references_cannot_multiply_a_file_s_data_without_limit(monkeypatch):
    monkeypatch.setattr(layout, "MOST_EXPANDED_BYTES", 0)
    content = header() + vector(environment(x=doubles(*range(99))), *[words(255 | 1 << 8)] * 9)
    with opened(content) as node, pytest.raises(RdsError, match="expands"):
        [each["x"].doubles() for each in node.elements()]


def test_compact_vectors_are_expanded():
    sequence = compact("compact_intseq", doubles(3, 5, -1))
    deferred = compact("deferred_string", words(2) + sequence + words(13, 1, 0))
    wrapped = compact("wrap_real", vector(doubles(0.5), words(13, 2, 0, 0)))
    assert read(header() + vector(sequence, deferred, wrapped)) == ([5, 4, 3], [*"543"], [0.5])


def test_text_is_read_in_its_own_encoding_or_else_the_file_s():
    strings = string("é".encode()) + string(b"\xe9", streams.LATIN1) + string(b"\xe9", 0)
    assert read(header(b"ISO-8859-7") + words(16, 3) + strings) == ["é", "é", "\u03b9"]


def test_missing_numbers_are_quiet_nans():
    r_na = bytes.fromhex("7ff00000000007a2")
    with opened(header() + vector(words(14, 1) + r_na, words(13, 2, -(2**31), 4))) as node:
        first, second = (each.doubles() + 1 for each in node.elements())
    np.testing.assert_array_equal([*first, *second], [np.nan, np.nan, 5])


@given(st.lists(st.sampled_from([*Kind, 0, -1, 1 << 9 | 25, 1 << 10 | 2, 1 << 8 | 255, 2**31 - 1])))
@settings(max_examples=300)
def test_any_run_of_type_codes_is_read_or_refused(codes):
    try:
        value = read(header() + words(*codes))
    except RdsError as error:
        value = str(error)
    assert isinstance(value, str | tuple | dict | list | None)
