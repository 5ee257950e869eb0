"""The options of LightGBM that rtemis exposes, with rtemis's defaults, in rtemis's order."""

from dataclasses import dataclass, replace
from typing import Any

from rconformal.rtemis.options import Count, Flag, Number, Rule, Text, Whole


@dataclass(frozen=True)
class Option:
    """One setting.

    Attributes
    ----------
    needs
        Another setting, then the values of it under which this one has an effect. Such an option
        is None until a fit puts it into effect, and only then takes its ``default``.
    strict
        Whether setting it while it has no effect is an error.
    """

    rule: Rule
    default: Any = None
    tunable: bool = False
    needs: tuple[Any, ...] = ()
    strict: bool = True

    @property
    def setup_rule(self) -> Rule:
        return replace(self.rule, nullable=self.setup_default is None)

    @property
    def setup_default(self) -> Any:
        return None if self.needs else self.default


def tunable(rule: Rule, default: Any = None, needs: tuple[Any, ...] = ()) -> Option:
    """Describe an option that takes `tune_over`."""
    return Option(rule, default, tunable=True, needs=needs)


FRACTION = Number(0, 1, "(]")
_RATE = Number(0, 1)
_POSITIVE = Number(0, ends="(]")
_NOT_NEGATIVE = Number(0)
_PENALTIES = Number(0, vector=True)

_DART = ("boosting", "dart")
_GOSS = ("data_sample_strategy", "goss")
_QUANTIZED = ("use_quantized_grad", True)
_MONOTONE = ("monotone_constraints", -1, 1)
# Objectives, under each of LightGBM's names for them.
_ONE_VERSUS_ALL = ("multiclassova", "multiclass_ova", "ova", "ovr")
BINARY = ("binary", "cross_entropy", "xentropy")
MULTICLASS = ("multiclass", "softmax", *_ONE_VERSUS_ALL)
_SIGMOID = ("objective", "binary", *_ONE_VERSUS_ALL)
_ROOTED = (
    *("objective", "regression", "regression_l2", "l2", "mean_squared_error", "mse", "l2_root"),
    *("root_mean_squared_error", "rmse", "regression_l1", "l1", "mean_absolute_error", "mae"),
    *("fair", "quantile", "mape", "mean_absolute_percentage_error"),
)
_AVERAGED = (*_ROOTED, *BINARY, *MULTICLASS, "huber", "poisson", "gamma", "tweedie")

GENERAL = {
    "lambda_l1": tunable(_NOT_NEGATIVE, 0.0),
    "lambda_l2": tunable(_NOT_NEGATIVE, 0.0),
    "max_cat_threshold": tunable(Count(), 32),
    "min_data_per_group": tunable(Count(), 32),
    "linear_tree": tunable(Flag(), False),
    "ifw": tunable(Flag(), False),
    "objective": Option(Text()),
    "tree_learner": Option(Text(("serial", "feature", "data", "voting")), "serial"),
    "force_col_wise": Option(Flag(), True),
}
OBJECTIVE = {
    "alpha": tunable(_POSITIVE, 0.9, ("objective", "huber", "quantile")),
    "tweedie_variance_power": tunable(Number(1, 2, "[)"), 1.5, ("objective", "tweedie")),
    "fair_c": tunable(_POSITIVE, 1.0, ("objective", "fair")),
    "poisson_max_delta_step": tunable(_POSITIVE, 0.7, ("objective", "poisson")),
    "sigmoid": Option(_POSITIVE, 1.0, tunable=True, needs=_SIGMOID, strict=False),
    "boost_from_average": Option(Flag(), True, needs=_AVERAGED, strict=False),
    "reg_sqrt": Option(Flag(), False, needs=_ROOTED, strict=False),
}
BOOSTING = {
    "boosting": Option(Text(("gbdt", "rf", "dart")), "gbdt"),
    "data_sample_strategy": Option(Text(("bagging", "goss")), "bagging"),
    "drop_rate": tunable(_RATE, 0.1, _DART),
    "max_drop": tunable(Whole(), 50, _DART),
    "skip_drop": tunable(_RATE, 0.5, _DART),
    "uniform_drop": tunable(Flag(), False, _DART),
    "xgboost_dart_mode": tunable(Flag(), False, _DART),
    "drop_seed": Option(Whole(), 4, needs=_DART),
    "top_rate": tunable(_RATE, 0.2, _GOSS),
    "other_rate": tunable(_RATE, 0.1, _GOSS),
}
GROWTH = {
    "min_data_in_leaf": tunable(Whole(0), 20),
    "min_sum_hessian_in_leaf": tunable(_NOT_NEGATIVE, 0.001),
    "min_gain_to_split": tunable(_NOT_NEGATIVE, 0.0),
    "max_delta_step": tunable(Number(), 0.0),
    "path_smooth": tunable(_NOT_NEGATIVE, 0.0),
    "extra_trees": tunable(Flag(), False),
    "extra_seed": Option(Whole(), 6),
    "linear_lambda": tunable(_NOT_NEGATIVE, 0.0, ("linear_tree", True)),
    "max_bin": tunable(Whole(2), 255),
    "min_data_in_bin": tunable(Whole(1), 3),
    "use_missing": Option(Flag(), True),
    "zero_as_missing": Option(Flag(), False),
    "cat_l2": tunable(_NOT_NEGATIVE, 10.0),
    "cat_smooth": tunable(_NOT_NEGATIVE, 10.0),
    "max_cat_to_onehot": tunable(Whole(1), 4),
    "deterministic": Option(Flag(), False),
    "objective_seed": Option(Whole(), 5),
    "force_row_wise": Option(Flag(), False),
    "histogram_pool_size": Option(Number(), -1.0),
    "top_k": tunable(Whole(1), 20, ("tree_learner", "voting")),
    "pos_bagging_fraction": tunable(FRACTION, 1.0),
    "neg_bagging_fraction": tunable(FRACTION, 1.0),
    "bagging_seed": Option(Whole(), 3),
    "feature_fraction_bynode": tunable(FRACTION, 1.0),
    "feature_fraction_seed": Option(Whole(), 2),
    "cegb_tradeoff": tunable(_NOT_NEGATIVE, 1.0),
    "cegb_penalty_split": tunable(_NOT_NEGATIVE, 0.0),
    "cegb_penalty_feature_lazy": Option(_PENALTIES),
    "cegb_penalty_feature_coupled": Option(_PENALTIES),
    "use_quantized_grad": Option(Flag(), False),
    "num_grad_quant_bins": tunable(Whole(2), 4, _QUANTIZED),
    "quant_train_renew_leaf": Option(Flag(), False, needs=_QUANTIZED),
    "stochastic_rounding": Option(Flag(), True, needs=_QUANTIZED),
    "monotone_constraints": Option(Whole(-1, 1, vector=True)),
    "monotone_constraints_method": Option(
        Text(("basic", "intermediate", "advanced")), "basic", needs=_MONOTONE
    ),
    "monotone_penalty": tunable(_NOT_NEGATIVE, 0.0, _MONOTONE),
    "interaction_constraints": Option(Text()),
    "feature_contri": Option(Number(vector=True)),
    "early_stopping_min_delta": tunable(_NOT_NEGATIVE, 0.0),
}
