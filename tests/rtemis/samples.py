"""Seeded data and models that the tests of the rtemis half share."""

import numpy as np
import pandas as pd

from rconformal.rtemis import setup_GLM, setup_SerialExecution, train


def numbers(n, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, 3)), columns=["a", "b", "c"])
    return frame.assign(y=frame["a"] - frame["b"] + rng.normal(size=n) * (1 + frame["c"].abs()))


def labels(n, seed=0, classes=("no", "yes")):
    frame = numbers(n, seed)
    edges = np.linspace(-2, 2, len(classes) + 1)[1:-1]
    return frame.assign(y=pd.Categorical.from_codes(np.digitize(frame["y"], edges), classes))


def fitted(dat, learner=None, **arguments):
    arguments.setdefault("execution_config", setup_SerialExecution(seed=1))
    learner = setup_GLM() if learner is None else learner
    return train(dat, hyperparameters=learner, verbosity=0, **arguments)


def answers(region):
    """Return all that a region says of its rows, as one array."""
    if region.type == "Set":
        return np.hstack([region.mask, region.probabilities])
    return np.column_stack([region.predicted, region.lower, region.upper])
