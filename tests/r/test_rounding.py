from fractions import Fraction

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from rconformal import r


@given(st.floats(-1e300, 1e300), st.integers(-20, 330))
def test_rounding_moves_by_half_a_step_at_most(x, digits):
    rounded = r.round(x, digits)
    slack = 4 * Fraction(np.spacing(max(abs(x), abs(rounded))))
    assert abs(Fraction(rounded) - Fraction(x)) <= Fraction(10) ** -digits / 2 + slack
    assert r.round(-x, digits) == -rounded


def test_a_frame_keeps_its_labels_and_the_callers_is_unchanged():
    frame = pd.DataFrame({"x": [0.26], "label": ["a"]}, index=["row"])
    assert r.round(frame, 1).to_dict() == {"x": {"row": 0.3}, "label": {"row": "a"}}
    assert frame["x"].item() == 0.26
