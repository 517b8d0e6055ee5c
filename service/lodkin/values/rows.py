"""Sparse matrices that need NumPy alone, since SciPy takes longer to load than a query to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Self, TypeVar

import msgspec
import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

T = TypeVar("T")

#: Columns and their weights.
Row = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Rows:
    """Compressed sparse rows: row i lies between `offsets[i]` and `offsets[i + 1]`."""

    offsets: np.ndarray
    columns: np.ndarray
    weights: np.ndarray

    @classmethod
    def of_entries(
        cls, owners: np.ndarray, columns: np.ndarray, weights: np.ndarray, height: int
    ) -> Self:
        """Entries in any order, each with the row that owns it. A row keeps its entries' order."""
        order = np.argsort(owners, kind="stable")
        offsets = np.concatenate([[0], np.bincount(owners, minlength=height).cumsum()])
        return cls(offsets, columns[order].astype(np.int32), weights[order].astype(np.float32))

    @classmethod
    def of_bags(cls, bags: Sequence[Mapping[str, float]], names: Sequence[str]) -> Self:
        """A row for each bag and a column for each name, ascending. Other keys are left out.

        >>> Rows.of_bags([{"b": 2, "a": 1}, {"z": 5}], ["a", "b"]).dense(2).tolist()
        [[1.0, 2.0], [0.0, 0.0]]
        """
        numbers = {name: number for number, name in enumerate(names)}
        owners = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
        columns = np.array([numbers.get(key, -1) for bag in bags for key in bag], np.int32)
        weights = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32)
        known = np.flatnonzero(columns >= 0)
        known = known[np.argsort(owners[known] * len(names) + columns[known])]
        return cls.of_entries(owners[known], columns[known], weights[known], len(bags))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        return cls(*(np.asarray(arrays[f"{name}_{part}"]) for part in cls.__dataclass_fields__))

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_{part}": array for part, array in vars(self).items()}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Row:
        span = slice(self.offsets[row], self.offsets[row + 1])
        return self.columns[span], self.weights[span]

    def owners(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def sums(self) -> np.ndarray:
        return np.bincount(self.owners(), self.weights, len(self))

    def weighted(self, weights: np.ndarray) -> Self:
        """The same entries with other weights."""
        return type(self)(self.offsets, self.columns, weights.astype(np.float32))

    def unit(self) -> Self:
        """Each row scaled to length 1; one of zeros stays so."""
        owners = self.owners()
        lengths = np.sqrt(np.bincount(owners, np.square(self.weights, dtype=np.float64)))
        return self.weighted(self.weights / np.where(lengths > 0, lengths, 1)[owners])

    def transposed(self, width: int) -> Self:
        return self.of_entries(self.columns, self.owners(), self.weights, width)

    def dense(self, width: int) -> np.ndarray:
        matrix = np.zeros((len(self), width))
        matrix[self.owners(), self.columns] = self.weights
        return matrix

    def to_scipy(self, width: int) -> "csr_array[np.float32]":
        from scipy.sparse import csr_array

        return csr_array((self.weights, self.columns, self.offsets), (len(self), width))

    def combine(self, picked: np.ndarray, factors: np.ndarray, width: int) -> np.ndarray:
        """The sum of the picked rows, each times its factor, in O(their entries + width).

        >>> rows = Rows.of_bags([{"a": 1}, {"b": 5}, {"a": 1, "b": 2}], ["a", "b"])
        >>> rows.combine(np.array([0, 2]), np.array([10, 1]), 2).tolist()
        [11.0, 2.0]
        """
        starts = self.offsets[picked]
        sizes = self.offsets[picked + 1] - starts
        entries = ranges(starts, sizes)
        products = self.weights[entries] * np.repeat(factors, sizes)
        return np.bincount(self.columns[entries], products, width).astype(np.float32)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Several ranges, one after another.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    shifts = np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return np.asarray(shifts + np.arange(len(shifts)))


def pack(value: object) -> np.ndarray:
    """Strings or a header as bytes of JSON, to be stored among arrays."""
    return np.frombuffer(msgspec.json.encode(value), np.uint8)


def unpack(array: np.ndarray, kind: type[T]) -> T:
    return msgspec.json.decode(array.tobytes(), type=kind)
