"""The one route by which outer folds and tuning candidates run."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeVar, cast

from rconformal._errors import RtemisRuntimeError
from rconformal._progress import progress_bar
from rconformal.r.stream import Stream, substreams
from rconformal.rtemis.execution.configs import ExecutionConfig, FutureExecutionConfig, Level

Result = TypeVar("Result")
Job = Callable[[Stream, ExecutionConfig], Result]
_Queue = deque[tuple[Job[Result], Stream]]

_NOUNS: dict[Level, str] = {"outer": "outer folds", "tuning": "tuning fits"}
_FAILURES_NAMED = 3
# Under the default settings, jobs that take less than this on average gain nothing from workers.
_SHORT_JOB_SECONDS = 0.01


def run_jobs(
    jobs: Mapping[str, Job[Result]], execution: ExecutionConfig, level: Level, verbosity: int
) -> dict[str, Result]:
    """Run named jobs, and return the results of those that succeed, in the jobs' order.

    The i-th job is called with the i-th L'Ecuyer stream of the execution seed, so no result
    depends on who runs it, and with the execution settings that hold inside it.

    >>> from rconformal.rtemis.execution.configs import setup_SerialExecution
    >>> jobs = {"Fold_1": lambda stream, execution: execution.n_threads}
    >>> run_jobs(jobs, setup_SerialExecution(seed=1), "outer", verbosity=0)
    {'Fold_1': 1}
    """
    results: dict[str, Result] = {}
    failures: dict[str, Exception] = {}
    waiting = deque(zip(jobs.values(), substreams(execution.seed, len(jobs)), strict=True))
    outcomes = _outcomes(waiting, execution, level)
    with closing(outcomes), progress_bar(_NOUNS[level].capitalize(), show=verbosity > 0) as report:
        for done, (name, outcome) in enumerate(zip(jobs, outcomes, strict=True), 1):
            if not isinstance(outcome, Exception):
                results[name] = outcome
            elif execution.stops_on_error(level):
                raise RtemisRuntimeError(_describe({name: outcome})) from outcome
            else:
                failures[name] = outcome
            report(done, len(jobs))
    if failures and not results:
        raise RtemisRuntimeError(
            f"All {len(jobs)} {_NOUNS[level]} failed.\n{_describe(failures)}"
        ) from next(iter(failures.values()))
    if failures:
        warnings.warn(
            f"{len(failures)} of {len(jobs)} {_NOUNS[level]} failed and are left out; "
            f'`on_error="stop"` raises instead.\n{_describe(failures)}',
            RuntimeWarning,
            stacklevel=2,
        )
    return results


def _outcomes(
    waiting: _Queue[Result], execution: ExecutionConfig, level: Level
) -> Generator[Result | Exception]:
    """Yield each job's result or error, in order."""
    if isinstance(execution, FutureExecutionConfig) and len(waiting) > 1:
        import joblib

        n_workers = execution.workers_at(level)
        # A Dask backend answers with the size of its cluster, whatever is asked for.
        if joblib.effective_n_jobs(n_workers) > 1:
            if execution.automatic and joblib.effective_n_jobs(None) == 1:
                return _on_workers_if_long(waiting, execution, n_workers)
            return _on_workers(waiting, execution, n_workers)
    return (_attempt(job, stream, execution) for job, stream in waiting)


def _on_workers(
    waiting: _Queue[Result], execution: ExecutionConfig, n_workers: int
) -> Generator[Result | Exception]:
    """Start the jobs through joblib now, before the first outcome is asked for."""
    import joblib

    inner = execution.shared_by(len(waiting))
    calls = [joblib.delayed(_attempt)(job, stream, inner) for job, stream in waiting]
    parallel = joblib.Parallel(n_workers, prefer="threads", return_as="generator")
    return cast(Generator[Result | Exception], parallel(calls))


def _on_workers_if_long(
    waiting: _Queue[Result], execution: ExecutionConfig, n_workers: int
) -> Generator[Result | Exception]:
    """Run jobs one at a time for as long as they prove short, and the others on workers."""
    # The first has a thread of its own, so that the others need not wait to learn that it is long.
    with ThreadPoolExecutor(1) as scout:
        inner = execution.shared_by(len(waiting))
        job, stream = waiting.popleft()
        first = scout.submit(lambda: _attempt(job, stream, inner))
        if wait([first], _SHORT_JOB_SECONDS).not_done:
            others = _on_workers(waiting, execution, n_workers)
            with closing(others):
                yield first.result()
                yield from others
            return
    yield first.result()
    deadline = time.perf_counter() + _SHORT_JOB_SECONDS
    while waiting and time.perf_counter() < deadline:
        deadline += _SHORT_JOB_SECONDS
        yield _attempt(*waiting.popleft(), execution)
    if waiting:
        yield from _on_workers(waiting, execution, n_workers)


def _attempt(job: Job[Result], stream: Stream, execution: ExecutionConfig) -> Result | Exception:
    try:
        return job(stream, execution)
    except ImportError:
        # A missing package is no fault of this job's, and its message must reach the user whole.
        raise
    except Exception as error:
        return error


def _describe(failures: Mapping[str, Exception]) -> str:
    lines = [f"{name} failed: {type(error).__name__}: {error}" for name, error in failures.items()]
    if len(lines) > _FAILURES_NAMED:
        lines[_FAILURES_NAMED:] = [f"... and {len(lines) - _FAILURES_NAMED} more."]
    return "\n".join(lines)
