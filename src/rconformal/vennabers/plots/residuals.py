"""`regression_plot`: labels, and residuals, against predictions."""

from typing import Literal, Unpack, get_args

import numpy as np
import pandas as pd

from rconformal.r.graphics import Graphics, Style, padded
from rconformal.vennabers.inputs import regression_data
from rconformal.vennabers.options import choices
from rconformal.vennabers.tables import frame

View = Literal["observed", "residual"]

_TEXTS = {
    "observed": ("Observed vs predicted", "Predicted value", "Observed value"),
    "residual": (
        "Residuals vs predicted",
        "Predicted value",
        "Residual (observed minus predicted)",
    ),
}
# Beyond this many points, open circles merge into one blot.
_MOST_CIRCLES = 2000


def regression_plot(
    truth: object,
    prediction: object,
    which: View | list[View] = "observed",
    **graphics: Unpack[Graphics],
) -> pd.DataFrame:
    """Draw labels or residuals against predictions.

    Mirrors R's ``vennabers::regression_plot``.

    Parameters
    ----------
    truth, prediction : vectors of n finite numbers
    which : "observed", "residual" or a list of both
    **graphics
        ``main``, ``xlab``, ``ylab``, ``xlim``, ``ylim``, and ``ax`` with axes for each panel.

    Returns
    -------
    DataFrame
        ``prediction, truth, residual``, in the order of the input.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> regression_plot([3, 5], [2.5, 6], ax=Figure().subplots())
       prediction  truth  residual
    0         2.5    3.0       0.5
    1         6.0    5.0      -1.0
    """
    labels, scores = regression_data(truth, prediction)
    views = choices("which", which, get_args(View))
    style = Style.of(graphics)
    with np.errstate(over="ignore"):
        residuals = labels - scores
    dense = scores.size > _MOST_CIRCLES
    for ax, view in zip(style.panels(1, len(views)), views, strict=True):
        heights = labels if view == "observed" else residuals
        ylim = padded(labels) if view == "observed" else padded(residuals, 0)
        x_unit, y_unit = style.frame(ax, *_TEXTS[view], padded(scores), ylim)
        with np.errstate(over="ignore"):
            (points,) = ax.plot(scores / x_unit, heights / y_unit, "o", color="black")
            ends = np.array(ax.get_xlim())
            line = ends * x_unit / y_unit if view == "observed" else np.zeros(2)
        if dense:
            alpha = max((_MOST_CIRCLES / scores.size) ** 0.5 / 2, 0.02)
            points.set(markersize=2, markeredgewidth=0, alpha=alpha, rasterized=True)
        else:
            points.set(markersize=4.5, markerfacecolor="none", markeredgewidth=0.8)
        ax.plot(ends, line, color="tab:red" if dense else "0.35", linestyle="dashed", linewidth=1)
    return frame(np.array([scores, labels, residuals]), ("prediction", "truth", "residual"))
