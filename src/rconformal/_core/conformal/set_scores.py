"""Scores of class labels: LAC (Sadinle et al. 2019) and APS (Romano et al. 2020)."""

import numpy as np

from rconformal._arrays import FloatArray, IntArray, kernel_input
from rconformal._jit import inlined, kernel

# Up to here, counting the labels ahead of each one beats sorting them: it has no branches.
_FEW_CLASSES = 256
_BLOCK = 64


def label_scores(probabilities: FloatArray, uniforms: FloatArray | None) -> FloatArray:
    """Score every label of every row: by APS given one uniform per row, otherwise by LAC.

    >>> label_scores(np.array([[0.25, 0.5, 0.25]]), np.array([0.5]))
    array([[0.625, 0.25 , 0.875]])
    """
    if uniforms is None:
        return 1 - probabilities
    rows = kernel_input(probabilities)
    places = np.empty((0, 0), np.int64)
    if rows.shape[1] > _FEW_CLASSES:
        places = np.argsort(-rows, axis=1, kind="stable").argsort(axis=1)
    return _adaptive_scores(rows, places, uniforms)


def true_label_scores(
    probabilities: FloatArray, labels: IntArray, uniforms: FloatArray | None
) -> FloatArray:
    """Score each row's own label."""
    cells = np.arange(0, probabilities.size, probabilities.shape[1]) + labels
    return label_scores(probabilities, uniforms).take(cells)


@kernel
def _adaptive_scores(
    probabilities: FloatArray, known: IntArray, uniforms: FloatArray
) -> FloatArray:
    """Score by APS. ``known`` has each label's place in its row, from 0, or else no rows.

    The rows go in blocks, with the row as the inner loop, so that the steps vectorise.
    """
    n, n_classes = probabilities.shape
    scores = np.empty((n, n_classes))
    by_label, by_place = np.empty((n_classes, _BLOCK)), np.empty((n_classes, _BLOCK))
    places = np.empty((n_classes, _BLOCK), np.int64)
    total, excess = np.empty(_BLOCK), np.empty(_BLOCK)
    for start in range(0, n, _BLOCK):
        size = min(_BLOCK, n - start)
        for i in range(size):
            total[i] = excess[i] = 0.0
            for label in range(n_classes):
                by_label[label, i] = probabilities[start + i, label]
                places[label, i] = known[start + i, label] if len(known) else 0
        if len(known) == 0:
            _count_places(by_label, places, size)
        for label in range(n_classes):
            for i in range(size):
                by_place[np.uint64(places[label, i]), i] = by_label[label, i]
        draws = uniforms[start : start + size]
        for place in range(n_classes):
            mass = by_place[place]
            for i in range(size):
                total[i], excess[i] = _add_extended(total[i], excess[i], mass[i])
                mass[i] = (total[i] - mass[i]) + draws[i] * mass[i]
        for i in range(size):
            for label in range(n_classes):
                scores[start + i, label] = by_place[np.uint64(places[label, i]), i]
    return scores


@inlined
def _count_places(by_label: FloatArray, places: IntArray, size: int) -> None:
    """Count the labels ahead of each one. Of two that are equally probable, the earlier is."""
    for later in range(1, len(by_label)):
        for earlier in range(later):
            first, second = by_label[earlier], by_label[later]
            first_place, second_place = places[earlier], places[later]
            for i in range(size):
                overtakes = np.int64(second[i] > first[i])
                first_place[i] += overtakes
                second_place[i] += 1 - overtakes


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
