"""From an object to a flat list of JSON records and arrays, in which each part occurs once."""

import json
import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rconformal._storage.container import Contents, is_storable
from rconformal._storage.indexes import stored_index
from rconformal._storage.kinds import KINDS
from rconformal._storage.scalars import SPELLINGS, TAGS
from rconformal._storage.schema import field_types, is_text
from rconformal.rtemis.conformal_prediction.predictor import Draws
from rconformal.rtemis.hyperparameters.estimator import EstimatorHyperparameters

# Longer text, such as a LightGBM model, goes among the arrays and keeps the manifest small.
_LONGEST_INLINE = 1024
_JOBLIB = "`joblib.dump(x, path)` stores it as a pickle, for the same versions of the libraries."


def encode(root: object) -> Contents:
    """List the parts of ``root``, each after those that it refers to, and ``root`` last."""
    if type(root) not in KINDS:
        raise TypeError(
            "`x` must be a model, a conformal predictor, a region or a Venn-Abers calibrator; got "
            f"a {type(root).__name__}. Calibrated workflows hold estimators of other libraries, "
            f"and so cannot be saved either. {_JOBLIB}"
        )
    encoder = _Encoder()
    encoder.value(root)
    return Contents(encoder.objects, encoder.arrays)


class _Encoder:
    def __init__(self) -> None:
        self.objects: list[Any] = []
        self.arrays: list[NDArray[Any]] = []
        # Each value is kept beside its reference, so that no other can take over its id.
        self._seen: dict[int, tuple[object, Any]] = {}
        self._positions: dict[str, int] = {}

    def value(self, value: Any) -> Any:
        cls = type(value)
        if (
            value is None
            or cls is bool
            or (cls is str and len(value) <= _LONGEST_INLINE)
            or (cls is float and math.isfinite(value))
            or (cls is int and value.bit_length() < 64)
        ):
            return value
        if isinstance(value, tuple):
            return list(value) if is_text(value) else [self.value(item) for item in value]
        if cls is dict and all(isinstance(key, str) for key in value):
            return {"dict": {key: self.value(item) for key, item in value.items()}}
        if cls in TAGS:
            return {TAGS[cls]: SPELLINGS[TAGS[cls]].write(value)}
        if isinstance(value, np.generic) and value.dtype.char in "?bBhHiIlLqQefdU":
            return self.value(value.item())
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._reference(value)
        return self._seen[id(value)][1]

    def _reference(self, value: object) -> dict[str, int]:
        if type(value) in KINDS:
            return {"object": self._object(value.copy() if isinstance(value, Draws) else value)}
        if isinstance(value, pd.Index):
            return {"object": self._object(stored_index(value))}
        if isinstance(value, str):
            text = value.encode(errors="surrogatepass")
            return {"text": self._array(np.frombuffer(text, np.uint8))}
        if isinstance(value, np.ndarray) and is_storable(value):
            return {"array": self._array(value)}
        if isinstance(value, EstimatorHyperparameters):
            raise TypeError(
                f"`x` holds a {value.algorithm}, an estimator of another library, which only a "
                f"pickle can store. {_JOBLIB}"
            )
        raise TypeError(f"`x` holds a {type(value).__name__}, which cannot be saved. {_JOBLIB}")

    def _array(self, array: NDArray[Any]) -> int:
        # A view, so that whatever is built from it cannot lock the caller's array.
        self.arrays.append(array.view())
        return len(self.arrays) - 1

    def _object(self, value: Any) -> int:
        """Equal records merge. Arrays never do, so two streams at one position stay two."""
        fields = {name: self.value(getattr(value, name)) for name in field_types(value.__class__)}
        record = [KINDS[type(value)], fields]
        position = self._positions.setdefault(json.dumps(record), len(self.objects))
        if position == len(self.objects):
            self.objects.append(record)
        return position
