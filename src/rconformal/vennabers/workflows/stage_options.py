"""The options ``postprocessing`` and ``tuning``: the user's dicts, read and checked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from rconformal._errors import listed
from rconformal.vennabers.options import choice, fraction, whole
from rconformal.vennabers.workflows.output_maps import FITTERS
from rconformal.vennabers.workflows.plans import check_plan_source

_NUMERIC_MAPS = ("tailor_linear", "isotonic_numeric")


@dataclass(frozen=True, eq=False)
class Postprocessing:
    """A map of the model's output, and how its rows are set aside. One way to split is set."""

    method: str
    strategy: str
    prop: float | None = None
    v: int | None = None
    splits: Any = None
    sigmoid_input: str | None = None

    @classmethod
    def read(cls, value: object, *, regression: bool) -> Self:
        given = _entries("postprocessing", value, cls)
        methods = [method for method in FITTERS if (method in _NUMERIC_MAPS) == regression]
        method = choice("postprocessing['method']", given.pop("method", None), methods)
        strategy = choice(
            "postprocessing['strategy']", given.pop("strategy", None), ("holdout", "ensemble")
        )
        source = given.pop("sigmoid_input", None)
        if method == "sigmoid":
            choice("postprocessing['sigmoid_input']", source, ("probability", "glm_link"))
        elif source is not None:
            raise ValueError("`postprocessing['sigmoid_input']` applies only to 'sigmoid'.")
        size = "prop" if strategy == "holdout" else "v"
        if list(given) == ["splits"]:
            check_plan_source("postprocessing['splits']", given["splits"])
        elif list(given) != [size]:
            raise ValueError(
                f"`postprocessing` with the strategy {strategy!r} needs either {size!r} or "
                f"'splits', and no other way to split; got {list(given)}."
            )
        elif strategy == "holdout":
            given["prop"] = fraction("postprocessing['prop']", given["prop"])
        else:
            given["v"] = whole("postprocessing['v']", given["v"], 2)
        return cls(method, strategy, sigmoid_input=source, **given)

    @property
    def input(self) -> str:
        """What the map reads: "probability", "glm_link" or "numeric"."""
        return self.sigmoid_input or ("numeric" if self.method in _NUMERIC_MAPS else "probability")

    def check_classes(self, n_classes: int, *, has_event: bool) -> None:
        """Refuse a map that is made for another number of classes than the models have."""
        suitable = ["tailor_logistic" if n_classes == 2 else "tailor_multinomial"]
        suitable += ["sigmoid"] * has_event
        if self.method not in suitable:
            raise ValueError(
                f"`postprocessing['method']` must be {' or '.join(map(repr, suitable))} for these "
                f"models of {n_classes} classes; got {self.method!r}."
            )


@dataclass(frozen=True, eq=False)
class Tuning:
    """Templates of the searches for the model's and for the calibrator's options."""

    strategy: str
    model: Any = None
    calibration: Any = None
    selection_prop: float | None = None
    selection_split: Any = None

    @classmethod
    def read(cls, value: object) -> Self:
        given = _entries("tuning", value, cls)
        strategy = choice("tuning['strategy']", given.pop("strategy", None), ("two_stage", "joint"))
        stages = [stage for stage in ("model", "calibration") if stage in given]
        if not stages:
            raise ValueError("`tuning` needs a search as 'model', as 'calibration', or both.")
        for stage in stages:
            _check_search(stage, given[stage])
        cuts = [name for name in ("selection_prop", "selection_split") if name in given]
        if len(cuts) != ("calibration" in stages):
            raise ValueError(
                "`tuning` takes one of 'selection_prop' and 'selection_split' with a "
                f"'calibration' search, and neither without it; got {list(given)}."
            )
        if "selection_prop" in given:
            given["selection_prop"] = fraction("tuning['selection_prop']", given["selection_prop"])
        if "selection_split" in given:
            check_plan_source("tuning['selection_split']", given["selection_split"])
        return cls(strategy, **given)

    @property
    def is_joint(self) -> bool:
        """Whether the model search scores whole calibrated workflows."""
        return self.strategy == "joint" and self.model is not None


def check_search_keys(stage: str, keys: Iterable[str]) -> None:
    """Keep each search to its own options: the other's would be chosen on the wrong rows."""
    allowed = ("workflow",) if stage == "model" else ("loss", "precision", "m", "epsilon")
    for key in keys:
        if str(key).partition("__")[0] not in allowed:
            rule = "the model's, as in 'workflow__C'" if stage == "model" else listed(allowed)
            raise ValueError(f"The parameters of `tuning[{stage!r}]` are {rule}; got {key!r}.")


def _check_search(stage: str, search: Any) -> None:
    is_estimator = hasattr(search, "get_params") and not isinstance(search, type)
    if not is_estimator or not {"estimator", "scoring"} <= search.get_params(deep=False).keys():
        raise TypeError(
            f"`tuning[{stage!r}]` must be a scikit-learn search object, such as "
            f"`GridSearchCV(None, grid, cv=3)`; got {type(search).__name__}."
        )
    # Other searches show their parameters only once they have run.
    space = getattr(search, "param_grid", getattr(search, "param_distributions", None))
    for grid in space if isinstance(space, list) else [space]:
        if isinstance(grid, Mapping):
            check_search_keys(stage, grid)


def _entries(name: str, value: object, record: type[Postprocessing | Tuning]) -> dict[str, Any]:
    """Return the entries that are not None, all of which must be fields of ``record``."""
    known = [field.name for field in fields(record)]
    if not isinstance(value, Mapping):
        raise TypeError(f"`{name}` must be a dict or None; got {type(value).__name__}.")
    for key in value:
        if key not in known:
            raise ValueError(f"`{name}` takes only {listed(known)}; got {key!r}.")
    return {key: entry for key, entry in value.items() if entry is not None}
