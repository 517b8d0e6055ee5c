"""All the representations of one dataset on which walks are made and measured."""

from dataclasses import dataclass, replace

import numpy as np

from lodkin.cocoe.arrays import NONE
from lodkin.cocoe.clustering import cluster
from lodkin.cocoe.curated import curated_taxonomy
from lodkin.cocoe.graph import Graph
from lodkin.cocoe.representations import distributional_matrix, weighted_graph
from lodkin.cocoe.taxonomy import Taxonomy, taxonomy_of
from lodkin.cocoe.vectors import Vectors, reduced_vectors, similarity_graph
from lodkin.values.cocoe import Method
from lodkin.values.keys import Keys, TripleKeys


@dataclass(frozen=True)
class Landscape:
    """Nodes are numbered from 0, in the order of their keys."""

    keys: Keys
    #: The weighted graph, G_w.
    graph: Graph
    vectors: Vectors
    taxonomies: dict[str, Taxonomy]


def survey(triples: TripleKeys, method: Method, broader: Keys | None = None) -> Landscape:
    """Represent one or more distinct triples. `broader` is for the taxonomy named `curated`."""
    matrix = distributional_matrix(triples)
    graph, vectors = weighted_graph(matrix), reduced_vectors(matrix, method.dimensions)
    keys = matrix.keys
    del matrix
    taxonomies = {}
    if "weight" in method.taxonomies:
        taxonomies["weight"] = taxonomy_of(*cluster(graph, method.cluster_percentile))
    if "similarity" in method.taxonomies:
        taxonomies["similarity"] = _similarity_taxonomy(vectors, method)
    if broader is not None:
        taxonomies["curated"] = curated_taxonomy(keys, triples, broader)
    return Landscape(keys, graph, vectors, taxonomies)


def _similarity_taxonomy(vectors: Vectors, method: Method) -> Taxonomy:
    graph, places = similarity_graph(vectors, method.cosine_threshold, method.similarity_vectors)
    taxonomy = taxonomy_of(*cluster(graph, method.cluster_percentile))
    return replace(taxonomy, kinds=np.append(taxonomy.kinds, np.int32(NONE))[places])
