"""What an object from a file must satisfy, beyond its fields' types and its constructor's checks.

`train` and its kin build objects whose parts agree, so these rules cost them nothing. Kernels
index without bounds checks, and rely on that agreement.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar, get_type_hints

import numpy as np

from rconformal._learners.cart.tree import Tree
from rconformal._learners.glmnet.model import FittedGLMNET
from rconformal._learners.isotonic import FittedIsotonic
from rconformal._learners.lightgbm import LightGBMFit
from rconformal._learners.lightgbm_text import checked_shape
from rconformal._learners.linear.design import Design
from rconformal._learners.linear.glm import FittedGLM
from rconformal._learners.ranger.forest import Forest
from rconformal._storage.schema import is_plain
from rconformal.rtemis.conformal_prediction.configs import ConformalConfig
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor
from rconformal.rtemis.conformal_prediction.regions import PredictionInterval, PredictionSet
from rconformal.rtemis.conformal_prediction.split import CQRPredictor
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.importing.inputs import RecoveredInputs
from rconformal.rtemis.models.base import Model
from rconformal.rtemis.models.calibrated import (
    CalibratedClassification,
    CalibratedClassificationRes,
)
from rconformal.rtemis.models.resampled import FOLD_SAMPLES, SupervisedRes
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import Supervised
from rconformal.rtemis.options import NotPorted
from rconformal.rtemis.preprocessing.preprocessor import Preprocessor
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.tuning.result import Tuner
from rconformal.vennabers.binary import CrossVennAbers, VennAbers
from rconformal.vennabers.calibrator import Calibrator
from rconformal.vennabers.multiclass import MulticlassVennAbers
from rconformal.vennabers.regression import CrossVennAbersRegression, VennAbersRegression

_Rule = TypeVar("_Rule", bound=Callable[[Any], None])
_RULES: dict[type, Callable[[Any], None]] = {}


def check(value: Any) -> None:
    """Apply the rule of each of the value's classes, from the most general on."""
    for rule in _rules_of(value.__class__):
        rule(value)


@cache
def _rules_of(cls: type) -> list[Callable[[Any], None]]:
    return [_RULES[base] for base in reversed(cls.__mro__) if base in _RULES]


def _rule(function: _Rule) -> _Rule:
    """Make a function the rule of the class that it takes."""
    _RULES[next(iter(get_type_hints(function).values()))] = function
    return function


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} do not fit together.")


def _within(positions: Iterable[float | None], stop: int) -> bool:
    return all(0 <= position < stop for position in positions if position is not None)


@_rule
def _candidates(tune: TuneOver) -> None:
    _require(tune.candidates and is_plain(tune.candidates), "The candidates")


@_rule
def _settings(settings: Hyperparameters) -> None:
    # They can be handed to `train` again, which trusts what `setup_*` has checked.
    for name, rule in settings.rules.items():
        value = settings.values[name]
        for each in value.candidates if isinstance(value, TuneOver) else (value,):
            if each is not None and not isinstance(rule, NotPorted):
                rule(name, each)


@_rule
def _tuner(tuner: Tuner) -> None:
    tables = (tuner.grid, tuner.training_scores, tuner.validation_scores)
    sizes = {len(column) for table in tables for column in table.values()}
    _require(len(sizes) == 1 and _within([tuner.best], *sizes), "The grid and its scores")


@_rule
def _resampler(resampler: Resampler) -> None:
    rows, offsets = resampler.rows, resampler.offsets
    _require(
        rows.ndim == offsets.ndim == 1
        and (offsets[0], offsets[-1]) == (0, rows.size)
        and (offsets[:-1] <= offsets[1:]).all()
        and ((rows >= 0) & (rows < resampler.n_rows)).all()
        and len(resampler.names) == len(resampler),
        "The resamples and their rows",
    )


@_rule
def _preprocessor(preprocessor: Preprocessor) -> None:
    for treatment in preprocessor.treatments:
        n_levels = len(treatment.column.levels)
        _require(
            _within([treatment.missing_level], n_levels + preprocessor.config.one_hot)
            and _within([treatment.imputed if treatment.column.is_factor else None], n_levels)
            and len(treatment.originals or ()) <= n_levels,
            "The levels and their codes",
        )


@_rule
def _design(design: Design) -> None:
    for column, kept in zip(design.columns, design.kept, strict=True):
        if kept is not None:
            distinct = 2 <= len(set(kept)) == len(kept)
            _require(distinct and _within(kept, len(column.levels)), "The levels and contrasts")


def _shape(learner: object) -> tuple[int, int]:
    """Return the number of predictors that a learner takes, and of numbers that it gives a row."""
    match learner:
        case FittedGLM(design=design, beta=beta, estimated=estimated):
            known = ((estimated >= 0) & (estimated < len(beta))).all()
            _require(beta.shape == (design.width + 1,) and known, "The coefficients and columns")
            return len(design.columns), 1
        case FittedGLMNET(design=design, family=family, a0=a0):
            several = family == "multinomial"
            _require(a0.ndim == 1 and a0.size and several == (a0.size > 1), "The intercepts")
            return len(design.columns), 1 if a0.size == 2 else a0.size
        case Tree(predictions=predictions):
            _require(predictions.shape[1:] != (1,), "The nodes and their predictions")
            return learner.n_columns, predictions[0].size
        case Forest():
            return learner.n_features, learner.leaf_values.shape[1]
        case FittedIsotonic(ends=ends):
            _require(ends.ndim == 1 and (ends[:-1] <= ends[1:]).all(), "The steps")
            return 1, 1
        case LightGBMFit():
            return checked_shape(learner.text)
    raise TypeError(f"A {type(learner).__name__} is no learner.")


@_rule
def _recovered_inputs(inputs: RecoveredInputs) -> None:
    n_levels = {column.name: len(column.levels) for column in inputs.columns}
    _require(
        all(name in n_levels for name in inputs.integers_or_labels)
        and all(0 <= n <= n_levels.get(name, -1) for name, n in inputs.unnamed_levels.items()),
        "The predictors and what is unknown of them",
    )


@_rule
def _sample(sample: Sample) -> None:
    hashes = sample.outcome if sample.row_hashes is None else sample.row_hashes
    _require(sample.outcome.shape == hashes.shape == (len(sample),), "The rows and their outcomes")


@_rule
def _model(model: Model) -> None:
    n_classes = len(model.classes)
    _require(
        len(set(model.classes)) == n_classes != 1
        and bool(n_classes) == (model.type == "Classification")
        and not model.inputs.untouched,
        "The model and its outcome",
    )


@_rule
def _single(model: Supervised) -> None:
    n_classes, preprocessor = len(model.classes), model.preprocessor
    if preprocessor is not None:
        sources = (treatment.source for treatment in preprocessor.treatments)
        _require(_within(sources, len(model.inputs.columns)), "The preprocessor and the predictors")
    row = (n_classes,) if n_classes > 2 else ()
    expected = len((preprocessor or model.inputs).columns), row[0] if row else 1
    _require(_shape(model.fit.learner) == expected, "The learner and the model's columns")
    for sample in model.samples.values():
        codes = sample.outcome
        unknown = n_classes and ((codes < 0) | (codes > n_classes - 1)).any()
        _require(sample.predicted.shape[1:] == row and not unknown, "The samples and the classes")


@_rule
def _resampled(model: SupervisedRes) -> None:
    names = set(model.outer_resampler.names)
    _require(model.models and model.models.keys() <= names, "The folds and the resamples")
    for fold in model.models.values():
        _require(
            fold.classes == model.classes
            and len(fold.inputs.columns) == len(model.inputs.columns)
            and all(name in fold.samples for name in FOLD_SAMPLES),
            "The model and its folds",
        )


def _require_calibrator(model: Model, calibrator: Model) -> None:
    binary = len(model.classes) == len(calibrator.classes) == 2
    _require(binary and len(calibrator.inputs.columns) == 1, "The model and its calibrator")


@_rule
def _calibrated(model: CalibratedClassification) -> None:
    _require_calibrator(model, model.calibration_model)


@_rule
def _calibrated_folds(model: CalibratedClassificationRes) -> None:
    _require(model.calibration_models.keys() == model.models.keys(), "The folds and calibrators")
    for calibrator in model.calibration_models.values():
        _require_calibrator(model, calibrator)


@_rule
def _conformal_config(config: ConformalConfig) -> None:
    if not 0 < config.alpha < 1:
        raise ValueError(f"`alpha` must lie between 0 and 1; got {config.alpha}.")


@_rule
def _predictor(predictor: ConformalPredictor) -> None:
    scores, makes_sets = predictor.scores, predictor.region_class is PredictionSet
    _require(
        makes_sets == bool(predictor.model.classes) == (predictor.score != "absolute")
        and (predictor.draws is not None) == (predictor.score == "APS"),
        "The model and the score",
    )
    signed = makes_sets or isinstance(predictor, CQRPredictor)
    _require(
        scores.shape == (len(predictor.calibration),)
        and (scores >= (-np.inf if signed else 0)).all(),
        "The scores and the calibration rows",
    )


@_rule
def _intervals(region: PredictionInterval) -> None:
    flat = region.predicted.ndim == region.lower.ndim == region.upper.ndim == 1
    _require(flat and len(region) and not (region.lower > region.upper).any(), "The bounds")


@_rule
def _sets(region: PredictionSet) -> None:
    shape = len(region), len(region.levels)
    _require(all(shape) and region.mask.shape == region.probabilities.shape == shape, "The sets")


@_rule
def _calibrator(calibrator: Calibrator) -> None:
    knots = calibrator.knots
    _require(np.isfinite(knots).all() and (knots[:-1] < knots[1:]).all(), "The knots")
    for name, values in vars(calibrator).items():
        if isinstance(values, np.ndarray) and name != "knots":
            whole = values.shape == (knots.size + 1,) and np.isfinite(values).all()
            _require(whole, f"The knots and `{name}`")


def _require_folds(calibrators: dict[str, Any], cls: type) -> None:
    _require({type(each) for each in calibrators.values()} == {cls}, "The folds' calibrators")


@_rule
def _cross_binary(cross: CrossVennAbers) -> None:
    _require_folds(cross.calibrators, VennAbers)


@_rule
def _cross_regression(cross: CrossVennAbersRegression) -> None:
    _require_folds(cross.calibrators, VennAbersRegression)


@_rule
def _multiclass(fit: MulticlassVennAbers) -> None:
    n_classes, folds = len(fit.levels), sorted(fit.folds)
    n_problems = n_classes * (n_classes - 1) // 2 if fit.method == "ovo" else n_classes
    _require(
        len(fit.calibrators) == n_problems
        and len(set(fit.classes)) == n_classes > 1
        and all(sorted(getattr(each, "folds", ())) == folds for each in fit.calibrators),
        "The classes, folds and calibrators",
    )
