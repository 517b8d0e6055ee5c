"""Dense numbers for keys."""

import numba
import numpy as np
from numpy.typing import NDArray

from lodkin.read.batch import Rows
from lodkin.read.keys import signed
from lodkin.values.keys import Keys

Numbers = NDArray[np.int32]


class Numbering:
    """Numbers keys from 0 in the order in which they first come; a hash table, at most half full.

    >>> numbering = Numbering()
    >>> numbers, firsts = numbering.number(np.array([70, 50, 70, 90], np.uint64))
    >>> numbers.tolist(), firsts.tolist(), len(numbering)
    ([0, 1, 0, 2], [0, 1, 3], 3)
    """

    def __init__(self) -> None:
        self._keys = np.empty(0, np.uint64)
        self._slots = np.empty(0, np.int32)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def number(self, keys: Keys, *, grow: bool = True) -> tuple[Numbers, Rows]:
        """Each key's number, and the rows that brought new ones. Without `grow`, those get -1."""
        if self._size + len(keys) >= len(self._keys):
            known = self._keys[: self._size]
            capacity = 1 << (self._size + len(keys)).bit_length()
            self._keys = np.empty(capacity, np.uint64)
            self._slots = np.full(2 * capacity, -1, np.int32)
            _number(known, self._slots, self._keys, 0, True)
        keys = np.ascontiguousarray(keys)
        numbers, firsts = _number(keys, self._slots, self._keys, self._size, grow)
        self._size += len(firsts)
        return numbers, firsts


class KeySet(Numbering):
    def add(self, keys: Keys) -> Rows:
        """Gives the rows whose keys are new."""
        return self.number(keys)[1]

    def contains(self, keys: Keys) -> NDArray[np.bool_]:
        return self.number(keys, grow=False)[0] >= 0


@numba.njit(cache=True, nogil=True)
def _number(keys: Keys, slots: Numbers, known: Keys, size: int, grow: bool) -> tuple[Numbers, Rows]:
    numbers = np.empty(len(keys), np.int32)
    firsts = np.empty(len(keys), np.intp)
    added, mask = 0, len(slots) - 1
    for row in range(len(keys)):
        slot = signed(keys[row] >> np.uint64(2)) & mask
        while slots[slot] >= 0 and known[slots[slot]] != keys[row]:
            slot = (slot + 1) & mask
        if slots[slot] < 0 and grow:
            slots[slot], known[size + added], firsts[added] = size + added, keys[row], row
            added += 1
        numbers[row] = slots[slot]
    return numbers, firsts[:added]
