"""Cut a sample as the options ask: by the user's plan if there is one, else by R's draws."""

from typing import Any

from rconformal.r.stream import Stream
from rconformal.vennabers.workflows.draws import draw_folds, draw_holdout, draw_sized
from rconformal.vennabers.workflows.failures import located
from rconformal.vennabers.workflows.plans import (
    INDUCTIVE_ID,
    Plan,
    Split,
    check_folds,
    is_splitter,
    only_split,
    read_plan,
)
from rconformal.vennabers.workflows.samples import Sample
from rconformal.vennabers.workflows.seeding import lent, seeded_splitter
from rconformal.vennabers.workflows.settings import Settings
from rconformal.vennabers.workflows.stage_options import Postprocessing, Tuning

HOLDOUT_ID = "Holdout1"


def calibration_plan(sample: Sample, splits: Any, settings: Settings, stream: Stream) -> Plan:
    """Choose the rows that train and the rows that calibrate, for each fold."""
    n_rows = len(sample)
    if splits is not None:
        plan = _users_plan("splits", splits, sample, settings.seed, stream)
        if settings.cross:
            return check_folds("splits", plan, n_rows)
        return {INDUCTIVE_ID: only_split("splits", plan)}
    strata = sample.strata() if settings.strata is None else None
    if settings.cross:
        return draw_folds(n_rows, strata, settings.v, stream)
    if settings.sized:
        return {INDUCTIVE_ID: draw_sized(n_rows, strata, settings.sizes, stream)}
    return {INDUCTIVE_ID: draw_holdout(n_rows, strata, settings.calibration_prop, stream)}


def postprocessing_plan(
    sample: Sample, options: Postprocessing, seed: int | None, stream: Stream
) -> Plan:
    """Cut a fold's training rows into B, which trains the model, and P, which trains the map."""
    n_rows, name = len(sample), "postprocessing['splits']"
    # These draws are stratified even under `strata=False`.
    if options.prop is not None:
        plan = {HOLDOUT_ID: draw_holdout(n_rows, sample.strata(), options.prop, stream)}
    elif options.v is not None:
        plan = draw_folds(n_rows, sample.strata(), options.v, stream)
    elif options.strategy == "holdout":
        given = _users_plan(name, options.splits, sample, seed, stream)
        plan = {HOLDOUT_ID: only_split(name, given)}
    else:
        plan = check_folds(name, _users_plan(name, options.splits, sample, seed, stream), n_rows)
    for inner_fold, split in plan.items():
        with located(inner_fold):
            _check_parts(sample.take(split.analysis), sample.take(split.assessment), options.method)
    return plan


def selection_split(sample: Sample, tuning: Tuning, settings: Settings, stream: Stream) -> Split:
    """Set aside the rows S that choose the calibration options, as the held-out part."""
    if tuning.selection_prop is not None:
        strata = sample.strata() if settings.strata is None else None
        return draw_holdout(len(sample), strata, tuning.selection_prop, stream)
    name = "tuning['selection_split']"
    return only_split(
        name, _users_plan(name, tuning.selection_split, sample, settings.seed, stream)
    )


def _users_plan(name: str, splits: Any, sample: Sample, seed: int | None, stream: Stream) -> Plan:
    if callable(splits) and not is_splitter(splits):
        with lent(stream):
            splits = splits(sample.frame())
    if is_splitter(splits):
        splits = seeded_splitter(splits, seed).split(*sample.for_model())
    return read_plan(name, splits, len(sample))


def _check_parts(base: Sample, post: Sample, method: str) -> None:
    base.require_classes("B rows")
    post.require_classes("P rows")
    n_coefficients = 2 if post.levels is None else len(post.levels)
    fewest = n_coefficients + 1 if method.startswith("tailor_") else 2
    if len(post) < fewest:
        raise ValueError(f"{method!r} needs {fewest} or more P rows; got {len(post)}.")
