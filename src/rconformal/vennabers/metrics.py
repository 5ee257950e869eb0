"""The two proper scoring rules. Lower is better for both."""

import numpy as np

from rconformal.r.values import as_factor
from rconformal.vennabers.inputs import binary_data, class_data, event_problems


def brier_score(truth: object, probability: object) -> float:
    """Return the mean squared error of probabilities.

    Mirrors R's ``vennabers::brier_score``. For a Categorical the errors are summed over the
    classes, so two classes score twice what the same labels do as 0 and 1.

    Parameters
    ----------
    truth, probability
        As for `venn_abers`, except that a class need not occur.

    Examples
    --------
    >>> brier_score([0, 1], [0.5, 0.75])
    0.15625
    """
    _, problems = event_problems(truth, probability)
    return sum(float(np.mean(np.square(scores - events))) for events, scores in problems)


def log_loss(truth: object, probability: object) -> float:
    """Return minus the mean logarithm of the probability given to the true class.

    Mirrors R's ``vennabers::log_loss``. Nothing is clipped, so a certain mistake gives infinity.

    Parameters
    ----------
    truth, probability
        As for `venn_abers`, except that a class need not occur.

    Examples
    --------
    >>> round(log_loss([0, 1], [0.5, 0.5]), 4), log_loss([0], [1.0])
    (0.6931, inf)
    """
    factor = as_factor(truth)
    with np.errstate(divide="ignore"):
        if factor is None:
            events, scores = binary_data(truth, probability)
            logs = np.where(events, np.log(scores), np.log1p(-scores))
        else:
            data = class_data(factor, probability)
            logs = np.log(data.probability[data.codes, np.arange(data.codes.size)])
    return 0.0 - float(logs.mean())
