"""Settings of isotonic regression."""

from dataclasses import dataclass

from rconformal._errors import RtemisDimError, RtemisUnsupportedError
from rconformal._learners.isotonic import FittedIsotonic
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.options import Flag

_RULES = {"ifw": Flag()}


@dataclass(frozen=True, eq=False, repr=False)
class IsotonicHyperparameters(Hyperparameters):
    """Made by `setup_Isotonic`."""

    algorithm = "Isotonic"
    rules = _RULES

    def fit(self, task: Task) -> Fitted:
        columns = task.features.columns
        if len(columns) != 1:
            raise RtemisDimError(f"Isotonic regression takes one predictor; got {len(columns)}.")
        if task.weights is not None:
            raise RtemisUnsupportedError("Isotonic regression takes neither `weights` nor `ifw`.")
        if task.n_classes > 2:
            raise RtemisUnsupportedError(
                f"Isotonic regression takes two classes; got {task.n_classes}."
            )
        if not columns[0].is_number:
            raise RtemisUnsupportedError(
                f"Isotonic regression needs numbers, and {columns[0].name!r} is a factor."
            )
        return FittedIsotonic.fit(task)


def setup_Isotonic(ifw: bool | TuneOver = False) -> IsotonicHyperparameters:
    """Choose a rising step function of one predictor, which is `calibrate`'s default.

    Mirrors ``rtemis::setup_Isotonic``. Probabilities stay ``1 / (2 * n)`` away from 0 and 1.

    Parameters
    ----------
    ifw
        Must stay False for a classifier, as in R: this learner takes no weights.

    Examples
    --------
    >>> setup_Isotonic().algorithm
    'Isotonic'
    """
    return IsotonicHyperparameters.from_arguments(locals())
