"""The result of resampling."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray, read_only
from rconformal._errors import RtemisDimError, RtemisTypeError
from rconformal.r.values import as_factor, as_frame, as_vector
from rconformal.rtemis.printing import ITEMS_SHOWN, VALUES_SHOWN, class_line, format_list
from rconformal.rtemis.resampling.configs import CustomConfig, ResamplerConfig


@dataclass(frozen=True, eq=False, repr=False)
class Resampler:
    """The training rows of each resample, as positions counted from 0.

    ``res[0]`` and ``res["Fold_1"]`` give one resample's, and iteration gives each in turn.

    Attributes
    ----------
    n_rows
        The number of rows that were resampled.
    rows, offsets
        Resample i lists ``rows[offsets[i]:offsets[i + 1]]``.
    lists_held_out
        Whether those are its held-out rows rather than its training rows. Folds list them, which
        takes n positions in all instead of n for each fold.
    """

    config: ResamplerConfig
    n_rows: int
    rows: IntArray
    offsets: IntArray
    lists_held_out: bool

    def __post_init__(self) -> None:
        read_only(self.rows)
        read_only(self.offsets)

    @classmethod
    def from_lists(
        cls, config: ResamplerConfig, n_rows: int, lists: list[IntArray], *, held_out: bool = False
    ) -> Self:
        """Build one from each resample's training rows, or from its held-out rows."""
        offsets = np.cumsum([0, *map(len, lists)])
        return cls(config, n_rows, np.concatenate(lists), offsets, held_out)

    @property
    def type(self) -> str:
        """The method, such as ``"KFold"``."""
        return self.config.type

    @property
    def description(self) -> str:
        """R's words for these resamples, such as ``10 independent folds``."""
        return self.config.description

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The resamples' names."""
        if isinstance(self.config, CustomConfig):
            return tuple(self.config.named_resamples)
        return tuple(f"{self.config.name_prefix}_{i + 1}" for i in range(len(self)))

    @property
    def resamples(self) -> Mapping[str, IntArray]:
        """The training rows by name."""
        return _TrainingRows(self)

    @cached_property
    def held_out_counts(self) -> IntArray:
        """How many rows each resample holds out."""
        if self.lists_held_out:
            return read_only(np.diff(self.offsets))
        return read_only(np.array([self.held_out_rows(i).size for i in range(len(self))]))

    @cached_property
    def is_partition(self) -> bool:
        """Whether every row is held out exactly once."""
        if self.lists_held_out:
            return True
        if self.held_out_counts.sum() != self.n_rows:
            return False
        held_out = np.concatenate([self.held_out_rows(i) for i in range(len(self))])
        return bool(np.bincount(held_out, minlength=self.n_rows).all())

    def training_rows(self, resample: int | str) -> IntArray:
        """Return a resample's training rows, given its position or name."""
        listed = self._listed(resample)
        return self._others(listed) if self.lists_held_out else listed

    def held_out_rows(self, resample: int | str) -> IntArray:
        """Return the rows, ascending, that a resample does not train on."""
        listed = self._listed(resample)
        return listed if self.lists_held_out else self._others(listed)

    def split(self, dat: Any, resample: int | str = 0) -> tuple[Any, Any]:
        """Return the training and the held-out part of ``dat``.

        These are R's ``dat[idx, ]`` and ``dat[-idx, ]``. In Python, ``dat.iloc[-idx]`` would
        count from the end instead.

        Parameters
        ----------
        dat
            A frame, Series, array or list with the rows that were resampled.
        resample
            A position, counted from 0, or a name.
        """
        whole = _indexable(dat)
        if len(whole) != self.n_rows:
            raise RtemisDimError(
                f"`dat` must have the {self.n_rows} rows that were resampled; it has {len(whole)}."
            )
        training, held_out = self.training_rows(resample), self.held_out_rows(resample)
        if isinstance(whole, pd.DataFrame | pd.Series):
            return whole.take(training), whole.take(held_out)
        return whole[training], whole[held_out]

    def to_json(self) -> dict[str, Any]:
        """Return what R's ``to_json`` does, with rows counted from 0."""
        return {
            "type": self.type,
            "resamples": {name: rows.tolist() for name, rows in self.resamples.items()},
            "config": self.config.to_json(),
        }

    def __len__(self) -> int:
        return self.offsets.size - 1

    def __getitem__(self, resample: int | str) -> IntArray:
        return self.training_rows(resample)

    def __iter__(self) -> Iterator[IntArray]:
        return map(self.training_rows, range(len(self)))

    def __repr__(self) -> str:
        heads: dict[str, object] = dict.fromkeys(self.names)
        for name, rows in islice(self.resamples.items(), ITEMS_SHOWN):
            heads[name] = rows[: VALUES_SHOWN + 1] + 1
        items = {"type": self.type, "resamples": heads, "config": self.config}
        return f"{class_line('Resampler')}\n{format_list(items)}"

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def _listed(self, resample: int | str) -> IntArray:
        if isinstance(resample, str):
            if resample not in self._positions:
                raise KeyError(
                    f"No resample is named {resample!r}; the names run from {self.names[0]!r} to "
                    f"{self.names[-1]!r}."
                )
            position = self._positions[resample]
        elif -len(self) <= operator.index(resample) < len(self):
            position = resample % len(self)
        else:
            raise IndexError(f"Resamples count from 0 to {len(self) - 1}; got {resample}.")
        return self.rows[self.offsets[position] : self.offsets[position + 1]]

    def _others(self, rows: IntArray) -> IntArray:
        rest = np.ones(self.n_rows, np.bool_)
        rest[rows] = False
        return np.flatnonzero(rest)


class _TrainingRows(Mapping[str, IntArray]):
    """A resampler's training rows by name, each worked out when it is read."""

    def __init__(self, resampler: Resampler) -> None:
        self._resampler = resampler

    def __getitem__(self, name: str) -> IntArray:
        return self._resampler.training_rows(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._resampler.names)

    def __len__(self) -> int:
        return len(self._resampler)

    def __repr__(self) -> str:
        return repr(dict(self))


def _indexable(dat: object) -> Any:
    if isinstance(dat, pd.Series | np.ndarray):
        return dat
    for door in (as_frame, as_factor, as_vector):
        if (whole := door(dat)) is not None:
            return whole
    raise RtemisTypeError(f"`dat` must be a data frame or a vector; got a {type(dat).__name__}.")
