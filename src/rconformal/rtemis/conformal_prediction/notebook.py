"""How a region shows in a notebook: its printout, over the ends of its table."""

from collections.abc import Callable
from html import escape

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray
from rconformal.r.cells import abridged
from rconformal.rtemis.conformal_prediction.label_sets import braced

#: The classes under which a notebook does not typeset a label between dollar signs.
NO_MATHJAX = "tex2jax_ignore mathjax_ignore"

_ROWS, _COLUMNS, _HEADER_WIDTH = 10, 8, 27
_STYLE = "<style>.rconformal :is(td,th){padding:2px .6em;text-align:right}</style>"


def region_html(
    name: str, sentence: str, n_rows: int, frame_of: Callable[[IntArray], pd.DataFrame]
) -> str:
    """Write the HTML, asking ``frame_of`` for only the rows that it needs."""
    # One row more at each end than is shown, so that pandas draws the gap.
    ends = np.arange(min(n_rows, _ROWS // 2 + 1))
    frame = frame_of(np.union1d(ends, n_rows - 1 - ends))
    if "set" in frame:
        frame["set"] = [braced(labels) for labels in frame["set"]]
    frame.columns = pd.Index(abridged(frame.columns, _HEADER_WIDTH))
    table = frame.to_html(max_rows=_ROWS, max_cols=_COLUMNS, border=0)
    heading = f"<p><b>{name}</b>: {escape(sentence)}</p>"
    return f'<div class="rconformal {NO_MATHJAX}">{_STYLE}{heading}{table}</div>'
