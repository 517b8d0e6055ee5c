"""Compressed sparse row (CSR) matrices on NumPy alone.

Importing `scipy.sparse` takes longer than a query runs, so what queries need is written here.
Anything more goes through `CsrMatrix.to_scipy`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


#: Columns and their weights.
SparseRow = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class CsrMatrix:
    """A sparse matrix whose row i lies between `offsets[i]` and `offsets[i + 1]`.

    Unlike SciPy's, a row may keep its entries in any order, such as heaviest first.
    """

    offsets: np.ndarray
    columns: np.ndarray
    weights: np.ndarray

    @classmethod
    def of_entries(
        cls, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, height: int
    ) -> Self:
        """Build it from (row, column, weight) entries, which keep their order within a row."""
        order = np.argsort(rows, kind="stable")
        offsets = np.concatenate([[0], np.bincount(rows, minlength=height).cumsum()])
        return cls(offsets, columns[order].astype(np.int32), weights[order].astype(np.float32))

    @classmethod
    def of_bags(cls, bags: Sequence[Mapping[str, float]], names: Sequence[str]) -> Self:
        """A row for each bag and a column for each name, ascending. Other keys are left out.

        >>> CsrMatrix.of_bags([{"b": 2, "a": 1}, {"z": 5}], ["a", "b"]).to_dense(2).tolist()
        [[1.0, 2.0], [0.0, 0.0]]
        """
        numbers = {name: number for number, name in enumerate(names)}
        rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
        columns = np.array([numbers.get(key, -1) for bag in bags for key in bag], np.int32)
        weights = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32)
        known = np.flatnonzero(columns >= 0)
        known = known[np.argsort(rows[known] * len(names) + columns[known])]
        return cls.of_entries(rows[known], columns[known], weights[known], len(bags))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        """Open what `to_arrays` stored."""
        return cls(*(np.asarray(arrays[f"{name}_{part}"]) for part in cls.__dataclass_fields__))

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        """The named arrays that a snapshot stores."""
        return {f"{name}_{part}": array for part, array in vars(self).items()}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> SparseRow:
        span = slice(self.offsets[row], self.offsets[row + 1])
        return self.columns[span], self.weights[span]

    def row_indices(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def row_sums(self) -> np.ndarray:
        """The sum of each row's weights."""
        return np.bincount(self.row_indices(), self.weights, len(self))

    def with_weights(self, weights: np.ndarray) -> Self:
        """The same entries with other weights."""
        return type(self)(self.offsets, self.columns, weights.astype(np.float32))

    def l2_normalised(self) -> Self:
        """Each row scaled to length 1; one of zeros stays so."""
        rows = self.row_indices()
        lengths = np.sqrt(np.bincount(rows, np.square(self.weights, dtype=np.float64)))
        return self.with_weights(self.weights / np.where(lengths > 0, lengths, 1)[rows])

    def transposed(self, width: int) -> Self:
        """The transpose, given the number of columns."""
        return self.of_entries(self.columns, self.row_indices(), self.weights, width)

    def to_dense(self, width: int) -> np.ndarray:
        """The same matrix as a NumPy array with `width` columns."""
        return self.to_scipy(width).toarray().astype(float)

    def to_scipy(self, width: int) -> "csr_array[np.float32]":
        """The same matrix as SciPy's, on the same arrays."""
        from scipy.sparse import csr_array

        return csr_array((self.weights, self.columns, self.offsets), (len(self), width))

    def weighted_row_sum(self, picked: np.ndarray, factors: np.ndarray, width: int) -> np.ndarray:
        """The sum of the picked rows, each times its factor, in O(their entries + width).

        >>> rows = CsrMatrix.of_bags([{"a": 1}, {"b": 5}, {"a": 1, "b": 2}], ["a", "b"])
        >>> rows.weighted_row_sum(np.array([0, 2]), np.array([10, 1]), 2).tolist()
        [11.0, 2.0]
        """
        starts = self.offsets[picked]
        sizes = self.offsets[picked + 1] - starts
        entries = concatenate_ranges(starts, sizes)
        products = self.weights[entries] * np.repeat(factors, sizes)
        return np.bincount(self.columns[entries], products, width).astype(np.float32)

    def row_maximum(self, picked: np.ndarray, width: int) -> np.ndarray:
        """The largest weight of each column among the picked rows, or 0.

        >>> rows = CsrMatrix.of_bags([{"a": 3}, {"b": 5}, {"a": 1, "b": 2}], ["a", "b"])
        >>> rows.row_maximum(np.array([0, 2]), 2).tolist()
        [3.0, 2.0]
        """
        starts, largest = self.offsets[picked], np.zeros(width, np.float32)
        entries = concatenate_ranges(starts, self.offsets[picked + 1] - starts)
        np.maximum.at(largest, self.columns[entries], self.weights[entries])
        return largest


def concatenate_ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The numbers of several ranges, given by start and size, one after another.

    >>> concatenate_ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    shifts = np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return np.asarray(shifts + np.arange(len(shifts)))


def stack_rows(rows: Sequence[SparseRow]) -> CsrMatrix:
    """A matrix of the given rows."""
    offsets = np.cumsum([0, *(len(columns) for columns, _ in rows)])
    columns = np.concatenate([[], *(row[0] for row in rows)]).astype(np.int32)
    return CsrMatrix(
        offsets, columns, np.concatenate([[], *(row[1] for row in rows)]).astype(np.float32)
    )


def expand_ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of several ranges, given by start and stop, and the range that each is from.

    >>> [part.tolist() for part in expand_ranges(np.array([5, 0, 1]), np.array([7, 0, 2]))]
    [[5, 6, 1], [0, 0, 2]]
    """
    return concatenate_ranges(starts, stops - starts), np.repeat(
        np.arange(len(starts)), stops - starts
    )


def places_in_runs(runs: np.ndarray) -> np.ndarray:
    """For each item, how many equal ones come directly before it.

    >>> places_in_runs(np.array([4, 4, 4, 7, 9, 9])).tolist()
    [0, 1, 2, 0, 0, 1]
    """
    places = np.arange(len(runs))
    starts = np.where(np.diff(runs, prepend=-1) != 0, places, 0)
    return np.asarray(places - np.maximum.accumulate(starts))
