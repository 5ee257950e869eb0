"""Class probabilities from binary ones: one class against another, or against the rest.

Arrays here have a row per class and a column per case.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.sums import compensated_sum
from rconformal._jit import kernel


@kernel
def pair_scores(non_event: FloatArray, event: FloatArray) -> FloatArray:
    """Return the event's share of two classes' probabilities, or 0.5 where both are 0."""
    scores = np.empty(event.size)
    for i in range(event.size):
        total = non_event[i] + event[i]
        scores[i] = event[i] / total if total else 0.5
    return scores


def couple_pairs(pairs: Iterable[FloatArray], n_classes: int, n_cases: int) -> FloatArray:
    """Couple pairwise probabilities as Price, Knerr, Personnaz and Dreyfus (1994) do.

    ``pairs`` gives the probability of the later class in each pair, in the order of
    ``combinations(range(n_classes), 2)``.

    >>> couple_pairs([np.array([0.75])], 2, 1)
    array([[0.25],
           [0.75]])
    """
    return normalise(pair_weights(pairs, n_classes, n_cases))


def pair_weights(pairs: Iterable[FloatArray], n_classes: int, n_cases: int) -> FloatArray:
    """Return each class's weight: 1 / (the sum of 1 / p over its pairs - (K - 2))."""
    # The order of these additions is R's: it breaks ties between classes.
    inverses = np.full((n_classes, n_cases), 2.0 - n_classes)
    for (first, second), event in zip(combinations(range(n_classes), 2), pairs, strict=True):
        _add_pair(inverses, first, second, event)
    return np.reciprocal(inverses, out=inverses)


@kernel
def _add_pair(inverses: FloatArray, first: int, second: int, event: FloatArray) -> None:
    for i in range(event.size):
        inverses[first, i] += 1 / (1 - event[i])
    for i in range(event.size):
        inverses[second, i] += 1 / event[i]


def normalise(weights: FloatArray) -> FloatArray:
    """Scale each case's weights, in place, so that they sum to 1."""
    weights /= compensated_sum(weights)
    return weights
