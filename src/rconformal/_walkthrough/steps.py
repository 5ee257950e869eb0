"""The parts of an explanation, and the choice of the lines that a long table shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rconformal._arrays import IntArray

Columns = Mapping[str, Iterable[object]]

#: A table of up to this many lines is shown whole.
WHOLE_TABLE = 12
LABEL_WIDTH = 19
NO_BREAK = "\N{NO-BREAK SPACE}"
_NEW_ROWS = 4


class Line(NamedTuple):
    """A table's cells, with a note that points at them."""

    cells: tuple[str, ...]
    note: str


@dataclass(frozen=True)
class Table:
    """Lines of text under a header, whose cells may have two lines. None stands for a gap."""

    header: tuple[str, ...]
    lines: tuple[Line | None, ...]

    @classmethod
    def of(
        cls,
        columns: Columns,
        shown: IntArray,
        total: int,
        notes: Mapping[int, str] | None = None,
    ) -> Self:
        """Lay out the lines at the positions ``shown`` among ``total``, with notes by position."""
        lines: list[Line | None] = []
        following = 0
        for position, *cells in zip(shown.tolist(), *columns.values(), strict=True):
            lines += [None] * (position > following)
            lines.append(Line(tuple(map(str, cells)), (notes or {}).get(position, "")))
            following = position + 1
        return cls(tuple(columns), (*lines, *[None] * (following < total)))


@dataclass(frozen=True)
class Step:
    """What is done, the table that it is done to, and the arithmetic that follows from it."""

    text: str
    table: Table | None = None
    working: Sequence[str] = ()


class NewRows(NamedTuple):
    """The positions of the new rows that are listed, and of the one that is worked in full."""

    shown: IntArray
    total: int
    row: int

    @classmethod
    def of(cls, total: int, row: int) -> Self:
        """List the first few of ``total`` rows, and ``row``."""
        if total == 0:
            raise ValueError("`newdata` has no rows, so there is nothing to explain.")
        if row >= total:
            raise ValueError(
                f"`row` must be a position in `newdata`, from 0 to {total - 1}; got {row}."
            )
        first = total if total <= _NEW_ROWS else _NEW_ROWS - 1
        return cls(np.union1d(np.arange(first), [row]), total, row)

    @property
    def place(self) -> int:
        """Where the worked row stands among those that are listed."""
        return int(np.searchsorted(self.shown, self.row))

    @property
    def name(self) -> str:
        """The worked row in prose, which counts from 1 as all printouts do."""
        return f"new row {self.row + 1}"

    def table(self, columns: Columns) -> Table:
        """Tabulate the answers of the listed rows."""
        return Table.of({"new row": self.shown + 1, **columns}, self.shown, self.total)

    def others(self, columns: Columns) -> list[Step]:
        """Return the step that lists the answers, unless the worked row is the only one."""
        return [Step("Do the same for each new row.", self.table(columns))] * (self.total > 1)


def excerpt(total: int, *wanted: int, whole: int = WHOLE_TABLE) -> IntArray:
    """Return all positions of a short table; of a long one, its ends and those that are wanted.

    >>> excerpt(100, 89, 90, 100)
    array([ 0, 89, 90, 99])
    """
    if total <= whole:
        return np.arange(total)
    return np.unique(np.clip([0, *wanted, total - 1], 0, total - 1))


def unbroken(formula: str) -> str:
    """Keep a formula within prose on one line."""
    return formula.replace(" ", NO_BREAK)


def ordinal(number: int) -> str:
    """Write a rank.

    >>> ordinal(1), ordinal(12), ordinal(23)
    ('1st', '12th', '23rd')
    """
    last = 0 if 11 <= number % 100 <= 13 else number % 10
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"
