"""The two scikit-learn estimators."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Self, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, RegressorMixin
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from rconformal._arrays import FloatArray
from rconformal.r.graphics import Graphics
from rconformal.vennabers.options import Loss
from rconformal.vennabers.plots.maps import Diagram
from rconformal.vennabers.workflows import reports
from rconformal.vennabers.workflows.fitted import ClassPairs, FittedWorkflow
from rconformal.vennabers.workflows.fitting import fit_workflow
from rconformal.vennabers.workflows.printing import workflow_printout
from rconformal.vennabers.workflows.reading import read_features, read_sample
from rconformal.vennabers.workflows.schema import Schema
from rconformal.vennabers.workflows.settings import Settings, is_regression, without_defaults


class VennAbersWorkflow(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """What the classifier and the regressor share."""

    _regression: ClassVar[bool]
    _columns: list[Hashable] | None
    workflow: Any

    def fit(self, X: Any, y: Any = None) -> Self:
        """Split the rows, train the models, and calibrate them on the rows that they did not see.

        Parameters
        ----------
        X : data frame, array, sparse matrix or list of n rows
            It reaches the model as it is, less the column ``outcome``.
        y : vector of length n, optional
            By default, the column ``outcome`` of ``X``.
        """
        settings = self._settings()
        sample = read_sample(X, y, settings, self.workflow)
        fitted = fit_workflow(self, sample, settings)
        features = sample.features
        validate_data(self, features, skip_check_array=True)
        self._columns = list(features.columns) if isinstance(features, pd.DataFrame) else None
        self._fitted = fitted
        whole = None if settings.pairwise else fitted.components[0]
        self.folds_ = whole and whole.folds
        self.models_ = whole and whole.models
        self.sources_ = whole and whole.sources
        self.calibrator_ = whole and whole.calibrator
        return self

    def plot(
        self,
        which: Diagram | list[Diagram] = "map",
        loss: Loss | None = None,
        **graphics: Unpack[Graphics],
    ) -> pd.DataFrame:
        """Draw the calibrator, and return the table of its map. Mirrors R's ``plot.vennabers_fit``.

        The arguments are those of the calibrator's own ``plot``; ``loss`` defaults to the fitted
        one. A pairwise fit draws a panel for each pair, and its table starts with ``pair_id``.
        """
        fitted = self._require_fitted()
        chosen = fitted.read_loss(loss)
        drawn: Any = ClassPairs(fitted.components) if fitted.settings.pairwise else self.calibrator_
        options = {} if self._regression else {"loss": chosen}
        table: pd.DataFrame = drawn.plot(which, **options, **graphics)
        return table

    def _r_predict(
        self, new_data: Any, type: str | None = None, *, loss: Loss | None = None
    ) -> pd.DataFrame:
        fitted = self._require_fitted()
        kind, chosen = reports.read_type(fitted, type), fitted.read_loss(loss)
        X = self._features("new_data", new_data, by_name=True)
        return reports.prediction_frame(fitted, fitted.predict(X, chosen), kind, X)

    def _r_details(self, new_data: Any, loss: Loss | None) -> dict[str, Any]:
        fitted, chosen, features = read_request(self, "new_data", new_data, loss)
        return reports.details(fitted, features, chosen)

    def _r_tuning(self) -> dict[str, Any]:
        return reports.tuning_report(self._require_fitted())

    def _r_print(self) -> str:
        return workflow_printout(self._fitted) if self.__sklearn_is_fitted__() else repr(self)

    __str__ = _r_print

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if isinstance(self.workflow, BaseEstimator):
            inputs = get_tags(self.workflow).input_tags
            for name in ("allow_nan", "categorical", "positive_only", "sparse", "string"):
                setattr(tags.input_tags, name, getattr(inputs, name))
        return tags

    def _settings(self) -> Settings:
        if is_regression(self.workflow) != self._regression:
            needed = "regressor" if self._regression else "classifier"
            raise TypeError(
                f"The `workflow` of a {type(self).__name__} must be a {needed}; got "
                f"{self.workflow!r}. `calibrated_workflow` picks the right class."
            )
        parameters = self.get_params(deep=False)
        return Settings.read(parameters.pop("workflow"), without_defaults(parameters))

    def _require_fitted(self) -> FittedWorkflow:
        check_is_fitted(self)
        return self._fitted

    def _calibrated(self, X: Any) -> FloatArray:
        fitted = self._require_fitted()
        return fitted.predict(self._features("X", X, by_name=False), fitted.settings.loss)

    def _features(self, argument: str, X: Any, *, by_name: bool) -> Any:
        """Read new rows. R finds the predictors by name; scikit-learn wants them as they were."""
        settings = self._fitted.settings
        columns = self._columns if by_name else settings.predictors
        features = read_features(argument, X, settings, columns)
        names = features.columns.tolist() if isinstance(features, pd.DataFrame) else None
        # A list or vector may hold texts or records. If not, the model explains how to reshape it.
        if (names is None or names != self._columns) and getattr(features, "ndim", 1) != 1:
            validate_data(self, features, reset=False, skip_check_array=True)
            # scikit-learn compares only names that are strings.
            if names is not None and self._columns is not None:
                raise ValueError(
                    f"`{argument}` must have the columns {self._columns}; got {names}."
                )
        return features


class VennAbersClassifier(ClassifierMixin, VennAbersWorkflow):  # type: ignore[misc]
    """A classifier with Venn-Abers probabilities, as `calibrated_workflow` returns it.

    The parameters are those of `calibrated_workflow`, less ``m`` and ``epsilon``. With a
    ``FrozenEstimator`` as ``workflow``, nothing is trained and all rows calibrate.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels, which the columns of `predict_proba` follow.
    class_levels_ : list
        The labels in R's order: a Categorical's categories, or else sorted. It fixes the event,
        the pairs, ties and the ``.pred_*`` columns.
    event_class_ : label or None
        The class whose probability a binary fit calibrates.
    folds_ : dict
        Each fold's ``analysis``, ``assessment`` and ``unassigned`` rows, as positions in ``X``.
    models_ : dict
        The fitted models that score new rows, by id.
    sources_ : dict
        For each fold, the id of the model that scores for it.
    calibrator_
        An object such as `venn_abers` or `cross_venn_abers` returns.
    pair_models_ : dict or None
        For a pairwise fit, each pair's ``folds``, ``models``, ``sources``, ``calibrator`` and
        ``class_levels``, by pair id. The four attributes above are then None.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = load_iris(return_X_y=True)
    >>> model = VennAbersClassifier(GaussianNB(), classification="ovo", seed=1).fit(X, y)
    >>> model.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """

    _regression = False

    def __init__(
        self,
        workflow: Any,
        outcome: Hashable | None = None,
        *,
        predictors: Sequence[Hashable] | None = None,
        method: str = "inductive",
        classification: str = "binary",
        event_level: str = "first",
        calibration_prop: float = 0.2,
        training_size: float | None = None,
        calibration_size: float | None = None,
        v: int = 5,
        strata: bool | None = None,
        splits: Any = None,
        seed: int | None = None,
        precision: int | None = None,
        loss: Loss = "log",
        schema: Schema | None = None,
        prediction_model: str = "matched",
        model_training: str = "shared",
        tuning: Mapping[str, Any] | None = None,
        postprocessing: Mapping[str, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        _store(self, locals())

    def fit(self, X: Any, y: Any = None) -> Self:
        fitted = super().fit(X, y)._fitted
        assert fitted.levels is not None
        self.classes_ = np.sort(fitted.levels.labels)
        self.class_levels_ = fitted.levels.labels.tolist()
        self.event_class_ = None if fitted.event is None else self.class_levels_[fitted.event]
        pairs = {part.pair_id: part for part in fitted.components}
        self.pair_models_ = pairs if fitted.settings.pairwise else None
        return self

    def predict_proba(self, X: Any) -> FloatArray:
        """Return the calibrated probabilities, with a column for each of ``classes_``."""
        return self._calibrated(X)[np.argsort(self._labels)].T

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's label: the event from 0.5 on, or the first of the likeliest levels."""
        probabilities = self._calibrated(X)
        return self._labels[self._fitted.decide(probabilities)]

    @property
    def _labels(self) -> NDArray[Any]:
        assert self._fitted.levels is not None
        return self._fitted.levels.labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        classification = getattr(self.schema, "classification", self.classification)
        tags.classifier_tags.multi_class = classification != "binary"
        return tags


class VennAbersRegressor(RegressorMixin, VennAbersWorkflow):  # type: ignore[misc]
    """A regressor with Venn-Abers predictions, as `calibrated_workflow` returns it.

    The parameters are those of `calibrated_workflow`, less the options for classes. With a
    ``FrozenEstimator`` as ``workflow``, nothing is trained and all rows calibrate.

    Attributes
    ----------
    folds_, models_, sources_
        As in `VennAbersClassifier`.
    calibrator_
        An object such as `venn_abers_regression` or `cross_venn_abers_regression` returns.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> X, y = load_diabetes(return_X_y=True)
    >>> list(VennAbersRegressor(Ridge(), method="cross", v=3, seed=1).fit(X, y).models_)
    ['Fold1', 'Fold2', 'Fold3']
    """

    _regression = True

    def __init__(
        self,
        workflow: Any,
        outcome: Hashable | None = None,
        *,
        predictors: Sequence[Hashable] | None = None,
        method: str = "inductive",
        calibration_prop: float = 0.2,
        training_size: float | None = None,
        calibration_size: float | None = None,
        v: int = 5,
        strata: bool | None = None,
        splits: Any = None,
        seed: int | None = None,
        m: int | None = None,
        epsilon: float | None = None,
        schema: Schema | None = None,
        prediction_model: str = "matched",
        tuning: Mapping[str, Any] | None = None,
        postprocessing: Mapping[str, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        _store(self, locals())

    def predict(self, X: Any) -> FloatArray:
        """Return the calibrated prediction for each row. `venn_abers_details` has its bounds."""
        return np.array(self._calibrated(X)[0])


def read_request(
    workflow: VennAbersWorkflow, argument: str, new_data: Any, loss: Loss | None
) -> tuple[FittedWorkflow, Loss, Any]:
    """Return a workflow's fit, the loss to use, and the predictors of new rows, found by name."""
    fitted = workflow._require_fitted()
    return fitted, fitted.read_loss(loss), workflow._features(argument, new_data, by_name=True)


def _store(estimator: VennAbersWorkflow, arguments: Mapping[str, Any]) -> None:
    """Keep a constructor's arguments unchecked, as scikit-learn's ``set_params`` requires."""
    for name in estimator._get_param_names():
        setattr(estimator, name, arguments[name])
