"""A scikit-learn estimator in the place of a ``setup_*`` call."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray

from rconformal._learners.estimator import FittedEstimator
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EstimatorHyperparameters(Hyperparameters):
    """An estimator to clone, and for a classifier the outcome's labels as the user wrote them."""

    trains_on_missing = True

    labels: NDArray[Any]

    @classmethod
    def of(cls, estimator: Any, labels: NDArray[Any]) -> Self:
        return cls({"estimator": estimator, "ifw": False}, labels=labels)

    @property
    def algorithm(self) -> str:  # type: ignore[override]
        return type(self["estimator"]).__name__

    def fit(self, task: Task) -> Fitted:
        return FittedEstimator.fit(self["estimator"], task, self.labels)
