"""The check of a LightGBM model's text that comes from a file.

LightGBM trusts that text: it follows the positions in it without bounds checks, and a tree that it
cannot parse ends the process.
"""

import re

_REAL = r"-?+(?:\d{1,20}+(?:\.\d++)?+(?:e[+-]\d{1,3}+)?+|inf|nan)"
_REALS = rf"(?:{_REAL}(?: {_REAL})*+)?+"
_WHOLES = r"(?:-?+\d{1,10}+(?: -?+\d{1,10}+)*+)?+"

_PER_SPLIT = {
    "split_feature": _WHOLES,
    "split_gain": _REALS,
    "threshold": _REALS,
    "decision_type": _WHOLES,
    "left_child": _WHOLES,
    "right_child": _WHOLES,
}
_PER_LEAF = {"leaf_value": _REALS, "leaf_weight": _REALS, "leaf_count": _WHOLES}
_TOTALS = {"internal_value": _REALS, "internal_weight": _REALS, "internal_count": _WHOLES}


def _lines(**patterns: str) -> str:
    return "".join(f"{name}=(?P<{name}>{pattern})\n" for name, pattern in patterns.items())


_HEAD = re.compile(
    r"tree\nversion=v\d\nnum_class=(?P<classes>[1-9]\d{0,8})\n"
    r"num_tree_per_iteration=(?P=classes)\nlabel_index=0\nmax_feature_idx=(?P<last>\d{1,9})\n"
    r"objective=(?:multiclass(?:ova)? num_class:(?P=classes)|(?!multiclass)\w+)"
    rf"(?: sqrt| sigmoid:{_REAL})?\n(?:average_output\n)?"
    r"feature_names=[^\0\r\n]+\n(?:monotone_constraints=[-01 ]+\n)?feature_infos=[ -<>-~]+\n"
    r"(?:tree_sizes=(?P<sizes>[\d ]+)\n)?\n",
    re.ASCII,
)
_TREE = re.compile(
    r"Tree=\d+\n"
    + _lines(num_leaves=r"[1-9]\d{0,8}", num_cat=r"\d{1,9}", **_PER_SPLIT, **_PER_LEAF, **_TOTALS)
    + f"(?:{_lines(cat_boundaries=_WHOLES, cat_threshold=_WHOLES)})?"
    + "is_linear=(?:0\n|1\n"
    + _lines(leaf_const=_REALS, num_features=_WHOLES, leaf_features=r"(?:\d{1,9}+ | )*+")
    + _lines(leaf_coeff=rf"(?:{_REAL} | )*+")
    + rf")shrinkage={_REAL}\n\n\n",
    re.ASCII,
)
_TAIL = re.compile(
    r"end of trees\n\nfeature_importances:\n(?:[^\0\r\n]+=\d+\n)*+"
    r"(?:\nparameters:\n(?:\[\w+: [^\0\r\n]*\]\n)*+\nend of parameters\n)?"
    r"(?:\npandas_categorical:null\n)?",
    re.ASCII,
)


def checked_shape(text: str) -> tuple[int, int]:
    """Return the numbers of predictors and of outputs, or raise if the text is not sound."""
    head = _HEAD.match(text)
    if head is None:
        raise ValueError("The LightGBM model's header is damaged.")
    n_features, n_outputs = int(head["last"]) + 1, int(head["classes"])
    sizes: list[int] = []
    position = head.end()
    while (tree := _TREE.match(text, position)) and _is_sound(tree, n_features):
        sizes.append(tree.end() - position)
        position = tree.end()
    if not (sizes and _TAIL.fullmatch(text, position)):
        raise ValueError(f"The LightGBM model is damaged after {len(sizes)} whole trees.")
    if len(sizes) % n_outputs or (head["sizes"] and _wholes(head["sizes"]) != sizes):
        raise ValueError("The LightGBM model's trees are not those that its header lists.")
    return n_features, n_outputs


def _is_sound(tree: re.Match[str], n_features: int) -> bool:
    n_leaves = int(tree["num_leaves"])
    n_splits = n_leaves - 1
    return (
        all(_count(tree[name]) == n_splits for name in (*_PER_SPLIT, *_TOTALS))
        # A tree that never split lists no weight.
        and all(_count(tree[name]) == n_leaves or not n_splits for name in _PER_LEAF)
        and _count(tree["leaf_value"]) == n_leaves
        and _within(_wholes(tree["split_feature"]), n_features)
        # A child is a later split, so that every walk ends, or ~i for leaf number i.
        and all(
            node < child < n_splits or -n_leaves <= child < 0
            for side in ("left_child", "right_child")
            for node, child in enumerate(_wholes(tree[side]))
        )
        and _has_its_categories(tree)
        and (tree["leaf_const"] is None or _has_its_slopes(tree, n_leaves, n_features))
    )


def _has_its_categories(tree: re.Match[str]) -> bool:
    # An odd decision type makes the threshold the number of a set of categories.
    n_sets, types = int(tree["num_cat"]), _wholes(tree["decision_type"])
    if not n_sets:
        return not any(each & 1 for each in types)
    bounds = _wholes(tree["cat_boundaries"] or "")
    sets = (cut for cut, each in zip(tree["threshold"].split(), types, strict=True) if each & 1)
    return (
        len(bounds) == n_sets + 1
        and bounds == sorted(bounds)
        and (bounds[0], bounds[-1]) == (0, _count(tree["cat_threshold"]))
        and all(cut.isdigit() and int(cut) < n_sets for cut in sets)
    )


def _has_its_slopes(tree: re.Match[str], n_leaves: int, n_features: int) -> bool:
    counts, features = _wholes(tree["num_features"]), _wholes(tree["leaf_features"])
    return (
        len(counts) == _count(tree["leaf_const"]) == n_leaves
        and min(counts) >= 0
        and sum(counts) == len(features) == len(tree["leaf_coeff"].split())
        and _within(features, n_features)
    )


def _count(numbers: str) -> int:
    return numbers.count(" ") + 1 if numbers else 0


def _wholes(numbers: str) -> list[int]:
    return list(map(int, numbers.split()))


def _within(positions: list[int], stop: int) -> bool:
    return not positions or (min(positions) >= 0 and max(positions) < stop)
