import io
import sys

import pytest

from rconformal import _progress
from rconformal._progress import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def drawn(monkeypatch, stream, *, quiet_seconds=0.0, show=True):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", quiet_seconds)
    with progress_bar("Outer folds", show=show) as report:
        report(3, 10)
    return stream.getvalue()


def test_long_work_shows_a_bar_on_a_terminal(monkeypatch):
    text = drawn(monkeypatch, Terminal())
    assert "Outer folds" in text
    assert "3/10" in text


def test_long_work_shows_a_bar_in_a_notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    assert "3/10" in drawn(monkeypatch, io.StringIO())


@pytest.mark.parametrize(
    ("stream", "settings"),
    [(io.StringIO, {}), (Terminal, {"show": False}), (Terminal, {"quiet_seconds": 60})],
)
def test_logs_silent_calls_and_short_work_show_nothing(monkeypatch, stream, settings):
    assert drawn(monkeypatch, stream(), **settings) == ""
