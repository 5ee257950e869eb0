"""From calibration outcomes and predictions to scores."""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal.r.stream import Stream
from rconformal.rtemis.conformal_prediction.configs import Score
from rconformal.rtemis.conformal_prediction.predictor import Draws
from rconformal.rtemis.models.sample import Sample


def all_classes(predicted: FloatArray) -> FloatArray:
    """Return n x K probabilities. Of two classes the first gets ``1 - p``, as in R, to the bit."""
    if predicted.ndim == 2:
        return predicted
    both = np.empty((len(predicted), 2))
    both[:, 0], both[:, 1] = 1 - predicted, predicted
    return both


def scored(sample: Sample, score: Score, seed: int) -> tuple[FloatArray, Draws | None]:
    """Score the calibration rows. For APS, also return the stream, which the new rows continue."""
    if score == "absolute":
        return np.abs(sample.outcome - sample.predicted), None
    from rconformal._core.conformal.set_scores import true_label_scores

    uniforms = draws = None
    if score == "APS":
        stream = Stream.seeded(seed)
        uniforms = stream.uniforms(len(sample))
        draws = Draws(stream, stream.copy())
    labels = sample.outcome.astype(np.int64)
    return true_label_scores(all_classes(sample.predicted), labels, uniforms), draws
