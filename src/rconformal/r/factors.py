"""R's `factor`."""

from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import IntArray
from rconformal.r.arguments import flag
from rconformal.r.collation import sorted_text
from rconformal.r.values import as_factor, as_vector, label_text, label_texts, vector_type


def factor(
    x: Any = (),
    levels: Any = None,
    labels: Any = None,
    exclude: Any = None,
    ordered: bool | None = None,
) -> pd.Categorical:
    """Encode a vector as a Categorical whose categories are text. Mirrors R's ``factor``.

    Parameters
    ----------
    x
        n values. Missing ones stay missing.
    levels
        The values that count, in order; all others become missing. By default those that occur:
        numbers ascending, text as R sorts it in an English locale, a Categorical's in its order.
    labels
        A name for each level, where equal names merge levels; or one stem to number.
    exclude
        Values to leave out of the levels.
    ordered
        Whether the levels are ranked; by default, whether those of ``x`` are.

    Examples
    --------
    >>> list(factor(["Yes", "no", "Yes"]).categories)
    ['no', 'Yes']
    >>> list(factor([1.0, 0.0, 1.0], labels=["absent", "present"]))
    ['present', 'absent', 'present']
    """
    codes, found = _encoded(x)
    # Doubles that differ beyond 15 figures share a label, and so a level.
    wanted = list(dict.fromkeys(found)) if levels is None else _texts("levels", levels)
    if exclude is not None:
        excluded = set(_texts("exclude", exclude))
        wanted = [level for level in wanted if level not in excluded]
    if labels is None and len(set(wanted)) < len(wanted):
        raise ValueError(f"`levels` must be distinct; got {wanted}.")
    names = wanted if labels is None else _names(labels, len(wanted))
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    place_of_level = {level: places[name] for level, name in zip(wanted, names, strict=True)}
    recode = np.array([*(place_of_level.get(level, -1) for level in found), -1])
    if ordered is None:
        ordered = bool(getattr(as_factor(x), "ordered", False))
    dtype = pd.CategoricalDtype(list(places), flag("ordered", ordered))
    return pd.Categorical.from_codes(recode[codes], dtype=dtype, validate=False)


def _encoded(x: object) -> tuple[IntArray, list[str]]:
    """Return the labels that occur, in R's order, and each value's place there (-1 if missing)."""
    given = as_factor(x)
    if given is not None:
        used = given.remove_unused_categories()
        return np.asarray(used.codes), label_texts(used.categories)
    if isinstance(x, pd.Series) and isinstance(x.dtype, pd.StringDtype):
        return _in_text_order(*pd.factorize(x))
    vector = as_vector(x)
    if vector is None:
        raise TypeError(f"`x` must be a vector; got a {type(x).__name__}.")
    if vector.dtype != object:
        codes, numbers = pd.factorize(vector, sort=True)
        is_time = vector.dtype.kind in "mM"
        return codes, label_texts(pd.Index(numbers).astype(str) if is_time else numbers)
    codes, items = pd.factorize(vector)
    if vector_type(items) != "character":
        # By their labels, since Python takes True and 1 for one value.
        texts = [None if item is None else label_text(item) for item in vector]
        codes, items = pd.factorize(np.array(texts, object))
    return _in_text_order(codes, items)


def _in_text_order(codes: IntArray, items: Any) -> tuple[IntArray, list[str]]:
    found = label_texts(items)
    labels = sorted_text(found)
    places = {label: place for place, label in enumerate(labels)}
    return np.array([*(places[label] for label in found), -1])[codes], labels


def _texts(name: str, values: object) -> list[str]:
    vector = as_vector(values)
    if vector is None:
        raise TypeError(f"`{name}` must be a vector; got a {type(values).__name__}.")
    return label_texts(vector[~pd.isna(vector)])


def _names(labels: object, count: int) -> list[str]:
    names = _texts("labels", labels)
    if len(names) == count:
        return names
    if len(names) != 1:
        raise ValueError(f"`labels` must have 1 value or {count}, one a level; got {len(names)}.")
    return [f"{names[0]}{number}" for number in range(1, count + 1)]
