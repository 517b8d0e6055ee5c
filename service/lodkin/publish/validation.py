"""Checking published triples against the shapes."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import pyoxigraph as ox
import pyshacl
import rdflib
from rdflib.namespace import SH

from lodkin.bundled import SHAPES, VOCAB
from lodkin.namespaces import PREFIXES
from lodkin.values.base import Value


class Violation(Value, frozen=True, order=True):
    node: str
    #: Empty if the fault is the node's own.
    property: str
    message: str


def violations(triples: Iterable[ox.Triple]) -> Iterator[Violation]:
    """Check whole descriptions: a resource together with all its fragments."""
    data = rdflib.Graph()
    data += _union(VOCAB)
    data += ((_term(t.subject), _term(t.predicate), _term(t.object)) for t in triples)
    _, report, _ = pyshacl.validate(data, shacl_graph=_union(SHAPES), inplace=True)
    for result in report.objects(None, SH.result):
        path = report.value(result, SH.resultPath)
        yield Violation(
            str(report.value(result, SH.focusNode)),
            path.n3(_union(SHAPES).namespace_manager) if isinstance(path, rdflib.URIRef) else "",
            str(report.value(result, SH.resultMessage)),
        )


@cache
def _union(folder: Path) -> rdflib.Graph:
    graph = rdflib.Graph()
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for file in sorted(folder.glob("*.ttl")):
        graph.parse(file)
    return graph


def _term(term: object) -> rdflib.term.Node:
    match term:
        case ox.NamedNode():
            return rdflib.URIRef(term.value)
        case ox.Literal() if term.language or term.datatype.value == str(rdflib.XSD.string):
            return rdflib.Literal(term.value, lang=term.language)
        case ox.Literal():
            return rdflib.Literal(term.value, datatype=term.datatype.value)
    return rdflib.BNode(str(term))
