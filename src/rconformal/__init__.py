"""rtemis's conformal prediction and vennabers' calibration, with R's answers and without R."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["__version__", "load", "save", "walkthrough"]
__version__ = "0.1.0"

# Each name is fetched on first use, so that importing one subpackage loads no other.
_HOMES = {
    "load": "rconformal._storage.entry",
    "save": "rconformal._storage.entry",
    "walkthrough": "rconformal._walkthrough.entry",
}

if TYPE_CHECKING:
    from rconformal._storage.entry import load, save
    from rconformal._walkthrough.entry import walkthrough
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
