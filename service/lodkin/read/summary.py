"""The summary of a dump for source selection: its quotient graph, filters and aliases."""

import math

import numpy as np
from numpy.typing import NDArray

from lodkin.kernels import inlined, kernel
from lodkin.namespaces import OWL
from lodkin.read.batch import OBJECT, PREDICATE, SUBJECT, Batch, Rows
from lodkin.read.counts import ProfileCounter
from lodkin.read.key_sets import BottomKSample, KeySet, Numbers
from lodkin.read.keys import Text, iri_keys, key_of_number, signed, triple_keys
from lodkin.read.quotient import Quotient
from lodkin.read.scanner import Positions
from lodkin.read.signatures import SignatureFilter, SignatureTable
from lodkin.read.spool import Spool, Stored
from lodkin.settings.read import ReadSettings
from lodkin.values.keys import Keys, Kind, is_kind
from lodkin.values.sketch import BloomFilter, Summary
from lodkin.values.summary import (
    ANY,
    ANY_HOST,
    DESCRIBED,
    EDGE,
    GROUP,
    HOST,
    MENTIONED,
    NUMBER_TYPES,
    datatype_family,
    host_of,
    mix,
    probe,
)

#: One false hit in 3,500. A catalogue has many small dumps, so those get one in a million.
_BITS_A_KEY, _BITS_A_KEY_IF_SMALL = 17, 32
_SMALL_BITS = 1 << 17
_MOST_PROBES = 12
#: Of more keys than this, the distinct ones are counted in a sample of about this size.
_COUNTED_KEYS = 1 << 16

_probe = inlined(probe)


class FilterBuilder:
    """Spools keys until it is known how many are distinct, and then makes their Bloom filter."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._stored: list[Stored] = []
        self._sample = np.empty(0, np.uint64)
        self._halvings = 0

    def add(self, keys: Keys) -> None:
        """Add keys, which may repeat."""
        self._stored.append(self._spool.put(keys))
        self._sample = np.append(self._sample, self._sampled(keys))
        if len(self._sample) > 4 * _COUNTED_KEYS:
            self._thin_sample()

    def filter(self, most_bytes: int) -> BloomFilter:
        """The filter. One that is held to `most_bytes` has more false hits, but no miss."""
        self._thin_sample()
        count = max(len(self._sample) << self._halvings, 1)
        bits = max(_BITS_A_KEY * count, min(_BITS_A_KEY_IF_SMALL * count, _SMALL_BITS))
        table = np.zeros(min(bits // 8 + 64, most_bytes), np.uint8)
        probes = min(max(round(8 * len(table) / count * math.log(2)), 1), _MOST_PROBES)
        for stored in self._stored:
            _insert(table, self._spool.get(stored), probes)
        return BloomFilter(table.tobytes(), probes)

    def _sampled(self, keys: Keys) -> Keys:
        return keys[keys <= ~np.uint64(0) >> np.uint64(self._halvings)]

    def _thin_sample(self) -> None:
        self._sample = self._sample[KeySet().add(self._sample)]
        while len(self._sample) > _COUNTED_KEYS:
            self._halvings += 1
            self._sample = self._sampled(self._sample)


class SummaryBuilder:
    """Builds the summary of a dump from its batches, and as the observer of their join."""

    def __init__(self, signatures: SignatureTable, settings: ReadSettings, spool: Spool) -> None:
        self._settings = settings
        self._iris, self._constants = FilterBuilder(spool), FilterBuilder(spool)
        self._aliases = BottomKSample[str](settings.max_aliases)
        self._aliasing = SignatureFilter(
            signatures, lambda one: one.predicate == OWL + "sameAs" and one.kind is Kind.IRI
        )
        self._numbers = SignatureFilter(signatures, lambda one: one.datatype in NUMBER_TYPES)

    def add(self, batch: Batch, signatures: Numbers) -> None:
        """Take the literals and aliases of a batch, given the signature of each triple."""
        values = batch.keys[:, OBJECT].copy()
        if len(rows := self._numbers.rows(signatures)):
            values[rows] = _number_keys(batch.array, batch.spans, rows)
        self._constants.add(mix(values, batch.keys[:, PREDICATE])[batch.are(OBJECT, Kind.LITERAL)])
        if len(rows := self._aliasing.rows(signatures)):

            def lines(rows: Rows) -> list[str]:
                pairs = zip(batch.iris(SUBJECT, rows), batch.iris(OBJECT, rows), strict=True)
                return [f"{one}\n{other}" for one, other in pairs]

            rows = rows[is_kind(batch.keys[rows, SUBJECT], Kind.IRI)]
            self._aliases.offer(triple_keys(batch.keys), lines, rows)

    def subjects(self, nodes: Keys, groups: Keys) -> None:
        """Take some subjects, with the keys of their groups."""
        named = is_kind(nodes, Kind.IRI)
        self._iris.add(mix(nodes[named], DESCRIBED))
        self._constants.add(mix(nodes[named], groups[named]))

    def links(self, objects: Keys, properties: Keys, subject_groups: Keys) -> None:
        """Take some triples whose objects are resources."""
        keys = mix(mix(objects, properties), subject_groups)
        self._constants.add(keys[is_kind(objects, Kind.IRI)])

    def leaves(self, nodes: Keys) -> None:
        """Take some resources that are objects, and never subjects."""
        self._iris.add(mix(nodes[is_kind(nodes, Kind.IRI)], MENTIONED))

    def summary(self, quotient: Quotient, counter: ProfileCounter) -> Summary:
        """The summary, once the join has ended."""
        namespaces = counter.namespaces if counter.has_all_namespaces else [ANY_HOST]
        hosts = {host_of(iri) for iri in (*namespaces, *quotient.properties)}
        self._iris.add(mix(iri_keys(hosts), HOST))
        self.leaves(quotient.term_keys[: len(quotient.properties)])
        groups, edges = _canonical(quotient)
        # A lenient parser lets a line break into an IRI, which nobody can ask for.
        pairs = (pair for pair in self._aliases.members().values() if pair.count("\n") == 1)
        aliases = "\n".join(pairs)
        return Summary(
            groups=groups.tobytes(),
            edges=edges.tobytes(),
            iris=self._iris.filter(self._settings.max_filter_bytes),
            constants=self._constants.filter(self._settings.max_filter_bytes),
            aliases=aliases,
            has_all_aliases=self._aliases.is_complete,
            alias_keys=iri_keys(aliases.split("\n") if aliases else ()).astype("<u8").tobytes(),
        )


def _canonical(quotient: Quotient) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """Groups and edges in the order of their keys, with one group for a family of datatypes."""
    keys = quotient.groups["key"].copy()
    keys[list(quotient.datatypes)] = iri_keys(map(datatype_family, quotient.datatypes.values()))
    distinct, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    assert numbers[ANY] == ANY
    groups = quotient.groups[firsts].astype(GROUP)
    groups["key"] = distinct
    typing = quotient.members[quotient.members[:, 1] >= len(quotient.properties)]
    sources, terms, targets, triples = np.concatenate([quotient.edges, typing[:, [0, 1, 0, 3]]]).T
    edges = np.empty(len(terms), EDGE)
    edges["term"], edges["triples"] = quotient.term_keys[terms], triples
    edges["source"], edges["target"] = numbers[sources], numbers[targets]
    # Distinct literals are not counted: each is taken to come once.
    incoming = np.bincount(edges["target"], triples, len(groups))
    groups["size"] = np.where(groups["kind"] == Kind.LITERAL, incoming, groups["size"])
    order = np.lexsort([edges[name] for name in ("triples", "target", "source", "term")])
    return groups, edges[order]


@kernel(lambda table, keys, probes: 3 * probes * len(keys))
def _insert(table: NDArray[np.uint8], keys: Keys, probes: int) -> None:
    size = np.uint64(8 * len(table))
    for key in keys:
        for number in range(probes):
            bit = _probe(key, np.uint64(number), size)
            table[bit >> np.uint64(3)] |= np.uint64(1) << (bit & np.uint64(7))


@kernel(lambda text, spans, rows: 20 * len(rows))
def _number_keys(text: Text, spans: Positions, rows: Rows) -> Keys:
    """The `number_key` of some objects."""
    keys = np.empty(len(rows), np.uint64)
    for index in range(len(rows)):
        keys[index] = key_of_number(text, signed(spans[rows[index], OBJECT, 0]))
    return keys
