from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from rconformal.r import values

GAPPED_NUMBERS = [
    [1, None, 3],
    (1.0, pd.NA, Decimal(3)),
    np.array([1, np.nan, 3], np.float32),
    np.array([1, 0, np.nan, 0, 3])[::2],
    np.array([1, None, 3], object),
    np.ma.array([1, 2, 3], mask=[False, True, False]),
    pd.Series([1, None, 3], index=[9, 9, 0]),
    *(
        pd.Series([1, None, 3], dtype=dtype)
        for dtype in ("Int8", "UInt64", "Float32", "int32[pyarrow]", "double[pyarrow]")
    ),
    pd.Series([1, None, 3], dtype="Sparse[float]"),
    pl.Series([1, None, 3]),
    pl.Series([1, None, 3], dtype=pl.Float32),
]
GAPPED_TEXT = [
    ["b", np.nan, "a"],
    *(
        pd.Series(["b", None, "a"], dtype=dtype)
        for dtype in (object, "string", "string[pyarrow]", pd.ArrowDtype(pa.string()), "category")
    ),
    pl.Series(["b", None, "a"]),
]


@pytest.mark.parametrize("value", GAPPED_NUMBERS)
def test_every_container_of_numbers_reads_alike(value):
    numbers = values.as_numbers(value)
    assert_array_equal(numbers, np.array([1, np.nan, 3]), strict=True)
    assert numbers.flags.c_contiguous


@pytest.mark.parametrize("value", GAPPED_TEXT)
def test_every_container_of_text_reads_alike(value):
    vector = values.as_vector(value)
    assert vector.tolist() == ["b", None, "a"]
    assert values.vector_type(vector) == "character"


@pytest.mark.parametrize(
    "value",
    [
        [True, None],
        pd.array([True, None]),
        pd.Series([True, None], dtype="bool[pyarrow]"),
        pl.Series([True, None]),
    ],
)
def test_booleans_with_gaps_stay_logical(value):
    vector = values.as_vector(value)
    assert vector.tolist() == [True, None]
    assert values.vector_type(vector) == "logical"


@pytest.mark.parametrize(
    "value",
    [
        True,
        [True, 0.5],
        [np.True_, 1],
        np.array([True]),
        ["1"],
        [1, "1"],
        pd.Categorical([1, 2]),
        np.ones((2, 1)),
        [[1], [2]],
        pd.DataFrame({"a": [1]}),
        {1: 2},
        None,
        [1j],
        [np.timedelta64(1, "D")],
        pd.to_datetime(["2020-01-01"]),
    ],
)
def test_only_vectors_of_numbers_are_numbers(value):
    assert values.as_numbers(value) is None


def test_integers_beyond_int64_do_not_wrap():
    assert values.as_vector(np.array([2**63], np.uint64)).tolist() == [2.0**63]
    assert values.as_vector([2**70]).tolist() == [2.0**70]


def test_polars_frames_keep_their_types():
    frame = values.as_frame(
        pl.DataFrame(
            {
                "enum": pl.Series(["lo", None], dtype=pl.Enum(["lo", "hi"])),
                "category": pl.Series(["Yes", "no"], dtype=pl.Categorical),
                "count": [1, None],
                "flag": [True, None],
            }
        )
    )
    assert list(frame["enum"].cat.categories) == ["lo", "hi"]
    assert frame["enum"].cat.codes.tolist() == [0, -1]
    assert list(frame["category"].cat.categories) == ["no", "Yes"]
    assert frame["category"].tolist() == ["Yes", "no"]
    assert [frame["count"].dtype, frame["flag"].dtype] == ["Int64", "boolean"]


def test_an_arrow_dictionary_is_a_factor():
    column = pd.Series(pd.arrays.ArrowExtensionArray(pa.array(["b", "a"]).dictionary_encode()))
    assert list(values.as_factor(column).categories) == ["b", "a"]
    assert values.as_factor(pd.Series(["b"], dtype="string[pyarrow]")) is None


@pytest.mark.parametrize(
    "value",
    [
        [[1, 2.0], [3, 4]],
        np.array([[1, 2], [3, 4]], np.float32),
        pd.DataFrame([[1, 2], [3, 4]]).convert_dtypes(),
        pl.DataFrame({"a": [1, 3], "b": [2.0, 4.0]}),
    ],
)
def test_matrices_read_as_doubles(value):
    assert_array_equal(values.as_number_matrix(value), np.array([[1.0, 2], [3, 4]]), strict=True)


@pytest.mark.parametrize(
    "value", [[1, 2], [[1], [2, 3]], [[True, 0.5]], pd.DataFrame({"a": [0.5], "b": [True]})]
)
def test_other_tables_are_no_number_matrices(value):
    assert values.as_number_matrix(value) is None


def test_single_precision_is_found_in_any_container():
    single = np.ones((1, 1), np.float32)
    for value in (single, pd.DataFrame(single).convert_dtypes(convert_integer=False)):
        assert values.is_single_precision(value)
    assert values.is_single_precision(pl.Series(single[0]))
    assert not values.is_single_precision(single.astype(float))
    assert not values.is_single_precision([[1.0]])


def test_only_marked_frames_are_matrices():
    assert values.is_matrix(values.matrix(np.ones((1, 1)), ["a"]))
    assert not values.is_matrix(pd.DataFrame({"a": [1.0]}))
