"""All that one crawl record says about its dataset."""

from collections.abc import Container, Iterator

from lodkin.publish.descriptions import description_statements
from lodkin.publish.linksets import Targets, linkset_statements
from lodkin.publish.profiles import profile_statements
from lodkin.publish.provenance import origins_of, provenance_statements
from lodkin.publish.terms import Nodes, concept, dataset_term
from lodkin.publish.turtle import Term, describe, iri
from lodkin.values.record import Record, State


def record_statements(record: Record, slugs: Container[str]) -> Iterator[str]:
    """What only a dataset in our catalogue has: its slug, its state and its place among others."""

    def datasets(named: tuple[str, ...]) -> list[Term]:
        return [dataset_term(slug) for slug in named if slug in slugs]

    yield describe(
        dataset_term(record.slug),
        "" if record.state is State.MENTIONED else "dcat:Dataset",
        {
            "dcterms:identifier": record.slug,
            "dcterms:title": None if record.dataset.description.titles else record.slug,
            "lk:state": concept(record.state),
            "lk:isPrivate": record.private or None,
            "lk:unionOf": datasets(record.members),
            "dcterms:isPartOf": datasets(record.part_of),
        },
    )


def void_statements(node: Nodes, record: Record, targets: Targets) -> Iterator[str]:
    """The dataset's description, statistics and linksets, with their provenance."""
    dataset, origins = record.dataset, origins_of(node, record)
    types = "void:Dataset, void:Linkset" if dataset.profile.is_linkset else "void:Dataset"
    yield describe(node(""), types, {})
    yield from description_statements(node, dataset.description)
    yield from profile_statements(node, dataset, origins)
    yield from linkset_statements(node, dataset, origins, targets)
    yield from provenance_statements(node, record)
    if record.shared_endpoint:

        def endpoint(fragment: str) -> Term:
            return node(f"endpoint-{fragment}" if fragment else "endpoint")

        yield describe(node(""), "", {"lk:sharedEndpoint": endpoint("")})
        yield describe(
            endpoint(""), "", {"void:sparqlEndpoint": map(iri, dataset.description.endpoints)}
        )
        yield from profile_statements(endpoint, record.shared_endpoint, origins)
