"""What base R supplies: its random numbers, rounding, formatting, factors and printing.

Use it as ``from rconformal import r``: a star import would replace Python's own `print`, `round`
and `format`.
"""

from rconformal.r.factors import factor
from rconformal.r.formatting import format
from rconformal.r.generics import plot, predict
from rconformal.r.printing import print
from rconformal.r.random import rnorm, runif, sample, set_seed
from rconformal.r.rounding import round

__all__ = [
    "factor",
    "format",
    "plot",
    "predict",
    "print",
    "rnorm",
    "round",
    "runif",
    "sample",
    "set_seed",
]
