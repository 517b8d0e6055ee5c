"""A dump's sketch: its IRIs and its names."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np

from lodkin.namespaces import SKOSXL
from lodkin.read.batch import OBJECT, SUBJECT, Batch, Rows
from lodkin.read.keys import term_keys
from lodkin.read.labels import schema_keys
from lodkin.read.names import name_of
from lodkin.read.numbering import KeySet, Numbers
from lodkin.read.sample import Sample
from lodkin.read.shapes import Selector, Shapes
from lodkin.read.spaces import LOCAL_SPACES
from lodkin.read.spool import Shelf, Spool
from lodkin.settings.read import ReadSettings
from lodkin.values.keys import Kind
from lodkin.values.profile import Profile
from lodkin.values.sketch import BottomK, Sketch

#: These lead from a resource to a node that holds its name.
_NAMING = (
    SKOSXL + "prefLabel",
    SKOSXL + "altLabel",
    *(
        f"http://www.cidoc-crm.org/cidoc-crm/{name}"
        for name in ("P1_is_identified_by", "P131_is_identified_by", "P102_has_title")
    ),
)

#: IRIs before blank nodes, then the shortest: `/artist/5` before `/artist/5/name`.
_Rank = tuple[bool, int, str]


class Sketching:
    def __init__(self, shapes: Shapes, settings: ReadSettings, spool: Spool) -> None:
        self._size = settings.sketch_size
        self._resources = Sample[str](self._size)
        self._naming = Selector(shapes, lambda shape: shape.predicate in _NAMING)
        self._namings = Shelf(spool)

    def add(self, batch: Batch, shapes: Numbers) -> None:
        for place in (SUBJECT, OBJECT):
            rows = np.flatnonzero(batch.are(place, Kind.IRI))
            self._resources.offer(batch.keys[:, place], partial(batch.iris, place), rows)
        if len(rows := self._naming.rows(shapes)):
            self._namings.put(batch.extract(rows), shapes[rows])

    def sketch(self, profile: Profile, labels: Iterable[Batch]) -> Sketch:
        schema = schema_keys(profile)
        iris = self._resources.members()
        are_terms = schema.contains(np.fromiter(iris, np.uint64)).tolist()
        resources = {
            key: iri
            for (key, iri), is_term in zip(iris.items(), are_terms, strict=True)
            if not is_term and not iri.startswith(LOCAL_SPACES)
        }
        names, holders = self._names(labels, schema)
        bearers = self._bearers(holders)
        borne = {key: name for key, name in names.members().items() if key in bearers}
        return Sketch(
            resources=_bottom_k(resources, self._resources.is_complete),
            names=_bottom_k(borne, names.is_complete),
            bearers=tuple(bearers[key] for key in borne),
        )

    def _names(
        self, labels: Iterable[Batch], schema: KeySet
    ) -> tuple[Sample[str], dict[int, tuple[_Rank, int]]]:
        """The sample of names; and by name, the best subject that has it, with its key."""
        sample = Sample[str](self._size)
        holders: dict[int, tuple[_Rank, int]] = {}
        for batch in labels:
            rows = np.flatnonzero(~schema.contains(batch.keys[:, SUBJECT]))
            names = np.array([name_of(label) for label in batch.strings(rows)], object)
            keys = term_keys(f'"{name}"' for name in names)
            named = np.flatnonzero(names != "")
            sample.offer(keys, names.take, named)
            named = sample.admitted(keys, named)
            for key, holder in zip(keys[named].tolist(), _ranked(batch, rows[named]), strict=True):
                holders[key] = min(holder, holders.get(key, holder))
        return sample, holders

    def _bearers(self, holders: Mapping[int, tuple[_Rank, int]]) -> dict[int, str]:
        """By name, an IRI: that of the resource that the holder names, or else the holder's own."""
        nodes = KeySet()
        nodes.add(np.array([node for _, node in holders.values()], np.uint64))
        named: dict[int, _Rank] = {}
        for batch, _ in self._namings:
            rows = np.flatnonzero(nodes.contains(batch.keys[:, OBJECT]))
            objects = batch.keys[rows, OBJECT].tolist()
            for node, (rank, _) in zip(objects, _ranked(batch, rows), strict=True):
                named[node] = min(rank, named.get(node, rank))
        ranks = {key: named.get(node, rank) for key, (rank, node) in holders.items()}
        return {key: term[1:-1] for key, (is_blank, _, term) in ranks.items() if not is_blank}


def _ranked(batch: Batch, rows: Rows) -> Iterator[tuple[_Rank, int]]:
    """The rank and the key of some subjects."""
    terms, keys = batch.terms(SUBJECT, rows), batch.keys[rows, SUBJECT].tolist()
    return (((term[0] == "_", len(term), term), key) for term, key in zip(terms, keys, strict=True))


def _bottom_k(members: Mapping[int, str], is_complete: bool) -> BottomK:
    return BottomK(np.fromiter(members, "<u8").tobytes(), tuple(members.values()), is_complete)
