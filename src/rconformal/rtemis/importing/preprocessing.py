"""A learned preprocessor, and the predictors that went into it.

R saves the rows after preprocessing and the learned values. The predictors' types follow from
undoing each step on the columns.
"""

import math
from dataclasses import dataclass, replace

from rconformal._learners.table import Column
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing.configs import read_preprocessor_config
from rconformal.rtemis.importing.inputs import INTEGER
from rconformal.rtemis.importing.properties import class_name
from rconformal.rtemis.importing.vectors import column_of, read_levels
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig as Config
from rconformal.rtemis.preprocessing.preprocessor import Preprocessor, Treatment

_INDICATOR = "_missing"


@dataclass(frozen=True)
class Recovered:
    """A preprocessor, the names of its predictors, and the types of those that it reads."""

    preprocessor: Preprocessor
    names: tuple[str, ...]
    sources: dict[str, Column]
    integers_or_labels: frozenset[str]


def read_preprocessor(node: Node, names: tuple[str, ...] | None, n_rows: int) -> Recovered:
    """Read a preprocessor of the predictors ``names``, or if None of those that it keeps."""
    class_name(node, "Preprocessor")
    config, values, frame = read_preprocessor_config(node["config"]), node["values"], _rows(node)
    after = [column_of(name, each) for name, each in frame.items().items()]
    made = _before_one_hot(after, values["one_hot_levels"])
    if names is None:
        names = tuple(column.name for column in made if not _marks_missing(config, column, made))
    positions = {name: position for position, name in enumerate(names)}
    learned = _Learned.of(values)
    treatments, sources = [], {}
    for column in made:
        source = column.name.removesuffix(_INDICATOR)
        if column.name in positions:
            treatment = Treatment(column, positions[column.name])
            treatment, sources[column.name] = _unconverted(config, treatment)
        elif source in positions and column.levels == ("0", "1"):
            treatment = Treatment(column, positions[source], marks_missing=True)
        else:
            raise frame.unexpected(f"made from the predictors, which {column.name!r} is not")
        treatments.append(learned.added_to(treatment))
    preprocessor = Preprocessor(config, tuple(treatments), n_rows)
    if [each.name for each in preprocessor.columns] != [each.name for each in after] or not after:
        raise frame.unexpected("what the preprocessor's steps make")
    converted = (each.column.name for each in treatments if each.originals is not None)
    return Recovered(preprocessor, names, sources, frozenset(converted))


@dataclass(frozen=True)
class _Learned:
    """R's learned values, by column."""

    fills: dict[str, float]
    modes: dict[str, str]
    centers: dict[str, float]
    scales: dict[str, float]

    @classmethod
    def of(cls, values: Node) -> "_Learned":
        fills, centers, scales = (
            dict(zip(values[name].names, values[name].doubles().tolist(), strict=True))
            for name in ("impute_numeric_values", "scale_centers", "scale_coefficients")
        )
        levels = values["impute_level_values"]
        return cls(fills, dict(zip(levels.names, levels.texts(), strict=True)), centers, scales)

    def added_to(self, treatment: Treatment) -> Treatment:
        name, levels = treatment.column.name, treatment.column.levels
        if levels:
            mode = self.modes.get(name)
            return replace(treatment, imputed=None if mode is None else float(levels.index(mode)))
        center, scale = self.centers.get(name, 0.0), self.scales.get(name, 1.0)
        # R makes NaN of a constant or empty column, which no learner then uses.
        usable = math.isfinite(center) and math.isfinite(scale) and scale != 0
        treatment = replace(treatment, imputed=self.fills.get(name))
        return replace(treatment, center=center, scale=scale) if usable else treatment


def _rows(node: Node) -> Node:
    rows = node["preprocessed"]
    return rows if "data.frame" in rows.classes else rows["training"]


def _before_one_hot(after: list[Column], encoded: Node) -> list[Column]:
    """Fold each run of ``<name>_<level>`` columns back into its factor."""
    factors = [Column(name, "factor", read_levels(each)) for name, each in encoded.items().items()]
    factors.reverse()
    made, position = [], 0
    while position < len(after):
        column = after[position]
        if factors and column.name == f"{factors[-1].name}_{factors[-1].levels[0]}":
            column = factors.pop()
            position += len(column.levels) - 1
        made.append(column)
        position += 1
    return made


def _marks_missing(config: Config, column: Column, made: list[Column]) -> bool:
    if not (config.missingness and column.levels == ("0", "1")):
        return False
    return any(each.name + _INDICATOR == column.name for each in made)


def _unconverted(config: Config, treatment: Treatment) -> tuple[Treatment, Column]:
    """Undo `factorNA2missing` and `integer2factor`, and return the predictor too."""
    column = treatment.column
    levels = column.levels
    if config.factorNA2missing and levels[-1:] == (config.factorNA2missing_level,):
        levels = levels[:-1]
        treatment = replace(treatment, missing_level=len(levels))
    if config.integer2factor and levels and all(map(INTEGER.fullmatch, levels)):
        originals = tuple(map(float, levels))
        return replace(treatment, originals=originals), Column(column.name, "integer")
    return treatment, column
