"""Turn cases into the rows of the report's tables."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from scripts.benchmark.calls import CALLS, JACKKNIFE, SETTINGS, SHAPES
from scripts.benchmark.cases import Peer, Target
from scripts.benchmark.data import Shape
from scripts.benchmark.processes import (
    FIRST_CALLS,
    SMALL_DATA,
    resident_bytes,
    seconds_in_new_process,
)
from scripts.benchmark.r_session import RSession
from scripts.benchmark.report import DISAGREES, Row, Table, as_code, ratio, seconds, size, verdict
from scripts.benchmark.scope import Scope
from scripts.benchmark.targets import TARGETS
from scripts.benchmark.timing import Clock, Timer, peak_bytes

_KEPT_SCOPES = 5
_IMPORT_LIMIT = 1.5
_CV_PLUS_LIMIT = 1.5e9
_MEMORY_GROWTH = 12
_TIME_GROWTH_OVER_SORTING = 1.3


@dataclass
class Bench:
    """What a run's measurements share. ``shrink`` divides the rows, for a quick trial."""

    session: RSession
    folder: Path
    clock: Clock = "wall"
    shrink: int = 1
    _scopes: dict[Shape, Scope] = field(default_factory=dict)
    _times: dict[tuple[str, Shape], float] = field(default_factory=dict)

    def scope(self, shape: Shape) -> Scope:
        """Return the scope of a shape. Only the last few are kept, since some are large."""
        shape = shape.shrunk(self.shrink)
        scope = self._scopes.pop(shape, None) or Scope(shape, self.session, self.folder)
        self._scopes = dict([*self._scopes.items(), (shape, scope)][-_KEPT_SCOPES:])
        return scope

    def timer(self, budget: float) -> Timer:
        """Return a timer that repeats calls for so many seconds in a full run."""
        return Timer(self.clock, budget / self.shrink)

    def seconds(self, code: str, shape: Shape) -> float:
        """Time a line, once in a run."""
        if (code, shape) not in self._times:
            self._times[code, shape] = self.timer(0.1).time(self.scope(shape).prepared(code))[0]
        return self._times[code, shape]


def tables(bench: Bench) -> list[Table]:
    """List every table, with rows that are measured when called."""
    return [
        Table(
            "Beside peers",
            ["Work", "Peer", "Rows", "Here", "Peer's time", "Ratio", "Goal", "Compared", "Result"],
            [row for target in TARGETS for row in _target_rows(bench, target)],
        ),
        Table(
            "Limits",
            ["Work", "Measured", "Limit", "Result"],
            [
                Row(["import rconformal.rtemis"], partial(_import, bench)),
                Row(["memory of CV+, 1,000,000 x 1,000,000"], partial(_large_cv_plus, bench)),
            ],
        ),
        Table(
            "First call",
            ["Import and call, 200 rows", "After installing", "In later processes"],
            [Row([name], partial(_first_call, bench, code)) for name, code in FIRST_CALLS.items()],
        ),
        Table(
            "Every call",
            [
                *("Call", "Usual rows", "100 rows", "Usual", "Tenfold", "Peak, usual"),
                *("Peak, tenfold", "Time growth (limit)", "Memory growth", "Result"),
            ],
            [
                Row([as_code(code), f"{rows:,}"], partial(_growth, bench, code, rows))
                for rows, codes in CALLS.items()
                for code in codes
            ],
        ),
        Table(
            "Settings",
            ["Call", "Time"],
            [Row([as_code(code)], partial(_setting, bench, code)) for code in SETTINGS],
        ),
        Table(
            "Awkward shapes",
            ["Shape", "Call", "Rows", "Time", "Against plain data", "Peak"],
            [
                Row([name, as_code(code)], partial(_awkward, bench, code, shape))
                for name, (shape, codes) in SHAPES.items()
                for code in codes
            ],
        ),
    ]


def beside_peer(bench: Bench, target: Target, peer: Peer) -> list[str]:
    """Time both sides, and give the ratio only if their answers agree."""
    scope, timer, check = bench.scope(target.shape), bench.timer(0.5), peer.check
    code, answer = peer.code or target.code, check.theirs or check.ours
    if peer.in_r:
        scope.prepare_r(f"{code}; {answer}")
        their_time = timer.best(partial(scope.session.ask, "time", code=code, clock=timer.clock))
        theirs = scope.session.numbers(answer)
    else:
        their_time, result = timer.time(scope.prepared(code))
        theirs = scope.value(answer, result=result)
    our_time, result = timer.time(scope.prepared(target.code))
    distance = check.distance(scope.value(check.ours, result=result), theirs)

    shape = target.shape.shrunk(bench.shrink)
    rows = f"{shape.rows:,}" + (f" + {shape.new_rows:,}" if shape.new_rows else "")
    goal = "" if peer.goal is None else ratio(peer.goal)
    if distance > check.tolerance:
        return [rows, "", "", "", goal, f"{check.what}: {distance:.1e} apart", DISAGREES]
    speedup = their_time / our_time
    compared = f"{check.what}: " + (f"within {distance:.1e}" if distance else "exactly")
    outcome = "" if peer.goal is None else verdict(speedup >= peer.goal)
    return [rows, seconds(our_time), seconds(their_time), ratio(speedup), goal, compared, outcome]


def _target_rows(bench: Bench, target: Target) -> Iterator[Row]:
    for peer in target.peers:
        yield Row([target.name, peer.name], partial(beside_peer, bench, target, peer))


def _import(bench: Bench) -> list[str]:
    ours, pandas = (
        bench.timer(3).best(partial(seconds_in_new_process, f"import {module}", bench.clock))
        for module in ("rconformal.rtemis", "pandas")
    )
    measured = f"{seconds(ours)}, {ratio(ours / pandas)} pandas's {seconds(pandas)}"
    return [measured, ratio(_IMPORT_LIMIT), verdict(ours / pandas <= _IMPORT_LIMIT)]


def _large_cv_plus(bench: Bench) -> list[str]:
    shape = Shape(1_000_000).shrunk(bench.shrink)
    peak = resident_bytes("conformal(glm_folds, new, verbosity=0)", shape, bench.folder)
    measured = f"{size(peak)} for the whole process, with data and training"
    return [measured, size(_CV_PLUS_LIMIT), verdict(peak <= _CV_PLUS_LIMIT)]


def _first_call(bench: Bench, code: str) -> list[str]:
    cache = Path(tempfile.mkdtemp(dir=bench.folder))
    return [seconds(seconds_in_new_process(code, bench.clock, SMALL_DATA, cache)) for _ in range(2)]


def _growth(bench: Bench, code: str, rows: int) -> list[str]:
    shapes = [Shape(rows), Shape(10 * rows)]
    times = [bench.seconds(code, shape) for shape in [Shape(100), *shapes]]
    peaks = [peak_bytes(bench.scope(shape).prepared(code)) for shape in shapes]
    sorting = [bench.seconds("np.sort(predictions)", shape) for shape in shapes]
    limit = _TIME_GROWTH_OVER_SORTING * sorting[1] / sorting[0]
    in_time, in_memory = times[2] / times[1], peaks[1] / peaks[0]
    return [
        *map(seconds, times),
        *map(size, peaks),
        f"{ratio(in_time)} ({ratio(limit)})",
        ratio(in_memory),
        "" if code in JACKKNIFE else verdict(in_time <= limit and in_memory <= _MEMORY_GROWTH),
    ]


def _setting(bench: Bench, code: str) -> list[str]:
    return [seconds(bench.seconds(code, Shape(100)))]


def _awkward(bench: Bench, code: str, shape: Shape) -> list[str]:
    time, plain = bench.seconds(code, shape), bench.seconds(code, Shape(shape.rows))
    peak = peak_bytes(bench.scope(shape).prepared(code))
    return [f"{shape.rows:,}", seconds(time), ratio(time / plain), size(peak)]
