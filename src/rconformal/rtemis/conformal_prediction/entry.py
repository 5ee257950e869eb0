"""`conformal`, and `conformalize`, which is its first half."""

from typing import Any

from rconformal.rtemis.conformal_prediction.any_region import AnyRegion
from rconformal.rtemis.conformal_prediction.calibrating import prepare
from rconformal.rtemis.conformal_prediction.configs import ConformalConfig
from rconformal.rtemis.conformal_prediction.estimators import as_model
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor, read_new_rows
from rconformal.rtemis.options import Verbosity


def conformal(
    x: Any,
    newdata: Any,
    calibration: Any = None,
    config: ConformalConfig | None = None,
    verbosity: int = 1,
) -> AnyRegion:
    """Make prediction intervals or label sets with guaranteed coverage.

    Mirrors ``rtemis::conformal``.

    Parameters
    ----------
    x
        A model from `train` or `calibrate`; a fitted scikit-learn estimator; or, for CQR, a fitted
        ``(lower, upper)`` pair of quantile regressors.
    newdata
        m rows of the training predictors, in their order and without the outcome. For an
        estimator, also an array, a list, a Series or a sparse matrix.
    calibration
        Rows that the model has not seen, with the outcome last. For an estimator, also ``(X, y)``.
        If unset, a single model calibrates on its ``dat_test``. A resampled model takes none.
    config
        From `setup_SplitConformal`, the default for a single model; `setup_CVPlus`, the default
        for a resampled one; or `setup_CQR`.
    verbosity
        0 is silent. Otherwise one line goes to stderr.

    Returns
    -------
    PredictionInterval or PredictionSet
        Intervals for a regression, sets for a classifier.

    Examples
    --------
    >>> import pandas as pd
    >>> from rconformal.rtemis import setup_GLM, train
    >>> line = pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 1.0, 2.0]})
    >>> model = train(line, hyperparameters=setup_GLM(), verbosity=0)
    >>> calibration = pd.DataFrame({"x": 0, "y": range(1, 20)})
    >>> conformal(model, pd.DataFrame({"x": [100]}), calibration, verbosity=0).to_frame()
       predicted  lower  upper  width
    0      100.0   82.0  118.0   36.0
    """
    model = as_model(x, calibration)
    source = model.inputs.source(newdata, "newdata")
    calibrated = prepare(model, calibration, config, Verbosity()("verbosity", verbosity))
    features, index = read_new_rows(model, source)
    return calibrated().region(features, index, offset=None)


def conformalize(
    x: Any, calibration: Any = None, config: ConformalConfig | None = None, verbosity: int = 1
) -> ConformalPredictor:
    """Calibrate once, to predict often. R has no counterpart.

    ``conformalize(x, calibration, config).predict(newdata)`` equals
    ``conformal(x, newdata, calibration, config)``.

    Parameters
    ----------
    x
        As for `conformal`. The predictor keeps its own copy of an estimator.
    calibration
        As for `conformal`: unseen rows with the outcome last, or by default the ``dat_test``.
    config
        From `setup_SplitConformal`, `setup_CVPlus` or `setup_CQR`.
    verbosity
        0 is silent.

    Returns
    -------
    ConformalPredictor
        Its ``predict`` makes regions, and `rconformal.save` stores it.

    Examples
    --------
    >>> import pandas as pd
    >>> from rconformal.rtemis import setup_GLM, train
    >>> line = pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 1.0, 2.0]})
    >>> model = train(line, hyperparameters=setup_GLM(), verbosity=0)
    >>> predictor = conformalize(model, pd.DataFrame({"x": 0, "y": range(1, 20)}), verbosity=0)
    >>> predictor.predict(pd.DataFrame({"x": [100]})).upper
    array([118.])
    """
    model = as_model(x, calibration, kept=True)
    return prepare(model, calibration, config, Verbosity()("verbosity", verbosity))()
