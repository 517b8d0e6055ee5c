"""From a catalogue's datasets to the arrays of its model."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from msgspec.structs import replace

from lodkin.index.curation.collapsing import curation_arrays
from lodkin.index.curation.duplicates import DuplicateFinder
from lodkin.index.model import Model
from lodkin.index.model_choice import choose_embedder
from lodkin.ranking.links.edges import edges_of
from lodkin.ranking.links.excerpts import LinkedResources
from lodkin.ranking.links.graph import LinkGraph
from lodkin.ranking.links.ownership import inferred_owners, inferred_spaces, occupied_spaces
from lodkin.ranking.links.sketch_index import KeyIndex, SketchIndex
from lodkin.ranking.pairs.link_spec import Outline
from lodkin.ranking.signals import signal_names
from lodkin.ranking.similarity.baselines import fit_baselines
from lodkin.ranking.text import language_of, translations
from lodkin.ranking.uri_spaces import UriSpaces, uri_spaces_of
from lodkin.settings import Settings
from lodkin.settings.ranking import RankingSettings
from lodkin.settings.remembered import settings_fingerprint
from lodkin.settings.topics import TopicSettings
from lodkin.store.arrays import save
from lodkin.values.base import Progress, no_progress
from lodkin.values.dataset import Dataset
from lodkin.values.kin import Indexable, ModelHeader, RankingProvenance
from lodkin.values.packed import PackedBytes, pack
from lodkin.values.search import Union
from lodkin.values.sketch import Sketch
from lodkin.values.stubs import is_stub
from lodkin.values.topics import TopicModel

if TYPE_CHECKING:
    from lodkin.store.embeddings import Embedder

logger = logging.getLogger(__name__)


def input_digest(
    entries: Iterable[Indexable], settings: Settings, unions: Sequence[Union] = ()
) -> str:
    """The digest of the model that `build_model` would make now."""
    digest, languages = hashlib.sha256(msgspec.json.encode(unions)), Counter[str]()
    for entry in entries:
        digest.update(_checksum(entry))
        languages[language_of(entry.dataset)] += 1
    return _ended(digest, settings, choose_embedder(settings, languages).embedder)


def has_new_embedder(model: Model, settings: Settings) -> bool:
    """Whether an embedding model is to be had now that `model` was not made with.

    One that has gone missing is no reason to make a worse model of the same datasets.
    """
    choice = choose_embedder(settings, Counter(model.header.languages))
    if choice.embedder is None or (choice.problem and model.header.embedding_source):
        return False
    return choice.embedder.fingerprint != model.header.embedding_fingerprint


def build_model(
    entries: Iterable[Indexable],
    settings: Settings,
    folder: Path,
    progress: Progress = no_progress,
    known_topics: TopicModel | None = None,
    unions: Sequence[Union] = (),
    *,
    earlier: Model | None = None,
    retrain: bool = False,
) -> Model:
    """Train topics, fit every ranking method, and save the arrays in `folder`.

    `entries` are read once. They are folded into `known_topics`, as `fit_topics` tells, and into
    the ranking of an `earlier` model if few have changed. `unions` are indexed for search alone.
    """
    from lodkin.index.possible_links import possible_links
    from lodkin.index.ranking_build import ranking_arrays, update_of
    from lodkin.index.search_build import search_arrays
    from lodkin.index.sources.building import source_tables
    from lodkin.topics.fitting import fit_topics  # Numba, which reusing a model does without.

    digest = hashlib.sha256(msgspec.json.encode(unions))
    datasets: list[Dataset] = []
    slugs: list[tuple[str, ...]] = []
    linked = LinkedResources()
    outlines: list[bytes] = []
    occupied: list[dict[str, list[str]]] = []
    stubs: list[bool] = []
    checksums = bytearray()
    duplicates = DuplicateFinder(settings.distinct_names)

    def sketches() -> Iterator[Sketch | None]:
        for entry in entries:
            digest.update(checksum := _checksum(entry))
            checksums.extend(checksum[:8])
            tables.add(entry.dataset, private=entry.private)
            datasets.append(replace(entry.dataset, sketch=None, cocoe=None))
            slugs.append((entry.slug, *entry.former_slugs))
            linked.add(entry.dataset)
            outlines.append(msgspec.json.encode(Outline.of(entry.dataset)))
            occupied.append(occupied_spaces(entry.dataset))
            stubs.append(is_stub(entry.dataset, untitled=entry.untitled))
            duplicates.add(entry)
            yield entry.dataset.sketch

    with source_tables(folder) as tables:
        samples = SketchIndex.of(sketches(), settings.max_evidence_keys)
    save(folder, samples.to_arrays() | PackedBytes.of_bytes(outlines).to_arrays("outlines"))
    save(folder, possible_links(folder, earlier, settings.workers, progress))
    save(folder, _names_and_links(slugs, datasets, linked, samples.resources, occupied))
    present = [own[0] for own in slugs]
    save(folder, curation_arrays(present, stubs, duplicates.groups()))
    del samples
    languages = Counter(map(language_of, datasets))
    embedder, reason, problem = choose_embedder(settings, languages)
    if problem and settings.embeddings:
        lack = "across languages is poor" if embedder else "without sentence embeddings"
        logger.warning("Ranking %s: %s", lack, problem)
    profiles = [each.profile for each in datasets]
    topics = fit_topics(profiles, settings, progress, known_topics, retrain=retrain)
    save(folder, fit_baselines(datasets, topics))
    cache = settings.embedding_cache or settings.store / "embeddings"
    embed = embedder.cached(cache, settings.workers, progress) if embedder else None
    settings_digest, update = _ended(hashlib.sha256(), settings, embedder), None
    if earlier and earlier.header.settings_digest == settings_digest:
        update = update_of(earlier, np.frombuffer(checksums, "<u8"), topics, settings)
    fused, arrays = ranking_arrays(datasets, topics, embed, update, settings, progress)
    save(folder, arrays | {"checksums": np.frombuffer(checksums, "<u8")})
    del arrays
    save(folder, search_arrays(datasets, present, unions, embed, fused, settings.seed))
    header = ModelHeader(
        digest=_ended(digest, settings, embedder),
        settings_digest=settings_digest,
        folded=update.folded if update else 0,
        provenance=RankingProvenance(
            signals=signal_names(sentence_embeddings=embedder is not None),
            embedding_model=embedder.name if embedder else None,
            embedding_choice=reason,
            embedding_problem=None if embedder else problem,
            approximate=len(datasets) > settings.max_kin_candidates,
        ),
        embedding_source=embedder.source if embedder else None,
        embedding_fingerprint=embedder.fingerprint if embedder else None,
        languages=dict(sorted(languages.items())),
        translations=translations(
            [each.description for each in datasets] + [each.description for each in unions]
        ),
        published_kin=settings.published_kin,
        published_targets=settings.published_targets,
    )
    save(folder, {"header": pack(header)})
    return Model(folder, settings)


def _names_and_links(
    slugs: Sequence[tuple[str, ...]],
    datasets: Sequence[Dataset],
    linked: LinkedResources,
    resources: KeyIndex,
    occupied: Sequence[dict[str, list[str]]],
) -> dict[str, np.ndarray]:
    """`slugs` has each dataset's present slug, and then its former ones."""
    descriptions = [dataset.description for dataset in datasets]
    positions = {
        name: position
        for position, (own, described) in enumerate(zip(slugs, descriptions, strict=True))
        for name in (*own, *described.iris)
    }
    # Of several datasets in one URI space, the largest is taken to be the whole.
    sizes = [triples.value if (triples := each.triples) else -1 for each in datasets]
    largest_first = sorted(range(len(datasets)), key=lambda position: -sizes[position])
    spaces = [(space, at) for at in largest_first for space in uri_spaces_of(datasets[at])]
    owned = [
        (part, at)
        for space, at in spaces
        if not linked.is_excerpt(datasets[at], resources[at], space)
        for part in occupied[at].get(space, [space])
    ]
    claims = list(map(inferred_spaces, datasets))
    known = UriSpaces(owned)
    owned += [(space, at) for space, at in inferred_owners(claims) if known.owner(space) is None]
    every = ([*uri_spaces_of(each), *own] for each, own in zip(datasets, claims, strict=True))
    packed_spaces = PackedBytes.of_bytes(map(msgspec.json.encode, every))
    owner = UriSpaces(owned).owner
    graph = LinkGraph.of([edges_of(dataset, positions.get, owner) for dataset in datasets])
    return {
        **graph.to_arrays(),
        **packed_spaces.to_arrays("uri_spaces"),
        "slugs": pack([own[0] for own in slugs]),
        "titles": pack(
            [each.title or own[0] for each, own in zip(descriptions, slugs, strict=True)]
        ),
        "iris": pack([each.iri for each in descriptions]),
        "positions": pack(positions),
        "owned_spaces": pack(owned),
        "sizes": np.array(sizes, np.int64),
        "linkable": np.array([not dataset.profile.is_linkset for dataset in datasets], bool),
    }


def _ended(digest: "hashlib._Hash", settings: Settings, embedder: "Embedder | None") -> str:
    # The embedding model counts by its content, and not by what it is called.
    fingerprint = settings_fingerprint(
        settings, TopicSettings, RankingSettings, but="embedding_model"
    )
    model = embedder and (embedder.source, embedder.fingerprint)
    digest.update(repr([fingerprint, model, sorted(settings.distinct_names)]).encode())
    return digest.hexdigest()


def _checksum(entry: Indexable) -> bytes:
    names = entry.slug, entry.former_slugs, entry.part_of
    parts = *names, entry.private, entry.untitled, replace(entry.dataset, cocoe=None)
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).digest()
