"""A crawl record as VoID and DCAT: in the catalogue, or as a document that stands alone."""

from collections.abc import Container, Iterator
from datetime import UTC, datetime

from lodkin.namespaces import LOCAL_BASE
from lodkin.publish.bounds import bounded, omission_statements
from lodkin.publish.descriptions import description_statements
from lodkin.publish.distributions import distribution_statements
from lodkin.publish.generated_description import generated_description
from lodkin.publish.linksets import KnownDatasets, linkset_statements
from lodkin.publish.profiles import profile_statements
from lodkin.publish.provenance import origins_of, provenance_statements
from lodkin.publish.schema import with_few_classes
from lodkin.publish.terms import Nodes, dataset_term, nodes_of, vocabulary_term
from lodkin.publish.turtle import Term, iri, statement, text, turtle_document
from lodkin.values.dataset import Dataset
from lodkin.values.membership import with_one_membership_property
from lodkin.values.record import Record, State

#: As a fragment of the base, it stands for another dataset in each file that a crawl reads.
_UNNAMED = Term(f"<{LOCAL_BASE}#dataset>")


def entry_statements(record: Record, targets: KnownDatasets, limit: int) -> Iterator[str]:
    """A dataset's entry in our catalogue, with at most `limit` items in each of its lists."""
    record, omitted = bounded(record, limit)
    node, dataset = nodes_of(record.slug), record.dataset
    yield from _record_statements(record, targets.slugs)
    yield from _void_statements(node, record, targets)
    yield from omission_statements(node, omitted)
    if record.state is not State.MENTIONED:
        yield from distribution_statements(node, dataset.description)
        if not dataset.description.abstracts:
            members = [slug for slug in record.members if slug in targets.slugs]
            said = {"dcterms:description": text(generated_description(dataset, members), "en")}
            yield statement(node(""), "", {**said, "lk:hasGeneratedDescription": True})


def _record_statements(record: Record, slugs: Container[str]) -> Iterator[str]:
    """What only a dataset in our catalogue has: its slug, its state and its place among others."""

    def datasets(named: tuple[str, ...]) -> list[Term]:
        return [dataset_term(slug) for slug in named if slug in slugs]

    yield statement(
        dataset_term(record.slug),
        "" if record.state is State.MENTIONED else "dcat:Dataset",
        {
            "dcterms:identifier": record.slug,
            "dcterms:title": None if record.dataset.description.titles else record.slug,
            "lk:state": vocabulary_term(record.state),
            "lk:isPrivate": record.private or None,
            "lk:unionOf": datasets(record.members),
            "dcterms:isPartOf": datasets(record.part_of),
        },
    )


def _void_statements(node: Nodes, record: Record, targets: KnownDatasets) -> Iterator[str]:
    """The dataset's description, statistics and linksets, with their provenance."""
    dataset, origins = record.dataset, origins_of(node, record)
    yield statement(node(""), "void:Dataset", {})
    yield from description_statements(node, dataset.description)
    yield from profile_statements(node, dataset, origins)
    yield from linkset_statements(node, dataset, origins, targets)
    yield from provenance_statements(node, record)
    if record.shared_endpoint:

        def endpoint(fragment: str) -> Term:
            return node(f"endpoint-{fragment}" if fragment else "endpoint")

        yield statement(node(""), "", {"lk:sharedEndpoint": endpoint("")})
        yield statement(
            endpoint(""), "", {"void:sparqlEndpoint": map(iri, dataset.description.endpoints)}
        )
        yield from profile_statements(endpoint, record.shared_endpoint, origins)


def void_document(dataset: Dataset, targets: KnownDatasets) -> bytes:
    """Turtle about the publisher's IRI, or about a made-up one if the dataset has none."""
    statements = _standalone_statements(
        with_few_classes(with_one_membership_property(dataset)), targets
    )
    return turtle_document(statements, LOCAL_BASE)


def _standalone_statements(dataset: Dataset, targets: KnownDatasets) -> Iterator[str]:
    subject = iri(dataset.description.iri) or _UNNAMED
    stem = subject.removesuffix(">") + ("-" if "#" in subject else "#")

    def node(fragment: str) -> Term:
        return Term(f"{stem}{fragment}>") if fragment else subject

    now = datetime.now(UTC)
    record = Record(slug="", dataset=dataset, state=State.READ, described_at=now, observed_at=now)
    yield from _void_statements(node, record, targets)
    for term, label in dataset.profile.labels.items():
        if labelled := iri(term):
            yield statement(labelled, "", {"rdfs:label": label})
