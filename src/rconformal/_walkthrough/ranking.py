"""What the explanations of all conformal methods share: the rank, and what it guarantees."""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._learners.table import Table as Features
from rconformal._walkthrough import panels
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.steps import Columns, NewRows, Step, Table, excerpt, ordinal, unbroken
from rconformal.r.cells import abridged
from rconformal.rtemis.conformal_prediction.folds import FoldPredictor
from rconformal.rtemis.conformal_prediction.predictor import (
    ConformalPredictor,
    read_new_rows,
)
from rconformal.rtemis.conformal_prediction.regions import METHOD_NAMES
from rconformal.rtemis.conformal_prediction.split import ThresholdPredictor

_FOLD_WIDTH = 11


class Request(NamedTuple):
    """The new rows that are listed, with the APS draws that `predict` would give them next."""

    rows: NewRows
    features: Features
    uniforms: FloatArray | None

    @classmethod
    def of(
        cls, predictor: ConformalPredictor, newdata: object, row: int, offset: int | None
    ) -> Self:
        """Check ``newdata`` and look ahead in a copy of the predictor's stream."""
        features, _ = read_new_rows(predictor.model, newdata)
        rows = NewRows.of(len(features), row)
        uniforms = None
        if draws := predictor.draws:
            uniforms = draws.copy().take(rows.shown[-1] + 1, offset)[rows.shown]
        return cls(rows, features.take(rows.shown), uniforms)

    def answers(self, predictor: ConformalPredictor) -> dict[str, Any]:
        """Return the fields of the listed rows' region, as `predict` computes them."""
        return predictor.region_fields(self.features, lambda: self.uniforms)


class Ranking(NamedTuple):
    """The lines to show of a table that is sorted by score, and the calibration rows on them."""

    predictor: ThresholdPredictor
    order: IntArray
    shown: IntArray

    @classmethod
    def of(cls, predictor: ThresholdPredictor) -> Self:
        """Sort the scores, and keep the neighbours of the threshold in view."""
        k = predictor.rank
        shown = excerpt(predictor.n_calibration, 1, k - 2, k - 1, k)
        return cls(predictor, np.argsort(predictor.scores, kind="stable"), shown)

    @property
    def rows(self) -> IntArray:
        return self.order[self.shown]

    def steps(self, rule: str, columns: Columns, digits: Digits) -> list[Step]:
        """Return the steps that score and sort the calibration rows, and pick the threshold."""
        n, k = self.predictor.n_calibration, self.predictor.rank
        scores = digits.column(self.predictor.scores[self.rows])
        columns = {"rank": self.shown + 1, "row": self.rows + 1, **columns, "score": scores}
        return [
            Step(
                f"Score the {n} calibration rows, and sort them. {rule}",
                Table.of(columns, self.shown, n, {k - 1: "q"}),
            ),
            Step(
                "Take the score of rank k as the threshold q. The + 1 makes room for the new row.",
                working=[
                    rank_working(self.predictor),
                    f"q = the {ordinal(k)} smallest score = {digits(self.predictor.q)}",
                ],
            ),
        ]

    def panel(self, digits: Digits) -> panels.Panel:
        scores, k = self.predictor.scores[self.order], self.predictor.rank
        return partial(panels.ranked_scores, scores, k, digits)


def rank_working(predictor: ConformalPredictor) -> str:
    """Work out k. Where doubles overshoot a whole number, as they do in R, show by how much."""
    n, alpha, k = predictor.n_calibration, predictor.config.alpha, predictor.rank
    product = (n + 1) * (1 - alpha)
    text = f"{product:.12g}"
    if float(text) == k - 1:
        text = repr(product)
    return (
        f"k = ceil((n + 1) * (1 - alpha)) = ceil({n + 1} * {1 - alpha:.12g}) = ceil({text}) = {k}"
    )


def held_out_columns(predictor: FoldPredictor, positions: IntArray) -> dict[str, list[object]]:
    """Return the training row and the fold of the scores at these positions."""
    folds = np.searchsorted(predictor.starts, positions, "right") - 1
    held_out, names = predictor.model.outer_resampler.held_out_rows, fold_names(predictor)
    pairs = zip(folds.tolist(), positions - predictor.starts[folds], strict=True)
    return {
        "row": [held_out(fold)[place] + 1 for fold, place in pairs],
        "fold": [names[fold] for fold in folds],
    }


def fold_names(predictor: FoldPredictor) -> list[str]:
    """Return the folds' names, short enough for a table."""
    return abridged(predictor.model.models, _FOLD_WIDTH)


def title(predictor: ConformalPredictor) -> str:
    """Name the method, the model and the level."""
    method = METHOD_NAMES[predictor.method]
    kind = f"{predictor.score} sets" if predictor.model.classes else "intervals"
    return (
        f"{method[0].upper()}{method[1:]} {kind} from {predictor.model.algorithm}, "
        f"alpha = {predictor.config.alpha:.12g}"
    )


def guarantee(predictor: ConformalPredictor) -> str:
    """Say what the regions promise."""
    alpha, n, k = predictor.config.alpha, predictor.n_calibration, predictor.rank
    if not isinstance(predictor, FoldPredictor):
        # Rounded down, so that the promise stays true.
        share = unbroken(f"k / (n + 1) = {k}/{n + 1}, or {1000 * k // (n + 1) / 10:g}%")
        return (
            "If the rows are exchangeable, a new row's score is at most q, and so its outcome is "
            f"covered, with probability at least {share}."
        )
    slack = "" if len(predictor.model.models) == n else ", less a slack for folds of several rows"
    return (
        f"If the rows are exchangeable, coverage is at least {100 * max(0, 1 - 2 * alpha):.7g}% "
        f"(1 - 2 alpha){slack}. It is usually near {100 * (1 - alpha):.7g}%."
    )
