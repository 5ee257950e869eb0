import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal.r.cells import display_width
from rconformal.r.printing import printout


@given(st.lists(st.text("ab中é\n", max_size=12), min_size=1, max_size=40))
def test_lines_fit_the_console_and_hold_every_value(labels):
    text = printout(labels)
    assert max(map(display_width, text.split("\n"))) <= 80
    assert text.count('"') == 2 * len(labels)


def test_a_series_with_a_text_index_is_a_named_vector():
    # From the help page of vennabers' cross_venn_abers.
    scores = pd.Series({"brier": 0.4957467, "log": 0.85139012})
    assert printout(scores) == "    brier       log \n0.4957467 0.8513901 "


def test_integers_with_gaps_stay_integers():
    frame = pd.DataFrame({"n": pd.array([100000, None])})
    assert printout(frame) == "       n\n1 100000\n2     NA"


def test_nan_prints_as_na():
    assert printout([np.nan, 1.0]) == "[1] NA  1"


@pytest.mark.parametrize(
    ("value", "omitted"),
    [
        (np.zeros(100_001), "2 entries"),
        (np.zeros((1001, 100)), "2 rows"),
        (pd.DataFrame(np.zeros((1001, 100))), "2 rows"),
    ],
)
def test_long_values_stop_at_r_s_limit(value, omitted):
    last = printout(value).split("\n")[-1]
    assert last == f" [ reached 'max' / getOption(\"max.print\") -- omitted {omitted} ]"
