"""Numbers with enough decimals to redo the arithmetic by hand, and no more."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rconformal._arrays import FloatArray

# Differences beyond this many digits are the rounding errors of doubles.
_MOST_DIGITS = 11
_MOST_DECIMALS = 12


@dataclass(frozen=True)
class Digits:
    """A number of decimals. The default suits probabilities.

    >>> Digits()(1 / 3), Digits().column([0.5, 0.25]), Digits().term(-2)
    ('0.3333', ['0.50', '0.25'], '(-2)')
    """

    decimals: int = 4

    @classmethod
    def of(cls, differences: ArrayLike, values: ArrayLike) -> Self:
        """Show four digits of a typical difference, however large the values that it lies between.

        >>> Digits.of([0.5], [1e6])(1000000.123456)
        '1000000.1235'
        """
        sizes, largest = _sizes(differences), _sizes(values).max(initial=0)
        typical = np.sort(sizes)[sizes.size // 2] if sizes.size else largest
        decimals = 3 - _exponent(typical)
        return cls(min(decimals, _MOST_DIGITS - 1 - _exponent(largest)) if largest else decimals)

    def separating(self, values: ArrayLike) -> Self:
        """Add the decimals that it takes to tell these values apart.

        >>> Digits().separating([0.99999, 1.0]).decimals
        5
        """
        finest = _MOST_DIGITS - 1 - _exponent(_sizes(values).max(initial=0))
        wanted = len(set(type(self)(finest).column(values)))
        for decimals in range(self.decimals, finest + 1):
            if len(set(type(self)(decimals).column(values))) >= wanted:
                return type(self)(decimals)
        return self

    def __call__(self, value: float) -> str:
        return self.column([value])[0]

    def term(self, value: float) -> str:
        """Write a number that follows an operator."""
        text = self(value)
        return f"({text})" if text.startswith("-") else text

    def column(self, values: ArrayLike) -> list[str]:
        """Write numbers with their decimal points in line, less the zeros that all end in."""
        numbers = np.ravel(values).tolist()
        if abs(self.decimals) > _MOST_DECIMALS or _exponent(_sizes(values).max(initial=0)) > 15:
            return [f"{x:z.{self._significant(x)}g}" for x in numbers]
        texts = [f"{x:z.{max(self.decimals, 0)}f}" for x in numbers]
        decimals = max((len(text.partition(".")[2].rstrip("0")) for text in texts), default=0)
        return [f"{x:z.{decimals}f}" for x in numbers]

    def columns(self, named: Mapping[str, ArrayLike]) -> dict[str, list[str]]:
        """Write each of several columns."""
        return {name: self.column(values) for name, values in named.items()}

    def _significant(self, value: float) -> int:
        size = abs(value) if math.isfinite(value) else 0
        return min(max(self.decimals + _exponent(size) + 1, 4), _MOST_DIGITS)


def _sizes(values: ArrayLike) -> FloatArray:
    sizes = np.abs(np.ravel(np.asarray(values, np.float64)))
    return sizes[np.isfinite(sizes) & (sizes > 0)]


def _exponent(size: float) -> int:
    return math.floor(math.log10(size)) if size else 0
