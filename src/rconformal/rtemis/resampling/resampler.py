"""`resample`: from data and settings to a `Resampler`."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray
from rconformal._errors import InputValueError, RtemisDimError, RtemisRangeError, RtemisTypeError
from rconformal.r.stream import Stream, global_stream
from rconformal.r.values import as_factor, as_frame, as_vector, label_texts
from rconformal.rtemis.printing import note
from rconformal.rtemis.resampling import draws
from rconformal.rtemis.resampling.configs import (
    BootstrapConfig,
    CustomConfig,
    KFoldConfig,
    LOOCVConfig,
    ResamplerConfig,
    StratBootConfig,
    StratSubConfig,
    setup_KFold,
)
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.resampling.strata import group_positions, stratify

_Random = KFoldConfig | StratSubConfig | StratBootConfig | BootstrapConfig

_DEFAULT = setup_KFold()


def resample(x: Any, config: ResamplerConfig = _DEFAULT, verbosity: int = 1) -> Resampler:
    """Draw resamples of the rows of ``x``. Mirrors rtemis's ``resample``.

    Parameters
    ----------
    x
        A vector of n values, or a frame or matrix of n rows. Strata come from the config's
        ``stratify_var``, else from the last column, else from the vector.
    config
        The result of `setup_KFold`, `setup_StratSub`, `setup_StratBoot`, `setup_Bootstrap`,
        `setup_LOOCV` or `setup_Custom`.
    verbosity
        From 1 up, a note goes to stderr when the config's number of bins is lowered.

    Examples
    --------
    >>> folds = resample(list("aaaabbbb"), setup_KFold(2, seed=1))
    >>> folds["Fold_1"], folds.held_out_rows(0)
    (array([1, 2, 5, 6]), array([0, 3, 4, 7]))
    """
    resampler = draw_resamples(config, x, global_stream())
    asked, used = (getattr(each, "strat_n_bins", None) for each in (config, resampler.config))
    if asked != used:
        note(f"Using {used} bins, not {asked}: there are only {used} distinct values.", verbosity)
    return resampler


def draw_resamples(config: ResamplerConfig, x: object, stream: Stream) -> Resampler:
    """Resample a frame or vector from ``stream``, which a config's ``seed`` reseeds."""
    if not isinstance(config, ResamplerConfig):
        raise RtemisTypeError(
            "`config` must be a resampler's settings, such as `setup_KFold(5)`; got a "
            f"{type(config).__name__}."
        )
    data = _rows(x)
    n_rows = len(data)
    if isinstance(config, CustomConfig):
        return _custom(config, n_rows)
    if isinstance(config, LOOCVConfig):
        if n_rows < 2:
            raise RtemisDimError("Leave-one-out resampling needs at least 2 rows; `x` has 1.")
        return Resampler(
            LOOCVConfig(n_rows), n_rows, np.arange(n_rows), np.arange(n_rows + 1), True
        )

    return _at_random(cast(_Random, config), data, stream)


def _at_random(config: _Random, data: Any, stream: Stream) -> Resampler:
    n_rows = len(data)
    column, name = _stratifier(data, getattr(config, "stratify_var", None))
    # With ids, the first row of each is resampled and stands for the rest.
    ids = leaders = None
    if config.id_strat is not None:
        ids, _ = pd.factorize(_column(data, "id_strat", config.id_strat), use_na_sentinel=False)
        leaders = np.flatnonzero(np.diff(np.maximum.accumulate(ids), prepend=-1))
    n_cases = n_rows if leaders is None else leaders.size
    if config.seed is not None:
        stream.reseed(config.seed)

    if isinstance(config, BootstrapConfig):
        lists = [draws.bootstrap(n_cases, stream) for _ in range(config.n_resamples)]
    else:
        strata, n_bins = stratify(column, config.strat_n_bins, name, leaders)
        if not isinstance(config, StratBootConfig):
            # R reports a lowered number of bins for the other two only.
            config = replace(config, strat_n_bins=n_bins)
        if isinstance(config, KFoldConfig):
            folds = draws.deal_folds(strata, config.n_resamples, stream)
            held_out = group_positions(folds if ids is None else folds[ids])
            return Resampler.from_lists(config, n_rows, held_out, held_out=True)
        lists = _subsamples(config, strata, n_cases, stream)
    if ids is not None:
        lists = [np.flatnonzero(np.bincount(cases, minlength=n_cases)[ids]) for cases in lists]
    return Resampler.from_lists(config, n_rows, lists)


def _subsamples(
    config: StratSubConfig | StratBootConfig, strata: list[IntArray], n_cases: int, stream: Stream
) -> list[IntArray]:
    lists = draws.subsamples(strata, config.n_resamples, config.train_p, stream)
    if isinstance(config, StratSubConfig):
        return lists
    target = config.target_length or 0
    length = target if target >= lists[0].size else n_cases
    return [draws.top_up(rows, length, stream) for rows in lists]


def _custom(config: CustomConfig, n_rows: int) -> Resampler:
    for name, rows in config.named_resamples.items():
        if rows.max() >= n_rows:
            raise RtemisRangeError(
                f"Resample {name!r} lists row {rows.max()}, but the rows run from 0 to "
                f"{n_rows - 1}. If the positions come from R, subtract 1."
            )
    lists = list(config.named_resamples.values())
    return Resampler.from_lists(replace(config, n_resamples=len(lists)), n_rows, lists)


def _rows(x: object) -> Any:
    """Return a frame, a factor or a vector that is not empty."""
    table = pd.DataFrame(x, copy=False) if isinstance(x, np.ndarray) and x.ndim == 2 else x
    for door in (as_frame, as_factor, as_vector):
        if (data := door(table)) is not None:
            if not data.size:
                raise RtemisDimError(f"`x` must not be empty; its shape is {data.shape}.")
            return data
    raise RtemisTypeError(f"`x` must be a data frame or a vector; got a {type(x).__name__}.")


def _stratifier(data: Any, stratify_var: str | None) -> tuple[object, str]:
    """Return the values to stratify by, and what a message calls them."""
    if stratify_var is not None:
        return _column(data, "stratify_var", stratify_var), f"column {stratify_var!r}"
    if isinstance(data, pd.DataFrame):
        return data.iloc[:, -1], f"the last column, {data.columns[-1]!r}"
    return data, "`x`"


def _column(data: Any, argument: str, name: str) -> "pd.Series[Any]":
    if not isinstance(data, pd.DataFrame):
        raise InputValueError(
            f"`{argument}` names the column {name!r}, but `x` is a vector. Pass the data frame."
        )
    names = label_texts(data.columns)
    if names.count(name) != 1:
        raise InputValueError(
            f"`{argument}` must name one column; {names.count(name)} are named {name!r}. The "
            f"columns are {', '.join(map(repr, names))}."
        )
    return data.iloc[:, names.index(name)]
