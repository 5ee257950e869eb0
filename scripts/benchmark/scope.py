"""Where cases run: the public names, and each definition, made when a case first needs it."""

import ast
import json
import re
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from rconformal import r
from scripts.benchmark.data import Shape
from scripts.benchmark.definitions import DATA, DEFINITIONS, SAVED_BY_R, SHARED
from scripts.benchmark.peers import PYTHON_PEERS, python_peer
from scripts.benchmark.r_session import RSession

_IMPORTS = """
import pickle
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.calibration import CalibratedClassifierCV
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, check_cv
from sklearn.naive_bayes import GaussianNB
from scripts.benchmark.data import class_probabilities, frame, scored
from scripts.benchmark.vocabulary import *
from rconformal import *
from rconformal import r
from rconformal.crosscheck import *
from rconformal.rtemis import *
from rconformal.vennabers import *
"""


@cache
def imported() -> dict[str, Any]:
    """Return the names that need no data."""
    names: dict[str, Any] = {}
    exec(_IMPORTS, names)
    return names


def names_in(code: str) -> list[str]:
    """Return the names that a line reads."""
    return [node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]


class Scope:
    """The definitions for one shape of data, in Python and in R."""

    def __init__(self, shape: Shape, session: RSession, folder: Path) -> None:
        self.session = session
        self._folder = Path(tempfile.mkdtemp(dir=folder))
        given = {"shape": shape, "n_folds": shape.folds, "folder": self._folder}
        self._values = imported() | given
        self._in_r: set[str] = set()

    def prepared(self, code: str, **extra: object) -> Callable[[], Any]:
        """Make all that a line needs, and return a function that runs only the line."""
        for name in names_in(code):
            if name not in self._values:
                self._make(name)
        return partial(eval, compile(code, "<case>", "eval"), self._values | extra)

    def value(self, code: str, **extra: object) -> Any:
        """Run a line from seed 1."""
        run = self.prepared(code, **extra)
        r.set_seed(1)
        return run()

    def prepare_r(self, code: str) -> None:
        """Give R all that a line needs, in place of what any other scope gave it."""
        if self.session.owner is not self:
            self.session.ask("clear", n_folds=self._values["n_folds"])
            self.session.owner, self._in_r = self, set()
        for name in re.findall(r"\w+", code):
            if name in self._in_r or name not in DATA | SHARED | SAVED_BY_R:
                continue
            if name in DATA:
                self.session.send(name, self.value(name))
            elif name in SAVED_BY_R:
                self.session.ask("define", name=name, code=json.dumps(str(self.value(name))))
            else:
                self.prepare_r(SHARED[name])
                self.session.ask("define", name=name, code=SHARED[name])
            self._in_r.add(name)

    def _make(self, name: str) -> None:
        if name in DEFINITIONS:
            self._values[name] = self.value(DEFINITIONS[name])
        elif name in PYTHON_PEERS:
            self._values[name] = python_peer(name)
        elif name in SAVED_BY_R:
            path = self._folder / f"{name}.rds"
            self.prepare_r(SAVED_BY_R[name])
            self.session.ask("save", name=SAVED_BY_R[name], path=str(path))
            self._values[name] = path
