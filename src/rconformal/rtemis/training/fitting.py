"""One fit with fixed settings: preprocess, weigh, and run the learner."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import InputDataError, InputValueError, RtemisMissingData, listed
from rconformal._learners.protocol import Task
from rconformal._learners.table import Table
from rconformal.r.stream import Stream
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.untidy import header_hint, text_hint
from rconformal.rtemis.hyperparameters.base import Hyperparameters
from rconformal.rtemis.hyperparameters.estimator import EstimatorHyperparameters
from rconformal.rtemis.models.fit import Fit
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.preprocessing.learning import learn_preprocessor


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that is learned from the training rows, and so anew in each fold.

    Attributes
    ----------
    incomplete
        The positions of the predictors that have gaps in some fold, for `factorNA2missing`.
    """

    hyperparameters: Hyperparameters
    preprocessor_config: SupervisedPreprocessorConfig | None = None
    incomplete: frozenset[int] = frozenset()


def fit_once(
    data: Dataset,
    recipe: Recipe,
    stream: Stream,
    n_threads: int = 1,
    validation: Dataset | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Fit:
    """Fit settings that hold no candidates. Only a learner that stops early sees ``validation``."""
    hyperparameters, config = recipe.hyperparameters, recipe.preprocessor_config
    preprocessor = None
    if config is not None:
        preprocessor = learn_preprocessor(config, data.features, recipe.incomplete)

    def prepared(features: Table) -> Table:
        return features if preprocessor is None else preprocessor.apply(features)

    features = prepared(data.features)
    if not isinstance(hyperparameters, EstimatorHyperparameters):
        require_numbers_or_factors(features)
    if not hyperparameters.trains_on_missing and features.has_missing:
        raise RtemisMissingData(
            f"{hyperparameters.algorithm} cannot train on the missing values in "
            f"{features.incomplete_columns()}. Drop those rows, or pass "
            "`preprocessor_config=setup_SupervisedPreprocessor(impute=True)`."
        )
    held_out = None
    if validation is not None and hyperparameters.stops_early:
        held_out = prepared(validation.features), validation.outcome
    weights = _case_weights(data, ifw=hyperparameters["ifw"])
    task = Task(
        features, data.outcome, len(data.classes), stream, weights, held_out, n_threads, progress
    )
    resolved = hyperparameters.resolved(task)
    return Fit(resolved, preprocessor, resolved.fit(task))


def require_numbers_or_factors(features: Table) -> None:
    """Refuse text and boolean predictors, as R does."""
    refused = [column for column in features.columns if not (column.is_number or column.is_factor)]
    if not refused:
        return
    hints = (hint for column in refused if (hint := text_hint(column.levels, repr(column.name))))
    way_out = header_hint([column.name for column in features.columns]) or next(
        hints,
        ' Convert labels with `r.factor` or `astype("category")`, and booleans with `astype(int)`.',
    )
    raise InputDataError(
        "Predictors must be numbers or factors, and these are not: "
        f"{listed([column.name for column in refused])}.{way_out}"
    )


def _case_weights(data: Dataset, *, ifw: bool) -> FloatArray | None:
    if not (ifw and data.classes):
        return data.weights
    if data.weights is not None:
        raise InputValueError("Pass either `weights` or `ifw=True`: set `ifw=False` to use yours.")
    labels = data.outcome.astype(np.intp)
    # R's order of divisions: the last bit of a weight can decide a tie between splits.
    inverse_shares: FloatArray = 1 / (np.bincount(labels)[labels] / len(labels))
    return inverse_shares / float(inverse_shares.min())
