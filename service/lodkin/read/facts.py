"""The facts about some resources of a dump: their classes, dates, values and neighbours.

Which resources have names is known only at the end of a dump, so the keys of all triples are put
aside, and then gone through once for each step of a breadth-first search from those resources.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodkin.kernels import inlined, kernel
from lodkin.namespaces import DCTERMS, FOAF, OWL, PROV, RDFS, SKOS, SKOSXL, XSD, split_iri
from lodkin.read.batch import OBJECT, SUBJECT, Batch, Rows
from lodkin.read.key_sets import KeyNumbering, KeySet, Numbers
from lodkin.read.keys import Text, byte_at, murmur, signed
from lodkin.read.labels import is_label
from lodkin.read.scanner import Positions
from lodkin.read.signatures import Signature, SignatureFilter, SignatureTable
from lodkin.read.spool import Spool, Stored
from lodkin.values.csr import expand_ranges, places_in_runs
from lodkin.values.entities import VALUE_BITS, VALUE_MASK, YEAR_OFFSET, FactType, Field
from lodkin.values.keys import Keys, Kind, is_kind

IDENTITY_PREDICATES = {OWL + "sameAs", SKOS + "exactMatch", FOAF + "focus"}
#: How the properties end that lead to a node with a name. CIDOC CRM has several namespaces.
NAMING = (SKOSXL + "prefLabel", SKOSXL + "altLabel", "/P131_is_identified_by", "/P102_has_title")
#: This leads to a name or to a number.
IDENTIFIED_BY = "/P1_is_identified_by"
#: Namesakes agree in a surname or a sort title, which is no further evidence.
_PART_OF_NAME = re.compile(r"(name|label|title)$", re.IGNORECASE)
#: These are about the record, and not about the thing.
_BOOKKEEPING = (
    *(DCTERMS + name for name in ("modified", "license", "rights")),
    *(SKOS + name for name in ("inScheme", "topConceptOf", "changeNote", "editorialNote")),
    RDFS + "isDefinedBy",
    PROV,
)
_DATE_TYPES = {XSD + name for name in ("date", "dateTime", "gYear", "gYearMonth")}
_DATE_NAME = re.compile(r"date|year|born|birth|died|death|released|issued|created", re.IGNORECASE)

#: In CIDOC CRM, a date of birth is three properties away.
_STEPS = 3
_VALUES_PER_FIELD = 5
#: Each resource has its share of these facts, within the bounds below.
_FACTS_PER_DUMP, _FACTS_PER_RESOURCE = 300_000, (6, 20)
_EDGES_PER_NODE, _NODES_PER_STEP = 48, 12
#: A value that this share of the resources have, and at least this many, tells none apart.
_COMMON_SHARE, _COMMON_COUNT = 0.05, 50

Integers = NDArray[np.int64]


class _Object(IntEnum):
    """What the object of a spooled triple stands for."""

    CLASS = 0
    YEAR = 1
    LITERAL = 2
    RESOURCE = 3


class _Edges(NamedTuple):
    """Triples. A node is a number among the resources that are gone out from."""

    nodes: Integers
    #: Numbers of predicates, sorted by their IRIs.
    predicates: Integers
    sorts: Integers
    values: Keys

    def take(self, rows: Rows) -> "_Edges":
        return _Edges(self.nodes[rows], self.predicates[rows], self.sorts[rows], self.values[rows])


class NamedNodes(NamedTuple):
    """The resources that have a name. The first `wanted` are those whose facts are sought."""

    keys: Keys
    #: For each, the number of its preferred name.
    names: Integers
    wanted: int


class FactCollector:
    """Puts a dump's triples aside as keys, and gives the facts about its named resources."""

    def __init__(self, signatures: SignatureTable, spool: Spool) -> None:
        self._signatures, self._spool = signatures.all, spool
        self._telling = SignatureFilter(signatures, _is_telling)
        self._dated = SignatureFilter(signatures, _is_dated)
        self._stored: list[tuple[Stored, ...]] = []

    def add(self, batch: Batch, signatures: Numbers) -> None:
        """Take a batch, given the signature of each triple."""
        rows = self._telling.rows(signatures)
        values, is_year = batch.keys[rows, OBJECT], self._dated.passed[signatures[rows]]
        literals = np.flatnonzero(is_kind(values, Kind.LITERAL))
        values[literals], is_year[literals] = _literal_values(
            batch.array, batch.spans, rows[literals], is_year[literals]
        )
        columns = batch.keys[rows, SUBJECT], signatures[rows], is_year, values
        self._stored.append(tuple(map(self._spool.put, columns)))

    def classes(self, keys: Keys) -> Iterator[tuple[int, str]]:
        """Each class of each resource, with the resource's place in `keys`."""
        typing = np.array([signature.class_iri is not None for signature in self._signatures])
        nodes, signatures, _, _ = self._about(keys, typing)
        for pair in np.unique(nodes << 32 | signatures).tolist():
            yield pair >> 32, str(self._signatures[pair & 0xFFFFFFFF].class_iri)

    def facts(self, named: NamedNodes) -> tuple[tuple[Field, ...], Integers, Integers]:
        """The fields in order, and the facts, each with the number of its resource."""
        fields, resources, numbers, values = self._search(named)
        facts = numbers << VALUE_BITS | values
        kept = _firsts(resources, facts, _VALUES_PER_FIELD, within=numbers)
        resources, numbers, facts = resources[kept], numbers[kept], facts[kept]
        _, which, holders = np.unique(facts, return_inverse=True, return_counts=True)
        types = np.array([field.type for field in fields], np.int64)[numbers]
        is_common = holders[which] > max(_COMMON_SHARE * named.wanted, _COMMON_COUNT)
        kept = np.flatnonzero(~is_common | (types <= FactType.NEIGHBOUR))
        resources, numbers, facts = resources[kept], numbers[kept], facts[kept]
        # Every field gives its first value before any gives a second.
        turns = places_in_runs(resources << 24 | numbers)
        fewest, most = _FACTS_PER_RESOURCE
        room = min(max(_FACTS_PER_DUMP // named.wanted, fewest), most)
        kept = _firsts(resources, turns << 56 | facts, room)
        used, numbers = np.unique(numbers[kept], return_inverse=True)
        facts = numbers << VALUE_BITS | facts[kept] & VALUE_MASK
        return tuple(fields[number] for number in used.tolist()), resources[kept], facts

    def _search(self, named: NamedNodes) -> tuple[list[Field], Integers, Integers, Integers]:
        """The fields in order; and of each fact its resource, its field's number and its value."""
        predicates = sorted({signature.predicate for signature in self._signatures})
        numbering = KeyNumbering()
        numbering.number(named.keys)
        found: list[tuple[Field, Integers, Integers]] = []

        def note(rows: NDArray[np.bool_], values: Integers, sort: FactType) -> None:
            found.extend(
                (Field(sort, paths[path]), resources[at], values[at])
                for path, at in _grouped(path_numbers, np.flatnonzero(rows))
            )

        resources, nodes = np.arange(named.wanted), named.keys[: named.wanted]
        paths: list[tuple[str, ...]] = [()]
        path_numbers = np.zeros(named.wanted, np.int64)
        for step in range(_STEPS):
            distinct, node_numbers = np.unique(nodes, return_inverse=True)
            edges = self._edges(distinct, predicates)
            starts = np.searchsorted(edges.nodes, np.arange(len(distinct) + 1))
            first, last = starts[node_numbers], starts[node_numbers + 1]
            if step == 1:
                note((first == last) & is_kind(nodes, Kind.IRI), _hashes(nodes), FactType.LINK)
            entries, sources = expand_ranges(first, last)
            edges, resources = edges.take(entries), resources[sources]
            steps = path_numbers[sources] * len(predicates) + edges.predicates
            taken, path_numbers = np.unique(steps, return_inverse=True)
            paths = [
                (*paths[before], predicates[predicate])
                for before, predicate in (divmod(each, len(predicates)) for each in taken.tolist())
            ]
            note(edges.sorts == _Object.YEAR, edges.values.astype(np.int64), FactType.YEAR)
            if step < _STEPS - 1:
                note(edges.sorts == _Object.LITERAL, _hashes(edges.values), FactType.LITERAL)
            is_resource = edges.sorts == _Object.RESOURCE
            neighbours = numbering.number(edges.values, grow=False)[0].astype(np.int64)
            is_neighbour = is_resource & (neighbours >= 0) & (neighbours != resources)
            note(is_neighbour, named.names[neighbours], FactType.NEIGHBOUR)
            back = np.flatnonzero(is_neighbour & (neighbours < named.wanted))
            found.extend(
                (Field(FactType.NEIGHBOUR, paths[path], True), neighbours[at], names)
                for path, at in _grouped(path_numbers, back)
                for names in [named.names[resources[at]]]
            )
            onward = np.flatnonzero(is_resource & (neighbours < 0))
            if step == _STEPS - 1 or not len(onward):
                break
            order = path_numbers[onward] << VALUE_BITS | _hashes(edges.values[onward])
            onward = onward[_firsts(resources[onward], order, _NODES_PER_STEP)]
            resources, nodes = resources[onward], edges.values[onward]
            path_numbers = path_numbers[onward]
        found.sort(key=lambda each: (each[0].type, len(each[0].path), each[0]))
        none = np.empty(0, np.int64)
        return (
            [field for field, _, _ in found],
            np.concatenate([none, *(each[1] for each in found)]),
            np.repeat(np.arange(len(found)), [len(each[1]) for each in found]),
            np.concatenate([none, *(each[2] for each in found)]),
        )

    def _edges(self, keys: Keys, predicates: list[str]) -> _Edges:
        """A few triples of each predicate of these subjects, by subject."""
        number_of = {predicate: number for number, predicate in enumerate(predicates)}
        nodes, signatures, is_year, values = self._about(keys, self._telling.passed)
        by_signature = np.array(
            [(number_of[each.predicate], _object_of(each)) for each in self._signatures]
        )
        numbers, sorts = by_signature[signatures].T
        edges = _Edges(nodes, numbers, np.where(is_year, _Object.YEAR, sorts), values)
        hashes = np.where(is_year, values.astype(np.int64), _hashes(values))
        order = numbers << VALUE_BITS | hashes
        edges = edges.take(_firsts(nodes, order, 2 * _VALUES_PER_FIELD, within=numbers))
        turns = places_in_runs(edges.nodes << 24 | edges.predicates)
        return edges.take(_firsts(edges.nodes, turns << 24 | edges.predicates, _EDGES_PER_NODE))

    def _about(
        self, keys: Keys, chosen: NDArray[np.bool_]
    ) -> tuple[Integers, Numbers, NDArray[np.bool_], Keys]:
        """The triples of chosen signatures about these subjects, which are given by their place."""
        subjects, parts = KeySet(), []
        subjects.add(keys)
        for stored in self._stored:
            own, signatures, is_year, values = map(self._spool.get, stored)
            nodes = subjects.number(own, grow=False)[0]
            rows = np.flatnonzero((nodes >= 0) & chosen[signatures])
            parts.append((nodes[rows], signatures[rows], is_year[rows], values[rows]))
        nodes, signatures, is_year, values = map(np.concatenate, zip(*parts, strict=True))
        return nodes.astype(np.int64), signatures, is_year, values


def _is_telling(signature: Signature) -> bool:
    predicate = signature.predicate
    is_name = signature.kind is Kind.LITERAL and (
        is_label(signature) or _PART_OF_NAME.search(predicate)
    )
    is_kept_apart = is_name or predicate.endswith(NAMING) or predicate in IDENTITY_PREDICATES
    return not is_kept_apart and not predicate.startswith(_BOOKKEEPING)


def _is_dated(signature: Signature) -> bool:
    is_named_so = _DATE_NAME.search(split_iri(signature.predicate)[1]) is not None
    return signature.kind is Kind.LITERAL and (signature.datatype in _DATE_TYPES or is_named_so)


def _object_of(signature: Signature) -> _Object:
    if signature.class_iri is not None:
        return _Object.CLASS
    return _Object.LITERAL if signature.kind is Kind.LITERAL else _Object.RESOURCE


def _hashes(keys: Keys) -> Integers:
    return (keys >> np.uint64(64 - VALUE_BITS)).astype(np.int64)


def _grouped(groups: Integers, rows: Rows) -> Iterator[tuple[int, Rows]]:
    """Each group among some rows, with those of the rows that are in it."""
    rows = rows[np.argsort(groups[rows], kind="stable")]
    distinct, starts = np.unique(groups[rows], return_index=True)
    return zip(distinct.tolist(), np.split(rows, starts[1:]), strict=False)


def _firsts(groups: Integers, order: Integers, limit: int, within: Integers | None = None) -> Rows:
    """The rows of the `limit` smallest distinct values of `order` in each group, sorted.

    `within` divides the groups further, and must rise with `order`.
    """
    # One sort by a combined key is several times faster than `np.lexsort`.
    ranks = np.empty(len(order), np.int64)
    ranks[np.argsort(order)] = np.arange(len(order))
    rows = np.argsort(groups << 32 | ranks)
    rows = rows[(np.diff(groups[rows], prepend=-1) != 0) | (np.diff(order[rows], prepend=-1) != 0)]
    runs = groups[rows] if within is None else groups[rows] << 24 | within[rows]
    return np.asarray(rows[places_in_runs(runs) < limit])


@kernel(lambda text, spans, rows, _: 30 * len(rows))
def _literal_values(
    text: Text, spans: Positions, rows: Rows, dated: NDArray[np.bool_]
) -> tuple[Keys, NDArray[np.bool_]]:
    """The year of each literal that may be a date and is one, or else its lexical form's hash."""
    values, is_year = np.empty(len(rows), np.uint64), np.zeros(len(rows), np.bool_)
    for index in range(len(rows)):
        start, end = (
            signed(spans[rows[index], OBJECT, 0]) + 1,
            signed(spans[rows[index], OBJECT, 1]),
        )
        while byte_at(text, end - 1) != ord('"'):
            end -= 1
        year = _year(text, start) if dated[index] else 0
        is_year[index] = year != 0
        values[index] = np.uint64(year) if year else murmur(text, start, end - 1, 0)
    return values, is_year


@inlined
def _year(text: Text, start: int) -> int:
    """The four digits that a date begins with, plus `YEAR_OFFSET`; or else 0."""
    sign = -1 if byte_at(text, start) == ord("-") else 1
    position = first = start + (sign < 0)
    year = 0
    while position < first + 5 and ord("0") <= byte_at(text, position) <= ord("9"):
        year = 10 * year + byte_at(text, position) - ord("0")
        position += 1
    return YEAR_OFFSET + sign * year if position == first + 4 and year else 0
