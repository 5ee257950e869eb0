import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rconformal import vennabers as va

TRUTH = [0, 1, 1, 0, 1, 0, 1, 1]
SCORES = [0.125, 0.75, 0.5, 0.5, 0.25, 0.375, 1.0, 0.625]
FOLD = [2, 1, 2, 1, 2, 1, 2, 1]
LABELS = ["no", "yes", "yes", "no", "yes", "no", "yes", "yes"]
TABLE = pd.DataFrame({"yes": SCORES, "no": 1 - np.array(SCORES)})


def strided(values):
    array = np.repeat(values, 2)[::2]
    array.flags.writeable = False
    return array


VECTORS = {
    "tuple": tuple,
    "strided": strided,
    "big-endian": lambda values: np.array(values, ">f8"),
    "float32": lambda values: np.array(values, np.float32),
    "object": lambda values: np.array(values, object),
    "nullable": lambda values: pd.Series(values).convert_dtypes(),
    "arrow": lambda values: pd.Series(values).convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.Series,
    "odd index": lambda values: pd.Series(values, index=[5, 5, 3, 9, 0, 1, 1, 2]),
}
FRAMES = {
    "float32": lambda frame: frame.astype(np.float32),
    "nullable": lambda frame: frame.astype("Float64"),
    "arrow": lambda frame: frame.astype("double[pyarrow]"),
    "polars": pl.from_pandas,
    "swapped": lambda frame: frame.iloc[:, ::-1],
    "multi-level index": lambda frame: frame.set_axis(pd.MultiIndex.from_arrays([LABELS, FOLD])),
}
FACTORS = {
    "series": pd.Series(LABELS, index=FOLD, dtype="category"),
    "arrow categories": pd.Series(LABELS, dtype="string[pyarrow]").astype("category"),
    "arrow dictionary": pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(LABELS).dictionary_encode())
    ),
    "polars categorical": pl.Series(LABELS, dtype=pl.Categorical),
    "polars enum": pl.Series(LABELS, dtype=pl.Enum(["no", "yes"])),
}


def vector_results(wrap):
    truth, scores, fold = map(wrap, (TRUTH, SCORES, FOLD))
    new = TABLE.set_axis(["1", "2"], axis=1)
    return [
        va.venn_abers(truth, scores).predict(scores),
        va.cross_venn_abers(truth, scores, fold).predict(new),
        va.venn_abers_regression(truth, scores).predict(scores),
        va.cross_venn_abers_regression(truth, scores, fold).predict(new),
        va.brier_score(truth, scores),
        va.log_loss(truth, scores),
    ]


def frame_results(truth, wrap):
    table, by_fold = wrap(TABLE), wrap(TABLE.set_axis(["1", "2"], axis=1))
    return [
        va.venn_abers(truth, table).predict(table),
        va.cross_venn_abers(truth, table, FOLD).predict({1: table, 2: table}),
        va.cross_venn_abers(TRUTH, SCORES, FOLD).predict(by_fold),
        va.cross_venn_abers_regression(TRUTH, SCORES, FOLD).predict(by_fold),
        va.brier_score(truth, table),
        va.log_loss(truth, table),
    ]


def assert_same(results, expected):
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_array_equal(result, wanted)


@pytest.mark.parametrize("kind", VECTORS)
def test_every_kind_of_vector_gives_the_same_numbers(kind):
    assert_same(vector_results(VECTORS[kind]), vector_results(list))


@pytest.mark.parametrize("kind", FRAMES)
def test_every_kind_of_frame_gives_the_same_numbers(kind):
    truth = pd.Categorical(LABELS)
    assert_same(frame_results(truth, FRAMES[kind]), frame_results(truth, pd.DataFrame))


@pytest.mark.parametrize("kind", FACTORS)
def test_every_kind_of_factor_gives_the_same_numbers(kind):
    expected = frame_results(pd.Categorical(LABELS), pd.DataFrame)
    assert_same(frame_results(FACTORS[kind], pd.DataFrame), expected)


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]"])
def test_text_serves_as_folds_but_not_as_classes(dtype):
    text = pd.Series(LABELS, dtype=dtype)
    assert va.cross_venn_abers(TRUTH, SCORES, text).folds == ("no", "yes")
    with pytest.raises(TypeError, match="pass a Categorical"):
        va.venn_abers(text, TABLE)


def test_row_sums_are_judged_at_the_precision_of_the_input():
    logits = np.random.default_rng(0).normal(0, 4, (200, 10)).astype(np.float32)
    softmax = pd.DataFrame(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True))
    truth = pd.Categorical(np.arange(200) % 10)
    result = va.venn_abers(truth, softmax).predict(softmax).to_numpy()
    assert result.dtype == np.float64
    np.testing.assert_allclose(result.sum(axis=1), 1, rtol=1e-15)
    for inexact in (softmax.astype(float), softmax * np.float32(0.9999)):
        with pytest.raises(ValueError, match="must sum to 1"):
            va.venn_abers(truth, inexact)


def test_fold_ids_that_r_would_merge_are_refused():
    with pytest.raises(ValueError, match="15 digits"):
        va.cross_venn_abers([0, 1], [0.1, 0.2], [1e22, 1e22 * (1 + 2**-52)])


def test_precision_may_be_of_any_size():
    assert va.venn_abers([0, 1], [0.15, 0.7], 10**400).knots.tolist() == [0.15, 0.7]
    assert va.venn_abers([0, 1], [0.15, 0.7], -1e300).knots.tolist() == [0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((pd.array([True, None]), [0.1, 0.2]), "`truth` .* got None at position 1"),
        ((pl.Series([None, 1]), [0.1, 0.2]), "`truth` .* got nan at position 0"),
        (([0, 1], pd.array([0.1, None])), "`probability` .* got nan at position 1"),
        (([0, 1], [0.1, 70]), "from 0 to 1.* got 70.0 at position 1"),
        (([0, 1], np.zeros((2, 1))), r"shape \(2, 1\).* one column"),
        (([0, 1], [0.1]), "each of the 2 labels .* got 1"),
        ((pd.Categorical(LABELS), TABLE.to_numpy()), r"pd.DataFrame\(values, columns"),
        ((pd.Categorical(LABELS), TABLE.rename(columns={"no": "no "})), "'no '. Missing: 'no'"),
        ((pd.Categorical(LABELS), TABLE.assign(no="0,5")), "more than numbers in 'no'"),
        ((pd.Categorical(LABELS), TABLE.assign(no=-1.0)), "in column ‘no’ at position 0"),
    ],
)
def test_a_message_says_what_arrived(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        va.venn_abers(*arguments)


def test_folds_that_count_from_zero_get_the_way_out():
    with pytest.raises(ValueError, match="Add 1"):
        va.cross_venn_abers([0, 1], [0.1, 0.2], [0, 1])
