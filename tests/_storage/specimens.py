"""One small object of every kind that can be saved, and the ways to question and to edit them."""

import json
from dataclasses import fields, is_dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd

import rconformal.rtemis as rt
import rconformal.vennabers as va
from rconformal._storage.container import Contents, pack
from rconformal._storage.encoding import encode
from rconformal.rtemis.importing.inputs import RecoveredInputs
from rconformal.vennabers.calibrator import Calibrator
from rconformal.vennabers.multiclass import MulticlassVennAbers
from tests.rtemis.samples import answers, fitted, labels, numbers

THREE = ("a", "b", "c")


def rows(n, seed=0, classes=()):
    frame = labels(n, seed, classes) if classes else numbers(n, seed)
    return frame.assign(c=pd.Categorical.from_codes(np.digitize(frame["c"], [-0.4, 0.4]), THREE))


NEW = rows(8, 2).drop(columns="y")


def model(learner=None, classes=(), **arguments):
    rt.set_seed(1)
    return fitted(rows(60, 0, classes), learner, dat_test=rows(30, 1, classes), **arguments)


def resampled(config, learner=None, classes=(), n=60):
    rt.set_seed(1)
    return fitted(rows(n, 0, classes), learner, outer_resampling_config=config)


def predictor(of, config=None, calibration=None):
    return rt.conformalize(of, calibration, config, verbosity=0)


def calibrated():
    plain = model(None, ("no", "yes"))
    return rt.calibrate(plain, plain.predicted_prob_test, plain.y_test, verbosity=0)


def calibrated_folds():
    plain = resampled(rt.setup_KFold(2), None, ("no", "yes"))
    return rt.calibrate(plain, resampler_config=rt.setup_KFold(2), verbosity=0)


def class_probabilities(n, seed):
    return pd.DataFrame(np.random.default_rng(seed).dirichlet([1, 1, 1], n), columns=THREE)


SCORES = np.random.default_rng(0).random(24)
EVENTS = (np.random.default_rng(1).random(24) < SCORES).astype(int)
CLASSES, FOLDS = pd.Categorical(THREE * 8), [2, 1] * 12
TWO = ("no", "yes")
BOOSTING = {"force_nrounds": 3, "min_data_in_leaf": 5, "min_data_per_group": 2}

MAKERS = {
    "glm": model,
    "glmnet-tuned": lambda: model(
        rt.setup_GLMNET(alpha=rt.tune_over(0.5, 1.0)),
        tuner_config=rt.setup_GridSearch(rt.setup_KFold(2)),
    ),
    "glmnet-multinomial": lambda: model(rt.setup_GLMNET(lambda_=0.05), THREE),
    "cart": lambda: model(rt.setup_CART(minsplit=5), THREE),
    "lightgbm": lambda: model(rt.setup_LightGBM(**BOOSTING), THREE),
    "lightgbm-linear": lambda: model(rt.setup_LightGBM(**BOOSTING, linear_tree=True)),
    "lightrf": lambda: model(rt.setup_LightRF(nrounds=3), TWO),
    "preprocessed": lambda: model(
        rt.setup_CART(),
        preprocessor_config=rt.setup_SupervisedPreprocessor(impute=True, scale=True, one_hot=True),
        execution_config=rt.setup_FutureExecution(seed=1),
    ),
    "recovered-inputs": lambda: replace(
        model(), inputs=RecoveredInputs(model().inputs.columns, unnamed_levels={"c": 1})
    ),
    "calibrated": calibrated,
    "calibrated-folds": calibrated_folds,
    "bootstrap": lambda: resampled(rt.setup_Bootstrap(2)),
    "subsamples": lambda: resampled(rt.setup_StratSub(2)),
    "stratified-bootstrap": lambda: resampled(rt.setup_StratBoot(2)),
    "custom": lambda: resampled(rt.setup_Custom({"x": range(30), "y": range(30, 60)})),
    "split": lambda: predictor(model(rt.setup_GLMNET(lambda_=0.1))),
    "aps": lambda: predictor(model(rt.setup_Ranger(num_trees=5), THREE)),
    "lac": lambda: predictor(model(None, TWO), rt.setup_SplitConformal(score="LAC")),
    "cqr": lambda: predictor(
        model(rt.setup_Ranger(num_trees=5, quantreg=True)), rt.setup_CQR(), rows(30, 3)
    ),
    "cv-plus": lambda: predictor(resampled(rt.setup_KFold(3)), rt.setup_CVPlus(0.4)),
    "jackknife-plus": lambda: predictor(resampled(rt.setup_LOOCV(), n=20)),
    "cross-conformal": lambda: predictor(resampled(rt.setup_KFold(2), rt.setup_CART(), THREE)),
    "intervals": lambda: predictor(model()).predict(NEW),
    "sets": lambda: predictor(model(None, TWO)).predict(
        NEW.set_axis(pd.MultiIndex.from_product([["x", "y"], pd.date_range("2020", periods=4)]))
    ),
    "venn-abers": lambda: va.venn_abers(EVENTS, SCORES),
    "cross-venn-abers": lambda: va.cross_venn_abers(EVENTS, SCORES, FOLDS),
    "multiclass": lambda: va.venn_abers(CLASSES, class_probabilities(24, 0), method="ovr"),
    "cross-multiclass": lambda: va.cross_venn_abers(CLASSES, class_probabilities(24, 0), FOLDS),
    "regression": lambda: va.venn_abers_regression(SCORES + EVENTS, SCORES, epsilon=0.2),
    "cross-regression": lambda: va.cross_venn_abers_regression(SCORES + EVENTS, SCORES, FOLDS),
}


@cache
def specimen(name):
    return MAKERS[name]()


def answer(x):
    """Return the numbers that an object gives for fixed new rows, without changing its state."""
    if isinstance(x, rt.PredictionRegion):
        return answers(x)
    if isinstance(x, rt.ConformalPredictor):
        return answers(x.predict(NEW, offset=0))
    if hasattr(x, "algorithm"):
        return np.asarray(x.predict(NEW))
    if isinstance(x, Calibrator):
        return x.predict(SCORES / 2).to_numpy()
    if isinstance(x, MulticlassVennAbers):
        draw = partial(class_probabilities, 8)
        by_fold = {fold: draw(seed) for seed, fold in enumerate(x.folds)}
        return x.predict(by_fold or draw(1)).to_numpy()
    return x.predict(pd.DataFrame(dict.fromkeys(x.folds, SCORES / 2))).to_numpy()


def state(x):
    """Return all that an object holds, in a form that is equal only if types and bits are."""
    if is_dataclass(x):
        return type(x), [state(getattr(x, field.name)) for field in fields(x)]
    if isinstance(x, np.ndarray):
        return x.dtype, x.shape, x.tobytes()
    if isinstance(x, dict):
        return [(key, state(value)) for key, value in x.items()]
    if isinstance(x, tuple):
        return tuple(map(state, x))
    return repr(x.item() if isinstance(x, np.generic) else x)


def editable(x):
    """Return the records and arrays that `save` would write, as copies."""
    objects, arrays = encode(x)
    return Contents(json.loads(json.dumps(objects)), [each.copy() for each in arrays])


def write(contents, path):
    """Write whatever these contents are, under a checksum that matches."""
    path.unlink(missing_ok=True)
    path.write_bytes(b"".join(pack(contents)))
    return path
