import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal.r.stream import Stream

seeds = st.integers(-(2**31) + 1, 2**31 - 1)


@given(seed=seeds)
def test_the_twister_gives_the_words_of_numpy_s(seed):
    stream, reference = Stream.seeded(seed), np.random.MT19937()
    reference.state = {"bit_generator": "MT19937", "state": {"key": stream.state[1:], "pos": 624}}
    assert np.array_equal(stream.uniforms(1300) * 2**32, reference.random_raw(1300))


@given(seed=seeds, lecuyer=st.booleans(), first=st.integers(0, 700), size=st.integers(0, 2000))
def test_skipping_is_drawing_and_discarding(seed, lecuyer, first, size):
    stream = Stream.seeded(seed, lecuyer=lecuyer)
    expected = stream.copy().uniforms(first + size + 3)[-3:]
    stream.uniforms(first)
    stream.skip(size)
    assert stream.uniforms(3).tolist() == expected.tolist()


@pytest.mark.parametrize(("n", "size", "replace"), [(3, 4, False), (0, 1, True), (3, -1, True)])
def test_an_impossible_sample_is_refused(n, size, replace):
    with pytest.raises(ValueError, match="Cannot draw"):
        Stream.seeded(1).positions(n, size, replace=replace)
