"""The type of a region whose kind only the data decide."""

from typing import TYPE_CHECKING

from rconformal.rtemis.conformal_prediction import regions

if TYPE_CHECKING:
    # With a union or the base class, a type checker would refuse both `.lower` and `.sets`.
    class AnyRegion(regions.PredictionInterval, regions.PredictionSet):  # type: ignore[misc]
        """A `PredictionInterval` for a regression, a `PredictionSet` for a classifier."""

else:
    AnyRegion = regions.PredictionRegion
