"""What a comparison with peers is made of."""

from dataclasses import dataclass

from scripts.benchmark.agreement import Check
from scripts.benchmark.data import Shape


@dataclass(frozen=True)
class Peer:
    """Another way to do the work. ``goal`` is the least that its time over ours should be.

    ``code`` is the target's own if left out.
    """

    name: str
    check: Check
    goal: float | None = None
    code: str | None = None
    in_r: bool = False


@dataclass(frozen=True)
class Target:
    """A public call and its peers."""

    name: str
    shape: Shape
    code: str
    peers: tuple[Peer, ...]
