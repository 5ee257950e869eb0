"""Time the package beside its peers, and every public call on its own."""

import argparse
import os
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import closing
from itertools import chain
from pathlib import Path

import matplotlib
from threadpoolctl import threadpool_limits

from scripts.benchmark import machine, report
from scripts.benchmark.measurements import Bench, tables
from scripts.benchmark.r_session import RSession
from scripts.benchmark.scope import imported
from scripts.benchmark.timing import CLOCKS

PAGE = Path(__file__).parents[2] / "docs" / "speed.md"


def main() -> int:
    """Run the benchmark. A missed goal is a result; a failure or a wrong answer is an error."""
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument("words", nargs="*", help="run the rows or tables with one in their name")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suits a busy machine")
    parser.add_argument("--shrink", type=int, default=1, help="divide the rows, to try the cases")
    parser.add_argument("--write", action="store_true", help="rewrite the tables of docs/speed.md")
    options = parser.parse_args()
    if options.shrink < 1:
        parser.error("--shrink must be 1 or more")
    if options.write and (options.words or options.shrink > 1 or options.clock != "wall"):
        parser.error("--write publishes a whole run at full size by the wall clock: use it alone")

    _set_conditions()
    results: Counter[str] = Counter()
    lines = []
    with tempfile.TemporaryDirectory() as name, closing(RSession(Path(name))) as session:
        bench = Bench(session, Path(name), options.clock, options.shrink)
        chosen = [table.selected(options.words) for table in tables(bench)]
        if not any(table.rows for table in chosen):
            parser.error(f"no row or table has any of {options.words} in its name")
        measured = (table.lines(results) for table in chosen if table.rows)
        for line in chain(machine.description(session), *measured):
            print(line, flush=True)
            lines.append(line)
    print(f"\n{report.summary(results)}")
    if options.write:
        report.rewrite(PAGE, [report.summary(results), "", *lines])
    return int(results[report.FAILED] + results[report.DISAGREES] > 0)


def _set_conditions() -> None:
    """Use one thread here and in every child, with no display and no warnings."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    matplotlib.use("Agg")
    imported()
    threadpool_limits(1)
    warnings.simplefilter("ignore")  # the awkward shapes earn them


if __name__ == "__main__":
    sys.exit(main())
