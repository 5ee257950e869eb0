"""One fit, and the predictors that a model of one or more fits takes."""

from dataclasses import dataclass, replace
from importlib import import_module

from rconformal._learners.table import Column, Table
from rconformal.r.rds.layout import RdsError
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.data.inputs import Inputs
from rconformal.rtemis.importing.hyperparameters import read_recorded, require_learner
from rconformal.rtemis.importing.inputs import RecoveredInputs
from rconformal.rtemis.importing.learners.base import Imported, Saved
from rconformal.rtemis.importing.preprocessing import read_preprocessor
from rconformal.rtemis.importing.properties import class_name, not_ported
from rconformal.rtemis.models.fit import Fit

_MODULES = {"LightRF": "lightgbm"}


@dataclass(frozen=True, eq=False)
class RecoveredFit:
    """A fit, with what it tells about the predictors before preprocessing.

    Attributes
    ----------
    sources
        The types of the predictors that this fit reads.
    training
        The training rows with their outcome, if the file holds them as they were given.
    """

    fit: Fit
    names: tuple[str, ...]
    sources: dict[str, Column]
    integers_or_labels: frozenset[str]
    unnamed_levels: dict[str, int]
    training: Table | None


def refuse_unported(node: Node) -> None:
    """Refuse a single or resampled model by the name of its learner or its decomposition."""
    require_learner(node["algorithm"].text())
    for name in ("decomposition", "decomposition_config"):
        if node[name]:
            method = node[name]["algorithm"].texts() or [class_name(node[name])]
            raise not_ported(f"the decomposition {method[0]}")


def read_fit(
    node: Node, names: tuple[str, ...] | None, classes: tuple[str, ...], n_rows: int
) -> RecoveredFit:
    """Read the preprocessor and the learner of a single model of the predictors ``names``."""
    hyperparameters, seen = read_recorded(node["hyperparameters"]), node["xnames"].texts()
    algorithm = hyperparameters.algorithm
    if algorithm != node["algorithm"].text() or not 0 < len(set(seen)) == len(seen):
        raise node.unexpected(f"a model of {algorithm}, with predictors whose names all differ")
    before = (
        read_preprocessor(node["preprocessor"], names, n_rows) if node["preprocessor"] else None
    )
    preprocessor = before.preprocessor if before else None
    prepared = preprocessor.columns if preprocessor else None
    # On demand, since each learner loads its own kernels.
    module = import_module(f"{__package__}.learners.{_MODULES.get(algorithm, algorithm.lower())}")
    found: Imported = module.read(Saved(node, node["model"], seen, prepared, classes))
    given = prepared or found.columns
    if (
        [(each.name, each.levels) for each in found.columns] != [(c.name, c.levels) for c in given]
        or [column.name for column in given] != seen
        or (before is None and names not in (None, tuple(seen)))
    ):
        raise node["model"].unexpected("a model of the predictors that it is given")
    fit = Fit(hyperparameters, preprocessor, found.learner)
    if before is not None:
        return RecoveredFit(fit, before.names, before.sources, before.integers_or_labels, {}, None)
    sources = {column.name: column for column in found.columns}
    unnamed = found.unnamed_levels
    return RecoveredFit(fit, tuple(seen), sources, frozenset(), unnamed, found.training)


def shared_inputs(fits: list[RecoveredFit]) -> Inputs:
    """Return the predictors that suit each of a model's fits."""
    first, sources = fits[0], dict[str, Column]()
    for fit in fits:
        if fit.names != first.names:
            raise RdsError("is damaged: its folds have different predictors")
        for name, column in fit.sources.items():
            sources[name] = _merged(sources.get(name, column), column)
    columns = tuple(sources.get(name, Column(name)) for name in first.names)
    preprocessor = first.fit.preprocessor
    removed = (preprocessor and preprocessor.config.remove_features) or ()
    unread = tuple(name for name in dict.fromkeys((*first.names, *removed)) if name not in sources)
    either = tuple(sorted(frozenset[str]().union(*(fit.integers_or_labels for fit in fits))))
    if not (either or first.unnamed_levels):
        return Inputs(columns, unread=unread)
    return RecoveredInputs(
        columns, unread=unread, integers_or_labels=either, unnamed_levels=first.unnamed_levels
    )


def _merged(one: Column, other: Column) -> Column:
    """Only a fold whose rows had gaps has the last level, which `factorNA2missing` adds."""
    short, long = sorted((one, other), key=lambda column: len(column.levels))
    if short.is_number != long.is_number or short.levels not in (long.levels, long.levels[:-1]):
        raise RdsError(f"is damaged: its folds disagree about the predictor {one.name!r}")
    return replace(one, levels=short.levels)
