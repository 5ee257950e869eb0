"""Conformal regions and Venn-Abers probabilities, on a data set that scikit-learn bundles."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes

from rconformal import r
from rconformal.rtemis import (
    conformal,
    conformal_metrics,
    features,
    outcome,
    predict,
    resample,
    set_seed,
    setup_CVPlus,
    setup_GLM,
    setup_KFold,
    setup_StratSub,
    train,
)
from rconformal.vennabers import cross_venn_abers, log_loss

# The last column is the outcome: a number makes a regression, a factor a classifier.
diabetes = load_diabetes(as_frame=True, scaled=False).frame[["bmi", "bp", "s3", "s5", "target"]]
severe = diabetes.assign(target=r.factor(np.where(diabetes["target"] > 250, "severe", "mild")))

# Class weights (`ifw`) help a classifier to find the rare class, and distort its probabilities.
tasks = {
    "Progression of diabetes after one year": (diabetes, setup_GLM()),
    "Mild or severe progression": (severe, setup_GLM(ifw=True)),
}
for title, (dat, learner) in tasks.items():
    set_seed(1)
    seen, new = resample(dat, setup_StratSub(1), verbosity=0).split(dat)
    model = train(
        seen, hyperparameters=learner, outer_resampling_config=setup_KFold(5), verbosity=0
    )
    region = conformal(model, features(new), config=setup_CVPlus(alpha=0.1), verbosity=0)
    print(f"# {title}")
    print(region)
    r.print(conformal_metrics(region, outcome(new)))
    print(region.to_frame().head(3), end="\n\n")

# Each fold's held-out rows calibrate that fold's model; the folds' answers are then merged.
held_out = pd.concat(
    pd.DataFrame(
        {
            "severe": model.y_test[fold] == "severe",
            "probability": model.predicted_prob_test[fold]["severe"],
            "fold": fold,
        }
    )
    for fold in model.models
)
calibrator = cross_venn_abers(held_out["severe"], held_out["probability"], held_out["fold"])
by_fold = predict(model, features(new), type="all")
before = pd.DataFrame({fold: each["severe"] for fold, each in by_fold.items()})
after = predict(calibrator, before)["probability"]

truth = outcome(new) == "severe"
print("# The probability of severe progression, calibrated")
print(calibrator)
print(f"Log loss before: {log_loss(truth, before.mean(axis=1)):.4f}")
print(f"Log loss after:  {log_loss(truth, after):.4f}")
