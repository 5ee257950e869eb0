"""What each learner's `read` is given, and what it returns."""

from dataclasses import dataclass, field

from rconformal._learners.protocol import Fitted
from rconformal._learners.table import Column, Table
from rconformal.r.rds.nodes import Node


@dataclass(frozen=True, eq=False)
class Saved:
    """One of R's fitted models.

    Attributes
    ----------
    owner, model
        rtemis's object, and the learner's own model in it.
    names
        The predictors that the learner saw.
    columns
        Their types and levels, if a preprocessor has recorded them.
    classes
        The class labels; none for a regression.
    """

    owner: Node
    model: Node
    names: list[str]
    columns: tuple[Column, ...] | None
    classes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Imported:
    """A learner, and the predictors that it takes.

    Attributes
    ----------
    unnamed_levels
        For a factor, how many of its first levels have no name in the file.
    training
        The training rows with their outcome, if the file holds them.
    """

    learner: Fitted
    columns: tuple[Column, ...]
    unnamed_levels: dict[str, int] = field(default_factory=dict)
    training: Table | None = None
