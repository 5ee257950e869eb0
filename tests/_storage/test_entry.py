import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rconformal
import rconformal.rtemis as rt
from rconformal import load, save
from rconformal._storage.encoding import encode
from tests._storage.specimens import MAKERS, NEW, answer, resampled, rows, specimen, state
from tests.rtemis.samples import answers, fitted, numbers


@pytest.fixture
def path(tmp_path):
    return tmp_path / "x.rcf"


@pytest.mark.parametrize("name", MAKERS)
def test_an_object_comes_back_with_the_same_bits(name, path):
    original = specimen(name)
    save(original, path)
    loaded = load(path)
    assert state(loaded) == state(original)
    assert answer(loaded).tobytes() == answer(original).tobytes()
    assert repr(loaded) == repr(original)


def test_a_new_process_resumes_the_aps_draws(path):
    predictor, new = MAKERS["aps"](), rows(200, 5).drop(columns="y")
    whole = answers(predictor.predict(new, offset=0))
    assert not np.array_equal(answers(predictor.predict(new[70:], offset=0)), whole[70:])
    predictor.predict(new[:70])
    save(predictor, path)
    new[70:].to_pickle(path.with_name("new"))
    script = (
        "import sys, pandas, rconformal\n"
        "region = rconformal.load('x.rcf').predict(pandas.read_pickle('new'))\n"
        "sys.stdout.buffer.write(region.mask.tobytes() + region.probabilities.tobytes())\n"
        "assert not {'sklearn', 'matplotlib', 'lightgbm'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=path.parent, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout == whole[70:, :3].astype(bool).tobytes() + whole[70:, 3:].tobytes()


def test_the_start_and_the_position_of_fresh_draws_stay_apart(path):
    save(MAKERS["aps"](), path)
    predictor, new = load(path), rows(200, 5).drop(columns="y")
    first = answers(predictor.predict(new))
    assert np.array_equal(answers(predictor.predict(new, offset=0)), first)


def test_saving_twice_gives_the_same_bytes(path):
    save(specimen("cv-plus"), path)
    first = path.read_bytes()
    save(load(path), path)
    assert path.read_bytes() == first


def test_folds_share_what_they_have_in_common(path):
    model = resampled(rt.setup_LOOCV(), n=100)
    kinds = [kind for kind, _ in encode(model).objects]
    assert kinds.count("inputs") == kinds.count("design") == 1
    save(model, path)
    # An outcome, a prediction and a hash for each row of each fold, and under 1 KB besides.
    assert path.stat().st_size < 100 * (100 * 3 * 8 + 1024)
    folds = list(load(path).models.values())
    assert folds[0].inputs is folds[-1].inputs


def test_a_loaded_model_still_knows_its_training_rows(path):
    save(specimen("glm"), path)
    with pytest.raises(rt.RtemisValueError, match="are training rows"):
        rt.conformal(load(path), NEW, rows(60), verbosity=0)


@pytest.mark.parametrize("text", ['"\\\n\0</script>', "é中\udc80", "é中\udc80" * 1000])
def test_any_text_survives(text, path):
    save(replace(specimen("glm"), question=text), path)
    assert load(path).question == text


@pytest.mark.parametrize("conformalized", [False, True])
def test_a_foreign_estimator_is_sent_to_joblib(conformalized, path):
    from sklearn.linear_model import Ridge

    x = fitted(numbers(30), Ridge())
    if conformalized:
        x = rt.conformalize(x.model, numbers(30, 1), verbosity=0)
    with pytest.raises(TypeError, match=r"holds a Ridge.*joblib\.dump"):
        save(x, path)
    assert not path.exists()


@pytest.mark.parametrize("x", [None, 1.0, "text", NEW, {"a": 1}, rt.setup_GLM])
def test_other_things_are_refused(x, path):
    with pytest.raises(TypeError, match=r"`x` must be a model.*joblib"):
        save(x, path)


def test_what_could_not_be_loaded_is_not_saved(path):
    with pytest.raises(ValueError, match=r"was not saved.*`question` cannot be 3"):
        save(replace(specimen("glm"), question=3), path)
    assert not path.exists()


def test_paths(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with pytest.raises(TypeError, match=r"In `save\(x, path\)`, `path` must be a file's name"):
        save("x.rcf", specimen("glm"))
    with pytest.raises(TypeError, match="got a int"):
        load(0)
    with pytest.raises(FileNotFoundError):
        load("x.rcf")
    save(specimen("glm"), "x.rcf")
    assert load(Path("x.rcf")).algorithm == "GLM"


def test_the_package_lists_its_names_and_loads_none_early():
    assert set(rconformal.__all__) <= set(dir(rconformal))
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert rconformal.__version__ == project["project"]["version"]
    assert not hasattr(rconformal, "dump")
    script = "import sys, rconformal; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
