"""The two isotonic fits that define a pair of Venn-Abers bounds.

A calibrator finds its bounds without fitting anything. The fits are made here from its own running
totals, to be looked at; the bounds that an explanation states are the calibrator's.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._core.isotonic import isotonic_fit
from rconformal._walkthrough import panels
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.steps import Table, excerpt
from rconformal.vennabers.binary import VennAbers
from rconformal.vennabers.regression import VennAbersRegression

Inductive = VennAbers | VennAbersRegression


@dataclass(frozen=True, eq=False)
class TwoFits:
    """A calibrator's distinct scores with a new one among them, at position ``new``.

    ``labels`` has the mean label at each score and ``fits`` the isotonic fit, both with one row for
    the lower bound and one for the upper.
    """

    regression: bool
    scores: FloatArray
    counts: IntArray
    labels: FloatArray
    fits: FloatArray
    new: int
    bounds: tuple[float, float]

    @classmethod
    def of(cls, calibrator: Inductive, score: float) -> Self:
        """Add the score with the lowest and with the highest label, and fit each time."""
        if isinstance(calibrator, VennAbers):
            running, a, b = [calibrator.running_events] * 2, 0.0, 1.0
            lower, upper, _ = calibrator.bounds(np.array([score]), "log")[:, 0]
        else:
            running = [calibrator.running_lower, calibrator.running_upper]
            a, b = calibrator.a, calibrator.b
            _, lower, upper = calibrator.bounds(np.array([score]))[:, 0]
        new = int(np.searchsorted(calibrator.knots, score, "right"))
        scores, counts = (
            np.insert(calibrator.knots, new, score),
            np.insert(calibrator.counts, new, 1),
        )
        totals = np.insert(np.diff(running), new, [0, 1], axis=1)
        # A score that equals a knot has a line of its own, but shares that knot's fitted value.
        knot = np.cumsum(np.append(False, scores[1:] != scores[:-1]))
        rows, *sums = (
            np.append(0.0, np.bincount(knot, each).cumsum()) for each in (counts, *totals)
        )
        fits = np.array([isotonic_fit(rows, each)[knot] for each in sums])
        labels, fits = (a * (1 - unit) + b * unit for unit in (totals / counts, fits))
        regression = isinstance(calibrator, VennAbersRegression)
        return cls(regression, scores, counts, labels, fits, new, (lower, upper))

    @property
    def digits(self) -> Digits:
        """The decimals of labels and fits."""
        ends = self.labels[:, self.new]
        return Digits.of(np.diff(ends / 2), ends) if self.regression else Digits()

    def table(self) -> Table:
        """Tabulate the scores, of many only those next to the new one."""
        shown = excerpt(len(self.scores), self.new - 1, self.new, self.new + 1)
        scores, counts, digits = self.scores[shown], self.counts[shown], self.digits
        own = Digits.of(scores, scores) if self.regression else digits
        columns = {"score": own.separating(scores).column(scores), "rows": list(map(str, counts))}
        (low, high), (lower, upper) = self.labels[:, shown], self.fits[:, shown]
        if self.regression:
            columns |= digits.columns(
                {"label for\nlower": low, "fit\nwith a": lower}
                | {"label for\nupper": high, "fit\nwith b": upper}
            )
        else:
            events = Digits(0).column(low * counts)
            events[int(np.searchsorted(shown, self.new))] = "0 or 1"
            columns |= {"events": events} | digits.columns(
                {"fit with 0": lower, "fit with 1": upper}
            )
        return Table.of(columns, shown, len(self.scores), {self.new: "new"})

    def working(self) -> list[str]:
        """Write each bound as the mean of the rows that are pooled with the new one."""
        lines, digits = [], self.digits
        for side, name in enumerate(("lower", "upper")):
            pooled = self._pooled(side)
            rows, bound = int(self.counts[pooled].sum()), float(self.bounds[side])
            total = (digits if self.regression else Digits(0))(bound * rows)
            lines.append(
                f"{name} = {'total' if self.regression else 'events'} / rows in the new row's pool "
                f"= {total} / {rows} = {digits(bound)}"
            )
        return lines

    def panels(self, subject: str = "") -> list[panels.Panel]:
        """Return a picture of each fit."""
        labels = ("a", "b") if self.regression else ("0", "1")
        return [
            partial(
                panels.isotonic_fit,
                np.array([self.scores, self.labels[side], self.fits[side]]),
                self.labels[:, self.new],
                self.new,
                self._pooled(side),
                f"New label {labels[side]}: {name} = {self.digits(self.bounds[side])}",
                f"Score{subject}",
            )
            for side, name in enumerate(("lower", "upper"))
        ]

    def _pooled(self, side: int) -> slice:
        level = np.flatnonzero(self.fits[side] == self.fits[side, self.new])
        return slice(level[0], level[-1] + 1)
