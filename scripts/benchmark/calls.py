"""Every public function, through each interface, and the awkward shapes that some of them get."""

from scripts.benchmark.data import Shape
from scripts.benchmark.definitions import training


def _train(data: str, learner: str, **arguments: str) -> str:
    return training(data, f"setup_{learner}", **arguments)


# Calls that take no rows.
SETTINGS = [
    "set_seed(1)",
    "setup_SplitConformal(), setup_CVPlus(), setup_CQR()",
    "setup_SerialExecution(), setup_FutureExecution()",
    "setup_GridSearch(), tune_over(1, 2)",
    "setup_SupervisedPreprocessor(scale=True)",
    "calibrated_workflow(LogisticRegression(), 'y')",
    "model_adapter('regression', np.polyfit, np.polyval)",
]

# One model for each row: the limits on growth do not apply.
JACKKNIFE = [
    _train("reg", "GLM()", outer_resampling_config="setup_LOOCV()"),
    "conformal(glm_loo, new, verbosity=0)",
]

# By the usual number of rows. Each call also runs at 100 rows and at ten times the usual number.
CALLS = {
    300: JACKKNIFE,
    1_000: [
        _train("reg", "Ranger(num_trees=20)"),
        _train("multi", "Ranger(num_trees=20)"),
        _train("reg", "GLMNET()"),
        _train("binary", "GLMNET()"),
        _train("multi", "GLMNET(lambda_=0.01)"),
        _train("reg", "LightGBM(force_nrounds=50)"),
        _train("reg", "LightRF(nrounds=10)"),
        _train("reg", "CART(maxdepth=tune_over(2, 4))", tuner_config="setup_GridSearch()"),
        "predict(small_forest, new)",
        "predict(glmnet, new)",
        "predict(lightgbm, new)",
        "conformal(small_forest, new, reg_cal, setup_CQR(), verbosity=0)",
        "kept_cqr.predict(new)",
        "kept_cqr.predict(row)",
        "read_rds(glm_rds)",
        "read_rds(cart_rds)",
        "read_rds(small_forest_rds)",
        "conformal(imported_glm, new, reg_cal, verbosity=0)",
        "conformal(imported_forest, new, reg_cal, setup_CQR(), verbosity=0)",
        "save(kept_cqr, folder / 'out')",
        "load(kept_cqr_file)",
        "drawn(corp_plot(events, p, seed=1))",
        "r.print(predictions)",
        "r.print(reg)",
        "crosscheck('predict(train(d, hyperparameters=setup_GLM(), verbosity=0), features(d))', "
        "{'d': reg})",
    ],
    10_000: [
        # Training
        _train("reg", "GLM()"),
        _train("binary", "GLM()"),
        _train("reg", "GLM()", outer_resampling_config="kfold"),
        _train("reg", "CART()"),
        _train("multi", "CART()"),
        _train(
            "gappy",
            "GLM()",
            preprocessor_config="setup_SupervisedPreprocessor(impute=True, scale=True)",
        ),
        training("reg", "LinearRegression()"),
        "calibrate(logistic, logistic_scores, outcome(binary_cal), setup_Isotonic(), verbosity=0)",
        "calibrate(logistic_folds, verbosity=0)",
        "predict(glm, new)",
        "glm.predict(new)",
        "predict(glm_folds, new)",
        "predict(cart, new)",
        "predict(calibrated, new)",
        "repr(logistic_folds)",
        "describe(glm, verbosity=0)",
        "get_metrics(logistic, 'training')",
        "features(reg), outcome(reg)",
        "set_outcome(reg, 'x1')",
        "set_positive_class(binary, 'c01')",
        # Resampling
        "resample(reg, setup_KFold(), verbosity=0)",
        "resample(reg, setup_StratSub(), verbosity=0)",
        "resample(reg, setup_StratBoot(), verbosity=0)",
        "resample(reg, setup_Bootstrap(), verbosity=0)",
        "resample(reg, setup_Custom([resampler[0]]), verbosity=0)",
        "list(resample(reg, kfold, verbosity=0).resamples.values())",
        "resampler.split(reg)",
        # Conformal prediction
        "conformal(glm, new, reg_cal, verbosity=0)",
        "conformal(glm, new, reg_cal, verbosity=0).to_frame()",
        "conformal(logistic, new, binary_cal, lac, verbosity=0)",
        "conformal(multinomial, new, multi_cal, aps, verbosity=0)",
        "conformal(multinomial, new, multi_cal, aps, verbosity=0).sets",
        "conformal(multinomial, new, multi_cal, aps, verbosity=0).to_frame()",
        "conformal(glm_folds, new, verbosity=0)",
        "conformal(logistic_folds, new, config=cross_aps, verbosity=0)",
        "conformal(ols, X_new, (X_cal, y_cal), verbosity=0)",
        "conformal(softmax, X_new, (X_cal, y_multi_cal), aps, verbosity=0)",
        "conformalize(glm, reg_cal, verbosity=0)",
        "conformalize(glm_folds, verbosity=0)",
        *(
            f"{predictor}.predict({rows})"
            for predictor in ("kept_split", "kept_aps", "kept_cv", "kept_cross")
            for rows in ("new", "row")
        ),
        "kept_aps.predict(row, offset=len(new))",
        "kept_ols.predict(X_new[:1])",
        "conformal_metrics(intervals, y_new)",
        "conformal_metrics(sets, binary_truth)",
        "to_json(intervals)",
        "repr(sets), sets._repr_html_()",
        "drawn(plot(intervals, y_new))",
        "drawn(sets.plot(binary_truth))",
        # Files, comparisons and walkthroughs
        "save(kept_cv, folder / 'out')",
        "load(kept_cv_file)",
        "loaded_cv.predict(row)",
        "load(va_file)",
        "pickle.loads(pickle.dumps(kept_cv))",
        "compare(intervals, same_intervals)",
        "repr(walkthrough(kept_split, new))",
        "repr(walkthrough(kept_cv, row))",
        "repr(walkthrough(va, p_new[:1]))",
        # Venn-Abers
        "venn_abers(classes, P, method='ovo')",
        "venn_abers(classes, P, method='ovr')",
        "cross_venn_abers(classes, P, fold)",
        "predict(va_ovo, P_new)",
        "predict(va_ovr, P_new)",
        "predict(va_cross, p_by_fold)",
        "predict(va_cross, p_by_fold, type='details')",
        "predict(va_cross_regression, p_by_fold)",
        "drawn(plot(va))",
        "drawn(va_regression.plot())",
        "drawn(calibration_plot(events, p))",
        "drawn(corp_decomposition_plot(events, p))",
        "drawn(regression_plot(labels, predictions))",
        # Workflows
        "fit(workflow, binary)",
        "fit(calibrated_workflow(LogisticRegression(), 'y', postprocessing=platt), binary)",
        "fit(calibrated_workflow(LogisticRegression(), 'y', tuning=tuning), binary)",
        "calibrate_workflow(trained, binary_cal, 'y')",
        "predict(fitted_workflow, new, type='prob')",
        "venn_abers_details(fitted_workflow, new)",
        "venn_abers_tuning(tuned_workflow)",
        "VennAbersClassifier(LogisticRegression()).fit(X, y_binary)",
        "VennAbersClassifier(LogisticRegression(), classification='ovo').fit(X, y_multi)",
        "VennAbersRegressor(LinearRegression()).fit(X, y)",
        "classifier.predict_proba(X_new)",
        "classifier.predict_proba(X_new[:1])",
        "regressor.predict(X_new)",
        "local_calibration_splits([(binary, plan)], list(binary))(binary)",
        "venn_abers_schema(binary, 'y')",
        "venn_abers_encode(binary, schema)",
        "venn_abers_decode(encoded_predictions, schema)",
        "venn_abers_one_hot(classes)",
        # Base R
        "r.format(predictions)",
        "r.factor(text)",
        "r.sample(len(p), replace=True, prob=p)",
    ],
    100_000: [
        "venn_abers(events, p)",
        "venn_abers(events, p).predict(0.5)",
        "cross_venn_abers(events, p, fold)",
        "venn_abers_regression(labels, predictions)",
        "cross_venn_abers_regression(labels, predictions, fold)",
        "predict(va, p_new)",
        "va.predict(p_new, type='class')",
        "va.predict(0.5)",
        "predict(va_regression, predictions_new)",
        "brier_score(events, p)",
        "log_loss(events, p)",
        "r.runif(len(p))",
        "r.rnorm(len(p))",
        "r.sample(len(p))",
        "r.round(predictions, 2)",
    ],
}

_TREES = [_train("reg", "Ranger(num_trees=20)"), _train("reg", "CART()")]
_LINEAR = [_train("reg", "GLM()"), _train("binary", "GLM()"), _train("reg", "GLMNET(lambda_=0.01)")]
_FOLDS = [
    "resample(reg, kfold, verbosity=0)",
    "conformal(glm_folds, new, verbosity=0)",
    "conformal(logistic_folds, new, config=cross_aps, verbosity=0)",
]
_SPLIT = ["conformal(glm, new, reg_cal, verbosity=0)"]
_CALIBRATORS = [
    "venn_abers(events, p).predict(p_new)",
    "venn_abers_regression(labels, predictions).predict(predictions_new)",
]
_ORDER_MATTERS = [*_TREES, *_SPLIT, *_FOLDS, *_CALIBRATORS]

# Each is compared with the plain shape of as many rows.
SHAPES = {
    "heavy ties": (Shape(10_000, ties=True), _ORDER_MATTERS),
    "sorted input": (Shape(10_000, ascending=True), _ORDER_MATTERS),
    "separable labels": (
        Shape(10_000, separable=True),
        [
            _train("binary", "GLM()"),
            _train("binary", "GLMNET()"),
            _train("binary", "CART()"),
            *_FOLDS[1:],
            *_CALIBRATORS,
        ],
    ),
    "50 classes": (
        Shape(10_000, classes=50),
        [
            _train("multi", "Ranger(num_trees=20)"),
            _train("multi", "CART()"),
            _train("multi", "GLMNET(lambda_=0.01)"),
            "conformal(multinomial, new, multi_cal, aps, verbosity=0).sets",
            "conformal(multinomial_folds, new, config=cross_aps, verbosity=0)",
            "venn_abers(classes, P, method='ovo').predict(P_new)",
            "venn_abers(classes, P, method='ovr').predict(P_new)",
        ],
    ),
    "100 folds": (
        Shape(10_000, folds=100),
        [
            _train("reg", "GLM()", outer_resampling_config="kfold"),
            *_FOLDS,
            "kept_cv.predict(row)",
            "cross_venn_abers(events, p, fold).predict(p_by_fold)",
        ],
    ),
    "500 predictors": (
        Shape(5_000, predictors=500),
        [*_TREES, *_LINEAR, *_SPLIT, "kept_split.predict(row)"],
    ),
    "factor predictors": (
        Shape(10_000, factors=5),
        [*_TREES, *_LINEAR, *_SPLIT, _FOLDS[1], "kept_split.predict(row)"],
    ),
}
