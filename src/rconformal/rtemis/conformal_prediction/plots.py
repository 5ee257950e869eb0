"""Pictures of regions. Rows stand in order of their prediction, so that a pattern can show."""

from typing import Any

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal.r.graphics import LITERAL, Style, legend, padded

_REGION, _PREDICTED, _COVERED, _MISSED = "#9ECAE1", "#08519C", "#252525", "#D7301F"
# More rows than a figure has pixels show nothing further, so an even selection stands for them.
_MOST_ROWS = 1000
_FEW_ROWS = 150


def draw_intervals(
    predicted: FloatArray,
    lower: FloatArray,
    upper: FloatArray,
    truth: FloatArray | None,
    style: Style,
    title: str,
) -> None:
    """Draw a bar for each interval; an unbounded one runs off the panel."""
    (ax,) = style.panels()
    places, xlab = _places(len(predicted), "prediction")
    rows = np.argsort(predicted, kind="stable")[places - 1]
    predicted, lower, upper = predicted[rows], lower[rows], upper[rows]
    outcomes = np.full(len(rows), np.nan) if truth is None else truth[rows]
    limits = padded(predicted, lower, upper, outcomes)
    x_unit, unit = style.frame(ax, title, xlab, "Outcome", (0.5, places[-1] + 0.5), limits)
    x, edges = places / x_unit, sorted(ax.get_ylim())
    bars = ax.vlines(
        x, *np.clip([lower / unit, upper / unit], *edges), _REGION, lw=np.clip(200 / len(x), 0.6, 6)
    )
    size = 4 if len(x) <= _FEW_ROWS else 2
    (points,) = ax.plot(x, predicted / unit, "_", color=_PREDICTED, ms=1.5 * size)
    entries: list[tuple[Any, str]] = [(bars, "Interval"), (points, "Prediction")]
    if truth is not None:
        covered = (lower <= outcomes) & (outcomes <= upper)
        for chosen, marker, colour, label in _marks(covered):
            (marks,) = ax.plot(x[chosen], outcomes[chosen] / unit, marker, color=colour, ms=size)
            entries.append((marks, label))
    ax.locator_params(axis="x", integer=True)
    legend(ax, entries, loc="upper left")


def draw_sets(
    mask: BoolArray,
    probabilities: FloatArray,
    classes: tuple[str, ...],
    truth: FloatArray | None,
    style: Style,
    title: str,
) -> None:
    """Draw a grid of rows by classes, with a filled cell for each label in a set."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    (ax,) = style.panels()
    places, xlab = _places(len(mask), "most probable class")
    rows = np.lexsort((-probabilities.max(axis=1), probabilities.argmax(axis=1)))[places - 1]
    # The margin above the first class holds the legend.
    xlim, bottom = (0.5, places[-1] + 0.5), len(classes) - 0.5
    style.frame(ax, title, xlab, "", xlim, (bottom, -0.5 - 0.1 * len(classes)))
    x_edges, y_edges = np.linspace(*xlim, len(rows) + 1), np.arange(len(classes) + 1) - 0.5
    fill = ListedColormap(["white", _REGION])
    gap = 0.5 if len(rows) <= _FEW_ROWS else 0
    ax.pcolormesh(x_edges, y_edges, mask[rows].T, cmap=fill, vmin=0, vmax=1, ec="white", lw=gap)
    ax.set_yticks(range(len(classes)), classes, fontsize=min(10, 240 / len(classes)), **LITERAL)
    entries: list[tuple[Any, str]] = [(Patch(color=_REGION), "In the set")]
    if truth is not None:
        labels = np.where(truth[rows] >= 0, truth[rows], np.nan)
        covered = mask[rows, np.nan_to_num(labels).astype(np.intp)]
        for chosen, marker, colour, label in _marks(covered):
            (marks,) = ax.plot(places[chosen], labels[chosen], marker, color=colour, ms=4)
            entries.append((marks, label))
    ax.locator_params(axis="x", integer=True)
    legend(ax, entries, loc="upper center", ncols=3)


def _places(n_rows: int, order: str) -> tuple[IntArray, str]:
    """Return the places, from 1, of the rows to draw, and the label of their axis."""
    places = np.linspace(1, n_rows, min(n_rows, _MOST_ROWS)).round().astype(np.int64)
    shown = f" ({len(places)} of {n_rows} shown)" if len(places) < n_rows else ""
    return places, f"Cases, by {order}{shown}"


def _marks(covered: BoolArray) -> list[tuple[BoolArray, str, str, str]]:
    return [
        (covered, ".", _COVERED, "Outcome, covered"),
        (~covered, "x", _MISSED, "Outcome, missed"),
    ]
