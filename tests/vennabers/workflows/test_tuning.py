import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB

from rconformal.vennabers import calibrated_workflow, venn_abers_tuning


@pytest.mark.parametrize("strategy", ["two_stage", "joint"])
def test_each_training_set_has_its_own_search(X, data, strategy):
    template = GridSearchCV(None, {"workflow__alpha": [1e4, 1]}, cv=2)
    options = {"method": "cross", "v": 2, "prediction_model": "full", "seed": 1}
    tuning = {"strategy": strategy, "model": template}
    fitted = calibrated_workflow(Ridge(), tuning=tuning, **options).fit(X, data["number"])
    report = venn_abers_tuning(fitted)
    assert list(report["models"]) == ["Fold1", "Fold2", "Full1"]
    assert report["calibration"] is report["selection_rows"] is report["final_rows"] is None
    assert (
        fitted.models_["Full1"].alpha == report["models"]["Full1"].best_params_["workflow__alpha"]
    )
    assert template.estimator is template.scoring is None

    scored = Ridge() if strategy == "two_stage" else calibrated_workflow(Ridge(), **options)
    rows = data.iloc[fitted.folds_["Fold2"].analysis]
    scores = cross_val_score(
        scored, rows[["a", "b"]], rows["number"], cv=2, scoring="neg_root_mean_squared_error"
    )
    assert report["models"]["Fold2"].cv_results_["mean_test_score"][1] == pytest.approx(
        scores.mean()
    )


def test_a_calibration_search_runs_on_s_and_the_final_fit_on_f(X, data):
    search = GridSearchCV(None, {"precision": [0, 3], "loss": ["brier"]}, cv=2)
    tuning = {"strategy": "two_stage", "calibration": search}
    tuning["selection_split"] = (range(80, 180), range(80))
    fitted = calibrated_workflow(GaussianNB(), tuning=tuning, seed=1).fit(X, data["two"])
    report = venn_abers_tuning(fitted)
    assert report["models"] == {}
    assert report["selection_rows"].tolist() == list(range(80))
    assert report["final_rows"].tolist() == list(range(80, 180))
    plain = calibrated_workflow(GaussianNB(), seed=1, **report["calibration"].best_params_)
    plain.fit(X[80:], data["two"][80:])
    np.testing.assert_array_equal(fitted.predict_proba(X), plain.predict_proba(X))
    np.testing.assert_array_equal(
        fitted.folds_["Inductive1"].assessment, plain.folds_["Inductive1"].assessment + 80
    )


def test_the_selection_rows_are_the_first_holdout_that_the_seed_draws(X, data):
    search = GridSearchCV(None, {"m": [1, 2]}, cv=2)
    tuning = {"strategy": "joint", "calibration": search, "selection_prop": 0.5}
    fitted = calibrated_workflow(Ridge(), tuning=tuning, seed=4).fit(X, data["number"])
    plain = calibrated_workflow(Ridge(), calibration_prop=0.5, seed=4).fit(X, data["number"])
    report = venn_abers_tuning(fitted)
    np.testing.assert_array_equal(report["final_rows"], plain.folds_["Inductive1"].analysis)
    assert fitted.calibrator_.m == report["calibration"].best_params_["m"]


def test_searches_are_listed_by_pair_fold_and_inner_fold_and_follow_the_seed(X, data):
    search = RandomizedSearchCV(None, {"workflow__C": np.logspace(-2, 2, 500)}, n_iter=1, cv=2)
    spec = calibrated_workflow(
        LogisticRegression(),
        classification="ovo",
        model_training="pairwise",
        tuning={"strategy": "two_stage", "model": search},
        postprocessing={"method": "tailor_logistic", "strategy": "holdout", "prop": 0.5},
        seed=1,
    )
    searches = venn_abers_tuning(spec.fit(X, data["three"]))["models"]
    assert list(searches) == ["pair_1", "pair_2", "pair_3"]
    assert searches["pair_2"]["Inductive1"]["Holdout1"].random_state == 1


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::sklearn.exceptions.FitFailedWarning")
def test_a_failed_candidate_is_out_the_first_of_a_tie_wins_and_all_failing_is_an_error(X, data):
    def tuned(candidates, **options):
        search = GridSearchCV(None, {"workflow": candidates}, cv=2, **options)
        tuning = {"strategy": "two_stage", "model": search}
        return calibrated_workflow(Ridge(), tuning=tuning).fit(X, data["number"])

    candidates = [Ridge(-1), DummyRegressor(constant=1), DummyRegressor(constant=2)]
    assert tuned(candidates).models_["Inductive1"].constant == 1
    assert not hasattr(candidates[1], "constant_")
    with pytest.raises(ValueError, match=r"Inductive1: The search .* has no winner"):
        tuned(candidates, scoring=lambda *_: np.nan, refit=False)
