"""glmnet's elastic nets.

They record no levels: only the names of the model matrix's columns, such as ``islandDream``. Those
leave out a factor's first level, and all the levels of an ordered one.
"""

import re

import numpy as np

from rconformal._arrays import FloatArray
from rconformal._errors import RtemisUnsupportedError
from rconformal._learners.glmnet.model import FittedGLMNET
from rconformal._learners.glmnet.problem import Family
from rconformal._learners.linear.design import Design
from rconformal._learners.table import Column
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing.learners.base import Imported, Saved
from rconformal.rtemis.importing.properties import not_ported, setting
from rconformal.rtemis.importing.vectors import dimension_names

_FAMILIES: dict[str, Family] = {"elnet": "gaussian", "lognet": "binomial", "multnet": "multinomial"}
_QUOTED = re.compile(r"`((?:[^`\\]|\\.)*)`")


def read(saved: Saved) -> Imported:
    """Read the coefficients at the lambda with which R predicts."""
    validated = "cv.glmnet" in saved.model.classes
    path = saved.model["glmnet.fit"] if validated else saved.model
    family = next((_FAMILIES[name] for name in path.classes if name in _FAMILIES), None)
    if family is None:
        name = setting(saved.owner["hyperparameters"]["family"])
        raise not_ported(f"GLMNET's family {name!r}")
    lambdas, intercepts = path["lambda"].doubles(), path["a0"].doubles()
    chosen = saved.model["lambda.1se"].doubles() if validated else lambdas[:1]
    matrices = path["beta"].elements() if family == "multinomial" else [path["beta"]]
    n_links = {"gaussian": not saved.classes, "binomial": len(saved.classes) == 2}
    if (
        tuple(path["classnames"].texts()) != saved.classes
        or not 0 < len(matrices) == n_links.get(family, len(saved.classes))
        or len(intercepts) != len(matrices) * len(lambdas)
        or not np.isin(lambdas, chosen).any()
    ):
        raise path.unexpected("an elastic net of the model's outcome")
    step = int(np.isin(lambdas, chosen).argmax())

    terms = [_unquoted(name) for name in dimension_names(matrices[0]["Dimnames"], 0)]
    columns, unnamed = (saved.columns, {}) if saved.columns else _columns(saved.names, terms)
    design = _design(columns)
    if design.names != terms:
        raise not_ported("contrasts other than R's default ones")
    fit = FittedGLMNET(
        design,
        family,
        intercepts.reshape(len(lambdas), -1)[step].copy(),
        np.array([_sparse_column(matrix, step, len(terms)) for matrix in matrices]),
        float(lambdas[step]),
        float(saved.model["lambda.min"].doubles().sum()) if validated else None,
    )
    return Imported(fit, columns, unnamed)


def _design(columns: tuple[Column, ...]) -> Design:
    kept = (tuple(range(len(each.levels))) if each.is_factor else None for each in columns)
    return Design(columns, tuple(kept))


def _sparse_column(matrix: Node, step: int, n_rows: int) -> FloatArray:
    rows, values, starts = matrix["i"].integers(), matrix["x"].doubles(), matrix["p"].integers()
    if len(rows) != len(values) or len(starts) < step + 2 or ((rows < 0) | (rows >= n_rows)).any():
        raise matrix.unexpected("a sparse matrix")
    column, part = np.zeros(n_rows), slice(*starts[step : step + 2])
    column[rows[part]] = values[part]
    return column


def _unquoted(term: str) -> str:
    """Undo the backticks around a name that is not syntactic."""
    quoted = _QUOTED.match(term)
    return re.sub(r"\\(.)", r"\1", quoted[1]) + term[quoted.end() :] if quoted else term


def _columns(names: list[str], terms: list[str]) -> tuple[tuple[Column, ...], dict[str, int]]:
    """Deal the terms out to the predictors, if there is just one way to do so."""
    # For each count of terms dealt so far: in how many ways, and where the last predictor began.
    steps: list[dict[int, tuple[int, int]]] = [{0: (1, 0)}]
    for name in names:
        reached: dict[int, tuple[int, int]] = {}
        for start, (ways, _) in steps[-1].items():
            for stop in _possible_stops(name, terms, start):
                reached[stop] = min(reached.get(stop, (0, 0))[0] + ways, 2), start
        steps.append(reached)
    stop = len(terms)
    if steps[-1].get(stop, (0, 0))[0] != 1:
        raise RtemisUnsupportedError(
            "GLMNET saves no factor levels, and its coefficients' names do not tell to which "
            "predictor each belongs. Train with `preprocessor_config = "
            "setup_SupervisedPreprocessor()`, which records the levels."
        )
    columns, unnamed = [], dict[str, int]()
    for name, step in zip(reversed(names), reversed(steps), strict=False):
        start = step[stop][1]
        column, n_unnamed = _column(name, [term[len(name) :] for term in terms[start:stop]])
        columns.append(column)
        unnamed |= {name: n_unnamed} if n_unnamed else {}
        stop = start
    return tuple(reversed(columns)), unnamed


def _possible_stops(name: str, terms: list[str], start: int) -> range:
    """Match a number to one term of its own name, or a factor to a run of longer ones."""
    if terms[start : start + 1] == [name]:
        return range(start + 1, start + 2)
    stop, seen = start, {name}
    while stop < len(terms) and terms[stop].startswith(name) and terms[stop] not in seen:
        seen.add(terms[stop])
        stop += 1
    return range(start + 1, stop + 1)


def _column(name: str, suffixes: list[str]) -> tuple[Column, int]:
    if suffixes == [""]:
        return Column(name), 0
    unknown = tuple(f"(level {number + 1})" for number in range(len(suffixes) + 1))
    if _design((Column("", "ordered", unknown),)).names == suffixes:
        return Column(name, "ordered", unknown), len(unknown)
    return Column(name, "factor", (unknown[0], *suffixes)), 1
