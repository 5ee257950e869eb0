"""The maps of fitted calibrators: bounds, point and width against the uncalibrated score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal.r.graphics import Colour, Limits, Style, legend, padded, palette
from rconformal.vennabers.tables import stacked

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

    from rconformal._core.steps import Steps

Diagram = Literal["map", "width"]
DIAGRAMS: tuple[Diagram, ...] = get_args(Diagram)

_BLACK: Colour = (0.0, 0.0, 0.0)
# A longer legend would hide the curves.
_MOST_NAMED_FOLDS = 10


@dataclass(frozen=True)
class Curve:
    """One calibrator's map. ``cells`` holds the lower bound, upper bound and point of each step."""

    knots: FloatArray
    steps: "Steps"
    cells: FloatArray

    def table(self, ends: Limits) -> FloatArray:
        """Return score, bounds, point and width, as rows, at the ends and the knots between."""
        inner = self.knots[(self.knots > ends[0]) & (self.knots < ends[1])]
        return self._at(np.concatenate([ends[:1], inner, ends[1:] if ends[0] < ends[1] else []]))

    def path(self, ends: Limits) -> FloatArray:
        """Return the same at only those scores where something changes."""
        edges = self.steps.edges
        inner = edges[(edges > ends[0]) & (edges < ends[1])]
        return self._at(np.concatenate([ends[:1], inner, ends[1:]]))

    def _at(self, scores: FloatArray) -> FloatArray:
        lower, upper, point = self.steps.look_up(self.cells, scores)
        with np.errstate(over="ignore"):
            return np.array([scores, lower, upper, point, upper - lower])


@dataclass(frozen=True)
class Panel:
    """The curves of one binary or regression fit by fold ID, which is None for an inductive fit.

    ``outer`` and ``inner`` are the table's text columns before and after ``fold``. The values of
    ``inner`` name the panel.
    """

    curves: Mapping[str, Curve] | Mapping[None, Curve]
    inner: Mapping[str, str] = field(default_factory=dict)
    outer: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Scale:
    """What a map's axes hold. ``levels`` marks each a and b of a regression."""

    quantity: str
    point_label: str
    ends: Limits
    levels: Sequence[float] = ()


PROBABILITY = Scale("probability", "Regularized probability", (0.0, 1.0))


def plot_maps(
    panels: Sequence[Panel], diagrams: Sequence[Diagram], style: Style, scale: Scale = PROBABILITY
) -> pd.DataFrame:
    """Draw the chosen diagrams of each panel, and return the table of all the maps."""
    axes = iter(style.panels(len(panels), len(diagrams)))
    parts = []
    for panel in panels:
        paths = [curve.path(scale.ends) for curve in panel.curves.values()]
        suffix = ": " + " vs ".join(panel.inner.values()) if panel.inner else ""
        for diagram in diagrams:
            draw = _draw_map if diagram == "map" else _draw_width
            draw(next(axes), paths, list(panel.curves), suffix, style, scale)
        for fold, curve in panel.curves.items():
            labels = {**panel.outer, **({} if fold is None else {"fold": fold}), **panel.inner}
            parts.append((labels, curve.table(scale.ends)))
    return stacked(parts, ("score", "lower", "upper", scale.quantity, "width"))


def _draw_map(
    ax: "Axes",
    paths: list[FloatArray],
    folds: list[str | None],
    suffix: str,
    style: Style,
    scale: Scale,
) -> None:
    x_unit, y_unit = style.frame(
        ax,
        f"Calibration map{suffix}",
        f"Uncalibrated {scale.quantity}",
        f"Calibrated {scale.quantity}",
        scale.ends,
        padded(scale.levels or (0, 1)),
    )
    if scale.levels:
        levels = np.divide(scale.levels, y_unit)
        ax.hlines(
            levels, *ax.get_xlim(), colors="0.7", linestyles="dashed", linewidth=0.7, zorder=1
        )
    else:
        ax.plot([0, 1], [0, 1], color="0.6", linestyle="dotted", linewidth=1)
    for (scores, lower, upper, point, _), pen in zip(paths, _pens(folds), strict=True):
        for values, dashes in ((lower, "solid"), (upper, "solid"), (point, "dashed")):
            ax.plot(scores / x_unit, values / y_unit, linestyle=dashes, **pen)
    keys = [_key("VA bounds"), _key(scale.point_label, dashes="dashed")]
    legend(ax, keys + _fold_keys(folds), loc="upper left", fontsize="x-small")


def _draw_width(
    ax: "Axes",
    paths: list[FloatArray],
    folds: list[str | None],
    suffix: str,
    style: Style,
    scale: Scale,
) -> None:
    widest = max(float(path[-1].max()) for path in paths)
    x_unit, y_unit = style.frame(
        ax,
        f"VA width{suffix}",
        f"Uncalibrated {scale.quantity}",
        "Upper minus lower",
        scale.ends,
        (0, min(1.05 * widest, float(np.finfo(float).max)) or 1),
    )
    for path, pen in zip(paths, _pens(folds), strict=True):
        ax.plot(path[0] / x_unit, path[-1] / y_unit, **pen)
    if keys := _fold_keys(folds):
        legend(ax, keys, loc="upper right", fontsize="x-small")


def _pens(folds: list[str | None]) -> list[dict[str, Any]]:
    """Return each fold's line properties. The more folds, the thinner their lines."""
    colours = palette(len(folds)) if len(folds) > 1 else [_BLACK]
    width = max(1.3 / len(folds) ** 0.3, 0.3)
    return [{"color": colour, "linewidth": width, "drawstyle": "steps-post"} for colour in colours]


def _fold_keys(folds: list[str | None]) -> "list[tuple[Artist, str]]":
    if not 1 < len(folds) <= _MOST_NAMED_FOLDS:
        return []
    pairs = zip(folds, palette(len(folds)), strict=True)
    # A workflow's folds are already called Fold1, Fold2 and so on.
    return [_key(f"Fold {str(fold).removeprefix('Fold')}", colour) for fold, colour in pairs]


def _key(
    label: str, colour: Colour = _BLACK, dashes: Literal["solid", "dashed"] = "solid"
) -> "tuple[Artist, str]":
    from matplotlib.lines import Line2D

    return Line2D([], [], color=colour, linestyle=dashes, linewidth=1.2), label
