"""Ordinary use, which strict mypy must accept with these types. It is checked, and never run."""

from typing import assert_type

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal import load
from rconformal.rtemis import (
    Classification,
    ConformalPredictor,
    PredictionSet,
    Regression,
    Resampler,
    conformal,
    conformal_metrics,
    conformalize,
    read_rds,
    setup_KFold,
    train,
)


def use(dat: pd.DataFrame, new: pd.DataFrame) -> None:
    single = train(dat, dat_test=dat)
    assert_type(single.xnames, list[str])
    print(single.predicted_prob_test, single.predict(new))

    folds = train(dat, outer_resampling_config=setup_KFold(5))
    assert_type(folds.outer_resampler, Resampler)
    print(folds.predict(new, type="all"))

    region = conformal(single, new)
    assert_type(region.lower, NDArray[np.float64])
    assert_type(conformalize(folds).predict(new).sets, list[list[str]])
    print(conformal_metrics(region, [1.0]))

    classifier: Classification = train(dat)
    sets: PredictionSet = conformal(classifier, new)
    imported: Regression = read_rds("model.rds")
    loaded: ConformalPredictor = load("predictor.rcf")
    print(sets, imported, loaded)
