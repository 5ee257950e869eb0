"""Small functions for cases, where one line would not do. session.R has twins of the first two."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from sklearn.isotonic import IsotonicRegression

import rconformal
from rconformal._arrays import FloatArray


def bounds(x: Any) -> FloatArray:
    """Return the lower bounds above the upper ones."""
    return np.stack([x.lower, x.upper])


def members(region: Any) -> FloatArray:
    """Return which rows' sets hold each class, with a row for each class."""
    return region.mask.T


def coverage_and_size(mask: Any, codes: Any) -> list[float]:
    """Return the share of sets that hold the truth, and the share of classes in a set."""
    return [mask[np.arange(len(codes)), codes].mean(), mask.mean()]


def drawn(table: object) -> object:
    """Render the figure that a plot function has just made, and close it."""
    plt.gcf().canvas.draw()
    plt.close("all")
    return table


def saved(x: object, path: Path) -> Path:
    """Save an object, and return where."""
    rconformal.save(x, path)
    return path


def fitted(model: Any, *data: object) -> Any:
    """Fit a model whose ``fit`` need not return it."""
    model.fit(*data)
    return model


def crepes_intervals(wrapper: Any, x_cal: object, y_cal: object, x_new: object) -> FloatArray:
    """Calibrate a crepes wrapper and predict 90% intervals."""
    wrapper.calibrate(x_cal, y_cal)
    return wrapper.predict_int(x_new, confidence=0.9)


def isotonic_refits(p: FloatArray, replicates: int) -> list[IsotonicRegression]:
    """Refit to resampled probabilities whose events are drawn as if they were calibrated."""
    random = np.random.default_rng(0)
    resamples = (random.choice(p, len(p)) for _ in range(replicates))
    return [IsotonicRegression().fit(each, random.random(len(p)) < each) for each in resamples]


def band_of(refits: list[IsotonicRegression], p: FloatArray) -> FloatArray:
    """Return the refits' pointwise 90% band, at each distinct probability."""
    return np.nanquantile([each.predict(np.unique(p)) for each in refits], [0.05, 0.95], axis=0)
