"""Prediction intervals and prediction sets."""

from typing import Any, get_args

import numpy as np
import pandas as pd

from rconformal.r.rds.nodes import Node
from rconformal.rtemis.conformal_prediction.configs import Score
from rconformal.rtemis.conformal_prediction.regions import (
    Method,
    PredictionInterval,
    PredictionRegion,
    PredictionSet,
)
from rconformal.rtemis.importing.configs import read_conformal_config, read_fingerprint
from rconformal.rtemis.importing.properties import class_name, setting
from rconformal.rtemis.importing.vectors import read_probabilities
from rconformal.rtemis.options import Number, Text


def read_region(node: Node) -> PredictionRegion:
    """Read a region, of whichever learner. R keeps no row names, so the index counts from 0."""
    shared: dict[str, Any] = {
        "algorithm": node["algorithm"].text(),
        "config": read_conformal_config(node["config"]),
        "method": Text(get_args(Method))("method", node["method"].text()),
        "score": Text(get_args(Score))("score", node["score"].text()),
        "q": Number(nullable=True)("q", setting(node["q"])),
        "n_calibration": node["n_calibration"].integer(),
        "data_fingerprint": read_fingerprint(node["data_fingerprint"]),
        "calibration_fingerprint": read_fingerprint(node["calibration_fingerprint"]),
    }
    if class_name(node) == "PredictionInterval":
        bounds: dict[str, Any] = {
            name: node[name].doubles() for name in ("predicted", "lower", "upper")
        }
        return PredictionInterval(**shared, **bounds, index=_index(node, len(bounds["lower"])))
    class_name(node, "PredictionSet")
    classes = tuple(node["classes"].texts())
    probabilities = read_probabilities(node["predicted_prob"], classes)
    labels, sizes = node["sets"].ragged_texts()
    positions = {label: j for j, label in enumerate(classes)}
    if not positions.keys() >= set(labels) or len(sizes) != len(probabilities):
        raise node["sets"].unexpected("one set of the region's classes for each row")
    mask = np.zeros(probabilities.shape, np.bool_)
    mask[np.repeat(np.arange(len(sizes)), sizes), [positions[label] for label in labels]] = True
    return PredictionSet(
        **shared,
        levels=classes,
        mask=mask,
        probabilities=probabilities,
        index=_index(node, len(sizes)),
    )


def _index(node: Node, n_rows: int) -> pd.Index:
    if not n_rows:
        raise node.unexpected("a region for at least one row")
    return pd.RangeIndex(n_rows)
