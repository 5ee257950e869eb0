import tracemalloc

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

from rconformal._core import corp
from rconformal._core.isotonic import event_diagram
from rconformal.r.stream import Stream


def plain_replicate(scores, stream):
    drawn = scores[stream.positions(scores.size, scores.size, replace=True)]
    uniforms = stream.uniforms(scores.size)
    events = np.where(drawn > 0.5, uniforms < drawn, uniforms >= 1 - drawn)
    knots, knot, counts = np.unique(drawn, return_inverse=True, return_counts=True)
    fit = isotonic_regression(np.bincount(knot, events) / counts, weights=counts).x
    return np.interp(np.unique(scores), knots, fit, left=np.nan, right=np.nan)


def consistency_band(scores, replicates, stream):
    diagram = event_diagram(scores, scores > 0.5)
    return corp.resampled_band(diagram, diagram.knots, 0.8, replicates, stream, lambda done: None)


@pytest.mark.parametrize("batch", [1, 250, 2**17])
@pytest.mark.parametrize(("n", "decimals"), [(1, 3), (3, 3), (120, 1), (120, 9)])
def test_the_band_is_the_quantiles_of_plain_refits_whatever_the_batch(
    monkeypatch, batch, n, decimals
):
    monkeypatch.setattr(corp, "_BATCH", batch)
    scores = np.sort(np.random.default_rng(n).uniform(0.06, 0.94, n).round(decimals))
    stream, twin = Stream.seeded(3), Stream.seeded(3)
    band = consistency_band(scores, 50, stream)
    refits = np.array([plain_replicate(scores, twin) for _ in range(50)])
    expected = np.nanquantile(refits, [0.1, 0.9], axis=0)
    np.testing.assert_allclose([band.lower, band.upper], expected, atol=1e-14)
    np.testing.assert_array_equal(band.valid, np.isfinite(refits).sum(axis=0))
    np.testing.assert_array_equal(stream.state, twin.state)


def test_memory_does_not_grow_as_rows_times_replicates():
    scores = np.random.default_rng(0).random(5000)
    consistency_band(scores, 1, Stream.seeded(1))
    tracemalloc.start()
    consistency_band(scores, 1000, Stream.seeded(1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000 * 1000 / 4
