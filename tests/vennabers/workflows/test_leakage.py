"""No calibration row reaches the training, tuning or postprocessing of the model it calibrates."""

from typing import ClassVar

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.model_selection import GridSearchCV

from rconformal.vennabers import calibrated_workflow, venn_abers_tuning


class Recorder(BaseEstimator):
    """Logs the ids in the first column, and answers with the second."""

    log: ClassVar[list] = []

    def __init__(self, knob=0):
        self.knob = knob

    def fit(self, X, y):
        self.classes_, self.rows_ = np.unique(y), set(X[:, 0].astype(int))
        self.log.append(("fit", self.rows_, self))
        return self

    def predict(self, X):
        self.log.append(("score", set(X[:, 0].astype(int)), self))
        return X[:, 1]


class RecordingRegressor(RegressorMixin, Recorder):
    pass


class RecordingClassifier(ClassifierMixin, Recorder):
    def predict_proba(self, X):
        weights = np.exp(np.outer(self.predict(X), range(len(self.classes_))))
        return weights / weights.sum(axis=1, keepdims=True)


MODEL = GridSearchCV(None, {"workflow__knob": [0, 1]}, cv=2, refit=False)
CALIBRATION = GridSearchCV(None, {"loss": ["log", "brier"]}, cv=2, refit=False)
SIGMOID = {"method": "sigmoid", "sigmoid_input": "probability"}
CROSS = {"method": "cross", "v": 2}
SCENARIOS = {
    "inductive": ("two", {}),
    "sized": ("two", {"training_size": 50, "calibration_size": 30}),
    "two-stage": ("two", CROSS | {"tuning": {"strategy": "two_stage", "model": MODEL}}),
    "joint-ovr": (
        "three",
        CROSS | {"classification": "ovr", "tuning": {"strategy": "joint", "model": MODEL}},
    ),
    "pairwise-holdout": (
        "three",
        {
            "classification": "ovo",
            "model_training": "pairwise",
            "tuning": {"strategy": "two_stage", "model": MODEL},
            "postprocessing": SIGMOID | {"strategy": "holdout", "prop": 0.3},
        },
    ),
    "regression-ensemble": (
        "number",
        {
            **CROSS,
            "tuning": {"strategy": "joint", "model": MODEL},
            "postprocessing": {"method": "tailor_linear", "strategy": "ensemble", "v": 2},
        },
    ),
    "selection": (
        "two",
        {
            "tuning": {
                "strategy": "two_stage",
                "model": MODEL,
                "calibration": CALIBRATION,
                "selection_prop": 0.4,
            }
        },
    ),
}


@pytest.mark.parametrize(("outcome", "options"), SCENARIOS.values(), ids=SCENARIOS)
def test_a_model_first_meets_its_calibration_rows_when_it_scores_them(data, outcome, options):
    X = np.column_stack([np.arange(len(data)), data["a"]])
    model = RecordingRegressor() if outcome == "number" else RecordingClassifier()
    log = Recorder.log
    log.clear()
    fitted = calibrated_workflow(model, seed=1, **options).fit(X, data[outcome])

    pairs = getattr(fitted, "pair_models_", None)
    parts = (
        [(p.folds, p.models) for p in pairs.values()]
        if pairs
        else [(fitted.folds_, fitted.models_)]
    )
    start = 0
    if "calibration" in options.get("tuning", {}):
        selection = set(venn_abers_tuning(fitted)["selection_rows"])
        start = next(i for i, (_, rows, _) in enumerate(log) if not rows <= selection)
        assert start > 0
        assert not any(rows & selection for _, rows, _ in log[start:])
    # In a serial run, the log holds one stretch for each fold: all learning, then the calibration.
    for folds, models in parts:
        for fold, split in folds.items():
            training, held_out = set(split.analysis), set(split.assessment)
            assert not training & held_out
            members = list(getattr(models[fold], "models", {"": models[fold]}).values())
            end = next(i for i in range(start, len(log)) if not log[i][1] <= training)
            assert all(("fit", member.rows_, member) in log[start:end] for member in members)
            start = end + len(members)
            assert log[end:start] == [("score", held_out, member) for member in members]
    assert start == len(log)


def test_the_rows_of_a_map_reach_neither_its_model_nor_that_model_s_search(data):
    X = np.column_stack([np.arange(len(data)), data["a"]])
    log = Recorder.log
    log.clear()
    postprocessing = SIGMOID | {"strategy": "holdout", "prop": 0.3}
    tuning = {"strategy": "joint", "model": MODEL}
    spec = calibrated_workflow(RecordingClassifier(), postprocessing=postprocessing, tuning=tuning)
    spec.set_params(seed=1).fit(X, data["two"])
    *learning, (_, mapped, model), (_, calibrated, _) = log
    assert model.rows_ | mapped == set(spec.folds_["Inductive1"].analysis)
    assert not model.rows_ & (mapped | calibrated)
    assert len(learning) > 1
    assert all(rows <= model.rows_ for _, rows, _ in learning)
