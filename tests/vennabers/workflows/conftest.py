import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def data():
    """Two predictors, and an outcome of each kind. No level order is the sorted one."""
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 180))
    number = a + b / 2 + rng.normal(size=180)
    return pd.DataFrame(
        {
            "a": a,
            "b": b,
            "number": number,
            "two": pd.Categorical(np.where(number > 0, "yes", "no"), ["yes", "no"]),
            "three": pd.qcut(number, 3, ["low", "mid", "high"]),
        }
    )


@pytest.fixture
def X(data):
    return data[["a", "b"]].copy()
