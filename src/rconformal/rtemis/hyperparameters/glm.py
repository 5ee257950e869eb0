"""Settings of the generalized linear model."""

import warnings
from dataclasses import dataclass

from rconformal._errors import RtemisUnsupportedError
from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver
from rconformal.rtemis.options import Flag

_RULES = {"ifw": Flag()}


@dataclass(frozen=True, eq=False, repr=False)
class GLMHyperparameters(Hyperparameters):
    """Made by `setup_GLM`."""

    algorithm = "GLM"
    rules = _RULES

    def fit(self, task: Task) -> Fitted:
        from rconformal._learners.linear.glm import FittedGLM

        if task.n_classes > 2:
            raise RtemisUnsupportedError(
                f"GLM takes two classes, and the outcome has {task.n_classes} levels. Remove "
                "unused levels, or use `setup_GLMNET`, `setup_Ranger` or a scikit-learn model."
            )
        fit = FittedGLM.fit(task)
        if fit.saturated or not fit.converged:
            problem = "gives some probabilities of 0 or 1" if fit.converged else "did not converge"
            warnings.warn(
                f"The logistic regression {problem}: the predictors may separate the classes. Use "
                "fewer of them, or `setup_GLMNET`.",
                RuntimeWarning,
                stacklevel=2,
            )
        return fit


def setup_GLM(ifw: bool | TuneOver = False) -> GLMHyperparameters:
    """Choose linear regression, or logistic regression for two classes.

    Mirrors ``rtemis::setup_GLM``.

    Parameters
    ----------
    ifw
        Weigh each case by the inverse frequency of its class.

    Examples
    --------
    >>> setup_GLM().ifw
    False
    """
    return GLMHyperparameters.from_arguments(locals())
