"""Any scikit-learn estimator as a learner."""

import inspect
import sys
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray, read_only
from rconformal._errors import (
    DataValueError,
    RtemisDimError,
    RtemisMissingData,
    UnsupportedInputError,
)
from rconformal._learners.protocol import Task
from rconformal._learners.table import Table
from rconformal.r.values import label_texts

# Wide enough for the row sums of a float32 softmax over thousands of classes.
_SUM_TOLERANCE = 1e-4

# A frame, a Series, an array or a sparse matrix.
Source = Any


@dataclass(frozen=True, eq=False)
class SourcedTable(Table):
    """A table with the user's data that it was read from, which an estimator gets.

    Of an array of numbers, ``values`` keeps the array's layout, which spares a copy.
    Of a sparse matrix, ``values`` holds one number for each row, which only tells rows apart.
    """

    source: Source

    def take(self, rows: IntArray) -> Self:
        source = self.source
        taken = source[rows] if is_sparse(source) else source.take(rows, axis=0)
        return replace(super().take(rows), source=taken)


def is_sparse(value: object) -> bool:
    """Tell whether ``value`` is one of SciPy's sparse matrices, without importing them."""
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def is_estimator(value: object) -> bool:
    """Tell whether ``value`` follows scikit-learn's conventions, without importing it."""
    return all(hasattr(type(value), name) for name in ("fit", "get_params"))


@dataclass(frozen=True, eq=False)
class FittedEstimator:
    """A fitted estimator, and for a classifier the labels in the order that we answer in."""

    predicts_missing: ClassVar[bool] = True

    estimator: Any
    classes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.classes and not hasattr(self.estimator, "predict_proba"):
            raise UnsupportedInputError(
                f"{type(self.estimator).__name__} has no `predict_proba`, and label sets are cut "
                "from probabilities. Wrap it in scikit-learn's `CalibratedClassifierCV`."
            )
        if not (self.classes or hasattr(self.estimator, "predict")):
            raise UnsupportedInputError(
                f"{type(self.estimator).__name__} has no `predict`. Pass a regressor, a "
                "classifier, or a pipeline that ends in one."
            )

    @classmethod
    def fit(cls, template: Any, task: Task, labels: NDArray[Any]) -> Self:
        """Fit a clone. A classifier sees the user's ``labels``, which stand in level order."""
        from sklearn.base import clone

        estimator = clone(template)
        # `set_seed` then covers the fit, whichever worker runs it. The stream does not move.
        seed = task.stream.copy().draw_seed()
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
        outcome = labels[task.outcome.astype(np.intp)] if task.n_classes else task.outcome.copy()
        weights = {} if task.weights is None else {_weights_argument(estimator): task.weights}
        _call(estimator.fit, task.features, outcome, **weights)
        return cls(estimator, tuple(label_texts(labels)))

    def predict(self, features: Table) -> FloatArray:
        if not self.classes:
            return _shaped(_call(self.estimator.predict, features), len(features))
        known = label_texts(self.estimator.classes_)
        found = _shaped(_call(self.estimator.predict_proba, features), len(features), len(known))
        if found.min() < 0 or np.abs(found @ np.ones(len(known)) - 1).max() > _SUM_TOLERANCE:
            raise DataValueError(
                "`predict_proba` must return rows of probabilities that add up to 1, and "
                f"{type(self.estimator).__name__}'s did not."
            )
        if tuple(known) != self.classes:
            # A class that the estimator never saw has probability 0.
            complete = np.zeros((len(found), len(self.classes)))
            complete[:, [self.classes.index(label) for label in known]] = found
            found = complete
        return found[:, 1].copy() if len(self.classes) == 2 else found

    @property
    def has_quantiles(self) -> bool:
        return "quantiles" in inspect.signature(self.estimator.predict).parameters

    def quantiles(self, features: Table, levels: tuple[float, ...]) -> FloatArray:
        found = _call(self.estimator.predict, features, quantiles=list(levels))
        return _shaped(found, len(features), len(levels))


@dataclass(frozen=True, eq=False)
class FittedQuantilePair:
    """Regressors of a lower and an upper quantile, at the levels that they were fitted for."""

    predicts_missing: ClassVar[bool] = True
    has_quantiles: ClassVar[bool] = True

    lower: FittedEstimator
    upper: FittedEstimator

    def predict(self, features: Table) -> FloatArray:
        return (self.lower.predict(features) + self.upper.predict(features)) / 2

    def quantiles(self, features: Table, levels: tuple[float, ...]) -> FloatArray:
        return np.column_stack([self.lower.predict(features), self.upper.predict(features)])


def _call(method: Any, features: Table, *args: Any, **kwargs: Any) -> Any:
    try:
        return method(_input(features), *args, **kwargs)
    except ValueError as error:
        if "NaN" not in str(error) or not features.has_missing:
            raise
        raise RtemisMissingData(
            f"The estimator cannot take the missing values in {features.incomplete_columns()}. "
            "Impute them in its pipeline, or drop those rows."
        ) from error


def _input(features: Table) -> Source:
    """Return the user's own data or, after a preprocessor, a frame of what it made of them."""
    if isinstance(features, SourcedTable):
        # An estimator with `copy=False` writes into its input, unless that is a read-only array.
        source = features.source
        return read_only(source.view()) if isinstance(source, np.ndarray) else source.copy()
    columns = {
        column.name: column.decoded(values)
        for column, values in zip(features.columns, features.values.T, strict=True)
    }
    return pd.DataFrame(columns)


def _weights_argument(estimator: Any) -> str:
    """Name ``sample_weight`` as a pipeline wants it, for its last step, also inside a search."""
    import sklearn

    if sklearn.get_config()["enable_metadata_routing"]:
        return "sample_weight"
    if hasattr(estimator, "steps"):
        name, last = estimator.steps[-1]
        return f"{name}__{_weights_argument(last)}"
    if hasattr(estimator, "estimator") and hasattr(estimator, "refit"):
        return _weights_argument(estimator.estimator)
    parameters = inspect.signature(estimator.fit).parameters.values()
    if not any(
        each.name == "sample_weight" or each.kind == each.VAR_KEYWORD for each in parameters
    ):
        raise UnsupportedInputError(
            f"{type(estimator).__name__} takes no `sample_weight`: leave out `weights`."
        )
    return "sample_weight"


def _shaped(answer: Any, *shape: int) -> FloatArray:
    """Return a float64 copy of an estimator's answer; one column counts as a vector."""
    values = np.array(answer, np.float64)
    if values.shape not in (shape, (*shape, 1)):
        raise RtemisDimError(f"The estimator answered with the shape {values.shape}, not {shape}.")
    return values.reshape(shape)
