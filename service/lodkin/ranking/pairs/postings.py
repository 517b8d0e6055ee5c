"""An inverted index from strings to the rows that have them, as arrays."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count, repeat
from typing import Self

import numpy as np

from lodkin.values.csr import expand_ranges, places_in_runs


class RowIndex:
    """An entry is a key's number with a row. Entries are distinct, and ascend by key and row.

    >>> postings = RowIndex.of(["oak", "elm", "oak"], [0, 0, 2])
    >>> postings.keys[postings.numbers].tolist(), postings.rows.tolist()
    (['oak', 'oak', 'elm'], [0, 2, 0])
    >>> postings.find(["elm", "yew"]).tolist()
    [1, -1]
    """

    def __init__(self, keys: dict[str, int], numbers: np.ndarray, rows: np.ndarray) -> None:
        """`keys` are numbered in their order."""
        self._keys, self.keys = keys, np.array(list(keys), object)
        self.entries = np.unique(paired(numbers, rows))
        self.numbers, self.rows = unpaired(self.entries)
        #: By number, how many rows have a key; and a last 0, for one that is not found.
        self.sizes = np.bincount(self.numbers, minlength=len(keys) + 1)

    @classmethod
    def of(cls, keys: Sequence[str], rows: Sequence[int]) -> Self:
        """From the key and the row of each entry."""
        numbers = numbered(keys)
        return cls(numbers, np.array([numbers[key] for key in keys], int), np.array(rows, int))

    def find(self, keys: Collection[str] | np.ndarray) -> np.ndarray:
        """The number of each key, or -1."""
        return np.fromiter(map(self._keys.get, keys, repeat(-1)), int, len(keys))


def numbered(keys: Iterable[str]) -> dict[str, int]:
    """The distinct keys, numbered in the order of their first appearance."""
    return dict(zip(dict.fromkeys(keys), count()))


def paired(high: np.ndarray, low: np.ndarray | int) -> np.ndarray:
    """Two columns as one that sorts by the first. It is negative wherever one of them is."""
    return np.asarray(high << 32 | low)


def unpaired(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns that were `paired`."""
    return pairs >> 32, pairs & 0xFFFFFFFF


def join(keys: np.ndarray, ascending: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of a place in `keys` and a place in `ascending` that hold the same.

    >>> [side.tolist() for side in join(np.array([7, 1, 5]), np.array([5, 7, 7]))]
    [[0, 0, 2], [1, 2, 0]]
    """
    there, here = expand_ranges(ascending.searchsorted(keys), ascending.searchsorted(keys, "right"))
    return here, there


def ranks(groups: np.ndarray, *keys: np.ndarray) -> np.ndarray:
    """Each item's place in its group, from 0, by the keys in turn and then by their own order.

    >>> ranks(np.array([4, 2, 4, 4]), np.array([0.3, 0.9, 0.1, 0.3])).tolist()
    [1, 0, 0, 2]
    """
    order = np.lexsort((*reversed(keys), groups))
    found = np.empty_like(order)
    found[order] = places_in_runs(groups[order])
    return found
