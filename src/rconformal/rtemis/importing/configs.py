"""Configs, which pass through our ``setup_*`` functions and so through their checks."""

from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any, TypeVar

from rconformal.r.rds.nodes import Node
from rconformal.rtemis.conformal_prediction.configs import (
    ConformalConfig,
    setup_CQR,
    setup_CVPlus,
    setup_SplitConformal,
)
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.execution.configs import (
    ExecutionConfig,
    setup_FutureExecution,
    setup_SerialExecution,
)
from rconformal.rtemis.importing.properties import class_name, not_ported, property_names, setting
from rconformal.rtemis.preprocessing.config import (
    SupervisedPreprocessorConfig,
    setup_SupervisedPreprocessor,
)

_Config = TypeVar("_Config")
_CONFORMAL: dict[str, Callable[..., ConformalConfig]] = {
    "SplitConformalConfig": setup_SplitConformal,
    "CVPlusConfig": setup_CVPlus,
    "CQRConfig": setup_CQR,
}
_EXECUTION: dict[str, Callable[..., ExecutionConfig]] = {
    "SerialExecutionConfig": setup_SerialExecution,
    "FutureExecutionConfig": setup_FutureExecution,
    # It differs only in which R package starts the workers.
    "MiraiExecutionConfig": setup_FutureExecution,
}
_FINGERPRINT_TEXTS = ("method", "algorithm", "encoding", "hash", "language", "data_structure")


def set_up(node: Node, setups: Mapping[str, Callable[..., _Config]], *unused: str) -> _Config:
    """Call the ``setup_*`` function of the object's class with its properties but ``unused``."""
    setup = setups.get(class_name(node))
    if setup is None:
        raise not_ported(f"rtemis's class {class_name(node)}")
    names = property_names(node, signature(setup).parameters)
    return setup(**{name: setting(node[name]) for name in names if name not in unused})


def read_conformal_config(node: Node) -> ConformalConfig:
    """Read a split, CV+ or CQR config."""
    if class_name(node) != "CQRConfig":
        _require_seed(node)
    return set_up(node, _CONFORMAL)


def read_execution_config(node: Node) -> ExecutionConfig:
    """Read a serial or parallel config that stands alone, and so is there to train with."""
    if node["device"]:
        raise not_ported("a `device`", "Everything runs on the CPU.")
    return read_recorded_execution(node)


def read_recorded_execution(node: Node) -> ExecutionConfig:
    """Read how a model was trained, less the device, which has no bearing on its predictions."""
    _require_seed(node)
    return set_up(node, _EXECUTION, "device")


def read_preprocessor_config(node: Node) -> SupervisedPreprocessorConfig:
    """Read the steps. `setup_SupervisedPreprocessor` refuses by name those that are not ported."""
    return set_up(node, {"SupervisedPreprocessorConfig": setup_SupervisedPreprocessor})


def read_fingerprint(node: Node) -> DataFingerprint | None:
    """Read R's hash of a data set, if there is one."""
    if not node:
        return None
    texts: dict[str, Any] = {name: node[name].text() for name in _FINGERPRINT_TEXTS}
    return DataFingerprint(
        **texts,
        n_rows=node["n_rows"].integer(),
        n_cols=node["n_cols"].integer(),
        column_names=tuple(node["column_names"].texts()),
        source=node["source"].text() if node["source"] else None,
    )


def _require_seed(node: Node) -> None:
    """R has always drawn it. Without one, ``setup_*`` would draw from our stream."""
    node["seed"].integer()
