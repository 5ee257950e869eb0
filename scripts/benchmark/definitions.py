"""The names that cases use, each with the code that makes it. None of this is timed."""


def training(data: str, learner: str, **arguments: str) -> str:
    """Write a silent, one-thread call of `train` that is valid in Python and in R."""
    others = "".join(f"{name}={value}, " for name, value in arguments.items())
    return f"train({data}, hyperparameters={learner}, {others}{QUIETLY})"


QUIETLY = "execution_config=serial, verbosity=0"

# Made in Python, and copied to R to the bit.
DATA = {
    "reg": "frame(shape, 'number', 'training')",
    "reg_cal": "frame(shape, 'number', 'calibration')",
    "binary": "frame(shape, 'binary', 'training')",
    "binary_cal": "frame(shape, 'binary', 'calibration')",
    "multi": "frame(shape, 'multiclass', 'training')",
    "multi_cal": "frame(shape, 'multiclass', 'calibration')",
    "new": "features(frame(shape, 'number', 'new'))",
    "row": "new[:1]",
    "few": "new[:100]",
}

# Made by each language for itself, from the same text and seed.
SHARED = {
    "serial": "setup_SerialExecution(seed=1)",
    "kfold": "setup_KFold(n_folds, seed=1)",
    "lac": "setup_SplitConformal(score='LAC')",
    "aps": "setup_SplitConformal(score='APS', seed=1)",
    "cross_aps": "setup_CVPlus(score='APS', seed=1)",
    "glm": training("reg", "setup_GLM()"),
    "logistic": training("binary", "setup_GLM()"),
    "glm_folds": training("reg", "setup_GLM()", outer_resampling_config="kfold"),
    "logistic_folds": training("binary", "setup_GLM()", outer_resampling_config="kfold"),
    "glm_loo": training("reg", "setup_GLM()", outer_resampling_config="setup_LOOCV()"),
    "forest": training("reg", "setup_Ranger(num_trees=200, quantreg=True, seed=1)"),
    "small_forest": training("reg", "setup_Ranger(num_trees=20, quantreg=True, seed=1)"),
    "cart": training("reg", "setup_CART()"),
    "glmnet": training("reg", "setup_GLMNET()"),
    "lightgbm": training("reg", "setup_LightGBM(force_nrounds=50)"),
}

# The path of a file in which R has saved the model of that name.
SAVED_BY_R = {f"{name}_rds": name for name in ("glm", "glm_loo", "small_forest", "cart")}

PYTHON_ONLY = {
    # Arrays, which scikit-learn and its kin read fastest.
    "X": "features(reg).to_numpy()",
    "X_cal": "features(reg_cal).to_numpy()",
    "X_new": "new.to_numpy()",
    "y": "outcome(reg)",
    "y_cal": "outcome(reg_cal)",
    "y_new": "outcome(frame(shape, 'number', 'new'))",
    "y_binary": "outcome(binary).codes",
    "y_multi": "outcome(multi).codes",
    "y_multi_cal": "outcome(multi_cal).codes",
    "y_multi_new": "outcome(frame(shape, 'multiclass', 'new')).codes",
    "binary_truth": "outcome(frame(shape, 'binary', 'new'))",
    "text": "y_multi.astype(str)",
    "gappy": "reg.assign(x1=reg.x1.mask(reg.x2 > 1))",
    # Conformal prediction
    "ols": "LinearRegression().fit(X, y)",
    "softmax": "LogisticRegression().fit(X, y_multi)",
    "resampler": "resample(reg, kfold, verbosity=0)",
    "fold_rows": "[(k, np.setdiff1d(range(len(reg)), k)) for k in resampler.resamples.values()]",
    "mapie_folds": "mapie.regression.CrossConformalRegressor(cv=check_cv(fold_rows))"
    ".fit_conformalize(X, y)",
    "multinomial": training("multi", "setup_GLMNET(lambda_=0.01)"),
    "multinomial_folds": training(
        "multi", "setup_GLMNET(lambda_=0.01)", outer_resampling_config="kfold"
    ),
    "logistic_scores": "predict(logistic, features(binary_cal))",
    "calibrated": "calibrate(logistic, logistic_scores, outcome(binary_cal), verbosity=0)",
    "kept_split": "conformalize(glm, reg_cal, verbosity=0)",
    "kept_aps": "conformalize(logistic, binary_cal, aps, verbosity=0)",
    "kept_cv": "conformalize(glm_folds, verbosity=0)",
    "kept_cross": "conformalize(logistic_folds, config=cross_aps, verbosity=0)",
    "kept_cqr": "conformalize(small_forest, reg_cal, setup_CQR(), verbosity=0)",
    "kept_ols": "conformalize(ols, (X_cal, y_cal), verbosity=0)",
    "intervals": "kept_split.predict(new)",
    "same_intervals": "kept_split.predict(new)",
    "sets": "kept_aps.predict(new)",
    # Files
    "imported_glm": "read_rds(glm_rds)",
    "imported_forest": "read_rds(small_forest_rds)",
    "kept_cv_file": "saved(kept_cv, folder / 'kept_cv')",
    "kept_cqr_file": "saved(kept_cqr, folder / 'kept_cqr')",
    "va_file": "saved(va, folder / 'va')",
    "loaded_cv": "load(kept_cv_file)",
    # Venn-Abers
    "scores": "scored(shape, 'calibration')",
    "new_scores": "scored(shape, 'new')",
    "p": "scores.probability.to_numpy()",
    "events": "scores.event.to_numpy()",
    "predictions": "scores.prediction.to_numpy()",
    "labels": "scores.label.to_numpy()",
    "fold": "scores.fold.to_numpy()",
    "p_new": "new_scores.probability.to_numpy()",
    "predictions_new": "new_scores.prediction.to_numpy()",
    "p_by_fold": "pd.DataFrame(dict.fromkeys(range(1, n_folds + 1), p_new))",
    "p_both": "np.column_stack([1 - p, p])",
    "p_both_new": "np.column_stack([1 - p_new, p_new])",
    "classes": "outcome(multi_cal)",
    "P": "class_probabilities(shape, 'calibration')",
    "P_new": "class_probabilities(shape, 'new')",
    "va": "venn_abers(events, p)",
    "va_cross": "cross_venn_abers(events, p, fold)",
    "va_ovo": "venn_abers(classes, P, method='ovo')",
    "va_ovr": "venn_abers(classes, P, method='ovr')",
    "va_regression": "venn_abers_regression(labels, predictions)",
    "va_cross_regression": "cross_venn_abers_regression(labels, predictions, fold)",
    "isotonic": "IsotonicRegression(out_of_bounds='clip').fit(p, events)",
    "peer_va": "fitted(venn_abers_peer.VennAbers(), p_both, events)",
    # Workflows
    "splitter": "KFold(5)",
    "workflow": "calibrated_workflow(LogisticRegression(), 'y', method='cross', seed=1)",
    "fitted_workflow": "fit(workflow, binary)",
    "classifier": "VennAbersClassifier(LogisticRegression(), seed=1).fit(X, y_binary)",
    "regressor": "VennAbersRegressor(LinearRegression(), seed=1).fit(X, y)",
    "trained": "LogisticRegression().fit(features(binary), outcome(binary))",
    "search": "GridSearchCV(None, {'workflow__C': [0.1, 1]}, cv=3)",
    "tuning": "dict(strategy='two_stage', model=search)",
    "tuned_workflow": "fit(calibrated_workflow(LogisticRegression(), 'y', tuning=tuning), binary)",
    "platt": "dict(method='sigmoid', sigmoid_input='glm_link', strategy='holdout', prop=0.3)",
    "plan": "next(splitter.split(binary))",
    "schema": "venn_abers_schema(binary, 'y')",
    "encoded_predictions": "predict(fit(calibrated_workflow(LogisticRegression(), schema=schema), "
    "venn_abers_encode(binary, schema)), venn_abers_encode(new, schema))",
}

DEFINITIONS = DATA | SHARED | PYTHON_ONLY
