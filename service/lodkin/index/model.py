"""A snapshot's model: the arrays from which datasets are ranked. Parts load when first used."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from lodkin.errors import LodkinError, UsageError
from lodkin.index.curation.collapsing import Curation
from lodkin.index.embedder import WantedModel
from lodkin.ranking.links.graph import LinkGraph
from lodkin.ranking.links.overlap import Linkable, Overlap
from lodkin.ranking.links.recommender import LinkQuery, LinkRecommender, Recommendation
from lodkin.ranking.links.sketch_index import SketchIndex, SketchView
from lodkin.ranking.scores import as_scores
from lodkin.ranking.similarity.fused import FusedModel
from lodkin.ranking.similarity.reasons import reasons
from lodkin.ranking.similarity.vectors import HybridVector
from lodkin.ranking.uri_spaces import UriSpaces
from lodkin.settings.ranking import RankingSettings
from lodkin.store.arrays import load
from lodkin.values.dataset import Dataset
from lodkin.values.kin import METHODS, Kin, ModelHeader, Reasons, Target
from lodkin.values.packed import PackedBytes, unpack
from lodkin.values.topics import TopicModel

if TYPE_CHECKING:
    from lodkin.ranking.links.linkable import Linker

_MERELY_SIMILAR_TARGETS = 3
_LINKABLE = msgspec.json.Decoder(dict[int, Linkable])
_SPACES = msgspec.json.Decoder(tuple[str, ...])


class Model:
    """A snapshot's memory-mapped arrays, and the rankings that are made from them on first use."""

    def __init__(self, folder: Path, settings: RankingSettings, base_url: str = "") -> None:
        """`base_url` is for the IRIs of datasets that have none of their own."""
        self.folder, self._settings, self._base_url = folder, settings, base_url
        try:
            self.arrays = load(folder)
            self.header = unpack(self.arrays["header"], ModelHeader)
        except (KeyError, ValueError, EOFError) as error:
            raise LodkinError(f"{folder}: cannot be read; run `lodkin publish`") from error
        self.digest, self.provenance = self.header.digest, self.header.provenance

    @cached_property
    def slugs(self) -> list[str]:
        return unpack(self.arrays["slugs"], list[str])

    @cached_property
    def titles(self) -> list[str]:
        return unpack(self.arrays["titles"], list[str])

    @cached_property
    def iris(self) -> list[str]:
        """The publisher's, or ours where it has none."""
        pairs = zip(unpack(self.arrays["iris"], list[str | None]), self.slugs, strict=True)
        return [iri or f"{self._base_url}dataset/{slug}" for iri, slug in pairs]

    @cached_property
    def positions(self) -> dict[str, int]:
        """By slug, former slug, and every IRI that a publisher gives a dataset."""
        return unpack(self.arrays["positions"], dict[str, int])

    @cached_property
    def uri_spaces(self) -> UriSpaces[int]:
        return UriSpaces(unpack(self.arrays["owned_spaces"], list[tuple[str, int]]))

    @cached_property
    def topics(self) -> TopicModel:
        return TopicModel.from_arrays(self.arrays)

    @cached_property
    def fused(self) -> FusedModel:
        return FusedModel.from_arrays(self.arrays)

    @cached_property
    def curation(self) -> Curation:
        return Curation(self.arrays)

    @cached_property
    def link_graph(self) -> LinkGraph:
        return LinkGraph.from_arrays(self.arrays)

    @cached_property
    def sketches(self) -> SketchIndex:
        return SketchIndex.from_arrays(self.arrays)

    @cached_property
    def linker(self) -> "Linker":
        from lodkin.ranking.links.linkable import Linker  # An indexed dataset's counts are stored.

        return Linker(self.sketches)

    def blob(self, name: str, position: int) -> memoryview:
        """What the packed array of this name holds for a dataset."""
        return PackedBytes.from_arrays(self.arrays, name).blob(position)

    @property
    def embedding_model(self) -> WantedModel:
        """The one that it was made with."""
        return WantedModel.of(self.header, self._settings.embedding_model)

    def vector(self, query: int | Dataset) -> HybridVector:
        """Of the indexed dataset at a position, or of any dataset."""
        return self._encode(query) if isinstance(query, Dataset) else self.fused.vectors[query]

    def products(self, queries: Iterable[int | Dataset], method: str) -> Iterator[np.ndarray]:
        """For each query, numbers that order the datasets, and that `as_scores` makes scores."""
        if method == "fused":
            return self.fused.vectors.dots(map(self.vector, queries))
        if method not in METHODS:
            raise UsageError(f"{method}: no such method; choose from {', '.join(METHODS)}")
        from lodkin.ranking.similarity.baselines import baseline_scores

        return (baseline_scores(method, self.arrays, query) for query in queries)

    def kin(self, position: int) -> list[Kin]:
        """The kin that are published: the nearest, of those that have anything in common."""
        nearest, products = self.arrays["nearest"][position], self.arrays["products"][position]
        scores = as_scores(products)
        is_kin = self.curation.are_kin(nearest, position) & (scores > 0)
        kept = np.flatnonzero(is_kin)[: self.header.published_kin]
        return self.as_kin(nearest[kept], scores[kept], self.fused.vectors[position])

    def targets(self, position: int) -> list[Target]:
        """The link targets that are published. Of those that are merely similar, a few will do."""
        query = self.link_query(position, self.arrays["nearest"][position])
        return [
            target
            for target in islice(self.advice(query), self.header.published_targets)
            if target.rank <= _MERELY_SIMILAR_TARGETS
            or any((target.linked_by, target.links_back, target.evidence, not target.slug))
        ]

    def as_kin(
        self, positions: np.ndarray, scores: np.ndarray, query: HybridVector | None
    ) -> list[Kin]:
        """Best first; with reasons for those that score at all, if the query's vector is given."""
        why = []
        if query is not None:
            why = reasons(
                self.fused, self.arrays["embedding_word_vectors"], query, positions[scores > 0]
            )
        why += [Reasons()] * (len(positions) - len(why))
        ranked = enumerate(zip(positions.tolist(), scores.tolist(), why, strict=True), 1)
        slugs, iris, titles, others = self.slugs, self.iris, self.titles, self.curation.others
        return [
            Kin(slugs[at], iris[at], titles[at], score, rank, shared, others(at, slugs[at]))
            for rank, (at, score, shared) in ranked
        ]

    def link_query(self, position: int, kin: np.ndarray) -> LinkQuery:
        return LinkQuery(
            own=position,
            vector=self.fused.vectors[position],
            kin=kin,
            edges=self.link_graph.edges(position),
            spaces=_SPACES.decode(self.blob("uri_spaces", position)),
            overlap=self.overlap(self.sketches[position], position),
            linkable=_LINKABLE.decode(self.blob("possible_links", position)),
        )

    def overlap(self, sampled: SketchView, own: int | None) -> Overlap | None:
        has_keys = len(sampled.resources.keys) or len(sampled.names.keys)
        return Overlap(self.sketches, sampled, own) if has_keys else None

    def advice(self, query: LinkQuery) -> Iterator[Target]:
        for rank, advice in enumerate(self._curated(query), 1):
            yield Target(
                *self.names_of(advice.node),
                score=advice.score,
                rank=rank,
                similarity=advice.similarity,
                predicate=advice.predicate,
                linked_by=tuple(self.slugs[voter] for voter in advice.voters),
                links_back=advice.links_back,
                evidence=advice.evidence,
            )

    def _curated(self, query: LinkQuery) -> Iterator[Recommendation]:
        """A stub gets no target. Likely duplicates are one target, and none for each other."""
        curation, own = self.curation, query.own
        if own is not None and curation.stubs[own]:
            return
        linked = {edge.target for edge in query.edges if isinstance(edge.target, int)}
        reached = set(map(curation.number, linked))
        taken = set() if own is None else {curation.number(own)}
        for advice in self._recommender.recommend(query):
            number = curation.number(advice.node)
            is_reached = number in reached and advice.node not in linked
            if number is None or not (number in taken or is_reached):
                taken.add(number)
                yield advice

    def names_of(self, node: int) -> tuple[str | None, str, str]:
        """The slug, IRI and title of a node of the link graph."""
        if node < len(self.slugs):
            return self.slugs[node], self.iris[node], self.titles[node]
        iri = self.link_graph.outside[node - len(self.slugs)]
        return None, iri, iri

    @cached_property
    def _encode(self) -> Callable[[Dataset], HybridVector]:
        from lodkin.index.query_encoder import encoder  # Numba and ONNX Runtime.

        return encoder(self.arrays, self.embedding_model)

    @cached_property
    def _recommender(self) -> LinkRecommender:
        return LinkRecommender(self.link_graph, self.fused.vectors, self.arrays["linkable"])
