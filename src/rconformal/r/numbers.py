"""How R writes doubles: the fewest digits that show each value, fixed unless that is wider."""

import math
from collections.abc import Iterable

_LONGEST_EXACT_POWER = 22


def format_number(
    x: float, digits: int = 7, nsmall: int = 0, scientific: bool | None = None
) -> str:
    """Return R's ``format(x)`` for one double.

    >>> [format_number(x) for x in (1 / 3, 100000, 123456.0, 0.0001, 97.5)]
    ['0.3333333', '1e+05', '123456', '1e-04', '97.5']
    """
    return format_numbers([x], digits, nsmall, scientific)[0]


def format_numbers(
    values: Iterable[float],
    digits: int = 7,
    nsmall: int = 0,
    scientific: bool | None = None,
    trim: bool = True,
) -> list[str]:
    """Write doubles in one notation with common decimals. NaN is ``NA``.

    Without ``trim``, finite values are padded to R's width, which can exceed the widest one's.

    >>> format_numbers([1.5, 10.25, float("nan"), float("-inf")])
    ['1.50', '10.25', 'NA', '-Inf']
    """
    # Adding zero drops the sign of -0.0, which R never shows.
    numbers = [float(value) + 0.0 for value in values]
    finite = set(filter(math.isfinite, numbers))
    layout = _layout(finite, digits, nsmall, scientific) if finite else ""
    texts = [format(x, layout) if x in finite else _not_finite(x) for x in numbers]
    return [text.lstrip() for text in texts] if trim else texts


def _not_finite(x: float) -> str:
    return "NA" if math.isnan(x) else "Inf" if x > 0 else "-Inf"


def _layout(values: set[float], digits: int, nsmall: int, scientific: bool | None) -> str:
    """Choose the format specification that serves all values."""
    whole_width = decimals = most_figures = largest_power = 0
    for x in values:
        power, figures = _magnitude(abs(x), digits)
        # Fixed notation may keep a value below the power of ten that `digits` figures round it to.
        carried = 0 < power <= _LONGEST_EXACT_POWER and (
            abs(x) < 10.0**power - 0.5 / 10.0 ** max(digits - power, 0)
        )
        whole_width = max(whole_width, (x < 0) + max(power + 1 - carried, 1))
        decimals = max(decimals, figures - power - 1)
        most_figures = max(most_figures, figures)
        largest_power = max(largest_power, abs(power))
    mantissa_width = (min(values) < 0) + most_figures + (most_figures > 1)
    width = mantissa_width + len("e+00") + (largest_power >= 100)
    if scientific is None:
        scientific = whole_width + (decimals and decimals + 1) > width
    if scientific:
        return f"{width}.{most_figures - 1}e"
    decimals = max(decimals, nsmall)
    return f"{whole_width + (decimals and decimals + 1)}.{decimals}f"


def _magnitude(x: float, digits: int) -> tuple[int, int]:
    """Return the power of ten of ``x`` at ``digits`` figures, and how many of them it needs."""
    mantissa, _, power = f"{x:.{digits - 1}e}".partition("e")
    return int(power), max(len(mantissa.replace(".", "").rstrip("0")), 1)
