"""Reduced vectors as bit sets, their cosines, and the similarity graph."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from lodkin.cocoe.arrays import NONE, Counts, Ids, Reals, group_rows
from lodkin.cocoe.graph import Graph
from lodkin.cocoe.representations import Matrix

Bits = NDArray[np.uint64]


@dataclass(frozen=True)
class Vectors:
    """The distinct rows of the reduced matrix, in the order of the first node that has each."""

    #: Each node's vector, or `NONE` if it has no entry in the columns that were kept.
    kinds: Ids
    bits: Bits
    #: The number of entries in each vector.
    lengths: Counts

    def similarity(self, one: Ids, other: Ids) -> Reals:
        """The cosines of pairs of vectors."""
        words = np.bitwise_count(self.bits.take(one, axis=0) & self.bits.take(other, axis=0))
        shared = words @ np.ones(words.shape[1], np.int32)
        cosines: Reals = shared / np.sqrt(self.lengths[one] * self.lengths[other])
        return cosines


def reduced_vectors(matrix: Matrix, dimensions: int) -> Vectors:
    rows, columns = matrix.reduced(dimensions)
    kinds, firsts = group_rows(len(matrix.keys), rows, columns)
    # Whole blocks of four words, which is how `_nearest` reads them.
    bits = np.zeros((len(firsts), 4 * (columns.max() // 256 + 1)), np.uint64)
    masks = np.uint64(1) << (columns % 64).astype(np.uint64)
    np.bitwise_or.at(bits, (kinds[rows], columns // 64), masks)
    return Vectors(kinds, bits, np.bitwise_count(bits).sum(axis=1, dtype=np.int64))


def similarity_graph(vectors: Vectors, threshold: float, limit: int) -> tuple[Graph, Ids]:
    """G_s, with one node for all that have the same vector; and each node's place in it.

    Only the first `limit` vectors are nodes, which is a sample in proportion to their use. Any
    other counts as the nearest of those, if their cosine is above `threshold`; else, like a node
    with no vector, it has no place. That costs O(limit · vectors).
    """
    count = min(limit, len(vectors.bits))
    nearest = _nearest(vectors.bits, vectors.lengths, count, float(threshold))
    places = np.append(nearest, np.int32(NONE))[vectors.kinds]
    ones, others, weights = [], [], []
    for vector in range(count):
        earlier = np.arange(vector, dtype=np.int32)
        cosines = vectors.similarity(np.array([vector], np.int32), earlier)
        above = cosines > threshold
        ones.append(np.full(above.sum(), vector, np.int32))
        others.append(earlier[above])
        weights.append(cosines[above])
    sizes = np.bincount(places[places != NONE])
    edges = np.concatenate(ones), np.concatenate(others), np.concatenate(weights)
    return Graph.of_edges(sizes, *edges), places


@numba.njit(cache=True, nogil=True)
def _nearest(bits: Bits, lengths: Counts, count: int, threshold: float) -> Ids:
    """For each vector, the first of the first `count` with the highest cosine above `threshold`."""
    nearest = np.empty(len(bits), np.int32)
    for vector in range(len(bits)):
        best, most, shortest = 0, 0, 1
        for candidate in range(count):
            shared = 0
            for block in range(0, bits.shape[1], 4):
                for word in range(4):
                    shared += _bit_count(bits[vector, block + word] & bits[candidate, block + word])
            # Squared and cross-multiplied, so that equal cosines tie exactly.
            if shared * shared * shortest > most * most * lengths[candidate]:
                best, most, shortest = candidate, shared, lengths[candidate]
        nearest[vector] = best if most / np.sqrt(lengths[vector] * shortest) > threshold else NONE
    return nearest


@numba.njit(cache=True, nogil=True)
def _bit_count(word: np.uint64) -> int:
    # LLVM knows this loop, and makes one instruction of it.
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
