"""The triples that the caller wants back as text, such as those that describe datasets."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lodkin.read.batch import Batch
from lodkin.read.keys import triple_keys
from lodkin.read.numbering import KeySet, Numbers
from lodkin.read.shapes import Selector, Shape, Shapes
from lodkin.read.spool import Shelf, Spool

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
        self._count = 0
        self.is_complete = True

    def add(self, batch: Batch, shapes: Numbers) -> None:
        if not self.is_complete or not len(rows := self._wanted.rows(shapes)):
            return
        rows = rows[self._seen.add(triple_keys(batch.keys[rows]))]
        room = self._keep.limit - self._count
        self.is_complete = len(rows) <= room
        self._shelf.put(batch.extract(rows[:room]), shapes[rows[:room]])
        self._count += min(len(rows), room)

    def frame(self) -> "pl.DataFrame | None":
        if self._keep.trigger and not self._triggering.passed.any():
            return None
        from lodkin.read.frames import frame_of  # A dump that describes nothing is spared Polars.

        return frame_of(self._shelf, self._shapes)


def _matches(shape: Shape, prefixes: tuple[str, ...]) -> bool:
    return shape.predicate.startswith(prefixes) or (shape.class_iri or "").startswith(prefixes)
