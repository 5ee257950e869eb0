"""Class decisions as columns of 0 and 1."""

import numpy as np
import pandas as pd

from rconformal.r.values import as_factor, as_frame, as_vector, label_texts, matrix, vector_type
from rconformal.vennabers.inputs import described


def venn_abers_one_hot(x: object) -> pd.DataFrame:
    """Turn class decisions into one column of 0 and 1 for each level.

    Mirrors R's ``vennabers::venn_abers_one_hot``. It never decides from probabilities.

    Parameters
    ----------
    x : Categorical, booleans, or a frame with a categorical ``.pred_class``
        Booleans give the columns "FALSE" and "TRUE". A missing decision gives a row of NaN.

    Examples
    --------
    >>> venn_abers_one_hot(pd.Categorical(["b", None], categories=["b", "a"]))
         b    a
    0  1.0  0.0
    1  NaN  NaN
    """
    frame = as_frame(x)
    factor = _decisions(x) if frame is None else as_factor(frame.get(".pred_class"))
    if factor is None or not len(factor.categories):
        raise TypeError(
            "`x` must be a Categorical with at least one category, booleans, or a frame with a "
            f"categorical `.pred_class`; got {described(x)}. Convert text with `r.factor`."
        )
    values = (factor.codes[:, np.newaxis] == np.arange(len(factor.categories))).astype(float)
    values[factor.codes < 0] = np.nan
    index = x.index.view() if isinstance(x, pd.DataFrame | pd.Series) else None
    return matrix(values, label_texts(factor.categories), index)


def _decisions(x: object) -> pd.Categorical | None:
    if (factor := as_factor(x)) is not None:
        return factor
    vector = as_vector(x)
    if vector is None:
        return None
    # Nothing but missing values is logical too, as R's NA is.
    if vector_type(vector) != "logical" and not (vector.size and pd.isna(vector).all()):
        return None
    codes = np.where(pd.isna(vector), -1, vector).astype(np.int8)
    return pd.Categorical.from_codes(codes, pd.Index(["FALSE", "TRUE"]))
