"""R's ``glm``, which holds its training rows."""

import numpy as np

from rconformal._learners.linear.design import Design
from rconformal._learners.linear.glm import FittedGLM
from rconformal._learners.table import Column
from rconformal.r.rds.layout import Kind
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing.learners.base import Imported, Saved
from rconformal.rtemis.importing.properties import not_ported, setting
from rconformal.rtemis.importing.vectors import read_frame, read_levels

_CONTRASTS = {"factor": "contr.treatment", "ordered": "contr.poly"}


def read(saved: Saved) -> Imported:
    """Read the coefficients, and the levels that they stand for."""
    model, training = saved.model, read_frame(saved.model["data"])
    link = model["family"]["link"].text()
    if link != ("logit" if saved.classes else "identity") or len(saved.classes) > 2:
        raise not_ported(f"a GLM with the link {link!r} for this outcome")
    columns = training.columns[:-1]
    factors = [column for column in columns if column.is_factor]
    used, contrasts = model["xlevels"].elements(), model["contrasts"].elements()
    if not len(factors) == len(used) == len(contrasts):
        raise model.unexpected("a GLM with levels and contrasts for each factor")
    kept = dict(zip(factors, map(_kept, factors, used, contrasts), strict=True))
    design = Design(columns, tuple(map(kept.get, columns)))
    beta = model["coefficients"].doubles()
    if len(beta) != design.width + 1:
        raise model["coefficients"].unexpected(f"{design.width + 1} numbers")
    aliased = np.isnan(beta)
    fit = FittedGLM(
        design,
        np.where(aliased, 0.0, beta),
        np.flatnonzero(~aliased),
        logistic=bool(saved.classes),
        converged=setting(model["converged"]) is True,
    )
    return Imported(fit, columns, training=training)


def _kept(column: Column, used: Node, contrast: Node) -> tuple[int, ...]:
    name = contrast.text() if contrast.kind == Kind.CHARACTER else "a matrix"
    if name != _CONTRASTS[column.kind]:
        raise not_ported(
            f"{name} as the contrasts of {column.name!r}", "Train with R's default contrasts."
        )
    positions = {level: position for position, level in enumerate(column.levels)}
    levels = read_levels(used)
    if len(levels) < 2 or not positions.keys() >= set(levels):
        raise used.unexpected(f"levels of {column.name!r}")
    return tuple(positions[level] for level in levels)
