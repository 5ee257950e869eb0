"""Sending cases down a tree."""

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._jit import inlined, kernel
from rconformal._learners.cart.records import NEITHER, RIGHT, Rules


@inlined
def side_by_rule(rules: Rules, rule: int, value: float) -> int:
    """Return where a rule sends a value: nowhere if it is missing, or a level without a side."""
    if np.isnan(value):
        return NEITHER
    if rules.side_below[rule] != NEITHER:
        return int(rules.side_below[rule] if value < rules.cut[rule] else -rules.side_below[rule])
    if 0 <= value < rules.level_sides.shape[1]:
        return int(rules.level_sides[rules.level_row[rule], int(value)])
    return NEITHER


@kernel
def final_nodes(
    x: FloatArray,
    right_child: IntArray,
    n_cases: IntArray,
    first_rule: IntArray,
    rules: Rules,
    use_surrogates: int,
) -> IntArray:
    """Return the node at which each column of ``x`` stops."""
    nodes = np.empty(x.shape[1], np.int64)
    for case in range(x.shape[1]):
        node = 0
        while right_child[node]:
            side, rule = NEITHER, first_rule[node]
            stop = first_rule[node + 1] if use_surrogates else rule + 1
            while side == NEITHER and rule < stop:
                column = rules.column[rule]
                side = side_by_rule(rules, rule, x[column, case])
                rule += 1
            if side == NEITHER and use_surrogates == 2:
                side = np.sign(n_cases[right_child[node]] - n_cases[node + 1])
            if side == NEITHER:
                break
            node = right_child[node] if side == RIGHT else node + 1
        nodes[case] = node
    return nodes
