"""R's printout of a fitted workflow. R's ``cat`` leaves the spaces at the ends of the lines."""

from collections.abc import Iterator

from rconformal.r.numbers import format_number
from rconformal.vennabers.workflows.fitted import Component, FittedWorkflow


def workflow_printout(fit: FittedWorkflow) -> str:
    """Return the text, without its last newline."""
    summary = _frozen_summary(fit) if fit.settings.frozen else _trained_summary(fit)
    sources = (
        f"  {_prefix(part)}{fold} -> {_prefix(part)}{source} "
        for part in fit.components
        for fold, source in part.sources.items()
    )
    return "\n".join([f"Venn-Abers {fit.settings.method} calibrated predictor", *summary, *sources])


def _frozen_summary(fit: FittedWorkflow) -> Iterator[str]:
    yield "Frozen workflow adopted unchanged"
    yield "Base fits: 0 "
    yield "Models per nonempty prediction: 1 "
    yield f"Calibration rows: {_count_rows(fit)} (new data; only the calibrator learned) "


def _trained_summary(fit: FittedWorkflow) -> Iterator[str]:
    settings, parts = fit.settings, fit.components
    if settings.multiclass:
        yield f"Model training: {settings.model_training} "
    remark = "(full-model transfer)" if settings.prediction_model == "full" else ""
    yield f"Prediction model: {settings.prediction_model} {remark} "
    trained = sum(part.count_models({*part.folds, *part.models}) for part in parts)
    kept = sum(part.count_models({*part.models}) for part in parts)
    yield f"Base fits: {trained} "
    yield f"Models per nonempty prediction: {kept} "
    # R adds these counts as doubles, so 100000 rows print as 1e+05.
    n_rows = format_number(float(_count_rows(fit)))
    yield f"Stored calibration rows: {n_rows} (held-out truth and model predictions)"
    for part in parts:
        for split in part.folds.values():
            if split.unassigned is not None:
                yield (
                    f"{_prefix(part)}Inductive rows: training {len(split.analysis)} | calibration "
                    f"{len(split.assessment)} | unassigned {len(split.unassigned)} "
                )


def _count_rows(fit: FittedWorkflow) -> int:
    return sum(len(split.assessment) for part in fit.components for split in part.folds.values())


def _prefix(part: Component) -> str:
    return "" if part.pair_id is None else f"{part.pair_id} "
