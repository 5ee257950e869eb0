"""A calibrated model that makes regions for new rows."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, cast

import pandas as pd

from rconformal._arrays import FloatArray
from rconformal._core.conformal.ranks import conformal_rank
from rconformal._errors import RtemisDimError
from rconformal._learners.table import Table
from rconformal.r.stream import Stream
from rconformal.rtemis.conformal_prediction.any_region import AnyRegion
from rconformal.rtemis.conformal_prediction.configs import ConformalConfig, Score
from rconformal.rtemis.conformal_prediction.regions import METHOD_NAMES, Method, PredictionRegion
from rconformal.rtemis.data.fingerprint import DataFingerprint
from rconformal.rtemis.models.base import Model
from rconformal.rtemis.models.sample import Sample
from rconformal.rtemis.options import Whole
from rconformal.rtemis.printing import class_line, format_list

# One for all predictors, so that they hold nothing that cannot be pickled. A draw is brief.
_DRAWING = threading.Lock()

Draw = Callable[[], FloatArray | None]


@dataclass(frozen=True, eq=False)
class Draws:
    """The APS stream: where the new rows' draws begin, and where the next row's is."""

    start: Stream
    current: Stream

    def copy(self) -> "Draws":
        """Return independent draws at the same position, never one in the middle of a batch."""
        with _DRAWING:
            return Draws(self.start, self.current.copy())

    def take(self, size: int, offset: int | None) -> FloatArray:
        """Draw the next uniforms; or, without moving on, those from position ``offset``."""
        if offset is None:
            with _DRAWING:
                return self.current.uniforms(size)
        stream = self.start.copy()
        stream.skip(offset)
        return stream.uniforms(size)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConformalPredictor(ABC):
    """A model with its calibration done. Made by `conformalize`.

    Attributes
    ----------
    model, config, score
        What makes the regions.
    calibration, scores
        The calibration outcomes with their predictions, and their n scores.
    """

    region_class: ClassVar[type[PredictionRegion]]

    model: Model
    config: ConformalConfig
    method: Method
    score: Score
    calibration: Sample
    scores: FloatArray
    calibration_fingerprint: DataFingerprint | None
    draws: Draws | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.rank <= self.n_calibration:
            raise ValueError(f"There is no score of rank {self.rank} among {self.n_calibration}.")

    @property
    def n_calibration(self) -> int:
        """The number of calibration scores."""
        return len(self.scores)

    @property
    def rank(self) -> int:
        """Which score, from the smallest, decides: ``ceil((n + 1) * (1 - alpha))``."""
        return conformal_rank(self.n_calibration, self.config.alpha)

    @property
    def q(self) -> float | None:
        """The threshold on the scores; None for the fold methods."""
        return None

    def predict(self, newdata: Any, *, offset: int | None = None) -> AnyRegion:
        """Return the regions of new rows.

        An APS set depends on one random draw for its row. A predictor moves on through those
        draws, so rows sent one at a time get the sets that R gives the whole batch.

        Parameters
        ----------
        newdata
            m rows of the training predictors, in their order and without the outcome.
        offset
            Treat the rows as standing at this position of the batch, from 0, and change no state.
            Copies of a predictor in a process pool need it, or they would repeat their draws.

        Returns
        -------
        PredictionInterval or PredictionSet
            Intervals for a regression, sets for a classifier.
        """
        offset = Whole(0, nullable=True)("offset", offset)
        return self.region(*read_new_rows(self.model, newdata), offset)

    def region(self, features: Table, index: pd.Index, offset: int | None) -> AnyRegion:
        """Return the regions of rows that `read_new_rows` has read."""
        region = self.region_class(
            **self.region_fields(features, partial(self._draw, len(features), offset)),
            algorithm=self.model.algorithm,
            config=self.config,
            method=self.method,
            score=self.score,
            q=self.q,
            n_calibration=self.n_calibration,
            data_fingerprint=DataFingerprint.of(features),
            calibration_fingerprint=self.calibration_fingerprint,
            index=index,
        )
        return cast(AnyRegion, region)

    def __repr__(self) -> str:
        shown = {
            "algorithm": self.model.algorithm,
            "method": METHOD_NAMES[self.method],
            "score": self.score,
            "alpha": self.config.alpha,
            "n_calibration": self.n_calibration,
            "q": self.q,
        }
        return f"{class_line('ConformalPredictor')}\n{format_list(shown)}"

    def _draw(self, size: int, offset: int | None) -> FloatArray | None:
        return None if self.draws is None else self.draws.take(size, offset)

    @abstractmethod
    def region_fields(self, features: Table, draw: Draw) -> dict[str, Any]:
        """Return the region's own fields. Draw after the checks, so refused rows use no draws."""


def read_new_rows(model: Model, newdata: object) -> tuple[Table, pd.Index]:
    """Read ``newdata``, which must have rows."""
    features, index = model.read_newdata(newdata)
    if len(features) == 0:
        raise RtemisDimError("`newdata` has no rows.")
    return features, index
