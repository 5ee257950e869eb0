import re
from functools import cache

import lightgbm
import numpy as np
import pytest

from rconformal._learners.lightgbm_text import checked_shape


@cache
def text_of(**settings):
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=200), rng.integers(0, 5, 200)])
    n_classes = settings.get("num_class", 2)
    y = (x[:, 0] + x[:, 1] % 2 * 3).clip(0, n_classes - 1).round()
    fixed = {"verbosity": -1, "num_threads": 1, "num_leaves": 3, "min_data_per_group": 5}
    data = lightgbm.Dataset(x, y, categorical_feature=[1], feature_name=["é", "b"])
    return lightgbm.train(fixed | settings, data, 3).model_to_string()


@pytest.mark.parametrize(
    "settings",
    [
        {"reg_sqrt": True},
        {"objective": "binary"},
        {"objective": "quantile"},
        {"objective": "multiclass", "num_class": 3},
        {"objective": "multiclassova", "num_class": 3},
        {"linear_tree": True},
        {"linear_tree": True, "min_data_in_leaf": 500},
        {"min_data_in_leaf": 500},
        {"monotone_constraints": (-1, 0)},
        {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.5},
    ],
    ids=str,
)
def test_what_lightgbm_writes_passes(settings):
    assert checked_shape(text_of(**settings)) == (2, settings.get("num_class", 1))


@pytest.mark.parametrize(
    ("pattern", "edit"),
    [
        (r"\nsplit_feature=\d", "\nsplit_feature=2"),
        (r"left_child=-?\d", "left_child=0"),
        (r"right_child=-?\d", "right_child=-4"),
        (r"num_leaves=3", "num_leaves=4"),
        (r"\nthreshold=0 ", "\nthreshold=1 "),
        (r"num_cat=1", "num_cat=0"),
        (r"cat_boundaries=0 1", "cat_boundaries=0 2"),
        (r"leaf_value=\S+ ", "leaf_value="),
        (r"leaf_value=\S+ ", "leaf_value=x "),
        (r"leaf_features= *0", "leaf_features=2"),
        (r"num_features=0", "num_features=1"),
        (r"objective=regression", "objective=multiclass num_class:3"),
        (r"\n\nTree=0", "\ntree_sizes=1 2 3\n\nTree=0"),
        (r"\[metric: l2\]", "[metric]"),
        (r"(?s)end of trees.*", ""),
    ],
)
def test_an_edited_model_is_refused(pattern, edit):
    sound = re.sub("tree_sizes=.*\n", "", text_of(linear_tree=True))
    assert checked_shape(sound) == (2, 1)
    with pytest.raises(ValueError, match="The LightGBM model"):
        checked_shape(re.sub(pattern, edit, sound, count=1))
