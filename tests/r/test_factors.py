import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from rconformal import r


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=3), max_size=12))
def test_labels_survive_and_levels_ignore_the_order_of_rows(labels):
    encoded = r.factor(labels)
    assert list(encoded) == labels
    assert list(encoded.categories) == list(r.factor(labels[::-1]).categories)


def test_a_categorical_keeps_its_order_and_loses_unused_levels():
    encoded = r.factor(pd.Categorical(["a", "z"], ["z", "m", "a"], ordered=True))
    assert list(encoded.categories) == ["z", "a"]
    assert encoded.ordered
