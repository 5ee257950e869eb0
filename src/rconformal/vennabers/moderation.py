"""How many labels at each end a regression calibrator clips: the options ``m`` and ``epsilon``."""

import math
from collections.abc import Mapping

from rconformal.vennabers.options import NOT_GIVEN, fraction, whole


def check_moderation(m: object, epsilon: object) -> dict[str, float]:
    """Return whichever of ``m`` and ``epsilon`` was given, by name."""
    if m is not NOT_GIVEN and epsilon is not None:
        raise ValueError("`m` and `epsilon` set the same thing; pass only one of them.")
    if epsilon is not None:
        return {"epsilon": fraction("epsilon", epsilon)}
    return {} if m is NOT_GIVEN else {"m": whole("m", m, 1)}


def resolve_moderation(requested: Mapping[str, float], n_rows: int) -> int:
    """Return the ``m`` in force for a calibration set of this size."""
    if n_rows < 3:
        raise ValueError(f"A regression calibrator needs at least 3 rows; got {n_rows}.")
    epsilon, most = requested.get("epsilon"), (n_rows - 1) // 2
    # Plain doubles, as in R: 0.58 with 99 rows gives 28, where exact arithmetic gives 29.
    m = int(requested.get("m", 1)) if epsilon is None else math.floor(epsilon * (n_rows + 1) / 2)
    if not 1 <= m <= most:
        source = "" if epsilon is None else f", as floor(epsilon * (k + 1) / 2) at {epsilon = }"
        raise ValueError(
            f"With k = {n_rows} calibration rows, `m` must be from 1 to {most}; got {m}{source}. "
            f"Use more rows, or a {'larger' if m < 1 else 'smaller'} `{next(iter(requested))}`."
        )
    return m
