"""The settings of LightGBM's gradient boosting and of its random forest."""

import math
import re
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from rconformal._errors import InputValueError, RtemisLengthError
from rconformal._learners.lightgbm import LightGBMFit, fit_lightgbm
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.hyperparameters.lightgbm_options import (
    BINARY,
    BOOSTING,
    FRACTION,
    GENERAL,
    GROWTH,
    MULTICLASS,
    OBJECTIVE,
    Option,
    tunable,
)
from rconformal.rtemis.options import Count, NotPorted, Number, Text, Whole

# The settings that are rtemis's own, and do not go to LightGBM.
_OWN = ("max_nrounds", "force_nrounds", "nrounds", "best_iter", "early_stopping_rounds", "ifw")
_TEXT_FORMS = {
    "objective": (r"\w+", "one word, such as 'huber'"),
    "interaction_constraints": (
        r"\[\d+(,\d+)*\](,\[\d+(,\d+)*\])*",
        "groups of predictor positions without spaces, such as '[0,1],[2,3]'",
    ),
}


class _LightHyperparameters(Hyperparameters):
    """What both learners share. Each states its settings in ``options``."""

    options: ClassVar[Mapping[str, Option]]
    stops_early = True
    trains_on_missing = True
    threaded = True

    def __init_subclass__(cls) -> None:
        cls.rules = {name: option.setup_rule for name, option in cls.options.items()}
        cls.tunable = frozenset(name for name, option in cls.options.items() if option.tunable)

    @classmethod
    def from_call(cls, arguments: Mapping[str, Any]) -> Self:
        """Check a ``setup_*`` call: its named arguments, and the further ones in ``options``."""
        further = dict(arguments["options"])
        NotPorted()("device_type", further.pop("device_type", None))
        for name in further:
            if name not in cls.options or name in cls.constant or name in _OWN:
                raise TypeError(f"setup_{cls.algorithm}() has no argument {name!r}.")
        defaults = {name: option.setup_default for name, option in cls.options.items()}
        settings = cls.from_arguments(defaults | dict(arguments) | further)
        settings._check_together()
        return settings

    def _check_together(self) -> None:
        for name, option in self.options.items():
            if self[name] is not None and option.strict and not self._has_effect(name):
                other, *values = option.needs
                raise InputValueError(
                    f"`{name}` applies only when `{other}` is {' or '.join(map(repr, values))}; "
                    f"got {self[other]!r}. Change `{other}`, or leave `{name}` unset."
                )
        for name, (pattern, form) in _TEXT_FORMS.items():
            if self[name] is not None and not re.fullmatch(pattern, self[name]):
                raise InputValueError(f"`{name}` must be {form}; got {self[name]!r}.")

    def _has_effect(self, name: str) -> bool:
        if not self.options[name].needs:
            return True
        other, *values = self.options[name].needs
        return any(value in values for value in self._each(other))

    def _each(self, name: str) -> tuple[Any, ...]:
        """Return a setting's candidates, its elements, or its one value."""
        value = self.searched.get(name, self[name])
        return value if isinstance(value, tuple) else (value,)

    def grid(self) -> list[dict[str, Any]]:
        rows = super().grid()
        if "linear_tree" not in self.searched or self["linear_lambda"] is None:
            return rows
        for row in rows:
            penalty = row.get("linear_lambda", self["linear_lambda"])
            row["linear_lambda"] = penalty if row["linear_tree"] else None
        return list({tuple(row.values()): row for row in rows}.values())

    def resolved(self, task: Task) -> Self:
        self._check_predictors(len(task.features.columns))
        objective = self._objective(task.n_classes)
        settings = self.updated({"objective": objective})
        unset = [name for name, value in settings.values.items() if value is None]
        return settings.updated(
            {name: self.options[name].default for name in unset if settings._has_effect(name)}
        )

    def _check_predictors(self, n_predictors: int) -> None:
        for name, value in self.values.items():
            if isinstance(value, tuple) and len(value) != n_predictors:
                raise RtemisLengthError(
                    f"`{name}` must have one value for each of the {n_predictors} predictors; "
                    f"got {len(value)}."
                )

    def _objective(self, n_classes: int) -> str:
        if n_classes == 0:
            return str(self["objective"] or "regression")
        # Only these give probabilities. The first of each is the default.
        allowed = BINARY if n_classes == 2 else MULTICLASS
        return str(Text(allowed)("objective", self["objective"] or allowed[0]))

    def _fit(self, task: Task, patience: int | None) -> LightGBMFit:
        settings = {name: value for name, value in self.values.items() if name not in _OWN}
        return fit_lightgbm(task, settings, self["nrounds"], patience)


class LightGBMHyperparameters(_LightHyperparameters):
    """Made by `setup_LightGBM`."""

    algorithm = "LightGBM"
    options: ClassVar[Mapping[str, Option]] = {
        "max_nrounds": Option(Count(), 1000),
        "force_nrounds": Option(Count()),
        "early_stopping_rounds": Option(Count(), 10),
        "num_leaves": tunable(Count(), 8),
        "max_depth": tunable(Whole(), -1),
        "learning_rate": tunable(FRACTION, 0.01),
        "feature_fraction": tunable(FRACTION, 1.0),
        "bagging_fraction": tunable(FRACTION, 1.0),
        "bagging_freq": tunable(Count(), 1),
        **GENERAL,
        "nrounds": Option(Count()),
        "best_iter": Option(Number(0)),
        **OBJECTIVE,
        **BOOSTING,
        **GROWTH,
    }

    def _check_together(self) -> None:
        super()._check_together()
        if self["data_sample_strategy"] != "goss":
            return
        if max(self._each("bagging_fraction")) < 1:
            raise InputValueError(
                "`data_sample_strategy='goss'` samples by itself: leave `bagging_fraction` at 1."
            )
        share = sum(min(each or 0 for each in self._each(n)) for n in ("top_rate", "other_rate"))
        if share > 1:
            raise InputValueError(f"`top_rate` + `other_rate` must be at most 1; got {share}.")

    @property
    def self_tuned(self) -> tuple[str, ...]:
        return ("nrounds",) if self["nrounds"] is None else ()

    def found_in(self, fit: Fitted) -> dict[str, float]:
        # As in R, a search also finds the rounds under `force_nrounds`, which is then their limit.
        assert isinstance(fit, LightGBMFit)
        return {"nrounds": fit.best_round}

    def resolved(self, task: Task) -> Self:
        return super().resolved(task).updated({"nrounds": self["nrounds"] or self["max_nrounds"]})

    def fit(self, task: Task) -> LightGBMFit:
        return self._fit(
            task, None if self["boosting"] == "dart" else self["early_stopping_rounds"]
        )


class LightRFHyperparameters(_LightHyperparameters):
    """Made by `setup_LightRF`."""

    algorithm = "LightRF"
    constant = frozenset({"boosting", "learning_rate", "bagging_freq", "early_stopping_rounds"})
    options: ClassVar[Mapping[str, Option]] = {
        "boosting": Option(Text(), "rf"),
        "learning_rate": Option(Number(), 1.0),
        "bagging_freq": Option(Whole(), 1),
        "early_stopping_rounds": Option(Whole(), -1),
        "nrounds": tunable(Count(), 500),
        "num_leaves": tunable(Count(), 4096),
        "max_depth": tunable(Whole(), -1),
        "feature_fraction": tunable(FRACTION),
        "bagging_fraction": tunable(FRACTION, 0.623),
        **GENERAL,
        **OBJECTIVE,
        **GROWTH,
    }

    def resolved(self, task: Task) -> Self:
        n_predictors = len(task.features.columns)
        usual = math.sqrt(n_predictors) / n_predictors if task.n_classes else 0.33
        return (
            super().resolved(task).updated({"feature_fraction": self["feature_fraction"] or usual})
        )

    def fit(self, task: Task) -> LightGBMFit:
        return self._fit(task, None)


def setup_LightGBM(
    max_nrounds: int = 1000,
    force_nrounds: int | None = None,
    early_stopping_rounds: int = 10,
    num_leaves: int | TuneOver = 8,
    max_depth: int | TuneOver = -1,
    learning_rate: float | TuneOver = 0.01,
    feature_fraction: float | TuneOver = 1.0,
    bagging_fraction: float | TuneOver = 1.0,
    bagging_freq: int | TuneOver = 1,
    lambda_l1: float | TuneOver = 0.0,
    lambda_l2: float | TuneOver = 0.0,
    max_cat_threshold: int | TuneOver = 32,
    min_data_per_group: int | TuneOver = 32,
    linear_tree: bool | TuneOver = False,
    ifw: bool | TuneOver = False,
    objective: str | None = None,
    **options: Any,
) -> LightGBMHyperparameters:
    """Set up gradient boosting. Mirrors ``rtemis::setup_LightGBM``; training needs ``lightgbm``.

    Parameters
    ----------
    max_nrounds
        The most rounds that an inner fold may run. The model gets the mean of their best rounds.
    force_nrounds
        Run this many rounds, with no inner folds. ``dat_validation`` may still stop them early.
    early_stopping_rounds
        Stop after this many rounds without a lower loss.
    ifw
        Weight each case by the inverse frequency of its class.
    objective
        LightGBM's loss; by default "regression", "binary" or "multiclass", after the outcome.
    **options
        R's further arguments, such as ``min_data_in_leaf``. These and the other named ones are
        LightGBM's own parameters, and mean what its manual says.

    Examples
    --------
    >>> setup_LightGBM(force_nrounds=50, min_data_in_leaf=5).nrounds
    50
    """
    settings = LightGBMHyperparameters.from_call(locals())
    return settings.updated({"nrounds": settings["force_nrounds"]})


def setup_LightRF(
    nrounds: int | TuneOver = 500,
    num_leaves: int | TuneOver = 4096,
    max_depth: int | TuneOver = -1,
    feature_fraction: float | TuneOver | None = None,
    bagging_fraction: float | TuneOver = 0.623,
    lambda_l1: float | TuneOver = 0.0,
    lambda_l2: float | TuneOver = 0.0,
    max_cat_threshold: int | TuneOver = 32,
    min_data_per_group: int | TuneOver = 32,
    linear_tree: bool | TuneOver = False,
    ifw: bool | TuneOver = False,
    objective: str | None = None,
    **options: Any,
) -> LightRFHyperparameters:
    """Set up LightGBM's forest. Mirrors ``rtemis::setup_LightRF``; training needs ``lightgbm``.

    Parameters
    ----------
    nrounds
        The number of trees. With ``dat_validation``, the forest is cut at its best size.
    feature_fraction
        The share of the p predictors that each tree sees: by default 0.33 for a regression, and
        sqrt(p) / p for a classifier.
    ifw, objective, **options
        As for `setup_LightGBM`, less the options of boosting.

    Examples
    --------
    >>> setup_LightRF(nrounds=100).boosting
    'rf'
    """
    return LightRFHyperparameters.from_call(locals())
