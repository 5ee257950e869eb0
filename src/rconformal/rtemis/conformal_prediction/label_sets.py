"""From a mask of rows by classes to sets of labels."""

from collections.abc import Sequence

import numpy as np

from rconformal._arrays import BoolArray, IntArray
from rconformal.r.cells import abridged

_LABEL_WIDTH, _SET_WIDTH = 27, 64


def set_sizes(mask: BoolArray) -> IntArray:
    """Count each row's labels."""
    sizes: IntArray = np.einsum("ij->i", mask, dtype=np.int64)
    return sizes


def label_lists(mask: BoolArray, labels: Sequence[str]) -> list[list[str]]:
    """List each row's labels, in their given order.

    >>> label_lists(np.array([[True, True], [False, False]]), ["a", "b"])
    [['a', 'b'], []]
    """
    members = np.array(labels, object)[mask.nonzero()[1]].tolist()
    ends = set_sizes(mask).cumsum().tolist()
    return [members[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def braced(labels: Sequence[str]) -> str:
    """Write a set on one line, with as many labels as fit.

    >>> braced([]), braced(["a", "b"]), braced([letter * 25 for letter in "abcd"])[-25:]
    ('{}', '{a, b}', 'bbbbbbbb, ... and 2 more}')
    """
    texts = abridged(labels, _LABEL_WIDTH)
    fitting = np.count_nonzero(np.cumsum([len(text) + 2 for text in texts]) <= _SET_WIDTH)
    rest = [f"... and {len(texts) - fitting} more"] if fitting < len(texts) else []
    return "{" + ", ".join([*texts[:fitting], *rest]) + "}"
