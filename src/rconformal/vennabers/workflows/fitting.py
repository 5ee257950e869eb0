"""The one fit loop: plan every split, train the models, and calibrate on the held-out rows.

All random draws come first, in R's order, so a result does not depend on ``n_jobs``.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from rconformal._arrays import FloatArray
from rconformal._errors import listed
from rconformal.r.stream import Stream, global_stream
from rconformal.vennabers.options import check_precision
from rconformal.vennabers.workflows.failures import located
from rconformal.vennabers.workflows.fitted import Component, FittedWorkflow, MapRecord, Selection
from rconformal.vennabers.workflows.plans import INDUCTIVE_ID, Plan, Split, is_fixed
from rconformal.vennabers.workflows.postprocessing import PostprocessedModel
from rconformal.vennabers.workflows.samples import Sample
from rconformal.vennabers.workflows.searches import Trainer, run_search
from rconformal.vennabers.workflows.settings import Settings
from rconformal.vennabers.workflows.splitting import (
    calibration_plan,
    postprocessing_plan,
    selection_split,
)
from rconformal.vennabers.workflows.stage_options import Postprocessing, Tuning
from rconformal.vennabers.workflows.tasks import BinaryTask, MulticlassTask, RegressionTask, Task

_NO_ROWS = np.empty(0, np.int64)


@dataclass
class _Problem:
    """The rows of the whole fit or of one pair, with the plans that are drawn for them."""

    pair_id: str | None
    sample: Sample
    task: Task
    folds: Plan = field(default_factory=dict)
    #: The model on all rows, under ``prediction_model="full"``. It holds out nothing.
    full: Plan = field(default_factory=dict)
    inner: dict[str, Plan] = field(default_factory=dict)

    def held_out(self) -> dict[str, Sample]:
        return {fold: self.sample.take(split.assessment) for fold, split in self.folds.items()}


class _Job(NamedTuple):
    place: tuple[str | None, str]
    task: Task
    training: Sample
    calibration: Sample
    inner: Plan
    keeps_model: bool


class _Trained(NamedTuple):
    model: Any
    scores: FloatArray
    search: Any
    record: MapRecord | None


def fit_workflow(estimator: Any, sample: Sample, settings: Settings) -> FittedWorkflow:
    """Fit ``estimator.workflow``. Searches take their calibrated candidates from ``estimator``."""
    if settings.frozen:
        return _calibrate_frozen(estimator.workflow, sample, settings)
    sample.require_classes("data")
    stream = global_stream() if settings.seed is None else Stream.seeded(settings.seed)
    trainer, selection = Trainer(estimator.workflow, settings.seed), None
    if (tuning := settings.tuning) is not None:
        candidate = _candidate(estimator, settings, stream)
        trainer = replace(trainer, search=tuning.model)
        if tuning.is_joint:
            trainer = replace(trainer, calibrated=candidate)
        if tuning.calibration is not None:
            selection, sample = _select(candidate, sample, tuning, settings, stream)
            settings = replace(settings, **selection.search.best_params_)
    problems = _plan(sample, settings, stream)
    work = (
        delayed(_run)(job, trainer, settings.postprocessing)
        for problem in problems
        for job in _jobs(problem)
    )
    results = iter(Parallel(settings.n_jobs)(work))
    components = tuple(_assemble(problem, results) for problem in problems)
    return FittedWorkflow(settings, sample.levels, components, selection)


def _calibrate_frozen(model: Any, sample: Sample, settings: Settings) -> FittedWorkflow:
    folds = {INDUCTIVE_ID: Split(_NO_ROWS, np.arange(len(sample)))}
    problem = _Problem(None, sample, _task(sample, settings), folds)
    problem.task.check(problem.held_out())
    with located(INDUCTIVE_ID):
        trained = _Trained(model, problem.task.score(model, sample.predictors()), None, None)
    return FittedWorkflow(settings, sample.levels, (_assemble(problem, iter([trained])),))


def _candidate(estimator: Any, settings: Settings, stream: Stream) -> Any:
    """Return the untuned workflow that a search fits on parts of the data."""
    # A worker has a shared stream of its own, so an unseeded candidate would depend on `n_jobs`.
    seed = stream.copy().draw_seed() if settings.seed is None else settings.seed
    splits = None if is_fixed(settings.splits) else settings.splits
    # A pair has only two of a schema's classes, so the candidate gets what the schema supplied.
    supplied = {} if settings.schema is None else settings.schema.options
    changes = {"tuning": None, "schema": None, "n_jobs": None, "seed": seed, "splits": splits}
    return clone(estimator).set_params(**changes, **supplied)


def _select(
    candidate: Any, sample: Sample, tuning: Tuning, settings: Settings, stream: Stream
) -> tuple[Selection, Sample]:
    """Choose the calibration options on the rows S, and return the other rows, F."""
    split = selection_split(sample, tuning, settings, stream)
    selecting, final = sample.take(split.assessment), sample.take(split.analysis)
    selecting.require_classes("selection rows S")
    final.require_classes("final rows F")
    if tuning.model is not None:
        model_tuning = {"strategy": tuning.strategy, "model": tuning.model}
        candidate = clone(candidate).set_params(tuning=model_tuning)
    search = run_search("calibration", tuning.calibration, candidate, selecting, settings.seed)
    rows = split.within(sample.rows)
    return Selection(search, rows.assessment, rows.analysis), final


def _task(sample: Sample, settings: Settings) -> Task:
    if sample.levels is None:
        return RegressionTask(settings.moderation)
    precision = check_precision(settings.precision)
    task: Task
    if settings.classification == "binary" or settings.pairwise:
        second = settings.pairwise or settings.event_level == "second"
        task = BinaryTask(sample.levels, int(second), precision)
    else:
        task = MulticlassTask(sample.levels, settings.classification, precision)
    if settings.postprocessing is not None:
        has_event = isinstance(task, BinaryTask)
        settings.postprocessing.check_classes(len(sample.levels), has_event=has_event)
    return task


def _plan(sample: Sample, settings: Settings, stream: Stream) -> list[_Problem]:
    """Draw all outer splits, then all B/P splits, and last those of the full models."""
    if sample.levels is not None and settings.pairwise:
        problems = _plan_pairs(sample, len(sample.levels), settings, stream)
    else:
        task = _task(sample, settings)
        folds = calibration_plan(sample, settings.splits, settings, stream)
        problems = [_Problem(None, sample, task, folds)]
        task.check(problems[0].held_out())
    if settings.prediction_model == "full":
        for problem in problems:
            name = "Full1.1" if "Full1" in problem.folds else "Full1"
            problem.full = {name: Split(np.arange(len(problem.sample)), _NO_ROWS)}
    if (options := settings.postprocessing) is not None:
        plans = [(each, each.folds) for each in problems] + [(each, each.full) for each in problems]
        for problem, plan in plans:
            for name, split in plan.items():
                rows = problem.sample.take(split.analysis)
                with located(problem.pair_id, name):
                    problem.inner[name] = postprocessing_plan(rows, options, settings.seed, stream)
    return problems


def _plan_pairs(
    sample: Sample, n_classes: int, settings: Settings, stream: Stream
) -> list[_Problem]:
    pairs = {f"pair_{i}": pair for i, pair in enumerate(combinations(range(n_classes), 2), 1)}
    by_pair = isinstance(settings.splits, Mapping)
    if by_pair and settings.splits.keys() != pairs.keys():
        raise ValueError(
            f"Pairwise `splits` must have a plan for each of {listed(list(pairs))}, and no other; "
            f"got {list(settings.splits)}."
        )
    problems = []
    for pair_id, pair in pairs.items():
        rows = sample.pair(*pair)
        splits = settings.splits[pair_id] if by_pair else settings.splits
        # With a seed, every pair starts from it, and the fit's own stream stays where it is.
        own = stream if settings.seed is None else Stream.seeded(settings.seed)
        with located(pair_id):
            folds = calibration_plan(rows, splits, settings, own)
            if not settings.cross:
                rows.take(folds[INDUCTIVE_ID].analysis).require_classes("training rows")
                rows.take(folds[INDUCTIVE_ID].assessment).require_classes("calibration rows")
        problems.append(_Problem(pair_id, rows, _task(rows, settings), folds))
    return problems


def _jobs(problem: _Problem) -> Iterator[_Job]:
    take = problem.sample.take
    for name, split in (problem.folds | problem.full).items():
        yield _Job(
            (problem.pair_id, name),
            problem.task,
            take(split.analysis),
            take(split.assessment),
            problem.inner.get(name, {}),
            keeps_model=name in (problem.full or problem.folds),
        )


def _run(job: _Job, trainer: Trainer, options: Postprocessing | None) -> _Trained:
    """Train one model, which sees only ``job.training``, and score its calibration rows."""
    record = None
    with located(*job.place):
        if options is None:
            model, search = trainer.train(job.training)
        else:
            model, search = PostprocessedModel.train(trainer, job.training, job.inner, options)
            record = MapRecord(
                job.training.rows,
                job.calibration.rows,
                {name: split.within(job.training.rows) for name, split in job.inner.items()},
                {name: fitted.coefficients for name, fitted in model.maps.items()},
            )
        # A full model calibrates nothing, but one row shows that it can score.
        rows = job.calibration if len(job.calibration) else job.training.take(np.arange(1))
        scores = job.task.score(model, rows.predictors())
    searched = trainer.search is not None
    return _Trained(
        model if job.keeps_model else None, scores, search if searched else None, record
    )


def _assemble(problem: _Problem, results: Iterator[_Trained]) -> Component:
    """Take this problem's results, and fit its calibrator."""
    names = [*problem.folds, *problem.full]
    trained = dict(zip(names, islice(results, len(names)), strict=True))
    scores = {fold: trained[fold].scores for fold in problem.folds}
    return Component(
        pair_id=problem.pair_id,
        task=problem.task,
        folds={fold: split.within(problem.sample.rows) for fold, split in problem.folds.items()},
        models={name: trained[name].model for name in problem.full or problem.folds},
        sources={fold: next(iter(problem.full), fold) for fold in problem.folds},
        calibrator=problem.task.calibrate(problem.held_out(), scores),
        searches={name: each.search for name, each in trained.items() if each.search is not None},
        records={name: each.record for name, each in trained.items() if each.record is not None},
    )
