"""`setup_SupervisedPreprocessor` and its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from types import MappingProxyType
from typing import Any

from rconformal._errors import InputValueError, RtemisUnsupportedError
from rconformal.rtemis.options import Flag, NotPorted, Rule, Text, checked
from rconformal.rtemis.printing import class_line, format_list

_MISSRANGER = MappingProxyType({"pmm.k": 3, "maxiter": 10, "num.trees": 500})
_DATE_FEATURES = ("weekday", "month", "year")
_HOLIDAYS = ("USLaborDay", "NewYearsDay", "ChristmasDay")

# In R's order, which the printout follows.
_RULES: dict[str, Rule] = {
    "missingness": Flag(),
    "impute": Flag(),
    "impute_type": Text(("meanMode", "missRanger")),
    "impute_missRanger_params": NotPorted(_MISSRANGER),
    "impute_numeric": Text(("mean", "median")),
    "impute_categorical": Text(("mode",)),
    "impute_numeric_values": NotPorted(),
    "impute_level_values": NotPorted(),
    "integer2factor": Flag(),
    "integer2numeric": NotPorted(False),
    "logical2factor": Flag(),
    "logical2numeric": Flag(),
    "numeric2factor": NotPorted(False),
    "numeric2factor_levels": NotPorted(),
    "numeric_cut_n": NotPorted(0),
    "numeric_cut_labels": NotPorted(False),
    "numeric_quant_n": NotPorted(0),
    "numeric_quant_NAonly": NotPorted(False),
    "unique_len2factor": NotPorted(0),
    "character2factor": Flag(),
    "factorNA2missing": Flag(),
    "factorNA2missing_level": Text(),
    "factor2integer": NotPorted(False),
    "factor2integer_startat0": NotPorted(True),
    "factor2integer_levels": NotPorted(),
    "scale": Flag(),
    "center": Flag(),
    "scale_centers": NotPorted(),
    "scale_coefficients": NotPorted(),
    "remove_constants": Flag(),
    "remove_constants_skip_missing": Flag(),
    "remove_features": Text(nullable=True, vector=True),
    "one_hot": Flag(),
    "one_hot_levels": NotPorted(),
    "add_date_features": NotPorted(False),
    "date_features": NotPorted(_DATE_FEATURES),
    "add_holidays": NotPorted(False),
    "holidays": NotPorted(_HOLIDAYS),
    "exclude": NotPorted(),
}
_FIXED = {name: rule.default for name, rule in _RULES.items() if isinstance(rule, NotPorted)}


@dataclass(frozen=True, repr=False, kw_only=True)
class SupervisedPreprocessorConfig:
    """The settings of `setup_SupervisedPreprocessor`. ``config[name]`` reads any of R's."""

    missingness: bool
    impute: bool
    impute_type: str
    impute_numeric: str
    impute_categorical: str
    integer2factor: bool
    logical2factor: bool
    logical2numeric: bool
    character2factor: bool
    factorNA2missing: bool
    factorNA2missing_level: str
    scale: bool
    center: bool
    remove_constants: bool
    remove_constants_skip_missing: bool
    remove_features: tuple[str, ...] | None
    one_hot: bool

    @property
    def may_convert_or_remove(self) -> bool:
        """Whether text or boolean predictors might be gone before a learner sees them."""
        converts = self.logical2factor or self.logical2numeric or self.character2factor
        return converts or self.remove_constants or bool(self.remove_features)

    def to_json(self) -> dict[str, Any]:
        """Return all of R's settings, as its ``to_json`` does."""
        settings = {**_FIXED, **asdict(self), "impute_missRanger_params": dict(_MISSRANGER)}
        return {name: settings[name] for name in _RULES}

    def __getitem__(self, name: str) -> Any:
        return self.to_json()[name]

    def __repr__(self) -> str:
        settings = format_list(self.to_json(), limit=None, classes=True)
        return f"{class_line('SupervisedPreprocessorConfig')}\n{settings}"


def setup_SupervisedPreprocessor(
    missingness: bool = False,
    impute: bool = False,
    impute_type: str = "meanMode",
    impute_missRanger_params: Mapping[str, int] = _MISSRANGER,
    impute_numeric: str = "mean",
    impute_categorical: str = "mode",
    impute_numeric_values: None = None,
    impute_level_values: None = None,
    integer2factor: bool = False,
    integer2numeric: bool = False,
    logical2factor: bool = False,
    logical2numeric: bool = False,
    numeric2factor: bool = False,
    numeric2factor_levels: None = None,
    numeric_cut_n: int = 0,
    numeric_cut_labels: bool = False,
    numeric_quant_n: int = 0,
    numeric_quant_NAonly: bool = False,
    unique_len2factor: int = 0,
    character2factor: bool = False,
    factorNA2missing: bool = False,
    factorNA2missing_level: str = "missing",
    factor2integer: bool = False,
    factor2integer_startat0: bool = True,
    factor2integer_levels: None = None,
    scale: bool = False,
    center: bool | None = None,
    scale_centers: None = None,
    scale_coefficients: None = None,
    remove_constants: bool = False,
    remove_constants_skip_missing: bool = True,
    remove_features: str | Sequence[str] | None = None,
    one_hot: bool = False,
    one_hot_levels: None = None,
    add_date_features: bool = False,
    date_features: Sequence[str] = _DATE_FEATURES,
    add_holidays: bool = False,
    holidays: Sequence[str] = _HOLIDAYS,
    exclude: None = None,
) -> SupervisedPreprocessorConfig:
    """Set up the preprocessing that `train` learns on each fit's training rows.

    Mirrors rtemis's ``setup_SupervisedPreprocessor``. The steps run in the order below. An option
    that is not listed is accepted at its default, and otherwise raises `RtemisUnsupportedError`.

    Parameters
    ----------
    remove_features
        Names of predictors to drop.
    remove_constants, remove_constants_skip_missing
        Drop predictors that have one value, not counting missing ones unless told to.
    integer2factor, logical2factor, character2factor, logical2numeric
        Convert columns of these types.
    factorNA2missing, factorNA2missing_level
        Make a level of a factor's missing values.
    missingness
        Add the factor ``<name>_missing`` for each predictor with missing training values.
    impute, impute_numeric
        Fill missing numbers with the ``"mean"`` or ``"median"``, and missing levels with the most
        frequent one. An integer column's is rounded, so read such a column as ``"Int64"``:
        pandas otherwise makes it a float column as soon as a value is missing.
    scale, center
        Standardise numbers. ``center`` follows ``scale`` unless it is given.
    one_hot
        Replace each factor with a column ``<name>_<level>`` for every level.

    Examples
    --------
    >>> setup_SupervisedPreprocessor(impute=True, scale=True).center
    True
    """
    center = scale if center is None else center
    settings = checked(_RULES, locals())
    if settings["impute_type"] != "meanMode":
        raise RtemisUnsupportedError(
            '`impute_type="missRanger"` is not ported: use "meanMode", or impute in a scikit-learn '
            "pipeline."
        )
    if settings["remove_features"] == ():
        raise InputValueError("`remove_features` must name a predictor, or be None; it is empty.")
    return SupervisedPreprocessorConfig(**{k: v for k, v in settings.items() if k not in _FIXED})
