"""Settings of the elastic net."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from rconformal._errors import (
    DataValueError,
    InputValueError,
    RtemisDimError,
    RtemisLengthError,
    RtemisUnsupportedError,
)
from rconformal._learners.linear.design import Design
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.options import Count, Flag, NotPorted, Number, Text

_PORTED_FAMILIES = ("gaussian", "binomial", "multinomial")
_RULES = {
    "alpha": Number(0, 1),
    "family": Text((*_PORTED_FAMILIES, "poisson", "cox", "mgaussian"), nullable=True),
    "which_lambda_cv": Text(("lambda.1se", "lambda.min")),
    "nlambda": Count(),
    "lambda_": Number(0, nullable=True, vector=True),
    "penalty_factor": Number(0, nullable=True, vector=True),
    "standardize": Flag(),
    "intercept": Flag(),
    "ifw": Flag(),
    # R lists these two among the settings, but no call sets them.
    "lambda.min": NotPorted(),
    "lambda.1se": NotPorted(),
}


@dataclass(frozen=True, eq=False, repr=False)
class GLMNETHyperparameters(Hyperparameters):
    """Made by `setup_GLMNET`."""

    algorithm = "GLMNET"
    rules = _RULES
    tunable = frozenset({"alpha", "ifw"})

    @property
    def self_tuned(self) -> tuple[str, ...]:
        return ("lambda_",) if self.lambda_ is None else ()

    def found_in(self, fit: Any) -> dict[str, float]:
        if self.lambda_ is not None:
            return {}
        return {"lambda_": fit.lambda_min if self.which_lambda_cv == "lambda.min" else fit.lambda_}

    def resolved(self, task: Task) -> Self:
        if task.n_classes and isinstance(self.lambda_, tuple):
            raise RtemisDimError(
                f"`lambda_` must be one value for a classifier; got {len(self.lambda_)}. Leave it "
                "unset to have it tuned."
            )
        return self.updated(
            {"family": self._family(task.n_classes), "penalty_factor": self._penalty_factor(task)}
        )

    def fit(self, task: Task) -> Fitted:
        from rconformal._learners.glmnet.model import FittedGLMNET

        if len(self.penalty_factor) < 2:
            raise DataValueError(
                "GLMNET needs two predictors, or a three-level factor. Otherwise use `setup_GLM`."
            )
        return FittedGLMNET.fit(
            task,
            family=self.family,
            # Of several lambdas, R predicts with the largest alone.
            lambda_=max(self.lambda_) if isinstance(self.lambda_, tuple) else self.lambda_,
            n_lambdas=self.nlambda,
            alpha=self.alpha,
            penalty_factor=self.penalty_factor,
            standardize=self.standardize,
            intercept=self.intercept,
        )

    def _family(self, n_classes: int) -> str:
        fitting = {0: ("gaussian",), 2: ("binomial", "multinomial")}.get(
            n_classes, ("multinomial",)
        )
        if self.family not in (None, *fitting):
            outcome = f"an outcome of {n_classes} classes" if n_classes else "a numeric outcome"
            raise RtemisUnsupportedError(
                f"`family` must be {fitting[0]!r} for {outcome}; got {self.family!r}. Leave it "
                "unset, and make the outcome a factor if it holds classes."
            )
        return self.family or fitting[0]

    def _penalty_factor(self, task: Task) -> tuple[float, ...]:
        width = Design.of(task.features, drop_unused=False).width
        factors: tuple[float, ...] | None = self.penalty_factor
        if factors is None:
            return (1.0,) * width
        if len(factors) != width:
            raise RtemisLengthError(
                f"`penalty_factor` must have one value for each of the {width} columns of the "
                f"model matrix, where a factor of k levels takes k - 1; got {len(factors)}."
            )
        if not any(factors):
            raise InputValueError(
                "`penalty_factor` must have a value above 0. For no penalty, set `lambda_=0`."
            )
        return factors


def setup_GLMNET(
    alpha: float | TuneOver = 1,
    family: str | None = None,
    which_lambda_cv: str = "lambda.1se",
    nlambda: int = 100,
    lambda_: float | Sequence[float] | None = None,
    penalty_factor: Sequence[float] | None = None,
    standardize: bool = True,
    intercept: bool = True,
    ifw: bool | TuneOver = True,
) -> GLMNETHyperparameters:
    """Choose the elastic net: linear, logistic or multinomial regression with a penalty.

    Mirrors ``rtemis::setup_GLMNET``.

    Parameters
    ----------
    alpha
        The lasso's share of the penalty: 1 is the lasso, and 0 is ridge.
    family
        "gaussian", "binomial" or "multinomial". By default it follows from the outcome.
    which_lambda_cv
        What each tuning fold proposes: "lambda.min", the lambda of least cross-validated loss, or
        "lambda.1se", the largest within one standard error of that loss.
    nlambda
        The most lambdas that tuning tries.
    lambda_
        The strength of the penalty, R's ``lambda``. By default each tuning fold cross-validates a
        path of lambdas, and the model is fitted at the mean of their proposals. Of several values
        a regression uses the largest, as in R.
    penalty_factor
        The relative penalty on each column of the model matrix, in which a factor of k levels has
        k - 1 columns. 0 leaves a column unpenalised, and infinity leaves it out.
    standardize
        Penalise the coefficients that the predictors would have at unit variance.
    intercept
        Fit an intercept.
    ifw
        Weigh each case by the inverse frequency of its class. Switch it off to pass `train` your
        own ``weights`` for a classifier.

    Examples
    --------
    >>> setup_GLMNET().needs_tuning
    True
    >>> setup_GLMNET(alpha=0.5, lambda_=0.1)["lambda"]
    0.1
    """
    settings = GLMNETHyperparameters.from_arguments(
        {**locals(), "lambda.min": None, "lambda.1se": None}
    )
    if settings.family not in (None, *_PORTED_FAMILIES):
        raise RtemisUnsupportedError(
            f"`family` {settings.family!r} is not ported. Pass a scikit-learn estimator, such as "
            "`PoissonRegressor`, as `hyperparameters`."
        )
    if settings.lambda_ == ():
        raise RtemisLengthError("`lambda_` must have a value; got none. Pass None to tune it.")
    if settings.lambda_ is not None and len(settings.lambda_) == 1:
        return settings.updated({"lambda_": settings.lambda_[0]})
    return settings
