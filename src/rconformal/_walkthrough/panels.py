"""The pictures of an explanation. Each function draws one panel, given its data first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.steps import excerpt, ordinal
from rconformal.r.graphics import LITERAL, Limits, Style, legend, padded
from rconformal.rtemis.conformal_prediction.plots import DARK, GREY, LIGHT, even_places, in_view

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel = Callable[["Axes", Style], None]

_ACCENT = "#D55E00"
_FEW = 60
_MOST_BARS = 10


def ranked_scores(scores: FloatArray, k: int, digits: Digits, ax: "Axes", style: Style) -> None:
    """Draw ascending scores against their ranks, and read q off at rank k."""
    n, ranks = len(scores), even_places(len(scores), 300)
    limits = _with_room(padded(scores, 0), 0, 0.08)
    _, unit = style.frame(ax, "Sorted calibration scores", "Rank", "Score", (0.3, n + 0.7), limits)
    heights, (q,) = (
        in_view(each / unit, ax.get_ylim()) for each in (scores[ranks - 1], scores[[k - 1]])
    )
    colours = np.where(ranks == k, _ACCENT, np.where(ranks < k, LIGHT, GREY)).tolist()
    ax.bar(ranks, heights, 0.8 if n <= _FEW else n / len(ranks), color=colours, snap=n <= _FEW)
    ax.axhline(q, color=_ACCENT, ls="--", lw=1.2)
    ax.plot(k, q, "o", color=_ACCENT, ms=5, clip_on=False)
    text = f"q = {digits(scores[k - 1])}, at rank k = {k}"
    _label(ax, text, (0.3, q), (6, 4), color=_ACCENT, va="bottom", weight="bold")
    ax.locator_params(axis="x", integer=True, nbins=12 if n <= 12 else 5)


@dataclass(frozen=True, eq=False)
class Spans:
    """A few named intervals, each around a point or, where ``low < high``, a band."""

    labels: Sequence[str]
    lower: FloatArray
    upper: FloatArray
    low: FloatArray
    high: FloatArray
    digits: Digits

    def draw(self, title: str, xlab: str, ylab: str, ax: "Axes", style: Style) -> None:
        """Draw the intervals one below the other, with their ends written out."""
        y = np.arange(len(self.labels))
        ends = np.array([self.lower, self.upper, self.low, self.high])
        limits = _with_room(padded(ends), 0.22, 0.22)
        unit, _ = style.frame(ax, title, xlab, ylab, limits, (len(y) - 0.3, -0.7))
        lower, upper, low, high = in_view(ends / unit, ax.get_xlim())
        ax.hlines(y, lower, upper, LIGHT, lw=12)
        ax.hlines(y, low, high, DARK, lw=3)
        ax.plot([low, high], [y, y], "|", color=DARK, ms=12, mew=2)
        for values, places, side in ((self.lower, lower, -1), (self.upper, upper, 1)):
            outer = side * np.max(side * np.array([places, low, high]), axis=0)
            for value, x, line in zip(values, outer, y, strict=True):
                # An infinite end lies on the frame, so its label goes inside.
                way = side if np.isfinite(value) else -side
                align = "left" if way > 0 else "right"
                _label(ax, self.digits(value), (x, line), (4 * way, 0), ha=align, va="center")
        ax.set_yticks(y, self.labels, **LITERAL)


@dataclass(frozen=True, eq=False)
class Bars:
    """One value for each label, from the best label on, and whether the label is kept."""

    labels: Sequence[str]
    values: FloatArray | IntArray
    kept: BoolArray
    digits: Digits

    def draw(
        self, title: str, xlab: str, limit: tuple[str, float] | None, ax: "Axes", style: Style
    ) -> None:
        """Draw a bar for each label, of many only for the first and those near the limit."""
        total, edge = len(self.labels), max(int(self.kept.sum()) if limit else 0, 5)
        shown = excerpt(total, 1, 2, *range(edge - 3, edge + 3), whole=_MOST_BARS)
        y, values = np.arange(len(shown)), self.values[shown]
        reach = float(max(values.max(), limit[1] if limit else 0)) or 1.0
        ylab = "" if len(shown) == total else f"{len(shown)} of {total} labels"
        style.frame(ax, title, xlab, ylab, (0, 1.05 * reach), (len(y) - 0.4, -1 if limit else -0.6))
        ax.barh(y, values, 0.7, color=np.where(self.kept[shown], LIGHT, GREY).tolist())
        # On the bars, where a long label has room.
        for line, position in enumerate(shown):
            text = f"{self.labels[position]}: {self.digits(self.values[position])}"
            weight = "bold" if limit and self.kept[position] else "normal"
            _label(ax, text, (0, line), (5, 0), va="center", weight=weight)
        ax.set_yticks([])
        ax.locator_params(axis="x", integer=values.dtype.kind == "i", nbins=6)
        if limit:
            name, value = limit
            ax.axvline(value, color=_ACCENT, ls="--", lw=1.2)
            side = -1 if value > reach / 2 else 1
            align, text = "left" if side > 0 else "right", f"{name} = {self.digits(value)}"
            options = {"color": _ACCENT, "ha": align, "va": "center", "weight": "bold"}
            _label(ax, text, (value, -0.7), (5 * side, 0), **options)


def fold_spans(
    centres: FloatArray,
    residuals: FloatArray,
    bounds: tuple[float, float],
    k: int,
    digits: Digits,
    subject: str,
    ax: "Axes",
    style: Style,
) -> None:
    """Draw each held-out row's low and high, in order of the high, with the two of rank k."""
    n, ranks = len(centres), even_places(len(centres), 300)
    centre, residual = centres[ranks - 1], residuals[ranks - 1]
    ends = np.array([centre - residual, centre + residual])
    title = f"Fold prediction \u00b1 held-out residual, for {subject}"
    limits = _with_room(padded(ends, centre), 0.05, 0.05)
    _, unit = style.frame(
        ax, title, "Held-out rows, by their high", "Outcome", (0.3, n + 0.7), limits
    )
    low, high = in_view(ends / unit, ax.get_ylim())
    ax.vlines(ranks, low, high, LIGHT, lw=np.clip(180 / len(ranks), 1.2, 12))
    ax.plot(ranks, centre / unit, "_", color=DARK, ms=np.clip(180 / len(ranks), 1.2, 12), mew=2)
    sides = (("lower", "largest low", -1), ("upper", "smallest high", 1))
    for bound, own, drawn, (name, rule, way) in zip(bounds, ends, (low, high), sides, strict=True):
        (level,) = in_view(np.array([bound / unit]), ax.get_ylim())
        ax.axhline(level, color=_ACCENT, ls="--", lw=1.2)
        ax.plot(ranks[own == bound][:1], drawn[own == bound][:1], "o", color=_ACCENT, ms=5)
        way = way if np.isfinite(bound) else -way
        text, align = (
            f"{name} = {digits(bound)}, the {ordinal(k)} {rule}",
            "top" if way < 0 else "bottom",
        )
        _label(ax, text, (0.3, level), (6, 4 * way), color=_ACCENT, va=align, weight="bold")
    ax.locator_params(axis="x", integer=True, nbins=12 if n <= 12 else 6)


def isotonic_fit(
    points: FloatArray, new: int, pooled: slice, title: str, xlab: str, ax: "Axes", style: Style
) -> None:
    """Draw the rows score, label and fit, and pick out the new point and its pool."""
    limits = _with_room(padded(points[1]), 0.03, 0.16)
    x_unit, unit = style.frame(ax, title, xlab, "Label", padded(points[0]), limits)
    x, labels, fit = points / np.array([[x_unit], [unit], [unit]])
    few, drawn = len(x) <= _FEW, even_places(len(x), 1000) - 1
    drawn = drawn[drawn != new]
    steps = np.flatnonzero(fit[1:] != fit[:-1])
    corners = np.unique([0, *steps, *(steps + 1), len(x) - 1])
    (line,) = ax.plot(x[corners], fit[corners], color=DARK, drawstyle="steps-mid")
    (pool,) = ax.plot(x[pooled][[0, -1]], fit[[new, new]], color=_ACCENT, lw=7, alpha=0.35)
    look: dict[str, Any] = {"ms": 6, "mec": DARK} if few else {"ms": 3, "mew": 0, "alpha": 0.5}
    ax.plot(x[drawn], labels[drawn], "o", color=LIGHT, **look)
    ax.plot(x[[new, new]], [labels[new], fit[new]], ":", color=_ACCENT)
    ax.plot(x[new], fit[new], "o", color=_ACCENT, ms=5)
    (point,) = ax.plot(x[new], labels[new], "*", color=_ACCENT, ms=13)
    entries = [(point, "New row"), (line, "Isotonic fit"), (pool, "Its pool")]
    legend(
        ax, entries, loc="upper center", ncols=3, borderaxespad=0, columnspacing=1, handlelength=1.4
    )


def _label(
    ax: "Axes", text: str, at: tuple[Any, Any], offset: tuple[float, float], **look: Any
) -> None:
    ax.annotate(text, at, offset, textcoords="offset points", fontsize="small", **look, **LITERAL)


def _with_room(limits: Limits, below: float, above: float) -> Limits:
    """Widen limits by shares of their span, to make room for text."""
    (low, high), largest = limits, float(np.finfo(float).max)
    half = high / 2 - low / 2
    return max(low - 2 * below * half, -largest), min(high + 2 * above * half, largest)
