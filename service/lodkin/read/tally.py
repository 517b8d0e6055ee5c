"""Exact counts of distinct keys, in memory that hardly grows with their number.

Keys are dealt into buckets by their highest bits, a run at a time, and put aside. At the end each
bucket is gathered from all runs, and is small enough to be rid of repeats in the processor's cache.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from lodkin.read.keys import signed
from lodkin.read.numbering import Numbering, Numbers
from lodkin.read.spool import Spool, Stored
from lodkin.values.keys import Keys

Counts = NDArray[np.int64]

_RUN_LENGTH = 1 << 20
_BUCKET_BITS = 8
_BUCKETS = 1 << _BUCKET_BITS


class Tally:
    """Counts the distinct keys of each group. A key must always come with the same group."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._pending: list[tuple[Keys, Numbers]] = []
        self._pending_size = 0
        self._runs: list[tuple[Stored, Stored, list[int]]] = []

    def add(self, keys: Keys, groups: Numbers) -> None:
        self._pending.append((keys, groups))
        self._pending_size += len(keys)
        if self._pending_size >= _RUN_LENGTH:
            keys, groups, starts = _deal(*self._take_pending())
            self._runs.append((self._spool.put(keys), self._spool.put(groups), starts.tolist()))

    def counts(self, group_count: int) -> Counts:
        """Ends the tally."""
        counts = np.zeros(group_count, np.int64)
        if not self._runs:
            _count_distinct(*self._take_pending(), counts)
            return counts
        last_keys, last_groups, last_starts = _deal(*self._take_pending())
        runs = [*self._runs, (last_keys, last_groups, last_starts.tolist())]
        for bucket in range(_BUCKETS):
            for keys, groups, starts in runs:
                rows = slice(starts[bucket], starts[bucket + 1])
                self._pending.append((self._spool.get(keys, rows), self._spool.get(groups, rows)))
            _count_distinct(*self._take_pending(), counts)
        return counts

    def _take_pending(self) -> tuple[Keys, Numbers]:
        keys = np.concatenate([np.empty(0, np.uint64), *(keys for keys, _ in self._pending)])
        groups = np.concatenate([np.empty(0, np.int32), *(groups for _, groups in self._pending)])
        self._pending, self._pending_size = [], 0
        return keys, groups


def _count_distinct(keys: Keys, groups: Numbers, counts: Counts) -> None:
    _, firsts = Numbering().number(keys)
    counts += np.bincount(groups[firsts], minlength=len(counts))


@numba.njit(cache=True, nogil=True)
def _deal(keys: Keys, groups: Numbers) -> tuple[Keys, Numbers, Counts]:
    """A counting sort by bucket; also gives where each bucket starts."""
    shift = np.uint64(64 - _BUCKET_BITS)
    starts = np.zeros(_BUCKETS + 2, np.int64)
    for key in keys:
        starts[signed(key >> shift) + 2] += 1
    for bucket in range(2, len(starts)):
        starts[bucket] += starts[bucket - 1]
    dealt_keys, dealt_groups = np.empty_like(keys), np.empty_like(groups)
    for row in range(len(keys)):
        bucket = signed(keys[row] >> shift) + 1
        dealt_keys[starts[bucket]], dealt_groups[starts[bucket]] = keys[row], groups[row]
        starts[bucket] += 1
    return dealt_keys, dealt_groups, starts[:-1]
