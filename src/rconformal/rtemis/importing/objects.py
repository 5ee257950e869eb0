"""Which reader takes which of rtemis's classes."""

from collections.abc import Callable
from typing import Any

from rconformal.r.rds.layout import Kind, RdsError
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing import configs, hyperparameters, models, regions, resampling
from rconformal.rtemis.importing.properties import class_name, classes_of, not_ported
from rconformal.rtemis.importing.tuning import read_grid_search, read_tuner

_READERS: dict[str, Callable[[Node], Any]] = {
    "Supervised": models.read_single,
    "SupervisedRes": models.read_resampled,
    "PredictionRegion": regions.read_region,
    "Resampler": resampling.read_resampler,
    "ResamplerConfig": resampling.read_resampler_config,
    "ConformalConfig": configs.read_conformal_config,
    "ExecutionConfig": configs.read_execution_config,
    "SupervisedPreprocessorConfig": configs.read_preprocessor_config,
    "DataFingerprint": configs.read_fingerprint,
    "Hyperparameters": hyperparameters.read_hyperparameters,
    "HyperparameterCandidates": hyperparameters.read_candidates,
    "GridSearchConfig": read_grid_search,
    "GridSearch": read_tuner,
}


def read_object(node: Node) -> Any:
    """Convert a file's object."""
    if not (classes := classes_of(node)):
        held = f"the class {node.classes[0]!r}" if node.classes else f"the type {_type(node)}"
        raise RdsError(
            f"holds an R object of {held}, not an rtemis model, config or region. Save what "
            "`train`, `conformal` or a `setup_*` function returned, one object to a file"
        )
    for name in classes:
        if name in _READERS:
            return _READERS[name](node)
    raise not_ported(f"rtemis's class {class_name(node)}")


def _type(node: Node) -> str:
    return Kind(node.kind).name.lower().replace("_", " ")
