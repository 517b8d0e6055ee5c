"""Datasets as vectors with a dense and a sparse part, whose dot products are exact.

Every coordinate is a multiple of 2⁻¹¹ and no vector is as long as 2, so each partial sum
of a dot product fits a float32 without rounding. A score is then the same to the last bit in
whatever order it is summed: alone or in a block, and on any number of threads.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from lodkin.values.rows import Row, Rows, ranges

_GRID = 2**11
_BLOCK_QUERIES = 64


class Vector(NamedTuple):
    dense: np.ndarray
    #: Ascending.
    columns: np.ndarray
    weights: np.ndarray


class Shared(NamedTuple):
    """The sparse coordinates that a vector shares with some others, with the products there."""

    others: np.ndarray
    columns: np.ndarray
    products: np.ndarray


@dataclass(frozen=True)
class Vectors:
    dense: np.ndarray
    rows: Rows
    #: `rows`, transposed.
    postings: Rows

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        rows, postings = (Rows.from_arrays(arrays, f"{name}_{n}") for n in ("rows", "postings"))
        return cls(arrays[f"{name}_dense"], rows, postings)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {
            f"{name}_dense": self.dense,
            **self.rows.to_arrays(f"{name}_rows"),
            **self.postings.to_arrays(f"{name}_postings"),
        }

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, position: int) -> Vector:
        return Vector(self.dense[position], *self.rows[position])

    def dot(self, query: Vector) -> np.ndarray:
        """With every vector. A shorter dense part meets only the first dimensions."""
        sparse = self.postings.combine(query.columns, query.weights, len(self))
        # Row by row, on one thread: for so short a job, threads mostly wait for each other.
        return np.asarray(np.vecdot(self.dense[:, : len(query.dense)], query.dense) + sparse)

    def dots(self, queries: Iterable[Vector]) -> Iterator[np.ndarray]:
        """`dot` for each query. Reading the vectors is most of the cost, so a block shares it."""
        waiting = iter(queries)
        while block := list(islice(waiting, _BLOCK_QUERIES)):
            if len(block) == 1:
                yield self.dot(block[0])
                continue
            products = np.stack([query.dense for query in block]) @ self.dense.T
            for query, dense in zip(block, products, strict=True):
                yield dense + self.postings.combine(query.columns, query.weights, len(self))

    def dot_some(self, query: Vector, positions: np.ndarray) -> np.ndarray:
        shared = self.shared(query, positions)
        sparse = np.bincount(shared.others, shared.products, len(positions))
        return np.asarray(self.dense[positions] @ query.dense + sparse, np.float32)

    def shared(self, query: Vector, positions: np.ndarray) -> Shared:
        """`others` counts within `positions`, and ascends."""
        entries, others = spans(self.rows.offsets[positions], self.rows.offsets[positions + 1])
        columns = self.rows.columns[entries]
        places = np.searchsorted(query.columns, columns)
        found = np.append(query.columns, -1)[places] == columns
        products = self.rows.weights[entries[found]] * query.weights[places[found]]
        return Shared(others[found], columns[found], products)


def on_grid(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(values * _GRID) / _GRID, np.float32)


def unit(vectors: np.ndarray, min_length: float = 1e-6) -> np.ndarray:
    """Scaled to length 1, but for those shorter than `min_length`, which stay that much short."""
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return np.asarray(vectors / np.maximum(lengths, min_length))


def stacked(rows: Sequence[Row]) -> Rows:
    offsets = np.cumsum([0, *(len(columns) for columns, _ in rows)])
    columns = np.concatenate([[], *(row[0] for row in rows)]).astype(np.int32)
    return Rows(
        offsets, columns, np.concatenate([[], *(row[1] for row in rows)]).astype(np.float32)
    )


def spans(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of several ranges, and the range that each is from.

    >>> [part.tolist() for part in spans(np.array([5, 0, 1]), np.array([7, 0, 2]))]
    [[5, 6, 1], [0, 0, 2]]
    """
    return ranges(starts, stops - starts), np.repeat(np.arange(len(starts)), stops - starts)


def best(scores: np.ndarray, limit: int) -> np.ndarray:
    """The positions of the highest scores, best first; of equals, the first. O(scores) for a few.

    >>> best(np.array([1, 3, 2, 3, 2]), 3).tolist()
    [1, 3, 2]
    """
    chosen = np.arange(len(scores))
    if 0 < limit < len(scores):
        chosen = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
    return chosen[np.argsort(-scores[chosen], kind="stable")[:limit]]
