"""Matches basic graph patterns against the quotient graphs of all datasets at once.

Rows are estimated by sum-product message passing along a spanning tree of the pattern, taking
the nodes of a group to be alike. An estimate is above 0 just if that tree maps into the quotient.
"""

import re
from collections.abc import Sequence
from functools import cache, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyoxigraph as ox
from numpy.typing import NDArray

from lodkin.index.sources.tables import Flags, Positions, Postings, SourceTables, iri_key
from lodkin.namespaces import RDF, XSD
from lodkin.read.keys import number_key, term_key
from lodkin.values.csr import expand_ranges
from lodkin.values.keys import Keys, Kind
from lodkin.values.summary import (
    ANY,
    DESCRIBED,
    MENTIONED,
    NUMBER_TYPES,
    class_keys,
    datatype_family,
    mix,
)

if TYPE_CHECKING:
    from lodkin.index.sources.patterns import Triple
    from lodkin.index.sources.syntax import Term

Weights = NDArray[np.floating]

TYPE = ox.NamedNode(RDF + "type")
#: A store may spell values of these types otherwise, so only their datatype is looked for.
_RESPELT = re.compile(re.escape(XSD) + r"(boolean|float|double|.*[Tt]ime.*|.*[Dd]uration)")
_DATES = re.compile(re.escape(XSD) + r"(date|g[A-Z]\w+)")
_ZONED = re.compile(r"Z|:")


class Matches(NamedTuple):
    """Datasets in ascending order, with their estimated rows; NaN where those are unknown."""

    datasets: Positions
    rows: Weights


class Edges(NamedTuple):
    """Edges, each with the index of its dataset among those asked, and its expected matches."""

    owners: Positions
    sources: Positions
    targets: Positions
    weights: Weights


class Matcher:
    """Matches one query's patterns against all quotient graphs, and caches what it finds."""

    def __init__(self, tables: SourceTables) -> None:
        self._tables = tables
        self._postings = cache(self._find)
        self._key = cache(iri_key)

    def in_summaries(self, triples: "Sequence[Triple]") -> Matches:
        """The summaries that match all of some triple patterns together."""
        found = [self._postings(triple) for triple in triples]
        if len(found) == 1:
            return Matches(found[0].datasets, found[0].rows)
        datasets = self._common([each.datasets for each in found])
        if not len(datasets):
            return Matches(datasets, np.empty(0))
        rows = _Propagation(self, self._tables, datasets).rows(triples)
        return Matches(datasets[rows > 0], rows[rows > 0])

    def in_listings(self, triples: "Sequence[Triple]") -> Matches:
        """The datasets that were not read whole, and whose terms and URI spaces fit."""
        found = [self._listed(triple) for triple in triples]
        if len(found) == 1:
            return found[0]
        datasets = self._common([each.datasets for each in found])
        return Matches(datasets, np.full(len(datasets), np.nan))

    def with_blanks(self, triple: "Triple", place: int) -> Positions:
        """The summaries in which the subject (0) or the object (2) may be a blank node."""
        datasets = self._postings(triple).datasets
        edges = self.edges(triple, datasets)
        groups = edges.targets if place else edges.sources
        kinds = self._tables.group_kinds[self._tables.group_starts[datasets[edges.owners]] + groups]
        return np.unique(datasets[edges.owners[(kinds == Kind.BLANK) | (groups == ANY)]])

    def edges(self, triple: "Triple", datasets: Positions) -> Edges:
        """The edges that match a pattern, in datasets that are known to have some."""
        postings = self._postings(triple)
        return self._edges(triple, postings.where(postings.datasets.searchsorted(datasets)))

    def _common(self, sets: list[Positions]) -> Positions:
        def intersect(few: Positions, many: Positions) -> Positions:
            is_member = np.zeros(len(self._tables), bool)
            is_member[many] = True
            return few[is_member[few]]

        return reduce(intersect, sorted(sets, key=len))

    def _term(self, triple: "Triple") -> Keys | None:
        if is_typing(triple):
            return class_keys(self._key(triple.object.value))
        return None if type(triple.predicate) is ox.Variable else self._key(triple.predicate.value)

    def _listed(self, triple: "Triple") -> Matches:
        subject, predicate, value = triple
        tables, term = self._tables, self._term(triple)
        datasets, rows = tables.listing(term)
        if term is None and type(value) is ox.NamedNode:
            datasets = tables.holding(value.value)
        if type(subject) is ox.NamedNode:
            holders = tables.holding(subject.value)
            if term is None and type(value) is not ox.NamedNode:
                datasets = holders
            is_unplaced = ~tables.has_spaces[datasets] & (type(predicate) is not ox.Variable)
            datasets = datasets[np.isin(datasets, holders) | is_unplaced]
        if type(subject) is ox.Literal:
            datasets = datasets[:0]
        return Matches(datasets, rows if _is_plain(triple) else np.full(len(datasets), np.nan))

    def _find(self, triple: "Triple") -> Postings:
        """The datasets that match one pattern. Filters rule most out before an edge is read."""
        tables, term = self._tables, self._term(triple)
        subject, predicate, value = triple
        found = tables.postings(term)
        if ox.Literal in (type(subject), type(predicate)):
            return found.where(np.empty(0, np.intp))
        if _is_plain(triple):
            return found
        if type(subject) is ox.NamedNode:
            found = found.where(self._knows(found.datasets, subject, DESCRIBED))
        if type(value) is ox.NamedNode and not is_typing(triple):
            is_described = self._knows(found.datasets, value, DESCRIBED)
            found = found.where(is_described | self._knows(found.datasets, value, MENTIONED))
        if (
            type(value) is ox.Literal
            and term is not None
            and (key := _value_key(value)) is not None
        ):
            found = found.where(tables.constants.contain(found.datasets, mix(key, term)))
        edges = self._edges(triple, found)
        rows = np.bincount(edges.owners, edges.weights, len(found.datasets)).astype(float)
        return found._replace(rows=rows).where(rows > 0)

    def _knows(self, datasets: Positions, iri: ox.NamedNode, role: np.uint64) -> Flags:
        return self._tables.iris.contain(datasets, mix(self._key(iri.value), role))

    def _edges(self, triple: "Triple", postings: Postings) -> Edges:
        tables, (subject, predicate, value) = self._tables, triple
        numbers, owners = expand_ranges(postings.starts, postings.stops)
        if type(predicate) is ox.Variable:
            kept = ~tables.is_class[numbers]
            numbers, owners = numbers[kept], owners[kept]
        edges = Edges(
            owners, tables.sources[numbers], tables.targets[numbers], tables.triples[numbers]
        )
        if _is_plain(triple):
            return edges
        datasets, weights = postings.datasets[owners], edges.weights.astype(float)
        firsts = tables.group_starts[datasets]
        sources, targets = firsts + edges.sources, firsts + edges.targets

        def has(keys: Keys) -> Flags:
            return tables.constants.contain(datasets, keys)

        if type(subject) is ox.NamedNode:
            weights *= has(mix(self._key(subject.value), tables.group_keys[sources]))
            weights /= tables.group_sizes[sources]
        elif subject == value:
            weights *= (sources == targets) | (edges.targets == ANY)
            weights /= tables.group_sizes[sources]
        if type(value) is ox.NamedNode and not is_typing(triple):
            key = self._key(value.value)
            weights *= has(mix(mix(key, tables.terms[numbers]), tables.group_keys[sources]))
            is_leaf = self._knows(postings.datasets, value, MENTIONED)[owners]
            is_its_group = has(mix(key, tables.group_keys[targets])) | (edges.targets == ANY)
            weights *= (is_its_group | is_leaf) & (tables.group_kinds[targets] == Kind.IRI)
            weights /= tables.group_sizes[targets]
        if type(value) is ox.Literal:
            family = self._key(datatype_family(value.datatype.value))
            weights *= tables.group_keys[targets] == family
            if (literal := _value_key(value)) is not None:
                weights *= has(mix(literal, tables.terms[numbers]))
                weights /= np.maximum(np.bincount(owners, weights), 1)[owners]
        kept = weights > 0
        return Edges(owners[kept], edges.sources[kept], edges.targets[kept], weights[kept])


class _Propagation:
    """Numbers the groups of some datasets end to end, and passes weights between them."""

    def __init__(self, matcher: Matcher, tables: SourceTables, datasets: Positions) -> None:
        self._matcher, self._datasets = matcher, datasets
        starts, stops = tables.group_starts[datasets], tables.group_starts[datasets + 1]
        groups, self._owners = expand_ranges(starts, stops)
        self._sizes = tables.group_sizes[groups]
        self._firsts = np.cumsum(stops - starts) - (stops - starts)

    def rows(self, triples: "Sequence[Triple]") -> Weights:
        """The estimate for each dataset: the product of those of the connected components."""
        left, rows = list(triples), np.ones(len(self._datasets))
        while left:
            ends = [end for end in left[0][::2] if type(end) is ox.Variable]
            if ends:
                weights = self._weights(ends[0], left, {ends[0]})
                rows *= np.add.reduceat(weights * self._sizes, self._firsts)
            else:
                left.pop(0)  # It is known to match.
        return rows

    def _weights(self, variable: "Term", left: "list[Triple]", seen: "set[Term]") -> Weights:
        """For a node of each group as `variable`, the solutions of the patterns that it reaches."""
        weights: Weights = np.ones(len(self._sizes))
        while triple := next((each for each in left if variable in each[::2]), None):
            left.remove(triple)
            edges = self._matcher.edges(triple, self._datasets)
            firsts, is_forward = self._firsts[edges.owners], triple.subject == variable
            near, far = (edges.sources, edges.targets)[:: 1 if is_forward else -1]
            other, flows = triple.object if is_forward else triple.subject, edges.weights
            if type(other) is ox.Variable and other not in seen:
                seen.add(other)
                if any(other in each[::2] for each in left):
                    beyond = self._weights(other, left, seen)
                    beyond[self._firsts + ANY] = 1
                    flows = flows * beyond[firsts + far]
            message = np.bincount(firsts + near, flows, len(weights)) / self._sizes
            if not is_forward and (to_any := message[self._firsts + ANY]).any():
                message += (to_any / np.add.reduceat(self._sizes, self._firsts))[self._owners]
            weights *= message
        return weights


def is_typing(triple: "Triple") -> bool:
    """Whether it asks for the members of one class."""
    return triple.predicate == TYPE and type(triple.object) is ox.NamedNode


def _is_plain(triple: "Triple") -> bool:
    """Whether every triple of its property, or every member of its class, matches it."""
    subject, _, value = triple
    is_free = type(value) is ox.Variable and value != subject
    return type(subject) is ox.Variable and (is_free or is_typing(triple))


def _value_key(literal: ox.Literal) -> Keys | None:
    """What a filter has for a literal, or `None` if a dump may spell it in unknown ways."""
    datatype = literal.datatype.value
    if datatype in NUMBER_TYPES:
        return np.array([number_key(str(literal))], np.uint64)
    if _RESPELT.fullmatch(datatype) or (
        _DATES.fullmatch(datatype) and _ZONED.search(literal.value)
    ):
        return None
    return np.array([term_key(str(literal))], np.uint64)
