"""Samples that depend on content alone: the members that have the smallest keys."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import numpy as np

from lodkin.read.batch import Rows
from lodkin.values.keys import Keys

T = TypeVar("T")


class Sample(Generic[T]):
    """The `size` members with the smallest keys, in O(size) memory.

    >>> sample = Sample(2)
    >>> keys, letters = np.array([9, 4, 4, 7], np.uint64), np.array(list("iddg"))
    >>> sample.offer(keys, lambda rows: letters[rows].tolist(), np.arange(4))
    >>> sample.members(), sample.is_complete
    ({4: 'd', 7: 'g'}, False)
    """

    def __init__(self, size: int) -> None:
        #: Whether nothing has been left out.
        self.is_complete = True
        self._size = size
        self._members: dict[int, T] = {}
        self._keys = np.empty(0, np.uint64)

    def admitted(self, keys: Keys, rows: Rows) -> Rows:
        """Those of `rows` whose keys are small enough to be members."""
        return rows if self.is_complete else rows[keys[rows] <= self._keys[-1]]

    def offer(self, keys: Keys, fetch: Callable[[Rows], Iterable[T]], rows: Rows) -> None:
        """Offer `keys[rows]`. `fetch` gives the members at some rows: those that get in."""
        rows = self.admitted(keys, rows)
        if not len(rows):
            return
        new, firsts = np.unique(keys[rows], return_index=True)
        places = np.searchsorted(self._keys, new)
        is_new = places == np.searchsorted(self._keys, new, "right")
        new, rows = new[is_new], rows[firsts[is_new]]
        if not len(new):
            return
        merged = np.insert(self._keys, places[is_new], new)
        self._keys, dropped = merged[: self._size], merged[self._size :]
        self.is_complete &= not len(dropped)
        for key in dropped.tolist():
            self._members.pop(key, None)
        stay = new <= self._keys[-1]
        self._members.update(zip(new[stay].tolist(), fetch(rows[stay]), strict=True))

    def members(self) -> dict[int, T]:
        """By ascending key."""
        return {key: self._members[key] for key in self._keys.tolist()}
