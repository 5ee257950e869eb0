"""A learner's settings."""

from typing import Any

from rconformal.r.rds.layout import Kind
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.hyperparameters.base import Hyperparameters, TuneOver, r_name
from rconformal.rtemis.hyperparameters.cart import CARTHyperparameters
from rconformal.rtemis.hyperparameters.glm import GLMHyperparameters
from rconformal.rtemis.hyperparameters.glmnet import GLMNETHyperparameters
from rconformal.rtemis.hyperparameters.isotonic import IsotonicHyperparameters
from rconformal.rtemis.hyperparameters.lightgbm import (
    LightGBMHyperparameters,
    LightRFHyperparameters,
    setup_LightRF,
)
from rconformal.rtemis.hyperparameters.ranger import RangerHyperparameters
from rconformal.rtemis.importing.properties import class_name, not_ported, property_names, setting
from rconformal.rtemis.options import NotPorted, Rule
from rconformal.rtemis.tuning.config import tune_over

_KINDS: tuple[type[Hyperparameters], ...] = (
    GLMHyperparameters,
    GLMNETHyperparameters,
    CARTHyperparameters,
    RangerHyperparameters,
    LightGBMHyperparameters,
    LightRFHyperparameters,
    IsotonicHyperparameters,
)
_BY_LEARNER = {kind.algorithm: kind for kind in _KINDS}
_STATE = (".tuned", "resampled", "n_workers")
# Where LightGBM ran, which has no bearing on what its trees predict.
_DEVICE = "device_type"


def require_learner(name: str) -> type[Hyperparameters]:
    """Return the class of a learner's settings, or refuse the learner by name."""
    if name not in _BY_LEARNER:
        raise not_ported(f"the learner {name}", f"These are: {', '.join(_BY_LEARNER)}.")
    return _BY_LEARNER[name]


def read_hyperparameters(node: Node) -> Hyperparameters:
    """Read settings that stand alone, and so are there to train with."""
    found = read_recorded(node)
    NotPorted()(_DEVICE, setting(node[_DEVICE]))
    if isinstance(found, RangerHyperparameters):
        found.require_ported()
    return found


def read_recorded(node: Node) -> Hyperparameters:
    """Read the settings that R trained with. An option that is not ported is kept on record."""
    if node["variant"] or class_name(node) == "HyperparametersSet":
        raise not_ported("a list of variants as `hyperparameters`", "Train the best one alone.")
    kind = require_learner(class_name(node, "Hyperparameters").removesuffix("Hyperparameters"))
    property_names(node, [*map(r_name, kind.rules), *_STATE, _DEVICE])
    # R's classes compute their constants, and so do not save them.
    constants = {name: setup_LightRF()[name] for name in kind.constant}
    values = {
        name: constants[name] if name in constants else _value(name, node[r_name(name)], rule)
        for name, rule in kind.rules.items()
    }
    return kind(
        values,
        is_tuned=setting(node[".tuned"]) == 1,
        resampled=node["resampled"].integer(),
        n_workers=node["n_workers"].integer(),
    )


def read_candidates(node: Node) -> TuneOver:
    """Read what ``tune_over`` returned."""
    class_name(node, "HyperparameterCandidates")
    return tune_over([setting(each) for each in node["candidates"].elements()])


def _typed(name: str, value: Any, rule: Rule) -> Any:
    """Give one value the type that ``setup_*`` gives it."""
    if isinstance(rule, NotPorted):
        return value
    value = rule(name, value)
    return value[0] if name == "lambda_" and value and len(value) == 1 else value


def _value(name: str, node: Node, rule: Rule) -> Any:
    if node.kind != Kind.OBJECT:
        return _typed(name, setting(node), rule)
    candidates = read_candidates(node).candidates
    return TuneOver(tuple(_typed(name, each, rule) for each in candidates))
