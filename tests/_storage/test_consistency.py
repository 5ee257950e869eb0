"""Files with a good checksum whose parts disagree."""

import json
import warnings
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rconformal import load, save
from rconformal._errors import RtemisError
from rconformal._storage.kinds import CLASSES
from tests._storage.specimens import MAKERS, answer, editable, specimen, write


def fields_of(contents, kind):
    return next(fields for each, fields in contents.objects if each == kind)


@pytest.mark.parametrize(
    ("name", "kind", "field", "change", "message"),
    [
        ("aps", "learner.ranger", "children", lambda old: old + 10**6, "trees are damaged"),
        ("aps", "learner.ranger", "children", lambda old: old * 0, "trees are damaged"),
        ("aps", "learner.ranger", "n_features", lambda old: old + 1, "learner and the model"),
        ("aps", "learner.ranger", "leaf_values", lambda old: old[:, [0] * 9], "learner and the"),
        ("aps", "stream", "state", lambda old: old[:100], "No generator"),
        ("aps", "stream", "state", lambda old: old.astype(np.uint8), "`state` cannot be"),
        ("aps", "predictor.split_set", "draws", lambda old: None, "model and the score"),
        (
            "aps",
            "settings.ranger",
            "values",
            lambda old: {"dict": old["dict"] | {"mtry": -1}},
            "mtry",
        ),
        ("cart", "learner.cart", "column", lambda old: old + 3, "trees are damaged"),
        ("cross-conformal", "learner.cart", "predictions", lambda old: old[:, [0] * 4], "learner"),
        ("cv-plus", "predictor.cv_plus", "scores", lambda old: old * np.nan, "The scores"),
        ("cv-plus", "predictor.cv_plus", "scores", lambda old: old[1:], "The scores"),
        ("cv-plus", "config.cv_plus", "alpha", lambda old: 2.0, "`alpha` must lie"),
        ("cv-plus", "resampler", "rows", lambda old: old + 1, "The resamples"),
        ("glm", "learner.glm", "beta", lambda old: old[1:], "The coefficients"),
        ("glm", "design", "kept", lambda old: [None, None, [0, 1, 3]], "levels and contrasts"),
        ("glmnet-multinomial", "learner.glmnet", "family", lambda old: "gaussian", "intercepts"),
        ("glmnet-tuned", "tuner", "best", lambda old: 2, "The grid"),
        ("lac", "sample", "outcome", lambda old: old + 1, "samples and the classes"),
        ("preprocessed", "treatment", "source", lambda old: 3, "The preprocessor"),
        ("sets", "region.set", "levels", lambda old: old[:1], "The sets"),
        ("sets", "index.levels", "codes", lambda old: old + 256, "no label"),
        ("venn-abers", "calibrator.binary", "knots", lambda old: old[::-1], "The knots"),
        ("venn-abers", "calibrator.binary", "lower", lambda old: old[1:], "K knots"),
        ("multiclass", "calibrator.multiclass", "levels", lambda old: old[1:], "The classes"),
    ],
)
def test_parts_that_disagree_are_refused(name, kind, field, change, message, tmp_path):
    contents = editable(specimen(name))
    fields = fields_of(contents, kind)
    if isinstance(old := fields[field], dict) and "array" in old:
        contents.arrays[old["array"]] = change(contents.arrays[old["array"]])
    else:
        fields[field] = change(old)
    with pytest.raises(ValueError, match=f"is damaged.*{message}"):
        load(write(contents, tmp_path / "x"))


def test_a_chain_of_objects_counts_as_nesting(tmp_path):
    model = specimen("calibrated")
    inner = model.calibration_model
    link = replace(model, inputs=inner.inputs, fit=inner.fit)
    for _ in range(40):
        model = replace(link, calibration_model=inner)
        inner = model
    with pytest.raises(ValueError, match="nested more than 32 deep"):
        save(model, tmp_path / "x")


ODD_VALUES = [
    *(None, True, -1, 0, 1, 2, 3, 10**6, 2**63, 0.5, -1e308, "", "APS", "ovo", "factor", [], [[]]),
    *({"dict": {}}, {"float": "nan"}, {"float": "x"}, {"text": 0}, {"NaT": ""}, {"decimal": "x"}),
]
ARRAY_CHANGES = [
    *(lambda a: a[1:], lambda a: a[:0], lambda a: a[::-1], lambda a: a.T, lambda a: a * 0),
    *(np.ravel, lambda a: np.column_stack([a, a]), lambda a: np.concatenate([a, a])),
    lambda a: (a > 0).astype(np.int32),
]


def places(node):
    """Yield each list or dict within a record, with each of its keys."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def damage(contents, random):
    objects, arrays = contents
    at = random.randrange(len(arrays))
    node, key = random.choice(list(places(random.choice(objects))) or [(objects, 0)])
    match random.randrange(7):
        case 0:
            arrays[at] = random.choice(ARRAY_CHANGES)(arrays[at]).copy()
        case 1 if arrays[at].size:
            odd = np.array(random.choice([-1, 0, 1, 3, 48, 2**31 - 1, -(2**31), np.nan, np.inf]))
            arrays[at].flat[random.randrange(arrays[at].size)] = odd.astype(arrays[at].dtype)
        case 2:
            node[key] = random.choice([{"array": at}, {"object": random.randrange(len(objects))}])
        case 3:
            del node[key]
        case 4 if type(node[key]) is int:
            node[key] += random.choice([-1, 1])
        case 5:
            record = random.choice(objects)
            family = str(record[:1])[2:6]
            record[:1] = [random.choice([k for k in CLASSES if k.startswith(family)] or ["fit"])]
        case _:
            node[key] = json.loads(json.dumps(random.choice(ODD_VALUES)))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "x"


@settings(max_examples=600)
@given(name=st.sampled_from(list(MAKERS)), seed=st.integers(0, 2**32))
def test_an_edited_file_is_refused_or_usable(name, seed, path):
    contents = editable(specimen(name))
    with warnings.catch_warnings(action="ignore"):
        damage(contents, Random(seed))
        try:
            loaded = load(write(contents, path))
        except ValueError as error:
            loaded, message = None, str(error)
        if loaded is None:
            assert "is damaged; restore it" in message
            return
        # An edit may give another sound model, which then refuses these rows in the usual way.
        with suppress(RtemisError, ValueError):
            assert len(answer(loaded)) == len(answer(specimen(name)))
