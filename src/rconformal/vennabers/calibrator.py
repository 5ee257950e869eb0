"""What the binary and the regression calibrators share."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from rconformal._arrays import FloatArray, IntArray, read_only

if TYPE_CHECKING:
    from rconformal._core.steps import Steps


@dataclass(frozen=True, eq=False, repr=False)
class Calibrator:
    """Venn-Abers bounds for one calibration set.

    Attributes
    ----------
    knots : ndarray of shape (K,)
        The distinct calibration scores, ascending.
    lower, upper : ndarray of shape (K + 1,)
        The bounds. For a score ``x``, read ``lower`` at ``searchsorted(knots, x, "right")`` and
        ``upper`` at ``searchsorted(knots, x, "left")``.
    running_counts : ndarray of shape (K + 1,)
        Zero, then the number of calibration rows up to and including each knot.
    """

    knots: FloatArray
    lower: FloatArray
    upper: FloatArray
    running_counts: FloatArray

    def __post_init__(self) -> None:
        size = self.knots.size
        if (
            not size
            or self.knots.ndim != 1
            or not self.lower.shape == self.upper.shape == (size + 1,)
        ):
            raise ValueError("A calibrator needs K knots and K + 1 values of each bound.")
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)

    @property
    def observations(self) -> int:
        """The number of calibration rows."""
        return int(self.running_counts[-1])

    @property
    def counts(self) -> IntArray:
        """The number of calibration rows at each knot."""
        return np.diff(self.running_counts).astype(np.int64)

    @cached_property
    def _steps(self) -> "Steps":
        from rconformal._core.steps import Steps

        return Steps.of(self.knots, self.lower, self.upper)


_Fold = TypeVar("_Fold", bound=Calibrator)


@dataclass(frozen=True, eq=False, repr=False)
class CrossCalibrator(Generic[_Fold]):
    """One calibrator for each fold.

    Attributes
    ----------
    calibrators : dict of Calibrator
        Each fold's calibrator, by ID, in order of first appearance.
    """

    calibrators: dict[str, _Fold]

    @property
    def folds(self) -> tuple[str, ...]:
        """The fold IDs."""
        return tuple(self.calibrators)

    @property
    def observations(self) -> int:
        """The number of calibration rows in all folds."""
        return sum(each.observations for each in self.calibrators.values())
