"""The settings of a single decision tree."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from rconformal._errors import RtemisLengthError, UnsupportedInputError
from rconformal._learners.cart.records import Control
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.options import Flag, Number, Rule, Text, Whole


class CARTHyperparameters(Hyperparameters):
    """What `setup_CART` returns."""

    algorithm = "CART"
    rules: ClassVar[Mapping[str, Rule]] = {
        "cp": Number(0),
        "maxdepth": Whole(1, 30),
        "minsplit": Whole(1),
        "minbucket": Whole(1),
        "prune_cp": Number(0, nullable=True),
        "method": Text(("auto", "anova", "class", "poisson", "exp")),
        "model": Flag(),
        "maxcompete": Whole(0),
        "maxsurrogate": Whole(0),
        "usesurrogate": Whole(0, 2),
        "surrogatestyle": Whole(0, 1),
        "xval": Whole(0),
        "cost": Number(0, ends="(]", nullable=True, vector=True),
        "ifw": Flag(),
    }
    tunable = frozenset({"cp", "maxdepth", "minsplit", "minbucket", "prune_cp", "ifw"})
    trains_on_missing = True

    def resolved(self, task: Task) -> Self:
        method = "class" if task.n_classes else "anova"
        if self["method"] not in ("auto", method):
            raise UnsupportedInputError(
                f"`method` must be 'auto' or {method!r} for this outcome; got {self['method']!r}. "
                f"R ignores the option and grows the {method!r} tree, so leave it out."
            )
        n_columns = len(task.features.columns)
        if self["cost"] is not None and len(self["cost"]) != n_columns:
            raise RtemisLengthError(
                f"`cost` must have one value for each of the {n_columns} predictors that the tree "
                f"is given; got {len(self['cost'])}."
            )
        return self

    def fit(self, task: Task) -> Fitted:
        from rconformal._learners.cart.fitting import fit_tree

        control = Control(
            cp=self["cp"],
            prune_cp=-1.0 if self["prune_cp"] is None else self["prune_cp"],
            max_depth=self["maxdepth"],
            min_split=self["minsplit"],
            min_bucket=self["minbucket"],
            max_surrogates=self["maxsurrogate"],
            use_surrogates=self["usesurrogate"],
            agreement_among_present=self["surrogatestyle"] == 1,
        )
        costs = np.array(self["cost"] or [1.0] * len(task.features.columns))
        return fit_tree(task, control, costs, draws_folds=self["xval"] > 0)


def setup_CART(
    cp: float | TuneOver = 0.01,
    maxdepth: int | TuneOver = 20,
    minsplit: int | TuneOver = 2,
    minbucket: int | TuneOver = 1,
    prune_cp: float | TuneOver | None = None,
    method: str = "auto",
    model: bool = True,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    surrogatestyle: int = 0,
    xval: int = 0,
    cost: Sequence[float] | None = None,
    ifw: bool | TuneOver = False,
) -> CARTHyperparameters:
    """Set up a decision tree: rtemis's ``setup_CART``, with the predictions of rpart.

    Predictors may be numbers or factors, and may have missing values. The first five settings and
    ``ifw`` can be tuned with `tune_over`.

    Parameters
    ----------
    cp
        The share of the root's risk that a branch must remove, per split, to be grown.
    maxdepth
        The greatest depth, from 1 to 30; the root has depth 0.
    minsplit, minbucket
        The fewest cases in a node that is split, and on each side of a split.
    prune_cp
        Prune the grown tree back to this complexity.
    method
        ``"auto"``, or what that means for the outcome: ``"anova"`` or ``"class"``.
    model, maxcompete
        What R keeps for display. Neither changes a prediction.
    maxsurrogate
        The most surrogate splits at each node.
    usesurrogate
        A case that lacks a split's predictor stops at that node (0), tries the surrogates
        first (1), or then also goes with the majority (2).
    surrogatestyle
        Rank surrogates by the weight that they place rightly (0), or by its share among the cases
        that have the surrogate's predictor (1).
    xval
        Folds for rpart's table of errors, which rtemis does not use. Any number above 0 draws the
        random numbers that R draws, and leaves the tree as it is.
    cost
        One positive number for each predictor, by which the gains of its splits are divided.
    ifw
        Weight each case by the inverse frequency of its class.

    Examples
    --------
    >>> setup_CART(maxdepth=3)["maxdepth"]
    3
    """
    return CARTHyperparameters.from_arguments(locals())
