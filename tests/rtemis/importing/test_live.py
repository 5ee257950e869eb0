"""Every case of scripts/fixtures/rds_cases.R, in files just as R saves them."""

import subprocess

import numpy as np
import pytest

from rconformal import rtemis
from rconformal.crosscheck import compare
from rconformal.rtemis import read_rds, resample
from scripts.fixtures.cases import FIXTURES
from tests.rtemis.importing.answers import (
    KEPT,
    check_config,
    check_model,
    check_refusal,
    read_answers,
)

pytestmark = pytest.mark.needs_r


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rds")
    command = ["Rscript", "scripts/fixtures/write_rds.R", folder]
    subprocess.run(command, cwd=FIXTURES.parent, check=True)
    return folder


@pytest.mark.parametrize(
    "learner", ["glm", "glmnet", "cart", "ranger", "lightgbm", "lightrf", "isotonic"]
)
def test_models_give_r_s_answers(learner, folder, capsys):
    models = {k: v for k, v in read_answers(folder)["models"].items() if k.split("-")[0] == learner}
    assert models
    for name, answers in models.items():
        try:
            check_model(folder, name, answers, capsys)
        except Exception as error:
            error.add_note(f"In the case {name}.")
            raise


def test_configs_are_those_that_the_same_calls_make_here(folder, capsys):
    for number, answers in enumerate(read_answers(folder)["configs"], 1):
        check_config(folder, number, answers, capsys)


def test_what_is_not_ported_is_refused_by_name(folder):
    for name in read_answers(folder)["refused"]:
        check_refusal(folder, name)


@pytest.mark.parametrize("name", ["KFold", "StratSub", "StratBoot", "Bootstrap"])
def test_resamplers_are_those_that_the_same_calls_draw_here(name, folder):
    ours = resample(np.arange(1.0, 31), getattr(rtemis, f"setup_{name}")(6, seed=1), verbosity=0)
    theirs = read_rds(folder / f"{name}.rds")
    assert compare(theirs, ours).ok
    assert theirs.n_rows == 30


def test_the_file_of_train_s_outdir_is_read(folder):
    assert compare(
        read_rds(folder / "outdir/train_GLM.rds").y_training, read_rds(KEPT / "glm.rds").y_training
    ).ok


def test_the_kept_answers_are_still_r_s(folder):
    live = read_answers(folder)["models"]
    for name, answers in read_answers(KEPT)["models"].items():
        assert live[name] == answers
