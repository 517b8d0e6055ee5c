"""The distributional matrix, its χ² scores, and the weighted graph (the paper's section 3.1)."""

from dataclasses import dataclass

import numpy as np

from lodkin.cocoe.arrays import Ids, Reals, number
from lodkin.cocoe.graph import Graph
from lodkin.values.keys import Keys, TripleKeys


@dataclass(frozen=True)
class Matrix:
    """The 0/1 matrix M, as its entries. A triple (s, p, o) makes two of them.

    They are M[s, (p, o)], in the first half of the arrays, and M[o, (s, p)], in the second.
    Rows and columns are in the order of their terms' keys, which settles all later ties.
    """

    #: The key of each row's node.
    keys: Keys
    rows: Ids
    columns: Ids
    #: Each column's χ²: (its sum − the mean sum)² / the mean sum.
    scores: Reals

    def reduced(self, dimensions: int) -> tuple[Ids, Ids]:
        """The entries in the columns with the highest χ², renumbered from 0."""
        dimensions = min(dimensions, len(self.scores))
        cut = np.partition(self.scores, -dimensions)[-dimensions]
        best = [
            *np.flatnonzero(self.scores > cut),
            *np.flatnonzero(self.scores == cut)[:dimensions],
        ]
        places = np.zeros(len(self.scores), np.int32)
        places[best[:dimensions]] = np.arange(1, dimensions + 1)
        columns = places[self.columns]
        kept = columns > 0
        return self.rows[kept], columns[kept] - 1


def distributional_matrix(triples: TripleKeys) -> Matrix:
    """The matrix of one or more distinct triples."""
    terms = np.concatenate([triples.subjects, triples.objects])
    rows, firsts = number(terms)
    keys = terms[firsts]
    del terms
    predicates, firsts = number(triples.predicates)
    contexts = np.roll(rows, len(triples)).astype(np.int64).reshape(2, -1)
    contexts *= 2 * len(firsts)
    contexts += 2 * predicates
    contexts[1] += 1
    columns = number(contexts.ravel())[0]
    sums = np.bincount(columns)
    expected = len(columns) / len(sums)
    return Matrix(keys, rows, columns, (sums - expected) ** 2 / expected)


def weighted_graph(matrix: Matrix) -> Graph:
    """G_w: an edge weighs the highest χ² among the columns of the triples that make it.

    Direction is dropped, parallel triples make one edge and a loop makes none. Weights are scaled
    to at most 1, where the paper leaves them unbounded, so that a path's product cannot grow.
    """
    subjects, objects = matrix.rows.reshape(2, -1)
    proper = subjects != objects
    low, high = np.minimum(subjects, objects)[proper], np.maximum(subjects, objects)[proper]
    edges, firsts = number(low.astype(np.int64) * len(matrix.keys) + high)
    weights = np.zeros(len(firsts))
    for columns in matrix.columns.reshape(2, -1):
        np.maximum.at(weights, edges, matrix.scores[columns[proper]])
    weights /= weights.max(initial=1)
    return Graph.of_edges(np.ones(len(matrix.keys), np.int64), low[firsts], high[firsts], weights)
