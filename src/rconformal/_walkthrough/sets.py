"""The explanations of label sets: split conformal and cross-conformal, by LAC or APS."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rconformal._arrays import BoolArray, FloatArray, IntArray
from rconformal._core.conformal.folds import count_below
from rconformal._core.conformal.set_scores import label_scores
from rconformal._walkthrough import panels
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.ranking import (
    Ranking,
    Request,
    fold_names,
    guarantee,
    held_out_columns,
    rank_working,
    title,
)
from rconformal._walkthrough.result import Walkthrough
from rconformal._walkthrough.steps import LABEL_WIDTH, Columns, Line, Step, Table, excerpt
from rconformal.r.cells import abridged
from rconformal.r.stream import Stream
from rconformal.rtemis.conformal_prediction.configs import ScoredConfig
from rconformal.rtemis.conformal_prediction.folds import CrossConformalPredictor
from rconformal.rtemis.conformal_prediction.label_sets import braced, label_lists
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor
from rconformal.rtemis.conformal_prediction.scoring import all_classes
from rconformal.rtemis.conformal_prediction.split import SplitSetPredictor

_RULES = {
    "LAC": "The score is 1 - p, where p is the probability of the row's label.",
    "APS": "The score is ahead + u * p: p is the probability of the row's label, ahead is that of "
    "all labels ranked before it, and u is the row's uniform draw.",
}
_NARROW_LABEL = 11


def explain_split_sets(predictor: SplitSetPredictor, request: Request) -> Walkthrough:
    """Explain which labels score at most q."""
    ranking, answers, rows = Ranking.of(predictor), request.answers(predictor), request.rows
    labels = abridged(predictor.model.classes, LABEL_WIDTH)
    p, held = answers["probabilities"][rows.place], answers["mask"][rows.place]
    sets = _set_texts(predictor.model.classes, answers["mask"])
    uniform = None if request.uniforms is None else request.uniforms[[rows.place]]
    scores = label_scores(p[np.newaxis], uniform)[0]
    order = np.lexsort((-p, scores))
    shown = _around_the_edge(held)
    listed = order[shown]
    digits = Digits().separating(predictor.scores[ranking.rows])
    digits = digits.separating([predictor.q, *scores[listed]])
    each = np.zeros(len(listed), np.int64)
    columns = {
        "label": [labels[code] for code in listed],
        **digits.columns(_terms(p[np.newaxis][each], listed, uniform)),
        "score": digits.column(scores[listed]),
        "at most q?": _yes_or_no(held[listed]),
    }
    steps = [
        *ranking.steps(
            _RULES[predictor.score], _score_columns(predictor, ranking.rows, digits), digits
        ),
        Step(
            f"Score each label of {rows.name} as if it were the true one. Keep those within q.",
            Table.of(columns, shown, len(labels)),
            [f"set = {sets[rows.place]}"],
        ),
        *rows.others({"set": sets}),
    ]
    bars = panels.Bars([labels[code] for code in order], scores[order], held[order], digits)
    verdict = partial(bars.draw, f"Labels of {rows.name} within q", "Score", ("q", predictor.q))
    return Walkthrough(
        title(predictor), steps, guarantee(predictor), [ranking.panel(digits), verdict]
    )


def explain_cross_conformal(predictor: CrossConformalPredictor, request: Request) -> Walkthrough:
    """Explain which labels have fewer than k held-out scores below them."""
    n, rows, starts = predictor.n_calibration, request.rows, predictor.starts
    labels = abridged(predictor.model.classes, LABEL_WIDTH)
    mask = request.answers(predictor)["mask"]
    held, sets = mask[rows.place], _set_texts(predictor.model.classes, mask)
    by_fold = predictor.model.evaluate_folds(request.features)
    p = np.array([all_classes(each)[rows.place] for each in by_fold])
    uniforms = None if request.uniforms is None else np.full(len(p), request.uniforms[rows.place])
    scores, below = label_scores(p, uniforms), np.zeros(p.shape, np.int64)
    by_fold_scores = np.split(predictor.sorted_scores, starts[1:-1])
    for fold, own in enumerate(by_fold_scores):
        count_below(below[fold], own, scores[fold])
    totals = below.sum(axis=0)
    order = np.argsort(totals, kind="stable")
    shown = excerpt(n, 1, 2)
    digits = Digits().separating(predictor.scores[shown])
    known = held_out_columns(predictor, shown) | _score_columns(predictor, shown, digits)
    # The table of folds has room for the best label and for the two at the edge of the set.
    edge = int(np.clip(held.sum(), 2, len(labels) - 1))
    compared = np.unique(order[[0, edge - 1, edge]])
    listed = _around_the_edge(held)
    verdicts: Columns = {
        "label": [labels[code] for code in order[listed]],
        "below": totals[order[listed]],
        "fewer than k?": _yes_or_no(held[order[listed]]),
    }
    draw = "" if uniforms is None else f" Its u is {digits(uniforms[0])}."
    steps = [
        Step(
            f"Score each of the {n} rows under the model that held it out. "
            + _RULES[predictor.score],
            Table.of(known | {"score": digits.column(predictor.scores[shown])}, shown, n),
        ),
        Step(
            f"Score each label of {rows.name} under each fold's model, and count that fold's "
            f"scores strictly below it.{draw}",
            _fold_table(predictor, compared, {"p": p, "score": scores, "below": below}, digits),
        ),
        Step(
            "Keep the labels with fewer than k scores below them in all.",
            Table.of(verdicts, listed, len(labels)) if len(compared) < len(labels) else None,
            [rank_working(predictor), f"set = {sets[rows.place]}"],
        ),
        *rows.others({"set": sets}),
    ]
    bars = panels.Bars([labels[code] for code in order], totals[order], held[order], Digits(0))
    heading = "Labels with fewer than k scores below"
    verdict = partial(bars.draw, heading, "Held-out scores below", ("k", predictor.rank))
    folds = dict(zip(fold_names(predictor), by_fold_scores, strict=True))
    named = {labels[code]: scores[:, code] for code in compared}
    pictures = [partial(panels.fold_scores, folds, named), verdict]
    return Walkthrough(title(predictor), steps, guarantee(predictor), pictures)


def _fold_table(
    predictor: CrossConformalPredictor,
    compared: IntArray,
    quantities: dict[str, FloatArray | IntArray],
    digits: Digits,
) -> Table:
    """Tabulate folds x labels quantities for the ``compared`` labels, and total the counts."""
    names, labels = fold_names(predictor), abridged(predictor.model.classes, _NARROW_LABEL)
    shown = excerpt(len(names), 1)
    columns = {"fold": [names[fold] for fold in shown]} | {
        f"{name} {code}": digits.column(values[shown, code])
        for code in compared
        for name, values in quantities.items()
    }
    table = Table.of(columns, shown, len(names))
    header, totals = ["fold"], ["all"]
    for code in compared:
        header += ["p", f"{labels[code]}\nscore", "below"]
        totals += ["", "", str(quantities["below"][:, code].sum())]
    return Table(tuple(header), (*table.lines, Line(tuple(totals), "sum")))


def _score_columns(
    predictor: ConformalPredictor, rows: IntArray, digits: Digits
) -> dict[str, list[str]]:
    """Return the label of these calibration rows, and the terms of their scores."""
    sample, labels = predictor.calibration.take(rows), predictor.model.classes
    codes, uniforms = sample.outcome.astype(np.int64), None
    if predictor.draws:
        assert isinstance(predictor.config, ScoredConfig)
        uniforms = Stream.seeded(predictor.config.seed).uniforms(predictor.n_calibration)[rows]
    names = abridged(labels, LABEL_WIDTH)
    terms = _terms(all_classes(sample.predicted), codes, uniforms)
    return {"label": [names[code] for code in codes], **digits.columns(terms)}


def _terms(p: FloatArray, codes: IntArray, uniforms: FloatArray | None) -> dict[str, FloatArray]:
    """Return what the score of one label in each row is made of."""
    cells = np.arange(len(codes)), codes
    if uniforms is None:
        return {"p": p[cells]}
    # With a draw of 0, the score is the probability ahead.
    ahead = label_scores(p, np.zeros(len(codes)))[cells]
    return {"ahead": ahead, "u": np.broadcast_to(uniforms, len(codes)), "p": p[cells]}


def _around_the_edge(held: BoolArray) -> IntArray:
    """Choose among labels that are sorted from the best: the last one in, and the first one out."""
    size = int(held.sum())
    return excerpt(len(held), size - 1, size, whole=6)


def _set_texts(labels: Sequence[str], mask: BoolArray) -> list[str]:
    return [braced(members) for members in label_lists(mask, labels)]


def _yes_or_no(held: BoolArray) -> list[str]:
    return ["yes" if each else "no" for each in held]
