"""Move a model from R to a Python service, and prove that its prediction sets have not changed.

Only the first step needs R, with rtemis and ranger.
"""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd

import rconformal
from rconformal.crosscheck import compare
from rconformal.rtemis import conformal, conformalize, read_rds

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)

    # 1. In R: train a forest, make prediction sets, and save both.
    script = Path(__file__).resolve().with_suffix(".R")
    subprocess.run(["Rscript", script], cwd=folder, check=True)

    # 2. Open R's files. The sets hold their config, with the seed of their random draws.
    model, sets_from_r = read_rds(folder / "model.rds"), read_rds(folder / "sets.rds")
    calibration = pd.read_csv(folder / "calibration.csv", dtype={"Species": "category"})
    new = pd.read_csv(folder / "new.csv")

    # 3. Make the same sets here, and compare every field with R's.
    sets = conformal(model, new, calibration, sets_from_r.config, verbosity=0)
    report = compare(sets_from_r, sets)
    print(sets, report, sep="\n")
    assert report.ok

    # 4. Calibrate once, and save. The service needs this file alone.
    predictor = conformalize(model, calibration, sets_from_r.config, verbosity=0)
    rconformal.save(predictor, folder / "predictor.rcf")

    # 5. In the service: load at start-up, and answer one row at a time.
    service = rconformal.load(folder / "predictor.rcf")

served = [service.predict(new.iloc[[row]]).sets[0] for row in range(len(new))]
assert served == sets_from_r.sets
print(f"Served one by one, all {len(served)} sets are those that R gave the whole batch.")
