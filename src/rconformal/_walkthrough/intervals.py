"""The explanations of intervals: split conformal, CQR, CV+ and jackknife+."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._walkthrough import panels
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.ranking import (
    Ranking,
    Request,
    guarantee,
    held_out_columns,
    rank_working,
    title,
)
from rconformal._walkthrough.result import Walkthrough
from rconformal._walkthrough.steps import Columns, Step, Table, excerpt, ordinal, unbroken
from rconformal.rtemis.conformal_prediction.folds import CVPlusPredictor
from rconformal.rtemis.conformal_prediction.split import (
    CQRPredictor,
    SplitIntervalPredictor,
    ThresholdPredictor,
    quantile_band,
)


def explain_split(predictor: SplitIntervalPredictor, request: Request) -> Walkthrough:
    """Explain a prediction, less and plus q."""
    return _explain_threshold(
        predictor,
        request,
        {"prediction": request.answers(predictor)["predicted"]},
        "The score is |outcome - prediction|.",
        "Subtract q from each new prediction, and add it.",
    )


def explain_cqr(predictor: CQRPredictor, request: Request) -> Walkthrough:
    """Explain a band of quantiles, moved out by q."""
    alpha = predictor.config.alpha
    low, high = quantile_band(predictor.model, request.features, alpha, "`newdata`").T
    return _explain_threshold(
        predictor,
        request,
        {"lo": low, "hi": high},
        f"With the model's {50 * alpha:.7g}% and {100 - 50 * alpha:.7g}% quantiles lo and hi, the "
        f"score is {unbroken('max(lo - outcome, outcome - hi)')}: negative inside the band.",
        "Move both ends of each new band out by q."
        + " As q is negative, the band narrows." * (predictor.q < 0),
    )


def _explain_threshold(
    predictor: ThresholdPredictor,
    request: Request,
    model_says: Mapping[str, FloatArray],
    rule: str,
    widening: str,
) -> Walkthrough:
    """Explain bounds that lie q beyond the first and the last of what the model says."""
    ranking, answers, place = Ranking.of(predictor), request.answers(predictor), request.rows.place
    sample, scores = predictor.calibration.take(ranking.rows), predictor.scores[ranking.rows]
    digits = Digits.of(scores, sample.outcome).separating(scores)
    predicted = sample.predicted.reshape(len(sample), -1).T
    known = {"outcome": sample.outcome} | dict(zip(model_says, predicted, strict=True))
    lower, upper, names = answers["lower"], answers["upper"], list(model_says)
    low, high, q = model_says[names[0]], model_says[names[-1]], digits.term(predictor.q)
    last = Step(
        f"{widening} The working is for {request.rows.name}.",
        request.rows.table(digits.columns({**model_says, "lower": lower, "upper": upper})),
        [
            f"lower = {names[0]} - q = {digits(low[place])} - {q} = {digits(lower[place])}",
            f"upper = {names[-1]} + q = {digits(high[place])} + {q} = {digits(upper[place])}",
        ],
    )
    spans = panels.Spans(
        [str(row + 1) for row in request.rows.shown], lower, upper, low, high, digits
    )
    heading = "Prediction" if len(names) == 1 else "Band of quantiles"
    return Walkthrough(
        title(predictor),
        [*ranking.steps(rule, digits.columns(known), digits), last],
        guarantee(predictor),
        [ranking.panel(digits), partial(spans.draw, f"{heading} \u00b1 q", "Outcome", "New row")],
    )


def explain_cv_plus(predictor: CVPlusPredictor, request: Request) -> Walkthrough:
    """Explain the two order statistics of the fold predictions, less and plus the residuals."""
    n, k, rows = predictor.n_calibration, predictor.rank, request.rows
    answers = request.answers(predictor)
    lower, upper = answers["lower"][rows.place], answers["upper"][rows.place]
    by_fold = [each[rows.place] for each in predictor.model.evaluate_folds(request.features)]
    centres = np.repeat(by_fold, np.diff(predictor.starts))
    order = np.argsort(centres + predictor.scores, kind="stable")
    centres, residuals = centres[order], predictor.scores[order]
    low, high = centres - residuals, centres + residuals
    low_rank = np.argsort(np.argsort(-low, kind="stable")) + 1
    lower_line = int(np.argmax(low_rank == k))
    shown = excerpt(n, k - 2, k - 1, k, lower_line)
    sample = predictor.calibration.take(order[shown])
    digits = Digits.of(residuals, sample.outcome)
    known = {"outcome": sample.outcome, "held-out\nprediction": sample.predicted}
    columns: Columns = {
        **held_out_columns(predictor, order[shown]),
        **digits.columns(known | {"residual": residuals[shown], "new\nprediction": centres[shown]}),
        "low": digits.column(low[shown]),
        "low\nrank": low_rank[shown],
        "high": digits.column(high[shown]),
        "high\nrank": shown + 1,
    }
    notes = {lower_line: "lower", k - 1: "both" if lower_line == k - 1 else "upper"}
    steps = [
        Step(
            f"Each of the {n} rows was held out from one of {len(by_fold)} models. Its residual is "
            f"{unbroken('|outcome - prediction|')} under that model."
        ),
        Step(
            f"Let the same model predict {rows.name}. Subtract the residual for a low, and add it "
            "for a high. Rank the lows from the largest, and the highs from the smallest.",
            Table.of(columns, shown, n, notes),
        ),
        Step(
            "Take the low and the high of rank k.",
            working=[
                rank_working(predictor),
                f"lower = the {ordinal(k)} largest low = {digits(lower)}",
                f"upper = the {ordinal(k)} smallest high = {digits(upper)}",
            ],
        ),
        *rows.others(digits.columns({name: answers[name] for name in ("lower", "upper")})),
    ]
    picture = partial(panels.fold_spans, centres, residuals, (lower, upper), k, digits, rows.name)
    return Walkthrough(title(predictor), steps, guarantee(predictor), [picture])
