"""Refuse calibration rows that the model has already learned from.

R accepts them and still prints its guarantee, which then does not hold.
"""

from functools import partial

import numpy as np

from rconformal._arrays import IntArray
from rconformal._errors import InputValueError
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.models.calibrated import CalibratedClassification
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import Supervised

# Among data with many repeated rows, fresh rows equal training rows by chance.
_LEAST_DISTINCT = 0.9
_PROBED = 256
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def require_unseen(model: Supervised, rows: Dataset | Sample, subject: str) -> None:
    """Refuse the training rows, among given rows or a stored sample."""
    if "training" in model.samples and (shared := _shared_rows(rows, model)):
        raise InputValueError(
            f"{shared} of the {len(rows)} rows of {subject} are training rows, so the regions "
            "would be too small. Calibrate on rows that the model has not seen. `dat.iloc[-idx]` "
            "does not drop rows as R's `dat[-idx, ]` does: use `Resampler.split` or `dat.drop`."
        )


def require_unseen_by_calibrator(model: Supervised, raw: Sample, subject: str) -> None:
    """Refuse the rows that `calibrate` was given. ``raw`` has the learner's own predictions."""
    if isinstance(model, CalibratedClassification) and model.was_calibrated_on(raw):
        raise InputValueError(
            f"The probability calibrator was fitted on {subject}, so the sets would be too small. "
            "Pass a `calibration` that neither the model nor its calibrator has seen."
        )


def _shared_rows(rows: Dataset | Sample, model: Supervised) -> int:
    """Count the rows that are training rows, if they are too many to be so by chance."""
    training = model.samples["training"]
    unhashed = isinstance(rows, Sample) and rows.row_hashes is None
    seen = None if unhashed else training.sorted_hashes
    by_answers = seen is None
    hashed = partial(_answer_hashes, model) if by_answers else _row_hashes
    if seen is None:
        seen = np.sort(hashed(training))
    if len(rows) > _PROBED:
        # A probe, spread with no period that the data could share, clears most calls cheaply.
        spread = (np.arange(_PROBED) * _GOLDEN_RATIO % 1 * len(rows)).astype(np.int64)
        if _count_among(hashed(rows.take(spread)), seen) < _PROBED / 4:
            return 0
    hashes = hashed(rows)
    shared = _count_among(hashes, seen)
    if 2 * shared <= len(hashes):
        return 0
    distinct = 1 + np.count_nonzero(seen[1:] != seen[:-1])
    # Fresh rows can have the training rows' few answers, but hardly in the same order.
    same = np.array_equal(*((hashes, hashed(training)) if by_answers else (np.sort(hashes), seen)))
    return shared if same or distinct > _LEAST_DISTINCT * len(seen) else 0


def _row_hashes(rows: Dataset | Sample) -> IntArray:
    hashes = rows.row_hashes() if isinstance(rows, Dataset) else rows.row_hashes
    assert hashes is not None
    return hashes


def _answer_hashes(model: Supervised, rows: Dataset | Sample) -> IntArray:
    """Hash outcomes with predictions, which stand in for predictors that R's file does not keep."""
    from rconformal._core.row_hashes import row_hashes

    predicted = model.fit.predict(rows.features) if isinstance(rows, Dataset) else rows.predicted
    # Single precision hides the last digits, in which R's stored predictions differ from ours.
    mantissas, exponents = np.frexp(predicted.reshape(len(rows), -1))
    return row_hashes(np.ldexp(mantissas.astype(np.float32), exponents, dtype=float), rows.outcome)


def _count_among(hashes: IntArray, seen: IntArray) -> int:
    return int(np.count_nonzero(seen.take(seen.searchsorted(hashes), mode="clip") == hashes))
