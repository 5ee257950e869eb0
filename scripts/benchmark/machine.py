"""What a run was measured on."""

import os
import platform
import re
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from scripts.benchmark.peers import PYTHON_PEERS, AbsentPeerError, python_peer
from scripts.benchmark.r_session import RSession

_PACKAGES = ("rconformal", "numpy", "pandas", "numba", "scikit-learn", "lightgbm")


def description(session: RSession) -> list[str]:
    """List the hardware, the versions, and the peers that are absent."""
    python = [f"Python {platform.python_version()}", *(f"{p} {version(p)}" for p in _PACKAGES)]
    peers, absent = [], []
    for name, (_, title) in PYTHON_PEERS.items():
        try:
            python_peer(name)
            peers.append(f"{title} {version(title)}")
        except PackageNotFoundError:
            peers.append(f"{title} from a checkout")
        except AbsentPeerError:
            absent.append(title)
    try:
        in_r = session.ask("versions")
        packages = ", ".join(f"{name} {number}" for name, number in in_r.items() if name != "base")
        peers.append(f"R {in_r['base']} with {packages}")
    except AbsentPeerError as error:
        absent.append(str(error))
    return [
        f"- Hardware: {_hardware()}.",
        f"- Software: {', '.join(python)}.",
        f"- Peers: {'; '.join(peers) or 'none'}.",
        f"- Absent peers: {', '.join(absent) or 'none'}.",
    ]


def _hardware() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpus.read_text()) if cpus.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{model[1] if model else platform.processor()}, {os.cpu_count()} logical cores, "
        f"{memory:.0f} GiB, {platform.system()} on {platform.machine()}"
    )
