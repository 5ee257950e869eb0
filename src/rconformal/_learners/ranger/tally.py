"""Add up a node's rows by their rank in one column, and list the ranks that occur, in order.

This takes the place of sorting. Rows are added in the node's own order, as ranger adds them,
because ties between gains turn on the rounding of these sums.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from rconformal._arrays import FloatArray
from rconformal._jit import borrowing, signed
from rconformal._learners.ranger.sampling import Positions

# With up to this many distinct values per row of the node, visiting every rank is quickest.
_DENSE = 4

_ONE, _SIX, _LOW_6 = np.uint64(1), np.uint64(6), np.uint64(63)


class Tally(NamedTuple):
    """Work space. Between uses ``counts``, ``sums`` and the two bit sets hold only zeros.

    Attributes
    ----------
    counts
        Rows at each rank.
    sums
        ``width`` numbers for each rank: the sum of the outcomes, or the count of each class.
    labels
        The class of the last row at each rank.
    gains
        The gain of the cut after each rank that occurs.
    present
        The ranks that occur.
    rank_bits, word_bits
        A bit for each rank that occurs, and a bit for each word of those that has any set.
    words
        The words of ``rank_bits`` that have any bit set.
    """

    counts: NDArray[np.uint32]
    sums: FloatArray
    labels: Positions
    gains: FloatArray
    present: Positions
    rank_bits: NDArray[np.uint64]
    word_bits: NDArray[np.uint64]
    words: Positions


def empty_tally(n_ranks: int, width: int) -> Tally:
    """Make room for columns of up to ``n_ranks`` distinct values."""
    n_words = n_ranks // 64 + 1
    return Tally(
        counts=np.zeros(n_ranks, np.uint32),
        sums=np.zeros(n_ranks * width),
        labels=np.empty(n_ranks, np.uint32),
        gains=np.empty(n_ranks),
        present=np.zeros(n_ranks + 1, np.uint32),
        rank_bits=np.zeros(n_words, np.uint64),
        word_bits=np.zeros(n_words // 64 + 1, np.uint64),
        words=np.zeros(n_words, np.uint32),
    )


@borrowing
def add_rows(
    tally: Tally, ranks: Positions, n_ranks: int, rows: Positions, outcomes: FloatArray, width: int
) -> int:
    """Tally ``rows`` by ``ranks``, fill ``tally.present``, and return how many ranks occur.

    ``outcomes`` runs along ``rows``: numbers to sum if ``width`` is 1, else classes to count.
    """
    counts, sums, labels, _, present, rank_bits, word_bits, words = tally
    dense = n_ranks <= _DENSE * rows.size
    for i in range(rows.size):
        rank = ranks[rows[i]]
        counts[rank] += 1
        if width == 1:
            sums[rank] += outcomes[i]
        else:
            labels[rank] = label = int(outcomes[i])
            sums[np.uint64(rank * width + label)] += 1
        if not dense:
            word = rank >> _SIX
            rank_bits[word] |= _ONE << (rank & _LOW_6)
            word_bits[word >> _SIX] |= _ONE << (word & _LOW_6)
    if not dense:
        return _list_bits(rank_bits, word_bits, words, present)
    found = 0
    for rank in range(n_ranks):
        present[np.uint64(found)] = rank
        found += counts[rank] > 0
    return found


@borrowing
def _list_bits(
    rank_bits: NDArray[np.uint64],
    word_bits: NDArray[np.uint64],
    words: Positions,
    present: Positions,
) -> int:
    """Move the set bits into ``present``, as ascending ranks, and count them."""
    n_words = np.uint64(0)
    for group in range(word_bits.size):
        bits = word_bits[group]
        word_bits[group] = 0
        while bits:
            words[n_words] = 64 * group + signed(trailing_zeros(bits))
            n_words += _ONE
            bits &= bits - _ONE
    # One flat loop: a loop for each word would end at a point that the processor cannot foresee.
    found = done = np.uint64(0)
    while done < n_words:
        word = words[done]
        bits = rank_bits[word]
        present[found] = (word << _SIX) | trailing_zeros(bits)
        found += _ONE
        bits &= bits - _ONE
        rank_bits[word] = bits
        done += np.uint64(bits == 0)
    return signed(found)
