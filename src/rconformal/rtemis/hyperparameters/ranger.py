"""The settings of the random forest."""

import math
from collections.abc import Mapping
from typing import ClassVar, Self

from rconformal._errors import (
    InputValueError,
    RtemisRangeError,
    UnsupportedInputError,
)
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.options import Count, Flag, NotPorted, Number, Rule, Whole

_GROWTH = (
    "num_trees",
    "mtry",
    "min_node_size",
    "min_bucket",
    "max_depth",
    "replace",
    "sample_fraction",
    "quantreg",
    "seed",
)
# What a fit records for these, in place of their defaults.
_DERIVED = {"splitrule": ("gini", "variance"), "respect_unordered_factors": ("ignore",)}


class RangerHyperparameters(Hyperparameters):
    """What `setup_Ranger` returns."""

    algorithm = "Ranger"
    trains_on_missing = True
    threaded = True
    tunable = frozenset(
        {"num_trees", "mtry", "min_node_size", "max_depth", "replace", "sample_fraction", "ifw"}
        | {"splitrule", "num_random_splits", "alpha", "minprop", "regularization_factor"}
    )
    rules: ClassVar[Mapping[str, Rule]] = {
        "num_trees": Count(),
        "mtry": Count(nullable=True),
        "importance": NotPorted("impurity"),
        "write_forest": NotPorted(True),
        "probability": NotPorted(False),
        "min_node_size": Count(nullable=True),
        "min_bucket": Count(nullable=True),
        "max_depth": Whole(0, nullable=True),
        "replace": Flag(),
        "sample_fraction": Number(0, 1, "(]"),
        "class_weights": NotPorted(),
        "splitrule": NotPorted(),
        "num_random_splits": NotPorted(1),
        "alpha": NotPorted(0.5),
        "minprop": NotPorted(0.1),
        "poisson_tau": NotPorted(1.0),
        "split_select_weights": NotPorted(),
        "always_split_variables": NotPorted(),
        "respect_unordered_factors": NotPorted(),
        "scale_permutation_importance": NotPorted(False),
        "local_importance": NotPorted(False),
        "regularization_factor": NotPorted(1.0),
        "regularization_usedepth": NotPorted(False),
        "keep_inbag": NotPorted(False),
        "inbag": NotPorted(),
        "holdout": NotPorted(False),
        "quantreg": Flag(),
        "time_interest": NotPorted(),
        "oob_error": NotPorted(True),
        "save_memory": NotPorted(False),
        "verbose": NotPorted(True),
        "node_stats": NotPorted(False),
        "seed": Whole(nullable=True),
        "na_action": NotPorted("na.learn"),
        "ifw": Flag(),
    }

    def require_ported(self) -> None:
        """Refuse the options that only a model from R's file can have on record."""
        for name, rule in self.rules.items():
            if isinstance(rule, NotPorted) and self[name] not in _DERIVED.get(name, ()):
                rule(name, self[name])

    def resolved(self, task: Task) -> Self:
        self.require_ported()
        n_features = len(task.features.columns)
        if self["mtry"] is not None and self["mtry"] > n_features:
            raise RtemisRangeError(
                f"`mtry` cannot exceed the number of predictors, {n_features}; got {self['mtry']}."
            )
        if self["quantreg"] and task.n_classes:
            raise UnsupportedInputError(
                "`quantreg=True` needs a numeric outcome; got a factor. Leave it off to classify."
            )
        return self.updated(
            {
                "mtry": self["mtry"] or math.isqrt(n_features),
                "min_node_size": self["min_node_size"] or (10 if task.n_classes else 5),
                "min_bucket": self["min_bucket"] or 1,
                "splitrule": "gini" if task.n_classes else "variance",
                "respect_unordered_factors": "ignore",
            }
        )

    def fit(self, task: Task) -> Fitted:
        from rconformal._learners.ranger.fitting import fit_forest

        return fit_forest(task, **{name: self[name] for name in _GROWTH})


def setup_Ranger(
    num_trees: int | TuneOver = 500,
    mtry: int | TuneOver | None = None,
    importance: str = "impurity",
    write_forest: bool = True,
    probability: bool = False,
    min_node_size: int | TuneOver | None = None,
    min_bucket: int | None = None,
    max_depth: int | TuneOver | None = None,
    replace: bool | TuneOver = True,
    sample_fraction: float | TuneOver | None = None,
    class_weights: None = None,
    splitrule: None = None,
    num_random_splits: int = 1,
    alpha: float = 0.5,
    minprop: float = 0.1,
    poisson_tau: float = 1,
    split_select_weights: None = None,
    always_split_variables: None = None,
    respect_unordered_factors: None = None,
    scale_permutation_importance: bool = False,
    local_importance: bool = False,
    regularization_factor: float = 1,
    regularization_usedepth: bool = False,
    keep_inbag: bool = False,
    inbag: None = None,
    holdout: bool = False,
    quantreg: bool = False,
    time_interest: None = None,
    oob_error: bool = True,
    save_memory: bool = False,
    verbose: bool = True,
    node_stats: bool = False,
    seed: int | None = None,
    na_action: str = "na.learn",
    ifw: bool | TuneOver = False,
) -> RangerHyperparameters:
    """Set up a random forest, as R's ``setup_Ranger`` does. It is `train`'s default learner.

    The trees are those that ranger 0.18.0 grows on Linux. A factor is split in the order of its
    levels. An option that is not listed below is accepted at its default only.

    Predictors may have missing values. In a regression, ranger's score for them favours lopsided
    splits, the more so the further the outcome lies from 0. The guarantees hold, but imputing
    with `setup_SupervisedPreprocessor` often gives much narrower intervals.

    Parameters
    ----------
    num_trees
        The number of trees.
    mtry
        How many predictors each node tries. By default the square root of their number, rounded
        down.
    min_node_size
        Only a node with more rows than this is split. By default 5, or 10 for classification.
    min_bucket
        The fewest rows that a split may leave on either side. By default 1.
    max_depth
        The most splits from the root to a leaf. None and 0 set no limit.
    replace
        Whether a tree may draw a row more than once.
    sample_fraction
        The size of a tree's sample, as a share of the rows. By default 1, or 0.632 without
        replacement. Case weights set each row's chance of being drawn.
    quantreg
        Keep what `setup_CQR` needs. This draws from the random stream even if ``seed`` is given.
    seed
        Any whole number but 0. By default, one is drawn from the random stream at each fit.
    ifw
        Weight each case by the inverse frequency of its class.

    Examples
    --------
    >>> setup_Ranger(num_trees=100, replace=False).sample_fraction
    0.632
    """
    if sample_fraction is None:
        if isinstance(replace, TuneOver):
            raise InputValueError(
                "The default of `sample_fraction` depends on `replace`, which is to be tuned. "
                "Give `sample_fraction` too."
            )
        sample_fraction = 1.0 if Flag()("replace", replace) else 0.632
    settings = RangerHyperparameters.from_arguments(locals())
    if settings["seed"] == 0:
        raise InputValueError(
            "`seed` must not be 0, which ranger takes as a request for a forest that cannot be "
            "reproduced. Give another number, or None to draw one from the random stream."
        )
    return settings
