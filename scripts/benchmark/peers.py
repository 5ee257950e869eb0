"""The other implementations, and which of them this machine has."""

import importlib
import shutil
from functools import cache
from types import ModuleType

# The name that cases use, the module, and the name that the report uses.
PYTHON_PEERS = {
    "crepes": ("crepes", "crepes"),
    "mapie": ("mapie", "MAPIE"),
    "venn_abers_peer": ("venn_abers", "venn-abers"),
}


class AbsentPeerError(Exception):
    """A case needs a peer that is not here. The message is the peer's name."""


@cache
def python_peer(name: str) -> ModuleType:
    """Import a peer by the name that cases use."""
    module, title = PYTHON_PEERS[name]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise AbsentPeerError(title) from None


def rscript() -> str:
    """Return the path of R's script runner."""
    if path := shutil.which("Rscript"):
        return path
    raise AbsentPeerError("R")
