"""A grid search's config and results."""

from typing import Any

from rconformal._arrays import FloatArray
from rconformal.r.rds.layout import Kind
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.hyperparameters.base import r_name
from rconformal.rtemis.importing.hyperparameters import read_recorded
from rconformal.rtemis.importing.properties import class_name, property_names, setting
from rconformal.rtemis.importing.resampling import read_resampler_config
from rconformal.rtemis.tuning.config import GridSearchConfig, setup_GridSearch
from rconformal.rtemis.tuning.result import Tuner

_ID = "param_combo_id"
_SETTINGS = ("search_type", "randomize_p", "metrics_aggregate_fn", "metric", "maximize")


def read_grid_search(node: Node) -> GridSearchConfig:
    """Read what ``setup_GridSearch`` returned."""
    class_name(node, "GridSearchConfig")
    property_names(node, ["resampler_config", *_SETTINGS])
    given = {name: setting(node[name]) for name in _SETTINGS}
    return setup_GridSearch(read_resampler_config(node["resampler_config"]), **given)


def read_tuner(node: Node) -> Tuner:
    """Read a finished search."""
    class_name(node, "GridSearch")
    hyperparameters, results = read_recorded(node["hyperparameters"]), node["tuning_results"]
    ours = {r_name(name): name for name in hyperparameters.rules}
    columns, chosen = results["param_grid"].items(), node["best_hyperparameters"]
    grid = {ours[name]: _cells(column) for name, column in columns.items() if name in ours}
    training, validation = _scores(results["training"]), _scores(results["validation"])
    sizes = {len(each) for table in (grid, training, validation) for each in table.values()}
    if not grid or len(sizes) != 1:
        raise results.unexpected("tables with a row for each combination")
    winner = tuple(setting(chosen[r_name(name)]) for name in grid)
    rows = list(zip(*grid.values(), strict=True))
    if winner not in rows and any(value is not None for value in winner):
        raise chosen.unexpected("one of the combinations that were tried")
    return Tuner(
        hyperparameters=hyperparameters,
        tuner_config=read_grid_search(node["tuner_config"]),
        resampler_config=read_resampler_config(results["resampler_config"]),
        n_combinations=results["n_combinations"].integer(),
        grid=grid,
        training_scores=training,
        validation_scores=validation,
        best=rows.index(winner) if winner in rows else None,
    )


def _cells(column: Node) -> tuple[Any, ...]:
    return tuple(map(setting, column.elements()) if column.kind == Kind.LIST else column.values())


def _scores(table: Node) -> dict[str, FloatArray]:
    return {name: column.doubles() for name, column in table.items().items() if name != _ID}
