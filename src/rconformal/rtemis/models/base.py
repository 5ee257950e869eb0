"""What single and resampled models share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal, get_args

import pandas as pd

from rconformal._arrays import FloatArray
from rconformal._learners.table import Column, Table
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.execution.configs import ExecutionConfig
from rconformal.rtemis.models.sample import probability_matrix
from rconformal.rtemis.models.summary import Summary

SampleName = Literal["training", "validation", "test"]

# What `to_json` shows, of the properties that a model has.
_SUMMARISED = (
    *("algorithm", "type", "question", "xnames", "binclasspos", "calibrator"),
    *("preprocessor_config", "outer_resampler"),
    *(f"metrics_{name}{stage}" for stage in ("", "_calibrated") for name in get_args(SampleName)),
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(ABC):
    """A model from `train`. Read a property as ``model.y_test`` or ``model["y_test"]``."""

    type: ClassVar[Literal["Regression", "Classification"]]

    inputs: Inputs
    outcome_column: Column
    execution_config: ExecutionConfig | None = None
    question: str | None = None
    data_fingerprint: DataFingerprint | None = None

    @property
    @abstractmethod
    def algorithm(self) -> str:
        """The learner's name, such as ``"GLM"``."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The class labels in level order; none for a regression."""
        return self.outcome_column.levels

    @abstractmethod
    def summary(self) -> Summary:
        """Collect what the printout and `describe` say."""

    def to_json(self) -> dict[str, Any]:
        """Summarise the model, without its fit or its predictions. Mirrors ``rtemis::to_json``."""
        found = {name: getattr(self, name, None) for name in _SUMMARISED}
        return {
            "description": self.summary().description(),
            "n_features": len(self["xnames"]),
            **{
                name: value.to_json() if hasattr(value, "to_json") else value
                for name, value in found.items()
                if value is not None
            },
        }

    def __repr__(self) -> str:
        return self.summary().printout()

    def __getitem__(self, name: str) -> Any:
        try:
            return getattr(self, str(name))
        except AttributeError:
            raise KeyError(f"A {type(self).__name__} has no property {name!r}.") from None

    def read_newdata(self, newdata: object) -> tuple[Table, pd.Index]:
        """Return the checked predictors, and their row labels."""
        source = self.inputs.source(newdata, "newdata")
        table = self.inputs.read(source, "newdata")
        labelled = isinstance(source, pd.DataFrame | pd.Series)
        return table, source.index if labelled else pd.RangeIndex(len(table))

    def _presented(self, predicted: FloatArray, index: pd.Index) -> Any:
        return probability_matrix(predicted, self.classes, index) if self.classes else predicted


def by_sample(read: Callable[..., Any], *samples: SampleName) -> list[Any]:
    """Make one property for each sample, such as ``y_training`` and ``y_test``."""
    return [property(partial(read, name=name)) for name in samples]
