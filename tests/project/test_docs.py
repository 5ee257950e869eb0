"""The manual runs, prints what it says, and covers every public name."""

import importlib
import json
import re
import runpy
import subprocess
import tomllib
from pathlib import Path

import pytest

from rconformal.crosscheck import compare
from rconformal.crosscheck.decoding import decode

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PUBLIC = [
    "rconformal",
    *(f"rconformal.{name}" for name in ("r", "rtemis", "vennabers", "crosscheck")),
]
# A Python block, and the text block that shows its output if one follows at once.
BLOCK = re.compile(
    r"^```python([^\n]*)\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE
)


def read(path):
    return path.read_text(encoding="utf-8")


def lines(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def pages():
    for page in PAGES:
        titles = [title for title, _, _ in BLOCK.findall(read(page))]
        name = str(page.relative_to(ROOT))
        if any("needs R" not in title for title in titles):
            yield pytest.param(page, False, id=name)
        if any("needs R" in title for title in titles):
            yield pytest.param(page, True, id=f"{name} with R", marks=pytest.mark.needs_r)


@pytest.mark.parametrize(("page", "with_r"), list(pages()))
def test_a_page_runs_and_prints_what_it_shows(page, with_r, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    scope = {"__name__": "__main__"}
    for title, code, shown in BLOCK.findall(read(page)):
        if with_r or "needs R" not in title:
            exec(compile(code, str(page), "exec"), scope)
            printed = capsys.readouterr().out
            assert not shown or lines(printed) == lines(shown)


@pytest.mark.needs_r
def test_r_prints_what_the_migration_guide_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = read(ROOT / "docs" / "migration.md")
    (_, write_data, _), (_, _, shown), *_ = BLOCK.findall(page)
    exec(write_data, {})
    Path("script.R").write_text(re.search(r"```r\n(.*?)```", page, re.DOTALL)[1])
    printed = subprocess.run(["Rscript", "script.R"], capture_output=True, text=True, check=True)
    assert lines(printed.stdout)[-4:] == lines(shown)


@pytest.mark.parametrize("module", PUBLIC)
def test_the_reference_covers_every_public_name(module):
    reference = "".join(map(read, (ROOT / "docs" / "reference").glob("*.md")))
    covered = re.findall(rf"^::: {re.escape(module)}\.(\w+)$", reference, re.MULTILINE)
    assert sorted(covered) == sorted(set(importlib.import_module(module).__all__) - {"__version__"})


def test_each_test_that_the_manual_cites_exists():
    text = "".join(map(read, PAGES))
    tests, cases = (
        re.findall(r"`([\w/]+\.py)::(\w+)`", text),
        re.findall(r"case `(\w+/[\w-]+)/([\w-]+)`", text),
    )
    assert tests
    assert cases
    assert not [
        (path, name) for path, name in tests if f"def {name}(" not in read(ROOT / "tests" / path)
    ]
    topics = {
        topic: tomllib.loads(read(ROOT / "fixtures" / "cases" / f"{topic}.toml"))
        for topic, _ in cases
    }
    assert not [(topic, name) for topic, name in cases if name not in topics[topic]]


def test_the_quickstart_prints_the_regions_that_r_prints(capsys):
    scope = runpy.run_path(str(ROOT / "docs" / "examples" / "quickstart.py"))
    printed = capsys.readouterr().out
    data = json.loads(read(ROOT / "fixtures/cases/rtemis/quickstart.json"))["data"]
    assert compare(scope["diabetes"], decode(data["diabetes"])).ok
    recording = read(ROOT / "fixtures/recordings/rtemis/quickstart.json")
    from_r = [json.loads(block) for block in re.findall(r'"printed": ?(\[.*?"\])', recording)]
    assert len(from_r) == 4
    assert all("\n".join(block) in printed for block in from_r)
