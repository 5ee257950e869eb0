"""What to search, and how: `tune_over` and `setup_GridSearch`."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, get_args

import numpy as np
import pandas as pd

from rconformal._errors import InputValueError, RtemisTypeError, RtemisUnsupportedError
from rconformal.rtemis.hyperparameters.base import TuneOver
from rconformal.rtemis.options import Flag, Number, Text, checked
from rconformal.rtemis.printing import class_line, format_list
from rconformal.rtemis.resampling.configs import ResamplerConfig, setup_KFold

SearchType = Literal["exhaustive", "randomized"]

# The mean is exact, as R's nearly is, so that the order of the folds cannot break a tie.
AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "min": min,
    "max": max,
}

_FIVE_FOLDS = setup_KFold(5)
_RULES = {
    "search_type": Text(get_args(SearchType)),
    "randomize_p": Number(0, 1, "()", nullable=True),
    "metrics_aggregate_fn": Text(),
    "metric": Text(nullable=True),
    "maximize": Flag(nullable=True),
}


@dataclass(frozen=True, repr=False)
class GridSearchConfig:
    """The settings of `setup_GridSearch`. Read one as ``x["name"]`` or ``x.name``."""

    type: ClassVar[str] = "GridSearch"

    resampler_config: ResamplerConfig
    search_type: SearchType
    randomize_p: float | None
    metrics_aggregate_fn: str
    metric: str | None
    maximize: bool | None

    @property
    def config(self) -> dict[str, Any]:
        """Every setting by name."""
        return dict(vars(self))

    @property
    def description(self) -> str:
        """R's words for this search, such as ``exhaustive grid search``."""
        return f"{self.search_type} grid search"

    def __getitem__(self, name: str) -> Any:
        return self.config[name]

    def __repr__(self) -> str:
        return f"{class_line('GridSearch TunerConfig')}\n{format_list(self.config, classes=True)}"

    def _r_print(self) -> str:
        return f"{self!r}\n "


def tune_over(*candidates: Any) -> TuneOver:
    """Mark the values of a setting among which `train` chooses. Mirrors ``rtemis::tune_over``.

    Give two or more values, or one list, range or array of them.

    Examples
    --------
    >>> tune_over(2, 4, 8)
    <tune> 2, 4, 8
    >>> tune_over([0.1, 0.01])
    <tune> 0.1, 0.01
    """
    if len(candidates) == 1 and isinstance(candidates[0], np.ndarray | pd.Series | pd.Index):
        candidates = (candidates[0].tolist(),)
    if len(candidates) == 1 and isinstance(candidates[0], list | tuple | range):
        candidates = tuple(candidates[0])
    if len(candidates) < 2:
        raise InputValueError(
            f"`tune_over` needs at least two candidates; got {len(candidates)}. Give a setting "
            "that is not to be tuned its value directly."
        )
    return TuneOver(candidates)


def setup_GridSearch(
    resampler_config: ResamplerConfig = _FIVE_FOLDS,
    search_type: SearchType = "exhaustive",
    randomize_p: float | None = None,
    metrics_aggregate_fn: str = "mean",
    metric: str | None = None,
    maximize: bool | None = None,
) -> GridSearchConfig:
    """Say how `train` chooses among `tune_over`'s candidates. Mirrors ``rtemis::setup_GridSearch``.

    Each combination is fitted on every inner resample and scored on the rows left out. The first
    of the best combinations wins.

    Parameters
    ----------
    resampler_config
        The inner resamples; five folds by default.
    search_type, randomize_p
        ``"randomized"`` tries the share ``randomize_p`` of the combinations, drawn at random.
    metrics_aggregate_fn
        How a combination's scores become one: "mean", "median", "min" or "max".
    metric
        One of the model's overall metrics; by default "mse", or "balanced_accuracy" for classes.
    maximize
        Whether higher is better; by default what suits the metric.

    Examples
    --------
    >>> setup_GridSearch(search_type="randomized", randomize_p=0.5).description
    'randomized grid search'
    """
    settings = checked(_RULES, locals())
    if not isinstance(resampler_config, ResamplerConfig):
        raise RtemisTypeError(
            "`resampler_config` must be a resampler's settings, such as `setup_KFold(5)`; got a "
            f"{type(resampler_config).__name__}."
        )
    if (settings["search_type"] == "randomized") != (randomize_p is not None):
        raise InputValueError(
            "Set `randomize_p` if, and only if, `search_type` is 'randomized'; got "
            f"{randomize_p!r} and {search_type!r}."
        )
    if settings["metrics_aggregate_fn"] not in AGGREGATES:
        raise RtemisUnsupportedError(
            f"`metrics_aggregate_fn` must be one of {', '.join(map(repr, AGGREGATES))}; "
            f"got {metrics_aggregate_fn!r}."
        )
    return GridSearchConfig(resampler_config, **settings)
