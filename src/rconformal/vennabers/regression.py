"""The calibrators of a numeric prediction: for one calibration set, and for folds."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, Unpack

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal.r.graphics import Graphics, Limits, Style
from rconformal.r.printing import list_printout
from rconformal.vennabers.calibrator import Calibrator, CrossCalibrator
from rconformal.vennabers.folds import read_folds
from rconformal.vennabers.inputs import number_table, number_vector, regression_data
from rconformal.vennabers.moderation import check_moderation, resolve_moderation
from rconformal.vennabers.options import NOT_GIVEN, NotGiven, choice, choices
from rconformal.vennabers.plots.maps import DIAGRAMS, Curve, Diagram, Panel, Scale, plot_maps
from rconformal.vennabers.tables import frame

REGRESSION_COLUMNS = ("prediction", "lower", "upper")


@dataclass(frozen=True, eq=False, repr=False)
class VennAbersRegression(Calibrator):
    """An inductive regression calibrator, as `venn_abers_regression` returns it.

    Attributes
    ----------
    lower_clip, upper_clip : tuple of two floats
        The ranges to which the labels were clipped for the lower and for the upper bound.
    running_lower, running_upper : ndarray of shape (K + 1,)
        Zero, then the total of those clipped labels up to and including each knot, on the scale
        on which ``a`` is 0 and ``b`` is 1.
    requested : dict
        Whichever of ``m`` and ``epsilon`` the caller passed.
    m : int
        The number of labels at each end that are moderated.
    """

    lower_clip: tuple[float, float]
    upper_clip: tuple[float, float]
    running_lower: FloatArray
    running_upper: FloatArray
    requested: dict[str, float]
    m: int

    @classmethod
    def from_arrays(
        cls, labels: FloatArray, scores: FloatArray, requested: Mapping[str, float]
    ) -> Self:
        """Fit checked data, given what `check_moderation` returned."""
        from rconformal._core.venn_abers_regression import regression_bounds

        m = resolve_moderation(requested, labels.size)
        low, high = regression_bounds(scores, labels, m)
        knots, counts, low_totals = low.diagram
        totals = (low_totals, high.diagram.totals)
        clips = (low.clip, high.clip)
        return cls(knots, low.bound, high.bound, counts, *clips, *totals, dict(requested), m)

    @property
    def a(self) -> float:
        """The m-th lowest label, below which no bound lies."""
        return self.lower_clip[0]

    @property
    def b(self) -> float:
        """The m-th highest label, above which no bound lies."""
        return self.upper_clip[1]

    @property
    def epsilon(self) -> float:
        """``2 * m / (observations + 1)``, which can be less than the requested ``epsilon``."""
        return 2 * self.m / (self.observations + 1)

    def predict(self, newdata: object) -> pd.DataFrame:
        """Calibrate a vector of new predictions, giving ``prediction, lower, upper``.

        Mirrors R's ``predict.venn_abers_regression``. The bounds enclose a calibrated mean; they
        are no prediction interval.
        """
        return frame(self.bounds(number_vector("newdata", newdata)), REGRESSION_COLUMNS)

    def bounds(self, scores: FloatArray) -> FloatArray:
        """Return the rows prediction, lower and upper for scores that have been checked."""
        return self._steps.look_up(self._cells, scores)

    def plot(
        self, which: Diagram | list[Diagram] = "map", **graphics: Unpack[Graphics]
    ) -> pd.DataFrame:
        """Draw the calibration map, its width or both. Mirrors R's ``plot.venn_abers_regression``.

        Returns ``score, lower, upper, prediction, width`` at the ends of the horizontal axis and
        at the knots between them. ``graphics`` takes ``main``, ``xlab``, ``ylab``, ``xlim``,
        ``ylim`` and ``ax``.
        """
        return _plot(Panel({None: self._curve()}), [self], which, graphics)

    def _curve(self) -> Curve:
        return Curve(self.knots, self._steps, self._cells.take([1, 2, 0], axis=1))

    @cached_property
    def _cells(self) -> FloatArray:
        from rconformal._core.venn_abers_regression import merge_regression_bounds

        lower, upper = self._steps.lower, self._steps.upper
        point = merge_regression_bounds(lower, upper, self.a, self.b)
        return np.column_stack([point, lower, upper])

    def _r_list(self) -> tuple[dict[str, object], str]:
        names = ("knots", "lower", "upper", "a", "b", "observations", "requested")
        fields = {name: getattr(self, name) for name in names}
        return fields | {"m": float(self.m), "epsilon": self.epsilon}, "venn_abers_regression"

    def __repr__(self) -> str:
        return list_printout(*self._r_list())


@dataclass(frozen=True, eq=False, repr=False)
class CrossVennAbersRegression(CrossCalibrator[VennAbersRegression]):
    """A cross regression calibrator, as `cross_venn_abers_regression` returns it."""

    @classmethod
    def from_arrays(
        cls, folds: Mapping[str, tuple[FloatArray, FloatArray]], requested: Mapping[str, float]
    ) -> Self:
        """Fit each fold's checked labels and scores, given what `check_moderation` returned."""
        calibrators = {}
        for fold, (labels, scores) in folds.items():
            try:
                calibrators[fold] = VennAbersRegression.from_arrays(labels, scores, requested)
            except ValueError as error:
                raise ValueError(f"Fold ‘{fold}’: {error}") from None
        return cls(calibrators)

    def predict(self, newdata: object, *, type: Literal["response", "details"] = "response") -> Any:
        """Calibrate new predictions. Mirrors R's ``predict.cross_venn_abers_regression``.

        Parameters
        ----------
        newdata : DataFrame of shape (m, F)
            Each fold model's predictions for the same new cases, in columns named by fold ID.
        type : {"response", "details"}
            A frame with the folds' means of ``prediction, lower, upper``; or a dict with that
            frame as ``prediction`` and each fold's own, by ID, as ``folds``.
        """
        choice("type", type, ("response", "details"))
        table = number_table("newdata", newdata, self.folds, "fold")
        scores = dict(zip(self.calibrators, table, strict=True))
        prediction = frame(self.mean_bounds(scores), REGRESSION_COLUMNS)
        if type == "response":
            return prediction
        folds = {
            fold: frame(each.bounds(scores[fold]), REGRESSION_COLUMNS)
            for fold, each in self.calibrators.items()
        }
        return {"prediction": prediction, "folds": folds}

    def mean_bounds(self, scores: Mapping[str, FloatArray]) -> FloatArray:
        """Average `VennAbersRegression.bounds` over the folds, given each one's checked scores."""
        from rconformal._core.sums import compensated_sum

        folds = self.calibrators.items()
        largest = max(max(-each.a, each.b) for _, each in folds)
        # A power of two scales exactly, and keeps the sum of huge values finite.
        scale = 0.5 ** len(folds).bit_length() if math.isinf(2 * largest * len(folds)) else 1.0
        terms = (each.bounds(scores[fold]) * scale for fold, each in folds)
        return compensated_sum(terms) / (len(folds) * scale)

    def plot(
        self, which: Diagram | list[Diagram] = "map", **graphics: Unpack[Graphics]
    ) -> pd.DataFrame:
        """Draw the folds' maps in colour, as `VennAbersRegression.plot` draws one.

        Mirrors R's ``plot.cross_venn_abers_regression``. The table starts with ``fold``.
        """
        curves = {fold: each._curve() for fold, each in self.calibrators.items()}
        return _plot(Panel(curves), list(self.calibrators.values()), which, graphics)

    def _r_list(self) -> tuple[dict[str, object], str]:
        names = ("folds", "calibrators", "observations")
        return {name: getattr(self, name) for name in names}, "cross_venn_abers_regression"

    def __repr__(self) -> str:
        return list_printout(*self._r_list())


def venn_abers_regression(
    truth: object,
    prediction: object,
    *,
    m: int | NotGiven = NOT_GIVEN,
    epsilon: float | None = None,
) -> VennAbersRegression:
    """Fit an inductive Venn-Abers calibrator to a model's numeric predictions for held-out rows.

    Mirrors R's ``vennabers::venn_abers_regression``.

    Parameters
    ----------
    truth, prediction : vectors of k finite numbers
        There must be at least ``2 * m + 1``.
    m : int, default 1
        The number of labels at each end that are moderated. More clips more outliers.
    epsilon : float, optional
        In place of ``m``, which becomes ``floor(epsilon * (k + 1) / 2)``. It is no error rate.

    Examples
    --------
    >>> fit = venn_abers_regression([1, 2, 3, 4, 5], [1.5, 2.5, 2.75, 3.5, 4.5])
    >>> fit.predict([3.0])
       prediction  lower  upper
    0    2.833333    2.0    4.5
    """
    labels, scores = regression_data(truth, prediction)
    return VennAbersRegression.from_arrays(labels, scores, check_moderation(m, epsilon))


def cross_venn_abers_regression(
    truth: object,
    prediction: object,
    fold: object,
    *,
    m: int | NotGiven = NOT_GIVEN,
    epsilon: float | None = None,
) -> CrossVennAbersRegression:
    """Fit a cross Venn-Abers calibrator to out-of-fold numeric predictions.

    Mirrors R's ``vennabers::cross_venn_abers_regression``. Keep the fold models: `predict` needs
    the predictions of each of them.

    Parameters
    ----------
    truth, prediction, m, epsilon
        As for `venn_abers_regression`. ``epsilon`` is turned into ``m`` fold by fold.
    fold : vector of length k
        Each row's fold, as a string or a whole number above 0. There must be two or more folds.

    Examples
    --------
    >>> values = [1, 2, 3, 4, 5, 6]
    >>> cross_venn_abers_regression(values, values, [2, 1, 2, 1, 2, 1]).folds
    ('2', '1')
    """
    labels, scores = regression_data(truth, prediction)
    rows = read_folds(fold, labels.size).rows()
    folds = {name: (labels[own], scores[own]) for name, own in rows.items()}
    return CrossVennAbersRegression.from_arrays(folds, check_moderation(m, epsilon))


def _plot(
    panel: Panel, fits: Sequence[VennAbersRegression], which: object, graphics: Graphics
) -> pd.DataFrame:
    diagrams = choices("which", which, DIAGRAMS)
    style = Style.of(graphics)
    ends = (min(style.xlim), max(style.xlim)) if style.xlim else _widened_range(fits)
    levels = sorted({end for fit in fits for end in (fit.a, fit.b)})
    return plot_maps(
        [panel], diagrams, style, Scale("prediction", "Point prediction", ends, levels)
    )


def _widened_range(fits: Sequence[VennAbersRegression]) -> Limits:
    low = min(float(fit.knots[0]) for fit in fits)
    high = max(float(fit.knots[-1]) for fit in fits)
    margin = (high / 2 - low / 2) / 10 or (abs(low) / 20 if low else 0.05)
    return max(low - margin, -sys.float_info.max), min(high + margin, sys.float_info.max)
