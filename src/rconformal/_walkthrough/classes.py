"""The explanation of class probabilities, which come from one binary calibrator after another."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.coupling import normalise, pair_weights
from rconformal._walkthrough import panels
from rconformal._walkthrough.calibrators import LOSS_NAMES, work_binary
from rconformal._walkthrough.digits import Digits
from rconformal._walkthrough.result import Walkthrough
from rconformal._walkthrough.steps import LABEL_WIDTH, NewRows, Step, Table, excerpt
from rconformal.r.cells import abridged
from rconformal.vennabers.binary import CrossVennAbers, VennAbers
from rconformal.vennabers.multiclass import Problem
from rconformal.vennabers.options import Loss

#: The classes of a binary problem, its calibrator, and the listed rows' scores as that takes them.
Part = tuple[Problem, VennAbers | CrossVennAbers, Any]

_WHOLE = 6
_PAIRS = "Calibrate each pair of classes on its own rows, with the later class as the event."
_CLASSES = "Calibrate each class as an event against the rest."


def explain_classes(
    classes: Sequence[str],
    parts: Sequence[Part],
    rows: NewRows,
    loss: Loss,
    *,
    one_model: bool = True,
) -> Walkthrough:
    """Explain the winning class's probability, given every pair of classes or every class.

    Without ``one_model``, each pair has a model of its own.
    """
    labels, digits, pairwise = abridged(classes, LABEL_WIDTH), Digits(), len(parts[0][0]) == 2
    binary = np.array([calibrator.probability(scores, loss) for _, calibrator, scores in parts])
    weights = pair_weights(binary, len(labels), len(rows.shown)) if pairwise else binary
    probabilities = normalise(weights.copy())
    weight, probability = weights[:, rows.place], probabilities[:, rows.place]
    order = np.argsort(-probability, kind="stable")
    leading = tuple(sorted(order[: 1 + pairwise].tolist()))
    chosen = [problem for problem, _, _ in parts].index(leading)
    _, calibrator, scores = parts[chosen]
    steps, pictures, _ = work_binary(calibrator, scores, rows, loss)
    example = f"{labels[leading[-1]]} against {labels[leading[0]] if pairwise else 'the rest'}"
    event, other = f"p({labels[leading[-1]]})", f"p({labels[leading[0]]})"
    score = f"{event} / ({other} + {event})" if pairwise else event
    opening = Step(
        f"{_PAIRS if pairwise else _CLASSES} Take {example}.",
        working=[f"score = {score}" if one_model else f"score = {event} from the pair's own model"],
    )
    if pairwise:
        steps.append(_coupling(labels, parts, binary[:, rows.place], chosen, order[0], weight))
    shown = excerpt(len(labels), 1, whole=_WHOLE)
    columns = {"class": [labels[code] for code in order[shown]]} | digits.columns(
        {"weight": weight[order[shown]], "probability": probability[order[shown]]}
    )
    source = "" if pairwise else "Do so for each class, and call the result its weight. "
    steps.append(
        Step(
            f"{source}Divide the weights by their sum, {digits(weight.sum())}.",
            Table.of(columns, shown, len(labels)),
        )
    )
    winners = [labels[code] for code in probabilities.argmax(axis=0)]
    answers = {"likeliest class": winners, "probability": digits.column(probabilities.max(axis=0))}
    bars = panels.Bars([labels[code] for code in order], probability[order], order >= 0, digits)
    return Walkthrough(
        f"{'Inductive' if isinstance(calibrator, VennAbers) else 'Cross'} Venn-Abers for "
        f"{len(labels)} classes, one against {'one' if pairwise else 'the rest'}, "
        f"{LOSS_NAMES[loss]}",
        [opening, *steps, *rows.others(answers)],
        "The class probabilities carry no guarantee: check them on held-out rows.",
        [*pictures[:2], partial(bars.draw, f"Classes of {rows.name}", "Probability", None)],
    )


def _coupling(
    labels: Sequence[str],
    parts: Sequence[Part],
    events: FloatArray,
    chosen: int,
    winner: int,
    weights: FloatArray,
) -> Step:
    """Tabulate the pairs' probabilities, and work out the winner's weight from them."""
    digits, shown = Digits(), excerpt(len(parts), chosen, whole=_WHOLE)
    pairs = np.array([problem for problem, _, _ in parts])
    own = np.where(pairs[:, 1] == winner, events, 1 - events)[(pairs == winner).any(axis=1)]
    terms = [f"1/{digits(each)}" for each in own[:4]]
    if len(own) > len(terms):
        terms[2:] = ["..."]
    columns = {
        "event": [labels[code] for code in pairs[shown, 1]],
        "against": [labels[code] for code in pairs[shown, 0]],
        "p": digits.column(events[shown]),
        "1 - p": digits.column(1 - events[shown]),
    }
    return Step(
        "Do so for each pair. With K classes, a class weighs 1 / (S - (K - 2)), where S is the sum "
        "of the reciprocals of its probabilities in its pairs.",
        Table.of(columns, shown, len(parts), {chosen: "as above"}),
        [
            f"weight of {labels[winner]} = 1 / ({' + '.join(terms)} - {len(labels) - 2}) "
            f"= {digits(weights[winner])}"
        ],
    )
