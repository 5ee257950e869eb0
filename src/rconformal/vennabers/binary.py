"""The calibrators of an event's probability: for one calibration set, and for folds."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, Unpack, get_args

import numpy as np
import pandas as pd

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal.r.graphics import Graphics, Style
from rconformal.r.numbers import format_number
from rconformal.r.rounding import round_doubles
from rconformal.vennabers.calibrator import Calibrator, CrossCalibrator
from rconformal.vennabers.inputs import number_table, number_vector
from rconformal.vennabers.options import LOSSES, Loss, choice, choices
from rconformal.vennabers.plots.maps import DIAGRAMS, Curve, Diagram, Panel, plot_maps
from rconformal.vennabers.tables import frame, stacked

BOUND_COLUMNS = ("lower", "upper", "probability")
OutputType = Literal["response", "class", "details"]
OUTPUT_TYPES: tuple[OutputType, ...] = get_args(OutputType)


class Classifier(ABC):
    """The plot that all calibrators of class probabilities share."""

    def plot(
        self,
        which: Diagram | list[Diagram] = "map",
        loss: Loss = "log",
        **graphics: Unpack[Graphics],
    ) -> pd.DataFrame:
        """Draw the calibration map, with a panel per class or pair and a colour per fold.

        Mirrors R's ``plot.venn_abers`` and ``plot.cross_venn_abers``.

        Parameters
        ----------
        which : "map", "width" or a list of both
            The bounds with their merged probability, and the distance between the bounds.
        loss : {"log", "brier"}
            How the bounds are merged.
        **graphics
            ``main``, ``xlab``, ``ylab``, ``xlim``, ``ylim``, and ``ax`` with axes for each panel.

        Returns
        -------
        DataFrame
            ``score, lower, upper, probability, width`` at 0, the knots and 1, behind ``fold`` and
            ``class`` or ``class_1, class_2`` where they apply.
        """
        diagrams = choices("which", which, DIAGRAMS)
        panels = self.panels(choice("loss", loss, LOSSES))
        return plot_maps(panels, diagrams, Style.of(graphics))

    @abstractmethod
    def panels(self, loss: Loss) -> list[Panel]:
        """Return what `plot` draws."""


@dataclass(frozen=True, eq=False, repr=False)
class VennAbers(Calibrator, Classifier):
    """An inductive Venn-Abers calibrator of 0/1 labels, as `venn_abers` returns it.

    Attributes
    ----------
    running_events : ndarray of shape (K + 1,)
        Zero, then the number of events up to and including each knot.
    """

    running_events: FloatArray

    @classmethod
    def from_arrays(cls, events: BoolArray, scores: FloatArray, precision: int | None) -> Self:
        """Fit one or more rows that have been checked."""
        from rconformal._core.isotonic import event_diagram
        from rconformal._core.venn_abers import event_bounds

        rounded = scores if precision is None else round_doubles(scores, precision)
        diagram = event_diagram(rounded, events)
        return cls(diagram.knots, *event_bounds(diagram), diagram.rows, diagram.totals)

    @property
    def events(self) -> float:
        """The number of events among the calibration rows, as a double like R's."""
        return float(self.running_events[-1])

    def predict(
        self,
        newdata: object,
        *,
        loss: Loss = "log",
        type: Literal["response", "class"] = "response",
    ) -> Any:
        """Calibrate new probabilities. Mirrors R's ``predict.venn_abers``.

        Parameters
        ----------
        newdata : vector of length m
            The same model's probabilities of the event for new cases.
        loss : {"log", "brier"}
            How the two bounds are merged into one probability.
        type : {"response", "class"}
            A frame with ``lower, upper, probability``, or whether ``probability >= 0.5``.
        """
        choice("loss", loss, LOSSES)
        choice("type", type, ("response", "class"))
        scores = number_vector("newdata", newdata, unit=True)
        if type == "class":
            return self.probability(scores, loss) >= 0.5
        return frame(self.bounds(scores, loss), BOUND_COLUMNS)

    def bounds(self, scores: FloatArray, loss: Loss) -> FloatArray:
        """Return the rows lower, upper and probability for scores that have been checked."""
        return self._steps.look_up(self._cells(loss), scores)

    def probability(self, scores: FloatArray, loss: Loss) -> FloatArray:
        """Return only the last row of `bounds`."""
        return self._steps.look_up(self._cells(loss), scores, skip=2).ravel()

    def panels(self, loss: Loss) -> list[Panel]:
        return [Panel({None: self._curve(loss)})]

    def _curve(self, loss: Loss) -> Curve:
        return Curve(self.knots, self._steps, self._cells(loss))

    def _cells(self, loss: Loss) -> FloatArray:
        if loss not in self._cells_by_loss:
            from rconformal._core.venn_abers import merge_bounds

            lower, upper = self._steps.lower, self._steps.upper
            merged = merge_bounds(lower, upper, loss)
            self._cells_by_loss[loss] = np.column_stack([lower, upper, merged])
        return self._cells_by_loss[loss]

    @cached_property
    def _cells_by_loss(self) -> dict[Loss, FloatArray]:
        return {}

    @cached_property
    def _log_terms(self) -> FloatArray:
        from rconformal._core.venn_abers import log_terms

        return np.ascontiguousarray(log_terms(self._steps.lower, self._steps.upper).T)

    def __repr__(self) -> str:
        return (
            "<venn_abers>\n"
            f"Calibration observations: {self.observations}\n"
            f"Event observations: {format_number(self.events)}\n"
            f"Unique probability knots: {self.knots.size}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class CrossVennAbers(CrossCalibrator[VennAbers], Classifier):
    """A cross Venn-Abers calibrator of 0/1 labels, as `cross_venn_abers` returns it."""

    @classmethod
    def from_arrays(
        cls,
        events: BoolArray,
        scores: FloatArray,
        rows: Mapping[str, IntArray],
        precision: int | None,
    ) -> Self:
        """Fit checked data, given the rows of each fold."""
        fit = VennAbers.from_arrays
        return cls({fold: fit(events[own], scores[own], precision) for fold, own in rows.items()})

    def predict(self, newdata: object, *, loss: Loss = "log", type: OutputType = "response") -> Any:
        """Calibrate new probabilities. Mirrors R's ``predict.cross_venn_abers``.

        Parameters
        ----------
        newdata : DataFrame of shape (m, F)
            Each fold model's probabilities for the same new cases, in columns named by fold ID.
        loss : {"log", "brier"}
            How the folds' bounds are merged into one probability.
        type : {"response", "class", "details"}
            A frame with ``probability``; whether that is 0.5 or more; or a dict with the frame as
            ``prediction`` and each fold's own bounds as ``folds``.
        """
        choice("loss", loss, LOSSES)
        choice("type", type, OUTPUT_TYPES)
        table = number_table("newdata", newdata, self.folds, "fold", unit=True)
        scores = dict(zip(self.calibrators, table, strict=True))
        probability = self.probability(scores, loss)
        if type == "class":
            return probability >= 0.5
        prediction = frame(probability[np.newaxis], ("probability",))
        if type == "response":
            return prediction
        parts = [({"fold": fold}, block) for fold, block in self.bounds(scores, loss).items()]
        return {"prediction": prediction, "folds": stacked(parts, BOUND_COLUMNS, numbered=True)}

    def bounds(self, scores: Mapping[str, FloatArray], loss: Loss) -> dict[str, FloatArray]:
        """Return each fold's `VennAbers.bounds`, given each fold's checked scores."""
        return {fold: each.bounds(scores[fold], loss) for fold, each in self.calibrators.items()}

    def probability(self, scores: Mapping[str, FloatArray], loss: Loss) -> FloatArray:
        """Return the merged probability, given each fold's checked scores."""
        from rconformal._core.sums import compensated_mean
        from rconformal._core.venn_abers import merge_log_terms

        folds = self.calibrators.items()
        if loss == "brier":
            return compensated_mean(each.probability(scores[fold], loss) for fold, each in folds)
        terms = (each._steps.look_up(each._log_terms, scores[fold]) for fold, each in folds)
        return merge_log_terms(compensated_mean(terms))

    def panels(self, loss: Loss) -> list[Panel]:
        return [Panel({fold: each._curve(loss) for fold, each in self.calibrators.items()})]

    def __repr__(self) -> str:
        return (
            "<cross_venn_abers>\n"
            f"Folds: {len(self.calibrators)}\n"
            f"Calibration observations: {self.observations}"
        )
