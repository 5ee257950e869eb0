"""The pictures of an explanation. Each function draws one panel, given its data first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.steps import excerpt, ordinal
from rconformal.r.graphics import LITERAL, Style, legend, padded, with_room
from rconformal.rtemis.conformal_prediction.plots import DARK, GREY, LIGHT, even_places, in_view

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel = Callable[["Axes", Style], None]

_ACCENT = "#D55E00"
_LABEL_COLOURS = ("#009E73", "#CC79A7", "#E69F00")
_FEW = 60
_MOST_BARS, _MOST_RANKS, _MOST_FOLDS = 10, 300, 5


def ranked_scores(scores: FloatArray, k: int, digits: Digits, ax: "Axes", style: Style) -> None:
    """Draw ascending scores against their ranks, and read q off at rank k."""
    n, ranks = len(scores), _drawn_ranks(len(scores))
    limits = with_room(padded(scores[ranks - 1], scores[k - 1], 0), 0, 0.08)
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
    merged: float | None = None

    def draw(self, title: str, xlab: str, ylab: str, ax: "Axes", style: Style) -> None:
        """Draw the intervals one below the other, with their ends written out."""
        y = np.arange(len(self.labels))
        ends = np.array([self.lower, self.upper, self.low, self.high])
        room = min(0.045 * max(map(len, self.digits.column(ends))), 0.8)
        limits = with_room(padded(ends), room, room)
        top = -0.7 if self.merged is None else -0.6 - 0.12 * len(y)
        unit, _ = style.frame(ax, title, xlab, ylab, limits, (len(y) - 0.3, top))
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
        if self.merged is not None:
            _limit(ax, f"merged = {self.digits(self.merged)}", self.merged / unit)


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
        style.frame(
            ax,
            title,
            xlab,
            ylab,
            (0, 1.05 * reach),
            (len(y) - 0.4, -0.6 - 0.1 * len(y) * bool(limit)),
        )
        ax.barh(y, values, 0.7, color=np.where(self.kept[shown], LIGHT, GREY).tolist())
        # On the bars, where a long label has room.
        for line, position in enumerate(shown):
            text = f"{self.labels[position]}: {self.digits(self.values[position])}"
            weight = "bold" if limit and self.kept[position] else "normal"
            _label(ax, text, (0, line), (5, 0), va="center", weight=weight)
        ax.set_yticks([])
        ax.locator_params(axis="x", integer=values.dtype.kind == "i", nbins=6)
        if limit:
            _limit(ax, f"{limit[0]} = {self.digits(limit[1])}", limit[1])


def fold_scores(
    held_out: Mapping[str, FloatArray], new: Mapping[str, FloatArray], ax: "Axes", style: Style
) -> None:
    """Draw the first folds' ascending held-out scores, and where the new row's labels fall."""
    names = list(held_out)[:_MOST_FOLDS]
    y, limits = np.arange(len(names)), (len(names) - 0.5, -0.5 - 0.3 * len(names))
    xlab = "Score" + f" (the first {len(y)} of {len(held_out)} folds)" * (len(y) < len(held_out))
    style.frame(ax, "The new row's labels among the scores", xlab, "", padded([0, 1]), limits)
    for line, name in enumerate(names):
        scores = held_out[name][even_places(len(held_out[name]), 100) - 1]
        ax.axhline(line, color=GREY, lw=1)
        (dots,) = ax.plot(scores, np.full(len(scores), line), "o", color=LIGHT, mec=DARK, mew=0.5)
    entries = [(dots, "Held-out rows")]
    for (label, scores), colour, marker in zip(new.items(), _LABEL_COLOURS, "vsD", strict=False):
        ax.vlines(scores[y], y - 0.3, y + 0.15, colour, zorder=3)
        entries.append((ax.plot(scores[y], y - 0.3, marker, color=colour)[0], label))
    ax.set_yticks(y, names, fontsize="small", **LITERAL)
    legend(ax, entries, loc="upper center", ncols=2, borderaxespad=0, columnspacing=0.5)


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
    n, ranks = len(centres), _drawn_ranks(len(centres))
    centre, residual = centres[ranks - 1], residuals[ranks - 1]
    ends = np.array([centre - residual, centre + residual])
    title = f"Fold prediction \u00b1 held-out residual, for {subject}"
    limits = with_room(padded(ends, centre, bounds), 0.05, 0.05)
    _, unit = style.frame(
        ax, title, "Held-out rows, by their high", "Outcome", (0.3, n + 0.7), limits
    )
    low, high = in_view(ends / unit, ax.get_ylim())
    ax.vlines(ranks, low, high, LIGHT, lw=np.clip(180 / len(ranks), 1.8, 12))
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
    points: FloatArray,
    labels_span: FloatArray,
    new: int,
    pooled: slice,
    title: str,
    xlab: str,
    ax: "Axes",
    style: Style,
) -> None:
    """Draw the rows score, label and fit, and pick out the new point and its pool."""
    limits = with_room(padded(labels_span), 0.03, 0.16)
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


def _limit(ax: "Axes", text: str, x: float) -> None:
    """Draw a vertical line, named at the top on the side that has more room."""
    side = -1 if x > np.mean(ax.get_xlim()) else 1
    look = {"color": _ACCENT, "ha": "left" if side > 0 else "right", "va": "top", "weight": "bold"}
    ax.axvline(x, color=_ACCENT, ls="--", lw=1.2)
    _label(ax, text, (x, ax.get_ylim()[1]), (5 * side, -3), **look)


def _drawn_ranks(n: int) -> IntArray:
    """Return all ranks, or a spread without the last, whose outlier would set the scale."""
    return even_places(n, _MOST_RANKS + 1)[:_MOST_RANKS]


def _label(
    ax: "Axes", text: str, at: tuple[Any, Any], offset: tuple[float, float], **look: Any
) -> None:
    ax.annotate(text, at, offset, textcoords="offset points", fontsize="small", **look, **LITERAL)
