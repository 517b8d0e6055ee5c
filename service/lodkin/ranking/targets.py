"""What a dataset should link to.

Four things speak for a target: that the dataset's kin link to it, that it is similar, that it
links to the dataset, and that the two share resources and names. Each gives a chance from 0
to 1, and the score is the chance that at least one of them is right.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lodkin.ranking.edges import Edge
from lodkin.ranking.fused import as_scores
from lodkin.ranking.linkgraph import LinkGraph
from lodkin.ranking.overlap import Overlap
from lodkin.ranking.spaces import UriSpaces
from lodkin.ranking.vectors import Vector, Vectors, best, spans
from lodkin.values.kin import Evidence

#: How many of the nearest datasets vote.
VOTERS = 40
#: The whole catalogue votes too, with the weight of one voter of this similarity.
_CROWD = 0.6
#: Similarities are raised to this power, so that near kin outvote many distant ones.
_SHARPNESS = 3
#: The chance that each sign gives at its strongest.
_VOTED, _SIMILAR, _LINKS_BACK, _SHARED = 0.9, 0.3, 0.2, 0.9
#: A dataset hardly links to a target if it has less than this share of its kin's links there.
_HARDLY = 0.1
_NAMED_VOTERS = 3
_MIN_SCORE = 0.005


@dataclass(frozen=True)
class LinkQuery:
    #: Its position if it is indexed. It is then neither a voter nor a target.
    own: int | None
    vector: Vector
    #: The nearest datasets, best first.
    kin: np.ndarray
    edges: list[Edge]
    spaces: tuple[str, ...]
    overlap: Overlap | None


class Advice(NamedTuple):
    node: int
    score: float
    similarity: float | None
    predicate: str | None
    voters: list[int]
    links_back: bool
    evidence: Evidence | None


class Adviser:
    def __init__(self, graph: LinkGraph, vectors: Vectors, linkable: np.ndarray) -> None:
        """`linkable` tells for each dataset whether it has resources of its own to link to."""
        self._graph, self._vectors, self._linkable = graph, vectors, linkable
        self._edges: Callable[[int], dict[int, list[Edge]]] = lru_cache(maxsize=4096)(
            lambda position: graph.by_node(graph.edges(position))
        )

    def advise(self, query: LinkQuery) -> Iterator[Advice]:
        """Best first, without the targets that the dataset is well linked to already."""
        graph, overlap = self._graph, query.overlap
        kin = query.kin[query.kin != query.own]
        voters = kin[:VOTERS]
        entries, casters = spans(graph.votes.offsets[voters], graph.votes.offsets[voters + 1])
        voted, votes = graph.votes.columns[entries], graph.votes.weights[entries]
        sharing, strengths = overlap.strengths() if overlap else (kin[:0], kin[:0])
        linking, backs = (kin[:0], kin[:0]) if query.own is None else graph.voters[query.own]
        nodes = np.unique(np.concatenate([kin, voted, graph.popular, sharing, linking]))

        def spread(some: np.ndarray, values: np.ndarray) -> np.ndarray:
            return np.bincount(np.searchsorted(nodes, some), values, len(nodes))

        datasets = nodes[nodes < graph.datasets]
        similarity = spread(datasets, as_scores(self._vectors.dot_some(query.vector, datasets)))
        say = similarity[np.searchsorted(nodes, voters)] ** _SHARPNESS
        crowd = _CROWD**_SHARPNESS
        vote = spread(voted, votes * say[casters]) + crowd * self._popularity(nodes, query.own)
        vote /= say[np.unique(casters)].sum() + crowd
        back, shared = spread(linking, backs), spread(sharing, strengths)
        doubt = (1 - _VOTED * vote) * (1 - _SIMILAR * similarity**_SHARPNESS)
        scores = as_scores(1 - doubt * (1 - _LINKS_BACK * back) * (1 - _SHARED * shared))

        existing = graph.by_node(query.edges)
        at_home = UriSpaces((space, True) for space in query.spaces)
        for at in best(scores, int(np.count_nonzero(scores >= _MIN_SCORE))).tolist():
            node = int(nodes[at])
            is_dataset = node < graph.datasets
            if is_dataset and (node == query.own or not self._linkable[node]):
                continue
            if not is_dataset and at_home.owner(graph.outside[node - graph.datasets]):
                continue
            linked_by = voters[casters[(voted == node) & (say[casters] > 0)]].tolist()
            theirs = [self._edges(voter)[node] for voter in linked_by[:_NAMED_VOTERS]]
            if node in existing and not _hardly(existing[node], theirs):
                continue
            yield Advice(
                node=node,
                score=float(scores[at]),
                similarity=float(similarity[at]) if is_dataset else None,
                predicate=_usual_predicate(theirs),
                voters=linked_by[:_NAMED_VOTERS],
                links_back=bool(back[at]),
                evidence=overlap.evidence(node) if overlap and shared[at] else None,
            )

    def _popularity(self, nodes: np.ndarray, own: int | None) -> np.ndarray:
        """The share of the other datasets with any links that link to each node."""
        graph = self._graph
        popularity, linking = graph.popularity[nodes], graph.linking_datasets
        if own is not None and len((votes := graph.votes[own])[0]):
            _, ours, cast = np.intersect1d(nodes, votes[0], return_indices=True)
            popularity[ours] -= votes[1][cast]
            linking -= 1
        # With few datasets that link at all, one of them is no crowd.
        return np.asarray(popularity / (linking + 10))


def _hardly(ours: list[Edge], theirs: list[list[Edge]]) -> bool:
    """Whether our links to a target are few beside those of kin, for the datasets' sizes."""
    if any(edge.density is None for edge in ours):
        return False
    usual = max((sum(edge.density or 0 for edge in edges) for edges in theirs), default=0)
    return sum(edge.density or 0 for edge in ours) < _HARDLY * usual


def _usual_predicate(theirs: list[list[Edge]]) -> str | None:
    """Each voter names the predicate of most of its links; of equals, the nearest voter's wins."""
    named = ([edge for edge in edges if edge.predicate and edge.vote] for edges in theirs)
    favourites = Counter(
        max(edges, key=lambda edge: edge.triples or 0).predicate for edges in named if edges
    )
    return max(favourites, key=favourites.__getitem__, default=None)
