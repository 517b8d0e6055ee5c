"""The statistics that a publisher declares."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lodkin.crawl.catalogues.graph import Graph, distinct
from lodkin.namespaces import LK, RDFS, SKOS, VOID, VOID_EXT
from lodkin.values.description import Text
from lodkin.values.profile import Basis, Figure, Partition, Profile


@dataclass(frozen=True)
class _Sort:
    """The predicates that lead to a partition, name its term, and count its members."""

    link: str
    term: str
    counts: tuple[str, ...] = (VOID + "triples",)


_CLASSES = _Sort(
    VOID + "classPartition", VOID + "class", (VOID + "entities", VOID + "distinctSubjects")
)
_PROPERTIES = _Sort(VOID + "propertyPartition", VOID + "property")
_DATATYPES = _Sort(VOID_EXT + "datatypePartition", VOID_EXT + "datatype")
_LANGUAGES = _Sort(VOID_EXT + "languagePartition", VOID_EXT + "language")
_SORTS = (_CLASSES, _PROPERTIES, _DATATYPES, _LANGUAGES)
PARTITION_LINKS = (
    *(sort.link for sort in _SORTS),
    *(f"{VOID_EXT}{name}Partition" for name in ("object", "objectClass", "subject", "namespace")),
)
PARTITION_TERMS = tuple(sort.term for sort in _SORTS)
_NARROWED_BY = (VOID_EXT + "subjectClass", VOID_EXT + "objectClass", VOID_EXT + "datatypePartition")


def declared_profile(graph: Graph, nodes: Sequence[str], parts: Sequence[str]) -> Profile:
    """What is declared for the dataset that `nodes` stand for, whose subsets are `parts`.

    A partition of the dataset itself gives a declared count. Those of its subsets, and those
    nested in other partitions, may overlap: they are never added up, and the largest is a lower
    bound for a term that has no count of its own.
    """
    own = {sort: graph.nodes(nodes, sort.link) for sort in _SORTS}
    holders = [*parts, *own[_CLASSES], *graph.nodes(parts, _CLASSES.link)]
    nested = {sort: graph.nodes(holders, sort.link) for sort in _SORTS}
    return _profile(graph, nodes, own, nested)


def loose_profile(graph: Graph) -> Profile:
    """The partitions of a document that never names their dataset."""
    narrowed = graph.subjects(*_NARROWED_BY) | graph.objects(*PARTITION_LINKS)
    found = {sort: graph.subjects(sort.term) for sort in _SORTS}
    own = {sort: sorted(nodes - narrowed) for sort, nodes in found.items()}
    nested = {sort: sorted(nodes & narrowed) for sort, nodes in found.items()}
    return _profile(graph, (), own, nested)


def _profile(
    graph: Graph, nodes: Sequence[str], own: dict[_Sort, list[str]], nested: dict[_Sort, list[str]]
) -> Profile:
    def figure(name: str) -> Figure | None:
        count = graph.count(nodes, VOID + name)
        return None if count is None else Figure(count, Basis.DECLARED)

    found = {sort: _partitions(graph, sort, own[sort], nested[sort]) for sort in _SORTS}
    defined_classes = graph.iris(nodes, LK + "definesClass")
    defined_properties = graph.iris(nodes, LK + "definesProperty")
    used = [partition.term for partition in found[_CLASSES] + found[_PROPERTIES]]
    return Profile(
        triples=figure("triples"),
        entities=figure("entities"),
        distinct_subjects=figure("distinctSubjects"),
        distinct_objects=figure("distinctObjects"),
        class_count=figure("classes"),
        property_count=figure("properties"),
        classes=found[_CLASSES],
        properties=found[_PROPERTIES],
        datatypes=found[_DATATYPES],
        languages=found[_LANGUAGES],
        defined_classes=defined_classes,
        defined_properties=defined_properties,
        labels=_partition_labels(graph, own)
        | _labels(graph, [*used, *defined_classes, *defined_properties]),
        vocabularies=graph.iris(nodes, VOID + "vocabulary"),
        uri_spaces=graph.iris(nodes, VOID + "uriSpace"),
        example_resources=graph.iris(nodes, VOID + "exampleResource"),
    )


def _partitions(
    graph: Graph, sort: _Sort, own: list[str], nested: list[str]
) -> tuple[Partition, ...]:
    figures: dict[str, Figure | None] = {}
    for basis, partitions in ((Basis.DECLARED, own), (Basis.LOWER_BOUND, nested)):
        by_term = defaultdict(list)
        for partition in partitions:
            for term in _terms(graph, sort, partition):
                by_term[term].append(partition)
        for term, alike in by_term.items():
            if figures.get(term) is None:
                count = graph.count(alike, *sort.counts)
                figures[term] = None if count is None else Figure(count, basis)
    found = (Partition(term, figure) for term, figure in figures.items())
    return tuple(sorted(found, key=lambda p: (-p.count.value if p.count else 0, p.term)))


def _terms(graph: Graph, sort: _Sort, partition: str) -> Iterable[str]:
    if sort is _LANGUAGES:
        return distinct(text.value for text in graph.texts([partition], sort.term))
    return graph.iris([partition], sort.term)


def _labels(graph: Graph, terms: Iterable[str]) -> dict[str, str]:
    return {term: label.value for term in terms if (label := _label(graph, term))}


def _partition_labels(graph: Graph, own: dict[_Sort, list[str]]) -> dict[str, str]:
    """Some publishers put a term's label on its partition."""
    return {
        term: label.value
        for sort in (_CLASSES, _PROPERTIES)
        for partition in own[sort]
        if (label := _label(graph, partition))
        for term in graph.iris([partition], sort.term)
    }


def _label(graph: Graph, node: str) -> Text | None:
    labels = graph.texts([node], RDFS + "label", SKOS + "prefLabel")
    return labels[0] if labels else None
