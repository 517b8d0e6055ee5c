"""The job that a worker does for an upload. It writes nothing, and has no way to the network."""

from dataclasses import replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path

from lodkin.api.index import Index
from lodkin.errors import Reason, SourceError
from lodkin.publish import kin, links
from lodkin.publish.terms import Nodes, dataset_term, nodes_at
from lodkin.publish.turtle import describe, iri
from lodkin.settings import Settings
from lodkin.store.snapshots import Snapshot
from lodkin.values.dataset import Dataset

#: What messages call a body or pasted text.
UNNAMED = "upload"

_LISTED = 20


def advise(snapshot_folder: Path, file: Path, name: str, settings: Settings) -> dict[str, str]:
    """The statements about each dataset that `file` holds or describes, by its path."""
    from lodkin.crawl.document import read_document, untitled  # Heavy, and for the worker alone.

    bounded = replace(settings, max_unpacked_bytes=settings.max_upload_unpacked_bytes)
    try:
        datasets = read_document(file, name, bounded, sketch=True)
    except SourceError as error:
        raise SourceError(error.reason, _with_our_setting(error.message)) from error
    if len(datasets) > settings.max_upload_datasets:
        raise SourceError(
            Reason.TOO_LARGE,
            f"{name}: describes {len(datasets)} datasets, "
            f"more than max_upload_datasets ({settings.max_upload_datasets})",
        )
    if name == UNNAMED:
        datasets = [untitled(dataset, name) for dataset in datasets]
    index = _index(snapshot_folder, settings)
    later = (f"similar?dataset={number}" for number in count(2))
    return {
        path: _statements(index, nodes_at(path), dataset)
        for path, dataset in zip(chain(["similar"], later), datasets, strict=False)
    }


@lru_cache(maxsize=1)
def _index(snapshot_folder: Path, settings: Settings) -> Index:
    return Index(Snapshot(snapshot_folder), settings)


def _statements(index: Index, node: Nodes, dataset: Dataset) -> str:
    profile = dataset.profile
    advice = index.links(dataset, _LISTED)
    similar = [each for each in index.similar(dataset, _LISTED) if each.score]
    itself = describe(
        node(""),
        "void:Dataset",
        {
            "dcterms:title": dataset.description.title,
            "owl:sameAs": iri(dataset.description.iri),
            "void:triples": profile.triples.value if profile.triples else None,
            "lk:linksTo": [dataset_term(link.slug) for link in advice.existing if link.slug],
            "rdfs:comment": [
                _with_our_setting(f"Read only in part. {problem.where}: {problem.message}")
                for problem in profile.problems[:1]
            ],
        },
    )
    return (
        itself
        + kin.statements(node, similar, index.topics.header.digest)
        + links.statements(node, advice.targets)
    )


def _with_our_setting(message: str) -> str:
    return message.replace("max_unpacked_bytes", "max_upload_unpacked_bytes")
