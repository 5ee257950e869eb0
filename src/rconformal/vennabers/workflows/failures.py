"""Say in which pair and fold a failure happened."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def located(*place: str | None) -> Iterator[None]:
    """Start the message of any error in the block with ``place``, and keep the error's class.

    >>> with located("pair_1", None, "Fold2"):
    ...     raise ValueError("no rows")
    Traceback (most recent call last):
    ValueError: pair_1 Fold2: no rows
    """
    try:
        yield
    except Exception as error:
        where = " ".join(filter(None, place))
        if error.args == (str(error),) and where:
            error.args = (f"{where}: {error}",)
        # Some errors build their message from other fields, or use their argument as a key.
        if where and not str(error).startswith(f"{where}: "):
            error.add_note(f"Raised in {where}.")
        raise
