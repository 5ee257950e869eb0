"""The settings of the three conformal constructions."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, get_args

from rconformal.r.stream import global_stream
from rconformal.rtemis.options import Number, Text, Whole, checked
from rconformal.rtemis.printing import class_line, format_list

Score = Literal["absolute", "LAC", "APS"]

_ALPHA = Number(0, 1, "()")
_RULES = {
    "seed": Whole(0),
    "alpha": _ALPHA,
    "score": Text(get_args(Score), nullable=True),
}


@dataclass(frozen=True, repr=False)
class ConformalConfig:
    """What the configs share. ``alpha`` is the share of outcomes that a region may miss."""

    type: ClassVar[str]

    alpha: float

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type, **vars(self)}

    def __getitem__(self, name: str) -> Any:
        return self.to_json()[name]

    def __repr__(self) -> str:
        return f"{class_line(type(self).__name__)}\n{format_list(vars(self))}"


@dataclass(frozen=True, repr=False)
class ScoredConfig(ConformalConfig):
    """A config with a choice of score, and the seed of the APS draws."""

    score: Score | None
    seed: int


class SplitConformalConfig(ScoredConfig):
    """Made by `setup_SplitConformal`."""

    type = "Split"


class CVPlusConfig(ScoredConfig):
    """Made by `setup_CVPlus`."""

    type = "CVPlus"


class CQRConfig(ConformalConfig):
    """Made by `setup_CQR`."""

    type = "CQR"


def setup_SplitConformal(
    alpha: float = 0.1, score: Score | None = None, seed: int | None = None
) -> SplitConformalConfig:
    """Choose split conformal prediction. Mirrors ``rtemis::setup_SplitConformal``.

    Parameters
    ----------
    alpha
        Between 0 and 1. Regions cover with probability at least ``1 - alpha``.
    score
        ``"absolute"`` for a regression, ``"APS"`` or ``"LAC"`` for a classifier; the first of those
        if unset.
    seed
        Seeds the APS draws. If unset, it is drawn from the shared stream now, as in R.

    Examples
    --------
    >>> setup_SplitConformal(alpha=0.05, seed=1)
    <SplitConformalConfig>
    alpha: 0.05
    score: NULL
     seed: 1
    """
    return SplitConformalConfig(**_settings(locals()))


def setup_CVPlus(
    alpha: float = 0.1, score: Score | None = None, seed: int | None = None
) -> CVPlusConfig:
    """Choose CV+, jackknife+ or cross-conformal prediction. Mirrors ``rtemis::setup_CVPlus``.

    The resampled model decides which: cross-conformal for a classifier, jackknife+ for a regression
    under `setup_LOOCV`, otherwise CV+. The guarantee is ``1 - 2 * alpha``.

    Parameters
    ----------
    alpha, score, seed
        As for `setup_SplitConformal`.

    Examples
    --------
    >>> setup_CVPlus(score="LAC", seed=1).score
    'LAC'
    """
    return CVPlusConfig(**_settings(locals()))


def setup_CQR(alpha: float = 0.1) -> CQRConfig:
    """Choose conformalized quantile regression. Mirrors ``rtemis::setup_CQR``.

    Parameters
    ----------
    alpha
        Between 0 and 1. The model's quantiles at ``alpha / 2`` and ``1 - alpha / 2`` are adjusted.

    Examples
    --------
    >>> setup_CQR(0.2)
    <CQRConfig>
    alpha: 0.20
    """
    return CQRConfig(_ALPHA("alpha", alpha))


def _settings(arguments: dict[str, Any]) -> dict[str, Any]:
    # R draws before it checks the other arguments, so even a refused call moves the stream.
    seed = global_stream().draw_seed() if arguments["seed"] is None else arguments["seed"]
    return checked(_RULES, {**arguments, "seed": seed})
