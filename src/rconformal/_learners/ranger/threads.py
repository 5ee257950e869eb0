"""Run kernels, which release the GIL, on several threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_on_threads(
    function: Callable[[_Item], _Result], items: Sequence[_Item], n_threads: int
) -> Iterator[_Result]:
    """Yield the results in order. An interrupt cancels the items that have not started."""
    if min(n_threads, len(items)) <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(n_threads) as pool:
        yield from pool.map(function, items)
