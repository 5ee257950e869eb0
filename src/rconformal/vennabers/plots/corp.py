"""The CORP diagnostics: a reliability diagram without bins, and the Brier score in three parts."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray
from rconformal._progress import progress_bar
from rconformal.r.graphics import Graphics, Style, legend, palette
from rconformal.r.numbers import format_number
from rconformal.r.stream import Stream, global_stream
from rconformal.vennabers.inputs import event_problems
from rconformal.vennabers.options import check_seed, choice, fraction, whole
from rconformal.vennabers.plots.reliability import unit_square
from rconformal.vennabers.tables import by_class

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BandKind = Literal["consistency", "confidence", "none"]

_MOST_REPLICATES = 2**31 - 1
_COMPONENTS = ("mcb", "dsc", "unc")
_LEGEND_COLUMNS = 5


@dataclass(frozen=True)
class _BandOptions:
    kind: BandKind
    level: float
    replicates: int
    seed: int | None

    def __post_init__(self) -> None:
        if self.replicates * (1 - self.level) / 2 < 1 - 1e-10:
            raise ValueError(
                "`replicates * (1 - level) / 2` must be at least 1, so that each tail holds a "
                f"replicate; got replicates={self.replicates} and level={self.level}. Use more "
                "replicates or a lower level."
            )

    @property
    def label(self) -> str:
        prefix = "Approx. " if self.kind == "confidence" else ""
        return f"{prefix}{format_number(100 * self.level)}% pointwise {self.kind} band"


def corp_plot(
    truth: object,
    probability: object,
    band: BandKind = "consistency",
    level: float = 0.9,
    replicates: int = 1000,
    seed: int | None = None,
    **graphics: Unpack[Graphics],
) -> pd.DataFrame:
    """Draw the isotonic fit of events on probabilities, with a resampled pointwise band.

    Mirrors R's ``vennabers::corp_plot``, draw for draw.

    Parameters
    ----------
    truth, probability
        As for `brier_score`. Each class of a Categorical gets a panel, against the rest.
    band : {"consistency", "confidence", "none"}
        Where the fit would lie if the probabilities were calibrated, or the fit's own uncertainty.
    level : float
    replicates : int
    seed : int, optional
        Starts a private stream. Without it, the stream of `set_seed` advances.
    **graphics
        ``main``, ``xlab``, ``ylab``, ``xlim``, ``ylim``, and ``ax`` with axes for each panel.

    Returns
    -------
    DataFrame
        ``probability, estimate, count, band_lower, band_upper, valid_replicates`` at each distinct
        probability, then the four options; behind ``class`` for a Categorical.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> table = corp_plot([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9], seed=1, ax=Figure().subplots())
    >>> table["estimate"].tolist()
    [0.0, 0.5, 0.5, 1.0]
    """
    classes, problems = event_problems(truth, probability)
    options = _BandOptions(
        choice("band", band, get_args(BandKind)),
        fraction("level", level),
        whole("replicates", replicates, 1, _MOST_REPLICATES),
        check_seed(seed),
    )
    style = Style.of(graphics)
    axes = style.panels(len(problems))
    stream = global_stream() if options.seed is None else Stream.seeded(options.seed)
    parts: list[dict[str, Any]] = []
    with progress_bar("Replicates") as report:

        def progress(done: int) -> None:
            report(len(parts) * options.replicates + done, len(problems) * options.replicates)

        for code, (events, scores) in enumerate(problems):
            name = classes[code] if classes else None
            parts.append(_reliability(events, scores, name, options, stream, progress))
    titles = [f"CORP: {name}" for name in classes] if classes else ["CORP reliability"]
    for ax, title, part in zip(axes, titles, parts, strict=True):
        unit_square(ax, style, title, "Predicted probability", "Conditional event probability")
        _draw_reliability(ax, part, options.label)
    return by_class(classes, parts)


def corp_decomposition_plot(
    truth: object, probability: object, **graphics: Unpack[Graphics]
) -> pd.DataFrame:
    """Draw the parts of the Brier score: ``brier = mcb - dsc + unc``.

    Mirrors R's ``vennabers::corp_decomposition_plot``.

    Parameters
    ----------
    truth, probability
        As for `brier_score`. Each class of a Categorical gets bars of its own, against the rest.
    **graphics
        ``main``, ``xlab``, ``ylab``, ``xlim``, ``ylim`` and ``ax``.

    Returns
    -------
    DataFrame
        One row (per class) with the score, its miscalibration, discrimination and uncertainty.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> corp_decomposition_plot([0, 1], [0.25, 0.75], ax=Figure().subplots())
        brier     mcb   dsc   unc
    0  0.0625  0.0625  0.25  0.25
    """
    from rconformal._core.corp import brier_decomposition
    from rconformal._core.isotonic import event_diagram, isotonic_fit

    classes, problems = event_problems(truth, probability)
    style = Style.of(graphics)
    diagrams = (event_diagram(scores, events) for events, scores in problems)
    rows = [brier_decomposition(each, isotonic_fit(each.rows, each.totals)) for each in diagrams]
    _draw_bars(style, classes, np.array([[row[name] for name in _COMPONENTS] for row in rows]))
    return by_class(classes, [{name: [value] for name, value in row.items()} for row in rows])


def _reliability(
    events: BoolArray,
    scores: FloatArray,
    class_name: str | None,
    options: _BandOptions,
    stream: Stream,
    progress: Callable[[int], None],
) -> dict[str, Any]:
    """Return the table's columns for one binary problem."""
    from rconformal._core.corp import bridge_certain_estimates, resampled_band
    from rconformal._core.isotonic import event_diagram, isotonic_fit

    diagram = event_diagram(scores, events)
    estimate = isotonic_fit(diagram.rows, diagram.totals)
    draws = (options.level, options.replicates, stream, progress)
    band = None
    if options.kind == "consistency":
        band = resampled_band(diagram, diagram.knots, *draws)
    elif options.kind == "confidence" and 0 < diagram.totals[-1] < events.size:
        band = resampled_band(diagram, estimate, *draws)
        band = bridge_certain_estimates(band, diagram.knots, estimate)
    elif options.kind == "confidence":
        subject = "" if class_name is None else f" for class ‘{class_name}’"
        message = f"The confidence band is left out{subject}: `truth` has only one outcome."
        warnings.warn(message, stacklevel=3)
    return {
        "probability": diagram.knots,
        "estimate": estimate,
        "count": np.diff(diagram.rows).astype(np.int64),
        "band_lower": band.lower if band else np.nan,
        "band_upper": band.upper if band else np.nan,
        "valid_replicates": band.valid if band else np.nan,
        "band": options.kind,
        "level": options.level,
        "replicates": options.replicates,
        "seed": np.nan if options.seed is None else options.seed,
    }


def _draw_reliability(ax: "Axes", part: dict[str, Any], band_label: str) -> None:
    x, estimate = part["probability"], part["estimate"]
    if not np.isnan(part["band_lower"]).all():
        # With an outline, a band of no height or no width still shows.
        shade = ax.fill_between(x, part["band_lower"], part["band_upper"], color="0.82", zorder=0)
        legend(ax, [(shade, band_label)], loc="upper left")
    corners = np.diff(estimate, prepend=-1) != 0
    corners[-1] = True
    marker = "o" if x.size == 1 else ""
    ax.plot(x[corners], estimate[corners], drawstyle="steps-post", color="black", marker=marker)


def _draw_bars(style: Style, classes: list[str] | None, heights: FloatArray) -> None:
    (ax,) = style.panels()
    count = len(heights)
    groups, width = np.arange(len(_COMPONENTS)), 0.8 / count
    ax.set_xticks(groups, [name.upper() for name in _COMPONENTS])
    legend_rows = -(-count // _LEGEND_COLUMNS) if classes else 0
    # The legend gets a strip of its own above the bars.
    top = (heights.max() or 1) / max(0.95 - 0.06 * legend_rows, 0.3)
    title = "CORP Brier score decomposition"
    _, unit = style.frame(ax, title, "", "Brier score component", (-0.6, 2.6), (0, top))
    colours = palette(count) if classes else [(0.75, 0.75, 0.75)]
    outline: dict[str, Any] = {"edgecolor": "black", "linewidth": min(0.6, 6 / count)}
    bars = [
        ax.bar(groups + (i + 0.5) * width - 0.4, row / unit, width, color=colour, **outline)
        for i, (row, colour) in enumerate(zip(heights, colours, strict=True))
    ]
    if classes:
        entries = [(bar[0], name) for bar, name in zip(bars, classes, strict=True)]
        legend(
            ax, entries, loc="upper center", ncols=_LEGEND_COLUMNS, columnspacing=1, handlelength=1
        )
