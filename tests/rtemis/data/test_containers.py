"""The same values give the same regions, whatever holds them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rconformal import rtemis as rt
from tests.rtemis.samples import answers, fitted, labels, numbers


def mixed(make, n, seed):
    dat = make(n, seed)
    dat["a"] = dat["a"].astype(np.float32).astype(float)
    dat["b"] = (dat["b"] * 3).round().astype(int)
    dat["c"] = pd.Categorical.from_codes(np.digitize(dat["c"], [-0.5, 0.5]), ["x", "y", "z"])
    return dat


def strided(frame):
    wide = np.repeat(frame["a"].to_numpy(), 2)
    wide.flags.writeable = False
    return pd.DataFrame({**frame, "a": wide[::2]}, copy=False)


CONTAINERS = {
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow": lambda frame: pa.Table.from_pandas(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_pandas,
    "narrow": lambda frame: frame.astype({"a": np.float32, "b": np.int8}),
    "objects": lambda frame: frame.astype({"a": object, "b": object}),
    "strided": strided,
}


@pytest.mark.parametrize("make", [numbers, labels])
@pytest.mark.parametrize("container", CONTAINERS)
def test_the_container_changes_no_bit(make, container):
    def regions(convert):
        dat, calibration, new = (convert(mixed(make, 70, seed)) for seed in range(3))
        config = rt.setup_SplitConformal(seed=1)
        split = rt.conformal(fitted(dat, dat_test=calibration), rt.features(new), None, config, 0)
        model = fitted(dat, outer_resampling_config=rt.setup_KFold(3, seed=1))
        cross = rt.conformal(model, rt.features(new), None, rt.setup_CVPlus(seed=1), 0)
        coverage = rt.conformal_metrics(split, new["y"])["coverage"][0]
        return answers(split).tolist(), answers(cross).tolist(), coverage

    assert regions(CONTAINERS[container]) == regions(lambda frame: frame)


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]"])
def test_text_in_new_rows_is_matched_to_the_training_levels(dtype):
    model, new = fitted(mixed(numbers, 70, 0)), rt.features(mixed(numbers, 9, 1))
    assert model.predict(new.astype({"c": dtype})).tolist() == model.predict(new).tolist()


def test_training_keeps_no_view_of_the_callers_data():
    dat = numbers(30)
    model = fitted(dat)
    before = model.y_training.tolist()
    dat.iloc[:, -1] = 0.0
    assert model["y_training"].tolist() == before


def test_a_fingerprint_tells_data_apart_but_not_containers():
    def fingerprint(dat):
        return fitted(dat).data_fingerprint

    dat = mixed(numbers, 30, 0)
    assert fingerprint(dat) == fingerprint(pl.from_pandas(dat))
    assert fingerprint(dat) != fingerprint(dat.assign(b=np.roll(dat["b"], 1)))
    assert fingerprint(dat) != fingerprint(dat.rename(columns={"y": "z"}))
