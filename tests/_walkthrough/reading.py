"""Read the numbers back out of an explanation, as a student would."""

import re

import numpy as np


def cells(step, name):
    column = step.table.header.index(name)
    return [line.cells[column] for line in step.table.lines if line]


def figures(step, name):
    return np.array(cells(step, name), float)


def marked(step, note):
    (line,) = [line for line in step.table.lines if line and line.note == note]
    return dict(zip(step.table.header, line.cells, strict=True))


def result(explained, name):
    """Return the right-hand end of the first line of working for ``name``."""
    lines = (line for step in explained.steps for line in step.working)
    return next(line for line in lines if line.startswith(f"{name} = ")).rpartition(" = ")[2]


def check_arithmetic(explained):
    """Redo every sum that is written out in numbers; return how many there were."""
    lines = (line for step in explained.steps for line in step.working)
    sums = [re.search(r"= ([-+*/^(). \d]+) = (-?[\d.]+)$", line) for line in lines]
    for written, answer in (found.groups() for found in sums if found):
        assert np.isclose(eval(written.replace("^", "**")), float(answer), rtol=2e-3, atol=2e-3)
    return sum(map(bool, sums))
