"""Run lines in R, through rpy2. Everything crosses as JSON; no R code is built from text."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from rconformal.crosscheck import properties
from rconformal.crosscheck.lines import SEED, Line
from rconformal.crosscheck.typed import Answer, Typed


def run_in_r(lines: Sequence[Line], data: Mapping[str, Typed], package: str) -> list[Answer]:
    """Run lines in one scope, from `SEED`. R's random stream and options are left as they were."""
    for needed in ("jsonlite",) if package == "r" else (package, "jsonlite"):
        if r_version(needed) is None:
            raise ImportError(
                f"`crosscheck` needs the R package {needed}. "
                f'In R, run install.packages("{needed}").'
            )
    request = {
        "package": package,
        "seed": SEED,
        "data": data,
        "lines": [{**dataclasses.asdict(line), "prints": line.prints} for line in lines],
        "properties": properties.PROPERTIES,
        "position_properties": properties.POSITION_PROPERTIES,
        "fingerprint_class": properties.FINGERPRINT_CLASS,
        "fingerprint_names": properties.FINGERPRINT_NAMES,
    }
    reply = _runner()["run"](json.dumps(request, allow_nan=False))
    answers: list[Answer] = json.loads(reply[0])
    return answers


def r_version(package: str) -> str | None:
    """Return the version of an R package ("base" for R itself), or None if it is not installed."""
    return next(iter(_runner()["version_of"](package)), None)


@cache
def _runner() -> Any:
    """Start R, and load runner.R into an environment of its own."""
    try:
        from rpy2 import situation
    except ImportError as error:
        raise ImportError(
            "`crosscheck` needs rpy2, and R itself. Run: pip install 'rconformal[r]'"
        ) from error
    home = situation.get_r_home()
    if not home or not Path(home).is_dir():
        raise ImportError(
            "`crosscheck` needs R, which was not found. Install it from CRAN or conda-forge "
            "(r-base), then put it on the PATH or set R_HOME."
        )
    from rpy2 import rinterface

    rinterface.initr()
    base = rinterface.baseenv
    environment = base["new.env"](parent=base)
    base["sys.source"](str(files(__package__) / "runner.R"), environment)
    return environment
