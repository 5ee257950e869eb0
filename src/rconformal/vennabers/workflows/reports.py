"""A fitted workflow's answers, laid out as R's frames and lists."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from rconformal.vennabers.options import Loss, choice
from rconformal.vennabers.tables import frame, stacked
from rconformal.vennabers.workflows.fitted import Component, FittedWorkflow, MapRecord
from rconformal.vennabers.workflows.samples import count_rows
from rconformal.vennabers.workflows.settings import Settings
from rconformal.vennabers.workflows.tasks import problem_labels


def read_type(fit: FittedWorkflow, type: object) -> str:
    """Return the type of prediction that was asked for, or the default for this fit."""
    types = ("numeric",) if fit.levels is None else ("class", "prob")
    if type is None:
        return types[-1] if fit.settings.frozen else types[0]
    return choice("type", type, types)


def prediction_frame(fit: FittedWorkflow, values: FloatArray, type: str, X: Any) -> pd.DataFrame:
    """Lay out the result of `FittedWorkflow.predict` as parsnip does, on the index of ``X``."""
    if fit.levels is None:
        table = frame(values[:1].copy(), (".pred",))
    elif "class" in fit.levels.texts:
        raise ValueError(
            "The class ‘class’ would share the column `.pred_class` with the predicted class. "
            "Rename it, encode the data with `venn_abers_schema`, or call `predict_proba`."
        )
    elif type == "class":
        table = pd.DataFrame({".pred_class": fit.levels.factor(fit.decide(values))})
    else:
        table = frame(values, tuple(f".pred_{text}" for text in fit.levels.texts))
    if isinstance(X, pd.DataFrame | pd.Series):
        table.index = X.index.view()
    return table if fit.settings.schema is None else fit.settings.schema.tag(table)


def details(fit: FittedWorkflow, X: Any, loss: Loss) -> dict[str, Any]:
    """Return the prediction, with the bounds of every calibrator behind it."""
    settings, n_rows = fit.settings, count_rows(X)
    scores = [part.scores(X) for part in fit.components]
    values = fit.combine(iter(scores), n_rows, loss)
    blocks, origins = [], []
    for part, own in zip(fit.components, scores, strict=True):
        for fold, labels, block in part.task.bounds(part.calibrator, own, loss):
            if part.pair_id is None:
                blocks.append(({"fold": fold, **labels}, block))
            else:
                pair = problem_labels(part.class_levels)
                blocks.append(({"pair_id": part.pair_id, "fold": fold, **pair}, block))
            origins.append(_origin(part, fold, settings))
    table = stacked(blocks, fit.components[0].task.columns, numbered=True)
    result: dict[str, Any] = {
        "prediction": prediction_frame(fit, values, "prob", X),
        "details": _extended(table, origins, n_rows),
    }
    if settings.regression and settings.cross:
        table = stacked([({}, values[1:])], ("lower", "upper"), numbered=True)
        sources = list(fit.components[0].models)
        origin = {"prediction_model": settings.prediction_model, "model_source": sources}
        result["aggregate"] = _extended(table, [origin], n_rows)
    if settings.postprocessing is not None:
        ensemble = settings.postprocessing.strategy == "ensemble"
        result["postprocessing"] = {
            _qualified(part, name): _record_entry(record, ensemble=ensemble)
            for part in fit.components
            for name, record in part.records.items()
        }
    return result


def tuning_report(fit: FittedWorkflow) -> dict[str, Any]:
    """Return the fitted searches, and the rows that chose the calibration options."""
    if fit.settings.tuning is None:
        raise ValueError("`object` was fitted without `tuning`, so it has no searches to show.")
    by_pair = {part.pair_id: dict(part.searches) for part in fit.components if part.searches}
    selection = fit.selection
    return {
        "models": by_pair.get(None, by_pair),
        "calibration": selection and selection.search,
        "selection_rows": selection and selection.selection_rows.copy(),
        "final_rows": selection and selection.final_rows.copy(),
    }


def _origin(part: Component, fold: str, settings: Settings) -> dict[str, object]:
    """Return the last columns of the details, which say what scored for this fold."""
    if settings.frozen:
        return {}
    source = part.sources[fold]
    origin: dict[str, object] = {}
    if settings.multiclass:
        origin["model_training"] = settings.model_training
    origin["prediction_model"] = settings.prediction_model
    matched = settings.prediction_model == "matched"
    origin["model_source"] = (part.pair_id or source) if matched else _qualified(part, source)
    if (options := settings.postprocessing) is not None:
        plan = part.records[source].plan
        inner: dict[str, list[Any]] = {
            "inner_fold": list(plan),
            "B_size": [len(split.analysis) for split in plan.values()],
            "P_size": [len(split.assessment) for split in plan.values()],
        }
        origin |= {"postprocessing_method": options.method, "postprocessing_input": options.input}
        ensemble = options.strategy == "ensemble"
        origin |= {name: values if ensemble else values[0] for name, values in inner.items()}
    return origin


def _extended(
    table: pd.DataFrame, origins: Sequence[Mapping[str, object]], n_rows: int
) -> pd.DataFrame:
    """Add columns that are constant within each block of ``n_rows`` rows."""
    for name in origins[0]:
        table[name] = pd.Series([origin[name] for origin in origins]).array.repeat(n_rows)
    return table


def _qualified(part: Component, name: str) -> str:
    return name if part.pair_id is None else f"{part.pair_id}/{name}"


def _record_entry(record: MapRecord, *, ensemble: bool) -> dict[str, Any]:
    outer = {"Q": record.training.copy(), "C": record.calibration.copy()}
    inner = {}
    for name, split in record.plan.items():
        coefficients = record.coefficients[name]
        inner[name] = {
            "Q": outer["Q"],
            "B": split.analysis.copy(),
            "P": split.assessment.copy(),
            "C": outer["C"],
            "coefficients": None if coefficients is None else np.array(coefficients),
        }
    return outer | {"inner_folds": inner} if ensemble else next(iter(inner.values()))
