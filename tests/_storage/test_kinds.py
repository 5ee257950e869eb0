"""What a released version wrote must open in every later one. See docs/saving.md."""

import importlib
import pkgutil
from dataclasses import is_dataclass
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import isotonic_regression

import rconformal
from rconformal import load
from rconformal._storage.container import unpack
from rconformal._storage.kinds import CLASSES, KINDS, LEARNERS
from rconformal._storage.schema import field_types
from rconformal.crosscheck.comparison import Tolerance, compare_values
from rconformal.crosscheck.decoding import decode
from rconformal.crosscheck.encoding import encode
from scripts.fixtures.cases import read_cases
from scripts.fixtures.recordings import read_recordings
from tests._storage import kept
from tests._storage.kept import EVENTS, FOLDS, KEPT, LABELS, NUMBERS, SCORES, SHARES
from tests.rtemis.importing import answers as imported

FOREIGN = {"EstimatorHyperparameters", "FittedEstimator", "FittedQuantilePair"}
CASES = {case.name: case for case in read_cases("rtemis/saved")}
QUERIES = np.array([0.0, 0.3, SCORES[2], 0.8, 1.0])


def test_no_field_changes_unnoticed():
    assert kept.describe_format() == (KEPT / "fields.txt").read_text("utf-8").splitlines()


def package_dataclasses():
    for found in pkgutil.walk_packages(rconformal.__path__, "rconformal."):
        for value in vars(importlib.import_module(found.name)).values():
            if isinstance(value, type) and is_dataclass(value) and value.__module__ == found.name:
                yield value


def named_in(annotation):
    if isinstance(annotation, type) and annotation.__module__.startswith("rconformal"):
        yield annotation
    for argument in get_args(annotation):
        yield from named_in(argument)


def test_every_class_that_a_saved_object_can_hold_has_a_kind():
    held = {x for cls in KINDS for each in field_types(cls).values() for x in named_in(each)}
    related = {base for cls in KINDS for base in cls.__mro__ if is_dataclass(base)}
    needed = {
        cls
        for cls in package_dataclasses()
        if (hasattr(cls, "predicts_missing") or (held | related) & set(cls.__mro__))
        # A class with subclasses only holds what they share.
        and not cls.__subclasses__()
        and cls.__name__ not in FOREIGN
    }
    assert needed >= set(LEARNERS.values())
    assert needed - KINDS.keys() == set()
    assert len(KINDS) == len(CLASSES)


def test_the_kept_files_hold_every_kind_and_stay_small():
    kinds = set()
    for path in KEPT.glob("*.rcf"):
        with path.open("rb") as file:
            kinds |= {kind for kind, _ in unpack(file).objects}
    assert kinds == CLASSES.keys()
    assert sum(path.stat().st_size for path in KEPT.iterdir()) <= 250_000


@pytest.mark.parametrize("name", CASES)
def test_a_kept_file_gives_r_s_answer(name):
    answer = load(KEPT / f"{name}.rcf")
    if not name.startswith("region"):
        data = CASES[name].data([CASES[name].steps[-1].line])
        (new,) = (value for key, value in data.items() if key.endswith("_new"))
        answer = answer.predict(decode(new))
    expected = read_recordings("rtemis/saved")[name][-1]["value"]
    findings = list(compare_values(expected, encode(answer), Tolerance()))
    assert findings
    assert [finding for finding in findings if finding.problem] == []


def test_a_kept_region_has_its_index():
    pd.testing.assert_index_equal(load(KEPT / "region-intervals.rcf").index, kept.INDEX, False)


def test_a_kept_import_gives_r_s_answer():
    answers = imported.read_answers(imported.KEPT)["models"]["glmnet-tuned-folds"]
    model = load(KEPT / "model-imported.rcf")
    imported.assert_close(model.predict(decode(answers["new"])), answers["predicted"])


def refits(labels, scores, label, queries=QUERIES):
    """Return the isotonic fit at each query, after it alone has joined with that label."""
    fits = []
    for query in queries:
        _, knot, n = np.unique(np.append(scores, query), return_inverse=True, return_counts=True)
        means = np.bincount(knot, np.append(labels, label)) / n
        fits.append(isotonic_regression(means, weights=n).x[knot[-1]])
    return np.array(fits)


def event_bounds(rows, events=EVENTS, scores=SCORES, queries=QUERIES):
    return [refits(events[rows], scores[rows], label, queries) for label in (0, 1)]


def number_bounds(rows):
    labels, ranked = NUMBERS[rows], np.sort(NUMBERS[rows])
    return [
        refits(labels.clip(None, ranked[-2]), SCORES[rows], ranked[0]),
        refits(labels.clip(ranked[1]), SCORES[rows], ranked[-1]),
    ]


def merged(bounds):
    """Merge the folds' bounds as Vovk, Petej and Fedorova (2015) do for log loss."""
    lower, upper = np.swapaxes(bounds, 0, 1)
    event, other = (np.prod(each, axis=0) ** (1 / len(each)) for each in (upper, 1 - lower))
    return event / (event + other)


ALL, EACH_FOLD = slice(None), [fold == FOLDS for fold in "ab"]
BY_FOLD = pd.DataFrame({"a": QUERIES, "b": QUERIES})


@pytest.mark.parametrize(
    ("name", "new", "columns", "expected"),
    [
        ("binary", QUERIES, ["lower", "upper"], event_bounds(ALL)),
        ("cross-binary", BY_FOLD, ["probability"], [merged(list(map(event_bounds, EACH_FOLD)))]),
        ("regression", QUERIES, ["lower", "upper"], number_bounds(ALL)),
        (
            "cross-regression",
            BY_FOLD,
            ["lower", "upper"],
            np.mean(list(map(number_bounds, EACH_FOLD)), axis=0),
        ),
    ],
)
def test_a_kept_calibrator_equals_refits(name, new, columns, expected):
    result = load(KEPT / f"calibrator-{name}.rcf").predict(new)
    np.testing.assert_allclose(result[columns].T, expected, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize(
    ("name", "folds"), [("multiclass", [ALL]), ("cross-multiclass", EACH_FOLD)]
)
def test_a_kept_calibrator_of_classes_equals_refits(name, folds):
    shares = np.array(
        [
            merged([event_bounds(rows, x == LABELS, own.to_numpy(), own) for rows in folds])
            for x, own in SHARES.items()
        ]
    )
    new = SHARES if len(folds) == 1 else {"a": SHARES, "b": SHARES}
    result = load(KEPT / f"calibrator-{name}.rcf").predict(new)
    np.testing.assert_allclose(result.T, shares / shares.sum(axis=0), rtol=1e-12)
