"""R's random streams: the shared one that `set_seed` seeds, and private ones."""

import secrets
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray

LARGEST_SEED = 2**31 - 1

_TWISTER_SIZE = 625
_LECUYER_SIZE = 6
# From this population on, R redraws repeats instead of tracking what is left.
_LARGE_POPULATION = 10**7


@dataclass(frozen=True, eq=False)
class Stream:
    """A position in one of R's generators. Each draw advances ``state`` in place.

    Examples
    --------
    >>> Stream.seeded(1).draw_seed()
    1140350788
    """

    state: NDArray[np.uint32]

    def __post_init__(self) -> None:
        if self.state.shape not in ((_TWISTER_SIZE,), (_LECUYER_SIZE,)):
            raise ValueError(f"No generator has a state of shape {self.state.shape}.")

    @classmethod
    def seeded(cls, seed: int, *, lecuyer: bool = False) -> Self:
        """Start where ``set.seed(seed)`` does, with the Mersenne Twister or L'Ecuyer-CMRG."""
        stream = cls(np.empty(_LECUYER_SIZE if lecuyer else _TWISTER_SIZE, np.uint32))
        stream.reseed(seed)
        return stream

    def reseed(self, seed: int) -> None:
        """Do what ``set.seed(seed)`` does while this stream is active: the generator stays."""
        from rconformal.r import generators

        generators.scramble(int(seed), self.state)

    def copy(self) -> Self:
        """Return an independent stream at the same position."""
        return type(self)(self.state.copy())

    def skip(self, size: int) -> None:
        """Move past ``size`` uniforms."""
        from rconformal.r import generators

        generators.skip(self.state, size)

    def uniforms(self, size: int) -> FloatArray:
        """Return ``runif(size)``."""
        from rconformal.r import generators

        return generators.uniforms(self.state, size)

    def positions(self, n: int, size: int, *, replace: bool = False) -> IntArray:
        """Return ``sample.int(n, size, replace) - 1``."""
        from rconformal.r import generators

        if size < 0 or (size > n and not (replace and n > 0)):
            raise ValueError(f"Cannot draw {size} values from a population of {n}.")
        if replace or size < 2:
            return generators.with_replacement(self.state, n, size)
        if n <= _LARGE_POPULATION or size > n / 2:
            return generators.without_replacement(self.state, n, size)
        distinct: dict[int, None] = {}
        while wanted := size - len(distinct):
            distinct |= dict.fromkeys(generators.with_replacement(self.state, n, wanted).tolist())
        return np.fromiter(distinct, np.int64)

    def draw_seed(self) -> int:
        """Return ``sample.int(2^31 - 1, 1)``, which is how rtemis fills in a seed."""
        return int(self.positions(LARGEST_SEED, 1)[0]) + 1


@cache
def global_stream() -> Stream:
    """Return the shared stream. Until `set_seed` is called it starts at random, as R's does."""
    return Stream.seeded(secrets.randbits(31))


def substreams(seed: int, count: int) -> list[Stream]:
    """Return the L'Ecuyer stream of ``seed`` and those after it, each 2^127 draws further on."""
    streams = [Stream.seeded(seed, lecuyer=True)]
    while len(streams) < count:
        halves = streams[-1].state.astype(object).reshape(2, 3)
        words = [
            jump @ half % modulus for half, (jump, modulus) in zip(halves, _jumps(), strict=True)
        ]
        streams.append(Stream(np.concatenate(words).astype(np.uint32)))
    return streams[:count]


@cache
def _jumps() -> list[tuple[NDArray[np.object_], int]]:
    """Raise the step matrix of each half of MRG32k3a to the power 2^127, in exact integers."""
    from rconformal.r.generators import MODULUS_1, MODULUS_2

    jumps = []
    for last_row, modulus in (
        ((-810728, 1403580, 0), MODULUS_1),
        ((-1370589, 0, 527612), MODULUS_2),
    ):
        matrix = np.array([(0, 1, 0), (0, 0, 1), last_row], dtype=object)
        for _ in range(127):
            matrix = matrix @ matrix % modulus
        jumps.append((matrix, modulus))
    return jumps
