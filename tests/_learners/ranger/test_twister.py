import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rconformal._learners.ranger import twister


def test_the_10000th_word_is_the_one_that_the_cpp_standard_requires():
    state = np.empty(twister.STATE_SIZE, np.uint64)
    twister.seed_twister(state, 5489)
    assert [twister.draw_word(state) for _ in range(10_000)][-1] == 9981545732273789042


@given(st.integers(0, 2**64 - 1), st.integers(1, 2**63 - 1))
def test_an_index_is_the_upper_half_of_the_product_unless_it_would_be_biased(word, count):
    high, low = divmod(word * count, 2**64)
    assert twister.as_index(np.uint64(word), count) == (-1 if low < 2**64 % count else high)


def test_a_fraction_stays_below_one():
    assert twister.as_fraction(np.uint64(2**64 - 1)) == np.nextafter(1, 0)
