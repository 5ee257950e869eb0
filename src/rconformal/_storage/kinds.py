"""The classes that a file may hold, by the names that it knows them by.

`load` constructs these and no others. A class may move or be renamed, but a released kind and its
fields are part of the format: ``docs/saving.md`` says how to change them.
"""

from rconformal._learners.cart.tree import Tree
from rconformal._learners.glmnet.model import FittedGLMNET
from rconformal._learners.isotonic import FittedIsotonic
from rconformal._learners.lightgbm import LightGBMFit
from rconformal._learners.linear.design import Design
from rconformal._learners.linear.glm import FittedGLM
from rconformal._learners.ranger.forest import Forest
from rconformal._learners.table import Column
from rconformal._storage import indexes
from rconformal.r.stream import Stream
from rconformal.rtemis.conformal_prediction import configs as conformal
from rconformal.rtemis.conformal_prediction import folds, regions, split
from rconformal.rtemis.conformal_prediction.predictor import Draws
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.execution.configs import FutureExecutionConfig, SerialExecutionConfig
from rconformal.rtemis.hyperparameters import cart, glm, glmnet, isotonic, lightgbm, ranger
from rconformal.rtemis.hyperparameters.base import TuneOver
from rconformal.rtemis.importing.anchoring import AnchoredFit
from rconformal.rtemis.importing.inputs import RecoveredInputs
from rconformal.rtemis.models import calibrated, resampled, single
from rconformal.rtemis.models.fit import Fit
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.preprocessing.preprocessor import Preprocessor, Treatment
from rconformal.rtemis.resampling import configs as resampling
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.tuning.config import GridSearchConfig
from rconformal.rtemis.tuning.result import Tuner
from rconformal.vennabers.binary import CrossVennAbers, VennAbers
from rconformal.vennabers.multiclass import MulticlassVennAbers
from rconformal.vennabers.regression import CrossVennAbersRegression, VennAbersRegression

LEARNERS: dict[str, type] = {
    "learner.glm": FittedGLM,
    "learner.glmnet": FittedGLMNET,
    "learner.cart": Tree,
    "learner.ranger": Forest,
    "learner.lightgbm": LightGBMFit,
    "learner.isotonic": FittedIsotonic,
}

CLASSES: dict[str, type] = {
    **LEARNERS,
    "model.regression": single.Regression,
    "model.classification": single.Classification,
    "model.resampled_regression": resampled.RegressionRes,
    "model.resampled_classification": resampled.ClassificationRes,
    "model.calibrated": calibrated.CalibratedClassification,
    "model.resampled_calibrated": calibrated.CalibratedClassificationRes,
    "predictor.split_interval": split.SplitIntervalPredictor,
    "predictor.split_set": split.SplitSetPredictor,
    "predictor.cqr": split.CQRPredictor,
    "predictor.cv_plus": folds.CVPlusPredictor,
    "predictor.cross_conformal": folds.CrossConformalPredictor,
    "region.interval": regions.PredictionInterval,
    "region.set": regions.PredictionSet,
    "calibrator.binary": VennAbers,
    "calibrator.cross_binary": CrossVennAbers,
    "calibrator.multiclass": MulticlassVennAbers,
    "calibrator.regression": VennAbersRegression,
    "calibrator.cross_regression": CrossVennAbersRegression,
    "settings.glm": glm.GLMHyperparameters,
    "settings.glmnet": glmnet.GLMNETHyperparameters,
    "settings.cart": cart.CARTHyperparameters,
    "settings.ranger": ranger.RangerHyperparameters,
    "settings.lightgbm": lightgbm.LightGBMHyperparameters,
    "settings.lightrf": lightgbm.LightRFHyperparameters,
    "settings.isotonic": isotonic.IsotonicHyperparameters,
    "config.split_conformal": conformal.SplitConformalConfig,
    "config.cv_plus": conformal.CVPlusConfig,
    "config.cqr": conformal.CQRConfig,
    "config.kfold": resampling.KFoldConfig,
    "config.strat_sub": resampling.StratSubConfig,
    "config.strat_boot": resampling.StratBootConfig,
    "config.bootstrap": resampling.BootstrapConfig,
    "config.loocv": resampling.LOOCVConfig,
    "config.custom": resampling.CustomConfig,
    "config.serial_execution": SerialExecutionConfig,
    "config.future_execution": FutureExecutionConfig,
    "config.preprocessor": SupervisedPreprocessorConfig,
    "config.grid_search": GridSearchConfig,
    "candidates": TuneOver,
    "column": Column,
    "design": Design,
    "draws": Draws,
    "fingerprint": DataFingerprint,
    "fit": Fit,
    "fit.anchored": AnchoredFit,
    "inputs": Inputs,
    "inputs.recovered": RecoveredInputs,
    "preprocessor": Preprocessor,
    "resampler": Resampler,
    "sample": Sample,
    "stream": Stream,
    "treatment": Treatment,
    "tuner": Tuner,
    "index.range": indexes.Range,
    "index.numbers": indexes.Numbers,
    "index.labels": indexes.Labels,
    "index.durations": indexes.Durations,
    "index.instants": indexes.Instants,
    "index.periods": indexes.Periods,
    "index.intervals": indexes.Intervals,
    "index.categories": indexes.Categories,
    "index.levels": indexes.Levels,
}

KINDS = {cls: kind for kind, cls in CLASSES.items()}
