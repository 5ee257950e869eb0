"""What the settings of every learner share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from rconformal._learners.protocol import Fitted, Task
from rconformal.rtemis.options import Rule


@dataclass(frozen=True)
class TuneOver:
    """Candidate values of one setting, as `tune_over` marks them."""

    candidates: tuple[Any, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Hyperparameters(ABC):
    """A learner's settings. Read one as ``x["name"]`` or ``x.name``."""

    algorithm: ClassVar[str]
    rules: ClassVar[Mapping[str, Rule]]
    tunable: ClassVar[frozenset[str]] = frozenset({"ifw"})
    stops_early: ClassVar[bool] = False
    trains_on_missing: ClassVar[bool] = False

    values: dict[str, Any]

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """Check the arguments of a ``setup_*`` function, and each candidate among them."""

        def check(name: str, rule: Rule, value: Any) -> Any:
            if isinstance(value, TuneOver) and name in cls.tunable:
                return TuneOver(tuple(rule(name, candidate) for candidate in value.candidates))
            return rule(name, value)

        return cls({name: check(name, rule, arguments[name]) for name, rule in cls.rules.items()})

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["values"][name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no setting {name!r}.") from None

    def updated(self, values: Mapping[str, Any]) -> Self:
        """Return a copy with some settings replaced."""
        return replace(self, values={**self.values, **values})

    @property
    def self_tuned(self) -> tuple[str, ...]:
        """The unset settings that inner folds must find, such as a number of rounds."""
        return ()

    @property
    def needs_tuning(self) -> bool:
        return bool(self.self_tuned) or any(isinstance(v, TuneOver) for v in self.values.values())

    def found_in(self, fits: Sequence[Fitted]) -> dict[str, Any]:
        """Return the values of `self_tuned` that one candidate's inner fits arrived at."""
        return {}

    def resolved(self, task: Task) -> Self:
        """Check the settings against the data, and fill in those that R derives from them."""
        return self

    @abstractmethod
    def fit(self, task: Task) -> Fitted:
        """Fit with settings that `resolved` returned."""
