"""A taxonomy that people have made, in place of one that is clustered from the data."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from lodkin.cocoe.arrays import number
from lodkin.cocoe.taxonomy import Taxonomy, relation, taxonomy_of
from lodkin.values.keys import Keys, TripleKeys


def curated_taxonomy(keys: Keys, triples: TripleKeys, broader: Keys) -> Taxonomy:
    """Place the nodes with `keys` under concepts, where `broader[1, i]` is above `broader[0, i]`.

    A concept is its own specific cluster. Any other node is in those of the concepts that it
    points to, by whatever property. Concepts on a cycle count as one.
    """
    ids, firsts = number(broader.ravel())
    concepts, (lower, upper) = broader.ravel()[firsts], ids.reshape(2, -1)
    steps = relation(lower, upper, (len(concepts), len(concepts)))
    count, clusters = connected_components(steps.astype(np.int8), connection="strong")
    proper = clusters[lower] != clusters[upper]
    parents = relation(clusters[lower[proper]], clusters[upper[proper]], (count, count))

    own = keys[np.isin(keys, concepts)]
    points = np.isin(triples.objects, own) & ~np.isin(triples.subjects, own)
    nodes = np.searchsorted(keys, np.concatenate([own, triples.subjects[points]]))
    placed = np.searchsorted(concepts, np.concatenate([own, triples.objects[points]]))
    return taxonomy_of(relation(nodes, clusters[placed], (len(keys), count)), parents)
