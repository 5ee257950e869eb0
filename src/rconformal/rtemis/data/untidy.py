"""The traces that a misread file leaves in a frame, and what to tell the user about each.

A hint is a sentence with a leading space, or empty.
"""

import re
from collections.abc import Sequence

from rconformal._errors import DataValueError, listed
from rconformal._learners.table import Column

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_WRITTEN_NUMBER = re.compile(r"\s*[-+−(]?[$€£]?\s?\d[\d.,'\s]*([eE][-+]?\d+)?[%$€£)]?\s*")  # noqa: RUF001
_DECIMAL_COMMA = re.compile(r"\s*[-+]?[\d.]*,\d+([eE][-+]?\d+)?\s*")
_UNNAMED = re.compile(r"Unnamed: \d+")
# Fewer levels than this, such as "1", "2" and "3+", may well be meant as labels.
_MANY_LEVELS = 10
# Genotypes, such as "Aa" and "AaBb", differ in letter case on purpose.
_GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)


def header_hint(names: Sequence[str]) -> str:
    """Explain column names that point to a wrong separator or header row."""
    for separator in ";\t|,":
        if len(names) <= 2 and any(separator in name for name in names):
            return (
                f" The column name {names[0]!r} suggests a file separated by {separator!r}: "
                f"read it with `sep={separator!r}`."
            )
    if unnamed := [name for name in names if _UNNAMED.fullmatch(name)]:
        return (
            f" The file had no header over {listed(unnamed)}. Skip a title with `skiprows=`, "
            "read row labels with `index_col=0`, or drop an empty column."
        )
    return ""


def text_hint(labels: Sequence[str], subject: str = "It") -> str:
    """Explain text that is mostly numbers."""
    if 2 * sum(bool(_WRITTEN_NUMBER.fullmatch(label)) for label in labels) <= len(labels):
        return ""
    odd = [label for label in labels if not _NUMBER.fullmatch(label)]
    if not odd:
        return f" {subject} holds numbers as text: convert it with `pandas.to_numeric`."
    if commas := [label for label in odd if _DECIMAL_COMMA.fullmatch(label)]:
        return (
            f" {subject} holds numbers with a comma, such as {commas[0]!r}: read the file with "
            '`decimal=","` or `thousands=","`.'
        )
    return (
        f" {subject} holds numbers, but also {listed(odd)}: correct those, or read the file with "
        "`na_values=` or `skiprows=`."
    )


def label_hint(found: Sequence[str], expected: Sequence[str]) -> str:
    """Point out a label that only spaces or letter case keep from matching."""
    spellings = {label.strip().casefold(): label for label in expected}
    for label in found:
        if (meant := spellings.get(label.strip().casefold())) is not None:
            return f" {label!r} differs from {meant!r} only in spaces or letter case."
    return ""


def check_tidy(columns: Sequence[Column]) -> None:
    """Refuse training columns that would silently give another model than the clean file does."""
    names = [column.name for column in columns]
    if any(map(_UNNAMED.fullmatch, names)):
        raise DataValueError(f"`x` has a column without a name.{header_hint(names)}")
    # Predictors may be named by numbers, as wavelengths are. An outcome is not.
    if "." in names[-1] and _NUMBER.fullmatch(names[-1]):
        raise DataValueError(
            f"The outcome of `x` is named {names[-1]!r}, like a value. If the file has no header, "
            "read it with `header=None`; otherwise rename the column."
        )
    for column in columns:
        _check_levels(column)


def _check_levels(column: Column) -> None:
    levels = column.levels
    meant_as_labels = len(levels) < _MANY_LEVELS or all(map(_NUMBER.fullmatch, levels))
    if not meant_as_labels and (hint := text_hint(levels)):
        raise DataValueError(f"Column {column.name!r} was read as labels.{hint}")
    seen: dict[str, str] = {}
    for level in levels:
        bare = level.strip()
        other = seen.setdefault(bare if _GENOTYPE.fullmatch(bare) else bare.casefold(), level)
        if other is not level:
            raise DataValueError(
                f"Column {column.name!r} has the levels {other!r} and {level!r}, which differ only "
                "in spaces or letter case. Merge them with `.str.strip().str.lower()`, or rename "
                "one if they are meant to differ."
            )
