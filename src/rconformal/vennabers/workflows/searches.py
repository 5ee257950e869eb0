"""Tuning, through copies of the user's scikit-learn search objects."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from rconformal.vennabers.workflows.samples import Sample
from rconformal.vennabers.workflows.seeding import seeded_clone
from rconformal.vennabers.workflows.stage_options import check_search_keys


@dataclass(frozen=True, eq=False)
class Trainer:
    """Trains a fresh copy of the user's model, tuned on the very rows that it is trained on.

    Attributes
    ----------
    search
        The template of the model search, if there is one.
    calibrated
        For "joint" tuning, the untuned workflow that is scored in place of the bare model.
    """

    workflow: Any
    seed: int | None
    search: Any = None
    calibrated: Any = None

    def train(self, sample: Sample) -> tuple[Any, Any]:
        """Return the fitted model and the fitted search."""
        model, search = seeded_clone(self.workflow, self.seed), None
        if self.search is not None:
            bare = Pipeline([("workflow", model)])
            candidate = bare if self.calibrated is None else self.calibrated
            search = run_search("model", self.search, candidate, sample, self.seed)
            winner = bare.set_params(**clone(dict(search.best_params_), safe=False))
            model = seeded_clone(winner.named_steps["workflow"], self.seed)
        model.fit(*sample.for_model())
        return model, search


def run_search(stage: str, template: Any, candidate: Any, sample: Sample, seed: int | None) -> Any:
    """Fit a copy of ``template`` around ``candidate``, and require a sound winner."""
    search = clone(template).set_params(estimator=candidate)
    if search.scoring is None:
        regression = sample.levels is None
        search.set_params(scoring="neg_root_mean_squared_error" if regression else "neg_log_loss")
    search = seeded_clone(search, seed)
    search.fit(*sample.for_model())
    # scikit-learn ranks a candidate with a failed resample last, but still picks one if all fail.
    if not hasattr(search, "best_params_") or not np.isfinite(getattr(search, "best_score_", 0)):
        raise ValueError(
            f"The search `tuning[{stage!r}]` has no winner: every candidate failed on a resample, "
            "or `refit` names none of its metrics. `error_score='raise'` shows the first failure."
        )
    check_search_keys(stage, search.best_params_)
    return search
