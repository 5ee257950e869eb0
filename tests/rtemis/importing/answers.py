"""R's answers beside the files that scripts/fixtures/write_rds.R saves, and the checks of them."""

import json
import pickle

import numpy as np
import pytest

from rconformal import r, rtemis
from rconformal.crosscheck import compare
from rconformal.crosscheck.decoding import decode
from rconformal.r.stream import global_stream
from rconformal.rtemis import RtemisUnsupportedError, conformal, predict, read_rds
from scripts.fixtures.cases import FIXTURES

KEPT = FIXTURES / "rds"


def read_answers(folder):
    return json.loads((folder / "answers.json").read_text("utf-8"))


def kept_model(name):
    """Return a kept model, and the frames that R recorded with it."""
    answers = read_answers(KEPT)["models"][name]
    frames = {k: decode(answers[k]) for k in ("new", "calibration", "training") if k in answers}
    return read_rds(KEPT / f"{name}.rds"), frames


def assert_close(ours, theirs):
    np.testing.assert_allclose(np.ravel(ours, "F"), np.array(theirs, float), rtol=1e-11)


def assert_prints(value, printout, capsys):
    capsys.readouterr()
    r.print(value)
    assert capsys.readouterr().out == printout + "\n"


def check_model(folder, name, answers, capsys):
    before = pickle.dumps(global_stream())
    model, new = read_rds(folder / f"{name}.rds"), decode(answers["new"])
    assert pickle.dumps(global_stream()) == before
    assert_close(predict(model, new), answers["predicted"])
    assert_close(predict(pickle.loads(pickle.dumps(model)), new), answers["predicted"])
    assert model.xnames == answers["xnames"]
    assert_prints(model, answers["printout"], capsys)
    assert_prints(model.hyperparameters, answers["settings"], capsys)
    if "tuner" in answers:
        assert_prints(model.tuner, answers["tuner"], capsys)
    if "region" not in answers:
        return
    calibration = decode(answers["calibration"]) if "calibration" in answers else None
    region = conformal(model, new, calibration, _config(**answers["config"]), verbosity=0)
    _check_region(region, answers["region"], capsys)
    if (path := folder / f"{name}-region.rds").exists():
        _check_region(read_rds(path), answers["region"], capsys)
        assert (report := compare(read_rds(path), region)).ok, report


def check_config(folder, number, answers, capsys):
    config = read_rds(folder / f"config-{number}.rds")
    ours = eval(answers["line"], {**_setups(), "TRUE": True, "FALSE": False})
    assert type(config) is type(ours)
    assert vars(config) == vars(ours)
    assert_prints(config, answers["printout"], capsys)


def check_refusal(folder, name):
    with pytest.raises(RtemisUnsupportedError) as caught:
        read_rds(folder / f"refused-{name}.rds")
    assert name in str(caught.value).partition("cannot be imported")[2]


def _setups():
    return {name: getattr(rtemis, name) for name in rtemis.__all__}


def _config(type, alpha, score=None):
    if type == "CQR":
        return rtemis.setup_CQR(alpha)
    setup = rtemis.setup_CVPlus if type == "CVPlus" else rtemis.setup_SplitConformal
    return setup(alpha, score, seed=1)


def _check_region(region, answers, capsys):
    if "sets" in answers:
        assert region.sets == answers["sets"]
    else:
        assert_close(region.lower, answers["lower"])
        assert_close(region.upper, answers["upper"])
    assert_prints(region, answers["printout"], capsys)
