"""LightGBM's boosters and forests, which R saves as LightGBM's own text."""

from rconformal._learners.lightgbm import LightGBMFit
from rconformal._learners.lightgbm_text import checked_shape
from rconformal.rtemis.importing.learners.base import Imported, Saved
from rconformal.rtemis.importing.properties import setting
from rconformal.rtemis.importing.vectors import columns_with_levels


def read(saved: Saved) -> Imported:
    """Read the trees, which R has cut at the best round."""
    encoder = saved.owner["preprocessor_internal"]
    columns = columns_with_levels(saved.names, encoder["values"]["factor2integer_levels"])
    # The predictors' names, of which LightGBM makes no use here, may be in any encoding.
    text = saved.model["raw"].raw().removesuffix(b"\0").decode(errors="replace")
    n_outputs = len(saved.classes) if len(saved.classes) > 2 else 1
    if checked_shape(text) != (len(columns), n_outputs):
        raise saved.model.unexpected("trees of the model's predictors and outcome")
    best = setting(saved.model["best_iter"])
    return Imported(LightGBMFit(text, max(best, 0) if type(best) is int else 0), columns)
