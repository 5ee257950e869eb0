"""`calibrate`: fit a second model to a binary classifier's probabilities."""

from collections.abc import Callable
from dataclasses import fields
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal._errors import (
    InputValueError,
    RtemisDimError,
    RtemisLengthError,
    RtemisNaInput,
    RtemisRangeError,
    RtemisTypeError,
)
from rconformal._learners.table import Table
from rconformal.r.values import as_factor, as_number_matrix, as_numbers
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.reading import read_column
from rconformal.rtemis.execution.configs import ExecutionConfig, setup_SerialExecution
from rconformal.rtemis.hyperparameters.base import Hyperparameters
from rconformal.rtemis.hyperparameters.isotonic import setup_Isotonic
from rconformal.rtemis.models.calibrated import (
    PROBABILITY,
    CalibratedClassification,
    CalibratedClassificationRes,
)
from rconformal.rtemis.models.resampled import ClassificationRes
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import Classification
from rconformal.rtemis.options import require_config
from rconformal.rtemis.printing import note
from rconformal.rtemis.resampling.configs import ResamplerConfig, setup_KFold
from rconformal.rtemis.training.entry import train

_FIVE_FOLDS = setup_KFold(5)


def calibrate(x: Any, *args: Any, **kwargs: Any) -> Any:
    """Calibrate the probabilities of a binary classifier. Mirrors ``rtemis::calibrate``.

    For a single model::

        calibrate(x, predicted_probabilities, true_labels, hyperparameters=None,
                  execution_config=None, verbosity=1)

    For a resampled one, whose folds each calibrate on their own test rows::

        calibrate(x, hyperparameters=None, resampler_config=setup_KFold(5),
                  execution_config=None, train_verbosity=0, verbosity=1)

    Parameters
    ----------
    x
        A classifier from `train`.
    *args, **kwargs
        ``predicted_probabilities`` are n probabilities of the positive class, as `predict` gives
        them, and ``true_labels`` a factor of the n outcomes. ``hyperparameters`` is from
        `setup_Isotonic`, the default, or `setup_GLM`. ``resampler_config`` cuts each fold's test
        rows for its calibrators.

    Returns
    -------
    CalibratedClassification or CalibratedClassificationRes
        The latter for a resampled model.

    Examples
    --------
    >>> from rconformal.rtemis import setup_GLM
    >>> dat = pd.DataFrame({"x": range(6), "y": pd.Categorical(list("aababb"))})
    >>> model = train(dat, hyperparameters=setup_GLM(), verbosity=0)
    >>> probabilities, labels = [0.1, 0.3, 0.6, 0.9], pd.Categorical(list("abab"))
    >>> calibrated = calibrate(model, probabilities, labels, verbosity=0)
    >>> calibrated.predict(pd.DataFrame({"x": [0, 2, 5]}))["b"].tolist()
    [0.125, 0.5, 0.875]
    """
    if not isinstance(x, Classification | ClassificationRes):
        raise RtemisTypeError(f"`x` must be a classifier from `train`; got {type(x).__name__}.")
    if len(x.classes) != 2:
        raise RtemisDimError(
            f"`calibrate` takes two classes, and the model has {len(x.classes)}. For more, use "
            "`rconformal.vennabers.venn_abers`."
        )
    if isinstance(x, CalibratedClassification | CalibratedClassificationRes):
        raise InputValueError("`x` is calibrated already. Pass the model from before `calibrate`.")
    method: Callable[..., Any] = _single if isinstance(x, Classification) else _resampled
    try:
        signature(method).bind(x, *args, **kwargs)
    except TypeError as error:
        names = ", ".join(signature(method).parameters)
        raise RtemisTypeError(
            f"For a {type(x).__name__}, the call is `calibrate({names})`: {error}."
        ) from None
    return method(x, *args, **kwargs)


def _single(
    x: Classification,
    predicted_probabilities: Any,
    true_labels: Any,
    hyperparameters: Hyperparameters | None = None,
    execution_config: ExecutionConfig | None = None,
    verbosity: int = 1,
) -> CalibratedClassification:
    settings = _settings(hyperparameters, execution_config)
    rows = _calibration_rows(x, predicted_probabilities, true_labels)
    test = _frame(x, x.samples["test"]) if "test" in x.samples else None
    model = train(_frame(x, rows), dat_test=test, **settings, verbosity=verbosity)
    return CalibratedClassification(**_fields(x), calibration_model=model, calibration_rows=rows)


def _resampled(
    x: ClassificationRes,
    hyperparameters: Hyperparameters | None = None,
    resampler_config: ResamplerConfig = _FIVE_FOLDS,
    execution_config: ExecutionConfig | None = None,
    train_verbosity: int = 0,
    verbosity: int = 1,
) -> CalibratedClassificationRes:
    settings = _settings(hyperparameters, execution_config)
    if not isinstance(resampler_config, ResamplerConfig):
        raise RtemisTypeError(
            "`resampler_config` must be, for example, `setup_KFold(5)`; got "
            f"{type(resampler_config).__name__}."
        )
    if settings["hyperparameters"]["ifw"] is True:
        raise InputValueError("A calibrator must see the classes' true shares: set `ifw=False`.")
    note(f"Calibrating the {len(x.models)} folds of {x.algorithm}...", verbosity)
    settings |= {"outer_resampling_config": resampler_config, "verbosity": train_verbosity}
    models = {
        name: train(_frame(x, fold.samples["test"]), **settings) for name, fold in x.models.items()
    }
    return CalibratedClassificationRes(**_fields(x), calibration_models=models)


def _settings(hyperparameters: object, execution_config: object) -> dict[str, Any]:
    require_config("hyperparameters", hyperparameters, Hyperparameters, "setup_Isotonic()")
    return {
        "hyperparameters": hyperparameters or setup_Isotonic(),
        "execution_config": execution_config or setup_SerialExecution(),
    }


def _calibration_rows(x: Classification, probabilities: Any, labels: Any) -> Sample:
    predicted = _probabilities(probabilities, x.classes)
    if as_factor(labels) is None:
        raise RtemisTypeError(
            f"`true_labels` must be a factor; got a plain {type(labels).__name__}. Convert it with "
            '`r.factor` or `astype("category")`.'
        )
    column, codes = read_column("true_labels", labels)
    if len(codes) != len(predicted):
        raise RtemisLengthError(
            f"`predicted_probabilities` has {len(predicted)} values, and `true_labels` has "
            f"{len(codes)}. Give one label for each probability."
        )
    # By label: R would take the second of these levels for the positive class, whatever it is.
    data = Dataset(Table(predicted[:, np.newaxis], (PROBABILITY,)), column, codes)
    return Sample(data.coded_as(x.outcome_column, "true_labels").outcome, predicted)


def _probabilities(value: Any, classes: tuple[str, ...]) -> FloatArray:
    table = as_number_matrix(value)
    values = as_numbers(value) if table is None or table.shape[1] != 1 else table[:, 0]
    if values is None:
        raise RtemisTypeError(
            f"`predicted_probabilities` must be one column of numbers, those of {classes[1]!r}, as "
            f"`predict` gives them; got {type(value).__name__}{getattr(value, 'shape', '')}."
        )
    if isinstance(value, pd.DataFrame) and list(value.columns) == [classes[0]]:
        raise InputValueError(
            f"`predicted_probabilities` is named {classes[0]!r}, but the positive class is "
            f"{classes[1]!r}."
        )
    if (missing := np.isnan(values)).any():
        raise RtemisNaInput(
            f"`predicted_probabilities` is missing in {missing.sum()} rows, first at position "
            f"{missing.argmax()}. Drop those rows."
        )
    if (outside := values[(values < 0) | (values > 1)]).size:
        raise RtemisRangeError(
            f"`predicted_probabilities` must lie between 0 and 1; got {outside[0]}. Pass what "
            "`predict` gives, not log-odds or percentages."
        )
    return values.copy()


def _frame(x: Classification | ClassificationRes, rows: Sample) -> pd.DataFrame:
    labels = rows.observed(x.outcome_column)
    return pd.DataFrame({PROBABILITY.name: rows.predicted, "true_labels": labels})


def _fields(x: Classification | ClassificationRes) -> dict[str, Any]:
    return {field.name: getattr(x, field.name) for field in fields(x)}
