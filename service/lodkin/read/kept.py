"""The triples that the caller wants back as text, such as those that describe datasets."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lodkin.read.batch import OBJECT, SUBJECT, Batch, split_literal
from lodkin.read.keys import triple_keys
from lodkin.read.numbering import KeySet, Numbers
from lodkin.read.shapes import Selector, Shape, Shapes
from lodkin.read.spool import Shelf, Spool
from lodkin.values.keys import KIND_MASK, Kind

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Keep:
    #: A triple is kept if its predicate, or the class that it gives, starts with one of these.
    prefixes: tuple[str, ...]
    limit: int = 5_000_000
    #: If these are given, nothing is kept of a dump that has no triple that they match likewise.
    trigger: tuple[str, ...] = ()


class Keeping:
    def __init__(self, shapes: Shapes, keep: Keep, spool: Spool) -> None:
        self._shapes = shapes.all
        self._keep = keep
        self._wanted = Selector(shapes, lambda shape: _matches(shape, keep.prefixes))
        self._triggering = Selector(shapes, lambda shape: _matches(shape, keep.trigger))
        self._seen = KeySet()
        self._shelf = Shelf(spool)
        self.count = 0
        self.is_complete = True

    def add(self, batch: Batch, shapes: Numbers) -> None:
        if not self.is_complete or not len(rows := self._wanted.rows(shapes)):
            return
        rows = rows[self._seen.add(triple_keys(batch.keys[rows]))]
        room = self._keep.limit - self.count
        self.is_complete = len(rows) <= room
        self._shelf.put(batch.extract(rows[:room]), shapes[rows[:room]])
        self.count += min(len(rows), room)

    def frame(self) -> "pl.DataFrame | None":
        if self._keep.trigger and not self._triggering.passed.any():
            return None
        import polars as pl  # A dump that describes nothing is spared the import.

        names = ("subject", "predicate", "object", "is_literal", "language", "datatype")
        schema = {name: pl.Boolean if name == "is_literal" else pl.String for name in names}
        frames = (
            pl.DataFrame(self._columns(*shelved), schema, orient="col") for shelved in self._shelf
        )
        return pl.concat([pl.DataFrame(schema=schema), *frames], rechunk=True)

    def _columns(self, batch: Batch, numbers: Numbers) -> list[list[object]]:
        shapes = [self._shapes[number] for number in numbers.tolist()]
        return [
            _values(batch, SUBJECT),
            [shape.predicate for shape in shapes],
            _values(batch, OBJECT),
            batch.are(OBJECT, Kind.LITERAL).tolist(),
            [shape.language for shape in shapes],
            [shape.datatype for shape in shapes],
        ]


def _matches(shape: Shape, prefixes: tuple[str, ...]) -> bool:
    return shape.predicate.startswith(prefixes) or (shape.class_iri or "").startswith(prefixes)


def _values(batch: Batch, place: int) -> list[object]:
    terms, keys = batch.terms(place, np.arange(len(batch))), batch.keys[:, place].tolist()
    return [
        term[1:-1]
        if key & KIND_MASK == Kind.IRI
        else split_literal(term)[0]
        if term[0] == '"'
        else f"_:{key:016x}"
        for term, key in zip(terms, keys, strict=True)
    ]
