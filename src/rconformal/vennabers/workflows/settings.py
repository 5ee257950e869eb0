"""A workflow's options, checked one by one and against each other."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Literal, Self

from sklearn.frozen import FrozenEstimator
from sklearn.utils import get_tags

from rconformal.vennabers.moderation import check_moderation
from rconformal.vennabers.options import (
    LOSSES,
    NOT_GIVEN,
    Loss,
    check_precision,
    check_seed,
    choice,
    fraction,
    whole,
)
from rconformal.vennabers.workflows.names import read_name, read_names
from rconformal.vennabers.workflows.plans import check_plan_source, is_fixed
from rconformal.vennabers.workflows.schema import (
    CLASSIFICATIONS,
    EVENT_LEVELS,
    Schema,
    check_schema,
)
from rconformal.vennabers.workflows.stage_options import Postprocessing, Tuning

_SIZES = ("training_size", "calibration_size")
_CLASSIFIER_OPTIONS = ("classification", "event_level", "precision", "loss", "model_training")
_TRAINING_OPTIONS = (
    *("method", "calibration_prop", *_SIZES, "v", "strata", "splits", "seed"),
    *("prediction_model", "model_training", "tuning", "postprocessing"),
)


@dataclass(frozen=True, eq=False)
class Settings:
    """The options in force, with R's defaults. See `calibrated_workflow` for their meaning."""

    regression: bool
    frozen: bool
    outcome: Hashable | None = None
    predictors: list[Hashable] | None = None
    method: str = "inductive"
    classification: Literal["binary", "ovo", "ovr"] = "binary"
    event_level: str = "first"
    calibration_prop: float = 0.2
    training_size: float | None = None
    calibration_size: float | None = None
    v: int = 5
    strata: Literal[False] | None = None
    splits: Any = None
    seed: int | None = None
    precision: int | None = None
    loss: Loss = "log"
    m: int | None = None
    epsilon: float | None = None
    schema: Schema | None = None
    prediction_model: str = "matched"
    model_training: str = "shared"
    tuning: Tuning | None = None
    postprocessing: Postprocessing | None = None
    n_jobs: int | None = None

    @classmethod
    def read(cls, workflow: Any, given: Mapping[str, Any]) -> Self:
        """Check the options that the user gave; each of them must apply."""
        regression = is_regression(workflow)
        options = _read_options(given, regression=regression)
        settings = cls(regression, isinstance(workflow, FrozenEstimator), **_with_schema(options))
        _check_applicable(settings, given)
        _check_combinations(settings)
        _check_model(workflow, settings)
        return settings

    @property
    def cross(self) -> bool:
        return self.method == "cross"

    @property
    def pairwise(self) -> bool:
        return self.model_training == "pairwise"

    @property
    def multiclass(self) -> bool:
        return self.classification != "binary"

    @property
    def sizes(self) -> tuple[float | None, float | None]:
        return self.training_size, self.calibration_size

    @property
    def sized(self) -> bool:
        return self.sizes != (None, None)

    @property
    def moderation(self) -> dict[str, float]:
        return check_moderation(NOT_GIVEN if self.m is None else self.m, self.epsilon)


def is_regression(workflow: Any) -> bool:
    """Tell the mode from the model, never from the outcome."""
    is_estimator = hasattr(workflow, "__sklearn_tags__") and not isinstance(workflow, type)
    kind = get_tags(workflow).estimator_type if is_estimator else "other"
    if kind != "classifier" and not (kind in ("regressor", None) and hasattr(workflow, "predict")):
        raise TypeError(
            "`workflow` must be an instance of a scikit-learn classifier or regressor, or a "
            f"pipeline that ends in one; got {workflow!r}. `model_adapter` wraps any other model."
        )
    return bool(kind != "classifier")


def without_defaults(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parameters that differ from their default: an estimator can see no others."""

    def is_default(value: object, default: object) -> bool:
        return value is default or (isinstance(value, str | Real) and value == default)

    return {
        name: value
        for name, value in parameters.items()
        if not is_default(value, getattr(Settings, name))
    }


def _read_options(given: Mapping[str, Any], *, regression: bool) -> dict[str, Any]:
    """Check each option by itself. None passes where it is the default."""
    readers: dict[str, Callable[[Any], object]] = {
        "outcome": partial(read_name, "outcome"),
        "predictors": partial(read_names, "predictors"),
        "method": partial(choice, "method", options=("inductive", "cross")),
        "classification": partial(choice, "classification", options=CLASSIFICATIONS),
        "event_level": partial(choice, "event_level", options=EVENT_LEVELS),
        "calibration_prop": partial(fraction, "calibration_prop"),
        "training_size": partial(_read_size, "training_size"),
        "calibration_size": partial(_read_size, "calibration_size"),
        "v": partial(whole, "v", low=2),
        "strata": _read_strata,
        "splits": partial(check_plan_source, "splits"),
        "seed": check_seed,
        "precision": check_precision,
        "loss": partial(choice, "loss", options=LOSSES),
        "m": partial(whole, "m", low=1),
        "epsilon": partial(fraction, "epsilon"),
        "schema": check_schema,
        "prediction_model": partial(choice, "prediction_model", options=("matched", "full")),
        "model_training": partial(choice, "model_training", options=("shared", "pairwise")),
        "tuning": Tuning.read,
        "postprocessing": partial(Postprocessing.read, regression=regression),
        "n_jobs": _read_n_jobs,
    }
    return {
        name: readers[name](value)
        for name, value in given.items()
        if value is not None or getattr(Settings, name) is not None
    }


def _read_size(name: str, size: Any) -> float:
    is_number = isinstance(size, Real) and not isinstance(size, bool)
    if not (is_number and (0 < size < 1 or (size >= 1 and size % 1 == 0))):
        raise (ValueError if is_number else TypeError)(
            f"`{name}` must be a share between 0 and 1, or a whole number of rows; got {size!r}."
        )
    return float(size) if size < 1 else int(size)


def _read_strata(strata: object) -> bool:
    if strata is not False:
        raise ValueError(
            "`strata` must be None, which stratifies classification by the outcome, or False; got "
            f"{strata!r}. To stratify by anything else, pass `splits`."
        )
    return strata


def _read_n_jobs(n_jobs: object) -> int:
    if not (count := whole("n_jobs", n_jobs)):
        raise ValueError("`n_jobs` must be a number of workers, or -1 for all cores; got 0.")
    return count


def _with_schema(options: dict[str, Any]) -> dict[str, Any]:
    """Fill in what a schema fixes, and refuse options that contradict it."""
    schema = options.get("schema")
    if schema is None:
        return options
    for name, value in schema.options.items():
        if options.get(name, value) != value:
            raise ValueError(f"`schema` fixes `{name}` as {value!r}; got {options[name]!r}.")
    predictors = schema.encoded_predictors
    if set(options.get("predictors", predictors)) != set(predictors):
        raise ValueError(f"`schema` fixes `predictors` as {predictors}; leave the option out.")
    return {"predictors": predictors, **options, **schema.options}


def _check_applicable(settings: Settings, given: Mapping[str, Any]) -> None:
    rules = (
        (settings.frozen, _TRAINING_OPTIONS, "to a frozen model, for which all rows calibrate"),
        (settings.regression, _CLASSIFIER_OPTIONS, "to regression"),
        (not settings.regression, ("m", "epsilon"), "to classification"),
        (settings.multiclass, ("event_level",), 'unless `classification="binary"`'),
        (not settings.multiclass, ("model_training",), 'unless `classification` is "ovo" or "ovr"'),
        (not settings.cross, ("v",), 'unless `method="cross"`'),
        (settings.cross, ("calibration_prop", *_SIZES), 'to `method="cross"`'),
        (settings.sized, ("calibration_prop",), "with `training_size` or `calibration_size`"),
        (
            settings.splits is not None,
            ("calibration_prop", *_SIZES, "v", "strata"),
            "with `splits`",
        ),
    )
    for holds, names, reason in rules:
        for name in names if holds else ():
            if name in given:
                raise ValueError(f"`{name}` does not apply {reason}. Leave it out.")


def _check_combinations(settings: Settings) -> None:
    _ = settings.moderation
    if settings.predictors is not None and settings.outcome in settings.predictors:
        raise ValueError(f"`predictors` must not include the outcome {settings.outcome!r}.")
    shares = [size for size in settings.sizes if size is not None and size < 1]
    if sum(shares) > 1:
        raise ValueError(
            f"As shares, `training_size` and `calibration_size` sum to at most 1; got {shares}."
        )
    if settings.pairwise and settings.classification != "ovo":
        raise ValueError('`model_training="pairwise"` needs `classification="ovo"`.')
    if settings.pairwise and isinstance(settings.splits, list | tuple):
        raise TypeError(
            "Each pair has its own rows, so pairwise `splits` must be a splitter, a function, or a "
            "dict of plans by pair id."
        )
    if settings.tuning is not None:
        _check_resampling(settings, settings.tuning)


def _check_resampling(settings: Settings, tuning: Tuning) -> None:
    """Refuse what fits only the whole data where a search refits the workflow on parts of it."""
    if tuning.calibration is None and not tuning.is_joint:
        return
    reason = "A calibration or joint search refits the workflow on parts of the data"
    inner = settings.postprocessing and settings.postprocessing.splits
    outer = settings.splits if tuning.calibration is not None or settings.pairwise else None
    if is_fixed(outer) or is_fixed(inner):
        raise ValueError(f"{reason}, so `splits` must be a splitter or a function, not positions.")
    if any(size is not None and size >= 1 for size in settings.sizes):
        raise ValueError(
            f"{reason}, so `training_size` and `calibration_size` must be shares, not row counts."
        )


def _check_model(workflow: Any, settings: Settings) -> None:
    mode = "regression" if settings.regression else "classification"
    if settings.schema is not None and settings.schema.mode != mode:
        raise ValueError(f"`schema` is for {settings.schema.mode}, but `workflow` is for {mode}.")
    reads_link = settings.postprocessing and settings.postprocessing.input == "glm_link"
    needed = "decision_function" if reads_link else "predict_proba"
    if not settings.regression and not hasattr(workflow, needed):
        raise TypeError(
            f"`workflow` must have the method `{needed}`; {type(workflow).__name__} has none. The "
            "postprocessing method 'sigmoid' reads `predict_proba` with the `sigmoid_input` "
            "'probability', and `decision_function` with 'glm_link'."
        )
