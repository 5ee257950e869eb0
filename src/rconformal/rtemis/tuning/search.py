"""The grid search: fit each combination on each inner fold, and pick the first of the best."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, read_only
from rconformal._errors import InputValueError, RtemisRangeError, RtemisRuntimeError
from rconformal._learners.protocol import Task
from rconformal.r.stream import Stream
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.execution.configs import ExecutionConfig
from rconformal.rtemis.execution.jobs import run_jobs
from rconformal.rtemis.hyperparameters.base import Hyperparameters, r_name, value_text
from rconformal.rtemis.printing import note
from rconformal.rtemis.resampling.configs import ResamplerConfig
from rconformal.rtemis.resampling.resampler import draw_resamples
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.scoring.formulas import metric_names, overall_scores
from rconformal.rtemis.training.fitting import Recipe, fit_once
from rconformal.rtemis.tuning.config import AGGREGATES, GridSearchConfig
from rconformal.rtemis.tuning.result import Tuner

MOST_COMBINATIONS = 10**6

_LOSSES = ("mae", "mse", "rmse", "brier_score")


@dataclass(frozen=True)
class _Trial:
    """One combination on one fold, or over all folds: its scores, and the settings it found."""

    training: dict[str, float]
    validation: dict[str, float]
    found: dict[str, float]


def tune(
    data: Dataset,
    recipe: Recipe,
    config: GridSearchConfig,
    execution: ExecutionConfig,
    stream: Stream,
    verbosity: int,
) -> Tuner:
    """Search the recipe's candidates. ``stream`` gives the sample of the grid, then the folds."""
    asked = recipe.hyperparameters
    names = metric_names(len(data.classes))
    config = _with_metric(config, names)
    grid = _checked_grid(data, recipe, stream)
    tried = grid
    if config.randomize_p is not None:
        size = max(1, round(config.randomize_p * len(grid)))
        tried = [grid[i] for i in np.sort(stream.positions(len(grid), size))]
    folds = _inner_folds(data, config.resampler_config, stream)

    recipes = [replace(recipe, hyperparameters=asked.updated(values)) for values in tried]
    labels = [[_label(i, values, fold) for fold in folds.names] for i, values in enumerate(tried)]
    jobs = {
        label: partial(_run_trial, data, candidate, folds, fold)
        for candidate, by_fold in zip(recipes, labels, strict=True)
        for fold, label in enumerate(by_fold)
    }
    note(
        f"Tuning {asked.algorithm} by {config.description} with {folds.description}: "
        f"{len(jobs)} fits...",
        verbosity,
    )
    trials = run_jobs(jobs, execution, "tuning", verbosity)

    found = next(iter(trials.values())).found
    totals = [_over_folds([trials.get(label) for label in each], config) for each in labels]
    columns = {name: tuple(values[name] for values in tried) for name in tried[0]}
    columns |= {name: tuple(total.found.get(name) for total in totals) for name in found}
    training = _by_metric([total.training for total in totals], names)
    validation = _by_metric([total.validation for total in totals], names)
    best = _first_best(validation, config, asked)
    tuner = Tuner(asked, config, folds.config, len(grid), columns, training, validation, best)
    note(f"Best by {config.metric}: {_settings_text(tuner.best_hyperparameters)}.", verbosity)
    return tuner


def _with_metric(config: GridSearchConfig, names: tuple[str, ...]) -> GridSearchConfig:
    metric = config.metric
    if metric is None:
        metric = "mse" if "mse" in names else "balanced_accuracy"
    if metric not in names:
        raise InputValueError(
            f"For this outcome, `metric` must be one of {', '.join(map(repr, names))}; "
            f"got {metric!r}."
        )
    maximize = metric not in _LOSSES if config.maximize is None else config.maximize
    return replace(config, metric=metric, maximize=maximize)


def _checked_grid(data: Dataset, recipe: Recipe, stream: Stream) -> list[dict[str, Any]]:
    """Return the combinations, once each candidate is known to suit the data."""
    asked = recipe.hyperparameters
    size = math.prod(map(len, asked.searched.values()))
    if size > MOST_COMBINATIONS:
        raise RtemisRangeError(
            f"A grid may have {MOST_COMBINATIONS:,} combinations; this one has {size:,}. Give "
            "`tune_over` fewer candidates."
        )
    grid = asked.grid()
    # A preprocessor changes the predictors, so only the folds can tell what suits them.
    if recipe.preprocessor_config is None:
        task = Task(data.features, data.outcome, len(data.classes), stream.copy())
        asked.updated(grid[0]).resolved(task)
        for name, candidates in asked.searched.items():
            for candidate in candidates[1:]:
                asked.updated(grid[0] | {name: candidate}).resolved(task)
    return grid


def _inner_folds(data: Dataset, config: ResamplerConfig, stream: Stream) -> Resampler:
    columns = [(data.outcome_column, data.outcome)]
    if config.id_column is not None or getattr(config, "stratify_var", None) is not None:
        columns[:0] = zip(data.features.columns, data.features.values.T, strict=True)
    frame = pd.DataFrame({column.name: column.decoded(values) for column, values in columns})
    return draw_resamples(config, frame, stream)


def _label(position: int, values: dict[str, Any], fold: str) -> str:
    if not values:
        return f"Inner {fold}"
    return f"Combination {position + 1} ({_settings_text(values)}) on {fold}"


def _settings_text(values: dict[str, Any]) -> str:
    return ", ".join(f"{r_name(name)}={value_text(value)}" for name, value in values.items())


def _run_trial(
    data: Dataset,
    recipe: Recipe,
    folds: Resampler,
    fold: int,
    stream: Stream,
    execution: ExecutionConfig,
) -> _Trial:
    training, validation = (
        data.take(folds.training_rows(fold)),
        data.take(folds.held_out_rows(fold)),
    )
    if not len(validation):
        raise InputValueError("This resample leaves no rows out to score on.")
    # In R each of these is a whole `train`, which first draws a seed that it never uses.
    stream.draw_seed()
    fit = fit_once(training, recipe, stream, execution.n_threads, validation)
    training_scores, validation_scores = (
        overall_scores(rows.outcome, fit.predict(rows.features), len(data.classes))
        for rows in (training, validation)
    )
    return _Trial(training_scores, validation_scores, recipe.hyperparameters.found_in(fit.learner))


def _over_folds(trials: Sequence[_Trial | None], config: GridSearchConfig) -> _Trial:
    """Aggregate one combination's trials. If one of them failed, the combination has no figures."""
    done = [trial for trial in trials if trial is not None]
    if len(done) < len(trials):
        return _Trial({}, {}, {})
    aggregate = AGGREGATES[config.metrics_aggregate_fn]

    def combine(values: list[float]) -> float:
        if any(map(math.isnan, values)):
            return math.nan
        return round(aggregate(values)) if isinstance(values[0], int) else aggregate(values)

    def combined(rows: list[dict[str, float]]) -> dict[str, float]:
        return {name: combine([row[name] for row in rows]) for name in rows[0]}

    return _Trial(
        combined([trial.training for trial in done]),
        combined([trial.validation for trial in done]),
        combined([trial.found for trial in done]),
    )


def _by_metric(rows: list[dict[str, float]], names: tuple[str, ...]) -> dict[str, FloatArray]:
    return {name: read_only(np.array([row.get(name, math.nan) for row in rows])) for name in names}


def _first_best(
    scores: dict[str, FloatArray], config: GridSearchConfig, asked: Hyperparameters
) -> int | None:
    values = scores[str(config.metric)]
    if not np.isnan(values).all():
        best = np.nanmax(values) if config.maximize else np.nanmin(values)
        return int(np.argmax(values == best))
    problem = (
        f"No combination has a {config.metric} on every inner fold, as happens when a fit fails or "
        "a class is too rare to reach each fold. Give `setup_GridSearch` fewer folds or another "
        "`metric`."
    )
    if not all(asked.rules[name].nullable for name in asked.searched):
        raise RtemisRuntimeError(problem)
    warnings.warn(f"{problem} The tuned settings are left unset.", RuntimeWarning, stacklevel=2)
    return None
