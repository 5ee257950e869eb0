import gzip
import json
import math
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal.r.stream import Stream
from rconformal.vennabers.workflows.draws import draw_folds, draw_holdout, draw_sized

RECORDED = Path(__file__).parents[3] / "fixtures" / "workflows" / "draws.json.gz"


def replay(case, stream):
    y, options = np.array(case["y"]), case["options"]
    strata = {level: np.flatnonzero(y == level) for level in case["levels"]}
    strata = None if "strata" in options else strata
    if "v" in options:
        return draw_folds(len(y), strata, options["v"], stream)
    return {"Inductive1": draw_holdout(len(y), strata, options["calibration_prop"], stream)}


@pytest.mark.parametrize("case", json.loads(gzip.decompress(RECORDED.read_bytes())))
def test_draws_warnings_and_refusals_are_rsample_s(case):
    stream = Stream.seeded(case["options"]["seed"])
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        if not case["plan"]:
            with pytest.raises(ValueError, match="rows"):
                replay(case, stream)
            return
        plan = replay(case, stream)
    rows = {k: [list(part.analysis + 1), list(part.assessment + 1)] for k, part in plan.items()}
    assert rows == case["plan"]
    assert bool(warned) == case["warned"]
    assert stream.positions(10**6, 1)[0] + 1 == case["next_draw"]


def test_the_training_share_is_computed_in_doubles():
    assert len(draw_holdout(90, None, 0.3, Stream.seeded(1)).analysis) == 62


@given(st.lists(st.integers(1, 30), min_size=2, max_size=5), st.data())
def test_sized_parts_have_their_totals_and_keep_the_class_shares(counts, source):
    n = sum(counts)
    training = source.draw(st.integers(1, n - 1))
    calibration = source.draw(st.integers(1, n - training))
    y = np.repeat(np.arange(len(counts)), counts)
    strata = {str(code): np.flatnonzero(y == code) for code in range(len(counts))}
    split = draw_sized(n, strata, (training, calibration), Stream.seeded(1))
    assert (len(split.analysis), len(split.assessment)) == (training, calibration)
    assert sorted([*split.analysis, *split.assessment, *split.unassigned]) == list(range(n))
    trained = np.bincount(y[split.analysis], minlength=len(counts))
    assert np.abs(trained - training * np.array(counts) / n).max() < 1


@given(st.integers(20, 200), st.floats(0.1, 0.45))
def test_training_shares_round_down_and_calibration_shares_up(n, share):
    split = draw_sized(n, None, (share, share), Stream.seeded(1))
    assert len(split.analysis) == math.floor(n * share)
    assert len(split.assessment) == math.ceil(n * share)


@pytest.mark.parametrize("sizes", [(8, 3), (10, None), (None, 11), (0.05, None)])
def test_sizes_that_leave_a_part_empty_or_exceed_the_rows_are_refused(sizes):
    with pytest.raises(ValueError, match="at most the 10 samples"):
        draw_sized(10, None, sizes, Stream.seeded(1))
