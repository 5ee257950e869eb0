import pandas as pd
import pytest

from rconformal.rtemis import RtemisDimError, RtemisLevelMismatch, predict
from tests.rtemis.importing.answers import kept_model


def assert_same(model, changed, new):
    assert (predict(model, changed) == predict(model, new)).all(axis=None)


def test_glmnet_matches_the_levels_that_its_file_names_by_label():
    model, frames = kept_model("glmnet-tuned-folds")
    new = frames["new"]
    swapped = new["island"].cat.reorder_categories(["Torgersen", "Dream", "Biscoe"])
    assert_same(model, new.assign(island=swapped), new)
    named = new[new["island"] != "Torgersen"]
    assert_same(model, named.astype({"island": str}), named)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("island", lambda x: x.cat.reorder_categories(["Biscoe", "Dream", "Torgersen"])),
        ("island", lambda x: x.astype(str)),
        ("island", lambda x: x.cat.add_categories("Anvers")),
        ("island", lambda x: x.cat.remove_categories("Dream")),
        ("island", lambda x: x.cat.rename_categories({"Dream": "dream"})),
        ("size", lambda x: x.cat.as_unordered()),
        ("size", lambda x: x.cat.remove_categories("small")),
        ("size", lambda x: x.astype(str)),
    ],
)
def test_glmnet_never_guesses_a_level_that_its_file_does_not_name(name, change):
    model, frames = kept_model("glmnet-tuned-folds")
    new = frames["new"]
    with pytest.raises(RtemisLevelMismatch, match=f"'{name}' of `newdata` must be a Categorical"):
        predict(model, new.assign(**{name: change(new[name])}))


def test_a_converted_integer_may_come_as_a_number_or_as_a_label():
    model, frames = kept_model("ranger-integers")
    new = frames["new"]
    assert_same(model, new.assign(brood=pd.Categorical(new["brood"], [10, 2, 1])), new)
    for unseen in (3, "two"):
        with pytest.raises(RtemisLevelMismatch, match="brood"):
            predict(model, new.assign(brood=unseen))


def test_a_removed_predictor_may_hold_anything_or_be_absent():
    model, frames = kept_model("cart-preprocessed")
    new = frames["new"]
    assert_same(model, new.assign(sex=0.5), new)
    assert_same(model, new.assign(sex="unknown"), new)
    assert_same(model, new.drop(columns="sex"), new)
    with pytest.raises(RtemisDimError, match="in their order"):
        predict(model, new.iloc[:, ::-1])


@pytest.mark.parametrize("name", ["glm", "cart", "ranger-quantiles", "lightgbm"])
def test_other_learners_match_every_level_by_label(name):
    model, frames = kept_model(name)
    new = frames["new"]
    assert_same(model, new.assign(island=new["island"].astype(object).astype("category")), new)
    with pytest.raises(RtemisLevelMismatch, match="Anvers"):
        predict(model, new.assign(island="Anvers"))
