"""Single and resampled models, calibrated or not."""

from dataclasses import replace
from typing import Any

from rconformal._errors import RtemisUnsupportedError, listed
from rconformal._learners.isotonic import FittedIsotonic
from rconformal._learners.table import Column
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.data.matching import label_codes
from rconformal.rtemis.importing.anchoring import anchored
from rconformal.rtemis.importing.configs import (
    read_fingerprint,
    read_preprocessor_config,
    read_recorded_execution,
)
from rconformal.rtemis.importing.fits import RecoveredFit, read_fit, refuse_unported, shared_inputs
from rconformal.rtemis.importing.hyperparameters import read_recorded
from rconformal.rtemis.importing.properties import class_name, not_ported
from rconformal.rtemis.importing.resampling import read_resampler
from rconformal.rtemis.importing.tuning import read_grid_search, read_tuner
from rconformal.rtemis.importing.vectors import column_of, read_probabilities, read_vector
from rconformal.rtemis.models.calibrated import (
    CalibratedClassification,
    CalibratedClassificationRes,
)
from rconformal.rtemis.models.resampled import ClassificationRes, RegressionRes, SupervisedRes
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import SAMPLES, Classification, Regression, Supervised


def read_single(node: Node) -> Supervised:
    """Read a regression or a classifier, which may be calibrated."""
    model = _plain_single(node)
    if class_name(node) != "CalibratedClassification":
        return model
    calibrator = _plain_single(node["calibration_model"])
    _require_calibrator(model, calibrator, node)
    if isinstance(steps := calibrator.fit.learner, FittedIsotonic):
        model = replace(model, fit=anchored(model.fit, steps.ends))
    return CalibratedClassification(
        **vars(model), calibration_model=calibrator, calibration_rows=None
    )


def read_resampled(node: Node) -> SupervisedRes:
    """Read a model for each fold, which may be calibrated."""
    model = _plain_resampled(node)
    if class_name(node) != "CalibratedClassificationRes":
        return model
    saved = node["calibration_models"].items()
    calibrators = {name: _plain_resampled(each) for name, each in saved.items()}
    for calibrator in calibrators.values():
        _require_calibrator(model, calibrator, node)
    if list(calibrators) != list(model.models):
        raise node["calibration_models"].unexpected("a model for each fold")
    return CalibratedClassificationRes(**vars(model), calibration_models=calibrators)


def _plain_single(node: Node) -> Supervised:
    class_name(node, "Supervised")
    refuse_unported(node)
    fingerprint = read_fingerprint(node["data_fingerprint"])
    outcome = _outcome(node, fingerprint)
    found = _fit(node, fingerprint, outcome)
    return _single(node, found, shared_inputs([found]), outcome)


def _plain_resampled(node: Node) -> SupervisedRes:
    class_name(node, "SupervisedRes")
    refuse_unported(node)
    fingerprint, folds = read_fingerprint(node["data_fingerprint"]), node["models"].items()
    if not folds or fingerprint is None:
        raise node.unexpected("a model with folds, and with the fingerprint of its data")
    outcome = _outcome(next(iter(folds.values())), fingerprint)
    fits = {name: _fit(fold, fingerprint, outcome) for name, fold in folds.items()}
    inputs = shared_inputs(list(fits.values()))
    models = {name: _single(fold, fits[name], inputs, outcome) for name, fold in folds.items()}
    resampler = read_resampler(node["outer_resampler"], fingerprint.n_rows)
    for name, model in models.items():
        sizes = [len(model.samples.get(each, ())) for each in ("training", "test")]
        if (
            name not in resampler.names
            or resampler.n_rows > sum(sizes)
            or sizes != [len(resampler.training_rows(name)), len(resampler.held_out_rows(name))]
        ):
            raise node["models"].unexpected("models of the resampler's rows")
    steps, search = node["preprocessor_config"], node["tuner_config"]
    return (ClassificationRes if outcome.levels else RegressionRes)(
        **_model_fields(node, inputs, outcome),
        models=models,
        outer_resampler=resampler,
        hyperparameters=read_recorded(node["hyperparameters"]),
        preprocessor_config=read_preprocessor_config(steps) if steps else None,
        tuner_config=read_grid_search(search) if search else None,
    )


def _outcome(node: Node, fingerprint: DataFingerprint | None) -> Column:
    """Describe the outcome. A fold that was saved on its own has no fingerprint to name it."""
    names = fingerprint.column_names if fingerprint else ()
    column = column_of(names[-1] if names else "y", node["y_training"])
    if node["type"].text() != ("Classification" if len(column.levels) > 1 else "Regression"):
        raise node["y_training"].unexpected("the outcome of a model of its type")
    if len(column.levels) == 2 and node["binclasspos"].integer() != 2:
        raise not_ported("the first level as the positive class (`binclasspos`)")
    return column


def _fit(node: Node, fingerprint: DataFingerprint | None, outcome: Column) -> RecoveredFit:
    names = fingerprint.column_names[:-1] if fingerprint else None
    return read_fit(node, names, outcome.levels, len(node["y_training"].doubles()))


def _single(node: Node, found: RecoveredFit, inputs: Inputs, outcome: Column) -> Supervised:
    samples: dict[str, Sample] = {
        name: _sample(node, name, outcome) for name in SAMPLES if node[f"y_{name}"]
    }
    if "training" not in samples:
        raise node["y_training"].unexpected("the training outcomes")
    if found.training is not None:
        rows = Dataset.of(found.training)
        if len(rows) != len(samples["training"]):
            raise node["model"].unexpected("a model of the training rows")
        samples["training"] = replace(samples["training"], row_hashes=rows.row_hashes())
    test = samples.get("test")
    return (Classification if outcome.levels else Regression)(
        **_model_fields(node, inputs, outcome),
        fit=anchored(found.fit, test.predicted) if test and outcome.levels else found.fit,
        samples=samples,
        tuner=read_tuner(node["tuner"]) if node["tuner"] else None,
    )


def _model_fields(node: Node, inputs: Inputs, outcome: Column) -> dict[str, Any]:
    execution, question = node["execution_config"], node["question"]
    return {
        "inputs": inputs,
        "outcome_column": outcome,
        "execution_config": read_recorded_execution(execution) if execution else None,
        "question": question.text() if question else None,
        "data_fingerprint": read_fingerprint(node["data_fingerprint"]),
    }


def _sample(node: Node, name: str, outcome: Column) -> Sample:
    stored, classes = node[f"y_{name}"], outcome.levels
    column, values = read_vector(outcome.name, stored)
    codes, unknown = label_codes(column, values, classes) if classes else (values, [])
    if unknown or column.is_number != outcome.is_number or not len(values):
        raise stored.unexpected("outcomes like those in training")
    if not classes:
        return Sample(values, node[f"predicted_{name}"].doubles())
    shown = classes[1:] if len(classes) == 2 else classes
    probabilities = read_probabilities(node[f"predicted_prob_{name}"], shown)
    return Sample(codes, probabilities[:, 0] if len(classes) == 2 else probabilities)


def _require_calibrator(
    model: Supervised | SupervisedRes, calibrator: Supervised | SupervisedRes, node: Node
) -> None:
    if len(model.classes) != 2 or [c.is_number for c in calibrator.inputs.columns] != [True]:
        raise node.unexpected("a binary classifier with a calibrator of its probabilities")
    if calibrator.classes != model.classes:
        raise RtemisUnsupportedError(
            f"Its calibrator was fitted on the levels {listed(calibrator.classes)}, but its "
            f"classes are {listed(model.classes)}, so R's probabilities are of another class. "
            "Calibrate again, with `true_labels` in the model's level order."
        )
