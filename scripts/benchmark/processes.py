"""What only a new process shows: the import, the first call, and the memory of a whole job."""

import multiprocessing
import os
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from scripts.benchmark.data import Shape
from scripts.benchmark.r_session import RSession
from scripts.benchmark.scope import Scope
from scripts.benchmark.timing import CLOCKS, Clock

# Made before the clock starts, and with nothing of ours.
SMALL_DATA = """
import numpy as np, pandas as pd
reg = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)), columns=list("abcy"))
new, p, events = reg[list("abc")], reg.a.rank() / 201, reg.a + reg.y > 0
"""
_TRAIN = "from rconformal.rtemis import *; m = train(reg[:100], verbosity=0, hyperparameters="
_THEN_SPLIT = "; conformal(m, new, reg[100:], verbosity=0)"
FIRST_CALLS = {
    "GLM and split intervals": f"{_TRAIN}setup_GLM()){_THEN_SPLIT}",
    "GLM and CV+": f"{_TRAIN}setup_GLM(), outer_resampling_config=setup_KFold()); "
    "conformal(m, new, verbosity=0)",
    "Ranger and split intervals": f"{_TRAIN}setup_Ranger()){_THEN_SPLIT}",
    "CART and split intervals": f"{_TRAIN}setup_CART()){_THEN_SPLIT}",
    "GLMNET and split intervals": f"{_TRAIN}setup_GLMNET()){_THEN_SPLIT}",
    "Venn-Abers": "from rconformal.vennabers import venn_abers; venn_abers(events, p).predict(p)",
}


def seconds_in_new_process(
    code: str, clock: Clock, setup: str = "", kernel_cache: Path | None = None
) -> float:
    """Time statements in a new interpreter. An empty ``kernel_cache`` makes Numba compile."""
    now = f"time.{CLOCKS[clock].__name__}()"
    script = "\n".join(["import time", setup, f"start = {now}", code, f"print({now} - start)"])
    cache = {"NUMBA_CACHE_DIR": str(kernel_cache)} if kernel_cache else {}
    command = [sys.executable, "-c", script]
    return float(subprocess.check_output(command, env=os.environ | cache))


def resident_bytes(code: str, shape: Shape, folder: Path) -> int:
    """Return the peak size of a process that makes the data and models for a line, and runs it."""
    # A direct child would inherit this process's peak.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        return pool.submit(_run_and_weigh, code, shape, folder).result()


def _run_and_weigh(code: str, shape: Shape, folder: Path) -> int:
    Scope(shape, RSession(folder), folder).value(code)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
