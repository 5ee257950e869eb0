"""What `train` gives a learner, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from rconformal._arrays import FloatArray
from rconformal._learners.table import Table
from rconformal.r.stream import Stream


@dataclass(frozen=True, eq=False)
class Task:
    """One fit, on checked and preprocessed data.

    Attributes
    ----------
    outcome
        Numbers, or for a classifier each class's position among the levels.
    n_classes
        0 for a regression. Of two classes, the second is the positive one.
    stream
        The stream that is active in R at this point: the shared one, or a fold's own.
    weights
        Case weights, with ``ifw`` already applied.
    validation
        Predictors and outcome for early stopping.
    progress
        Takes the number of steps done and the number in all.
    """

    features: Table
    outcome: FloatArray
    n_classes: int
    stream: Stream
    weights: FloatArray | None = None
    validation: tuple[Table, FloatArray] | None = None
    n_threads: int = 1
    progress: Callable[[int, int], None] | None = None


class Fitted(Protocol):
    """A fitted learner: a frozen dataclass of arrays and plain values, so that it can be saved."""

    @property
    def predicts_missing(self) -> bool:
        """Whether `predict` takes missing values, if only to answer NaN. If not, it gets none."""

    def predict(self, features: Table) -> FloatArray:
        """Return n numbers, n probabilities of the positive class, or n x K probabilities.

        A row's result is the same to the bit in whatever batch it stands.
        """


@runtime_checkable
class FittedQuantiles(Protocol):
    """A fitted learner that may also serve CQR."""

    @property
    def has_quantiles(self) -> bool:
        """Whether this fit kept what `quantiles` needs."""

    def quantiles(self, features: Table, levels: tuple[float, ...]) -> FloatArray:
        """Return one column for each level."""
