"""The explanations of binary and regression Venn-Abers calibrators, inductive and cross."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.venn_abers import log_terms
from rconformal._walkthrough import panels
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.isotonic import Inductive, TwoFits
from rconformal._walkthrough.result import Walkthrough
from rconformal._walkthrough.steps import LABEL_WIDTH, WHOLE_TABLE, NewRows, Step, Table, excerpt
from rconformal.r.cells import abridged
from rconformal.vennabers.binary import BOUND_COLUMNS, CrossVennAbers, VennAbers
from rconformal.vennabers.options import Loss
from rconformal.vennabers.regression import CrossVennAbersRegression, VennAbersRegression

#: The new rows' scores; for a cross calibrator, by fold ID.
Scores = FloatArray | Mapping[str, FloatArray]

LOSS_NAMES: dict[Loss, str] = {"log": "log loss", "brier": "Brier loss"}
_FOLDS = 10
_POOLING = "which pools neighbours until their means rise"
_UNPROVED = "The merged value carries no guarantee, and the bounds are no confidence interval."


class Worked(NamedTuple):
    """The steps from one new row's scores to its answer, their pictures, and the listed answers."""

    steps: list[Step]
    panels: list[panels.Panel]
    answers: dict[str, list[str]]


def explain_binary(
    calibrator: VennAbers | CrossVennAbers, scores: Scores, rows: NewRows, loss: Loss
) -> Walkthrough:
    """Explain an event's probability, given the listed rows' scores."""
    steps, pictures, answers = work_binary(calibrator, scores, rows, loss)
    inductive = isinstance(calibrator, VennAbers)
    promise = "If the rows are exchangeable, the bound for the true label is perfectly calibrated. "
    return Walkthrough(
        f"{'Inductive' if inductive else 'Cross'} Venn-Abers on {calibrator.observations} "
        f"calibration rows, {LOSS_NAMES[loss]}",
        steps + rows.others(answers),
        promise * inductive + _UNPROVED,
        pictures,
    )


def work_binary(
    calibrator: VennAbers | CrossVennAbers, scores: Scores, rows: NewRows, loss: Loss
) -> Worked:
    """Work from the scores of an event to its probability."""
    digits = Digits()
    if isinstance(calibrator, VennAbers):
        assert isinstance(scores, np.ndarray)
        fits, bounds = TwoFits.of(calibrator, scores[rows.place]), calibrator.bounds(scores, loss)
        merger = Step("Merge the two bounds.", working=_merged(bounds[:, rows.place], loss))
        answers = {"score": scores} | dict(zip(BOUND_COLUMNS, bounds, strict=True))
        return Worked([_fitting(fits, rows), merger], fits.panels(), digits.columns(answers))
    assert isinstance(scores, Mapping)
    probability = calibrator.probability(scores, loss)
    by_fold = np.array(list(calibrator.bounds(scores, loss).values()))[:, :, rows.place]
    lower, upper, own = by_fold.T.copy()
    merged = digits(probability[rows.place])
    if loss == "log":
        u, v = map(digits, np.exp(log_terms(lower, upper).mean(axis=1)))
        working = [
            f"U = the geometric mean of upper = {u}; V = that of 1 - lower = {v}",
            f"probability = U / (U + V) = {u} / ({u} + {v}) = {merged}",
        ]
    else:
        working = [
            "merged = upper + (lower^2 - upper^2) / 2",
            f"probability = the mean of merged = {digits(own.sum())} / {len(own)} = {merged}",
        ]
    columns = {"lower": lower, "upper": upper} | ({"merged": own} if loss == "brier" else {})
    steps, pictures = _across_folds(
        calibrator.calibrators, scores, rows, columns, own, probability[rows.place], working
    )
    return Worked(steps, pictures, digits.columns({"probability": probability}))


def explain_regression(
    calibrator: VennAbersRegression | CrossVennAbersRegression, scores: Scores, rows: NewRows
) -> Walkthrough:
    """Explain a calibrated number, given the listed rows' scores."""
    if isinstance(calibrator, VennAbersRegression):
        assert isinstance(scores, np.ndarray)
        kind, worked = "Inductive", _work_regression(calibrator, scores, rows)
    else:
        assert isinstance(scores, Mapping)
        kind, worked = "Cross", _work_cross_regression(calibrator, scores, rows)
    return Walkthrough(
        f"{kind} Venn-Abers regression on {calibrator.observations} calibration rows",
        worked.steps + rows.others(worked.answers),
        "The bounds are for a calibrated mean: they are neither a prediction interval nor a "
        "confidence interval. The prediction carries no guarantee.",
        worked.panels,
    )


def _work_regression(calibrator: VennAbersRegression, scores: FloatArray, rows: NewRows) -> Worked:
    fits, (point, lower, upper) = (
        TwoFits.of(calibrator, scores[rows.place]),
        calibrator.bounds(scores),
    )
    digits = fits.digits
    steps = [
        _clipping(calibrator, digits),
        _fitting(fits, rows),
        _weighing(calibrator, scores[rows.place], digits),
    ]
    answers = {"score": scores, "lower": lower, "upper": upper, "prediction": point}
    return Worked(steps, fits.panels(), digits.columns(answers))


def _work_cross_regression(
    calibrator: CrossVennAbersRegression, scores: Mapping[str, FloatArray], rows: NewRows
) -> Worked:
    folds, means = calibrator.calibrators, calibrator.mean_bounds(scores)[[1, 2, 0]]
    point, lower, upper = np.transpose(
        [each.bounds(scores[fold])[:, rows.place] for fold, each in folds.items()]
    )
    name, first = next(iter(folds.items()))
    score = scores[name][rows.place]
    digits = TwoFits.of(first, score).digits
    columns = {"lower": lower, "upper": upper, "prediction": point}
    listed = ", ".join(map("{} = {}".format, columns, map(digits, means[:, rows.place])))
    working = [f"the means over the folds: {listed}"]
    (fitting, *rest), pictures = _across_folds(
        folds, scores, rows, columns, point, means[-1, rows.place], working
    )
    clipping = _clipping(first, digits, f"Start with fold {_names(folds)[0]}. ")
    steps = [clipping, fitting, _weighing(first, score, digits), *rest]
    return Worked(steps, pictures, digits.columns(dict(zip(columns, means, strict=True))))


def _across_folds(
    folds: Mapping[str, Inductive],
    scores: Mapping[str, FloatArray],
    rows: NewRows,
    columns: Mapping[str, FloatArray],
    points: FloatArray,
    merged: float,
    working: list[str],
) -> tuple[list[Step], list[panels.Panel]]:
    """Work the first fold in full, and tabulate ``columns``, which have a value for each fold."""
    names, own = _names(folds), np.array([scores[fold][rows.place] for fold in folds])
    fits, shown = (
        TwoFits.of(next(iter(folds.values())), own[0]),
        excerpt(len(folds), 1, whole=_FOLDS),
    )
    digits, labels = fits.digits, [names[fold] for fold in shown]
    listed = digits.columns({name: each[shown] for name, each in {"score": own, **columns}.items()})
    merger = Step(
        f"Merge the bounds of the {len(folds)} folds, each found with its own model's score.",
        Table.of({"fold": labels, **listed}, shown, len(folds)),
        working,
    )
    lower, upper, points = (each[:_FOLDS] for each in (columns["lower"], columns["upper"], points))
    spans = panels.Spans(names[:_FOLDS], lower, upper, points, points, digits, merged)
    heading = f"Bounds of {'each fold' if len(folds) <= _FOLDS else f'the first {_FOLDS} folds'}"
    summary = partial(spans.draw, heading, "Label" if fits.regression else "Probability", "Fold")
    where = f" in fold {names[0]}"
    steps = [_fitting(fits, rows, where)]
    if len(folds) <= 3 and sum(each.observations for each in folds.values()) <= WHOLE_TABLE:
        steps += list(map(_another_fold, names, folds.values(), own))[1:]
    return [*steps, merger], [*fits.panels(where), summary]


def _another_fold(name: str, calibrator: Inductive, score: float) -> Step:
    fits = TwoFits.of(calibrator, score)
    working = fits.working()
    if isinstance(calibrator, VennAbersRegression):
        working += _weighing(calibrator, score, fits.digits).working
    return Step(f"Likewise in fold {name}, with the score from its model.", fits.table(), working)


def _fitting(fits: TwoFits, rows: NewRows, where: str = "") -> Step:
    low, high = ("a", "b") if fits.regression else ("0", "1")
    text = (
        f"Put {rows.name} among the calibration scores{where}, once with the label {low} and once "
        f"with {high}. Each time fit an isotonic regression, {_POOLING}."
    )
    return Step(text, fits.table(), fits.working())


def _merged(bounds: FloatArray, loss: Loss) -> list[str]:
    low, high, merged = map(Digits(), bounds)
    rule = "{1} / (1 - {0} + {1})" if loss == "log" else "{1} + ({0}^2 - {1}^2) / 2"
    return [f"probability = {rule.format('lower', 'upper')} = {rule.format(low, high)} = {merged}"]


def _clipping(calibrator: VennAbersRegression, digits: Digits, opening: str = "") -> Step:
    (a, below_b), (above_a, b) = (
        map(digits, clip) for clip in (calibrator.lower_clip, calibrator.upper_clip)
    )
    return Step(
        f"{opening}With m = {calibrator.m}, a is the m-th lowest label and b the m-th highest. For "
        "lower, the m highest labels are clipped to the next one; for upper, the m lowest.",
        working=[
            f"a = {a}, b = {b}; labels for lower lie in [{a}, {below_b}], "
            f"for upper in [{above_a}, {b}]"
        ],
    )


def _weighing(calibrator: VennAbersRegression, score: float, digits: Digits) -> Step:
    point, lower, upper = calibrator.bounds(np.array([score]))[:, 0].tolist()
    weights = lower - calibrator.a, calibrator.b - upper
    left, right = map(digits, weights)
    low, high = digits.term(lower), digits.term(upper)
    mean = f"({left} * {low} + {right} * {high}) / ({left} + {right})"
    return Step(
        f"Average the bounds, with the weights lower - a = {left} and b - upper = {right}."
        + " As both are 0, take the midpoint." * (not any(weights)),
        working=[
            f"prediction = {mean if any(weights) else f'({low} + {high}) / 2'} = {digits(point)}"
        ],
    )


def _names(folds: Mapping[str, object]) -> list[str]:
    return abridged(folds, LABEL_WIDTH)
