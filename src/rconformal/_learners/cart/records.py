"""What the kernels of a tree pass to each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray

Rows = NDArray[np.uint32]
Sides = NDArray[np.int8]

LEFT, NEITHER, RIGHT = -1, 0, 1


class Control(NamedTuple):
    """The settings of one tree. A ``prune_cp`` below 0 prunes nothing."""

    cp: float
    prune_cp: float
    max_depth: int
    min_split: int
    min_bucket: int
    max_surrogates: int
    use_surrogates: int
    agreement_among_present: bool


class Cases(NamedTuple):
    """The training data.

    Attributes
    ----------
    x
        p x n, with NaN for a missing value.
    order
        p x n. Each node owns one stretch, in which its cases stand sorted by each predictor.
    n_levels
        For each predictor that is an unordered factor, its number of levels; 0 for the others.
    risk_scale, split_scale
        What a unit of each class's weight counts in a node's risk and in the Gini index. Empty for
        a regression.
    """

    x: FloatArray
    y: FloatArray
    weights: FloatArray
    order: Rows
    n_levels: IntArray
    costs: FloatArray
    risk_scale: FloatArray
    split_scale: FloatArray


class Rules(NamedTuple):
    """A list of splits, laid out as the fields of the same names in `Tree`."""

    column: IntArray
    cut: FloatArray
    side_below: Sides
    level_row: IntArray
    level_sides: Sides


class Workspace(NamedTuple):
    """Arrays that every node reuses.

    Attributes
    ----------
    candidates, scores
        The best rule on each predictor, and its merit (0 if there is none).
    sent, votes
        The side of each case, and that times its weight.
    largest_gain
        One number: the largest gain in the tree so far.
    """

    candidates: Rules
    scores: FloatArray
    sent: Sides
    votes: FloatArray
    gathered: FloatArray
    spare: Rows
    largest_gain: FloatArray
