import bz2
import gzip
import lzma
import subprocess
import sys
from random import Random

import pandas as pd
import pytest

from rconformal import load, save
from rconformal.crosscheck import compare
from rconformal.rtemis import (
    RtemisFileNotFound,
    RtemisIoError,
    RtemisTypeError,
    conformal,
    predict,
    read_rds,
    setup_GLM,
    train,
)
from tests.r.rds.streams import doubles, header, pairs, texts, words
from tests.rtemis.importing.answers import (
    KEPT,
    check_config,
    check_model,
    check_refusal,
    kept_model,
    read_answers,
)

ANSWERS = read_answers(KEPT)


@pytest.mark.parametrize("name", ANSWERS["models"])
def test_a_model_gives_r_s_answers(name, capsys):
    check_model(KEPT, name, ANSWERS["models"][name], capsys)


@pytest.mark.parametrize("name", ANSWERS["models"])
def test_an_imported_model_can_be_saved(name, tmp_path):
    model, frames = kept_model(name)
    save(model, tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert compare(predict(loaded, frames["new"]), predict(model, frames["new"]), rtol=0).ok


def test_a_config_is_the_one_that_the_same_call_makes_here(capsys):
    check_config(KEPT, 1, ANSWERS["configs"][0], capsys)


def test_another_learner_is_refused_by_name():
    check_refusal(KEPT, "LightCART")


def test_the_kept_files_stay_small():
    assert sum(path.stat().st_size for path in KEPT.iterdir()) < 550_000


def test_a_model_is_of_the_class_that_train_returns():
    model, frames = kept_model("glm")
    ours = train(frames["training"], hyperparameters=setup_GLM(), verbosity=0)
    assert type(model) is type(ours)
    assert model.question == "How heavy?"
    pd.testing.assert_series_equal(model.model.coefficients, ours.model.coefficients, rtol=1e-9)


@pytest.mark.parametrize("name", ["glm", "cart"])
def test_calibrating_on_the_training_rows_is_refused(name):
    model, frames = kept_model(name)
    with pytest.raises(ValueError, match="are training rows"):
        conformal(model, frames["new"], frames["training"], verbosity=0)


def test_calibrating_on_the_calibrator_s_rows_is_refused():
    model, frames = kept_model("glm-calibrated")
    with pytest.raises(ValueError, match="calibrator was fitted on the stored test split"):
        conformal(model, frames["new"], verbosity=0)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_each_compression_is_told_from_the_content(pack, tmp_path):
    kept, path = KEPT / "cart.rds", tmp_path / "model.txt"
    path.write_bytes(pack(lzma.decompress(kept.read_bytes())))
    assert compare(read_rds(str(path)), read_rds(kept), rtol=0).ok


def test_a_wrong_path_is_explained(tmp_path):
    with pytest.raises(RtemisFileNotFound, match=r"absent\.rds"):
        read_rds(tmp_path / "absent.rds")
    with pytest.raises(RtemisIoError, match="folder"):
        read_rds(tmp_path)
    with pytest.raises(RtemisTypeError, match="`path`"):
        read_rds(0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (doubles(1), "the type double"),
        (words(19 | 1 << 9, 0) + pairs(**{"class": texts("lm")}), "the class 'lm'"),
    ],
    ids=["vector", "lm"],
)
def test_another_r_object_is_named(content, message, tmp_path):
    (tmp_path / "x.rds").write_bytes(header() + content)
    with pytest.raises(RtemisIoError, match=message):
        read_rds(tmp_path / "x.rds")


CAPPED = """
import resource, sys
from rconformal.rtemis import RtemisIoError, read_rds
read_rds(sys.argv[1])
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28, -1))
for path in sys.argv[2:]:
    try:
        read_rds(path)
    except RtemisIoError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    # Members of a gzip file may follow one another, which makes gigabytes cheap to write.
    zeros = gzip.compress(bytes(2**24))
    plausible = zeros + gzip.compress(Random(1).randbytes(2**15))
    skipped = words(25 | 1 << 9) + pairs(S7_class=b"")[:-4] + words(19, 2)
    kept = words(25 | 1 << 9) + pairs(a=b"")[:-4]
    bombs = {
        "is not one": (b"", zeros * 300),
        "serialization format": (header(), zeros * 300),
        "limit of 1 GiB": (header() + words(14, 2**30), zeros * 300),
        "limit of 100 MB": (header() + words(24, 2**30), zeros * 300),
        "decompression bomb": (header() + skipped + words(24, 2**30), zeros * 300),
        "compress = FALSE": (header() + kept + words(24, 2**30), plausible + zeros * 300),
        "truncated": (header() + skipped + words(24, 2**30), plausible * 20),
    }
    paths = [tmp_path / f"{number}.rds" for number in range(len(bombs))]
    for path, (start, filler) in zip(paths, bombs.values(), strict=True):
        path.write_bytes(gzip.compress(start) + filler)
    command = [sys.executable, "-c", CAPPED, KEPT / "config-1.rds", *paths]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for expected, message in zip(bombs, messages.splitlines(), strict=True):
        assert expected in message


def test_a_forest_s_settings_train_again_unless_they_hold_an_option_that_is_not_ported():
    model, frames = kept_model("ranger-quantiles")
    settings = model.hyperparameters
    assert train(frames["calibration"], hyperparameters=settings, verbosity=0).algorithm == "Ranger"
    with pytest.raises(ValueError, match="`splitrule` is not ported"):
        train(frames["calibration"], hyperparameters=settings.updated({"splitrule": "maxstat"}))
