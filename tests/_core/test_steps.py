import numpy as np
import pytest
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
    found = steps.look_up(np.column_stack([steps.lower, steps.upper]), queries)
    np.testing.assert_array_equal(found[0], lower[np.searchsorted(knots, queries, "right")])
    np.testing.assert_array_equal(found[1], upper[np.searchsorted(knots, queries, "left")])


def test_many_crowded_steps_are_read_across_batches():
    rng = np.random.default_rng(0)
    knots, queries = np.unique(rng.random(100_000) ** 200), rng.random(5000) ** 200
    values = np.arange(knots.size + 1.0)
    steps = Steps.of(knots, values, values)
    found = steps.look_up(steps.lower[:, np.newaxis], queries)
    np.testing.assert_array_equal(found[0], np.searchsorted(knots, queries, "right"))


@pytest.mark.parametrize("skip", [0, 2])
@pytest.mark.parametrize("direction", [1, -1])
def test_sorted_scores_are_read_like_any_others_even_with_strays_among_them(direction, skip):
    knots, values = np.array([0.2, 0.5, 0.8]), np.arange(4.0)
    queries = np.repeat([0.1, 0.2, 0.3, 0.5, 0.8, 0.9], 1000)[::direction].copy()
    queries[[300, 2600, 5700]] = 0.2, 0.5, 0.8
    steps = Steps.of(knots, values, values)
    table = np.column_stack([steps.lower, steps.upper, steps.lower + steps.upper])
    lower, upper = (np.searchsorted(knots, queries, side) for side in ("right", "left"))
    expected = [lower, upper, lower + upper][skip:]
    np.testing.assert_array_equal(steps.look_up(table, queries, skip=skip), expected)
