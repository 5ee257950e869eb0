"""R's factors, data frames and matrices of probabilities, as columns and arrays."""

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._learners.table import Column, Table
from rconformal.r.rds.layout import Kind
from rconformal.r.rds.nodes import Node


def read_levels(node: Node) -> tuple[str, ...]:
    """Read a factor's levels, or a classifier's classes."""
    levels = tuple(node.texts())
    if not levels or len(set(levels)) < len(levels):
        raise node.unexpected("labels that all differ")
    return levels


def column_of(name: str, node: Node) -> Column:
    """Describe a vector of numbers or a factor."""
    if "factor" not in node.classes:
        return Column(name, "integer" if node.kind == Kind.INTEGER else "double")
    levels = read_levels(node.attribute("levels"))
    return Column(name, "ordered" if "ordered" in node.classes else "factor", levels)


def columns_with_levels(names: list[str], levels: Node) -> tuple[Column, ...]:
    """Describe predictors of which those in the named list ``levels`` are factors."""
    factors = {name: read_levels(each) for name, each in levels.items().items() if each}
    return tuple(Column(n, "factor", factors[n]) if n in factors else Column(n) for n in names)


def read_vector(name: str, node: Node) -> tuple[Column, FloatArray]:
    """Read numbers, or a factor as positions among its levels."""
    column, values = column_of(name, node), node.doubles()
    if column.is_number:
        return column, values
    if node.kind != Kind.INTEGER or ((values < 1) | (values > len(column.levels))).any():
        raise node.unexpected("a factor")
    return column, values - 1


def read_frame(node: Node) -> Table:
    """Read a data frame of numbers and factors."""
    vectors = [read_vector(name, each) for name, each in node.items().items()]
    if len({len(values) for _, values in vectors}) != 1:
        raise node.unexpected("a data frame")
    columns, values = zip(*vectors, strict=True)
    return Table(np.array(values).T, columns)


def dimension_names(node: Node, axis: int) -> list[str]:
    """Read the row (0) or column (1) names in a ``dimnames`` list."""
    both = node.elements()
    if len(both) != 2:
        raise node.unexpected("the names of a matrix's rows and columns")
    return both[axis].texts()


def read_probabilities(node: Node, classes: tuple[str, ...]) -> FloatArray:
    """Read a matrix whose columns are named for ``classes``, in their order."""
    matrix, names = node.matrix(), dimension_names(node.attribute("dimnames"), 1)
    if tuple(names) != classes or matrix.shape[1] != len(classes):
        raise node.unexpected("a matrix with a column for each class")
    return np.ascontiguousarray(matrix)
