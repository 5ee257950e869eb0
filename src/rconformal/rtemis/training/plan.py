"""From checked data and settings to a model: tune, fit and predict, once or for each fold."""

from dataclasses import dataclass, replace
from functools import partial

from rconformal._arrays import IntArray
from rconformal._errors import RtemisDimError
from rconformal._learners.protocol import Task
from rconformal._progress import progress_bar
from rconformal.r.stream import Stream, global_stream
from rconformal.rtemis.data.dataset import Dataset
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.execution.configs import ExecutionConfig
from rconformal.rtemis.execution.jobs import run_jobs
from rconformal.rtemis.hyperparameters.glm import GLMHyperparameters
from rconformal.rtemis.models.fit import Fit
from rconformal.rtemis.models.resampled import ClassificationRes, RegressionRes, SupervisedRes
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.models.single import Classification, Regression, Supervised
from rconformal.rtemis.resampling.splits import Resampler
from rconformal.rtemis.training.fitting import Recipe, fit_once
from rconformal.rtemis.tuning.config import GridSearchConfig
from rconformal.rtemis.tuning.result import Tuner
from rconformal.rtemis.tuning.search import tune


@dataclass(frozen=True, eq=False)
class Plan:
    """The checked arguments of one call to `train`."""

    inputs: Inputs
    data: Dataset
    recipe: Recipe
    tuner_config: GridSearchConfig | None
    execution: ExecutionConfig
    question: str | None
    verbosity: int

    def single(self, held_out: dict[str, Dataset]) -> Supervised:
        """Fit on all rows, and predict for them and for the validation and test rows."""
        validation = held_out.get("validation")
        fit, tuner = self._fit(
            self.data, global_stream(), self.execution, self.verbosity, validation
        )
        samples = {
            name: Sample(data.outcome, fit.predict(data.features), data.row_hashes())
            for name, data in {"training": self.data, **held_out}.items()
        }
        return replace(
            self._model(fit, tuner, samples), data_fingerprint=DataFingerprint.of(self.data)
        )

    def resampled(self, resampler: Resampler) -> SupervisedRes:
        """Fit on each resample, and test on the rows that it leaves out."""
        fold = partial(self._fold, resampler, self.data.row_hashes())
        known = self._leave_one_out_fits(resampler)
        jobs = {name: partial(fold, i, known.get(i)) for i, name in enumerate(resampler.names)}
        return (ClassificationRes if self.data.classes else RegressionRes)(
            inputs=self.inputs,
            outcome_column=self.data.outcome_column,
            execution_config=self.execution,
            question=self.question,
            data_fingerprint=DataFingerprint.of(self.data),
            models=run_jobs(jobs, self.execution, "outer", self.verbosity),
            outer_resampler=resampler,
            hyperparameters=replace(self.recipe.hyperparameters, resampled=1),
            preprocessor_config=self.recipe.preprocessor_config,
            tuner_config=self.tuner_config,
        )

    def _fold(
        self,
        resampler: Resampler,
        row_hashes: IntArray,
        position: int,
        fit: Fit | None,
        stream: Stream,
        execution: ExecutionConfig,
    ) -> Supervised:
        training, test = resampler.training_rows(position), resampler.held_out_rows(position)
        if len(test) == 0:
            raise RtemisDimError("The resample trains on every row, and leaves none to test on.")
        tuner = None
        if fit is None:
            fit, tuner = self._fit(self.data.take(training), stream, execution, self.verbosity - 1)
        whole = Sample(self.data.outcome, fit.predict(self.data.features), row_hashes)
        return self._model(fit, tuner, {"training": whole.take(training), "test": whole.take(test)})

    def _fit(
        self,
        data: Dataset,
        stream: Stream,
        execution: ExecutionConfig,
        verbosity: int,
        validation: Dataset | None = None,
    ) -> tuple[Fit, Tuner | None]:
        recipe, tuner = self.recipe, None
        if self.tuner_config is not None and recipe.hyperparameters.needs_tuning:
            tuner = tune(data, recipe, self.tuner_config, execution, stream, verbosity)
            recipe = replace(recipe, hyperparameters=tuner.tuned_hyperparameters)
        with progress_bar(recipe.hyperparameters.algorithm, show=verbosity > 0) as report:
            return fit_once(data, recipe, stream, execution.n_threads, validation, report), tuner

    def _leave_one_out_fits(self, resampler: Resampler) -> dict[int, Fit]:
        """Return the folds of leave-one-out least squares, which one factorisation gives."""
        hyperparameters, data = self.recipe.hyperparameters, self.data
        if not (
            resampler.type == "LOOCV"
            and isinstance(hyperparameters, GLMHyperparameters)
            and self.recipe.preprocessor_config is None
            and not (data.classes or data.features.has_missing or hyperparameters.needs_tuning)
        ):
            return {}
        from rconformal._learners.linear.glm import FittedGLM

        task = Task(data.features, data.outcome, 0, global_stream(), data.weights)
        fits = enumerate(FittedGLM.fit_leaving_each_out(task))
        return {i: Fit(hyperparameters, None, fit) for i, fit in fits if fit is not None}

    def _model(self, fit: Fit, tuner: Tuner | None, samples: dict[str, Sample]) -> Supervised:
        return (Classification if self.data.classes else Regression)(
            inputs=self.inputs,
            outcome_column=self.data.outcome_column,
            execution_config=self.execution,
            question=self.question,
            fit=fit,
            samples=samples,
            tuner=tuner,
        )
