from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rconformal._core.conformal.set_scores import label_scores


def to_64_bits(value):
    unit = Fraction(2)
    while unit > value:
        unit /= 2
    unit /= 2**63
    return round(value / unit) * unit


def aps_by_definition(row, u):
    scores, total = [None] * len(row), Fraction(0)
    for label in sorted(range(len(row)), key=lambda label: -row[label]):
        total = to_64_bits(total + Fraction(row[label]))
        scores[label] = (float(total) - row[label]) + u * row[label]
    return scores


@given(
    seed=st.integers(0, 2**32),
    n_classes=st.sampled_from([2, 3, 5, 10, 260]),
    power=st.sampled_from([1, 8, 40]),
    tied=st.booleans(),
)
def test_aps_adds_the_mass_ahead_in_extended_precision(seed, n_classes, power, tied):
    rng = np.random.default_rng(seed)
    shape = (300 // n_classes, n_classes)
    mass = (rng.integers(1, 4, shape) if tied else rng.random(shape)) ** float(power)
    probabilities, uniforms = mass / mass.sum(axis=1, keepdims=True), rng.random(len(mass))
    expected = list(map(aps_by_definition, probabilities.tolist(), uniforms.tolist()))
    assert label_scores(probabilities, uniforms).tolist() == expected


def test_of_equal_probabilities_the_earlier_class_ranks_ahead():
    scores = label_scores(np.array([[1.0, 0, 0], [0.5, 0.5, 0]]), np.array([0.5, 0.5]))
    assert scores.tolist() == [[0.5, 1, 1], [0.25, 0.75, 1]]
