"""The order of text in an English locale.

R sorts through ICU, whose English order is Unicode's default: letters decide first, then accents,
then case, and punctuation comes before digits and digits before letters. It is restated here so
that the order does not depend on the locales that a machine has.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache

_SIGNS = (
    "\t\n\v\f\r _-\u2010\u2013\u2014,;:!¡?¿.·'‘’\"“”«»()[]{}§¶@*/\\&#%‰"
    "`^°©®+±÷\u00d7<=>¬|~\u2212≤≥¢$£¥€"
)
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
)
# Letters that Unicode does not decompose, but sorts as if it did.
_SPELLED = {
    "æ": "a\u036fe",
    "œ": "o\u036fe",
    "ß": "s\u036fs",
    "ø": "o\u0338",
    "ł": "l\u0335",
    "đ": "d\u0335",
    "ð": "d\u036f",
    "ς": "\u03c3",
}

_Weights = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]


def sorted_text(texts: Iterable[str]) -> list[str]:
    """Sort as R's ``sort`` does in an English locale.

    >>> sorted_text(["Yes", "no", "é", "f", "E", "10", "9", "_"])
    ['_', '10', '9', 'E', 'é', 'f', 'no', 'Yes']
    """
    return sorted(texts, key=_key)


def _key(text: str) -> tuple[str, ...]:
    letters, accents, cases = _tables()
    return text.translate(letters), text.translate(accents), text.translate(cases), text


class _Level(dict[int, str]):
    """One level of comparison, as a table for `str.translate` that fills itself."""

    def __init__(self, level: int) -> None:
        self.level = level

    def __missing__(self, code: int) -> str:
        self[code] = "".join(map(chr, _weights(chr(code))[self.level]))
        return self[code]


@cache
def _tables() -> tuple[_Level, ...]:
    return tuple(_Level(level) for level in range(3))


def _weights(character: str) -> _Weights:
    """Return a character's weights as a letter, an accent and a case."""
    letters: list[int] = []
    accents: list[int] = []
    cases: list[int] = []
    parts = unicodedata.normalize("NFKD", character)
    variant = parts != unicodedata.normalize("NFD", character)
    for part in parts:
        for piece in _SPELLED.get(part.lower(), part.lower()):
            category = unicodedata.category(piece)
            if category in ("Cc", "Cf") and piece not in _SIGNS:
                continue
            if category == "Mn":
                accents.append(_ACCENTS.find(piece) + 1 or ord(piece))
            else:
                letters += _letter_weight(piece, category)
                accents.append(0)
            cases.append(2 * part.isupper() + variant)
    return tuple(letters), tuple(accents), tuple(cases)


def _letter_weight(piece: str, category: str) -> tuple[int, int]:
    """Return a group (listed signs, other signs, digits, letters) and a place in it."""
    if piece in _SIGNS:
        return 0, _SIGNS.index(piece)
    if category == "Nd":
        return 2, unicodedata.digit(piece)
    return (3 if category[0] in "LM" else 1), ord(piece)
