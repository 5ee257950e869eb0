"""Schemas: neutral names for columns and classes, and the way into them."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
import pandas as pd

from rconformal._errors import listed
from rconformal.r.printing import list_printout
from rconformal.r.values import as_factor, as_numbers, label_text, label_texts
from rconformal.vennabers.inputs import Level, described, number_vector
from rconformal.vennabers.options import NOT_GIVEN, NotGiven, choice
from rconformal.vennabers.workflows.names import check_names, read_frame, read_name, select

CLASSIFICATIONS: tuple[Literal["binary", "ovo", "ovr"], ...] = ("binary", "ovo", "ovr")
EVENT_LEVELS = ("first", "second")

_TAG = "vennabers_schema"


@dataclass(frozen=True, repr=False)
class Schema:
    """The names of a data set, as `venn_abers_schema` returns them. R's other fields are derived.

    Attributes
    ----------
    columns, classes : dict
        The encoded name of each original column, and of each class.
    """

    version: ClassVar[int] = 1

    outcome: Hashable
    original_columns: tuple[Hashable, ...]
    class_levels: tuple[Level, ...] | None = None
    ordered: bool = False
    classification: str | None = None
    event_level: str | None = None

    @property
    def mode(self) -> str:
        return "regression" if self.class_levels is None else "classification"

    @property
    def columns(self) -> dict[Hashable, str]:
        return {name: f"vaV{i:04}" for i, name in enumerate(self.original_columns, 1)}

    @property
    def classes(self) -> dict[Level, str]:
        return {level: f"vaL{i:04}" for i, level in enumerate(self.class_levels or (), 1)}

    @property
    def encoded_outcome(self) -> str:
        return self.columns[self.outcome]

    @property
    def encoded_predictors(self) -> list[str]:
        return [code for name, code in self.columns.items() if name != self.outcome]

    @property
    def event_class(self) -> Level | None:
        if self.class_levels is None or self.event_level is None:
            return None
        return self.class_levels[EVENT_LEVELS.index(self.event_level)]

    @property
    def options(self) -> dict[str, str]:
        """The options of a workflow that this schema fixes."""
        options = {
            "outcome": self.encoded_outcome,
            "classification": self.classification,
            "event_level": self.event_level,
        }
        return {name: value for name, value in options.items() if value is not None}

    def tag(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Mark a frame of our own as encoded by this schema."""
        frame.attrs[_TAG] = self._signature
        return frame

    def read_frame(self, argument: str, value: object) -> pd.DataFrame:
        """Require a data frame that no other schema has encoded."""
        frame = read_frame(argument, value)
        if frame.attrs.get(_TAG, self._signature) != self._signature:
            raise ValueError(f"`{argument}` was encoded with another schema. Pass that schema.")
        return frame

    def check_encoded(self, argument: str, frame: pd.DataFrame) -> None:
        """Require the encoded predictors, perhaps the encoded outcome, and nothing else."""
        found = set(self.read_frame(argument, frame).columns) - {self.encoded_outcome}
        if found != set(self.encoded_predictors):
            raise ValueError(
                f"`{argument}` must have the schema's encoded columns; got "
                f"{listed(label_texts(frame.columns))}. Pass it through `venn_abers_encode`."
            )

    def check_encoded_outcome(self, y: object) -> None:
        """Require the encoded classes in their order, which fixes the event."""
        if self.class_levels is None:
            return
        factor = as_factor(y)
        expected = (list(self.classes.values()), self.ordered)
        if factor is None or (factor.categories.tolist(), factor.ordered) != expected:
            raise ValueError(
                "The outcome must be a Categorical of the schema's encoded classes, in their "
                "order. Pass the data through `venn_abers_encode`."
            )

    def _r_list(self) -> tuple[dict[str, object], str]:
        names = label_texts(self.original_columns)
        levels = label_texts(self.class_levels or ())
        fields = {
            "version": self.version,
            "outcome": label_text(self.outcome),
            "encoded_outcome": self.encoded_outcome,
            "original_columns": names,
            "columns": pd.Series(list(self.columns.values()), names),
            "class_levels": levels or None,
            "classes": pd.Series(list(self.classes.values()), levels, "string"),
            "ordered": self.ordered,
            "mode": self.mode,
            "classification": self.classification,
            "event_level": self.event_level,
            "event_class": None if self.event_class is None else label_text(self.event_class),
        }
        return fields, "vennabers_schema"

    def __repr__(self) -> str:
        return list_printout(*self._r_list())

    @cached_property
    def _signature(self) -> str:
        # Text, because pandas copies `attrs` deeply at every step and writes them to Parquet.
        names = [label_texts(part or ()) for part in (self.original_columns, self.class_levels)]
        options = [self.encoded_outcome, self.ordered, self.classification, self.event_level]
        return json.dumps([*names, *options])


def venn_abers_schema(
    data: object,
    outcome: Hashable,
    classification: str | NotGiven = NOT_GIVEN,
    event_level: str | NotGiven = NOT_GIVEN,
) -> Schema:
    """Give a data set's columns and classes neutral names. Mirrors R's ``venn_abers_schema``.

    R needs this because tidymodels reserves names such as ``id``. Here only a class named
    ``class`` needs it, and the function exists so that scripts carry over.

    Parameters
    ----------
    data : DataFrame
    outcome : str
        A column of numbers for regression, or a categorical one.
    classification : {"binary", "ovo", "ovr"}, default "binary"
    event_level : {"first", "second"}, default "first"
        Only for "binary".

    Examples
    --------
    >>> data = pd.DataFrame({"id": [1, 2], "y": pd.Categorical(["no", "yes"])})
    >>> schema = venn_abers_schema(data, "y")
    >>> schema.columns, schema.classes
    ({'id': 'vaV0001', 'y': 'vaV0002'}, {'no': 'vaL0001', 'yes': 'vaL0002'})
    """
    frame = read_frame("data", data)
    column = select("data", frame, [read_name("outcome", outcome)]).iloc[:, 0]
    columns = tuple(frame.columns.tolist())
    if as_numbers(column) is not None:
        if classification is not NOT_GIVEN or event_level is not NOT_GIVEN:
            raise ValueError(
                f"The outcome {outcome!r} holds numbers, which means regression, so "
                "`classification` and `event_level` do not apply. For classes, make it categorical."
            )
        number_vector(str(outcome), column)
        return Schema(outcome, columns)
    kind = choice(
        "classification",
        "binary" if classification is NOT_GIVEN else classification,
        CLASSIFICATIONS,
    )
    if kind != "binary" and event_level is not NOT_GIVEN:
        raise ValueError('`event_level` does not apply unless `classification="binary"`.')
    event = choice(
        "event_level", "first" if event_level is NOT_GIVEN else event_level, EVENT_LEVELS
    )
    factor = _read_factor(outcome, column)
    levels = tuple(factor.categories.tolist())
    if len(levels) < 2 or (kind == "binary" and len(levels) > 2):
        raise ValueError(
            f'The outcome {outcome!r} must have two classes, or more for "ovo" and "ovr"; got '
            f"{len(levels)} with `classification={kind!r}`."
        )
    check_names(f"The classes of {outcome!r}", label_texts(levels))
    ordered = bool(factor.ordered)
    return Schema(outcome, columns, levels, ordered, kind, event if kind == "binary" else None)


def venn_abers_encode(data: object, schema: Schema) -> pd.DataFrame:
    """Return a copy of ``data`` under the schema's names. Mirrors R's ``venn_abers_encode``.

    Columns take the schema's order, and classes are matched by label. The outcome may be absent.

    Examples
    --------
    >>> data = pd.DataFrame({"id": [1, 2], "y": pd.Categorical(["no", "yes"])})
    >>> venn_abers_encode(data, venn_abers_schema(data, "y"))
       vaV0001  vaV0002
    0        1  vaL0001
    1        2  vaL0002
    """
    frame = check_schema(schema).read_frame("data", data)
    codes = schema.columns
    if unknown := [name for name in frame.columns if name not in codes]:
        raise ValueError(f"`data` has the columns {unknown}, which `schema` lacks. Drop them.")
    has_outcome = schema.outcome in frame.columns
    names = [name for name in codes if name != schema.outcome or has_outcome]
    encoded = select("data", frame, names).copy()
    encoded.columns = pd.Index([codes[name] for name in names])
    if has_outcome and schema.class_levels is None:
        number_vector(str(schema.outcome), encoded[schema.encoded_outcome])
    elif has_outcome:
        factor = _read_factor(schema.outcome, encoded[schema.encoded_outcome])
        classes = schema.classes
        subject = f"The outcome {schema.outcome!r}"
        encoded[schema.encoded_outcome] = relabel(subject, factor, classes, ordered=schema.ordered)
    return schema.tag(encoded)


def check_schema(schema: object) -> Schema:
    """Require a result of `venn_abers_schema`."""
    if not isinstance(schema, Schema):
        raise TypeError(f"`schema` must come from `venn_abers_schema`; got {described(schema)}.")
    return schema


def relabel(
    subject: str,
    factor: pd.Categorical,
    labels: dict[Level, str] | dict[str, Level],
    *,
    ordered: bool,
) -> pd.Categorical:
    """Replace each label as ``labels`` says. Its values, in their order, become the categories."""
    positions = {text: position for position, text in enumerate(label_texts(labels))}
    found = label_texts(factor.categories)
    if unknown := [text for text in found if text not in positions]:
        raise ValueError(
            f"{subject} has the classes {listed(unknown)}, which are not among the schema's "
            f"({listed(list(positions))})."
        )
    codes = np.array([*(positions[text] for text in found), -1])[factor.codes]
    return pd.Categorical.from_codes(codes, pd.Index(list(labels.values())), ordered)


def without_tag(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy that belongs to no schema."""
    plain = frame.copy()
    plain.attrs.pop(_TAG, None)
    return plain


def _read_factor(outcome: Hashable, column: object) -> pd.Categorical:
    factor = as_factor(column)
    if factor is None:
        raise TypeError(
            f"The outcome {outcome!r} must be categorical to hold classes; got "
            f'{described(column)}. Convert it with `r.factor` or `astype("category")`.'
        )
    return factor
