"""Venn-Abers calibration, with the names and the answers of the R package vennabers."""

from typing import TYPE_CHECKING

from rconformal.r.generics import plot, predict
from rconformal.r.random import set_seed
from rconformal.vennabers.classification import cross_venn_abers, venn_abers
from rconformal.vennabers.metrics import brier_score, log_loss
from rconformal.vennabers.plots.corp import corp_decomposition_plot, corp_plot
from rconformal.vennabers.plots.reliability import calibration_plot
from rconformal.vennabers.plots.residuals import regression_plot
from rconformal.vennabers.regression import cross_venn_abers_regression, venn_abers_regression
from rconformal.vennabers.workflows.decoding import venn_abers_decode
from rconformal.vennabers.workflows.functions import (
    calibrate_workflow,
    calibrated_workflow,
    fit,
    model_adapter,
    venn_abers_details,
    venn_abers_tuning,
)
from rconformal.vennabers.workflows.local_splits import local_calibration_splits
from rconformal.vennabers.workflows.one_hot import venn_abers_one_hot
from rconformal.vennabers.workflows.schema import venn_abers_encode, venn_abers_schema

if TYPE_CHECKING:
    from rconformal.vennabers.workflows.estimators import VennAbersClassifier, VennAbersRegressor

__all__ = [
    "VennAbersClassifier",
    "VennAbersRegressor",
    "brier_score",
    "calibrate_workflow",
    "calibrated_workflow",
    "calibration_plot",
    "corp_decomposition_plot",
    "corp_plot",
    "cross_venn_abers",
    "cross_venn_abers_regression",
    "fit",
    "local_calibration_splits",
    "log_loss",
    "model_adapter",
    "plot",
    "predict",
    "regression_plot",
    "set_seed",
    "venn_abers",
    "venn_abers_decode",
    "venn_abers_details",
    "venn_abers_encode",
    "venn_abers_one_hot",
    "venn_abers_regression",
    "venn_abers_schema",
    "venn_abers_tuning",
]


def __getattr__(name: str) -> object:
    # Only the two estimators are not defined yet: they need scikit-learn, which is slow to load.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rconformal.vennabers.workflows import estimators

    return getattr(estimators, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
