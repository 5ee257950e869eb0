"""Boosted trees and forests through the ``lightgbm`` package, stopped where R stops them."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import InputValueError, RtemisRuntimeError
from rconformal._learners.protocol import Task
from rconformal._learners.table import Table
from rconformal.r.numbers import format_numbers

# LightGBM's own settings that say how the score before the first tree is computed.
_OBJECTIVE_SETTINGS = (
    "objective",
    "num_class",
    "alpha",
    "sigmoid",
    "boost_from_average",
    "reg_sqrt",
)
# With fewer values than this to each, threads cost LightGBM more than they save.
_VALUES_PER_THREAD = 25_000
_SINGLE_LEAF_TREE = re.compile(r"(?m)(^Tree=(\d+)\nnum_leaves=1\n(?:.+\n)*?leaf_value=)(.+)")


@dataclass(frozen=True, eq=False)
class LightGBMFit:
    """A fitted LightGBM model.

    Attributes
    ----------
    text
        LightGBM's text form of the model, cut at the best round. A factor is its 0-based code.
    best_round
        The round, from 1, at which the loss that was watched was lowest; 0 if none was.
    """

    text: str
    best_round: int = 0
    n_threads: int = 1

    @property
    def predicts_missing(self) -> bool:
        return True

    def predict(self, features: Table) -> FloatArray:
        n_threads = _useful_threads(features, self.n_threads)
        with _lightgbm():
            predicted = self._booster.predict(features.values, num_threads=n_threads)
        return np.asarray(predicted, np.float64)

    @cached_property
    def _booster(self) -> Any:
        with _lightgbm() as lightgbm:
            return lightgbm.Booster(model_str=self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text, self.best_round, self.n_threads)


def fit_lightgbm(
    task: Task, settings: Mapping[str, Any], n_rounds: int, patience: int | None
) -> LightGBMFit:
    """Train for up to ``n_rounds`` rounds, with LightGBM's own ``settings``.

    Training ends once the training loss or the validation loss has not fallen for ``patience``
    rounds. The model is cut where the validation loss, or else the training loss, was lowest.
    """
    parameters = _parameters(settings, task)
    factors = [i for i, column in enumerate(task.features.columns) if column.is_factor]
    with _lightgbm() as lightgbm:
        dataset = partial(lightgbm.Dataset, categorical_feature=factors, params=parameters)
        training = dataset(task.features.values, task.outcome, weight=task.weights)
        booster = lightgbm.Booster(parameters, training)
        if task.validation is not None:
            features, outcome = task.validation
            booster.add_valid(dataset(features.values, outcome, reference=training), "validation")
        best_round = _boost(booster, task, n_rounds, patience)
        text = booster.model_to_string(num_iteration=best_round)
        if parameters["boosting"] == "rf" and _SINGLE_LEAF_TREE.search(text):
            text = _with_initial_scores(text, _initial_scores(task, parameters))
    return LightGBMFit(text, best_round, task.n_threads)


def _boost(booster: Any, task: Task, n_rounds: int, patience: int | None) -> int:
    """Run the rounds and return the best one, or 0 if no loss is watched.

    ``lightgbm.train`` would not do: unlike R's, it never stops on the training loss.
    """
    watched = [booster.eval_train] * (patience is not None)
    watched += [booster.eval_valid] * (task.validation is not None)
    lowest = [(math.inf, 0)] * len(watched)
    for done in range(1, n_rounds + 1):
        found_no_split = booster.update()
        # The losses cannot have moved then, but their sums over threads could seem to.
        if done == 1 or not found_no_split:
            for i, evaluate in enumerate(watched):
                lowest[i] = min(lowest[i], (evaluate()[0][2], done))
        if patience is not None and any(done - best >= patience for _, best in lowest):
            break
        if task.progress is not None:
            task.progress(done, n_rounds)
    return lowest[-1][1] if lowest else 0


def _parameters(settings: Mapping[str, Any], task: Task) -> dict[str, Any]:
    parameters = {name: _as_r_sends(value) for name, value in settings.items() if value is not None}
    # These add up or sample thread by thread, so their results would depend on the thread count.
    one_thread = settings.get("data_sample_strategy") == "goss" or any(
        settings[name] for name in ("force_row_wise", "linear_tree", "use_quantized_grad")
    )
    return parameters | {
        "num_class": task.n_classes if task.n_classes > 2 else 1,
        "num_threads": 1 if one_thread else _useful_threads(task.features, task.n_threads),
        "force_col_wise": settings["force_col_wise"] or not settings["force_row_wise"],
        "deterministic": True,
        "verbosity": -1,
    }


def _useful_threads(features: Table, n_threads: int) -> int:
    return max(1, min(n_threads, features.values.size // _VALUES_PER_THREAD))


def _as_r_sends(value: Any) -> Any:
    """Cut doubles to the seven digits with which R hands them to LightGBM."""
    if isinstance(value, tuple):
        return format_numbers(value, scientific=False)
    return float(format_numbers([value], scientific=False)[0]) if type(value) is float else value


def _initial_scores(task: Task, parameters: Mapping[str, Any]) -> FloatArray:
    """Return the raw score, for each class, of a model that knows no predictor."""
    kept = {name: parameters[name] for name in _OBJECTIVE_SETTINGS if name in parameters}
    kept |= {"num_threads": 1, "verbosity": -1}
    blank = np.zeros((len(task.outcome), 1))
    with _lightgbm() as lightgbm:
        stump = lightgbm.train(kept, lightgbm.Dataset(blank, task.outcome, weight=task.weights), 1)
        return np.ravel(stump.predict(blank[:1], raw_score=True, num_threads=1))


def _with_initial_scores(text: str, scores: FloatArray) -> str:
    """Add the initial score to each tree of a forest that could not split.

    LightGBM leaves it out of those, which would pull the forest's mean towards zero.
    """
    if "\nis_linear=1\n" in text:
        raise InputValueError(
            "Some of the forest's linear trees could not split. Lower `min_data_in_leaf`, or set "
            "`linear_tree=False`."
        )

    def shifted(tree: re.Match[str]) -> str:
        return f"{tree[1]}{float(tree[3]) + scores[int(tree[2]) % len(scores)]:.17g}"

    # The header's table of the trees' lengths no longer holds, and LightGBM can do without it.
    return _SINGLE_LEAF_TREE.sub(shifted, re.sub("\ntree_sizes=.*", "", text, count=1))


@contextmanager
def _lightgbm() -> Iterator[Any]:
    """Yield the package, and turn its errors into ours."""
    try:
        import lightgbm
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "LightGBM and LightRF models need the `lightgbm` package. Install it with "
            "`pip install lightgbm` or `conda install -c conda-forge lightgbm`."
        ) from error
    try:
        yield lightgbm
    except lightgbm.basic.LightGBMError as error:
        raise RtemisRuntimeError(f"LightGBM failed: {str(error).strip()}") from error
