"""Scores of class labels: LAC (Sadinle et al. 2019) and APS (Romano et al. 2020)."""

import numpy as np

from rconformal._arrays import FloatArray, IntArray, read_only
from rconformal._jit import inlined, kernel

# Up to here, counting the labels ahead of each one beats sorting them: it has no branches.
_FEW_CLASSES = 128


def label_scores(probabilities: FloatArray, uniforms: FloatArray | None) -> FloatArray:
    """Score every label of every row: by APS given one uniform per row, otherwise by LAC.

    >>> label_scores(np.array([[0.25, 0.5, 0.25]]), np.array([0.5]))
    array([[0.625, 0.25 , 0.875]])
    """
    if uniforms is None:
        return 1 - probabilities
    rows = read_only(np.ascontiguousarray(probabilities).view())
    few = rows.shape[1] <= _FEW_CLASSES
    order = _order_by_counting(rows) if few else np.argsort(-rows, axis=1, kind="stable")
    return _adaptive_scores(rows, order, uniforms)


def true_label_scores(
    probabilities: FloatArray, labels: IntArray, uniforms: FloatArray | None
) -> FloatArray:
    """Score each row's own label."""
    cells = np.arange(0, probabilities.size, probabilities.shape[1]) + labels
    return label_scores(probabilities, uniforms).take(cells)


@kernel
def _order_by_counting(probabilities: FloatArray) -> IntArray:
    """List each row's labels from the most probable down; of equal ones the earlier comes first."""
    n, n_classes = probabilities.shape
    order = np.zeros((n, n_classes), np.int64)
    for i in range(n):
        for label in range(n_classes):
            own, ahead = probabilities[i, label], 0
            for other in range(n_classes):
                rival = probabilities[i, other]
                ahead += (rival > own) | ((rival == own) & (other < label))
            order[i, ahead] = label
    return order


@kernel
def _adaptive_scores(
    probabilities: FloatArray, order: IntArray, uniforms: FloatArray
) -> FloatArray:
    n, n_classes = probabilities.shape
    scores = np.empty((n, n_classes))
    for i in range(n):
        total = excess = 0.0
        for place in range(n_classes):
            label = order[i, place]
            own = probabilities[i, label]
            total, excess = _add_extended(total, excess, own)
            scores[i, label] = (total - own) + uniforms[i] * own
    return scores


@inlined
def _add_extended(total: float, excess: float, term: float) -> tuple[float, float]:
    """Add a term to ``total + excess``, and round to 64 bits as R's ``cumsum`` does on x86.

    Written by hand because ``long double`` differs between platforms, and Numba has none. The
    term must not exceed the total, unless that is 0.
    """
    rounded = total + term
    excess += (total - rounded) + term
    total = rounded + excess
    excess -= total - rounded
    # Adding and removing 1.5 * 2^52 units rounds to whole units; the unit here is the 64th bit of
    # the sum, which is half as large when the sum lies just below a power of two.
    bits = np.float64(total).view(np.int64) - (excess < 0)
    shift = np.int64(bits & 0x7FF0000000000000).view(np.float64) * (1.5 / 2048)
    excess = (excess + shift) - shift
    rounded = total + excess
    return rounded, excess - (rounded - total)
