"""The catalogue's description of itself."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from importlib.metadata import version

from lodkin.publish import paths
from lodkin.publish.terms import settings_used
from lodkin.publish.turtle import Term, describe, iri, ours
from lodkin.settings.publish import PublishSettings


def catalogue_statements(
    slugs: Iterable[str],
    topic_model: Term | None,
    published_at: datetime,
    published_with: Mapping[str, object],
    settings: PublishSettings,
) -> Iterator[str]:
    publisher, publication, software = (
        ours(f"{paths.CATALOGUE}#{name}") for name in ("publisher", "publication", "software")
    )
    contact = settings.catalogue_contact
    yield describe(
        ours(paths.CATALOGUE),
        "dcat:Catalog, void:Dataset",
        {
            "dcterms:title": settings.catalogue_title,
            "dcterms:modified": published_at,
            "dcterms:license": iri(settings.catalogue_licence),
            "dcterms:publisher": publisher if settings.catalogue_publisher else None,
            "dcat:contactPoint": (iri(contact) or iri(f"mailto:{contact}")) if contact else None,
            "dcat:themeTaxonomy": topic_model,
            "void:sparqlEndpoint": ours("sparql"),
            "void:dataDump": ours("dump.nq.gz"),
            "prov:wasGeneratedBy": publication,
            "dcat:dataset": [ours(paths.dataset(slug)) for slug in slugs],
        },
    )
    if settings.catalogue_publisher:
        yield describe(publisher, "foaf:Agent", {"foaf:name": settings.catalogue_publisher})
    yield describe(
        publication,
        "prov:Activity",
        {
            "prov:endedAtTime": published_at,
            "prov:wasAssociatedWith": software,
            "lk:setting": settings_used(published_with),
        },
    )
    yield describe(
        software,
        "prov:SoftwareAgent",
        {"rdfs:label": "lodkin", "owl:versionInfo": version("lodkin")},
    )
