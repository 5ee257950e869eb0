"""What every plot needs from matplotlib, under the names of R's graphical parameters.

Figures are made through pyplot, so that ``plt.savefig``, ``plt.show`` and notebooks find them.
Nothing here shows a figure or changes rcParams, and matplotlib loads with the first plot.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rconformal.r.values import as_numbers

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

Limits = tuple[float, float]
Colour = tuple[float, float, float]

#: Text properties under which a label such as ``$5_a`` is drawn as typed.
LITERAL: Mapping[str, Any] = {"parse_math": False, "usetex": False}
MOST_PANELS = 2500

_MOST_PIXELS = 8000
# Inches around each panel. Fixed margins cost nothing, where a layout engine takes seconds on a
# large grid.
_LEFT, _RIGHT, _BOTTOM, _TOP = 0.8, 0.25, 0.6, 0.45
_XYZ_TO_SRGB = np.array(
    [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
)


class Graphics(TypedDict, total=False):
    """The keyword arguments that every plot takes. None leaves the plot's own choice."""

    main: str | None
    xlab: str | None
    ylab: str | None
    xlim: ArrayLike | None
    ylim: ArrayLike | None
    ax: "Axes | Sequence[Axes] | NDArray[Any] | None"


@dataclass(frozen=True)
class Style:
    """A caller's `Graphics`, checked."""

    main: str | None
    xlab: str | None
    ylab: str | None
    xlim: Limits | None
    ylim: Limits | None
    ax: object

    @classmethod
    def of(cls, graphics: Mapping[str, object]) -> Self:
        """Check a plot function's further keyword arguments."""
        for name in graphics:
            if name not in Graphics.__annotations__:
                raise TypeError(
                    f"This plot has no argument `{name}`. It takes "
                    f"{', '.join(Graphics.__annotations__)}; style the rest through `ax`."
                )
        main, xlab, ylab = (_text(name, graphics.get(name)) for name in ("main", "xlab", "ylab"))
        xlim, ylim = (_limits(name, graphics.get(name)) for name in ("xlim", "ylim"))
        return cls(main, xlab, ylab, xlim, ylim, graphics.get("ax"))

    def panels(self, count: int = 1, depth: int = 1, *, abreast: bool = False) -> "list[Axes]":
        """Return axes for ``count`` subjects with ``depth`` panels each, subject by subject.

        They are the caller's ``ax``, or else those of a new figure. There the subjects fill
        ``ceil(sqrt(count))`` rows, or one if ``abreast``, and each subject's panels lie one below
        the other.
        """
        if self.ax is None:
            return _new_panels(count, depth, 1 if abreast else math.ceil(math.sqrt(count)))
        from matplotlib.axes import Axes

        given = np.ravel(np.array(self.ax, object)).tolist()
        if not all(isinstance(each, Axes) for each in given):
            raise TypeError(f"`ax` must be matplotlib axes; got a {type(self.ax).__name__}.")
        if len(given) < count * depth:
            raise ValueError(
                f"This plot has {count * depth} panels, but `ax` holds {len(given)} axes. Pass "
                "one for each panel, as `plt.subplots` returns them, or leave `ax` out."
            )
        return given[: count * depth]

    def frame(
        self, ax: "Axes", main: str, xlab: str, ylab: str, xlim: Limits, ylim: Limits
    ) -> tuple[float, float]:
        """Label and scale a panel with these defaults, unless the caller chose otherwise.

        Returns the units of the two axes, by which whatever is drawn must be divided. They are 1
        except near the ends of the range of doubles, where matplotlib's own arithmetic fails.
        """
        title = main if self.main is None else self.main
        ax.set_title(title, fontsize="medium", fontweight="bold", **LITERAL)
        units = []
        for set_label, set_limits, label, limits in (
            (
                ax.set_xlabel,
                ax.set_xlim,
                xlab if self.xlab is None else self.xlab,
                self.xlim or xlim,
            ),
            (
                ax.set_ylabel,
                ax.set_ylim,
                ylab if self.ylab is None else self.ylab,
                self.ylim or ylim,
            ),
        ):
            unit = _unit(limits)
            start, end = limits[0] / unit, limits[1] / unit
            spread = 0 if start != end else abs(start) / 20 or 0.05
            set_limits(start - spread, end + spread)
            set_label(label if unit == 1 else f"{label} (in units of {unit:.0e})", **LITERAL)
            units.append(unit)
        return units[0], units[1]


def padded(*values: ArrayLike) -> Limits:
    """Return the range of the finite values, widened by 4% on each side as R's axes are.

    >>> padded([0, 50], [100, np.inf])
    (-4.0, 104.0)
    """
    pooled = np.concatenate([np.ravel(each) for each in values])
    finite = pooled[np.isfinite(pooled)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    margin, largest = high * 0.04 - low * 0.04, float(np.finfo(float).max)
    return max(low - margin, -largest), min(high + margin, largest)


def with_room(limits: Limits, below: float, above: float) -> Limits:
    """Widen limits by shares of their span, to make room for text or marks."""
    (low, high), largest = limits, float(np.finfo(float).max)
    half = high / 2 - low / 2
    return max(low - 2 * below * half, -largest), min(high + 2 * above * half, largest)


def legend(ax: "Axes", entries: "Sequence[tuple[Artist, str]]", **options: Any) -> None:
    """Add a legend whose labels are drawn as typed. ``options`` are those of ``Axes.legend``."""
    options = {"fontsize": "small", "frameon": False, **options}
    # The labels go in afterwards, because matplotlib drops one that starts with an underscore.
    box = ax.legend([handle for handle, _ in entries], [" "] * len(entries), **options)
    for text, (_, label) in zip(box.get_texts(), entries, strict=True):
        text.set(text=label, **LITERAL)


def palette(count: int) -> list[Colour]:
    """Return R's ``hcl.colors(count, "Dark 3")``: even hues at chroma 80 and luminance 60.

    >>> ["#%02X%02X%02X" % tuple(round(255 * part) for part in rgb) for rgb in palette(3)]
    ['#E16A86', '#50A315', '#009ADE']
    """
    # From polar CIELUV, with the D65 white point, through XYZ to sRGB.
    hue = 2 * np.pi * np.arange(count) / count
    u = 80 * np.cos(hue) / (13 * 60) + 0.1978398
    v = 80 * np.sin(hue) / (13 * 60) + 0.4683363
    xyz = ((60 + 16) / 116) ** 3 * np.array([9 * u, 4 * v, 12 - 3 * u - 20 * v]) / (4 * v)
    linear = np.clip(_XYZ_TO_SRGB @ xyz, 0, 1)
    encoded = np.where(linear > 0.00304, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return [(red, green, blue) for red, green, blue in encoded.T.tolist()]


def _new_panels(count: int, depth: int, rows: int) -> "list[Axes]":
    if count * depth > MOST_PANELS:
        raise ValueError(
            f"This plot would have {count * depth} panels, and one figure holds at most "
            f"{MOST_PANELS}. Plot fewer classes or one kind of panel at a time."
        )
    import matplotlib.pyplot as plt

    columns = math.ceil(count / rows)
    cell_width = 5.8 if count == 1 else 4.4
    cell_height = 4.8 if count * depth == 1 else 3.6
    width, height = columns * cell_width, rows * depth * cell_height
    dpi = min(plt.rcParams["figure.dpi"], _MOST_PIXELS / max(width, height))
    figure = plt.figure(figsize=(width, height), dpi=dpi)
    inner_width, inner_height = cell_width - _LEFT - _RIGHT, cell_height - _BOTTOM - _TOP
    grid = figure.add_gridspec(
        rows * depth,
        columns,
        left=_LEFT / width,
        right=1 - _RIGHT / width,
        bottom=_BOTTOM / height,
        top=1 - _TOP / height,
        wspace=(_LEFT + _RIGHT) / inner_width,
        hspace=(_BOTTOM + _TOP) / inner_height,
    )
    return [
        figure.add_subplot(grid[subject // columns * depth + level, subject % columns])
        for subject in range(count)
        for level in range(depth)
    ]


def _unit(limits: Limits) -> float:
    size = max(abs(limits[0]), abs(limits[1]))
    if size == 0 or 1e-250 < size < 1e250:
        return 1.0
    return 10.0 ** max(math.floor(math.log10(size)), -307)


def _text(name: str, value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise TypeError(f"`{name}` must be a string; got {value!r}.")


def _limits(name: str, value: object) -> Limits | None:
    if value is None:
        return None
    ends = as_numbers(value)
    if ends is None or ends.size != 2 or not np.isfinite(ends).all():
        raise ValueError(f"`{name}` must be two finite numbers, such as (0, 1); got {value!r}.")
    return float(ends[0]), float(ends[1])
