"""One R process for the whole run. R times its own calls, so no transfer is counted."""

import json
import subprocess
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rconformal._arrays import FloatArray
from scripts.benchmark.peers import AbsentPeerError, rscript

_REPLY = "reply:"
_LACKS_PACKAGES = 3


class RSession:
    """Starts session.R when first asked for something. ``folder`` holds what is passed as files."""

    def __init__(self, folder: Path) -> None:
        self._transfer = folder / "transfer"
        self.owner: object = None  # whose definitions R holds

    def ask(self, action: str, **arguments: object) -> Any:
        """Run one of session.R's actions, and return its value."""
        process = self._process
        if process.poll() is None:
            print(json.dumps({"action": action, "arguments": arguments}), file=process.stdin)
            for line in process.stdout:
                if line.startswith(_REPLY):
                    reply = json.loads(line.removeprefix(_REPLY))
                    if "error" in reply:
                        raise RuntimeError(f"R says: {reply['error']}")
                    return reply["value"]
        if process.wait() == _LACKS_PACKAGES:
            raise AbsentPeerError("R with rtemis")
        raise RuntimeError(f"R stopped with status {process.returncode}.")

    def send(self, name: str, frame: pd.DataFrame) -> None:
        """Copy a frame of numbers and factors to R."""
        levels = {}
        with self._transfer.open("wb") as file:
            for title, column in frame.items():
                is_factor = column.dtype == "category"
                levels[title] = list(column.cat.categories) if is_factor else []
                (column.cat.codes if is_factor else column).to_numpy(float).tofile(file)
        self.ask(
            "read_frame", name=name, path=str(self._transfer), n_rows=len(frame), levels=levels
        )

    def numbers(self, code: str) -> FloatArray:
        """Return the value of R code as a flat array."""
        self.ask("write_numbers", code=code, path=str(self._transfer))
        return np.fromfile(self._transfer)

    def close(self) -> None:
        """End R, if it was started."""
        if "_process" in vars(self):
            self._process.communicate()

    @cached_property
    def _process(self) -> Any:
        command = [rscript(), "--vanilla", Path(__file__).with_name("session.R")]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
