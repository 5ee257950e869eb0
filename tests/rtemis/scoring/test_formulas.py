import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from rconformal.rtemis.scoring.formulas import overall_scores
from rconformal.rtemis.scoring.resampled import across_folds
from rconformal.rtemis.scoring.single import score

TIED_PROBABILITIES = st.integers(0, 4).map(lambda quarters: quarters / 4)


@given(st.lists(TIED_PROBABILITIES, min_size=1), st.lists(TIED_PROBABILITIES, min_size=1))
def test_auc_is_the_share_of_well_ordered_pairs(positives, negatives):
    outcome = np.repeat([1.0, 0.0], [len(positives), len(negatives)])
    pairs = [(a > b) + (a == b) / 2 for a in positives for b in negatives]
    scores = overall_scores(outcome, np.array(positives + negatives), 2)
    assert scores["auc"] == sum(pairs) / len(pairs)


def test_multiclass_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    outcome, probabilities = rng.integers(4, size=300), rng.dirichlet(np.ones(4), 300)
    labels = probabilities.argmax(axis=1)
    assert overall_scores(outcome, probabilities, 4) == pytest.approx(
        {
            "balanced_accuracy": metrics.balanced_accuracy_score(outcome, labels),
            "f1": metrics.f1_score(outcome, labels, average="macro"),
            "accuracy": metrics.accuracy_score(outcome, labels),
        }
    )


def test_undefined_metrics_are_nan_without_a_warning():
    scores = overall_scores(np.ones(3), np.array([0.5, 0.7, 0.9]), 2)
    undefined = {name for name, value in scores.items() if math.isnan(value)}
    assert undefined == {"specificity", "balanced_accuracy", "npv", "auc"}
    assert overall_scores(np.full(3, 0.1), np.zeros(3), 0)["rsq"] == -math.inf


def binary(probabilities):
    return score(np.array([0.0, 0, 1, 1]), np.array(probabilities), ("no", "yes"), "Test")


def test_metrics_are_read_by_name_and_survive_pickling():
    copy = pickle.loads(pickle.dumps(binary([0.1, 0.6, 0.5, 0.9])))
    assert copy.accuracy == copy["accuracy"] == copy["overall"]["accuracy"][0] == 0.75
    assert copy.confusion_matrix.loc["no", "yes"] == 1
    assert copy["class"]["level"].tolist() == ["yes", "no"]


@pytest.mark.skipif(
    np.finfo(np.longdouble).nmant < 63, reason="R's own sums are plain doubles here"
)
def test_means_over_rows_and_over_folds_are_rounded_once():
    # In R, mean(c(0.1, 0.2, 0.3)) == 0.2. Adding plain doubles gives 0.20000000000000004.
    errors = np.array([0.1, 0.2, 0.3])
    assert score(errors, np.zeros(3), (), "Test").mae == 0.2
    folds = {str(i): score(errors[[i]], np.zeros(1), (), "Test") for i in range(3)}
    assert across_folds(folds, "Test").mean_metrics["mae"][0] == 0.2
