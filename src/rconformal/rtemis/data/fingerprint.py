"""The identity of a data set, which models and regions record."""

from dataclasses import dataclass
from typing import Any, Self

from rconformal._arrays import FloatArray
from rconformal._learners.table import Column, Table
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.printing import class_line, format_list

_DIGITS_SHOWN = 12


@dataclass(frozen=True, kw_only=True, repr=False)
class DataFingerprint:
    """A hash of the data, with their shape.

    R hashes its own serialization, so a hash made here never equals one made in R; ``encoding``
    says so. An array's hash also depends on its memory order. The hash tells data sets apart, and
    is not built to withstand forgery.
    """

    method: str = "object"
    algorithm: str = "xxh3-128"
    encoding: str = "rconformal-table-v1"
    hash: str
    n_rows: int
    n_cols: int
    column_names: tuple[str, ...]
    source: str | None = None
    language: str = "Python"
    data_structure: str = "DataFrame"

    @classmethod
    def of(cls, data: Table | Dataset) -> Self:
        if isinstance(data, Table):
            return cls._of(data.columns, data.values)
        columns = (*data.features.columns, data.outcome_column)
        return cls._of(columns, data.features.values, data.outcome)

    @classmethod
    def _of(cls, columns: tuple[Column, ...], *parts: FloatArray) -> Self:
        import xxhash

        digest = xxhash.xxh3_128(
            ascii([(column.name, column.levels) for column in columns]).encode()
        )
        for part in parts:
            digest.update(part.ravel(order="K").data)
        names = tuple(column.name for column in columns)
        return cls(
            hash=digest.hexdigest(), n_rows=len(parts[0]), n_cols=len(names), column_names=names
        )

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "column_names": list(self.column_names)}

    def __repr__(self) -> str:
        shown = {
            "hash": f"{self.hash[:_DIGITS_SHOWN]}… ({self.algorithm}, {self.method})",
            "dim": f"{self.n_rows} x {self.n_cols}",
            "source": self.source,
            "computed_by": f"{self.language} / {self.data_structure}",
        }
        return f"{class_line('DataFingerprint')}\n{format_list(shown)}"
