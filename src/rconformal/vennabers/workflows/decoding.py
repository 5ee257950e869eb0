"""The way back from a schema's neutral names."""

import copy
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from rconformal._errors import listed
from rconformal.r.values import as_factor, as_vector, label_texts, matrix, vector_type
from rconformal.vennabers.inputs import class_totals, described, number_table, number_vector
from rconformal.vennabers.workflows.names import select
from rconformal.vennabers.workflows.schema import Schema, check_schema, relabel, without_tag

# The columns by which tidymodels says where a prediction came from.
_IDENTITY = re.compile(r"\.row|\.config|id([1-9][0-9]*)?")
_CLASS_COLUMNS: dict[str | None, list[str]] = {
    None: [],
    "binary": ["event_class"],
    "ovo": ["event_class", "class_1", "class_2"],
    "ovr": ["event_class", "class"],
}


def venn_abers_decode(x: object, schema: Schema) -> dict[str, Any]:
    """Restore the original class names in predictions. Mirrors R's ``venn_abers_decode``.

    Parameters
    ----------
    x : DataFrame or dict
        What `predict` or `venn_abers_details` gave for encoded data. A frame may also hold the
        encoded outcome, and the columns ``.row``, ``.config``, ``id``, ``id2`` and so on.
    schema : Schema

    Returns
    -------
    dict
        ``outcome``, which is the original name, and those of ``prediction``, ``probability``,
        ``class``, ``truth``, ``identity``, ``details``, ``postprocessing`` and ``aggregate`` that
        ``x`` holds.

    Examples
    --------
    >>> from rconformal.vennabers import venn_abers_schema
    >>> schema = venn_abers_schema(pd.DataFrame({"y": pd.Categorical(["no", "yes"])}), "y")
    >>> venn_abers_decode(pd.DataFrame({".pred_class": ["vaL0002"]}), schema)["class"].tolist()
    ['yes']
    """
    check_schema(schema)
    return _decode_details(x, schema) if isinstance(x, Mapping) else _decode_frame("x", x, schema)


def _decode_details(x: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    regression = schema.class_levels is None
    optional = {"postprocessing", "aggregate"} if regression else {"postprocessing"}
    if x.keys() - optional != {"prediction", "details"}:
        raise ValueError(
            "`x` must be a frame of predictions or the result of `venn_abers_details`; got a dict "
            f"with {listed(label_texts(x))}."
        )
    result = _decode_frame("x['prediction']", x["prediction"], schema)
    classes = _CLASS_COLUMNS[schema.classification]
    point = "prediction" if regression else "probability"
    details = _table(x, "details", ["row", "fold", "lower", "upper", point, *classes], schema)
    for name in classes:
        decoded = _decode_classes(name, details[name], schema)
        texts = pd.Index(label_texts(decoded.categories))
        details[name] = texts.array.take(decoded.codes, allow_fill=True)
    result["details"] = details
    if "postprocessing" in x:
        result["postprocessing"] = copy.deepcopy(x["postprocessing"])
    if "aggregate" in x:
        result["aggregate"] = _table(x, "aggregate", ["row", "lower", "upper"], schema)
    return result


def _table(x: Mapping[str, Any], key: str, needed: list[str], schema: Schema) -> pd.DataFrame:
    frame = schema.read_frame(f"x[{key!r}]", x[key])
    select(f"x[{key!r}]", frame, needed)
    return without_tag(frame)


def _decode_frame(argument: str, x: object, schema: Schema) -> dict[str, Any]:
    frame = schema.read_frame(argument, x)
    regression = schema.class_levels is None
    probabilities = [f".pred_{code}" for code in schema.classes.values()]
    identity = [name for name in frame.columns if _IDENTITY.fullmatch(str(name))]
    point = ".pred" if regression else ".pred_class"
    known = {*probabilities, *identity, point, schema.encoded_outcome}
    if unknown := [name for name in frame.columns if name not in known]:
        raise ValueError(
            f"`{argument}` has the columns {unknown}, which are neither predictions nor the "
            "outcome under this schema. Drop them."
        )
    result: dict[str, Any] = {"outcome": schema.outcome}
    if any(name in frame.columns for name in probabilities):
        block = select(argument, frame, probabilities)
        table = number_table(argument, block, probabilities, "class", unit=True)
        class_totals(argument, table, block)
        result["probability"] = matrix(table.T, list(schema.classes), frame.index.view())
    roles = {point: "prediction" if regression else "class", schema.encoded_outcome: "truth"}
    for name, role in roles.items():
        if name in frame.columns and regression:
            result[role] = number_vector(name, frame[name]).copy()
        elif name in frame.columns:
            result[role] = _decode_classes(name, frame[name], schema)
    if identity:
        result["identity"] = without_tag(frame[identity])
    return result


def _decode_classes(name: str, column: object, schema: Schema) -> pd.Categorical:
    factor = as_factor(column)
    if factor is None:
        texts = as_vector(column)
        if texts is None or (texts.size and vector_type(texts) != "character"):
            raise TypeError(f"`{name}` must hold encoded classes; got {described(column)}.")
        factor = pd.Categorical(texts)
    labels = {code: level for level, code in schema.classes.items()}
    return relabel(f"`{name}`", factor, labels, ordered=schema.ordered)
