"""`walkthrough`: its checks, and the choice of explanation."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from rconformal._walkthrough import intervals, sets
from rconformal._walkthrough.calibrators import Scores, explain_binary, explain_regression
from rconformal._walkthrough.classes import explain_classes
from rconformal._walkthrough.ranking import Request
from rconformal._walkthrough.result import Walkthrough
from rconformal._walkthrough.steps import LABEL_WIDTH, NewRows
from rconformal.r.cells import abridged
from rconformal.r.stream import LARGEST_SEED
from rconformal.rtemis.conformal_prediction.folds import CrossConformalPredictor, CVPlusPredictor
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor
from rconformal.rtemis.conformal_prediction.split import (
    CQRPredictor,
    SplitIntervalPredictor,
    SplitSetPredictor,
)
from rconformal.vennabers.binary import Classifier, CrossVennAbers, VennAbers
from rconformal.vennabers.calibrator import Calibrator, CrossCalibrator
from rconformal.vennabers.inputs import number_table, number_vector
from rconformal.vennabers.multiclass import MulticlassVennAbers
from rconformal.vennabers.options import LOSSES, Loss, choice, whole

_CONFORMAL: dict[type, Callable[[Any, Request], Walkthrough]] = {
    SplitIntervalPredictor: intervals.explain_split,
    CQRPredictor: intervals.explain_cqr,
    CVPlusPredictor: intervals.explain_cv_plus,
    SplitSetPredictor: sets.explain_split_sets,
    CrossConformalPredictor: sets.explain_cross_conformal,
}


def walkthrough(
    predictor_or_calibrator: Any,
    newdata: Any,
    *,
    row: int = 0,
    loss: Loss | None = None,
    offset: int | None = None,
) -> Walkthrough:
    """Show step by step how the answers for new rows come about. R has no counterpart.

    One row is worked in full, and the answers of the first few are listed. Long tables keep only
    the lines that decide. Nothing changes: APS sets are those that the next ``predict`` will give.

    Parameters
    ----------
    predictor_or_calibrator
        From `conformalize`; from `venn_abers`, `cross_venn_abers` or their regression forms; or a
        fitted `calibrated_workflow`.
    newdata
        What its ``predict`` takes.
    row
        The position, from 0, of the row to work in full. The text counts rows from 1, as R does.
    loss : {"log", "brier"}, optional
        As in ``predict``, for calibrators of probabilities only.
    offset
        As in ``predict``, for conformal predictors only.

    Returns
    -------
    Walkthrough
        It prints as text, shows as HTML in a notebook, and has a ``plot``.

    Examples
    --------
    >>> from rconformal.vennabers import venn_abers
    >>> calibrator = venn_abers([0, 1, 0, 1], [0.2, 0.4, 0.6, 0.8])
    >>> print(walkthrough(calibrator, [0.5]).steps[-1].working[0])
    probability = upper / (1 - lower + upper) = 0.6667 / (1 - 0.3333 + 0.6667) = 0.5
    """
    subject, row = predictor_or_calibrator, whole("row", row, 0)
    if isinstance(subject, ConformalPredictor):
        _refuse("loss", loss, "a conformal predictor")
        start = None if offset is None else whole("offset", offset, 0, LARGEST_SEED)
        return _CONFORMAL[type(subject)](subject, Request.of(subject, newdata, row, start))
    _refuse("offset", offset, "a Venn-Abers calibrator")
    if not isinstance(subject, Calibrator | CrossCalibrator | MulticlassVennAbers):
        return _explain_workflow(subject, newdata, row, loss)
    if not isinstance(subject, Classifier):
        _refuse("loss", loss, "regression")
    chosen = choice("loss", "log" if loss is None else loss, LOSSES)
    return _explain_calibrator(subject, _read_scores(subject, newdata), row, chosen)


def _read_scores(calibrator: Any, newdata: object) -> Scores:
    if isinstance(calibrator, MulticlassVennAbers):
        return calibrator.read(newdata)[0]
    unit = isinstance(calibrator, Classifier)
    if isinstance(calibrator, Calibrator):
        return number_vector("newdata", newdata, unit=unit)
    table = number_table("newdata", newdata, calibrator.folds, "fold", unit=unit)
    return dict(zip(calibrator.folds, table, strict=True))


def _explain_calibrator(calibrator: Any, scores: Scores, row: int, loss: Loss) -> Walkthrough:
    scores, rows = _listed(scores, row)
    if isinstance(calibrator, MulticlassVennAbers):
        return explain_classes(calibrator.classes, list(calibrator.with_scores(scores)), rows, loss)
    if isinstance(calibrator, VennAbers | CrossVennAbers):
        return explain_binary(calibrator, scores, rows, loss)
    return explain_regression(calibrator, scores, rows)


def _explain_workflow(workflow: Any, newdata: object, row: int, loss: Loss | None) -> Walkthrough:
    from rconformal.vennabers.workflows.estimators import VennAbersWorkflow, read_request
    from rconformal.vennabers.workflows.tasks import as_taken

    if not isinstance(workflow, VennAbersWorkflow):
        raise TypeError(
            "`predictor_or_calibrator` must be a conformal predictor, a Venn-Abers calibrator or a "
            f"fitted workflow; got a {type(workflow).__name__}. To explain what `conformal` "
            "returns, pass `conformalize(model, calibration, config)`."
        )
    fitted, chosen, features = read_request(workflow, "newdata", newdata, loss)
    parts = [(part.calibrator, as_taken(part.scores(features))) for part in fitted.components]
    if fitted.levels is None or not fitted.settings.pairwise:
        explained = _explain_calibrator(*parts[0], row, chosen)
        if fitted.levels is None or fitted.event is None:
            return explained
        (event,) = abridged([fitted.levels.texts[fitted.event]], LABEL_WIDTH)
        return replace(explained, title=f"{explained.title}; the event is {event}")
    pairs = zip(combinations(range(len(fitted.levels)), 2), parts, strict=True)
    listed = [(pair, calibrator, _listed(scores, row)[0]) for pair, (calibrator, scores) in pairs]
    rows = _listed(parts[0][1], row)[1]
    return explain_classes(fitted.levels.texts, listed, rows, chosen, one_model=False)


def _listed(scores: Scores, row: int) -> tuple[Scores, NewRows]:
    """Keep the scores of the rows that are listed. Rows run along the last axis."""
    if isinstance(scores, Mapping):
        rows = NewRows.of(next(iter(scores.values())).shape[-1], row)
        return {fold: each.take(rows.shown, axis=-1) for fold, each in scores.items()}, rows
    rows = NewRows.of(scores.shape[-1], row)
    return scores.take(rows.shown, axis=-1), rows


def _refuse(name: str, value: object, subject: str) -> None:
    if value is not None:
        raise ValueError(f"`{name}` does not apply to {subject}; got {value!r}. Leave it out.")
