from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rconformal._core.sums import compensated_mean


@given(st.lists(st.floats(1e-3, 1), min_size=1, max_size=12), st.sampled_from([1, -1]))
def test_the_mean_is_the_exact_one_rounded_once(values, sign):
    exact = sign * sum(map(Fraction, values)) / len(values)
    assert compensated_mean(sign * np.array(values)[:, np.newaxis]).tolist() == [float(exact)]
