"""What a grid search found."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal.r.numbers import format_number
from rconformal.rtemis.hyperparameters.base import Hyperparameters, r_name
from rconformal.rtemis.printing import class_line, format_list
from rconformal.rtemis.resampling.configs import ResamplerConfig
from rconformal.rtemis.tuning.config import GridSearchConfig


@dataclass(frozen=True, eq=False, repr=False)
class Tuner:
    """A finished grid search: a model's ``tuner``. Mirrors rtemis's ``GridSearch``.

    Attributes
    ----------
    hyperparameters
        The settings as they were asked for, with their candidates.
    tuner_config
        The search's settings, with the metric and its direction filled in.
    resampler_config
        The inner resampler's settings, as they were used.
    n_combinations
        The size of the whole grid, of which a randomized search tries a part.
    grid
        For each searched or self-tuned setting, its value in each combination that was tried.
    training_scores, validation_scores
        For each metric, its aggregate over the inner folds in each combination.
    best
        The winner's position among the combinations; None if none could be scored.
    """

    type: ClassVar[str] = "GridSearch"

    hyperparameters: Hyperparameters
    tuner_config: GridSearchConfig
    resampler_config: ResamplerConfig
    n_combinations: int
    grid: dict[str, tuple[Any, ...]]
    training_scores: dict[str, FloatArray]
    validation_scores: dict[str, FloatArray]
    best: int | None

    @property
    def best_hyperparameters(self) -> dict[str, Any]:
        """The winning value of each searched or self-tuned setting, under R's name for it."""
        return {r_name(name): value for name, value in self._winner().items()}

    @property
    def tuned_hyperparameters(self) -> Hyperparameters:
        """The settings with the winning values in place."""
        return replace(self.hyperparameters.updated(self._winner()), is_tuned=True)

    @property
    def tuning_results(self) -> dict[str, Any]:
        """The frames ``param_grid``, ``training`` and ``validation``, and what they came from.

        The frames have one row for each combination, which ``param_combo_id`` counts from 1.
        """
        ids = {"param_combo_id": np.arange(1, self._n_tried + 1)}
        return {
            "param_grid": pd.DataFrame(ids | {r_name(k): v for k, v in self.grid.items()}),
            "training": pd.DataFrame(ids | self.training_scores),
            "validation": pd.DataFrame(ids | self.validation_scores),
            "n_combinations": self.n_combinations,
            "resampler_config": self.resampler_config,
        }

    @property
    def description(self) -> str:
        """R's words for this search, such as ``exhaustive grid search``."""
        return self.tuner_config.description

    @property
    def _n_tried(self) -> int:
        return len(next(iter(self.grid.values())))

    def _winner(self) -> dict[str, Any]:
        return {k: None if self.best is None else v[self.best] for k, v in self.grid.items()}

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __repr__(self) -> str:
        config = self.tuner_config
        search = "An exhaustive grid search"
        if config.randomize_p is not None:
            search = f"A randomized grid search (p = {format_number(config.randomize_p, 15)})"
        tried = f"{self._n_tried} parameter combination{'s' * (self._n_tried != 1)}"
        verb = "maximized" if config.maximize else "minimized"
        lines = [
            class_line(self.type),
            f"{search} of {tried} was performed using {config.resampler_config.description}.",
            f"{config.metric} was {verb} with the following config:",
            format_list(self.best_hyperparameters, pad=2, classes=True),
        ]
        return "\n".join(lines)
