"""The data frames that predictions and plots return."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray


def frame(block: FloatArray, columns: tuple[str, ...]) -> pd.DataFrame:
    """Wrap an array with a row for each column, which the frame takes over."""
    return pd.DataFrame(block.T, columns=_header(columns).view(), copy=False)


def stacked(
    parts: Sequence[tuple[Mapping[str, str], FloatArray]],
    columns: tuple[str, ...],
    *,
    numbered: bool = False,
) -> pd.DataFrame:
    """Stack blocks like those of `frame`, each behind text columns that say what it is.

    With ``numbered``, a first column ``row`` counts each block's rows from 1, as R does.

    >>> stacked([({"fold": "a"}, np.ones((1, 2))), ({"fold": "b"}, np.ones((1, 1)))], ("x",))
      fold    x
    0    a  1.0
    1    a  1.0
    2    b  1.0
    """
    sizes = [block.shape[1] for _, block in parts]
    table: dict[str, object] = {}
    if numbered:
        table["row"] = np.concatenate([np.arange(1, size + 1) for size in sizes])
    for name in parts[0][0]:
        table[name] = pd.Index([labels[name] for labels, _ in parts]).repeat(sizes)
    table.update(zip(columns, np.concatenate([block for _, block in parts], axis=1), strict=True))
    return pd.DataFrame(table, copy=False)


def by_class(classes: Sequence[str] | None, parts: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    """Stack each class's columns behind the factor ``class``; binary labels have one part only."""
    if classes is None:
        return pd.DataFrame(parts[0], copy=False)
    frames = [pd.DataFrame(part, copy=False) for part in parts]
    table = pd.concat(frames, ignore_index=True)
    codes = np.repeat(np.arange(len(classes)), [len(each) for each in frames])
    table.insert(0, "class", pd.Series(pd.Categorical.from_codes(codes, pd.Index(classes))))
    return table


@cache
def _header(columns: tuple[str, ...]) -> pd.Index:
    # Building an index of text costs more than all the rest of a small prediction.
    return pd.Index(columns)
