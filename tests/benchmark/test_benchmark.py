import ast
import builtins
import inspect
from collections import Counter

import numpy as np
import pytest

import rconformal
from rconformal import crosscheck, r, rtemis, vennabers
from scripts.benchmark import report
from scripts.benchmark.__main__ import PAGE
from scripts.benchmark.agreement import Check, mean_gap, overshoot
from scripts.benchmark.calls import CALLS, SETTINGS, SHAPES
from scripts.benchmark.cases import Peer, Target
from scripts.benchmark.data import Shape
from scripts.benchmark.definitions import DEFINITIONS, SAVED_BY_R
from scripts.benchmark.measurements import Bench, beside_peer
from scripts.benchmark.peers import PYTHON_PEERS
from scripts.benchmark.r_session import RSession
from scripts.benchmark.scope import imported, names_in
from scripts.benchmark.targets import TARGETS
from scripts.benchmark.timing import Timer

TIMED = [*SETTINGS, *(code for codes in CALLS.values() for code in codes)]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """A bench on which every call takes one second."""
    monkeypatch.setattr(Timer, "time", lambda self, call: (1.0, call()))
    return Bench(RSession(tmp_path), tmp_path)


def test_every_public_function_has_a_case():
    names = imported() | {f"r.{name}": getattr(r, name) for name in r.__all__}
    nodes = [node for code in TIMED for node in ast.walk(ast.parse(code))]
    called = [names.get(ast.unparse(node.func)) for node in nodes if isinstance(node, ast.Call)]
    modules = (rconformal, r, rtemis, vennabers, crosscheck)
    public = [getattr(module, name) for module in modules for name in module.__all__]
    wanted = [each for each in public if inspect.isfunction(each) or hasattr(each, "get_params")]
    assert len(wanted) > 60
    assert [each.__name__ for each in wanted if each not in called] == []


def test_every_name_in_a_case_is_defined_once():
    peers = [peer for target in TARGETS for peer in target.peers]
    lines = [
        *TIMED,
        *DEFINITIONS.values(),
        *(code for _, codes in SHAPES.values() for code in codes),
        *(target.code for target in TARGETS),
        *(peer.check.ours for peer in peers),
        *(code for p in peers if not p.in_r for code in (p.code, p.check.theirs) if code),
    ]
    made = [*imported(), *DEFINITIONS, *SAVED_BY_R, *PYTHON_PEERS]
    assert len(set(made)) == len(made)
    known = {*made, *vars(builtins), "shape", "n_folds", "folder", "result"}
    for code in lines:
        nodes = ast.walk(ast.parse(code))
        local = {node.id for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)}
        assert set(names_in(code)) <= known | local, code


@pytest.mark.parametrize(
    ("theirs", "goal", "ratio", "result"),
    [
        ("p", 1, "1x", report.REACHED),
        ("p", 2, "1x", report.MISSED),
        ("p + 1e-6", 1, "", report.DISAGREES),
        ("p * np.nan", 1, "", report.DISAGREES),
        ("p[1:]", 1, "", report.DISAGREES),
    ],
)
def test_a_ratio_needs_answers_that_agree(bench, theirs, goal, ratio, result):
    peer = Peer("peer", Check("values", "result"), goal, theirs)
    cells = beside_peer(bench, Target("work", Shape(10), "p", (peer,)), peer)
    assert (cells[3], cells[-1]) == (ratio, result)


def test_other_definitions_are_compared_by_containment_or_on_average():
    assert overshoot(np.array([0.0, 0, 1, 1]), np.array([0.5, 1])) == 0
    assert overshoot(np.array([0.0, 0, 1, 1]), np.array([-0.25, 1])) == 0.25
    assert mean_gap(np.array([0.0, 1]), np.array([1.0, 1])) == 0.5


def test_the_warm_up_is_left_out_and_repeats_stop_at_the_budget():
    laps = iter([0.1, 3, 2, 0.2])
    assert Timer("wall", budget=5).best(laps.__next__) == 2


def test_an_absent_peer_is_named_and_a_failure_stops_no_other_row(bench, monkeypatch):
    monkeypatch.setenv("PATH", "")
    rows = [
        report.Row(["a"], lambda: bench.session.ask("versions")),
        report.Row(["b"], lambda: 1 / 0),
        report.Row(["c"], lambda: [report.REACHED]),
    ]
    table, results = report.Table("Title", ["Name", "Result"], rows), Counter()
    assert list(table.lines(results))[-3:] == [
        "| a | not run: needs R |",
        "| b | **failed** |",
        "| c | reached |",
    ]
    assert results[report.FAILED] == 1
    assert table.selected(["C"]).rows == rows[2:]


def test_writing_keeps_the_text_of_the_page_and_replaces_its_tables(tmp_path):
    text = PAGE.read_text(encoding="utf-8")
    page = tmp_path / "speed.md"
    page.write_text(text, encoding="utf-8")
    report.rewrite(page, ["old"])
    report.rewrite(page, ["new"])
    before = text.partition(report.MARKER)[0]
    assert page.read_text(encoding="utf-8") == f"{before}{report.MARKER}\n\nnew\n"
