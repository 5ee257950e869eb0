"""`train`: check the arguments in R's order, then hand over to a `Plan`."""

from dataclasses import replace
from typing import Any, overload

import pandas as pd

from rconformal._errors import InputValueError, RtemisOutcomeError, UnsupportedInputError
from rconformal._learners.estimator import is_estimator
from rconformal.r.stream import global_stream
from rconformal.r.values import label_texts
from rconformal.rtemis.columns import set_positive_class, with_outcome
from rconformal.rtemis.execution.configs import ExecutionConfig, setup_FutureExecution
from rconformal.rtemis.hyperparameters.base import Hyperparameters
from rconformal.rtemis.hyperparameters.estimator import EstimatorHyperparameters
from rconformal.rtemis.hyperparameters.ranger import setup_Ranger
from rconformal.rtemis.models.any_task import AnySupervised, AnySupervisedRes
from rconformal.rtemis.models.resampled import SupervisedRes
from rconformal.rtemis.models.single import Supervised
from rconformal.rtemis.options import NotPorted, Text, Verbosity, checked, require_config
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.printing import note
from rconformal.rtemis.resampling.configs import ResamplerConfig
from rconformal.rtemis.resampling.resampler import draw_resamples
from rconformal.rtemis.training.arguments import (
    outcome_labels,
    read_held_out,
    read_training,
    read_weights,
    with_factor_outcome,
)
from rconformal.rtemis.training.fitting import Recipe
from rconformal.rtemis.training.plan import Plan
from rconformal.rtemis.tuning.config import GridSearchConfig, setup_GridSearch

_RULES = {
    "decomposition_config": NotPorted(),
    "outdir": NotPorted(),
    "preflight": NotPorted(False),
    "question": Text(nullable=True),
    "verbosity": Verbosity(),
}
_CONFIGS = {
    "preprocessor_config": (SupervisedPreprocessorConfig, "setup_SupervisedPreprocessor()"),
    "tuner_config": (GridSearchConfig, "setup_GridSearch()"),
    "outer_resampling_config": (ResamplerConfig, "setup_KFold()"),
    "execution_config": (ExecutionConfig, "setup_SerialExecution()"),
}


@overload
def train(
    x: pd.DataFrame,
    dat_validation: pd.DataFrame | None = ...,
    dat_test: pd.DataFrame | None = ...,
    weights: Any = ...,
    preprocessor_config: SupervisedPreprocessorConfig | None = ...,
    decomposition_config: None = ...,
    hyperparameters: Any = ...,
    tuner_config: GridSearchConfig | None = ...,
    outer_resampling_config: None = ...,
    execution_config: ExecutionConfig | None = ...,
    question: str | None = ...,
    outdir: None = ...,
    preflight: bool = ...,
    verbosity: int = ...,
    *,
    positive_class: Any = ...,
) -> AnySupervised: ...
@overload
def train(
    x: pd.DataFrame,
    dat_validation: pd.DataFrame | None = ...,
    dat_test: pd.DataFrame | None = ...,
    weights: Any = ...,
    preprocessor_config: SupervisedPreprocessorConfig | None = ...,
    decomposition_config: None = ...,
    hyperparameters: Any = ...,
    tuner_config: GridSearchConfig | None = ...,
    outer_resampling_config: ResamplerConfig = ...,
    execution_config: ExecutionConfig | None = ...,
    question: str | None = ...,
    outdir: None = ...,
    preflight: bool = ...,
    verbosity: int = ...,
    *,
    positive_class: Any = ...,
) -> AnySupervisedRes: ...
def train(
    x: pd.DataFrame,
    dat_validation: pd.DataFrame | None = None,
    dat_test: pd.DataFrame | None = None,
    weights: Any = None,
    preprocessor_config: SupervisedPreprocessorConfig | None = None,
    decomposition_config: None = None,
    hyperparameters: Any = None,
    tuner_config: GridSearchConfig | None = None,
    outer_resampling_config: ResamplerConfig | None = None,
    execution_config: ExecutionConfig | None = None,
    question: str | None = None,
    outdir: None = None,
    preflight: bool = False,
    verbosity: int = 1,
    *,
    positive_class: Any = None,
) -> Supervised | SupervisedRes:
    """Fit a model, once or for each outer resample. Mirrors ``rtemis::train``.

    Parameters
    ----------
    x
        n rows of predictors, which are numbers or factors, and last the outcome: a number for
        regression, a factor for classification.
    dat_validation
        Rows like those of ``x``, for a learner that stops early.
    dat_test
        Rows like those of ``x`` that the fit never sees. `conformal` calibrates on them by default.
    weights
        n case weights.
    preprocessor_config
        From `setup_SupervisedPreprocessor`. It learns from training rows only, in each fold.
    hyperparameters
        From a learner's ``setup_*`` function; `setup_Ranger` if unset. Or any scikit-learn
        estimator, which is cloned, gets the predictors untouched, and decides the task.
    tuner_config
        From `setup_GridSearch`, whose defaults apply if the settings need tuning.
    outer_resampling_config
        From a resampler's ``setup_*`` function, in place of ``dat_validation`` and ``dat_test``.
    execution_config
        From `setup_SerialExecution` or `setup_FutureExecution`. If unset, a seed is drawn for it.
    question
        A note that the model keeps.
    decomposition_config, outdir, preflight
        Not ported.
    verbosity
        0 is silent. Otherwise progress goes to stderr.
    positive_class
        Which of two levels is the positive one; the second if unset.

    Returns
    -------
    Supervised or SupervisedRes
        `Regression` or `Classification`; with outer resampling, `RegressionRes` or
        `ClassificationRes`.

    Examples
    --------
    >>> from rconformal.rtemis import setup_GLM
    >>> dat = pd.DataFrame({"dose": [0, 1, 2, 3], "response": [1.0, 3.0, 5.0, 7.0]})
    >>> model = train(dat, hyperparameters=setup_GLM(), verbosity=0)
    >>> model.predict(pd.DataFrame({"dose": [10]}))
    array([21.])
    """
    arguments = dict(locals())
    options = checked(_RULES, arguments)
    for name, (kind, example) in _CONFIGS.items():
        require_config(name, arguments[name], kind, example)
    if not is_estimator(hyperparameters):
        example = "setup_GLM()` or a scikit-learn estimator such as `Ridge()"
        require_config("hyperparameters", hyperparameters, Hyperparameters, example)
    # R draws the seed before it looks at the data, so refused data move the stream too.
    execution = execution_config or setup_FutureExecution()
    frame, learner = _frame_and_learner(with_outcome(x, "x"), hyperparameters, positive_class)
    inputs, data = read_training(
        _without_ids(frame, outer_resampling_config),
        preprocessor_config,
        foreign=isinstance(learner, EstimatorHyperparameters),
    )
    others = {
        name: read_held_out(value, f"dat_{name}", inputs, data)
        for name, value in (("validation", dat_validation), ("test", dat_test))
        if value is not None
    }
    if outer_resampling_config is not None and others:
        raise InputValueError(
            "Outer resampling makes its own test rows: leave out `dat_validation` and `dat_test`."
        )
    incomplete = frozenset(data.features.incomplete_positions() if preprocessor_config else ())
    plan = Plan(
        inputs,
        replace(data, weights=read_weights(weights, len(data))),
        Recipe(learner.given_threads(execution.n_threads), preprocessor_config, incomplete),
        tuner_config or (setup_GridSearch() if learner.needs_tuning else None),
        execution,
        options["question"],
        options["verbosity"],
    )
    task = "classification" if data.classes else "regression"
    note(f"Training {learner.algorithm} {task} on {len(data)} cases...", plan.verbosity)
    if outer_resampling_config is None:
        return plan.single(others)
    return plan.resampled(draw_resamples(outer_resampling_config, frame, global_stream()))


def _frame_and_learner(
    frame: pd.DataFrame, hyperparameters: Any, positive_class: Any
) -> tuple[pd.DataFrame, Hyperparameters]:
    """Settle the outcome's levels, which an estimator needs to know."""
    foreign = is_estimator(hyperparameters)
    if foreign:
        from sklearn.base import clone, is_classifier

        if clone(hyperparameters) is hyperparameters:
            raise UnsupportedInputError(
                f"A {type(hyperparameters).__name__} cannot be fitted anew, so its test rows might "
                "be rows that it has seen. Pass it to `conformal` itself, with `calibration`."
            )
        if is_classifier(hyperparameters):
            frame = with_factor_outcome(frame)
        elif len(outcome_labels(frame)):
            raise RtemisOutcomeError(
                f"{type(hyperparameters).__name__} is no classifier, and the outcome is a factor."
            )
    if positive_class is not None:
        frame = set_positive_class(frame, positive_class)
    if foreign:
        return frame, EstimatorHyperparameters.of(hyperparameters, outcome_labels(frame))
    return frame, setup_Ranger() if hyperparameters is None else hyperparameters


def _without_ids(frame: pd.DataFrame, config: ResamplerConfig | None) -> pd.DataFrame:
    """Withhold the column that groups the rows from the learner."""
    if config is None or config.id_column is None:
        return frame
    kept = [name != config.id_column for name in label_texts(frame.columns)]
    if not kept[-1]:
        raise InputValueError(f"`id_strat` names {config.id_column!r}, which is the outcome.")
    return with_outcome(frame.loc[:, kept], "x")
