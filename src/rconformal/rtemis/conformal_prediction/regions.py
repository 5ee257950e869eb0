"""Prediction intervals and prediction sets: what `conformal` returns."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, Unpack

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, IntArray, read_only
from rconformal.r.graphics import Graphics, Style
from rconformal.r.numbers import format_number
from rconformal.r.values import matrix
from rconformal.rtemis.conformal_prediction import truth
from rconformal.rtemis.conformal_prediction.configs import ConformalConfig, Score
from rconformal.rtemis.conformal_prediction.label_sets import label_lists, set_sizes
from rconformal.rtemis.conformal_prediction.notebook import region_html
from rconformal.rtemis.conformal_prediction.plots import Canvas, Truth, draw_intervals, draw_sets
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.printing import class_line, dd_sci

Method = Literal["Split", "CQR", "CVPlus", "JackknifePlus", "CrossConformal"]

METHOD_NAMES: dict[Method, str] = {
    "Split": "split conformal",
    "CQR": "CQR",
    "CVPlus": "CV+",
    "JackknifePlus": "jackknife+",
    "CrossConformal": "cross-conformal",
}
# R's `all.equal`, by which it decides whether the nominal level is worth showing.
_NEARLY_EQUAL = 1.5e-8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PredictionRegion(ABC):
    """Regions for m new rows. Mirrors rtemis's class of the same name.

    Attributes
    ----------
    algorithm, config, method, score
        What made the regions. ``score`` is resolved, while the config's may be None.
    q
        The threshold on the scores; None for the fold methods, which have none.
    n_calibration
        How many scores there were.
    data_fingerprint, calibration_fingerprint
        Of the new rows and of the calibration rows; the latter is None for a stored test split.
    index
        The row labels of ``newdata``.
    """

    type: ClassVar[Literal["Interval", "Set"]]

    algorithm: str
    config: ConformalConfig
    method: Method
    score: Score
    q: float | None
    n_calibration: int
    data_fingerprint: DataFingerprint | None
    calibration_fingerprint: DataFingerprint | None
    index: pd.Index

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and len(read_only(value)) != len(self):
                raise ValueError(f"`{name}` has {len(value)} rows in a region of {len(self)}.")

    @property
    def coverage(self) -> float:
        """The guaranteed coverage: ``1 - alpha``, or ``1 - 2 * alpha`` for the fold methods."""
        alpha = self.config.alpha
        return 1 - alpha if self.method in ("Split", "CQR") else max(0.0, 1 - 2 * alpha)

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each new row, on the index of ``newdata``.

        Intervals have ``predicted, lower, upper, width``. Sets have ``set`` (a list of labels),
        ``set_size``, and ``prob_<label>`` for each class.
        """
        return self._frame(slice(None))

    @abstractmethod
    def covers(self, true_outcome: Any) -> FloatArray:
        """Return 1 where a region holds the outcome, 0 where not, NaN where that is missing."""

    @abstractmethod
    def sizes(self) -> dict[str, float]:
        """Summarise how large the regions are, as `conformal_metrics` reports it."""

    def plot(self, true_outcome: Any = None, **graphics: Unpack[Graphics]) -> pd.DataFrame:
        """Draw the regions with matplotlib, marking the outcomes that they miss.

        Parameters
        ----------
        true_outcome
            The m outcomes, if they are known.
        **graphics
            ``main``, ``xlab``, ``ylab``, ``xlim``, ``ylim``, and ``ax`` to draw on.

        Returns
        -------
        DataFrame
            `to_frame`'s table.
        """
        style, known = Style.of(graphics), None
        if true_outcome is not None:
            known = Truth(self._outcomes(true_outcome), self.covers(true_outcome))
        what = self._what()
        title = f"{what[0].upper()}{what[1:]}\n{self._guarantee()}"
        self._draw(Canvas(style, title, self.index, known))
        return self.to_frame()

    def to_json(self) -> dict[str, Any]:
        """Summarise the regions, without bounds or sets. Mirrors ``rtemis::to_json``."""
        what = f"{_percent(self.coverage)} {self._what()}"
        new, calibration = self.data_fingerprint, self.calibration_fingerprint
        summary = {
            "type": self.type,
            "algorithm": self.algorithm,
            "description": f"{what}, calibrated on {self.n_calibration}",
            "method": self.method,
            "score": self.score,
            "alpha": self.config.alpha,
            "coverage": self.coverage,
            "q": self.q,
            "n_cases": len(self),
            "n_calibration": self.n_calibration,
            "config": self.config.to_json(),
            "data_fingerprint": new and new.to_json(),
            "calibration_fingerprint": calibration and calibration.to_json(),
        }
        return {name: value for name, value in summary.items() if value is not None}

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> Any:
        if not (isinstance(name, str) and hasattr(self, name)):
            raise KeyError(f"A region has no property {name!r}. For its rows, use `to_frame()`.")
        return getattr(self, name)

    def __repr__(self) -> str:
        return f"{class_line(type(self).__name__)}\n{self._sentence()}"

    def _repr_html_(self) -> str:
        return region_html(type(self).__name__, self._sentence(), len(self), self._frame)

    def _what(self) -> str:
        noun = "intervals" if self.type == "Interval" else f"{self.score} sets"
        return f"{METHOD_NAMES[self.method]} {noun} for {len(self)} case{'s' * (len(self) != 1)}"

    def _guarantee(self) -> str:
        nominal = 1 - self.config.alpha
        guarantee = f"{_percent(self.coverage)} guaranteed"
        if math.isclose(self.coverage, nominal, rel_tol=_NEARLY_EQUAL):
            return guarantee
        return f"{guarantee} ({_percent(nominal)} nominal)"

    @abstractmethod
    def _sentence(self) -> str: ...

    @abstractmethod
    def _frame(self, rows: slice | IntArray) -> pd.DataFrame: ...

    @abstractmethod
    def _outcomes(self, true_outcome: Any) -> FloatArray: ...

    @abstractmethod
    def _draw(self, canvas: Canvas) -> None: ...


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PredictionInterval(PredictionRegion):
    """Intervals for numbers: ``predicted``, ``lower`` and ``upper`` hold m numbers each."""

    type = "Interval"

    predicted: FloatArray
    lower: FloatArray
    upper: FloatArray

    @property
    def width(self) -> FloatArray:
        """``upper - lower``."""
        return self.upper - self.lower

    def covers(self, true_outcome: Any) -> FloatArray:
        values = self._outcomes(true_outcome)
        return np.where(np.isnan(values), np.nan, (self.lower <= values) & (values <= self.upper))

    def sizes(self) -> dict[str, float]:
        width = self.width
        return {"mean_width": float(width.mean()), "median_width": float(np.median(width))}

    def to_json(self) -> dict[str, Any]:
        extremes = {"min_width": float(self.width.min()), "max_width": float(self.width.max())}
        return super().to_json() | self.sizes() | extremes

    def _sentence(self) -> str:
        return f"{self._what()}, {self._guarantee()}, mean width {dd_sci(self.width.mean())}"

    def _frame(self, rows: slice | IntArray) -> pd.DataFrame:
        names = ("predicted", "lower", "upper", "width")
        return pd.DataFrame({name: getattr(self, name)[rows] for name in names}, self.index[rows])

    def _outcomes(self, true_outcome: Any) -> FloatArray:
        return truth.numbers(true_outcome, len(self))

    def _draw(self, canvas: Canvas) -> None:
        draw_intervals(self.predicted, self.lower, self.upper, canvas)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PredictionSet(PredictionRegion):
    """Sets of class labels.

    Attributes
    ----------
    levels
        The K labels, in the order of the training levels. `classes` has them as a list.
    mask
        m x K: whether each label is in each set.
    probabilities
        m x K: the model's probabilities. `predicted_prob` has them as a frame.
    """

    type = "Set"

    levels: tuple[str, ...]
    mask: BoolArray
    probabilities: FloatArray

    @property
    def classes(self) -> list[str]:
        """The K labels, in the order of the training levels."""
        return list(self.levels)

    @property
    def predicted_prob(self) -> pd.DataFrame:
        """The m x K probabilities; for the fold methods, the mean over the folds."""
        return matrix(self.probabilities.copy(), self.levels)

    @property
    def set_size(self) -> IntArray:
        """The number of labels in each set, which may be 0."""
        return set_sizes(self.mask)

    @cached_property
    def sets(self) -> list[list[str]]:
        """The labels of each set, in level order."""
        return label_lists(self.mask, self.levels)

    def covers(self, true_outcome: Any) -> FloatArray:
        codes = self._outcomes(true_outcome)
        known = codes >= 0
        held = self.mask[np.arange(len(self)), np.where(known, codes, 0).astype(np.intp)]
        return np.where(np.isnan(codes), np.nan, held & known)

    def sizes(self) -> dict[str, float]:
        size = self.set_size
        rates = {"mean_set_size": size, "singleton_rate": size == 1, "empty_rate": size == 0}
        return {name: float(values.mean()) for name, values in rates.items()}

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"classes": self.classes} | self.sizes()

    def _sentence(self) -> str:
        return (
            f"{self._what()} over {len(self.levels)} classes, {self._guarantee()}, "
            f"mean size {dd_sci(self.set_size.mean())}"
        )

    def _frame(self, rows: slice | IntArray) -> pd.DataFrame:
        mask, names = self.mask[rows], [f"prob_{label}" for label in self.levels]
        frame = pd.DataFrame(self.probabilities[rows], self.index[rows], names, copy=True)
        frame.insert(0, "set_size", set_sizes(mask))
        frame.insert(0, "set", np.fromiter(label_lists(mask, self.levels), object, len(mask)))
        return frame

    def _outcomes(self, true_outcome: Any) -> FloatArray:
        return truth.labels(true_outcome, len(self), self.levels)

    def _draw(self, canvas: Canvas) -> None:
        draw_sets(self.mask, self.probabilities, self.levels, canvas)


def _percent(share: float) -> str:
    return f"{format_number(100 * share)}%"
