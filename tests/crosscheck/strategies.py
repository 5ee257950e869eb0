"""Frames with every kind of column, odd names, gaps and extreme doubles."""

import pandas as pd
from hypothesis import strategies as st

_TEXT = st.sampled_from(["", "NA", "Inf", "a b", '`"\\', "q()", "日本"]) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0"), max_size=4
)
_CELLS = {
    "float64": st.floats(),
    "Int64": st.integers(-(2**40), 2**40),
    "boolean": st.booleans(),
    "string": _TEXT,
    "category": _TEXT,
}


@st.composite
def frames(draw):
    n_rows = draw(st.integers(0, 4))
    columns = {}
    for name in draw(st.lists(_TEXT, min_size=1, max_size=4, unique=True)):
        dtype = draw(st.sampled_from(list(_CELLS)))
        cells = st.lists(st.none() | _CELLS[dtype], min_size=n_rows, max_size=n_rows)
        columns[name] = pd.Series(draw(cells), dtype=dtype)
    return pd.DataFrame(columns)
