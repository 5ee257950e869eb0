"""R's random functions, on the shared stream."""

from numbers import Real
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal.r.arguments import whole_number
from rconformal.r.stream import LARGEST_SEED, global_stream


def set_seed(seed: int) -> None:
    """Seed the shared stream. Mirrors R's ``set.seed`` with its default generators."""
    global_stream().reseed(whole_number("seed", seed, -LARGEST_SEED, LARGEST_SEED))
