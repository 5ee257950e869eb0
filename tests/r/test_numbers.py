import pytest
from hypothesis import given
from hypothesis import strategies as st

from rconformal import r
from rconformal.r.numbers import format_numbers


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=6), st.integers(1, 15))
def test_every_value_keeps_its_digits_in_one_notation(numbers, digits):
    texts = format_numbers(numbers, digits)
    assert list(map(float, texts)) == pytest.approx(numbers, rel=10.0 ** (1 - digits), abs=0)
    assert (
        len({("e" in text, len(text.partition("e")[0].partition(".")[2])) for text in texts}) == 1
    )


def test_big_mark_separates_thousands():
    assert r.format([1, 1234567.5], big_mark=",").tolist() == ["        1", "1,234,568"]
