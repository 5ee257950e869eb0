"""The traces that a misread file leaves in a frame, and what to tell the user about each.

A hint is a sentence with a leading space, or empty.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import DataValueError, listed
from rconformal._learners.table import Column

NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_WRITTEN_NUMBER = re.compile(r"\s*[-+−(]?[$€£]?\s?\d[\d.,'\s]*([eE][-+]?\d+)?[%$€£)]?\s*")  # noqa: RUF001
_DECIMAL_COMMA = re.compile(r"\s*[-+]?[\d.]*,\d+([eE][-+]?\d+)?\s*")
_PLACEHOLDER = re.compile(r"\W*|#.*|n\.?/?a\.?", re.IGNORECASE)
_UNNAMED = re.compile(r"Unnamed: \d+")
# Fewer levels than this, such as "1", "2" and "3+", may well be meant as labels.
_MANY_LEVELS = 10
# Symbols, such as "Co" and "CO", may differ in letter case on purpose. One is taken for a slip only
# when the other has this many times its rows.
_SYMBOL = re.compile(r"\S\S?")
_SLIP = 5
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
    odd = [label for label in labels if not NUMBER.fullmatch(label)]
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


def check_header(names: Sequence[str]) -> None:
    """Refuse training columns that are no columns of the clean file."""
    if any(map(_UNNAMED.fullmatch, names)):
        raise DataValueError(f"`x` has a column without a name.{header_hint(names)}")
    # Predictors may be named by numbers, as wavelengths are. An outcome is not.
    if names and "." in names[-1] and NUMBER.fullmatch(names[-1]):
        raise DataValueError(
            f"The outcome of `x` is named {names[-1]!r}, like a value. If the file has no header, "
            "read it with `header=None`; otherwise rename the column."
        )


def check_levels(column: Column, codes: FloatArray) -> None:
    """Refuse labels that would silently give another model than the clean file does.

    Labels repeat, as the chromosomes 1 to 22 and X do, while measurements and slips seldom do.
    """
    if column.is_number:
        return
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(column.levels))
    if len(set(column.levels)) < len(column.levels):
        raise DataValueError(
            f"Column {column.name!r} has levels that read alike: {listed(column.levels)}. Give "
            "them one type, with `astype(str)`."
        )
    rows = {level: n for level, n in zip(column.levels, counts.tolist(), strict=True) if n}
    odd = [level for level in rows if not NUMBER.fullmatch(level)]
    suspect = 2 * len(rows) >= len(codes) or any(map(_PLACEHOLDER.fullmatch, odd))
    if odd and suspect and len(rows) >= _MANY_LEVELS and (hint := text_hint([*rows])):
        raise DataValueError(f"Column {column.name!r} was read as labels.{hint}")
    usual: dict[str, str] = {}
    for level in sorted(rows, key=rows.__getitem__, reverse=True):
        bare = unicodedata.normalize("NFKC", level).strip().removesuffix(".")
        meant = usual.setdefault(bare if _GENOTYPE.fullmatch(bare) else bare.casefold(), level)
        symbols = _SYMBOL.fullmatch(level) and _SYMBOL.fullmatch(meant)
        if level != meant and (not symbols or _SLIP * rows[level] <= rows[meant]):
            raise DataValueError(
                f"Column {column.name!r} has {level!r} in {rows[level]} rows, which looks like a "
                f"slip for the {meant!r} of {rows[meant]} rows. Merge them with `replace`, or "
                "rename one if they are meant to differ."
            )
