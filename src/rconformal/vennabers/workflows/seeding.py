"""Carry a workflow's ``seed`` to all that is random in it, as R's one stream does."""

import copy
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sklearn.base import clone

from rconformal.r.stream import Stream, global_stream
from rconformal.vennabers.workflows.plans import is_splitter

_LENDING = threading.RLock()


def seeded_clone(estimator: Any, seed: int | None) -> Any:
    """Clone an estimator, and fill each open ``random_state`` in it and in its splitters."""
    fresh = clone(estimator)
    if seed is None:
        return fresh
    changes = {}
    for name, value in fresh.get_params().items():
        if value is None and name.rpartition("__")[2] == "random_state":
            changes[name] = _random_state(seed)
        elif is_splitter(value):
            changes[name] = seeded_splitter(value, seed)
    return fresh.set_params(**changes)


def seeded_splitter(splitter: Any, seed: int | None) -> Any:
    """Return the splitter, or a seeded copy if it shuffles without a seed of its own."""
    is_open = getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True)
    if seed is None or not is_open:
        return splitter
    fresh = copy.copy(splitter)
    fresh.random_state = _random_state(seed)
    return fresh


@contextmanager
def lent(stream: Stream) -> Iterator[None]:
    """Let a user's call of ``r.sample`` draw from ``stream``, then restore the shared stream."""
    shared = global_stream()
    if stream is shared:
        yield
        return
    with _LENDING:
        before = shared.copy()
        shared.state[:] = stream.state
        try:
            yield
        finally:
            stream.state[:] = shared.state
            shared.state[:] = before.state


def _random_state(seed: int) -> int:
    # R's seeds may be negative; NumPy's may not, and LightGBM's must fit a signed 32-bit integer.
    return seed % 2**31
