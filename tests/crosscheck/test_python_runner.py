import matplotlib.pyplot as plt

from rconformal import r
from rconformal.crosscheck.lines import parse
from rconformal.crosscheck.python_runner import run_in_python


def run(code, package="r", **data):
    return run_in_python(parse(code), data, package)


def test_an_unknown_name_fails_its_own_line_only():
    answers = run('eval("1"); __import__("os"); nothing; c(1)')
    assert [answer["error"]["class"][0] for answer in answers[:3]] == ["NameError"] * 3
    assert answers[3]["value"] == {"type": "integer", "values": [1]}


def test_a_variable_does_not_hide_a_function():
    assert run("c(c, c)", c=1)[0]["value"]["values"] == [1, 1]


def test_the_caller_s_stream_is_left_alone():
    r.set_seed(5)
    undisturbed = r.runif(2).tolist()
    r.set_seed(5)
    run("runif(3)")
    assert r.runif(2).tolist() == undisturbed


def test_only_the_figures_that_the_lines_drew_are_closed():
    own = plt.figure()
    (answer,) = run("calibration_plot(c(0, 1), c(0.2, 0.7))", "vennabers")
    assert answer["value"]["type"] == "data.frame"
    assert plt.get_fignums() == [own.number]
