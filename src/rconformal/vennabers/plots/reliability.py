"""`calibration_plot`: the event rate against the mean probability, in equal bins."""

import sys
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal.r.graphics import Graphics, Style, padded
from rconformal.vennabers.inputs import event_problems
from rconformal.vennabers.options import whole
from rconformal.vennabers.tables import by_class

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def calibration_plot(
    truth: object, probability: object, bins: int = 10, **graphics: Unpack[Graphics]
) -> pd.DataFrame:
    """Draw a binned reliability diagram, with a panel for each class of a Categorical.

    Mirrors R's ``vennabers::calibration_plot``.

    Parameters
    ----------
    truth, probability
        As for `brier_score`.
    bins : int
        The number of equal bins on [0, 1]. Each holds its left edge, and the last also holds 1.
    **graphics
        ``main``, ``xlab``, ``ylab``, ``xlim``, ``ylim``, and ``ax`` with axes for each panel.

    Returns
    -------
    DataFrame
        ``mean_probability, event_rate, count`` for each bin that has rows, behind ``class`` for a
        Categorical.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> calibration_plot([0, 1, 1], [0.2, 0.4, 0.9], bins=2, ax=Figure().subplots())
       mean_probability  event_rate  count
    0               0.3         0.5      2
    1               0.9         1.0      1
    """
    classes, problems = event_problems(truth, probability)
    n_bins = float(min(whole("bins", bins, 1), sys.float_info.max))
    style = Style.of(graphics)
    parts = [_binned(events, scores, n_bins) for events, scores in problems]
    titles = [f"Calibration: {name}" for name in classes] if classes else ["Calibration plot"]
    for ax, title, part in zip(style.panels(len(parts)), titles, parts, strict=True):
        unit_square(ax, style, title, "Mean predicted probability", "Observed event rate")
        ax.plot(part["mean_probability"], part["event_rate"], "o-", color="black", markersize=4)
    return by_class(classes, parts)


def unit_square(ax: "Axes", style: Style, main: str, xlab: str, ylab: str) -> None:
    """Set up a reliability panel, with the diagonal on which calibrated probabilities lie."""
    style.frame(ax, main, xlab, ylab, padded(0, 1), padded(0, 1))
    ax.plot([0, 1], [0, 1], color="0.35", linestyle="dashed", linewidth=1)


def _binned(
    events: BoolArray, scores: FloatArray, n_bins: float
) -> dict[str, FloatArray | IntArray]:
    # A score is compared with the edge itself, because floor(0.29 * 100) is 28.
    nearest = np.ceil(scores * n_bins)
    numbers = np.clip(nearest + (scores >= nearest / n_bins), 1, n_bins)
    if n_bins <= scores.size:
        codes = numbers.astype(np.int64)
    else:
        codes = np.unique(numbers, return_inverse=True)[1]
    counts = np.bincount(codes)
    filled = counts > 0
    return {
        "mean_probability": np.bincount(codes, scores)[filled] / counts[filled],
        "event_rate": np.bincount(codes, events)[filled] / counts[filled],
        "count": counts[filled],
    }
