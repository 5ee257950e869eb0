import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rconformal._core.steps import Steps

ANY = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(ANY, min_size=1) | st.lists(st.floats(0, 1), min_size=1), st.lists(ANY), st.data())
def test_a_look_up_reads_what_binary_search_finds(scores, others, data):
    knots = np.unique(scores)
    moves = st.lists(st.booleans(), min_size=knots.size + 1, max_size=knots.size + 1)
    lower, upper = (np.cumsum(data.draw(moves), dtype=float) for _ in range(2))
    with np.errstate(over="ignore"):
        near = np.concatenate([knots, np.nextafter(knots, np.inf), np.nextafter(knots, -np.inf)])
    queries = np.concatenate([near[np.isfinite(near)], others, [0.0, -0.0, 1.0]])
    steps = Steps.of(knots, lower, upper)
    found = steps.look_up(np.array([steps.lower, steps.upper]), queries)
    np.testing.assert_array_equal(found[0], lower[np.searchsorted(knots, queries, "right")])
    np.testing.assert_array_equal(found[1], upper[np.searchsorted(knots, queries, "left")])


def test_many_crowded_steps_are_read_across_batches():
    rng = np.random.default_rng(0)
    knots, queries = np.unique(rng.random(100_000) ** 200), rng.random(5000) ** 200
    values = np.arange(knots.size + 1.0)
    steps = Steps.of(knots, values, values)
    found = steps.look_up(steps.lower[np.newaxis], queries)
    np.testing.assert_array_equal(found[0], np.searchsorted(knots, queries, "right"))
