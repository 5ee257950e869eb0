"""Tables in Markdown, printed row by row as they are measured, and the page that keeps them."""

import contextlib
import io
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scripts.benchmark.definitions import QUIETLY
from scripts.benchmark.peers import AbsentPeerError

REACHED, MISSED, DISAGREES, FAILED = "reached", "**missed**", "**disagrees**", "**failed**"
MARKER = "<!-- The benchmark writes everything below this line. -->"


@dataclass(frozen=True)
class Row:
    """The cells that name a row, and a function that measures the others."""

    names: list[str]
    measure: Callable[[], list[str]]


@dataclass(frozen=True)
class Table:
    """A table that has yet to be measured. A row's result, if it has one, is its last cell."""

    title: str
    columns: list[str]
    rows: list[Row]

    def selected(self, words: Sequence[str]) -> "Table":
        """Keep the rows whose names, or whose table's title, hold one of the words."""

        def wanted(row: Row) -> bool:
            text = " ".join([self.title, *row.names]).lower()
            return any(word.lower() in text for word in words)

        return replace(self, rows=list(filter(wanted, self.rows))) if words else self

    def lines(self, results: Counter[str]) -> Iterator[str]:
        """Measure the rows one by one, and count their results."""
        yield from ("", f"## {self.title}", "", _line(self.columns))
        yield _line(["---"] * len(self.columns))
        for row in self.rows:
            cells = _measured(row)
            results[cells[-1]] += 1
            gap = [""] * (len(self.columns) - len(row.names) - len(cells))
            yield _line([*row.names, *gap, *cells])


def _measured(row: Row) -> list[str]:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return row.measure()
    except AbsentPeerError as absent:
        return [f"not run: needs {absent}"]
    except Exception:  # one broken case should not cost the rest of a long run
        traceback.print_exc()
        return [FAILED]


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def summary(results: Counter[str]) -> str:
    """Say how many rows had each result."""
    return (
        f"Goals and limits: {results[REACHED]} reached, {results[MISSED]} missed. "
        f"Answers that disagree: {results[DISAGREES]}. Cases that failed: {results[FAILED]}."
    )


def rewrite(page: Path, lines: Sequence[str]) -> None:
    """Replace what follows the page's marker."""
    text = page.read_text(encoding="utf-8")
    kept = text[: text.index(MARKER) + len(MARKER)]
    page.write_text("\n".join([kept, "", *lines, ""]), encoding="utf-8")


def verdict(reached: bool) -> str:
    """Mark a goal or a limit."""
    return REACHED if reached else MISSED


def as_code(code: str) -> str:
    """Show a case without the arguments that only keep it silent and on one thread."""
    for noise in (f", {QUIETLY}", ", verbosity=0", "hyperparameters="):
        code = code.replace(noise, "")
    return f"`{code}`"


def seconds(value: float) -> str:
    """Write a time."""
    return _in_units(value, {"s": 1, "ms": 1e-3, "µs": 1e-6})


def size(value: float) -> str:
    """Write a number of bytes."""
    return _in_units(value, {"GB": 1e9, "MB": 1e6, "kB": 1e3})


def ratio(value: float) -> str:
    """Write a ratio."""
    return f"{_three_digits(value)}x"


def _in_units(value: float, units: dict[str, float]) -> str:
    unit = next((name for name, worth in units.items() if value >= worth), list(units)[-1])
    return f"{_three_digits(value / units[unit])} {unit}"


def _three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"
