"""The calibrator of class probabilities: a binary one for each pair of classes, or each class."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray, IntArray
from rconformal._core.ordering import group_rows
from rconformal._errors import listed
from rconformal.r.values import as_frame, label_texts, matrix
from rconformal.vennabers.binary import (
    BOUND_COLUMNS,
    OUTPUT_TYPES,
    Classifier,
    CrossVennAbers,
    OutputType,
    VennAbers,
)
from rconformal.vennabers.folds import Folds
from rconformal.vennabers.inputs import ClassData, Level, class_table, described, match_names
from rconformal.vennabers.options import LOSSES, Loss, Method, choice
from rconformal.vennabers.plots.maps import Panel
from rconformal.vennabers.tables import stacked

#: K x m class probabilities; for a cross fit, one such array by fold ID.
ClassScores = FloatArray | Mapping[str, FloatArray]
#: The position of one class, or of the two in a pair. The last is the event.
Problem = tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassVennAbers(Classifier):
    """A calibrator of class probabilities, as `venn_abers` and `cross_venn_abers` return it.

    Attributes
    ----------
    levels : tuple
        The categories of ``truth``, in their order.
    method : {"ovo", "ovr"}
    folds : tuple of str
        The fold IDs in order of first appearance; empty for an inductive fit.
    observations : int
    calibrators : tuple
        A binary calibrator for each of `problems`.
    """

    levels: tuple[Level, ...]
    method: Method
    folds: tuple[str, ...]
    observations: int
    calibrators: tuple[VennAbers | CrossVennAbers, ...]

    @classmethod
    def from_arrays(
        cls, data: ClassData, folds: Folds | None, method: Method, precision: int | None
    ) -> Self:
        """Fit data that `check_classes_occur`, and if need be `check_pairs_occur`, has passed."""
        fit = _fit_pairs if method == "ovo" else _fit_classes
        calibrators = tuple(fit(data, folds, precision))
        return cls(data.levels, method, folds.ids if folds else (), data.codes.size, calibrators)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The levels as text."""
        return tuple(label_texts(self.levels))

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """The positions of the classes in each pair, or of each class alone."""
        return tuple(combinations(range(len(self.levels)), 2 if self.method == "ovo" else 1))

    @property
    def pairs(self) -> list[list[str]] | None:
        """The two classes of each calibrator, as text; None for "ovr"."""
        if self.method == "ovr":
            return None
        return [[self.classes[code] for code in problem] for problem in self.problems]

    def predict(self, newdata: object, *, loss: Loss = "log", type: OutputType = "response") -> Any:
        """Calibrate new class probabilities. Mirrors R's ``predict`` for a multiclass fit.

        Parameters
        ----------
        newdata : DataFrame of shape (m, K), or a mapping of these
            One column per class. A cross fit takes each fold model's frame, by fold ID.
        loss : {"log", "brier"}
            How the bounds of each binary problem are merged.
        type : {"response", "class", "details"}
            An m x K frame in level order; a Categorical of each row's first maximum; or a dict
            with the frame as ``prediction`` and the binary bounds as ``pairs`` or ``classes``.
        """
        choice("loss", loss, LOSSES)
        choice("type", type, OUTPUT_TYPES)
        scores, first_frame = self.read(newdata)
        probability = self.probability(scores, loss)
        if type == "class":
            return pd.Categorical.from_codes(probability.argmax(axis=0), dtype=self._dtype)
        named = as_frame(first_frame)
        index = None if named is None else named.index.view()
        prediction = matrix(probability.T, self._dtype.categories.view(), index)
        if type == "response":
            return prediction
        names = ("non_event", "event") if self.method == "ovo" else ("event",)
        parts = [
            (self._named(names, problem) | ({} if fold is None else {"fold": fold}), block)
            for problem, fold, block in self.bounds(scores, loss)
        ]
        details = stacked(parts, BOUND_COLUMNS, numbered=True)
        return {"prediction": prediction, "pairs" if self.method == "ovo" else "classes": details}

    def probability(self, scores: ClassScores, loss: Loss) -> FloatArray:
        """Return K x m calibrated probabilities, given scores as `class_table` returns them."""
        from rconformal._core.coupling import couple_pairs, normalise

        binary = (each.probability(own, loss) for _, each, own in self.with_scores(scores))
        if self.method == "ovr":
            return normalise(np.array(list(binary)))
        table = scores[self.folds[0]] if isinstance(scores, Mapping) else scores
        return couple_pairs(binary, *table.shape)

    def bounds(
        self, scores: ClassScores, loss: Loss
    ) -> Iterator[tuple[Problem, str | None, FloatArray]]:
        """Yield each problem and fold (None if inductive) with its `VennAbers.bounds`."""
        for problem, each, own in self.with_scores(scores):
            if isinstance(each, VennAbers):
                yield problem, None, each.bounds(own, loss)
            else:
                yield from ((problem, *fold) for fold in each.bounds(own, loss).items())

    def panels(self, loss: Loss) -> list[Panel]:
        names = ("class_1", "class_2") if self.method == "ovo" else ("class",)
        panels = []
        for problem, each in zip(self.problems, self.calibrators, strict=True):
            if isinstance(each, CrossVennAbers):
                # In the order of the whole fit, so that a fold has one colour in all panels.
                each = CrossVennAbers({fold: each.calibrators[fold] for fold in self.folds})
            panels.append(Panel(each.panels(loss)[0].curves, self._named(names, problem)))
        return panels

    def with_scores(
        self, scores: ClassScores
    ) -> Iterator[tuple[Problem, VennAbers | CrossVennAbers, Any]]:
        """Yield each problem and its calibrator, with the scores that this calibrator takes."""
        from rconformal._core.coupling import pair_scores

        def of(table: FloatArray, problem: Problem) -> FloatArray:
            event: FloatArray = table[problem[-1]]
            return pair_scores(table[problem[0]], event) if len(problem) == 2 else event

        for problem, each in zip(self.problems, self.calibrators, strict=True):
            if isinstance(scores, np.ndarray):
                yield problem, each, of(scores, problem)
            else:
                yield problem, each, {fold: of(table, problem) for fold, table in scores.items()}

    def read(self, newdata: object) -> tuple[ClassScores, object]:
        """Check new probabilities, and find the frame whose row labels the result keeps."""
        if not self.folds:
            return class_table("newdata", newdata, self.classes), newdata
        if not isinstance(newdata, Mapping):
            raise TypeError(
                "`newdata` must be a dict with each fold model's class probabilities, by fold ID "
                f"({listed(self.folds)}); got {described(newdata)}."
            )
        given = list(newdata.values())
        order = match_names("The keys of `newdata`", newdata, self.folds, "fold")
        scores = {
            fold: class_table(f"newdata[{fold!r}]", given[position], self.classes)
            for fold, position in zip(self.folds, order, strict=True)
        }
        n_rows = scores[self.folds[0]].shape[1]
        for fold, table in scores.items():
            if table.shape[1] != n_rows:
                raise ValueError(
                    f"Each fold in `newdata` must hold the same cases; got {n_rows} rows for "
                    f"‘{self.folds[0]}’ and {table.shape[1]} for ‘{fold}’."
                )
        return scores, given[order[0]]

    def _named(self, names: tuple[str, ...], problem: Problem) -> dict[str, str]:
        return {name: self.classes[code] for name, code in zip(names, problem, strict=True)}

    @cached_property
    def _dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(list(self.levels))

    def __repr__(self) -> str:
        classes = f"Classes: {', '.join(self.classes)}"
        observations = f"Calibration observations: {self.observations}"
        if self.folds:
            folds = f"Folds: {len(self.folds)}"
            return f"<cross_venn_abers: {self.method}>\n{classes}\n{folds}\n{observations}"
        kind = "Class pairs" if self.method == "ovo" else "Classes against rest"
        count = f"{kind}: {len(self.calibrators)}"
        return f"<venn_abers: {self.method}>\n{observations}\n{classes}\n{count}"


def check_classes_occur(data: ClassData) -> None:
    """Refuse a level that no calibration row has."""
    counts = np.bincount(data.codes, minlength=len(data.levels))
    if not counts.all():
        absent = ", ".join(f"‘{data.classes[code]}’" for code in np.flatnonzero(counts == 0))
        raise ValueError(
            f"Every class must occur among the calibration rows; `truth` has no {absent}. "
            "Add rows of these classes, or drop their categories and columns."
        )


def check_pairs_occur(data: ClassData, folds: Folds) -> None:
    """Refuse a fold that has no row of either class in some pair."""
    absent = np.ones((len(data.levels), len(folds.ids)), np.bool_)
    absent[data.codes, folds.codes] = False
    for first, second in combinations(np.flatnonzero(absent.any(axis=1)), 2):
        if (empty := absent[first] & absent[second]).any():
            raise ValueError(
                f"Fold ‘{folds.ids[empty.argmax()]}’ has no row of ‘{data.classes[first]}’ or "
                f"‘{data.classes[second]}’, and one-vs-one needs each pair of classes in each "
                'fold. Stratify the folds, use fewer, or choose "ovr".'
            )


def _fit_classes(
    data: ClassData, folds: Folds | None, precision: int | None
) -> Iterator[VennAbers | CrossVennAbers]:
    rows = folds.rows() if folds else {}
    for code, scores in enumerate(data.probability):
        events = data.codes == code
        if folds:
            yield CrossVennAbers.from_arrays(events, scores, rows, precision)
        else:
            yield VennAbers.from_arrays(events, scores, precision)


def _fit_pairs(
    data: ClassData, folds: Folds | None, precision: int | None
) -> Iterator[VennAbers | CrossVennAbers]:
    from rconformal._core.coupling import pair_scores

    n_classes, n_folds = len(data.levels), len(folds.ids) if folds else 1
    groups = group_rows(data.codes * n_folds + (folds.codes if folds else 0), n_classes * n_folds)
    first_rows = [rows[0] if rows.size else data.codes.size for rows in groups]
    first_seen = np.reshape(first_rows, (n_classes, n_folds))

    def fit(first: int, second: int, fold: int) -> VennAbers:
        rows: IntArray = np.concatenate(
            [groups[first * n_folds + fold], groups[second * n_folds + fold]]
        )
        scores = pair_scores(data.probability[first][rows], data.probability[second][rows])
        return VennAbers.from_arrays(data.codes[rows] == second, scores, precision)

    for first, second in combinations(range(n_classes), 2):
        if folds:
            # Each pair lists the folds as they first appear among its own rows.
            order = np.argsort(np.minimum(first_seen[first], first_seen[second])).tolist()
            yield CrossVennAbers({folds.ids[fold]: fit(first, second, fold) for fold in order})
        else:
            yield fit(first, second, 0)
