"""New data against what training saw: columns by name and order, labels by their text."""

from collections.abc import Sequence

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError, RtemisDimError, RtemisLevelMismatch, listed
from rconformal._learners.table import Column, Table
from rconformal.r.values import label_texts
from rconformal.rtemis.data.untidy import header_hint, label_hint, text_hint

UNKNOWN = -1


def by_code(per_level: Sequence[float], codes: FloatArray) -> FloatArray:
    """Give each row the number that belongs to its level. A missing code stays NaN.

    >>> by_code([10, 20], np.array([1.0, np.nan, 0.0]))
    array([20., nan, 10.])
    """
    numbers: FloatArray = np.array([*per_level, np.nan], np.float64)
    return numbers[np.where(np.isnan(codes), -1, codes).astype(np.intp)]


def label_codes(
    column: Column, values: FloatArray, levels: Sequence[str]
) -> tuple[FloatArray, list[str]]:
    """Return each value's position among ``levels``, and the labels that occur but are not there.

    Those get the code `UNKNOWN`; a missing value stays NaN.

    >>> label_codes(Column("y"), np.array([2.0, 7.0, np.nan]), ["1", "2"])
    (array([ 1., -1., nan]), ['7'])
    """
    if column.levels == levels:
        return values, []
    missing = np.isnan(values)
    if column.is_number:
        numbers, own_codes = np.unique(values, return_inverse=True)
        numbers = numbers[~np.isnan(numbers)]
        labels = [_spelling(number, levels) for number in numbers.tolist()]
    else:
        labels = list(column.levels)
        own_codes = np.where(missing, len(labels), values).astype(np.intp)
    positions = {level: position for position, level in enumerate(levels)}
    codes = np.array([*(positions.get(label, UNKNOWN) for label in labels), np.nan])[own_codes]
    return codes, [labels[code] for code in np.unique(own_codes[codes == UNKNOWN])]


def _spelling(number: float, levels: Sequence[str]) -> str:
    """Write a number as a label. Of its two texts, such as 100000 and 1e+05, either matches."""
    texts = label_texts([number, int(number)] if number.is_integer() else [number])
    return next((text for text in texts if text in levels), texts[-1])


def check_names(found: Sequence[Column], trained: Sequence[Column], argument: str) -> None:
    """Require the training predictors, in their order. Of an array only the width is known."""
    names, expected = [column.name for column in found], [column.name for column in trained]
    named = any(names) and any(expected)
    if names == expected or (not named and len(names) == len(expected)):
        return
    absent = [name for name in expected if name not in names]
    extra = [name for name in names if name not in expected]
    if not named:
        problem = f"It has {len(names)}."
    elif absent or extra:
        parts = (("Absent", absent), ("Not expected", extra))
        problem = " ".join(f"{title}: {listed(items)}." for title, items in parts if items)
    else:
        problem = f"Expected {listed(expected)}; got {listed(names)}."
    raise RtemisDimError(
        f"`{argument}` must have the {len(expected)} training predictors, in their order"
        f"{'' if argument == 'newdata' else ', and then the outcome'}. {problem}"
        f"{header_hint(names)}{label_hint(extra, absent)}"
    )


def conform(table: Table, trained: tuple[Column, ...], argument: str) -> Table:
    """Return ``table`` with the training columns, its levels coded as in training."""
    if table.columns == trained:
        return table
    check_names(table.columns, trained, argument)
    values = table.values
    for j, (found, expected) in enumerate(zip(table.columns, trained, strict=True)):
        if _family(found) != _family(expected) and not np.isnan(values[:, j]).all():
            raise DataValueError(_wrong_type(found, expected, argument))
        if expected.is_number or found.levels == expected.levels:
            continue
        codes, unknown = label_codes(found, values[:, j], expected.levels)
        if unknown:
            raise RtemisLevelMismatch(
                f"Column {found.name!r} of `{argument}` has levels that training did not see: "
                f"{listed(unknown)}. Training saw {listed(expected.levels)}."
                f"{label_hint(unknown, expected.levels)}"
            )
        values = values.copy(order="F") if values is table.values else values
        values[:, j] = codes
    return Table(values, trained)


def _family(column: Column) -> str:
    return "numbers" if column.is_number else "booleans" if column.kind == "logical" else "labels"


def _wrong_type(found: Column, expected: Column, argument: str) -> str:
    way_out = {
        "numbers": text_hint(found.levels) or " Convert it with `astype(float)`.",
        "booleans": " Convert it with `astype(bool)`.",
        "labels": ' Convert it with `r.factor` or `astype("category")`.',
    }[_family(expected)]
    return (
        f"Column {found.name!r} of `{argument}` holds {_family(found)}, but the model was trained "
        f"on {_family(expected)}.{way_out}"
    )
