"""Refuse calibration rows that the model has already learned from.

R accepts them and still prints its guarantee, which then does not hold.
"""

import numpy as np

from rconformal._arrays import IntArray
from rconformal._errors import InputValueError
from rconformal.rtemis.models.calibrated import CalibratedClassification
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import Supervised

# Among data with many repeated rows, fresh rows equal training rows by chance.
_LEAST_DISTINCT = 0.9
_PROBED = 256
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def require_unseen(model: Supervised, raw: Sample, subject: str) -> None:
    """Refuse the training rows. ``raw`` has the learner's own point predictions."""
    if "training" in model.samples and (shared := _shared_rows(raw, model.samples["training"])):
        raise InputValueError(
            f"{shared} of the {len(raw)} rows of {subject} are training rows, so the regions would "
            "be too small. Calibrate on rows that the model has not seen. `dat.iloc[-idx]` does "
            "not drop rows as R's `dat[-idx, ]` does: use `Resampler.split` or `dat.drop`."
        )


def require_unseen_by_calibrator(model: Supervised, raw: Sample, subject: str) -> None:
    """Refuse the rows that `calibrate` was given. ``raw`` has the learner's own predictions."""
    if isinstance(model, CalibratedClassification) and model.was_calibrated_on(raw):
        raise InputValueError(
            f"The probability calibrator was fitted on {subject}, so the sets would be too small. "
            "Pass a `calibration` that neither the model nor its calibrator has seen."
        )


def _shared_rows(sample: Sample, training: Sample) -> int:
    """Count the rows that are training rows, if they are too many to be so by chance."""
    hashes, seen = sample.row_hashes, training.sorted_hashes
    by_answers = hashes is None or seen is None
    if hashes is None or seen is None:
        hashes, in_order = _answer_hashes(sample), _answer_hashes(training)
        if np.array_equal(hashes, in_order):
            return len(hashes)
        seen = np.sort(in_order)
    # A probe, spread with no period that the data could share, clears most calls cheaply.
    spread = (np.arange(_PROBED) * _GOLDEN_RATIO % 1 * len(hashes)).astype(np.intp)
    if len(hashes) > _PROBED and _count_among(hashes[spread], seen) < _PROBED / 4:
        return 0
    shared = _count_among(hashes, seen)
    if 2 * shared <= len(hashes):
        return 0
    distinct = 1 + np.count_nonzero(seen[1:] != seen[:-1])
    same = not by_answers and np.array_equal(np.sort(hashes), seen)
    return shared if same or distinct > _LEAST_DISTINCT * len(seen) else 0


def _answer_hashes(sample: Sample) -> IntArray:
    """Hash outcomes with predictions, which stand in for predictors that R's file does not keep."""
    from rconformal._core.row_hashes import row_hashes

    # Single precision hides the last digits, in which R's stored predictions differ from ours.
    mantissas, exponents = np.frexp(sample.predicted.reshape(len(sample), -1))
    return row_hashes(
        np.ldexp(mantissas.astype(np.float32), exponents, dtype=float), sample.outcome
    )


def _count_among(hashes: IntArray, seen: IntArray) -> int:
    return int(np.count_nonzero(seen.take(seen.searchsorted(hashes), mode="clip") == hashes))
