"""Venn-Abers bounds for numeric labels, finite across the whole range of doubles.

The extra row takes the m-th lowest label, a, or the m-th highest, b. The other labels are clipped
and mapped to the unit interval, where the binary calibrator's routine applies.
"""

import math
from typing import NamedTuple

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._core.isotonic import Diagram, pool
from rconformal._core.ordering import ascending_order
from rconformal._core.venn_abers import unit_bound
from rconformal._jit import inlined, kernel


class Side(NamedTuple):
    """One bound, with the range that its labels were clipped to and their diagram in unit scale."""

    clip: tuple[float, float]
    diagram: Diagram
    bound: FloatArray


def regression_bounds(scores: FloatArray, labels: FloatArray, m: int) -> tuple[Side, Side]:
    """Return the lower and the upper side, given more than ``2 * m`` rows."""
    a, above_a, below_b, b = _moderated_ends(labels, m)
    order = ascending_order(scores)
    scores, labels = scores[order], labels[order]

    def side(low: float, high: float, *, upper: bool) -> Side:
        diagram = pool(scores, _to_unit(labels, low, high, a, b))
        return Side((low, high), diagram, _from_unit(unit_bound(diagram, upper=upper), a, b))

    return side(a, below_b, upper=False), side(above_a, b, upper=True)


def _moderated_ends(labels: FloatArray, m: int) -> tuple[float, float, float, float]:
    """Return the m-th and (m + 1)-th lowest labels, then the (m + 1)-th and m-th highest."""
    # NumPy's vectorised partition takes one rank at a time.
    ranked = np.partition(labels, m)
    a, above_a = float(ranked[:m].max()), float(ranked[m])
    ranked.partition(-m - 1)
    return a, above_a, float(ranked[-m - 1]), float(ranked[-m:].min())


@kernel
def _to_unit(labels: FloatArray, low: float, high: float, a: float, b: float) -> FloatArray:
    unit = np.zeros(labels.size)
    scale = 0.5 if math.isinf(b - a) else 1.0
    if a < b:
        for i in range(labels.size):
            unit[i] = (min(max(labels[i], low), high) * scale - a * scale) / (b * scale - a * scale)
    return unit


@inlined
def _mix(start: float, end: float, share: float) -> float:
    """Go from ``start``, which is not above ``end``, a share of the way, exactly at both ends."""
    if start <= 0 <= end:
        return start * (1 - share) + end * share
    if share > 0.5:
        return end - (end - start) * (1 - share)
    return start + (end - start) * share


@kernel
def _from_unit(unit: FloatArray, a: float, b: float) -> FloatArray:
    for i in range(unit.size):
        unit[i] = _mix(a, b, min(unit[i], 1.0))
    return unit


@kernel
def merge_regression_bounds(lower: FloatArray, upper: FloatArray, a: float, b: float) -> FloatArray:
    """Average the bounds, each weighted by its distance from its own end of [a, b]."""
    merged = np.empty(lower.size)
    for i in range(lower.size):
        left, right = lower[i] - a, b - upper[i]
        if math.isinf(left) or math.isinf(right):
            left, right = lower[i] / 2 - a / 2, b / 2 - upper[i] / 2
        larger = max(left, right)
        share = (right / larger) / (left / larger + right / larger) if larger else 0.5
        merged[i] = _mix(lower[i], upper[i], share)
    return merged
