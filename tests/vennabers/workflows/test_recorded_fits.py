"""The whole fits that R recorded: see fixtures/workflows/README.md."""

import io
import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from rconformal import r
from rconformal.vennabers import (
    calibrate_workflow,
    calibrated_workflow,
    fit,
    predict,
    set_seed,
    venn_abers_details,
)

FOLDER = Path(__file__).parents[3] / "fixtures" / "workflows"
DATA = pd.read_csv(FOLDER / "pima.csv.gz")
SCENARIOS = pd.read_csv(FOLDER / "scenarios.csv", index_col="scenario", keep_default_na=False)
SPLITS = pd.read_csv(FOLDER / "splits.csv.gz", keep_default_na=False)
PREDICTIONS = pd.read_csv(FOLDER / "predictions.csv.gz", float_precision="round_trip")
PRINTED = dict(
    re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", (FOLDER / "printed.txt").read_text(), re.M | re.S)
)
CLOSE = {"rtol": 1e-12, "atol": 1e-14}

each_scenario = pytest.mark.parametrize("name", SCENARIOS.index)


@cache
def fitted(name):
    outcome, levels, seed, arguments = SCENARIOS.loc[name]
    left_out = {"band": "age", "bmi": "bmi"}.get(outcome)
    predictors = [x for x in ("npreg", "glu", "bp", "skin", "bmi", "ped", "age") if x != left_out]
    data = DATA[[*predictors, outcome]]
    model = LinearRegression()
    if levels:
        data = data.assign(**{outcome: pd.Categorical(data[outcome], levels.split())})
        model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    train, test = data[DATA["set"] == "train"], data[DATA["set"] == "test"]
    if name == "frozen":
        model.fit(train[predictors][:130], train[outcome][:130])
        return calibrate_workflow(model, train[130:], outcome), test
    if seed:
        set_seed(int(seed))
    return fit(calibrated_workflow(model, outcome, **json.loads(arguments)), train), test


def sections(name):
    printout, *rest = re.split(r"^# (\w+)\n", PRINTED[name], flags=re.M)
    return printout, dict(zip(rest[::2], rest[1::2], strict=True))


def splits_of(workflow, test):
    """Return the rows by (pair, fold, inner fold, role)."""
    pairs = getattr(workflow, "pair_models_", None)
    plans = {pair: part.folds for pair, part in pairs.items()} if pairs else {"": workflow.folds_}
    found = {
        (pair, fold, "", role): rows
        for pair, plan in plans.items()
        for fold, split in plan.items()
        for role, rows in vars(split).items()
        if rows is not None and len(rows)
    }
    for key, record in venn_abers_details(workflow, test[:1]).get("postprocessing", {}).items():
        pair, _, fold = key.rpartition("/")
        for inner, entry in record.get("inner_folds", {"Holdout1": record}).items():
            found |= {(pair, fold, inner, role): entry[role] for role in "BP"}
    return {key: (rows + 1).tolist() for key, rows in found.items()}


def test_every_recorded_fit_is_replayed():
    assert len(SCENARIOS) == 19
    recorded = {column.partition(":")[0] for column in PREDICTIONS.columns[1:]}
    assert set(SCENARIOS.index) == set(PRINTED) == set(SPLITS["scenario"]) == recorded


@each_scenario
def test_splits_are_r_s(name):
    expected = {
        (row.pair, row.fold, row.inner, row.role): [int(number) for number in row.rows.split()]
        for row in SPLITS[SPLITS["scenario"] == name].itertuples()
    }
    if name == "frozen":
        # R lists training-set rows; the fit is given only the 70 after the first 130.
        key = ("", "Inductive1", "", "assessment")
        expected = {key: [number - 130 for number in expected[key]]}
    assert splits_of(*fitted(name)) == expected


@each_scenario
def test_predictions_are_r_s(name):
    workflow, test = fitted(name)
    expected = PREDICTIONS.filter(regex=f"^{name}:").rename(columns=lambda x: x.partition(":")[2])
    levels = SCENARIOS.loc[name, "levels"].split()
    found = predict(workflow, test, type="prob" if levels else "numeric")
    assert found.columns.tolist() == ([f".pred_{level}" for level in levels] or [".pred"])
    np.testing.assert_allclose(found[expected.columns], expected, **CLOSE)
    if levels:
        by_label = found[[f".pred_{label}" for label in workflow.classes_]]
        np.testing.assert_array_equal(workflow.predict_proba(test), by_label)
    else:
        np.testing.assert_array_equal(workflow.predict(test), found[".pred"])


@each_scenario
def test_details_are_r_s(name):
    workflow, test = fitted(name)
    found = venn_abers_details(workflow, test[:2])
    tables = sections(name)[1]
    assert [key for key in found if key != "postprocessing"] == ["prediction", *tables]
    for key, text in tables.items():
        joined = found[key].map(lambda x: "|".join(map(str, x)) if isinstance(x, list) else x)
        pd.testing.assert_frame_equal(
            joined, pd.read_csv(io.StringIO(text)), check_dtype=False, **CLOSE
        )


@each_scenario
def test_printout_is_r_s(name, capsys):
    r.print(fitted(name)[0])
    print(fitted(name)[0])
    assert capsys.readouterr().out == sections(name)[0] * 2
