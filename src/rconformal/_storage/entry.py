"""`save` and `load`."""

import os
from pathlib import Path
from typing import Any

from rconformal._storage.atomic import write_atomically
from rconformal._storage.container import UnreadableError, pack, unpack
from rconformal._storage.decoding import decode
from rconformal._storage.encoding import encode


def save(x: object, path: str | os.PathLike[str]) -> None:
    """Write an object to one file, which every later release can `load`.

    The file holds JSON and arrays, and no code. If saving fails or is interrupted, a file that was
    at ``path`` stays whole.

    Parameters
    ----------
    x
        A model, a conformal predictor, a region, a Venn-Abers calibrator, a config or a resampler.
        A predictor is saved with its place in the APS draws.
    path
        The file to make or replace, in a folder that exists.

    Raises
    ------
    TypeError
        If ``x`` is anything else, or holds an estimator of another library. Use joblib for those.

    Examples
    --------
    >>> import tempfile
    >>> from rconformal.vennabers import venn_abers
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(venn_abers([0, 1, 1], [0.2, 0.6, 0.9]), f"{folder}/calibrator.rcf")
    ...     load(f"{folder}/calibrator.rcf").knots
    array([0.2, 0.6, 0.9])
    """
    target = _path(path, "`save(x, path)`")
    contents = encode(x)
    try:
        decode(contents)
    except ValueError as error:
        raise ValueError(f"`x` was not saved, because it could not be loaded. {error}") from error
    write_atomically(target, pack(contents))


def load(path: str | os.PathLike[str]) -> Any:
    """Read what `save` wrote. It gives the same answers as the original, to the bit.

    Parameters
    ----------
    path
        A file from this release or an earlier one.

    Returns
    -------
    object
        What was saved. Only the file knows its class, so tell a type checker with an annotation,
        such as ``predictor: ConformalPredictor``.

    Raises
    ------
    ValueError
        If the file is damaged, of another format, from a later version of this one, or too large.
    """
    source = _path(path, "`load(path)`")
    with source.open("rb") as file:
        try:
            return decode(unpack(file))
        except UnreadableError as error:
            raise ValueError(f"{str(source)!r} {error}") from None
        except ValueError as error:
            raise ValueError(
                f"{str(source)!r} is damaged; restore it, or save it again. {error}"
            ) from error


def _path(path: object, call: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"In {call}, `path` must be a file's name; got a {type(path).__name__}.")
    return Path(path).expanduser()
