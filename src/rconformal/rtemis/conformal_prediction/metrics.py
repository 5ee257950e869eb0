"""`conformal_metrics`: how regions did against the true outcomes."""

from typing import Any

import pandas as pd

from rconformal._errors import RtemisTypeError
from rconformal.rtemis.conformal_prediction.regions import PredictionRegion


def conformal_metrics(region: PredictionRegion, true_outcome: Any) -> pd.DataFrame:
    """Measure coverage and size. Mirrors ``rtemis::conformal_metrics``.

    Use outcomes that neither training nor calibration saw, and read coverage together with size:
    a useless model is covered too, by large regions.

    Parameters
    ----------
    region
        From `conformal`, for m rows.
    true_outcome
        m numbers or labels, by position. If one is missing, so is the coverage.

    Returns
    -------
    DataFrame
        One row: ``coverage, mean_width, median_width, n`` for intervals, and ``coverage,
        mean_set_size, singleton_rate, empty_rate, n`` for sets.

    Examples
    --------
    >>> from rconformal.rtemis import conformal, setup_GLM, train
    >>> line = pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 1.0, 2.0]})
    >>> model = train(line, hyperparameters=setup_GLM(), verbosity=0)
    >>> calibration = pd.DataFrame({"x": 0, "y": range(1, 10)})
    >>> region = conformal(model, pd.DataFrame({"x": [0, 0]}), calibration, verbosity=0)
    >>> conformal_metrics(region, [5, 50])
       coverage  mean_width  median_width  n
    0       0.5        18.0          18.0  2
    """
    if not isinstance(region, PredictionRegion):
        raise RtemisTypeError(
            f"`region` must be what `conformal` returns; got {type(region).__name__}."
        )
    coverage = region.covers(true_outcome).mean()
    return pd.DataFrame([{"coverage": coverage, **region.sizes(), "n": len(region)}])
