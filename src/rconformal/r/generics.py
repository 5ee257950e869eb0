"""R's generics `predict` and `plot`.

They dispatch on private methods, because a scikit-learn estimator's own ``predict`` has to keep
scikit-learn's meaning.
"""

from typing import Any


def predict(object: Any, *args: Any, **kwargs: Any) -> Any:
    """Predict with a model, a conformal predictor, a calibrator or a workflow.

    Mirrors R's ``predict``. The further arguments and the result are those of the object's own
    method.
    """
    return _method(object, "predict")(*args, **kwargs)


def plot(x: Any, *args: Any, **kwargs: Any) -> Any:
    """Draw a region, a calibrator, a workflow or a walkthrough with matplotlib.

    Mirrors R's ``plot``. The further arguments and the result are those of the object's own
    method.
    """
    return _method(x, "plot")(*args, **kwargs)


def _method(value: object, generic: str) -> Any:
    """Find ``_r_<generic>``; our other classes answer with their public method."""
    ours = type(value).__module__.startswith("rconformal.")
    method = getattr(value, f"_r_{generic}", getattr(value, generic, None) if ours else None)
    if method is None:
        raise TypeError(
            f"`{generic}` has no method for a {type(value).__name__}. It takes what this "
            "package's `train`, `conformalize`, `venn_abers`, `fit` and their kin return."
        )
    return method
