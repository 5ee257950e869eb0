"""Learning a preprocessor: each step of R's, in R's order, one column at a time."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError, InputValueError
from rconformal._learners.table import Column, Table
from rconformal.r.collation import sorted_text
from rconformal.r.summaries import extended_mean, extended_sum
from rconformal.rtemis.preprocessing.config import SupervisedPreprocessorConfig as Config
from rconformal.rtemis.preprocessing.preprocessor import Preprocessor, Treatment, recoded


def learn_preprocessor(
    config: Config, table: Table, incomplete: Collection[int] = ()
) -> Preprocessor:
    """Decide every column and figure from the training rows alone.

    ``incomplete`` holds the positions of the predictors that have gaps anywhere in the data of
    which ``table`` is a fold. `factorNA2missing` expects gaps in them, though the fold has none.
    """
    treatments, indicators = [], []
    for source in _kept(config, table):
        values = table.values[:, source]
        treatment = _converted(config, Treatment(table.columns[source], source), values)
        has_gaps = bool(np.isnan(values).any())
        if config.factorNA2missing and treatment.column.is_factor:
            if has_gaps or source in incomplete:
                treatment = _with_missing_level(config, treatment, seen=has_gaps)
        elif config.missingness and has_gaps:
            indicator = Column(f"{treatment.column.name}_missing", "factor", ("0", "1"))
            indicators.append(Treatment(indicator, source, marks_missing=True))
        treatments.append(treatment)
    finished = [
        _fitted(config, each, table.values[:, each.source]) for each in treatments + indicators
    ]
    preprocessor = Preprocessor(config, tuple(finished), len(table))
    for name, count in Counter(column.name for column in preprocessor.columns).items():
        if count > 1:
            raise DataValueError(
                f"Preprocessing would make {count} columns named {name!r}, because `missingness` "
                "and `one_hot` build names from the predictors'. Rename a predictor."
            )
    return preprocessor


def _kept(config: Config, table: Table) -> list[int]:
    names = [column.name for column in table.columns]
    unwanted = set(config.remove_features or ())
    if unknown := sorted(unwanted.difference(names)):
        raise InputValueError(
            f"`remove_features` must name predictors; there is no {', '.join(map(repr, unknown))} "
            f"among {', '.join(map(repr, names))}."
        )
    kept = [position for position, name in enumerate(names) if name not in unwanted]
    if config.remove_constants:
        skip = config.remove_constants_skip_missing
        kept = [position for position in kept if not _is_constant(table.values[:, position], skip)]
    if not kept:
        raise InputValueError("`remove_features` and `remove_constants` must leave a predictor.")
    return kept


def _is_constant(values: FloatArray, skip_missing: bool) -> bool:
    counted = _observed(values) if skip_missing else values
    return bool(np.all(counted == counted[:1]))


def _converted(config: Config, treatment: Treatment, values: FloatArray) -> Treatment:
    name, kind = treatment.column.name, treatment.column.kind
    if kind == "integer" and config.integer2factor:
        integers = tuple(np.unique(_observed(values)).tolist())
        levels = tuple(str(int(value)) for value in integers)
        return replace(treatment, column=Column(name, "factor", levels), originals=integers)
    if kind == "logical" and config.logical2factor:
        return replace(treatment, column=Column(name, "factor", ("FALSE", "TRUE")))
    if kind == "logical" and config.logical2numeric:
        return replace(treatment, column=Column(name))
    if kind == "character" and config.character2factor:
        codes = {label: float(code) for code, label in enumerate(treatment.column.levels)}
        levels = tuple(sorted_text(codes))
        originals = tuple(codes[level] for level in levels)
        return replace(treatment, column=Column(name, "factor", levels), originals=originals)
    return treatment


def _with_missing_level(config: Config, treatment: Treatment, *, seen: bool) -> Treatment:
    column, level = treatment.column, config.factorNA2missing_level
    if level in column.levels:
        raise InputValueError(
            f"`factorNA2missing_level` must be a new level, but {column.name!r} has {level!r} "
            "already. Choose another name."
        )
    treatment = replace(treatment, missing_level=len(column.levels))
    if config.one_hot and not seen:
        return treatment  # As in R, the level gets no column of its own.
    return replace(treatment, column=replace(column, levels=(*column.levels, level)))


def _fitted(config: Config, treatment: Treatment, source: FloatArray) -> Treatment:
    """Add the imputed value, the centre and the scale."""
    column = treatment.column
    standardised = (config.scale or config.center) and column.is_number
    if not (config.impute or standardised):
        return treatment
    values = recoded(source, treatment)
    if treatment.missing_level is not None:
        values = np.nan_to_num(values, nan=treatment.missing_level)
    observed = _observed(values)
    if not observed.size:
        return treatment
    with np.errstate(over="ignore", invalid="ignore"):
        if config.impute:
            imputed = _typical(observed, column, config.impute_numeric)
            treatment = replace(treatment, imputed=imputed)
            observed = np.where(np.isnan(values), imputed, values)
        if standardised:
            center, scale = _center_and_scale(observed, config)
            treatment = replace(treatment, column=Column(column.name), center=center, scale=scale)
    if not math.isfinite((treatment.imputed or 0) + treatment.center + treatment.scale):
        raise DataValueError(
            f"Predictor {column.name!r} has values too large to impute or scale, up to "
            f"{np.abs(observed).max()}. Replace or transform them."
        )
    return treatment


def _typical(observed: FloatArray, column: Column, statistic: str) -> float:
    if column.is_factor:
        return float(np.bincount(observed.astype(np.int64)).argmax())
    value = float(np.median(observed)) if statistic == "median" else extended_mean(observed)
    return value if column.kind == "double" else float(np.rint(value))


def _center_and_scale(observed: FloatArray, config: Config) -> tuple[float, float]:
    center = 0.0
    if config.center:
        center = float(observed[0]) if _is_constant(observed, False) else extended_mean(observed)
    if not config.scale:
        return center, 1.0
    squares = extended_sum((observed - center) ** 2)
    # R divides a constant column by 0, which turns it into NaN.
    return center, math.sqrt(squares / max(observed.size - 1, 1)) or 1.0


def _observed(values: FloatArray) -> FloatArray:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values
