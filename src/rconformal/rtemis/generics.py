"""rtemis's generics that summarise an object: `to_json`, `describe` and `get_metrics`."""

from typing import Any

from rconformal._errors import InputValueError, RtemisTypeError, listed
from rconformal.rtemis.models.base import Model
from rconformal.rtemis.models.single import SAMPLES
from rconformal.rtemis.options import Flag, Text


def to_json(x: Any) -> dict[str, Any]:
    """Summarise a region, a model or a config as plain values. Mirrors ``rtemis::to_json``.

    A region's summary has no bounds and no sets: for those use its ``to_frame``.

    Examples
    --------
    >>> from rconformal.rtemis import setup_CQR
    >>> to_json(setup_CQR())
    {'type': 'CQR', 'alpha': 0.1}
    """
    if not (type(x).__module__.startswith("rconformal.") and hasattr(type(x), "to_json")):
        raise RtemisTypeError(
            "`to_json` takes a region, a model, metrics, a resampler, or the config of a conformal "
            f"method, a resampler or a preprocessor; got {type(x).__name__}."
        )
    return dict(x.to_json())


def describe(x: Any, verbosity: int = 1) -> str:
    """Say in a few sentences how a model was made and how it did. Mirrors ``rtemis::describe``.

    The text is returned, and unless ``verbosity`` is 0 also printed.

    Examples
    --------
    >>> import pandas as pd
    >>> from rconformal.rtemis import setup_GLM, train
    >>> dat = pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 2.0, 1.0]})
    >>> describe(train(dat, hyperparameters=setup_GLM(), verbosity=0), verbosity=0).split(". ")
    ['GLM (generalized linear model) was used for regression', 'R-squared was 0.25 on the training set.']
    """  # noqa: E501
    text = _model(x).summary().description()
    if verbosity > 0:
        print(text, "")
    return text


def get_metrics(x: Any, sample: str | None = None, calibrated: bool = False) -> Any:
    """Return the metrics of a model on one sample. Mirrors ``rtemis::get_metrics``.

    Parameters
    ----------
    x
        A model from `train` or `calibrate`.
    sample
        ``"training"``, ``"validation"`` or ``"test"``.
    calibrated
        Score the calibrated probabilities of a model from `calibrate`.

    Examples
    --------
    >>> import pandas as pd
    >>> from rconformal.rtemis import setup_GLM, train
    >>> dat = pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 2.0, 1.0]})
    >>> round(get_metrics(train(dat, hyperparameters=setup_GLM(), verbosity=0), "training").mse, 2)
    0.5
    """
    model = _model(x)
    suffix = "_calibrated" if Flag()("calibrated", calibrated) else ""
    if not hasattr(type(model), f"metrics_training{suffix}"):
        raise InputValueError("`calibrated=True` needs a model from `calibrate`.")
    metrics = getattr(model, f"metrics_{Text(nullable=True)('sample', sample)}{suffix}", None)
    if metrics is None:
        stored = [name for name in SAMPLES if getattr(model, f"metrics_{name}", None) is not None]
        raise InputValueError(f"`sample` must be one of {listed(stored)} here; got {sample!r}.")
    return metrics


def _model(x: object) -> Model:
    if not isinstance(x, Model):
        raise RtemisTypeError(f"`x` must be a model from `train`; got {type(x).__name__}.")
    return x
