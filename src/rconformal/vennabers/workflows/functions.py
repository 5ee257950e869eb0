"""The workflow functions under R's names. They load scikit-learn only when called."""

import copy
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rconformal.vennabers.options import NOT_GIVEN, Loss, NotGiven, choice
from rconformal.vennabers.workflows.names import read_frame, read_name, select
from rconformal.vennabers.workflows.schema import Schema

if TYPE_CHECKING:
    from rconformal.vennabers.workflows.adapter import ModelAdapter
    from rconformal.vennabers.workflows.estimators import VennAbersWorkflow


def calibrated_workflow(
    workflow: Any,
    outcome: Hashable | None = None,
    *,
    predictors: Sequence[Hashable] | None = None,
    method: str | NotGiven = NOT_GIVEN,
    classification: str | NotGiven = NOT_GIVEN,
    event_level: str | NotGiven = NOT_GIVEN,
    calibration_prop: float | NotGiven = NOT_GIVEN,
    training_size: float | None = None,
    calibration_size: float | None = None,
    v: int | NotGiven = NOT_GIVEN,
    strata: bool | NotGiven | None = NOT_GIVEN,
    splits: Any = None,
    seed: int | None = None,
    precision: int | NotGiven | None = NOT_GIVEN,
    loss: Loss | NotGiven = NOT_GIVEN,
    m: int | NotGiven | None = NOT_GIVEN,
    epsilon: float | NotGiven | None = NOT_GIVEN,
    schema: Schema | None = None,
    prediction_model: str | NotGiven = NOT_GIVEN,
    model_training: str | NotGiven = NOT_GIVEN,
    tuning: Mapping[str, Any] | None = None,
    postprocessing: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
) -> "VennAbersWorkflow":
    """Specify a model that is trained on some rows and Venn-Abers calibrated on the others.

    Mirrors R's ``vennabers::calibrated_workflow``. As there, an option that does not apply is an
    error even at its default value.

    Parameters
    ----------
    workflow : estimator
        An unfitted scikit-learn classifier, regressor or pipeline. It is cloned for every fit.
    outcome : str, optional
        The outcome's column, which never reaches the model. Without it, pass ``y`` to ``fit``.
    predictors : list of str, optional
        The columns that the model gets. By default, all others.
    method : {"inductive", "cross"}, default "inductive"
        One held-out part, or ``v`` folds with a model and a calibrator each.
    classification : {"binary", "ovo", "ovr"}, default "binary"
    event_level : {"first", "second"}, default "first"
        The level whose probability a binary fit calibrates.
    calibration_prop : float, default 0.2
        The share that an inductive fit holds out.
    training_size, calibration_size : float or int, optional
        In its place: a share below 1, or a number of rows. An omitted size takes the rest.
    v : int, default 5
    strata : None or False
        None stratifies classification by the outcome.
    splits : optional
        A scikit-learn splitter; a list or dict of (train, calibration) positions; or a function
        of the data that returns one of these.
    seed : int, optional
        Gives R's splits for that seed, fills each open ``random_state``, and leaves the shared
        stream alone. Without it, the splits follow `set_seed`.
    precision, loss
        As for `venn_abers` and its ``predict``.
    m, epsilon
        As for `venn_abers_regression`.
    schema : Schema, optional
        For data from `venn_abers_encode`.
    prediction_model : {"matched", "full"}, default "matched"
        "full" scores new rows with one model trained on all rows, and loses the guarantee.
    model_training : {"shared", "pairwise"}, default "shared"
        "pairwise" runs a whole binary procedure for each pair of classes. Only for "ovo".
    tuning : dict, optional
        ``strategy`` ("two_stage" or "joint"); search objects as ``model``, ``calibration`` or
        both; and with the latter, ``selection_prop`` or ``selection_split``.
    postprocessing : dict, optional
        ``method``; ``strategy`` ("holdout" or "ensemble"); one of ``prop``, ``v`` and ``splits``;
        and for the method "sigmoid", ``sigmoid_input``.
    n_jobs : int, optional
        How many folds and pairs joblib trains at once. It does not change the result.

    Returns
    -------
    VennAbersClassifier or VennAbersRegressor
        Unfitted, for `fit` or for scikit-learn.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> calibrated_workflow(LogisticRegression(), "type", method="cross")
    VennAbersClassifier(method='cross', outcome='type',
                        workflow=LogisticRegression())
    """
    estimator = _specify(locals())
    if _is_fitted(workflow) and not estimator._settings().frozen:
        raise ValueError(
            "`workflow` is already fitted, and would be trained anew. Pass `clone(workflow)`, "
            "or keep the model as it is with `calibrate_workflow`."
        )
    return estimator


def calibrate_workflow(
    fitted_workflow: Any,
    data_calibration: object,
    outcome: Hashable,
    *,
    classification: str | NotGiven = NOT_GIVEN,
    event_level: str | NotGiven = NOT_GIVEN,
    precision: int | NotGiven | None = NOT_GIVEN,
    loss: Loss | NotGiven = NOT_GIVEN,
    m: int | NotGiven | None = NOT_GIVEN,
    epsilon: float | NotGiven | None = NOT_GIVEN,
    schema: Schema | None = None,
) -> "VennAbersWorkflow":
    """Calibrate a fitted model on rows that it was not trained on. Nothing is trained.

    Mirrors R's ``vennabers::calibrate_workflow``.

    Parameters
    ----------
    fitted_workflow : estimator
        The result keeps a copy, so that refitting this one later cannot invalidate it.
    data_calibration : DataFrame
        The predictors and the outcome, whose level order is used.
    outcome, classification, event_level, precision, loss, m, epsilon, schema
        As for `calibrated_workflow`.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> data = load_diabetes(as_frame=True).frame
    >>> model = Ridge().fit(data[["bmi", "bp"]][:300], data["target"][:300])
    >>> calibrate_workflow(model, data[300:], "target").calibrator_.observations
    142
    """
    arguments = dict(locals())
    from sklearn.frozen import FrozenEstimator

    from rconformal.vennabers.workflows.settings import is_regression

    is_regression(fitted_workflow)
    if not _is_fitted(fitted_workflow, stateless=True):
        raise ValueError(
            "`fitted_workflow` must be fitted. To train and calibrate in one step, use "
            "`calibrated_workflow`."
        )
    data = read_frame("data_calibration", data_calibration)
    select("data_calibration", data, [read_name("outcome", outcome)])
    names = list(getattr(fitted_workflow, "feature_names_in_", ()))
    arguments |= {
        "workflow": FrozenEstimator(copy.deepcopy(fitted_workflow)),
        # LightGBM rewrites names that have spaces; the model is then left to find its columns.
        "predictors": names if names and set(names) <= set(data.columns) else None,
    }
    del arguments["fitted_workflow"], arguments["data_calibration"]
    return _specify(arguments).fit(data)


def fit(object: "VennAbersWorkflow", data: object) -> "VennAbersWorkflow":
    """Fit a copy of a `calibrated_workflow` to a frame that includes its outcome.

    Mirrors R's ``generics::fit``: ``object`` stays unfitted.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> data = load_diabetes(as_frame=True).frame
    >>> fit(calibrated_workflow(Ridge(), "target"), data).sources_
    {'Inductive1': 'Inductive1'}
    """
    from sklearn.base import clone

    fresh: VennAbersWorkflow = clone(_workflow(object))
    return fresh.fit(read_frame("data", data))


def venn_abers_details(
    object: "VennAbersWorkflow", new_data: Any, *, loss: Loss | None = None
) -> dict[str, Any]:
    """Predict, and show the Venn-Abers bounds behind each prediction.

    Mirrors R's ``vennabers::venn_abers_details``.

    Returns
    -------
    dict
        ``prediction`` is the "prob" or "numeric" frame of `predict`. ``details`` has a row for
        each pair or class, fold and new row, which ``row`` counts from 1. Cross regression adds
        the folds' mean bounds as ``aggregate``. ``postprocessing`` adds, for each model, the
        positions of its rows ``Q``, ``B``, ``P`` and ``C`` and its map's ``coefficients``; an
        ensemble has these under ``inner_folds``.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> data = load_diabetes(as_frame=True).frame
    >>> fitted = fit(calibrated_workflow(Ridge(), "target"), data)
    >>> list(venn_abers_details(fitted, data[:2])["details"])
    ['row', 'fold', 'prediction', 'lower', 'upper', 'prediction_model', 'model_source']
    """
    return _workflow(object)._r_details(new_data, loss)


def venn_abers_tuning(object: "VennAbersWorkflow") -> dict[str, Any]:
    """Return the searches of a workflow that was fitted with ``tuning``.

    Mirrors R's ``vennabers::venn_abers_tuning``.

    Returns
    -------
    dict
        ``models`` has the fitted model searches by fold: within pair ids for a pairwise fit, and
        split by inner fold under postprocessing. ``calibration`` is the fitted calibration search,
        ``selection_rows`` the positions that it ran on, and ``final_rows`` those that the final
        fit used; all three are None without that search.
    """
    return _workflow(object)._r_tuning()


def model_adapter(
    mode: str, fit: Callable[[Any, Any], Any], predict: Callable[[Any, Any], Any]
) -> "ModelAdapter":
    """Make a ``workflow`` from two functions. Mirrors R's ``vennabers::model_adapter``.

    Parameters
    ----------
    mode : {"classification", "regression"}
    fit : callable
        ``fit(x, y)`` returns any state.
    predict : callable
        ``predict(state, new_data)`` returns one finite number for each row, or a frame of
        probabilities with a column named for each class. It is not called for zero rows.

    Examples
    --------
    >>> mean = model_adapter("regression", lambda x, y: sum(y) / len(y), lambda m, x: [m] * len(x))
    >>> mean.fit([[0], [1]], [1, 3]).predict([[5]])
    array([2.])
    """
    from rconformal.vennabers.workflows.adapter import ModelAdapter

    choice("mode", mode, ("classification", "regression"))
    for name, function in (("fit", fit), ("predict", predict)):
        if not callable(function):
            raise TypeError(f"`{name}` must be a function of two arguments; got {function!r}.")
    return ModelAdapter(mode, fit, predict)


def _specify(arguments: Mapping[str, Any]) -> "VennAbersWorkflow":
    """Check the options that were given, and build the estimator for the model's mode."""
    from rconformal.vennabers.workflows.estimators import VennAbersClassifier, VennAbersRegressor
    from rconformal.vennabers.workflows.settings import Settings

    defaults = calibrated_workflow.__kwdefaults__ or {}
    given = {
        name: value
        for name, value in arguments.items()
        if name != "workflow" and value is not defaults.get(name)
    }
    regression = Settings.read(arguments["workflow"], given).regression
    kind = VennAbersRegressor if regression else VennAbersClassifier
    return kind(arguments["workflow"], **given)


def _is_fitted(model: Any, *, stateless: bool = False) -> bool:
    """Tell whether a model has been fitted; ``stateless`` is the answer if it needs no fit."""
    from sklearn.exceptions import NotFittedError
    from sklearn.utils import get_tags
    from sklearn.utils.validation import check_is_fitted

    if not get_tags(model).requires_fit:
        return stateless
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _workflow(value: object) -> "VennAbersWorkflow":
    from rconformal.vennabers.workflows.estimators import VennAbersWorkflow

    if not isinstance(value, VennAbersWorkflow):
        raise TypeError(
            "`object` must come from `calibrated_workflow` or `calibrate_workflow`; got "
            f"{type(value).__name__}."
        )
    return value
