"""Resources as the templates read them: `dataset["dcterms:title"]`."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import Any

import pyoxigraph as ox

from lodkin.namespaces import PREFIXES, XSD
from lodkin.web.description import Description
from lodkin.web.edition import edition

_CONVERSIONS: dict[str, Callable[[str], object]] = {
    XSD + "integer": int,
    XSD + "double": float,
    XSD + "decimal": float,
    XSD + "boolean": "true".__eq__,
    XSD + "dateTime": datetime.fromisoformat,
}
_NOTHING = Description("", ())


@lru_cache(maxsize=1024)
def term(name: str) -> ox.NamedNode:
    """The term with a prefixed name.

    >>> term("void:triples").value
    'http://rdfs.org/ns/void#triples'
    """
    prefix, _, local = name.partition(":")
    return ox.NamedNode(PREFIXES[prefix] + local)


class Node:
    """A resource, whose values are numbers, dates, strings and other nodes.

    They come from the page's description, and for resources beyond it from the snapshot.
    """

    __slots__ = ("_description", "_graph", "iri")

    def __init__(self, iri: str, graph: ox.Store, description: Description = _NOTHING) -> None:
        self.iri = iri
        self._graph = graph
        self._description = description

    def __str__(self) -> str:
        return self.iri

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and other.iri == self.iri

    def __hash__(self) -> int:
        return hash(self.iri)

    def __getitem__(self, predicate: str) -> Any:
        """A value of the property, or `None`."""
        objects = self._objects(predicate)
        return self._value(objects[0]) if objects else None

    def all(self, predicate: str) -> list[Any]:
        return sorted(map(self._value, self._objects(predicate)), key=str)

    def ranked(self, predicate: str, by: str, *, falling: bool = False) -> list["Node"]:
        """The property's values, in the order of a number that they have; 0 if they lack it."""
        return sorted(self.all(predicate), key=lambda node: node[by] or 0, reverse=falling)

    def language(self, predicate: str) -> str | None:
        return next((value.language for value in self._objects(predicate)), None)

    def is_term(self, name: str) -> bool:
        return self.iri == term(name).value

    def _objects(self, predicate: str) -> list[Any]:
        if (described := self._description.nodes.get(self.iri)) is not None:
            return described.get(term(predicate).value, [])
        quads = self._graph.quads_for_pattern(ox.NamedNode(self.iri), term(predicate), None)
        return [quad.object for quad in quads]

    def _value(self, value: Any) -> Any:
        if type(value) is ox.Literal:
            return _CONVERSIONS.get(value.datatype.value, str)(value.value)
        return Node(value.value, self._graph, self._description)


def subject_of(description: Description) -> Node:
    return Node(description.iri, edition().graph, description)


def node_at(path: str) -> Node:
    """The resource at a path under the base URL."""
    current = edition()
    return Node(current.base_url + path, current.graph)


def concept(name: str) -> Node:
    return Node(term(name).value, edition().graph)
