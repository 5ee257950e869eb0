import gzip
import json
import pickle
import struct

import numpy as np
import pytest
import xxhash

from rconformal import load, save
from rconformal._storage import container
from rconformal._storage.kinds import CLASSES
from tests._storage.specimens import specimen

COLUMN = ["column", {"name": "a", "kind": "double", "levels": []}]


def file_of(manifest, data=b"", version=1, sizes=None):
    """Lay a file out as docs/saving.md describes it."""
    text = manifest if isinstance(manifest, bytes) else json.dumps(manifest).encode()
    text = text.ljust(-(-len(text) // 16) * 16)
    numbers = struct.pack("<IQQ", version, *(sizes or (len(text), len(data))))
    return b"\x89rconformal\n" + numbers + xxhash.xxh3_128_digest(text + data) + text + data


def listing(*objects, arrays=()):
    return {"arrays": arrays, "objects": objects}


@pytest.fixture
def opened(tmp_path):
    def load_bytes(contents):
        (tmp_path / "x").unlink(missing_ok=True)
        (tmp_path / "x").write_bytes(contents)
        return load(tmp_path / "x")

    return load_bytes


def test_a_file_made_from_the_manual_opens(opened):
    fields = {"outcome": {"array": 0}, "predicted": {"array": 1}, "row_hashes": None}
    layouts = [["float64", [3], "C"], ["float64", [3, 2], "F"]]
    data = struct.pack("<3d8x6d", 1, 2, 3, 1, 2, 3, 4, 5, 6)
    sample = opened(file_of(listing(["sample", fields], arrays=layouts), data))
    assert sample.outcome.tolist() == [1, 2, 3]
    assert sample.predicted.tolist() == [[1, 4], [2, 5], [3, 6]]


def test_every_cut_and_every_changed_byte_is_noticed(opened, tmp_path):
    save(specimen("venn-abers"), tmp_path / "whole")
    whole = (tmp_path / "whole").read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            with pytest.raises(ValueError, match=r"damaged|not written by|is empty|version"):
                opened(damaged)
    with pytest.raises(ValueError, match=f"has {len(whole) + 1:,} bytes"):
        opened(whole + b"\0")


@pytest.mark.parametrize("part", ["array", "object"])
def test_a_large_part_may_be_shared_but_not_without_limit(part, opened):
    sample = ["sample", {"outcome": {"array": 0}, "predicted": {"array": 0}, "row_hashes": None}]
    column = ["column", {"name": "a", "kind": "factor", "levels": list(map(str, range(2**16)))}]
    design = ["design", {"columns": [{"object": 0}], "kept": [None]}]
    first, user = (sample, sample) if part == "array" else (column, design)

    def shared(times):
        manifest = listing(first, *[user] * times, arrays=[["float64", [2**15], "C"]])
        return file_of(manifest, bytes(2**18))

    assert type(opened(shared(10))) is CLASSES[user[0]]
    with pytest.raises(ValueError, match="repeated past the limit"):
        opened(shared(1000))


def nested(depth):
    return [nested(depth - 1)] if depth else 1


def candidates(value):
    return ["candidates", {"candidates": value}]


REFUSED = {
    "is empty": b"",
    "read_rds": gzip.compress(b"X\n"),
    "joblib.load": pickle.dumps({}),
    "format version 2.*Upgrade": file_of(listing(COLUMN), version=2),
    "manifest takes .* limit is 268,435,456": file_of({}, sizes=(2**28 + 1, 0)),
    "file takes .* limit is 17,179,869,184": file_of({}, sizes=(16, 2**63)),
    "should have 8,589,934,656": file_of({}, sizes=(16, 2**33)),
    "nested too deeply": file_of(b"[" * 10**6),
    "nested more than 32 deep": file_of(listing(candidates(nested(40)))),
    "does not list arrays and objects": file_of(listing()),
    "Expecting value": file_of(b"model"),
    "no valid type": file_of(listing(COLUMN, arrays=[["object", [1], "C"]]), bytes(16)),
    "no valid type and shape": file_of(listing(COLUMN, arrays=[["int8", [-1], "C"]]), bytes(16)),
    "past the end": file_of(listing(COLUMN, arrays=[["int8", [2**33, 2**33], "C"]]), bytes(16)),
    "other than 0 and 1": file_of(listing(COLUMN, arrays=[["bool", [16], "C"]]), b"\2" * 16),
    "no known kind": file_of(listing(["pathlib.Path", {}])),
    "missing or unknown.*'extra'": file_of(listing(["column", COLUMN[1] | {"extra": 1}])),
    "`kind` cannot be 'complex'": file_of(listing(["column", COLUMN[1] | {"kind": "complex"}])),
    "stands for nothing": file_of(listing(candidates([{"object": 0}]))),
    "The candidates": file_of(listing(candidates([1]), candidates([{"object": 0}] * 2))),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_with_the_reason(message, opened):
    with pytest.raises(ValueError, match=f"x' .*{message}"):
        opened(REFUSED[message])


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_MANIFEST_BYTES"])
def test_what_is_too_large_to_load_is_not_saved(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(container, limit, 100)
    with pytest.raises(ValueError, match=r"too large to save.*the limit is 100"):
        save(specimen("glm"), tmp_path / "x")
    assert not list(tmp_path.iterdir())


def test_arrays_of_any_layout_come_back(tmp_path):
    table = np.arange(12.0).reshape(3, 4)
    arrays = [table, table.T, table[::-1, ::2], table[:, 1], np.empty((0, 0), np.int8), table > 5]
    (tmp_path / "x").write_bytes(b"".join(container.pack(container.Contents([COLUMN], arrays))))
    with (tmp_path / "x").open("rb") as file:
        found = container.unpack(file).arrays
    for each, original in zip(found, arrays, strict=True):
        np.testing.assert_array_equal(each, original, strict=True)
    assert found[1].flags.f_contiguous
