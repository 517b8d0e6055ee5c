"""How many links could really be made between two datasets, by matching their named resources."""

import threading

import numpy as np
from cachetools import LRUCache

from lodkin.ranking.links.overlap import Linkable, Overlap
from lodkin.ranking.links.sketch_index import SketchIndex, SketchView
from lodkin.ranking.pairs.linkage import link
from lodkin.ranking.pairs.matches import Linkage
from lodkin.ranking.pairs.table import EntityTable
from lodkin.values.pairs import MIN_CONFIDENCE

#: A dataset is matched with this many others: those with which it shares the most.
MATCHED_DATASETS = 20
_CACHED_RESOURCES = 300_000
_EXAMPLES = 5


def table_of(sampled: SketchView) -> EntityTable:
    """The named resources of a sketch."""
    return EntityTable(*sampled.texts, sampled.names.coverage)


class Linker:
    """Matches datasets with the indexed ones. Threads may share it."""

    def __init__(self, sketches: SketchIndex) -> None:
        self._sketches = sketches
        self._tables = LRUCache[int, EntityTable](
            _CACHED_RESOURCES, lambda table: min(len(table) + 1, _CACHED_RESOURCES)
        )
        self._lock = threading.Lock()

    def table(self, position: int) -> EntityTable:
        """The named resources of an indexed dataset."""
        with self._lock:
            if position not in self._tables:
                self._tables[position] = table_of(self._sketches[position])
            return self._tables[position]

    def linkable(self, sampled: SketchView, overlap: Overlap) -> dict[int, Linkable]:
        """By position, the links that a dataset could make to those that it shares most with."""
        ours = table_of(sampled)
        if not len(ours):
            return {}
        tables = ((at, self.table(at)) for at in overlap.likeliest(MATCHED_DATASETS))
        found = {at: _linkable(ours, theirs, link(ours, theirs)) for at, theirs in tables}
        return {at: each for at, each in found.items() if each.links}

    def both_ways(self, one: int, other: int) -> tuple[Linkable, Linkable]:
        """The links that two indexed datasets could make, each to the other."""
        ours, theirs = self.table(one), self.table(other)
        matches = link(ours, theirs)
        return _linkable(ours, theirs, matches), _linkable(theirs, ours, matches.flipped())


def _linkable(ours: EntityTable, theirs: EntityTable, matches: Linkage) -> Linkable:
    fit = np.flatnonzero(matches.probabilities >= MIN_CONFIDENCE)
    if not len(fit):
        return Linkable()
    rows, columns = matches.candidates.rows[fit], matches.candidates.columns[fit]
    is_new = ours.identifiers.are_new_links(rows, theirs.identifiers, columns)
    rows = rows[is_new][np.lexsort((rows[is_new], -matches.probabilities[fit[is_new]]))]
    examples = dict.fromkeys(ours.entities.labels[row] for row in rows[:_EXAMPLES])
    # A few matches in a sample may be all that there are.
    scale = min(1 / max(min(ours.coverage, theirs.coverage), 1e-9), len(rows))
    return Linkable(round(len(rows) * scale), tuple(examples))
