"""Resources as the templates read them: `dataset["dcterms:title"]`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import pyoxigraph as ox

from lodkin.namespaces import XSD, expanded
from lodkin.web.description import Description
from lodkin.web.edition import edition
from lodkin.web.pages.memory import per_snapshot

_CONVERSIONS: dict[str, Callable[[str], object]] = {
    XSD + "integer": int,
    XSD + "double": float,
    XSD + "decimal": float,
    XSD + "boolean": "true".__eq__,
    XSD + "dateTime": datetime.fromisoformat,
}
_NOTHING = Description("", ())


def term(name: str) -> ox.NamedNode:
    return ox.NamedNode(expanded(name))


class Node:
    """A resource, whose values are numbers, dates, strings and other nodes.

    They come from the page's description, and for resources beyond it from the snapshot.
    """

    __slots__ = ("_description", "_properties", "iri")

    def __init__(self, iri: str, description: Description = _NOTHING) -> None:
        self.iri = iri
        self._description = description
        self._properties = description.nodes.get(iri)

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

    def _objects(self, predicate: str) -> Sequence[Any]:
        if self._properties is None:
            return _stored(self.iri, predicate)
        return self._properties.get(expanded(predicate), ())

    def _value(self, value: Any) -> Any:
        if type(value) is ox.Literal:
            return _CONVERSIONS.get(value.datatype.value, str)(value.value)
        return Node(value.value, self._description)


@per_snapshot
def _stored(iri: str, predicate: str) -> list[Any]:
    quads = edition().graph.quads_for_pattern(ox.NamedNode(iri), term(predicate), None)
    return [quad.object for quad in quads]


def subject_of(description: Description) -> Node:
    return Node(description.iri, description)


def node_at(path: str) -> Node:
    """The resource at a path under the base URL."""
    return Node(edition().base_url + path)


def concept(name: str) -> Node:
    return Node(expanded(name))
