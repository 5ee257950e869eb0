"""What the settings of every learner share."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

from rconformal._errors import RtemisTypeError
from rconformal._learners.protocol import Fitted, Task
from rconformal.r.numbers import format_numbers
from rconformal.r.values import label_text
from rconformal.rtemis.options import Rule
from rconformal.rtemis.printing import class_line, format_list

_ITEMS_SHOWN = 6


@dataclass(frozen=True, repr=False)
class TuneOver:
    """Candidate values of one setting, as `tune_over` marks them."""

    candidates: tuple[Any, ...]

    def __repr__(self) -> str:
        shown = [value_text(candidate) for candidate in self.candidates[:_ITEMS_SHOWN]]
        if len(self.candidates) > _ITEMS_SHOWN:
            shown.append(f"... ({len(self.candidates)} values)")
        return f"<tune> {', '.join(shown)}"

    def _r_print(self) -> str:
        return f"{self!r} "


@dataclass(frozen=True, eq=False, repr=False)
class Hyperparameters(ABC):
    """A learner's settings. Read one as ``x["name"]`` or ``x.name``.

    Attributes
    ----------
    values
        Every setting, in R's order, which is also the order of the tuning grid.
    is_tuned
        Whether tuning chose some of them.
    resampled, n_workers
        As in R: 1 on a resampled model, and the threads that the call allowed the learner.
    """

    algorithm: ClassVar[str]
    rules: ClassVar[Mapping[str, Rule]]
    tunable: ClassVar[frozenset[str]] = frozenset({"ifw"})
    constant: ClassVar[frozenset[str]] = frozenset()
    stops_early: ClassVar[bool] = False
    trains_on_missing: ClassVar[bool] = False
    threaded: ClassVar[bool] = False

    values: dict[str, Any]
    _: KW_ONLY
    is_tuned: bool = False
    resampled: int = 0
    n_workers: int = 1

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """Check the arguments of a ``setup_*`` function, and each candidate among them."""
        return cls({name: cls._checked(name, arguments[name]) for name in cls.rules})

    @classmethod
    def _checked(cls, name: str, value: Any) -> Any:
        rule = cls.rules[name]
        if isinstance(value, TuneOver):
            if name not in cls.tunable:
                raise RtemisTypeError(
                    f"`{name}` cannot be tuned: give it one value. {cls.algorithm} can tune "
                    f"{', '.join(each for each in cls.rules if each in cls.tunable)}."
                )
            return TuneOver(tuple(rule(name, candidate) for candidate in value.candidates))
        several = isinstance(value, list | tuple) and len(value) > 1
        if several and name in cls.tunable and not rule.vector:
            raise RtemisTypeError(
                f"`{name}` must be one value; got {len(value)}. To search among them, "
                f"write `{name}=tune_over(...)`."
            )
        return rule(name, value)

    def __getitem__(self, name: str) -> Any:
        return self.values["lambda_" if name == "lambda" else name]

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["values"][name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no setting {name!r}.") from None

    @property
    def hyperparameters(self) -> dict[str, Any]:
        """Every setting, under R's name for it."""
        return {r_name(name): value for name, value in self.values.items()}

    @property
    def tunable_hyperparameters(self) -> list[str]:
        """The settings that take `tune_over`."""
        return [r_name(name) for name in self.values if name in self.tunable]

    @property
    def fixed_hyperparameters(self) -> list[str]:
        """The settings that take one value only."""
        return [r_name(name) for name in self.values if name not in self.tunable | self.constant]

    @property
    def tuned(self) -> int:
        """R's status: 1 if tuned, 0 if in need of tuning, and -1 if there is nothing to tune."""
        return 1 if self.is_tuned else 0 if self.needs_tuning else -1

    @property
    def searched(self) -> dict[str, tuple[Any, ...]]:
        """The candidates of each setting that `tune_over` marks."""
        return {k: v.candidates for k, v in self.values.items() if isinstance(v, TuneOver)}

    @property
    def self_tuned(self) -> tuple[str, ...]:
        """The unset settings that inner folds must find, such as a number of rounds."""
        return ()

    @property
    def needs_tuning(self) -> bool:
        """Whether `train` will run a grid search first."""
        return bool(self.self_tuned or self.searched)

    def grid(self) -> list[dict[str, Any]]:
        """Return each distinct combination of candidates. The first setting varies fastest."""
        searched = self.searched
        axes = [dict.fromkeys(candidates) for candidates in reversed(searched.values())]
        return [dict(zip(searched, row[::-1], strict=True)) for row in itertools.product(*axes)]

    def updated(self, values: Mapping[str, Any]) -> Self:
        """Return a copy with some settings replaced."""
        return replace(self, values={**self.values, **values})

    def given_threads(self, n_threads: int) -> Self:
        """Record the threads of a call to `train`, if this learner uses any."""
        return replace(self, n_workers=n_threads) if self.threaded else self

    def found_in(self, fit: Fitted) -> dict[str, float]:
        """Return the settings that one inner fit arrived at by itself.

        Tuning aggregates each over a candidate's folds, and rounds the result if they are ints.
        """
        return {}

    def resolved(self, task: Task) -> Self:
        """Check the settings against the data, and fill in those that R derives from them."""
        return self

    @abstractmethod
    def fit(self, task: Task) -> Fitted:
        """Fit with settings that `resolved` returned."""

    def __repr__(self) -> str:
        settings = self.hyperparameters
        unset = [name for name, value in settings.items() if value is None]
        shown = {
            "hyperparameters": {k: v for k, v in settings.items() if v is not None},
            **({"unset": _abridged(unset)} if unset else {}),
            "tunable_hyperparameters": len(self.tunable_hyperparameters),
            "fixed_hyperparameters": len(self.fixed_hyperparameters),
            "tuned": self.tuned,
            "resampled": self.resampled,
            "n_workers": self.n_workers,
        }
        title = class_line(f"{self.algorithm}Hyperparameters")
        return f"{title}\n{format_list(shown, limit=None, classes=True)}\n\n  {self._status()}"

    def _status(self) -> str:
        if self.is_tuned:
            return "Hyperparameters are tuned."
        names = [r_name(name) for name in (*self.searched, *self.self_tuned)]
        if not names:
            return "No search values defined for tunable hyperparameters."
        if len(names) == 1:
            return f"Hyperparameter {names[0]} needs tuning."
        listed = f"{', '.join(names[:-1])}{',' * (len(names) > 2)} and {names[-1]}"
        return f"Hyperparameters {listed} need tuning."


def r_name(name: str) -> str:
    """Return R's spelling of a setting: ``lambda_`` is ``lambda``."""
    return name.removesuffix("_")


def value_text(value: Any) -> str:
    """Write one candidate as R's ``format`` does, and a vector in brackets."""
    items = value if isinstance(value, list | tuple) else [value]
    if all(isinstance(item, float) for item in items):
        texts = format_numbers(items)
    else:
        texts = ["NULL" if item is None else label_text(item) for item in items]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _abridged(names: list[str]) -> str:
    hidden = len(names) - _ITEMS_SHOWN
    return ", ".join(names[:_ITEMS_SHOWN] + [f"(+{hidden} more)"] * (hidden > 0))
