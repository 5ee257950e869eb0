"""R's `format`."""

import re
from typing import Any, get_args

import numpy as np
import pandas as pd

from rconformal.r.arguments import flag, whole_number
from rconformal.r.cells import Justify, aligned, is_text
from rconformal.r.numbers import format_numbers
from rconformal.r.values import as_frame, as_vector, is_matrix, label_text, matrix

_MOST_DIGITS = 22
_MOST_DECIMALS = 20


def format(
    x: Any,
    trim: bool = False,
    digits: int | None = None,
    nsmall: int = 0,
    justify: Justify = "left",
    width: int | None = None,
    *,
    scientific: bool | None = None,
    big_mark: str = "",
) -> Any:
    """Write values as text in a common layout. Mirrors R's ``format``.

    Parameters
    ----------
    x
        A scalar, which gives a string; or a vector, matrix or frame, which gives one of strings.
    trim
        Whether to leave out the padding of numbers and booleans.
    digits
        The significant digits that the value with most need of them gets; 7 by default.
    nsmall
        The fewest decimals in fixed notation.
    justify
        Where text goes: ``"left"``, ``"right"``, ``"centre"`` or ``"none"``.
    width
        The least width.
    scientific
        True or False fixes the notation. By default it is fixed unless that is wider.
    big_mark
        R's ``big.mark``, which separates thousands.

    Examples
    --------
    >>> format(2 / 3, digits=3), format(100000.0), format(2.0, nsmall=2)
    ('0.667', '1e+05', '2.00')
    >>> format([1.5, 10, None])
    array([' 1.5', '10.0', '  NA'], dtype=object)
    """
    if justify not in get_args(Justify):
        raise ValueError(f"`justify` must be one of {get_args(Justify)}; got {justify!r}.")
    figures = 7 if digits is None else whole_number("digits", digits, 1, _MOST_DIGITS)
    decimals = whole_number("nsmall", nsmall, 0, _MOST_DECIMALS)
    least = 0 if width is None else whole_number("width", width, 0)
    notation = None if scientific is None else flag("scientific", scientific)
    number_side: Justify = "none" if flag("trim", trim) else "right"

    def written(values: object) -> Any:
        vector = as_vector(values)
        if vector is None:
            raise TypeError(f"`x` must be a vector, matrix or frame; got a {type(x).__name__}.")
        if vector.dtype.kind == "f":
            texts = format_numbers(
                vector.tolist(), figures, decimals, notation, trim or bool(big_mark)
            )
        else:
            texts = ["NA" if item is None else label_text(item) for item in vector]
        if big_mark and vector.dtype.kind in "fi":
            texts = [_marked(text, big_mark) for text in texts]
        return np.array(aligned(texts, justify if is_text(vector) else number_side, least), object)

    frame = as_frame(x)
    if isinstance(x, np.ndarray) and x.ndim > 1:
        return written(x.ravel()).reshape(x.shape)
    if frame is None:
        texts = written("NULL" if x is None else x)
        return texts[0] if x is None or np.isscalar(x) else texts
    if is_matrix(frame):
        texts = written(frame.to_numpy().ravel()).reshape(frame.shape)
        return matrix(texts, frame.columns, frame.index)
    columns = dict(enumerate(written(column) for _, column in frame.items()))
    return pd.DataFrame(columns, frame.index).set_axis(frame.columns, axis=1)


def _marked(number: str, mark: str) -> str:
    """Separate the thousands in the first run of digits."""
    return re.sub(r"\d+", lambda run: f"{int(run[0]):,}".replace(",", mark), number, count=1)
