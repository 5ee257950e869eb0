"""rtemis's conformal prediction, and what a script needs around it, under R's names.

``from rconformal.rtemis import *`` stands for R's ``library(rtemis)``.
"""

from rconformal._errors import (
    RtemisDataError,
    RtemisDimError,
    RtemisError,
    RtemisFileExists,
    RtemisFileNotFound,
    RtemisInputError,
    RtemisIoError,
    RtemisLengthError,
    RtemisLevelMismatch,
    RtemisMissingData,
    RtemisNaInput,
    RtemisNullInput,
    RtemisOutcomeError,
    RtemisRangeError,
    RtemisRuntimeError,
    RtemisTypeError,
    RtemisUnsupportedError,
    RtemisValueError,
)
from rconformal.r.generics import plot, predict
from rconformal.r.random import set_seed
from rconformal.rtemis.calibration import calibrate
from rconformal.rtemis.columns import features, outcome, set_outcome, set_positive_class
from rconformal.rtemis.conformal_prediction.configs import (
    ConformalConfig,
    CQRConfig,
    CVPlusConfig,
    SplitConformalConfig,
    setup_CQR,
    setup_CVPlus,
    setup_SplitConformal,
)
from rconformal.rtemis.conformal_prediction.entry import conformal, conformalize
from rconformal.rtemis.conformal_prediction.metrics import conformal_metrics
from rconformal.rtemis.conformal_prediction.predictor import ConformalPredictor
from rconformal.rtemis.conformal_prediction.regions import (
    PredictionInterval,
    PredictionRegion,
    PredictionSet,
)
from rconformal.rtemis.execution.configs import setup_FutureExecution, setup_SerialExecution
from rconformal.rtemis.generics import describe, get_metrics, to_json
from rconformal.rtemis.hyperparameters.cart import setup_CART
from rconformal.rtemis.hyperparameters.glm import setup_GLM
from rconformal.rtemis.hyperparameters.glmnet import setup_GLMNET
from rconformal.rtemis.hyperparameters.isotonic import setup_Isotonic
from rconformal.rtemis.hyperparameters.lightgbm import setup_LightGBM, setup_LightRF
from rconformal.rtemis.hyperparameters.ranger import setup_Ranger
from rconformal.rtemis.importing.entry import read_rds
from rconformal.rtemis.models.calibrated import (
    CalibratedClassification,
    CalibratedClassificationRes,
)
from rconformal.rtemis.models.resampled import ClassificationRes, RegressionRes, SupervisedRes
from rconformal.rtemis.models.single import Classification, Regression, Supervised
from rconformal.rtemis.preprocessing.config import setup_SupervisedPreprocessor
from rconformal.rtemis.resampling.configs import (
    setup_Bootstrap,
    setup_Custom,
    setup_KFold,
    setup_LOOCV,
    setup_StratBoot,
    setup_StratSub,
)
from rconformal.rtemis.resampling.resampler import resample
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.training.entry import train
from rconformal.rtemis.tuning.config import setup_GridSearch, tune_over

__all__ = [
    "CQRConfig",
    "CVPlusConfig",
    "CalibratedClassification",
    "CalibratedClassificationRes",
    "Classification",
    "ClassificationRes",
    "ConformalConfig",
    "ConformalPredictor",
    "PredictionInterval",
    "PredictionRegion",
    "PredictionSet",
    "Regression",
    "RegressionRes",
    "Resampler",
    "RtemisDataError",
    "RtemisDimError",
    "RtemisError",
    "RtemisFileExists",
    "RtemisFileNotFound",
    "RtemisInputError",
    "RtemisIoError",
    "RtemisLengthError",
    "RtemisLevelMismatch",
    "RtemisMissingData",
    "RtemisNaInput",
    "RtemisNullInput",
    "RtemisOutcomeError",
    "RtemisRangeError",
    "RtemisRuntimeError",
    "RtemisTypeError",
    "RtemisUnsupportedError",
    "RtemisValueError",
    "SplitConformalConfig",
    "Supervised",
    "SupervisedRes",
    "calibrate",
    "conformal",
    "conformal_metrics",
    "conformalize",
    "describe",
    "features",
    "get_metrics",
    "outcome",
    "plot",
    "predict",
    "read_rds",
    "resample",
    "set_outcome",
    "set_positive_class",
    "set_seed",
    "setup_Bootstrap",
    "setup_CART",
    "setup_CQR",
    "setup_CVPlus",
    "setup_Custom",
    "setup_FutureExecution",
    "setup_GLM",
    "setup_GLMNET",
    "setup_GridSearch",
    "setup_Isotonic",
    "setup_KFold",
    "setup_LOOCV",
    "setup_LightGBM",
    "setup_LightRF",
    "setup_Ranger",
    "setup_SerialExecution",
    "setup_SplitConformal",
    "setup_StratBoot",
    "setup_StratSub",
    "setup_SupervisedPreprocessor",
    "to_json",
    "train",
    "tune_over",
]
