"""How R arranges ready cells on a console of 80 columns."""

from collections.abc import Iterator

from rconformal.r.cells import Justify, aligned, display_width, padded

CONSOLE_WIDTH = 80


def indexed_lines(cells: list[str], justify: Justify) -> Iterator[str]:
    """Lay out a vector, each line after the number of its first value.

    >>> list(indexed_lines(["1", "10"], "right"))
    ['[1]  1 10']
    """
    cells = aligned(cells, justify)
    margin = len(f"[{len(cells)}]")
    per_line = max((CONSOLE_WIDTH - margin) // (display_width(cells[0]) + 1), 1)
    for start in range(0, len(cells), per_line):
        yield " ".join([f"[{start + 1}]".rjust(margin), *cells[start : start + per_line]])


def named_lines(cells: list[str], names: list[str]) -> Iterator[str]:
    """Lay out a named vector, each line of values under its line of names."""
    both = aligned(names + cells)
    per_line = max(CONSOLE_WIDTH // (display_width(both[0]) + 1), 1)
    for start in range(0, len(cells), per_line):
        for row in (both[: len(names)], both[len(names) :]):
            yield " ".join(row[start : start + per_line]) + " "


def table_lines(labels: list[str], columns: list[tuple[list[str], Justify]]) -> Iterator[str]:
    """Lay out columns in as many blocks as fit. Each, and ``labels`` too, starts with a heading."""
    labels = aligned(labels, "left")
    block, used = [labels], display_width(labels[0])
    for cells, justify in columns:
        width = max(map(display_width, cells))
        if len(block) > 1 and used + 1 + width >= CONSOLE_WIDTH:
            yield from map(" ".join, zip(*block, strict=True))
            block, used = [labels], display_width(labels[0])
        block.append([padded(cell, width, justify) for cell in cells])
        used += 1 + width
    yield from map(" ".join, zip(*block, strict=True))


def levels_line(levels: list[str], ordered: bool) -> str:
    """List a factor's levels: the first ones and the last, if not all fit."""
    separator = " < " if ordered else " "
    room = CONSOLE_WIDTH - len("Levels: ... ") - 3
    used = fitting = 0
    for level in levels:
        used += display_width(level) + len(separator)
        fitting += used <= room
    if fitting == len(levels) or len(levels) < 2:
        return f"Levels: {separator.join(levels)}"
    shown = [*levels[: max(fitting - 1, 1)], "...", *(levels[-1:] if fitting > 1 else [])]
    return f"{len(levels)} Levels: {separator.join(shown)}"
