"""Predictors of which R's file tells less than `train` knows."""

import re
from dataclasses import dataclass, field

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import RtemisLevelMismatch, listed
from rconformal._learners.table import Column, Table
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.data.matching import by_code

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,9}")


@dataclass(frozen=True, eq=False)
class RecoveredInputs(Inputs):
    """Inputs that accept each reading which the file leaves open and which gives one answer.

    Attributes
    ----------
    integers_or_labels
        Predictors that were integers, which `integer2factor` converted, or factors of the same.
    unnamed_levels
        For a factor, how many of its first levels have no name in the file.
    """

    integers_or_labels: tuple[str, ...] = ()
    unnamed_levels: dict[str, int] = field(default_factory=dict)

    def conformed(self, table: Table, argument: str) -> Table:
        trained = {column.name: column for column in self.columns}
        columns, values = list(table.columns), table.values.copy(order="F")
        for j, column in enumerate(table.columns):
            name = column.name
            if name in self.integers_or_labels and not column.is_number:
                columns[j], values[:, j] = trained[name], _integers(column, values[:, j], argument)
            elif name in self.unnamed_levels and not column.is_number:
                columns[j] = _renamed(column, trained[name], self.unnamed_levels[name], argument)
        return super().conformed(Table(values, tuple(columns)), argument)


def _integers(column: Column, codes: FloatArray, argument: str) -> FloatArray:
    known = [float(level) if INTEGER.fullmatch(level) else np.inf for level in column.levels]
    values = by_code(known, codes)
    if (unknown := np.isinf(values)).any():
        raise RtemisLevelMismatch(
            f"Column {column.name!r} of `{argument}` has the level "
            f"{column.levels[int(codes[unknown][0])]!r}, but training saw only integers."
        )
    return values


def _renamed(found: Column, trained: Column, n_unnamed: int, argument: str) -> Column:
    """Take the levels without names from a Categorical that agrees with all that is known."""
    named = set(trained.levels[n_unnamed:])
    if named.issuperset(found.levels):
        return found
    right_kind = found.kind == "ordered" if trained.kind == "ordered" else found.is_factor
    rest = found.levels[n_unnamed:]
    if right_kind and len(found.levels) == len(trained.levels) and set(rest) == named:
        return Column(found.name, found.kind, trained.levels[:n_unnamed] + rest)
    if named:
        lacks, form = "its first level", f"the first level and then {listed(trained.levels[1:])}"
    else:
        lacks, form = "its levels", f"all {n_unnamed} training levels in order, and `ordered=True`"
    got = "the categories" if found.is_factor else "plain labels:"
    raise RtemisLevelMismatch(
        f"Column {found.name!r} of `{argument}` must be a Categorical with {form}, because R's "
        f"file does not name {lacks}; got {got} {listed(found.levels)}. Use "
        "`pd.Categorical(x, categories=...)`."
    )
