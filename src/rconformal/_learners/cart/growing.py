"""Growing a tree depth first, and cutting back each branch as soon as it is complete.

A branch's complexity is the risk that it removes, per split. It stays only if that is above
``cp`` times the root's risk. Nodes and rules are stored in the order of their visit, so that to cut
a branch is to shorten the lists.
"""

import numpy as np

from rconformal._arrays import FloatArray, IntArray
from rconformal._jit import inlined, kernel
from rconformal._learners.cart.gini import class_risk
from rconformal._learners.cart.records import Cases, Control, Rules, Workspace
from rconformal._learners.cart.splitting import deal, split_node
from rconformal._learners.cart.squares import squares_risk

# What a finished branch tells its parent: its top node's risk, its leaves' risk, and its splits.
_Branch = tuple[float, float, int]


@kernel
def grow(
    cases: Cases,
    control: Control,
    work: Workspace,
    right_child: IntArray,
    n_cases: IntArray,
    values: FloatArray,
    first_rule: IntArray,
    rules: Rules,
) -> tuple[int, Rules]:
    """Fill in the arrays of a `Tree`; return the number of nodes, and the rules."""
    depths = control.max_depth + 1
    # The open node at each depth: its number, risk, ceiling, right child's cases and left branch.
    path, risks, ceilings = np.empty(depths, np.int64), np.empty(depths), np.empty(depths)
    waiting, left_branches = [(0, 0)] * depths, [(0.0, 0.0, 0)] * depths
    # Not a literal 0, for which Numba would compile every kernel below a second time.
    n_nodes = depth = start = zero = int(np.int64(0))
    stop = len(cases.y)
    ceiling, price, root_risk = np.inf, 0.0, 0.0
    first_rule[0] = 0
    while True:
        node, n_nodes = n_nodes, n_nodes + 1
        rows = cases.order[0, start:stop] if node else np.arange(stop, dtype=np.uint32)
        if len(cases.risk_scale):
            risk = class_risk(rows, cases.y, cases.weights, cases.risk_scale, values[node])
        else:
            risk = squares_risk(rows, cases.y, cases.weights, values[node])
        if node == 0:
            root_risk, price = risk, control.cp * risk
        right_child[node], n_cases[node], first_rule[n_nodes] = 0, stop - start, first_rule[node]

        # The ceiling is rpart's estimate of the most that a branch from here could be worth.
        is_promising = min(risk, ceiling) > price
        if is_promising and depth < control.max_depth and len(rows) >= control.min_split:
            rules = _with_room(rules, first_rule[node], control.max_surrogates + 1)
            first_rule[n_nodes] = split_node(
                cases, control, work, start, stop, risk, rules, first_rule[node]
            )
        if first_rule[n_nodes] > first_rule[node]:
            path[depth], risks[depth], ceilings[depth] = node, risk, ceiling
            waiting[depth] = deal(cases.order, work.sent, work.spare, start, stop)
            stop, ceiling, depth = waiting[depth][0], min(risk, ceiling) - price, depth + 1
            continue

        branch = (risk, risk, zero)
        while depth and right_child[path[depth - 1]]:
            depth -= 1
            branch = _joined(risks[depth], left_branches[depth], branch)
            complexity = _complexity(branch)
            if complexity <= price:
                branch = (risks[depth], risks[depth], zero)
            # Pruning comes after growth in R, so the nodes above must not learn of it.
            if complexity <= price or complexity * (1 / root_risk) <= control.prune_cp:
                n_nodes = path[depth] + 1
                right_child[n_nodes - 1], first_rule[n_nodes] = 0, first_rule[n_nodes - 1]
        if depth == 0:
            return n_nodes, rules

        parent = depth - 1
        right_child[path[parent]], left_branches[parent] = n_nodes, branch
        start, stop = waiting[parent]
        # At best, the right branch will have no risk at all.
        worth = max((risks[parent] - branch[1]) / (branch[2] + 1), risks[parent] - branch[0])
        ceiling = min(worth, ceilings[parent]) - price


@kernel
def _complexity(branch: _Branch) -> float:
    return (branch[0] - branch[1]) / branch[2] if branch[2] else np.inf


@kernel
def _joined(risk: float, left: _Branch, right: _Branch) -> _Branch:
    """Join two branches under a node. One that would be pruned before it counts as a leaf."""
    weaker, stronger = (left, right) if _complexity(left) < _complexity(right) else (right, left)
    for _ in range(2):
        if _complexity(weaker) < _complexity(_under(risk, weaker, stronger)):
            weaker = (weaker[0], weaker[0], 0)
        weaker, stronger = stronger, weaker
    return _under(risk, weaker, stronger)


@inlined
def _under(risk: float, one: _Branch, other: _Branch) -> _Branch:
    return risk, one[1] + other[1], one[2] + other[2] + 1


@kernel
def _with_room(rules: Rules, n_rules: int, n_more: int) -> Rules:
    """Enlarge the table of levels if need be: its worst case is too large to set aside at once."""
    n_rows, width = rules.level_row[n_rules], rules.level_sides.shape[1]
    if n_rows + n_more <= len(rules.level_sides):
        return rules
    larger = np.empty((2 * (n_rows + n_more), width), np.int8)
    for row in range(n_rows):
        for level in range(width):
            larger[row, level] = rules.level_sides[row, level]
    return Rules(rules.column, rules.cut, rules.side_below, rules.level_row, larger)
