import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given

from rconformal.crosscheck import compare
from rconformal.crosscheck.decoding import decode
from rconformal.crosscheck.encoding import encode
from tests.crosscheck.strategies import frames

GAP = {"type": "integer", "values": [0, None]}
LABELS = {"type": "factor", "levels": ["b", "a"], "values": ["a", None]}


@given(frames())
def test_a_frame_survives_json_to_the_bit(frame):
    typed = json.loads(json.dumps(encode(frame), allow_nan=False))
    assert compare(frame, decode(typed), rtol=0).ok
    assert list(decode(typed).columns) == list(frame.columns)


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (None, {"type": "NULL"}),
        (True, {"type": "logical", "values": [True]}),
        (np.float32(0.5), {"type": "double", "values": [0.5]}),
        ([np.inf, -np.inf, np.nan], {"type": "double", "values": ["Inf", "-Inf", None]}),
        (pd.array([0, None], dtype="Int8"), GAP),
        (pd.Series([0, None], dtype="int64[pyarrow]"), GAP),
        (pd.Series([None], dtype="boolean"), {"type": "logical", "values": [None]}),
        (pd.Series(["NA", None]), {"type": "character", "values": ["NA", None]}),
        (pd.Series([1], index=["a"]), {"type": "integer", "values": [1], "names": ["a"]}),
        (pd.Categorical(["a", None], ["b", "a"]), LABELS),
        (pl.Series(["a", None], dtype=pl.Enum(["b", "a"])), LABELS),
        (pd.Categorical([1.0]), {"type": "factor", "levels": ["1"], "values": ["1"]}),
        (np.array([[1, 2], [3, 4]]), {"type": "integer", "values": [1, 3, 2, 4], "dim": [2, 2]}),
        ([1, "1"], {"type": "list", "values": [encode(1), encode("1")]}),
        (
            pl.DataFrame({"n": [0, None]}),
            {"type": "data.frame", "nrow": 2, "columns": {"n": GAP}},
        ),
        (datetime.date(2020, 1, 1), {"type": "opaque", "class": "date"}),
    ],
)
def test_each_container_takes_r_s_form(value, typed):
    assert encode(value) == typed


def test_repeated_column_names_are_refused():
    with pytest.raises(ValueError, match="'1' is repeated"):
        encode(pd.DataFrame([[1, 2]], columns=[1, "1"]))


def test_a_matrix_is_filled_column_by_column():
    typed = {"type": "double", "values": [1, 2, None, "-Inf"], "dim": [2, 2]}
    np.testing.assert_array_equal(decode(typed), [[1, np.nan], [2, -np.inf]])
    named = decode({**typed, "colnames": ["u", "v"], "rownames": ["p", "q"]})
    assert named.loc["q", "u"] == 2


def test_positions_count_from_zero_and_stay_an_array():
    assert decode({"type": "integer", "values": [3], "positions": True}).tolist() == [2]


def test_a_vector_of_length_one_is_a_scalar_of_r_s_type():
    values = [decode({"type": kind, "values": [1]}) for kind in ("double", "integer", "logical")]
    assert [type(value) for value in values] == [float, int, bool]
