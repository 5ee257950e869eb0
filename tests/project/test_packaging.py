import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYPI_NAMES = {"matplotlib-base": "matplotlib", "python-xxhash": "xxhash", "python-build": "build"}
# pip brings these along by itself.
CONDA_ONLY = {"pip", "editables"}


def test_conda_and_pip_get_the_same_packages_at_the_same_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for_pip = {
        *project["dependencies"],
        *extras["lightgbm"],
        *extras["dev"],
        "python" + project["requires-python"],
    }
    listed = (ROOT / "environment.yml").read_text().partition("\ndependencies:")[2]
    for_conda = {
        PYPI_NAMES.get(name, name) + floor
        for name, floor in re.findall(r"^  - ([\w-]+)(>=[\d.]+)?", listed, re.MULTILINE)
    }
    assert for_conda - CONDA_ONLY == for_pip - {"rconformal[lightgbm]"}
