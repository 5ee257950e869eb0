"""Measure a call: its best time after one warm-up, and its peak memory."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from rconformal import r

Clock = Literal["wall", "cpu"]

CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}
_MOST_REPEATS = 200


@dataclass(frozen=True)
class Timer:
    """Repeats a call until the repeats have taken ``budget`` seconds. Both languages use it."""

    clock: Clock
    budget: float

    def best(self, lap: Callable[[], float]) -> float:
        """Return the least of the seconds that ``lap`` reports, leaving out its first report."""
        lap()
        laps = [lap()]
        while sum(laps) < self.budget and len(laps) < _MOST_REPEATS:
            laps.append(lap())
        return min(laps)

    def time(self, call: Callable[[], Any]) -> tuple[float, Any]:
        """Return a Python call's best time and its result. Each repeat starts from seed 1."""
        now, result = CLOCKS[self.clock], None

        def lap() -> float:
            nonlocal result
            result = None  # freed before the clock starts
            r.set_seed(1)
            start = now()
            result = call()
            return now() - start

        return self.best(lap), result


def peak_bytes(call: Callable[[], object]) -> int:
    """Return the most that a call holds at once through Python, NumPy and Numba."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
