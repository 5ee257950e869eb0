"""R's ``stepfun``: a closure whose environment holds the steps."""

import numpy as np

from rconformal._learners.isotonic import FittedIsotonic
from rconformal._learners.table import Column
from rconformal.rtemis.importing.learners.base import Imported, Saved


def read(saved: Saved) -> Imported:
    """Read the knots and the heights."""
    variables = saved.model.environment()
    ends = variables["x"].doubles()
    heights = np.concatenate([variables["y"].doubles(), variables["yright"].doubles()])
    if not (ends[1:] >= ends[:-1]).all() or len(saved.names) != 1 or len(saved.classes) > 2:
        raise saved.model.unexpected("a step function of one predictor")
    # Right on a repeated knot, R takes the last of its heights.
    repeated = np.flatnonzero(ends[1:] == ends[:-1])
    ends[repeated] = np.nextafter(ends[repeated], -np.inf)
    return Imported(FittedIsotonic(ends, heights), (Column(saved.names[0]),))
