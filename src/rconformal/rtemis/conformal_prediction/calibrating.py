"""Check a model, its config and its calibration rows in R's order, and build the predictor."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rconformal._errors import InputValueError, RtemisNullInput, UnsupportedInputError
from rconformal.rtemis.conformal_prediction.checks import (
    finite,
    require_enough,
    require_outcomes,
    resolved_score,
)
from rconformal.rtemis.conformal_prediction.configs import (
    ConformalConfig,
    CQRConfig,
    CVPlusConfig,
    SplitConformalConfig,
    setup_CVPlus,
    setup_SplitConformal,
)
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor
from rconformal.rtemis.conformal_prediction.regions import Method
from rconformal.rtemis.conformal_prediction.reuse import (
    require_unseen,
    require_unseen_by_calibrator,
)
from rconformal.rtemis.conformal_prediction.scoring import scored
from rconformal.rtemis.conformal_prediction.split import (
    CQRPredictor,
    SplitIntervalPredictor,
    SplitSetPredictor,
    quantile_band,
    require_quantiles,
)
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.models.calibrated import CalibratedClassificationRes
from rconformal.rtemis.models.resampled import SupervisedRes
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import Supervised
from rconformal.rtemis.options import require_config
from rconformal.rtemis.printing import note

_GIVEN = "`calibration`"
_STORED = "the stored test split"


def prepare(
    model: Supervised | SupervisedRes,
    calibration: object,
    config: ConformalConfig | None,
    verbosity: int,
) -> Callable[[], ConformalPredictor]:
    """Make the checks that R makes before it looks at the columns of ``newdata``.

    The function that comes back makes the rest, and calibrates.
    """
    require_config("config", config, ConformalConfig, "setup_SplitConformal()")
    if isinstance(model, SupervisedRes):
        predictor = _from_folds(model, calibration, config or setup_CVPlus(), verbosity)
        return lambda: predictor
    config = config or setup_SplitConformal()
    if isinstance(config, CQRConfig):
        predictor = _from_quantiles(model, calibration, config, verbosity)
        return lambda: predictor
    if not isinstance(config, SplitConformalConfig):
        raise UnsupportedInputError(
            "CV+ needs a model for each fold. Train with `outer_resampling_config=setup_KFold()`, "
            "or use `setup_SplitConformal()` on this single model."
        )
    if calibration is None and "test" not in model.samples:
        raise RtemisNullInput(
            "There is nothing to calibrate on. Pass `calibration`, rows with the outcome that the "
            "model has not seen, or train with `dat_test`."
        )
    data = None
    if calibration is None:
        require_unseen_by_calibrator(model, model.samples["test"], _STORED)
    else:
        data = model.inputs.read_with_outcome(calibration, "calibration")
    resolved_score(config.score, model)
    return partial(_from_split, model, data, config, verbosity)


def _from_split(
    model: Supervised, data: Dataset | None, config: SplitConformalConfig, verbosity: int
) -> ConformalPredictor:
    if data is None:
        subject, raw = _STORED, model.samples["test"]
        finite(raw.predicted, subject)
    else:
        subject, data = _GIVEN, _coded(data, model, config)
        predicted = finite(model.fit.predict(data.features), subject, data.features)
        raw = Sample(data.outcome, predicted)
        require_unseen_by_calibrator(model, raw, subject)
    _require_usable(raw if data is None else data, model, config, subject, verbosity)
    sample = Sample(raw.outcome, model.calibrated(raw.predicted))
    score = resolved_score(config.score, model)
    scores, draws = scored(sample, score, config.seed)
    return (SplitSetPredictor if model.classes else SplitIntervalPredictor)(
        model=model,
        config=config,
        method="Split",
        score=score,
        calibration=sample,
        scores=scores,
        calibration_fingerprint=None if data is None else DataFingerprint.of(data),
        draws=draws,
    )


def _from_quantiles(
    model: Supervised, calibration: object, config: CQRConfig, verbosity: int
) -> ConformalPredictor:
    if model.classes:
        raise UnsupportedInputError(
            "CQR is for regression, and this is a classifier. Use `setup_SplitConformal()`."
        )
    if calibration is None:
        raise RtemisNullInput(
            "CQR needs `calibration`: it asks the model for quantiles at those rows, and a model "
            "does not keep the predictors of its test split."
        )
    data = model.inputs.read_with_outcome(calibration, "calibration")
    require_quantiles(model)
    data = _coded(data, model, config)
    band = quantile_band(model, data.features, config.alpha, _GIVEN)
    _require_usable(data, model, config, _GIVEN, verbosity)
    return CQRPredictor(
        model=model,
        config=config,
        method="CQR",
        score="absolute",
        calibration=Sample(data.outcome, band),
        scores=np.maximum(band[:, 0] - data.outcome, data.outcome - band[:, 1]),
        calibration_fingerprint=DataFingerprint.of(data),
    )


def _coded(data: Dataset, model: Supervised, config: ConformalConfig) -> Dataset:
    if len(data) == 0:
        require_enough(0, config.alpha)
    return data.coded_as(model.outcome_column, "calibration")


def _require_usable(
    rows: Dataset | Sample, model: Supervised, config: ConformalConfig, subject: str, verbosity: int
) -> None:
    require_outcomes(rows.outcome, model, subject)
    require_enough(len(rows), config.alpha)
    require_unseen(model, rows, subject)
    note(f"Calibrating on the {len(rows)} cases of {subject}...", verbosity)


def _from_folds(
    model: SupervisedRes, calibration: object, config: ConformalConfig, verbosity: int
) -> ConformalPredictor:
    from rconformal.rtemis.conformal_prediction.folds import (
        CrossConformalPredictor,
        CVPlusPredictor,
    )

    if not isinstance(config, CVPlusConfig):
        raise UnsupportedInputError(
            f"A {type(config).__name__} is for a single model, and this one is resampled. Use "
            "`setup_CVPlus()`, or pass one of its `models`."
        )
    if calibration is not None:
        raise InputValueError(
            "A resampled model calibrates on its own held-out rows: leave out `calibration`, or "
            "pass a single model."
        )
    _require_partition(model)
    require_enough(model.outer_resampler.n_rows, config.alpha)
    score = resolved_score(config.score, model)
    tests = [fold.samples["test"] for fold in model.models.values()]
    sample = Sample(
        np.concatenate([test.outcome for test in tests]),
        finite(np.concatenate([test.predicted for test in tests]), "the folds' test splits"),
    )
    note(f"Calibrating on the {len(sample)} held-out cases of {len(tests)} folds...", verbosity)
    scores, draws = scored(sample, score, config.seed)
    method: Method = "JackknifePlus" if model.outer_resampler.type == "LOOCV" else "CVPlus"
    return (CrossConformalPredictor if model.classes else CVPlusPredictor)(
        model=model,
        config=config,
        method="CrossConformal" if model.classes else method,
        score=score,
        calibration=sample,
        scores=scores,
        calibration_fingerprint=model.data_fingerprint,
        draws=draws,
    )


def _require_partition(model: SupervisedRes) -> None:
    resampler = model.outer_resampler
    if isinstance(model, CalibratedClassificationRes):
        raise InputValueError(
            "The probability calibrators were fitted on the held-out rows that cross-conformal "
            "would calibrate on. Pass the model from before `calibrate`."
        )
    if len(resampler) < 2 or not resampler.is_partition or not resampler.held_out_counts.all():
        raise InputValueError(
            "CV+ needs two or more folds that hold every row out exactly once, unlike "
            f"{resampler.description}. Train with `setup_KFold()` or `setup_LOOCV()`."
        )
    if failed := [name for name in resampler.names if name not in model.models]:
        raise InputValueError(
            f"CV+ needs every fold's model, and {len(failed)} failed to train, first {failed[0]}. "
            'Train with `setup_SerialExecution(on_error="stop")` to see why.'
        )
