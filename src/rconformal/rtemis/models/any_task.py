"""The types of models whose task only the data decide."""

from typing import TYPE_CHECKING

from rconformal.rtemis.models import resampled, single

if TYPE_CHECKING:
    # With a union or the base class, a type checker would refuse `.predicted_prob_test`.
    class AnySupervised(single.Regression, single.Classification):  # type: ignore[misc]
        """A `Regression` or a `Classification`."""

    class AnySupervisedRes(resampled.RegressionRes, resampled.ClassificationRes):  # type: ignore[misc]
        """A `RegressionRes` or a `ClassificationRes`."""

else:
    AnySupervised, AnySupervisedRes = single.Supervised, resampled.SupervisedRes
