"""The settings of the six resamplers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from rconformal._arrays import IntArray, read_only
from rconformal._errors import InputValueError, RtemisRangeError, RtemisTypeError
from rconformal.r.stream import LARGEST_SEED
from rconformal.r.values import as_numbers, label_texts
from rconformal.rtemis.options import Count, Number, Rule, Text, Whole, checked
from rconformal.rtemis.printing import class_line, format_list

_RULES: dict[str, Rule] = {
    "n_resamples": Count(),
    "strat_n_bins": Count(),
    "target_length": Count(nullable=True),
    "seed": Whole(0, nullable=True),
    "train_p": Number(0, 1, "()"),
    "stratify_var": Text(nullable=True),
    "id_strat": Text(nullable=True),
}


class ResamplerConfig:
    """What the resamplers' ``setup_*`` functions return."""

    type: ClassVar[str]
    name_prefix: ClassVar[str]
    _plural: ClassVar[str]
    n_resamples: int | None

    @property
    def id_column(self) -> str | None:
        """The column that ``id_strat`` names, or None, also for a type without that setting."""
        return getattr(self, "id_strat", None)

    @property
    def description(self) -> str:
        """R's words for these resamples, such as ``10 independent folds``."""
        return f"{self.n_resamples or ''} {self._plural}"

    def to_json(self) -> dict[str, Any]:
        """Return the type and the settings, as R's ``to_json`` does."""
        return {"type": self.type, **self._settings()}

    def _settings(self) -> dict[str, Any]:
        names = (field.name for field in fields(self))  # type: ignore[arg-type]
        return {name: getattr(self, name) for name in names if name != "resamples"}

    def __getitem__(self, name: str) -> Any:
        return {"type": self.type, **vars(self)}[name]

    def __repr__(self) -> str:
        return f"{class_line(self.type + 'Config')}\n{format_list(self._settings())}"


@dataclass(frozen=True, repr=False, kw_only=True)
class KFoldConfig(ResamplerConfig):
    """The settings of `setup_KFold`."""

    type = "KFold"
    name_prefix = "Fold"
    _plural = "independent folds"
    n_resamples: int
    stratify_var: str | None
    strat_n_bins: int
    id_strat: str | None
    seed: int | None


@dataclass(frozen=True, repr=False, kw_only=True)
class StratSubConfig(ResamplerConfig):
    """The settings of `setup_StratSub`."""

    type = "StratSub"
    name_prefix = "Subsample"
    _plural = "stratified subsamples"
    n_resamples: int
    train_p: float
    stratify_var: str | None
    strat_n_bins: int
    id_strat: str | None
    seed: int | None


@dataclass(frozen=True, repr=False, kw_only=True)
class StratBootConfig(ResamplerConfig):
    """The settings of `setup_StratBoot`."""

    type = name_prefix = "StratBoot"
    _plural = "stratified bootstraps"
    n_resamples: int
    stratify_var: str | None
    train_p: float
    strat_n_bins: int
    target_length: int | None
    id_strat: str | None
    seed: int | None


@dataclass(frozen=True, repr=False, kw_only=True)
class BootstrapConfig(ResamplerConfig):
    """The settings of `setup_Bootstrap`."""

    type = name_prefix = "Bootstrap"
    _plural = "bootstrap resamples"
    n_resamples: int
    id_strat: str | None
    seed: int | None


@dataclass(frozen=True, repr=False)
class LOOCVConfig(ResamplerConfig):
    """The settings of `setup_LOOCV`. Resampling fills in ``n_resamples``."""

    type = "LOOCV"
    name_prefix = "Fold"
    _plural = "leave-one-out folds"
    n_resamples: int | None = None


@dataclass(frozen=True, repr=False, eq=False)
class CustomConfig(ResamplerConfig):
    """The settings of `setup_Custom`. Resampling fills in ``n_resamples``."""

    type = name_prefix = "Custom"
    _plural = "custom resamples"
    resamples: dict[str, IntArray] | tuple[IntArray, ...]
    n_resamples: int | None = None

    @property
    def named_resamples(self) -> dict[str, IntArray]:
        """The training rows by their given names, or else as ``Custom_1`` and so on."""
        return _named(self.resamples)


def setup_KFold(
    n_resamples: int = 10,
    stratify_var: str | None = None,
    strat_n_bins: int = 4,
    id_strat: str | None = None,
    seed: int | None = None,
) -> KFoldConfig:
    """Set up stratified K-fold cross-validation. Mirrors rtemis's ``setup_KFold``.

    Parameters
    ----------
    n_resamples
        The number of folds.
    stratify_var
        The column to stratify by; the last one if None.
    strat_n_bins
        The number of bins, of equal width, into which a numeric column is cut.
    id_strat
        A column of ids. Rows that share an id stay together, and no learner sees the column.
    seed
        Reseeds the shared stream when the resamples are drawn, and leaves it so, as in R.

    Examples
    --------
    >>> setup_KFold(5, seed=1)
    <KFoldConfig>
     n_resamples: 5
    stratify_var: NULL
    strat_n_bins: 4
        id_strat: NULL
            seed: 1
    """
    return KFoldConfig(**_checked(locals()))


def setup_StratSub(
    n_resamples: int = 10,
    train_p: float = 0.75,
    stratify_var: str | None = None,
    strat_n_bins: int = 4,
    id_strat: str | None = None,
    seed: int | None = None,
) -> StratSubConfig:
    """Set up stratified subsampling. Mirrors rtemis's ``setup_StratSub``.

    Each resample trains on the share ``train_p`` of every stratum, rounded down. The other
    arguments are those of `setup_KFold`.

    Examples
    --------
    >>> setup_StratSub(3, train_p=0.8).description
    '3 stratified subsamples'
    """
    return StratSubConfig(**_checked(locals()))


def setup_StratBoot(
    n_resamples: int = 10,
    stratify_var: str | None = None,
    train_p: float = 0.75,
    strat_n_bins: int = 4,
    target_length: int | None = None,
    id_strat: str | None = None,
    seed: int | None = None,
) -> StratBootConfig:
    """Set up stratified bootstraps. Mirrors rtemis's ``setup_StratBoot``.

    Each resample is a subsample of `setup_StratSub`, topped up from its own rows to
    ``target_length``: the number of rows, if that is None or below the subsample's size.

    Examples
    --------
    >>> setup_StratBoot(3).description
    '3 stratified bootstraps'
    """
    return StratBootConfig(**_checked(locals()))


def setup_Bootstrap(
    n_resamples: int = 10, id_strat: str | None = None, seed: int | None = None
) -> BootstrapConfig:
    """Set up the plain bootstrap. Mirrors rtemis's ``setup_Bootstrap``; see `setup_KFold`.

    Examples
    --------
    >>> setup_Bootstrap(25).description
    '25 bootstrap resamples'
    """
    return BootstrapConfig(**_checked(locals()))


def setup_LOOCV() -> LOOCVConfig:
    """Set up leave-one-out cross-validation. Mirrors rtemis's ``setup_LOOCV``.

    Examples
    --------
    >>> setup_LOOCV().type
    'LOOCV'
    """
    return LOOCVConfig()


def setup_Custom(resamples: Mapping[str, Any] | Iterable[Any] | None = None) -> CustomConfig:
    """Set up resamples of your own. Mirrors rtemis's ``setup_Custom``.

    Parameters
    ----------
    resamples
        The training rows of each resample, as positions counted from 0: a list of vectors, or a
        mapping from names to vectors. Order and repeats are kept.

    Examples
    --------
    >>> setup_Custom([[0, 1], [2, 3]]).resamples
    (array([0, 1]), array([2, 3]))
    """
    named = _named(resamples) if isinstance(resamples, Iterable) else {}
    if not named:
        raise InputValueError(
            "`resamples` must be a list or mapping that holds a vector of training rows for each "
            f"resample; got {resamples!r}."
        )
    rows = {name: _positions(name, given) for name, given in named.items()}
    return CustomConfig(rows if isinstance(resamples, Mapping) else tuple(rows.values()))


def _named(resamples: Iterable[Any]) -> dict[str, Any]:
    if isinstance(resamples, Mapping):
        return dict(zip(label_texts(resamples), resamples.values(), strict=True))
    return {f"Custom_{number}": rows for number, rows in enumerate(resamples, 1)}


def _checked(arguments: dict[str, Any]) -> dict[str, Any]:
    return checked({name: rule for name, rule in _RULES.items() if name in arguments}, arguments)


def _positions(name: str, rows: object) -> IntArray:
    numbers = None if np.isscalar(rows) else as_numbers(rows)
    if numbers is None or np.any(numbers != np.floor(numbers)):
        raise RtemisTypeError(
            f"Resample {name!r} must be a vector of whole row positions. Give one such vector for "
            "each resample, as in [[0, 1], [2, 3]]; `np.flatnonzero` converts a boolean mask."
        )
    if not numbers.size:
        raise InputValueError(f"Resample {name!r} must have at least one training row; it has 0.")
    if numbers.min() < 0 or numbers.max() >= LARGEST_SEED:
        raise RtemisRangeError(
            f"Resample {name!r} must hold row positions counted from 0; it runs from "
            f"{numbers.min():g} to {numbers.max():g}."
        )
    return read_only(numbers.astype(np.int64))
