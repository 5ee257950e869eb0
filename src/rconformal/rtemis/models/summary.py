"""How a model prints, and the sentences that `describe` says of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig
from rconformal.rtemis.printing import class_line, dd_sci
from rconformal.rtemis.scoring.calibrated import before_and_after
from rconformal.rtemis.scoring.resampled import MetricsRes
from rconformal.rtemis.scoring.single import Metrics

_LONG_NAMES = {
    "GLM": "GLM (generalized linear model)",
    "Ranger": "Ranger random forest",
    "CART": "CART decision tree (rpart)",
    "GLMNET": "Elastic net (glmnet)",
    "LightGBM": "LightGBM gradient boosting",
    "LightRF": "LightGBM random forest",
    "Isotonic": "Isotonic regression",
}
_STEPS = {
    "imputation": ("impute",),
    "type conversion": ("integer2factor", "logical2factor", "logical2numeric", "character2factor"),
    "centering": ("center",),
    "scaling": ("scale",),
    "constant-feature removal": ("remove_constants",),
    "manual feature removal": ("remove_features",),
    "one-hot encoding": ("one_hot",),
}


def long_name(algorithm: str) -> str:
    """Return rtemis's name for a learner in running text."""
    return _LONG_NAMES.get(algorithm, f"scikit-learn {algorithm}")


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The facts about a model that are put into words. The training metrics come first."""

    type: str
    algorithm: str
    preprocessing: SupervisedPreprocessorConfig | None
    tuning: str | None
    metrics: Sequence[Metrics | MetricsRes]
    resampling: str | None = None
    calibration: str | None = None
    calibrated_metrics: Sequence[Metrics | MetricsRes] = ()

    def printout(self) -> str:
        title = f"Resampled {self.type} Model" if self.resampling else self.type
        lines = [class_line(title), f"{self.algorithm} ({long_name(self.algorithm)})"]
        if self.preprocessing:
            lines.append(
                f"▣ Preprocessed using {self._steps}." if self._steps else "▣ Preprocessed."
            )
        stages = {
            "⚙ Tuned": self.tuning,
            "⟳ Tested": self.resampling,
            "\u27cb Calibrated": self.calibration,
        }
        lines += [f"{stage} using {means}." for stage, means in stages.items() if means]
        if self.calibration:
            blocks = list(map(before_and_after, self.metrics, self.calibrated_metrics))
        else:
            blocks = [metrics.block(2) for metrics in self.metrics]
        return "\n\n".join(["\n".join(lines), *blocks])

    def description(self) -> str:
        sentences = [f"{long_name(self.algorithm)} was used for {self.type.lower()}."]
        if self.preprocessing:
            sentences.append(f"Preprocessing was applied{self._steps and f' ({self._steps})'}.")
        if self.tuning:
            sentences.append(f"Hyperparameter tuning was performed using {self.tuning}.")
        return " ".join([*sentences, self._performance()])

    @property
    def _steps(self) -> str:
        config = self.preprocessing
        return ", ".join(
            step
            for step, options in _STEPS.items()
            if any(getattr(config, each) for each in options)
        )

    def _performance(self) -> str:
        if self.type == "Regression":
            metric, label, preposition = "rsq", "R-squared", "on"
        else:
            metric, label, preposition = "balanced_accuracy", "balanced accuracy", "in"
        figures = " and ".join(
            f"{dd_sci(_overall(metrics)[metric])} {preposition} the {metrics.sample.lower()} set"
            for metrics in self.metrics
            if metrics.sample != "Validation"
        )
        if self.resampling:
            return f"Mean {label} was {figures} across {self.resampling}."
        return f"{label[0].upper()}{label[1:]} was {figures}."


def _overall(metrics: Metrics | MetricsRes) -> dict[str, float]:
    """Return the figures for all classes together; of folds, their means."""
    if isinstance(metrics, Metrics):
        return metrics.scores
    return {name: mean for name, (mean, _) in metrics.summary().items()}
