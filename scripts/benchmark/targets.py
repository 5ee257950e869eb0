"""The work that is timed beside peers, with the ratio that each should reach."""

from dataclasses import replace

from scripts.benchmark.agreement import Check, mean_gap, overshoot
from scripts.benchmark.cases import Peer, Target
from scripts.benchmark.data import Shape
from scripts.benchmark.definitions import training


def _target(name: str, shape: Shape, code: str, *peers: Peer) -> Target:
    return Target(name, shape, code, peers)


def _rtemis(check: Check, goal: float | None, code: str | None = None) -> Peer:
    return Peer("rtemis", check, goal, code, in_r=True)


def _region(model: str, rest: str = "") -> str:
    return f"conformal({model}, new, {rest}{rest and ', '}verbosity=0)"


_BOUNDS = Check("bounds", "bounds(result)")
_SETS = Check("sets", "members(result)")
_PREDICTIONS = Check("predictions", "predict(result, few)")
_PROBABILITIES = Check("probabilities", "predict(result, few).T", "predict(result, few)")
_FOLD_BOUNDS = Check("CV+ bounds", "bounds(conformal(result, few, verbosity=0))")
_MAPIE_BOUNDS = replace(_BOUNDS, theirs="result[1][:, :, 0].T")

_SPLIT = _region("glm", "reg_cal")
_LAC = _region("logistic", "binary_cal, lac")
_APS = _region("logistic", "binary_cal, aps")
_CV_PLUS = _region("glm_folds")
_CROSS = _region("logistic_folds", "config=cross_aps")
_CQR = _region("forest", "reg_cal, setup_CQR()")
_MAPIE_SPLIT = Peer(
    "MAPIE",
    _MAPIE_BOUNDS,
    1,
    "mapie.regression.SplitConformalRegressor(ols).conformalize(X_cal, y_cal)"
    ".predict_interval(X_new)",
)
_CREPES = Peer(
    "crepes",
    replace(_BOUNDS, theirs="result.T"),
    code="crepes_intervals(crepes.WrapRegressor(ols), X_cal, y_cal, X_new)",
)
_MAPIE_APS = Peer(
    "MAPIE",
    Check(
        "coverage and set size (other draws)",
        "coverage_and_size(result.mask, y_multi_new)",
        "coverage_and_size(result[1][:, :, 0], y_multi_new)",
        tolerance=0.01,
    ),
    2,
    "mapie.classification.SplitConformalClassifier(softmax, conformity_score='aps', random_state=1)"
    ".conformalize(X_cal, y_multi_cal).predict_set(X_new, {'include_last_label': 'randomized'})",
)

_CONFORMAL = [
    _target("split intervals", Shape(100_000), _SPLIT, _rtemis(_BOUNDS, 6), _MAPIE_SPLIT, _CREPES),
    _target(
        "split intervals, estimator",
        Shape(100_000),
        "conformal(ols, X_new, (X_cal, y_cal), verbosity=0)",
        replace(_MAPIE_SPLIT, goal=None),
        _CREPES,
    ),
    _target("split LAC", Shape(100_000), _LAC, _rtemis(_SETS, 10)),
    _target(
        "split LAC, with .sets",
        Shape(100_000),
        f"(region := {_LAC}, region.sets)[0]",
        _rtemis(_SETS, None, _LAC),
    ),
    _target("split APS", Shape(100_000), _APS, _rtemis(_SETS, 50)),
    _target(
        "split APS, 10 classes",
        Shape(100_000, classes=10),
        "conformal(softmax, X_new, (X_cal, y_multi_cal), aps, verbosity=0)",
        _MAPIE_APS,
    ),
    *(
        _target(f"small {name}", Shape(200), code, _rtemis(check, 5))
        for name, code, check in [
            ("split intervals", _SPLIT, _BOUNDS),
            ("split LAC", _LAC, _SETS),
            ("split APS", _APS, _SETS),
            ("CV+", _CV_PLUS, _BOUNDS),
            ("jackknife+", _region("glm_loo"), _BOUNDS),
            ("cross-conformal", _CROSS, _SETS),
            ("CQR", _CQR, _BOUNDS),
        ]
    ),
    *(
        _target(
            f"one row, kept predictor{name}",
            Shape(200, factors=factors),
            "kept_split.predict(row)",
            _rtemis(_BOUNDS, goal, "conformal(glm, row, reg_cal, verbosity=0)"),
        )
        for name, factors, goal in [("", 0, 20), (", 5 factors", 5, None)]
    ),
    _target(
        "CV+",
        Shape(10_000),
        _CV_PLUS,
        _rtemis(_BOUNDS, 100),
        Peer("MAPIE", _MAPIE_BOUNDS, code="mapie_folds.predict_interval(X_new)"),
    ),
    _target("cross-conformal APS", Shape(10_000), _CROSS, _rtemis(_SETS, 100)),
    _target("CQR", Shape(5_000, new_rows=10_000), _CQR, _rtemis(_BOUNDS, 4)),
]

_GLM = training("reg", "setup_GLM()")
_LEAVE_ONE_OUT = training("reg", "setup_GLM()", outer_resampling_config="setup_LOOCV()")
_RANGER = Peer(
    "ranger",
    replace(_PREDICTIONS, theirs="predict(result, few, num.threads=1)$predictions"),
    2,
    "ranger::ranger(x=reg[-ncol(reg)], y=reg$y, num.trees=200, seed=1, num.threads=1, "
    "verbose=FALSE)",
    in_r=True,
)
# The name, the data and its rows, the learner, and the goal against rtemis.
_LEARNERS = [
    ("CART", "reg", 10_000, "setup_CART()", 2),
    ("CART, 3 classes", "multi", 10_000, "setup_CART()", 2),
    ("GLMNET, fixed lambda", "reg", 10_000, "setup_GLMNET(lambda_=0.01)", 2),
    ("GLMNET", "reg", 10_000, "setup_GLMNET()", 2),
    ("GLMNET, 2 classes", "binary", 5_000, "setup_GLMNET()", 2),
    ("GLMNET, 3 classes", "multi", 1_000, "setup_GLMNET()", 2),
    ("LightGBM, 200 rounds", "binary", 10_000, "setup_LightGBM(force_nrounds=200)", 1),
    ("LightGBM, tuned rounds", "reg", 1_000, "setup_LightGBM(learning_rate=0.05)", 1),
    ("LightRF, 100 trees", "reg", 1_000, "setup_LightRF(nrounds=100)", 1),
    ("tuned CART", "reg", 5_000, "setup_CART(maxdepth=tune_over(2, 4, 8))", 2),
    ("tuned GLMNET", "reg", 1_000, "setup_GLMNET(alpha=tune_over(0.5, 1))", 2),
    ("tuned Ranger", "reg", 1_000, "setup_Ranger(num_trees=100, mtry=tune_over(2, 5))", 2),
]

_TRAINING = [
    _target("train GLM", Shape(100_000), _GLM, _rtemis(_PREDICTIONS, 5)),
    _target(
        "train GLM, with its printout",
        Shape(100_000),
        f"(model := {_GLM}, repr(model))[0]",
        _rtemis(_PREDICTIONS, None, _GLM),
    ),
    _target(
        "train GLM, 10 folds",
        Shape(10_000),
        training("reg", "setup_GLM()", outer_resampling_config="kfold"),
        _rtemis(_FOLD_BOUNDS, 5),
    ),
    _target(
        "train LOOCV, then jackknife+",
        Shape(500, new_rows=1_000),
        _region(_LEAVE_ONE_OUT),
        _rtemis(_BOUNDS, 100),
    ),
    _target(
        "train Ranger, 200 trees",
        Shape(5_000),
        training("reg", "setup_Ranger(num_trees=200, seed=1)"),
        _rtemis(_PREDICTIONS, None),
        _RANGER,
    ),
    *(
        _target(
            f"train {name}",
            Shape(rows),
            training(data, learner),
            _rtemis(_PROBABILITIES if data != "reg" else _PREDICTIONS, goal),
        )
        for name, data, rows, learner, goal in _LEARNERS
    ),
    _target(
        "resample, 10 folds",
        Shape(1_000_000),
        "resample(reg, kfold, verbosity=0)",
        _rtemis(Check("first fold", "result[0] + 1", "result[[1]]"), 5),
    ),
    _target(
        "read_rds, leave-one-out GLM",
        Shape(100),
        "read_rds(glm_loo_rds)",
        Peer("readRDS", _FOLD_BOUNDS, 1 / 5, "readRDS(glm_loo_rds)", in_r=True),
    ),
]

_INSIDE = "its fit lies within the bounds"
_ISOTONIC_FIT = Peer(
    "scikit-learn",
    Check(_INSIDE, "bounds(predict(result, p))", "result.predict(p)", measure=overshoot),
    2,
    "IsotonicRegression().fit(p, events)",
)
_PEER_FIT = Peer(
    "venn-abers",
    Check("bounds", "bounds(predict(result, p_new))", "result.predict_proba(p_both_new)[1].T"),
    100,
    "fitted(venn_abers_peer.VennAbers(), p_both, events)",
)
_FIT = "venn_abers(events, p)"
_PEER_PREDICT = Peer(
    "venn-abers", replace(_BOUNDS, theirs="result[1].T"), 5, "peer_va.predict_proba(p_both_new)"
)
_ISOTONIC_PREDICT = Peer(
    "scikit-learn",
    Check(_INSIDE, "bounds(result)", "result", measure=overshoot),
    2,
    "isotonic.predict(p_new)",
)
_PREDICT = "predict(va, p_new)"
_MIDDLE = "np.linspace(-1, 1, 201)"
_ISOTONIC_REGRESSION = Peer(
    "scikit-learn",
    # Venn-Abers clips the extreme labels, which moves the fit at its ends.
    Check(
        f"{_INSIDE}, away from the ends",
        f"bounds(predict(result, {_MIDDLE}))",
        f"result.predict({_MIDDLE})",
        measure=overshoot,
    ),
    1 / 2,
    "IsotonicRegression().fit(predictions, labels)",
)
_REGRESSION_FIT = "venn_abers_regression(labels, predictions)"


def _workflow(name: str, model: str, outcome: str, kind: str) -> Target:
    run = f".fit(X, {outcome}).predict_proba(X_new)"
    options = f"method='cross', splits=splitter, classification='{kind}'"
    check = Check("probabilities, on average (other method)", "result", None, 0.01, mean_gap)
    peer = f"CalibratedClassifierCV({model}, method='isotonic', cv=splitter)"
    ours = f"VennAbersClassifier({model}, {options})"
    return _target(name, Shape(100_000), ours + run, Peer("scikit-learn", check, 1, peer + run))


_VENN_ABERS = [
    _target("Venn-Abers fit", Shape(100_000), _FIT, _PEER_FIT, _ISOTONIC_FIT),
    # venn-abers is too slow at this size for a run of ten minutes.
    _target("Venn-Abers fit, large", Shape(1_000_000), _FIT, _ISOTONIC_FIT),
    *(
        _target(f"Venn-Abers fit, {name}", shape, _FIT, replace(_ISOTONIC_FIT, goal=None))
        for name, shape in [
            ("heavy ties", Shape(100_000, ties=True)),
            ("separable labels", Shape(100_000, separable=True)),
            ("sorted input", Shape(100_000, ascending=True)),
        ]
    ),
    _target(
        "Venn-Abers fit and first prediction",
        Shape(100_000),
        f"(calibrator := {_FIT}, predict(calibrator, 0.5))[0]",
        replace(_ISOTONIC_FIT, goal=None),
    ),
    _target(
        "Venn-Abers predict",
        Shape(100_000, new_rows=1_000_000),
        _PREDICT,
        _PEER_PREDICT,
        _ISOTONIC_PREDICT,
    ),
    *(
        _target(f"Venn-Abers predict, {name}", shape, _PREDICT, replace(peer, goal=None))
        for name, shape, peer in [
            ("sorted input", Shape(100_000, 1_000_000, ascending=True), _ISOTONIC_PREDICT),
            ("separable labels", Shape(100_000, 1_000_000, separable=True), _ISOTONIC_PREDICT),
            ("separable labels, large", Shape(1_000_000, separable=True), _ISOTONIC_PREDICT),
            ("small batch", Shape(100_000, new_rows=100), _PEER_PREDICT),
        ]
    ),
    _target("Venn-Abers regression fit", Shape(100_000), _REGRESSION_FIT, _ISOTONIC_REGRESSION),
    _target(
        "Venn-Abers regression fit, exact predictions",
        Shape(100_000, separable=True),
        _REGRESSION_FIT,
        replace(_ISOTONIC_REGRESSION, goal=None),
    ),
    _target(
        "CORP band, 1,000 replicates",
        Shape(1_000),
        "corp_plot(events, p, seed=1, ax=Figure().subplots())",
        Peer(
            "scikit-learn",
            Check(
                "band, on average (other draws)",
                "[result.band_lower, result.band_upper]",
                "band_of(result, p)",
                0.01,
                mean_gap,
            ),
            10,
            "isotonic_refits(p, 1000)",
        ),
    ),
    _workflow("workflow, fit and predict", "LogisticRegression()", "y_binary", "binary"),
    # Given a decision function, scikit-learn would calibrate that and not the probabilities.
    _workflow("workflow, fit and predict, 3 classes", "GaussianNB()", "y_multi", "ovr"),
]

TARGETS = [*_CONFORMAL, *_TRAINING, *_VENN_ABERS]
