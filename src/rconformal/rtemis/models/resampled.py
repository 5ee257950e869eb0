"""Models fitted once for each outer resample."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.table import Table
from rconformal.r.values import matrix
from rconformal.rtemis.execution.configs import ExecutionConfig
from rconformal.rtemis.hyperparameters.base import Hyperparameters
from rconformal.rtemis.models.base import Model, SampleName, by_sample
from rconformal.rtemis.models.single import Supervised
from rconformal.rtemis.models.summary import Summary
from rconformal.rtemis.options import Text
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.scoring.resampled import MetricsRes, across_folds
from rconformal.rtemis.tuning.config import GridSearchConfig

FOLD_SAMPLES: tuple[SampleName, ...] = ("training", "test")


def fold_mean(stack: FloatArray) -> FloatArray:
    """Average over the first axis, with the same bits for a row in whatever batch it stands."""
    from rconformal._core.sums import compensated_mean

    return compensated_mean(stack)


def _sd(stack: FloatArray) -> FloatArray:
    return np.asarray(stack.std(axis=0, ddof=1) if len(stack) > 1 else stack[0] * np.nan)


_AVERAGES: dict[str, Callable[[FloatArray], FloatArray]] = {
    "mean": fold_mean,
    "median": lambda stack: np.median(stack, axis=0),
    "min": lambda stack: stack.min(axis=0),
    "max": lambda stack: stack.max(axis=0),
    "sum": lambda stack: stack.sum(axis=0),
    "sd": _sd,
    "var": lambda stack: np.square(_sd(stack)),
}


def of_each_fold(prefix: str) -> Callable[..., dict[str, Any]]:
    """Make the reader of one property of every fold's model, for `by_sample`."""
    return lambda model, name: {
        fold: each[f"{prefix}_{name}"] for fold, each in model.models.items()
    }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SupervisedRes(Model):
    """One model for each outer resample. Mirrors rtemis's class of the same name.

    ``models`` is keyed by fold name, as are ``y_*`` and ``predicted_*`` (training and test).
    """

    models: dict[str, Supervised]
    outer_resampler: Resampler
    hyperparameters: Hyperparameters
    preprocessor_config: SupervisedPreprocessorConfig | None = None
    tuner_config: GridSearchConfig | None = None

    @property
    def algorithm(self) -> str:
        return self.hyperparameters.algorithm

    @property
    def resample_ids(self) -> list[str]:
        """The names of the folds that did not fail."""
        return list(self.models)

    @property
    def xnames(self) -> list[str]:
        """The names of the predictors, before each fold's preprocessing."""
        return [column.name for column in self.inputs.columns]

    def predict(
        self,
        newdata: Any,
        type: Literal["avg", "all", "metrics"] = "avg",
        avg_fn: str | Callable[[FloatArray], float] = "mean",
        execution_config: ExecutionConfig | None = None,
        *,
        verbosity: int = 1,
    ) -> Any:
        """Predict with every fold's model. Mirrors rtemis's ``predict``.

        Parameters
        ----------
        newdata
            m rows of the training predictors, in their order and without the outcome.
        type
            ``"avg"`` combines the folds into what a single model returns. ``"all"`` keeps them: an
            m x folds frame, or for a classifier a dict of frames. ``"metrics"`` gives a dict of
            ``predictions``, ``mean`` and ``sd``.
        avg_fn
            ``"mean"``, ``"median"``, ``"min"``, ``"max"``, ``"sum"``, ``"sd"``, ``"var"``, or a
            function of one row's predictions.
        execution_config, verbosity
            Accepted as in R; they do not affect the result.
        """
        self.inputs.source(newdata, "newdata")
        Text(("avg", "all", "metrics"))("type", type)
        table, index = self.read_newdata(newdata)
        stack = np.array(list(self.evaluate_folds(table)))
        if type == "avg":
            return self._presented(_combined(stack, avg_fn), index)
        folds: Any
        if self.classes:
            pairs = zip(self.models, stack, strict=True)
            folds = {name: self._presented(each, index) for name, each in pairs}
        else:
            folds = matrix(stack.T, self.resample_ids, index)
        if type == "all":
            return folds
        spread = {name: self._presented(_combined(stack, name), index) for name in ("mean", "sd")}
        return {"predictions": folds, **spread}

    def evaluate_folds(self, features: Table) -> Iterator[FloatArray]:
        """Yield each fold's predictions for predictors that `Inputs.read` has checked."""
        return (model.evaluate(features) for model in self.models.values())

    def to_json(self) -> dict[str, Any]:
        description = self.outer_resampler.description
        return super().to_json() | {"n_resamples": len(self.models), "resampler_desc": description}

    def summary(self) -> Summary:
        return Summary(
            type=self.type,
            algorithm=self.algorithm,
            preprocessing=self.preprocessor_config,
            tuning=self.tuner_config.description if self.tuner_config else None,
            resampling=self.outer_resampler.description,
            metrics=[self._metrics(name) for name in FOLD_SAMPLES],
        )

    def _metrics(self, name: SampleName) -> MetricsRes:
        return across_folds(of_each_fold("metrics")(self, name), name.capitalize())

    y_training, y_test = by_sample(of_each_fold("y"), *FOLD_SAMPLES)
    predicted_training, predicted_test = by_sample(of_each_fold("predicted"), *FOLD_SAMPLES)
    metrics_training, metrics_test = by_sample(_metrics, *FOLD_SAMPLES)


class RegressionRes(SupervisedRes):
    """A regression for each outer resample."""

    type = "Regression"


class ClassificationRes(SupervisedRes):
    """A classifier for each outer resample. It adds ``predicted_prob_*``."""

    type = "Classification"

    predicted_prob_training, predicted_prob_test = by_sample(
        of_each_fold("predicted_prob"), *FOLD_SAMPLES
    )


def _combined(stack: FloatArray, avg_fn: str | Callable[[FloatArray], float]) -> FloatArray:
    if callable(avg_fn):
        return np.apply_along_axis(avg_fn, 0, stack).astype(np.float64)
    return _AVERAGES[Text(tuple(_AVERAGES))("avg_fn", avg_fn)](stack)
