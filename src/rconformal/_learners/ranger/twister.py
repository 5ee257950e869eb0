"""The 64-bit Mersenne Twister (Nishimura 2000) that each tree owns.

Written by hand because every draw must equal ranger's. C++ leaves it to each standard library how
raw words become integers and reals; the ways here are those of GCC's, which R uses on Linux.
"""

import numpy as np
from numpy.typing import NDArray

from rconformal._jit import borrowing, signed

Twister = NDArray[np.uint64]
"""312 words, and then the position among them."""

_WORDS = 312
_HALF = _WORDS // 2
STATE_SIZE = _WORDS + 1

_LOW_31 = np.uint64(2**31 - 1)
_LOW_32 = np.uint64(2**32 - 1)
_LARGEST_BELOW_ONE = 1 - 2.0**-53


@borrowing
def seed_twister(twister: Twister, seed: int) -> None:
    """Start where ``std::mt19937_64(seed)`` does."""
    word = np.uint64(seed)
    for i in range(_WORDS):
        twister[i] = word
        word = np.uint64(6364136223846793005) * (word ^ (word >> np.uint64(62))) + np.uint64(i + 1)
    twister[_WORDS] = _WORDS


@borrowing
def _mix(word: np.uint64, following: np.uint64, distant: np.uint64) -> np.uint64:
    joined = (word & ~_LOW_31) | (following & _LOW_31)
    odd = joined & np.uint64(1)
    return distant ^ (joined >> np.uint64(1)) ^ (np.uint64(0xB5026F5AA96619E9) * odd)


@borrowing
def _twist(twister: Twister) -> None:
    for i in range(_HALF):
        twister[i] = _mix(twister[i], twister[i + 1], twister[i + _HALF])
    for i in range(_HALF, _WORDS - 1):
        twister[i] = _mix(twister[i], twister[i + 1], twister[i - _HALF])
    twister[_WORDS - 1] = _mix(twister[_WORDS - 1], twister[0], twister[_HALF - 1])
    twister[_WORDS] = 0


@borrowing
def _temper(word: np.uint64) -> np.uint64:
    word ^= (word >> np.uint64(29)) & np.uint64(0x5555555555555555)
    word ^= (word << np.uint64(17)) & np.uint64(0x71D67FFFEDA60000)
    word ^= (word << np.uint64(37)) & np.uint64(0xFFF7EEE000000000)
    return word ^ (word >> np.uint64(43))


@borrowing
def draw_word(twister: Twister) -> np.uint64:
    """Draw 64 bits."""
    if twister[_WORDS] == _WORDS:
        _twist(twister)
    position = twister[_WORDS]
    twister[_WORDS] = position + np.uint64(1)
    return _temper(twister[position])


@borrowing
def as_fraction(word: np.uint64) -> float:
    """Turn a word into a uniform on [0, 1)."""
    return min(float(word) * 2.0**-64, _LARGEST_BELOW_ONE)


@borrowing
def as_index(word: np.uint64, count: int) -> int:
    """Turn a word into one of 0 to ``count - 1``, or -1 if it must be redrawn (Lemire 2019)."""
    factor, shift = np.uint64(count), np.uint64(32)
    low = word * factor
    if low < factor and low < (~factor + np.uint64(1)) % factor:
        return -1
    # The upper half of the 128-bit product, by long multiplication.
    carry = (word >> shift) * (factor & _LOW_32) + ((word & _LOW_32) * (factor & _LOW_32) >> shift)
    middle = (word & _LOW_32) * (factor >> shift) + (carry & _LOW_32)
    return signed((word >> shift) * (factor >> shift) + (carry >> shift) + (middle >> shift))


@borrowing
def draw_index(twister: Twister, count: int) -> int:
    """Draw one of 0 to ``count - 1``."""
    index = -1
    while index < 0:
        index = as_index(draw_word(twister), count)
    return index
