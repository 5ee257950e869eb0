"""A vector's values as text, and that text's width on a terminal."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from rconformal.r.numbers import format_numbers
from rconformal.r.values import Vector, label_text, vector_type

Justify = Literal["left", "right", "centre", "none"]

_ESCAPES = dict(zip("\\\a\b\f\n\r\t\v", (f"\\{letter}" for letter in "\\abfnrtv"), strict=True))


def is_text(vector: Vector) -> bool:
    """Tell whether R would hold these values as strings."""
    return vector.dtype == object and vector_type(vector) != "logical"


def cells(vector: Vector, digits: int = 7, quote: bool = False) -> list[str]:
    r"""Write each value as `print` does.

    >>> import numpy as np
    >>> cells(np.array([1.5, 2.25])), cells(np.array(['a"\n', None], object), quote=True)
    (['1.50', '2.25'], ['"a\\"\\n"', 'NA'])
    """
    if vector.dtype.kind == "f":
        return format_numbers(vector.tolist(), digits, trim=False)
    if not is_text(vector):
        return ["NA" if item is None else label_text(item) for item in vector]
    missing = "NA" if quote else "<NA>"
    return [missing if item is None else escaped(label_text(item), quote) for item in vector]


def escaped(text: str, quote: bool = False) -> str:
    """Spell out backslashes and control characters, and add quotes if asked to."""
    if not text.isprintable() or "\\" in text:
        text = "".join(map(_escaped_character, text))
    return '"' + text.replace('"', '\\"') + '"' if quote else text


def display_width(text: str) -> int:
    """Count terminal columns: two for a wide character, none for an accent.

    >>> display_width("中é")
    3
    """
    return len(text) if text.isascii() else sum(map(_character_width, text))


def padded(text: str, width: int, justify: Justify = "right") -> str:
    """Fill ``text`` with spaces up to ``width`` columns."""
    gap = 0 if justify == "none" else max(width - display_width(text), 0)
    before = {"right": gap, "centre": gap // 2}.get(justify, 0)
    return " " * before + text + " " * (gap - before)


def aligned(texts: list[str], justify: Justify = "right", width: int = 0) -> list[str]:
    """Pad all texts to one width, of at least ``width``."""
    common = max(width, max(map(display_width, texts), default=0))
    return [padded(text, common, justify) for text in texts]


def abridged(labels: Iterable[str], width: int) -> list[str]:
    """Make labels printable and cut the middle out of long ones, numbering them if they then agree.

    >>> abridged(["short", "a very long label"], 9)
    ['short', 'a v...bel']
    """
    keep = (width - 3) // 2
    texts = [
        text if len(text) <= width else f"{text[:keep]}...{text[-keep:]}"
        for text in map(escaped, labels)
    ]
    if len(set(texts)) == len(texts):
        return texts
    return [f"{number}:{text}" for number, text in enumerate(texts, 1)]


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if unicodedata.category(character) not in ("Cc", "Cs", "Cn", "Zl", "Zp"):
        return character
    code = ord(character)
    return f"\\{code:03o}" if code < 128 else f"\\u{code:04x}" if code < 65536 else f"\\U{code:08x}"


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
