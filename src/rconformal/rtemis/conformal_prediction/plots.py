"""Pictures of regions. Rows stand in order of their prediction, so that a pattern can show."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal.r.cells import abridged
from rconformal.r.graphics import LITERAL, Limits, Style, legend, padded, with_room

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LIGHT, DARK, GREY = "#A8D0E6", "#08519C", "#D9D9D9"
_COVERED, _MISSED = "#252525", "#D7301F"
# More rows than this would share pixels, so an even selection stands for them.
_MOST_ROWS = 250
_FEW_ROWS = 60
_NAMED_ROWS = 15
_NAMED_CLASSES = 60

_Entries = list[tuple[Any, str]]


class Truth(NamedTuple):
    """The outcomes, as numbers or positions among the classes, and the region's `covers`."""

    values: FloatArray
    covered: FloatArray


class Canvas(NamedTuple):
    """What both pictures need beside the regions."""

    style: Style
    title: str
    row_labels: pd.Index
    truth: Truth | None


def draw_intervals(
    predicted: FloatArray, lower: FloatArray, upper: FloatArray, canvas: Canvas
) -> None:
    """Draw a bar for each interval; an unbounded one ends in an arrow."""
    from matplotlib.patches import Patch

    places = even_places(len(predicted), _MOST_ROWS)
    rows = np.argsort(predicted, kind="stable")[places - 1]
    points, ends = predicted[rows], np.array([lower[rows], upper[rows]])
    outcomes = canvas.truth.values[rows] if canvas.truth else points
    room = 0.15 * (np.isinf(ends).any() or np.isinf(outcomes).any())
    limits = with_room(padded(points, ends, outcomes), room, room)
    ax, unit = _frame(canvas, places, rows, "prediction", "Outcome", limits)
    drawn, width = in_view(ends / unit, ax.get_ylim()), np.clip(200 / len(rows), 1.8, 12)
    ax.vlines(places, drawn[0], drawn[1], LIGHT, lw=width)
    for end, height, arrow in zip(ends, drawn, "v^", strict=True):
        endless = np.isinf(end)
        ax.plot(places[endless], height[endless], arrow, color=LIGHT, ms=1.6 * width)
    ax.plot(places, points / unit, "_", color=DARK, ms=width, mew=1.8)
    (key,) = ax.plot([], [], color=DARK)
    marks = _mark(ax, canvas.truth, places, rows, in_view(outcomes / unit, ax.get_ylim()))
    _finish(ax, canvas, [(Patch(color=LIGHT), "Interval"), (key, "Prediction"), *marks])


def draw_sets(
    mask: BoolArray, probabilities: FloatArray, classes: tuple[str, ...], canvas: Canvas
) -> None:
    """Draw a grid of rows by classes, with a filled cell for each label in a set."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    places = even_places(len(mask), _MOST_ROWS)
    rows = np.lexsort((-probabilities.max(axis=1), probabilities.argmax(axis=1)))[places - 1]
    codes = canvas.truth.values[rows] if canvas.truth else np.zeros(len(rows))
    cells, names = mask[rows].T, abridged(classes, 27)
    if (codes < 0).any():
        # Labels that training lacked share a last line, which no set reaches.
        codes = np.where(codes < 0, len(classes), codes)
        cells, names = np.pad(cells, ((0, 1), (0, 0))), [*names, "(not a class)"]
    count = len(names)
    ax, _ = _frame(canvas, places, rows, "most probable class", "", (count - 0.5, -0.5))
    x_edges, y_edges = np.linspace(0.5, len(mask) + 0.5, len(rows) + 1), np.arange(count + 1) - 0.5
    fill, gap = ListedColormap(["#F4F4F4", LIGHT]), 0.8 * (max(len(rows), count) <= _FEW_ROWS)
    ax.pcolormesh(x_edges, y_edges, cells, cmap=fill, vmin=0, vmax=1, ec="white", lw=gap)
    named, size = even_places(count, _NAMED_CLASSES) - 1, 10 if count <= 20 else 8
    ax.set_yticks(named, [names[code] for code in named], fontsize=size, **LITERAL)
    marks = _mark(ax, canvas.truth, places, rows, codes)
    height = float(np.clip(2.2 + 0.4 * count, 3.2, max(4.8, 1.6 + 0.14 * len(named))))
    _finish(ax, canvas, [(Patch(color=LIGHT), "In the set"), *marks], height)


def even_places(total: int, most: int) -> IntArray:
    """Return the places from 1 to ``total``, or ``most`` of them, evenly spread.

    >>> even_places(101, 3)
    array([  1,  51, 101])
    """
    return np.linspace(1, total, min(total, most)).round().astype(np.int64)


def in_view(values: FloatArray, limits: Limits) -> FloatArray:
    """Put infinite values just inside the frame, since matplotlib would leave them out."""
    low, high = with_room((min(limits), max(limits)), -0.04, -0.04)
    return np.where(np.isinf(values), np.clip(values, low, high), values)


def _frame(
    canvas: Canvas, places: IntArray, rows: IntArray, order: str, ylab: str, ylim: Limits
) -> tuple["Axes", float]:
    """Open and label the panel; return it with the unit of its vertical axis."""
    (ax,), total = canvas.style.panels(), len(canvas.row_labels)
    shown = f" ({len(places)} of {total:,} shown)" if len(places) < total else ""
    xlim = (0.5, total + 0.5)
    _, unit = canvas.style.frame(ax, canvas.title, f"Cases, by {order}{shown}", ylab, xlim, ylim)
    if total <= _NAMED_ROWS:
        names = abridged(map(str, canvas.row_labels[rows]), 15)
        slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        crowded = total * (max(map(len, names)) + 1) > 60
        ax.set_xticks(places, names, **(slant if crowded else {}), **LITERAL)
    else:
        ax.locator_params(axis="x", integer=True, nbins=6)
    return ax, unit


def _mark(
    ax: "Axes", truth: Truth | None, places: IntArray, rows: IntArray, heights: FloatArray
) -> _Entries:
    """Mark the outcomes that are known. The legend counts all rows, drawn or not."""
    if truth is None:
        return []
    entries: _Entries = []
    size = 6 if len(rows) <= _FEW_ROWS else 3.5
    for held, marker, colour, name in ((1, ".", _COVERED, "Covered"), (0, "x", _MISSED, "Missed")):
        chosen = truth.covered[rows] == held
        (marks,) = ax.plot(places[chosen], heights[chosen], marker, color=colour, ms=size, zorder=3)
        entries.append((marks, f"{name}: {np.count_nonzero(truth.covered == held):,}"))
    if missing := np.count_nonzero(np.isnan(truth.covered)):
        entries.append((ax.plot([], [], " ")[0], f"Unknown: {missing:,}"))
    return entries


def _finish(ax: "Axes", canvas: Canvas, entries: _Entries, height: float = 4.8) -> None:
    """Put the legend between the title and the data. Fit a figure of our own to its labels."""
    spacing = {"columnspacing": 1, "handlelength": 1.2, "handletextpad": 0.4, "borderaxespad": 0}
    legend(ax, entries, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(entries), **spacing)
    ax.set_title(ax.get_title(), pad=22, fontsize="medium", fontweight="bold", **LITERAL)
    ax.spines[["top", "right"]].set_visible(False)
    if canvas.style.ax is None:
        figure: Any = ax.figure
        names = max((len(tick.get_text()) for tick in ax.get_yticklabels()), default=0)
        figure.set_size_inches(6.6 + 0.07 * names, height)
        ax.set_subplotspec(figure.add_gridspec()[0])
        figure.set_layout_engine("constrained")
