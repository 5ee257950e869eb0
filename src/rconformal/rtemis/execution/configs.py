"""Execution settings: the seed of the jobs' streams, the workers, and what a failure does."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal, get_args

from rconformal._errors import InputValueError
from rconformal.r.stream import global_stream
from rconformal.rtemis.options import Count, NotPorted, Text, Whole, checked
from rconformal.rtemis.printing import class_line, format_list

OnError = Literal["continue", "stop", "stop_outer"]
SharedMemory = Literal["auto", "none", "always"]
Level = Literal["outer", "tuning"]

_PLANS = (
    "sequential",
    "multicore",
    "multisession",
    "cluster",
    "future.mirai::mirai_multisession",
    "mirai_multisession",
)
_CORES_LEFT_FREE = 3
_WORKERS = Count(nullable=True)
_RULES = {
    "on_error": Text(get_args(OnError)),
    "shared_memory": Text(get_args(SharedMemory)),
    "n_workers_algorithm": _WORKERS,
    "seed": Whole(0, nullable=True),
    "device": NotPorted(),
}
_FUTURE_RULES = {
    "future_plan": Text(_PLANS),
    "n_workers": _WORKERS,
    "n_workers_outer": _WORKERS,
    "n_workers_tuning": _WORKERS,
}


@dataclass(frozen=True, kw_only=True, repr=False)
class ExecutionConfig:
    """What both kinds of execution share. Of these settings only ``seed`` affects a result."""

    backend: ClassVar[str]

    n_workers_algorithm: int | None = None
    device: None = None
    on_error: OnError = "continue"
    seed: int
    shared_memory: SharedMemory = "auto"

    @property
    def n_threads(self) -> int:
        """The threads that one fit may use."""
        return self.n_workers_algorithm or 1

    def stops_on_error(self, level: Level) -> bool:
        """Say whether one failed job of that level ends the run."""
        return self.on_error == "stop" or (self.on_error == "stop_outer" and level == "outer")

    def shared_by(self, n_jobs: int) -> "SerialExecutionConfig":
        """Return the settings for the inside of one of ``n_jobs`` that run side by side."""
        return SerialExecutionConfig(
            n_workers_algorithm=self.n_workers_algorithm or max(1, self.n_threads // n_jobs),
            on_error=self.on_error,
            seed=self.seed,
        )

    def _shown(self) -> dict[str, Any]:
        names = ("backend", "n_workers_algorithm", "device", "on_error", "seed", "shared_memory")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        shown = {k: v for k, v in self._shown().items() if v is not None or k == "device"}
        return f"{class_line(type(self).__name__)}\n{format_list(shown, classes=True)}"

    def _r_print(self) -> str:
        return f"{self!r}\n "


@dataclass(frozen=True, kw_only=True, repr=False)
class SerialExecutionConfig(ExecutionConfig):
    """Run one job after another. Made by `setup_SerialExecution`."""

    backend = "none"


@dataclass(frozen=True, kw_only=True, repr=False)
class FutureExecutionConfig(ExecutionConfig):
    """Run jobs side by side through joblib. Made by `setup_FutureExecution`.

    Attributes
    ----------
    automatic
        Whether the workers were left to the default, in which case short work starts none.
    """

    backend = "future"

    n_workers: int = 1
    n_workers_outer: int | None = None
    n_workers_tuning: int | None = None
    future_plan: str = "mirai_multisession"
    automatic: bool = False

    @property
    def n_threads(self) -> int:
        return self.n_workers_algorithm or (1 if self._names_a_level else self.n_workers)

    def workers_at(self, level: Level) -> int:
        """Return how many jobs of that level may run at once."""
        if self._names_a_level:
            return (self.n_workers_outer if level == "outer" else self.n_workers_tuning) or 1
        if self.future_plan == "sequential":
            return 1
        return max(1, self.n_workers // (self.n_workers_algorithm or 1))

    @property
    def _names_a_level(self) -> bool:
        return bool(self.n_workers_outer or self.n_workers_tuning)

    def _shown(self) -> dict[str, Any]:
        names = ("n_workers", "n_workers_outer", "n_workers_tuning", "future_plan")
        return super()._shown() | {name: getattr(self, name) for name in names}


def setup_SerialExecution(
    n_workers_algorithm: int | None = None,
    device: None = None,
    on_error: OnError = "continue",
    seed: int | None = None,
    shared_memory: SharedMemory = "auto",
) -> SerialExecutionConfig:
    """Run folds and tuning candidates one after another. Mirrors ``rtemis::setup_SerialExecution``.

    Parameters
    ----------
    n_workers_algorithm
        Threads for a learner that can use them; one if unset.
    device
        Not ported: everything runs on the CPU.
    on_error
        ``"continue"`` warns of a failed fold or candidate and goes on without it. ``"stop"`` raises
        for either, and ``"stop_outer"`` for an outer fold only.
    seed
        Seeds the random stream of each fold and candidate. If unset, it is drawn from the shared
        stream now, as in R.
    shared_memory
        Recorded only: threads share the data anyway.

    Examples
    --------
    >>> setup_SerialExecution(seed=7).seed
    7
    """
    return SerialExecutionConfig(**_shared_settings(locals()))


def setup_FutureExecution(
    n_workers: int | None = None,
    n_workers_outer: int | None = None,
    n_workers_tuning: int | None = None,
    n_workers_algorithm: int | None = None,
    device: None = None,
    future_plan: str = "mirai_multisession",
    on_error: OnError = "continue",
    seed: int | None = None,
    shared_memory: SharedMemory = "auto",
) -> FutureExecutionConfig:
    """Run folds and tuning candidates side by side. Mirrors ``rtemis::setup_FutureExecution``.

    The jobs go through joblib: on threads, or on the backend that ``joblib.parallel_config``
    selects, such as ``"loky"`` or ``"dask"``. The results are those of a serial run.

    Parameters
    ----------
    n_workers
        Workers in all. If unset, all cores but three, as in R; short work then starts none.
    n_workers_outer, n_workers_tuning
        Workers for the outer folds, or for the tuning candidates. Only one may exceed 1.
    future_plan
        One of R's plans. ``"sequential"`` starts no workers; the others leave the choice to joblib.
    n_workers_algorithm, device, on_error, seed, shared_memory
        As for `setup_SerialExecution`.

    Examples
    --------
    >>> setup_FutureExecution(n_workers_outer=4, seed=7).n_workers
    4
    """
    arguments = dict(locals())
    settings = checked(_FUTURE_RULES, arguments)
    levels = [settings[name] for name in ("n_workers_outer", "n_workers_tuning") if settings[name]]
    if len(levels) == 2 and min(levels) > 1:
        raise InputValueError(
            "Only one of `n_workers_outer` and `n_workers_tuning` may exceed 1; got "
            f"{levels[0]} and {levels[1]}. Set one of them to 1."
        )
    automatic = settings["n_workers"] is None and not levels
    settings["n_workers"] = settings["n_workers"] or max(levels or [_default_workers()])
    return FutureExecutionConfig(**_shared_settings(arguments), **settings, automatic=automatic)


def _shared_settings(arguments: Mapping[str, Any]) -> dict[str, Any]:
    settings = checked(_RULES, arguments)
    if settings["seed"] is None:
        settings["seed"] = global_stream().draw_seed()
    return settings


@cache
def _default_workers() -> int:
    import joblib

    return max(1, int(joblib.cpu_count()) - _CORES_LEFT_FREE)
