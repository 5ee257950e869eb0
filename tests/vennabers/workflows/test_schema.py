"""Workflows on encoded data. R's answers for the schema functions are in the fixtures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

from rconformal.vennabers import (
    calibrate_workflow,
    calibrated_workflow,
    fit,
    predict,
    venn_abers_decode,
    venn_abers_details,
    venn_abers_encode,
    venn_abers_one_hot,
    venn_abers_schema,
)

JOINT = {"strategy": "joint", "model": GridSearchCV(None, {"workflow__var_smoothing": [1]}, cv=2)}


@settings(max_examples=25)
@given(st.lists(st.text("aB .$é", min_size=1), min_size=2, max_size=5, unique=True), st.data())
def test_decoding_undoes_encoding_and_one_hot_marks_each_label(levels, source):
    y = pd.Categorical(source.draw(st.lists(st.sampled_from(levels), min_size=1)), levels)
    schema = venn_abers_schema(pd.DataFrame({"y": y}), "y", "ovr")
    encoded = venn_abers_encode(pd.DataFrame({"y": y.reorder_categories(levels[::-1])}), schema)
    pd.testing.assert_extension_array_equal(venn_abers_decode(encoded, schema)["truth"], y)
    assert venn_abers_one_hot(y).idxmax(axis=1).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("outcome", "fixed", "options"),
    [
        ("two", {"event_level": "second"}, {}),
        ("three", {"classification": "ovo"}, {"model_training": "pairwise", "tuning": JOINT}),
    ],
)
def test_decoded_details_are_those_of_the_original_data(data, outcome, fixed, options):
    data = data[["a", outcome, "b"]]
    # The sizes visit classes in level order, whatever their names.
    options = options | {"calibration_size": 0.3, "seed": 1}
    schema = venn_abers_schema(data, outcome, **fixed)
    encoded = venn_abers_encode(data, schema)
    fitted = fit(calibrated_workflow(GaussianNB(), "vaV0002", schema=schema, **options), encoded)
    decoded = venn_abers_decode(venn_abers_details(fitted, encoded), schema)
    plain = fit(calibrated_workflow(GaussianNB(), outcome, **fixed, **options), data)
    expected = venn_abers_details(plain, data)
    pd.testing.assert_frame_equal(decoded["details"], expected["details"])
    np.testing.assert_array_equal(decoded["probability"], expected["prediction"])
    assert decoded["probability"].columns.tolist() == plain.class_levels_


def test_a_schema_refuses_options_and_data_that_contradict_it(data):
    data = data[["a", "b", "two"]]
    schema = venn_abers_schema(data, "two")
    other = venn_abers_schema(data, "two", event_level="second")
    encoded = venn_abers_encode(data, schema)
    for wrong in ({"outcome": "two"}, {"event_level": "second"}, {"predictors": ["vaV0001"]}):
        with pytest.raises(ValueError, match="`schema` fixes"):
            calibrated_workflow(GaussianNB(), schema=schema, **wrong)
    with pytest.raises(ValueError, match="`schema` is for classification"):
        calibrated_workflow(Ridge(), schema=schema)
    spec = calibrated_workflow(GaussianNB(), schema=schema)
    with pytest.raises(ValueError, match="in their order"):
        fit(spec, encoded.astype({"vaV0003": object}))
    model = GaussianNB().fit(encoded.iloc[:, :2], encoded["vaV0003"])
    frozen = calibrate_workflow(model, encoded, "vaV0003", schema=schema)
    with pytest.raises(ValueError, match="encoded columns"):
        predict(frozen, data)
    with pytest.raises(ValueError, match="another schema"):
        predict(frozen, venn_abers_encode(data, other))
    with pytest.raises(ValueError, match="another schema"):
        venn_abers_decode(predict(frozen, encoded), other)


def test_only_the_class_named_class_is_reserved_and_only_in_frames(X, data):
    data = X.assign(id=data["two"].cat.rename_categories([".pred_x", "class"]))
    fitted = fit(calibrated_workflow(GaussianNB(), "id"), data)
    assert set(fitted.predict(data)) == {".pred_x", "class"}
    with pytest.raises(ValueError, match=r"`\.pred_class`"):
        predict(fitted, data, "prob")


def test_one_hot_takes_booleans_that_are_all_missing():
    found = venn_abers_one_hot(pd.Series([None], ["row"], "boolean"))
    pd.testing.assert_frame_equal(found, pd.DataFrame({"FALSE": np.nan, "TRUE": np.nan}, ["row"]))


def test_a_schema_prints_as_r_prints_its_list():
    data = pd.DataFrame({"id": [1, 2], "y": pd.Categorical(["no", "yes"])})
    printed = "".join(f"{venn_abers_schema(data, outcome)}\n" for outcome in ("y", "id"))
    assert printed == Path(__file__).with_name("schema_printouts.txt").read_text()
