"""The triples that the caller wants back as text, such as those that describe datasets."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lodkin.read.batch import OBJECT, SUBJECT, Batch
from lodkin.read.keys import triple_keys
from lodkin.read.numbering import KeySet, Numbers
from lodkin.read.shapes import Selector, Shape, Shapes
from lodkin.read.spool import Shelf, Spool
from lodkin.values.keys import Keys

if TYPE_CHECKING:
    import polars as pl

#: With more triples than this, of which less than that share lie around the trigger's subjects,
#: the rest is taken for data that happens to use the same terms.
_MANY_TRIPLES = 50_000
_DESCRIPTION_SHARE = 0.2
_STEPS = 4


@dataclass(frozen=True)
class Keep:
    #: A triple is kept if its predicate, or the class that it gives, starts with one of these.
    prefixes: tuple[str, ...]
    limit: int = 5_000_000
    #: If these are given, nothing is kept of a dump that has no triple that they match likewise;
    #: and of a large dump, only what lies within a few steps of the subjects of such triples.
    trigger: tuple[str, ...] = ()


class Keeping:
    def __init__(self, shapes: Shapes, keep: Keep, spool: Spool) -> None:
        self._shapes = shapes.all
        self._keep = keep
        self._wanted = Selector(shapes, lambda shape: _matches(shape, keep.prefixes))
        self._triggering = Selector(shapes, lambda shape: _matches(shape, keep.trigger))
        self._described, self._seen = KeySet(), KeySet()
        self._shelf = Shelf(spool)

    def add(self, batch: Batch, shapes: Numbers) -> None:
        if len(self._seen) > 2 * self._keep.limit or not len(rows := self._wanted.rows(shapes)):
            return
        self._described.add(batch.keys[self._triggering.rows(shapes), SUBJECT])
        if len(self._seen) > self._keep.limit:  # A large dump's description may come last.
            rows = rows[self._are_around(batch.keys[rows])]
        rows = rows[self._seen.add(triple_keys(batch.keys[rows]))]
        self._shelf.put(batch.extract(rows), shapes[rows])

    def result(self) -> "tuple[pl.DataFrame | None, bool]":
        """The triples, and whether the limit left none out."""
        if self._keep.trigger and not self._triggering.passed.any():
            return None, True
        from lodkin.read.frames import frame_of  # A dump that describes nothing is spared Polars.

        chosen = np.ones(len(self._seen), np.bool_)
        if self._keep.trigger and len(chosen) > _MANY_TRIPLES:
            around = self._are_around(np.concatenate([batch.keys for batch, _ in self._shelf]))
            if around.mean() < _DESCRIPTION_SHARE:
                chosen = around
        beyond = np.flatnonzero(chosen)[self._keep.limit :]
        chosen[beyond] = False
        return frame_of(self._of(chosen), self._shapes), not len(beyond)

    def _are_around(self, keys: Keys) -> NDArray[np.bool_]:
        """Which triples point to a described subject, or can be reached from one in a few steps."""
        reached, are_near = KeySet(), self._described.contains(keys[:, SUBJECT])
        for _ in range(_STEPS):
            reached.add(keys[are_near, OBJECT])
            are_near |= reached.contains(keys[:, SUBJECT])
        return are_near | self._described.contains(keys[:, OBJECT])

    def _of(self, chosen: NDArray[np.bool_]) -> Iterator[tuple[Batch, Numbers]]:
        for batch, shapes in self._shelf:
            if len(rows := np.flatnonzero(chosen[: len(batch)])):
                yield Batch(batch.text, batch.keys[rows], batch.spans[rows]), shapes[rows]
            chosen = chosen[len(batch) :]


def _matches(shape: Shape, prefixes: tuple[str, ...]) -> bool:
    return shape.predicate.startswith(prefixes) or (shape.class_iri or "").startswith(prefixes)
