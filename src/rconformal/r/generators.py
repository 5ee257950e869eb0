"""R's two uniform generators and its sampling, as kernels.

Written by hand because every draw must equal R's, and must leave the state where R leaves it.
A state is an array of 32-bit words whose length tells the generator: a position and 624 words for
the Mersenne Twister (Matsumoto and Nishimura 1998), six words for MRG32k3a (L'Ecuyer 1999).
"""

import numpy as np
from numpy.typing import NDArray

from rconformal._arrays import FloatArray, IntArray
from rconformal._jit import inlined, kernel

State = NDArray[np.uint32]

_WORDS = 624
MODULUS_1 = 4294967087
MODULUS_2 = 4294944443


@kernel
def scramble(seed: int, state: State) -> None:
    """Fill ``state`` as ``set.seed`` does: from a congruential sequence, after 50 steps of it."""
    twister = state.size > _WORDS
    for i in range(-50, state.size):
        seed = (69069 * seed + 1) & 0xFFFFFFFF
        if i >= 0:
            while not twister and seed >= MODULUS_2:
                seed = (69069 * seed + 1) & 0xFFFFFFFF
            state[i] = seed
    if twister:
        state[0] = _WORDS


@inlined
def _mix(word: np.uint32, following: np.uint32, distant: np.uint32) -> np.uint32:
    joined = np.uint32((word & 0x80000000) | (following & 0x7FFFFFFF))
    return np.uint32(distant ^ (joined >> 1) ^ (0x9908B0DF * (joined & 1)))


@kernel
def _twist(state: State) -> None:
    # Three loops in place of one with a modulus, so that they vectorise.
    for i in range(1, 228):
        state[i] = _mix(state[i], state[i + 1], state[i + 397])
    for i in range(228, _WORDS):
        state[i] = _mix(state[i], state[i + 1], state[i - 227])
    state[_WORDS] = _mix(state[_WORDS], state[1], state[397])
    state[0] = 0


@inlined
def _twister_uniform(state: State) -> float:
    # Read once: a thread that shares the stream must not push the position past the end.
    position = np.uint32(state[0] + 1)
    if position > _WORDS:
        _twist(state)
        position = np.uint32(1)
    state[0] = position
    word = np.int64(state[position])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    # R never returns 0.
    return word * 2.3283064365386963e-10 if word else 0.5 * 2.328306437080797e-10


@inlined
def _lecuyer_uniform(state: State) -> float:
    first = (1403580 * np.int64(state[1]) - 810728 * np.int64(state[0])) % MODULUS_1
    second = (527612 * np.int64(state[5]) - 1370589 * np.int64(state[3])) % MODULUS_2
    state[0], state[1], state[2] = state[1], state[2], first
    state[3], state[4], state[5] = state[4], state[5], second
    return (first - second + (0 if first > second else MODULUS_1)) * 2.328306549295727688e-10


@inlined
def uniform(state: State) -> float:
    """Draw one uniform from (0, 1)."""
    return _twister_uniform(state) if state.size > _WORDS else _lecuyer_uniform(state)


@inlined
def index_mask(n: int) -> int:
    """Return the smallest ``2**bits - 1`` that is at least ``n - 1``."""
    mask = n - 1
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> shift
    return mask


@inlined
def index(state: State, n: int, mask: int) -> int:
    """Draw from 0 to ``n - 1`` by rejection, given ``index_mask(n)``."""
    while True:
        value = int(uniform(state) * 65536)
        # R takes a further 16 bits as soon as the mask fills those that it has.
        unfilled = mask + 1
        while unfilled >= 65536:
            value = (value << 16) | int(uniform(state) * 65536)
            unfilled >>= 16
        if value & mask < n:
            return value & mask


@kernel
def uniforms(state: State, size: int) -> FloatArray:
    """Draw ``size`` uniforms."""
    drawn = np.empty(size)
    for i in range(size):
        drawn[i] = uniform(state)
    return drawn


@kernel
def skip(state: State, size: int) -> None:
    """Move past ``size`` uniforms."""
    while state.size > _WORDS and size > _WORDS - state[0]:
        size -= _WORDS - state[0]
        _twist(state)
    for _ in range(size):
        uniform(state)


@kernel
def with_replacement(state: State, n: int, size: int) -> IntArray:
    """Draw ``size`` positions below ``n``, independently."""
    drawn = np.empty(size, np.int64)
    mask = index_mask(n)
    for i in range(size):
        drawn[i] = index(state, n, mask)
    return drawn


@kernel
def without_replacement(state: State, n: int, size: int) -> IntArray:
    """Draw ``size`` distinct positions below ``n``; the last one left fills each gap."""
    drawn = np.empty(size, np.int64)
    mask = index_mask(n)
    for i in range(size):
        if n - i <= (mask + 1) >> 1:
            mask >>= 1
        drawn[i] = index(state, n - i, mask)
    # A loop of its own, so that its cache misses overlap.
    left = np.arange(n)
    for i in range(size):
        gap = drawn[i]
        drawn[i] = left[gap]
        left[gap] = left[n - i - 1]
    return drawn
