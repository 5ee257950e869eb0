"""A damaged file is refused with one of our errors, or gives an object that is safe to use."""

import contextlib
import lzma
import re
import struct

import numpy as np
import pytest

from rconformal.crosscheck.decoding import decode
from rconformal.rtemis import RtemisError, predict, read_rds
from tests.rtemis.importing.answers import KEPT, read_answers

MODELS = read_answers(KEPT)["models"]
FILES = sorted(path for path in KEPT.glob("*.rds") if not path.stem.startswith("refused"))
WORDS = [0, 1, 2, 3, 7, 13, 14, 16, 19, 254, 1000, -1, 2**31 - 1, -(2**31)]
NUMBERS = [0.0, 1.0, -1.0, 0.5, 3.0, 99.0, 1e300, np.inf, np.nan]
# Where a vector of integers or doubles, or a string, begins.
VECTOR = re.compile(rb"\0\0[\0-\3][\x0d\x0e]\0\0..|\0[\0\4][\0\x80]\x09\0\0\0.", re.DOTALL)


def mutated(content, starts, rng):
    """Change one element of a vector, which the parser cannot notice, or any bytes at all."""
    changed, start = bytearray(content), rng.choice(starts)
    kind, length = content[start + 3], int.from_bytes(content[start + 4 : start + 8])
    if rng.random() < 0.15 or not length:
        at = rng.integers(len(content))
        changed[at : at + rng.choice([0, 4, 4, 9])] = struct.pack(">i", rng.choice(WORDS))
        return changed
    if kind == 9:
        value = bytes([rng.choice(list(b"01a_.` "))])
    elif kind == 13:
        value = struct.pack(">i", rng.choice(WORDS))
    else:
        value = struct.pack(">d", rng.choice(NUMBERS))
    at = start + 8 + len(value) * rng.integers(length)
    changed[at : at + len(value)] = value
    return changed


def count_refusals(path, scratch, seed, n_trials):
    content, rng = lzma.decompress(path.read_bytes()), np.random.default_rng(seed)
    starts = np.array([match.start() for match in VECTOR.finditer(content)])
    new = decode(MODELS[path.stem]["new"]) if path.stem in MODELS else None
    refusals = 0
    for _ in range(n_trials):
        scratch.write_bytes(mutated(content, starts, rng))
        try:
            imported = read_rds(scratch)
        except RtemisError:
            refusals += 1
            continue
        if new is not None:
            with contextlib.suppress(RtemisError), np.errstate(all="ignore"):
                assert len(predict(imported, new)) == len(new)
    return refusals


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_damage_is_refused_or_harmless(path, tmp_path):
    assert 0 < count_refusals(path, tmp_path / "damaged.rds", seed=1, n_trials=40) < 40
