"""The tables in a printed block of metrics. Each is a list of lines."""

import re
from collections.abc import Mapping, Sequence

_MARGIN = 17
_ACRONYMS = frozenset({"mae", "mse", "rmse", "oos", "auc", "ppv", "npv"})
# In titles R leaves the first kind of word as it is, and lowers the second unless it leads.
_KEPT_WORDS = re.compile(
    "all|above|after|along|also|among|any|both|can|few|it|less|log|many|may|more|over|some|their|"
    "then|this|under|until|using|when|where|which|will|without|yet|you|your|.|.*[^\\W\\d].*[A-Z].*"
)
_MINOR_WORDS = re.compile(
    "an|and|are|as|at|be|but|by|en|for|from|if|in|into|is|nor|not|of|on|or|per|so|than|that|the|"
    "to|via|vs|with",
    re.IGNORECASE,
)


def heading(name: str) -> str:
    """Turn the name of a metric or a class into rtemis's heading for it.

    >>> [heading(name) for name in ("brier_score", "ppv", "rsq", "out of stock")]
    ['Brier Score', 'PPV', 'R²', 'Out of Stock']
    """
    if name.lower() in _ACRONYMS:
        return name.upper()

    def capitalised(match: re.Match[str]) -> str:
        word = match[0]
        if match.start() and _MINOR_WORDS.fullmatch(word):
            return word.lower()
        return word if _KEPT_WORDS.fullmatch(word) else word.capitalize()

    title = re.sub(r"[^ /()-]+", capitalised, re.sub("[_.$` ]+", " ", name).rstrip(" "))
    return "R²" if title == "Rsq" else title


def confusion_table(classes: Sequence[str], cells: Sequence[Sequence[str]], pad: int) -> list[str]:
    """Lay out a confusion matrix whose cells are already text."""
    margin = _MARGIN + pad
    widths = [max(map(len, column)) for column in zip(classes, *cells, strict=True)]
    rows = [
        name.replace(".", " ").rjust(margin) + _joined(row, widths, ">")
        for name, row in zip(classes, cells, strict=True)
    ]
    header = "Reference".rjust(margin) + _joined(classes, widths, "<") + "  "
    return [" " * (margin + 2) + "Predicted", header, *rows]


def metric_table(columns: Sequence[str], rows: Mapping[str, Sequence[str]], pad: int) -> list[str]:
    """Lay out one row of cells for each metric, under the headings of ``columns``."""
    margin = _MARGIN + pad
    titles = [heading(name) for name in columns]
    widths = [max(map(len, column)) for column in zip(titles, *rows.values(), strict=True)]
    lines = [heading(name).rjust(margin) + _joined(row, widths, "<") for name, row in rows.items()]
    return [" " * margin + _joined(titles, widths, "<") + "  ", *lines]


def positive_class_lines(name: str) -> list[str]:
    """Return the lines that close the block of a binary classifier."""
    return ["", f"     Positive Class {name}"]


def _joined(cells: Sequence[str], widths: Sequence[int], side: str) -> str:
    return "".join(f"  {cell:{side}{width}}" for cell, width in zip(cells, widths, strict=True))
