"""A fitted workflow: its models and calibrators, and the probabilities or numbers they give."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray
from rconformal.vennabers.binary import Classifier
from rconformal.vennabers.options import LOSSES, Loss, choice
from rconformal.vennabers.plots.maps import Panel
from rconformal.vennabers.workflows.failures import located
from rconformal.vennabers.workflows.outcomes import Levels
from rconformal.vennabers.workflows.plans import Plan
from rconformal.vennabers.workflows.samples import count_rows
from rconformal.vennabers.workflows.settings import Settings
from rconformal.vennabers.workflows.tasks import BinaryTask, Scores, Task


@dataclass(frozen=True, eq=False)
class MapRecord:
    """The B and P rows and the map's coefficients, by inner fold, of one postprocessed model."""

    training: IntArray
    calibration: IntArray
    plan: Plan
    coefficients: dict[str, FloatArray | None]


@dataclass(frozen=True, eq=False)
class Component:
    """The models and the calibrator of a whole fit, or of one pair of classes.

    Attributes
    ----------
    pair_id : str or None
    folds : dict of Split
        Each fold's ``analysis`` and ``assessment`` rows, as positions in the data given to ``fit``.
    models : dict
        The models that score new rows, by id.
    sources : dict
        For each fold, the id of the model that scores for it.
    calibrator
        An object such as `venn_abers` returns.
    searches, records : dict
        The model search and the `MapRecord` of every model that was trained, where they apply.
    """

    pair_id: str | None
    task: Task
    folds: Plan
    models: dict[str, Any]
    sources: dict[str, str]
    calibrator: Any
    searches: dict[str, Any]
    records: dict[str, MapRecord]

    @property
    def class_levels(self) -> list[str]:
        """The two classes of a pair, as text. The second is the event."""
        assert isinstance(self.task, BinaryTask)
        return self.task.levels.texts

    def scores(self, X: Any) -> Scores:
        """Return each fold's scores. A model that serves several folds is asked once."""
        by_model = {}
        for source, model in self.models.items():
            with located(self.pair_id, source):
                by_model[source] = self.task.score(model, X)
        return {fold: by_model[source] for fold, source in self.sources.items()}

    def count_models(self, sources: set[str]) -> int:
        """Count the user's models behind these ids: an ensemble holds several."""
        return sum(len(self.records[name].plan) if self.records else 1 for name in sources)


@dataclass(frozen=True, eq=False)
class ClassPairs(Classifier):
    """The plot of a pairwise fit."""

    pairs: tuple[Component, ...]

    def panels(self, loss: Loss) -> list[Panel]:
        return [
            Panel(
                pair.calibrator.panels(loss)[0].curves,
                dict(zip(("class_1", "class_2"), pair.class_levels, strict=True)),
                {"pair_id": str(pair.pair_id)},
            )
            for pair in self.pairs
        ]


@dataclass(frozen=True, eq=False)
class Selection:
    """The search for calibration options, the rows S that it ran on, and the other rows, F."""

    search: Any
    selection_rows: IntArray
    final_rows: IntArray


@dataclass(frozen=True, eq=False)
class FittedWorkflow:
    """All that ``fit`` learns. ``settings`` includes what a calibration search chose."""

    settings: Settings
    levels: Levels | None
    components: tuple[Component, ...]
    selection: Selection | None = None

    @property
    def event(self) -> int | None:
        """The position of a binary fit's event among the levels."""
        task = self.components[0].task
        return task.event if isinstance(task, BinaryTask) and not self.settings.pairwise else None

    def read_loss(self, loss: object) -> Loss:
        """Return the loss for one call: the given one, or else the fitted one."""
        if loss is None:
            return self.settings.loss
        if self.settings.regression:
            raise ValueError("`loss` does not apply to regression. Leave it out.")
        return choice("loss", loss, LOSSES)

    def predict(self, X: Any, loss: Loss) -> FloatArray:
        """Return a row for each level; in regression, the rows prediction, lower and upper."""
        return self.combine((part.scores(X) for part in self.components), count_rows(X), loss)

    def combine(self, scores: Iterator[Scores], n_rows: int, loss: Loss) -> FloatArray:
        """Do the same, given each component's scores in turn."""
        from rconformal._core.coupling import couple_pairs

        calibrated = (
            part.task.predict(part.calibrator, own, loss)
            for part, own in zip(self.components, scores, strict=True)
        )
        if self.levels is None or not self.settings.pairwise:
            return next(calibrated)
        return couple_pairs((pair[1] for pair in calibrated), len(self.levels), n_rows)

    def decide(self, probabilities: FloatArray) -> NDArray[np.intp]:
        """Return each row's level: the event from 0.5 on, or else the first maximum."""
        if self.event is None:
            return probabilities.argmax(axis=0)
        return np.where(probabilities[self.event] >= 0.5, self.event, 1 - self.event)
