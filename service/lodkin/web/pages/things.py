"""The pages of a dataset, a topic and the topic model."""

from dataclasses import dataclass, field
from itertools import islice

import pyoxigraph as ox
from flask import render_template

from lodkin.web.edition import edition
from lodkin.web.pages import lookups, search, spelling
from lodkin.web.pages.node import Node, term
from lodkin.web.pages.paging import page_of

_LISTED_SOURCES = 12
_LISTED_MEMBERS = 20
_TOPICS_A_PAGE = 48


@dataclass
class Links:
    """All the linksets from a dataset to one target."""

    predicates: set[str] = field(default_factory=set)
    #: The number of links, by basis: declared and counted ones are the same links twice.
    triples: dict[Node, int | None] = field(default_factory=dict)


def dataset_page(dataset: Node) -> str:
    return render_template(
        "dataset.html",
        dataset=dataset,
        links=_links(dataset),
        linked_from=_linked_from(dataset),
        unions=[
            union
            for union in map(Node, lookups.having("lk:unionOf"))
            if dataset in union.all("lk:unionOf")
        ],
        is_listed=dataset.iri in lookups.position_by_iri(),
        schema_org=_schema_org(dataset),
    )


def topic_page(topic: Node) -> str:
    positions, weights = lookups.in_topic(int(topic["skos:notation"]))
    members = map(lookups.dataset_at, positions[:_LISTED_MEMBERS])
    return render_template(
        "topic.html",
        topic=topic,
        members=list(zip(members, weights.tolist(), strict=False)),
        count=int((weights >= search.TOPIC_SHARE).sum()),
    )


def topics_page(model: Node | None) -> str:
    topics = model.ranked("skos:hasTopConcept", "lk:prevalence", falling=True) if model else []
    page = page_of(len(topics), _TOPICS_A_PAGE)
    listed = [
        (topic, map(lookups.dataset_at, lookups.in_topic(int(topic["skos:notation"]))[0][:3]))
        for topic in topics[page.span]
    ]
    return render_template("topics.html", model=model, topics=listed, page=page)


def _links(dataset: Node) -> list[tuple[Node, Links]]:
    """Its links by target: catalogued datasets first, then the most linked."""
    by_target: dict[Node, Links] = {}
    for linkset in dataset.all("void:subset"):
        links = by_target.setdefault(linkset["void:objectsTarget"], Links())
        links.predicates.update(map(str, linkset.all("void:linkPredicate")))
        known = links.triples.setdefault(linkset["lk:basis"], None)
        if (count := linkset["void:triples"]) is not None:
            links.triples[linkset["lk:basis"]] = (known or 0) + count

    def merit(target: Node) -> tuple[bool, int]:
        counts = by_target[target].triples.values()
        return spelling.is_dataset(target), max(count or 0 for count in counts)

    return [(target, by_target[target]) for target in sorted(by_target, key=merit, reverse=True)]


def _linked_from(dataset: Node) -> tuple[list[Node], int]:
    """Some of the datasets that link to it, and how many more there are."""
    graph = edition().graph
    quads = graph.quads_for_pattern(None, term("lk:linksTo"), ox.NamedNode(dataset.iri))
    some = [Node(quad.subject.value) for quad in islice(quads, _LISTED_SOURCES)]  # type: ignore[union-attr]
    return sorted(some, key=str), sum(1 for _ in quads)


def _schema_org(dataset: Node) -> dict[str, object]:
    """What dataset search engines look for."""

    def addresses(*predicates: str) -> list[str]:
        nodes = (node for predicate in predicates for node in dataset.all(predicate))
        return [node.iri for node in nodes if spelling.followable(node)]

    properties = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "@id": dataset.iri,
        "url": dataset.iri + ".html",
        "name": dataset["dcterms:title"],
        "description": dataset["dcterms:description"],
        "keywords": dataset.all("dcat:keyword"),
        "sameAs": addresses("owl:sameAs", "foaf:page"),
        "license": addresses("dcterms:license"),
        "publisher": [
            {"@type": "Organization", "name": name}
            for publisher in dataset.all("dcterms:publisher")
            if (name := publisher["foaf:name"])
        ],
        "distribution": [
            {"@type": "DataDownload", "contentUrl": url} for url in addresses("void:dataDump")
        ],
        "includedInDataCatalog": {"@type": "DataCatalog", "url": edition().base_url},
    }
    return {name: value for name, value in properties.items() if value}
