import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.datasets import load_diabetes

from rconformal import r
from rconformal.crosscheck import crosscheck, r_runner
from rconformal.crosscheck.encoding import encode
from rconformal.crosscheck.lines import parse
from tests.crosscheck.strategies import frames

needs_r = pytest.mark.needs_r
GLM = "hyperparameters=setup_GLM(), verbosity=0"


@pytest.fixture
def dat():
    return load_diabetes(as_frame=True).frame[["bmi", "bp", "target"]].head(60)


def fails_in_a_new_process(prelude, **environment):
    code = f"{prelude}\nfrom rconformal.crosscheck import crosscheck\ncrosscheck('setup_CQR()')"
    kept = {name: value for name, value in os.environ.items() if name != "R_HOME"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=kept | environment, capture_output=True, text=True
    )
    return done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((3,), TypeError, "`code` must be a string"),
        (("# nothing",), ValueError, "at least one line"),
        (("x", pd.DataFrame()), TypeError, "must map names to values"),
        (("x", {"x": 1}, "base"), ValueError, "`package` must be one of"),
        (("c(x)\nx = 1", {"y": 1}), ValueError, r"reads 'x'.*has \['y'\]"),
        (("x", {"x": {"a": object()}}), TypeError, r"data\['x'\]\['a'\]` is a object"),
        (("x", {"x": pd.DataFrame({"d": pd.to_datetime([0])})}), TypeError, r"'d'\]` holds dates"),
        (("x", {"x": pd.DataFrame({"m": [1, "a"]})}), TypeError, "mixed types"),
        (("x", {"x": ["a\0b"]}), ValueError, "NUL"),
    ],
)
def test_bad_input_is_refused_before_r_starts(arguments, error, message):
    with pytest.raises(error, match=message):
        crosscheck(*arguments)


def test_without_rpy2_the_error_says_what_to_install():
    said = fails_in_a_new_process("import sys; sys.modules['rpy2'] = None")
    assert said.startswith("ImportError")
    assert "rconformal[r]" in said


@needs_r
@pytest.mark.parametrize("home", [{}, {"R_HOME": "no-such-folder"}])
def test_without_r_the_error_says_what_to_install(tmp_path, home):
    said = fails_in_a_new_process("", PATH=str(tmp_path), **home)
    assert said.startswith("ImportError: `crosscheck` needs R, which was not found")


@needs_r
def test_without_the_r_package_the_error_says_what_to_install():
    with pytest.raises(ImportError, match=r'install.packages\("absent"\)'):
        r_runner.run_in_r(parse("1"), {}, "absent")


@needs_r
@settings(max_examples=150)
@given(frames())
def test_any_frame_crosses_and_returns_to_the_bit(frame):
    (answer,) = r_runner.run_in_r(parse("x"), {"x": encode(frame)}, "r")
    assert answer["value"]["columns"].keys() == set(frame.columns)
    report = crosscheck("x", {"x": frame}, "r", rtol=0)
    assert report.ok, report


@needs_r
def test_doubles_of_every_size_cross_exactly():
    doubles = np.random.default_rng(0).integers(0, 2**64, 20000, np.uint64).view(np.float64)
    assert crosscheck("c(x, Inf)", {"x": doubles}, "r", rtol=0).ok


@needs_r
def test_a_line_reaches_no_other_r_function(tmp_path):
    path = tmp_path / "made"
    report = crosscheck("saveRDS(1, path)", {"path": str(path)})
    assert "R has no function 'saveRDS'" in str(report)
    assert not report.ok
    assert not path.exists()


@needs_r
def test_a_workflow_with_categories_and_an_odd_index_agrees(dat):
    group = pd.Categorical(np.resize(["x y", "NA", "é'"], len(dat)), ["é'", "x y", "NA"])
    dat.insert(0, "group", group)
    dat.index = np.arange(len(dat))[::-1]
    report = crosscheck(
        f"""
        m = train(dat, outer_resampling_config=setup_KFold(4), {GLM})
        m
        r = conformal(m, features(dat), verbosity=0)
        print(r)
        to_json(r)
        last = r
        """,
        {"dat": dat},
    )
    assert report.ok, report
    table = report.to_frame()
    assert "upper" in set(table.loc[table["line"] == "last", "field"])
    skipped = table.loc[table["status"] == "not compared", "field"]
    assert set(skipped) == {"data_fingerprint", "calibration_fingerprint"}


@needs_r
def test_custom_resamples_in_the_data_count_from_zero(dat):
    code = f"m = train(dat, outer_resampling_config=setup_Custom(resamples=parts), {GLM})"
    report = crosscheck(code, {"dat": dat, "parts": [np.arange(30), list(range(30, 60))]})
    assert report.ok, report


@needs_r
def test_errors_are_compared_by_class_and_end_the_lines_that_need_them():
    report = crosscheck(["config = setup_CVPlus(seed=1.5)", "print(config)"])
    assert report.ok
    assert report.to_frame()["R"].str.startswith("rtemis_type_error").tolist() == [True]
    assert "Both raise an error in `config = setup_CVPlus(seed=1.5)`." in str(report)


@needs_r
def test_a_deliberate_difference_from_r_shows(dat):
    code = f"m = train(dat, {GLM}); r = conformal(m, features(dat), calibration=dat, verbosity=0)"
    table = crosscheck(code, {"dat": dat}).to_frame()
    assert table[["problem", "R"]].to_numpy().tolist() == [["outcome", "no error"]]


@needs_r
def test_both_random_streams_and_r_s_options_are_put_back():
    crosscheck("1", package="r")
    from rpy2.rinterface import evalr

    evalr("set.seed(7); options(digits = 3)")
    r.set_seed(7)
    assert crosscheck("print(runif(2))", package="r").ok
    assert list(evalr("runif(2)")) == r.runif(2).tolist()
    assert evalr("options(digits = 7)$digits")[0] == 3
