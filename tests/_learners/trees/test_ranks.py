import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from rconformal._learners.trees.ranks import rank_columns

VALUES = st.sampled_from([np.nan, -np.inf, -1.0, -0.0, 0.0, 5e-324, 2.5, np.inf])


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=VALUES))
def test_ranks_are_positions_among_each_columns_distinct_values(values):
    ranks, distinct, starts = rank_columns(values)
    for j, column in enumerate(values.T):
        expected, positions = np.unique(column, return_inverse=True)
        np.testing.assert_array_equal(distinct[starts[j] : starts[j + 1]], expected)
        np.testing.assert_array_equal(ranks[j], positions)
