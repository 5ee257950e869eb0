"""The progress bar: on terminals and in notebooks, and only once the work has proved long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(label: str, *, show: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the number of steps done and the number in all.

    Any thread may call it. The bar is wiped when the block ends.

    >>> with progress_bar("Folds") as report:
    ...     report(1, 10)
    """
    due = time.monotonic() + QUIET_SECONDS
    lock = threading.Lock()
    bar = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if not show or time.monotonic() < due or not _is_watched():
            return
        with lock:
            if bar is None:
                from tqdm import tqdm

                bar = stack.enter_context(tqdm(desc=label, total=total, initial=done, leave=False))
            bar.update(done - bar.n)

    with ExitStack() as stack:
        yield report


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
