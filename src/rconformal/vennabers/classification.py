"""`venn_abers` and `cross_venn_abers`: the checks, in R's order, and the choice of calibrator."""

from rconformal.r.values import as_factor
from rconformal.vennabers.binary import CrossVennAbers, VennAbers
from rconformal.vennabers.folds import read_folds
from rconformal.vennabers.inputs import binary_data, class_data
from rconformal.vennabers.multiclass import (
    MulticlassVennAbers,
    check_classes_occur,
    check_pairs_occur,
)
from rconformal.vennabers.options import (
    METHODS,
    NOT_GIVEN,
    Method,
    NotGiven,
    check_precision,
    choice,
)


def venn_abers(
    truth: object,
    probability: object,
    precision: int | None = None,
    method: Method | NotGiven = NOT_GIVEN,
) -> VennAbers | MulticlassVennAbers:
    """Fit an inductive Venn-Abers calibrator to a model's probabilities for held-out rows.

    Mirrors R's ``vennabers::venn_abers``. The type of ``truth`` chooses between a binary and a
    multiclass calibrator. Inputs line up by position.

    Parameters
    ----------
    truth : vector of length n
        Booleans or 0 and 1; or a Categorical, even of two classes, in which every class occurs.
    probability : vector of length n, or DataFrame of shape (n, K)
        The probability of a 1; or one column per class, named by it, with rows that sum to 1.
    precision : int, optional
        Round the calibration scores to this many decimals. New scores are never rounded.
    method : {"ovo", "ovr"}, default "ovo"
        Calibrate each pair of classes, or each class against the rest. Only for a Categorical.

    Returns
    -------
    VennAbers or MulticlassVennAbers
        A calibrator for `predict` and `plot`.

    Examples
    --------
    >>> fit = venn_abers([0, 0, 1, 1], [0.1, 0.4, 0.6, 0.9])
    >>> fit.predict([0.2, 0.95])
          lower  upper  probability
    0  0.000000    0.5     0.333333
    1  0.666667    1.0     0.750000
    """
    factor = as_factor(truth)
    chosen = _method(method, multiclass=factor is not None)
    if factor is None:
        return VennAbers.from_arrays(*binary_data(truth, probability), check_precision(precision))
    data = class_data(factor, probability)
    check_classes_occur(data)
    return MulticlassVennAbers.from_arrays(data, None, chosen, check_precision(precision))


def cross_venn_abers(
    truth: object,
    probability: object,
    fold: object,
    precision: int | None = None,
    method: Method | NotGiven = NOT_GIVEN,
) -> CrossVennAbers | MulticlassVennAbers:
    """Fit a cross Venn-Abers calibrator to out-of-fold probabilities.

    Mirrors R's ``vennabers::cross_venn_abers``. Each fold calibrates the model that was trained
    without it, so keep those models: `predict` needs the probabilities of each of them.

    Parameters
    ----------
    truth, probability, precision, method
        As for `venn_abers`.
    fold : vector of length n
        Each row's fold, as a string or a whole number above 0. There must be two or more folds.

    Returns
    -------
    CrossVennAbers or MulticlassVennAbers
        A calibrator for `predict` and `plot`.

    Examples
    --------
    >>> import pandas as pd
    >>> fit = cross_venn_abers([0, 1, 0, 1], [0.1, 0.8, 0.2, 0.9], ["A", "A", "B", "B"])
    >>> fit.predict(pd.DataFrame({"A": [0.85], "B": [0.95]}))
       probability
    0     0.666667
    """
    factor = as_factor(truth)
    chosen = _method(method, multiclass=factor is not None)
    if factor is None:
        events, scores = binary_data(truth, probability)
        rows = read_folds(fold, events.size).rows()
        return CrossVennAbers.from_arrays(events, scores, rows, check_precision(precision))
    data = class_data(factor, probability)
    check_classes_occur(data)
    folds = read_folds(fold, data.codes.size)
    if chosen == "ovo":
        check_pairs_occur(data, folds)
    return MulticlassVennAbers.from_arrays(data, folds, chosen, check_precision(precision))


def _method(method: object, *, multiclass: bool) -> Method:
    if method is NOT_GIVEN:
        return "ovo"
    chosen = choice("method", method, METHODS)
    if not multiclass:
        raise ValueError(
            "`method` applies only when `truth` is a Categorical, with one column of "
            "probabilities per class. Leave it out for 0/1 or boolean labels."
        )
    return chosen
