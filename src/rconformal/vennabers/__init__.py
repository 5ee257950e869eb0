"""Venn-Abers calibration, with the names and the answers of the R package vennabers."""

from rconformal.r.generics import plot, predict
from rconformal.r.random import set_seed
from rconformal.vennabers.classification import cross_venn_abers, venn_abers
from rconformal.vennabers.metrics import brier_score, log_loss
from rconformal.vennabers.plots.corp import corp_decomposition_plot, corp_plot
from rconformal.vennabers.plots.reliability import calibration_plot
from rconformal.vennabers.plots.residuals import regression_plot
from rconformal.vennabers.regression import cross_venn_abers_regression, venn_abers_regression

__all__ = [
    "brier_score",
    "calibration_plot",
    "corp_decomposition_plot",
    "corp_plot",
    "cross_venn_abers",
    "cross_venn_abers_regression",
    "log_loss",
    "plot",
    "predict",
    "regression_plot",
    "set_seed",
    "venn_abers",
    "venn_abers_regression",
]
