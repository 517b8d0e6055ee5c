"""The pairs between a dataset and the indexed ones."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from lodkin.errors import UsageError
from lodkin.index.model import Model
from lodkin.namespaces import expanded, split_iri
from lodkin.ranking.links.linkable import MATCHED_DATASETS, table_of
from lodkin.ranking.links.overlap import Overlap
from lodkin.ranking.links.sketch_index import SketchView
from lodkin.ranking.pairs.authorities import is_local
from lodkin.ranking.pairs.kinds import class_name, kind_names
from lodkin.ranking.pairs.linkage import link
from lodkin.ranking.pairs.table import EntityTable
from lodkin.ranking.pairs.wording import PairWriter
from lodkin.values.dataset import Dataset
from lodkin.values.pairs import Pair

_LISTED_CLASSES = 12


def find_pairs(
    model: Model,
    query: int | Dataset,
    own: int | None,
    targets: Sequence[int],
    min_confidence: float,
    classes: Collection[str],
) -> list[Pair]:
    """Match a query's resources with those of indexed datasets, for `Index.pairs`.

    `own` is the position of the query or of its indexed copy.
    """
    if not 0 <= min_confidence <= 1:
        raise UsageError(f"min_confidence: {min_confidence} is not between 0 and 1")
    if isinstance(query, int):
        sampled, ours, iri = model.sketches[query], model.linker.table(query), model.iris[query]
    else:
        sampled = SketchView.of(query.sketch)
        ours, iri = table_of(sampled), query.description.iri or ""
    positions = targets or Overlap(model.sketches, sampled, own).likeliest(MATCHED_DATASETS)
    tables = {at: model.linker.table(at) for at in positions if at != query}
    wanted = _checked(classes, [ours, *tables.values()])
    by_target = []
    for at, theirs in tables.items():
        matches = link(ours, theirs)
        places = np.flatnonzero(matches.probabilities >= min_confidence)
        if wanted:
            rows, columns = (side[places] for side in matches.candidates[:2])
            places = places[_are_of(wanted, ours, rows) | _are_of(wanted, theirs, columns)]
        # A local store's own IRI for a dataset would mean nothing in a published linkset.
        datasets = ("" if is_local(name) else name for name in (iri, model.iris[at]))
        writer = PairWriter(ours, theirs, model.slugs[at], *datasets)
        by_target.append(
            sorted(writer.pairs(matches, places), key=lambda p: (-p.confidence, p.name))
        )
    if not targets:
        by_target.sort(key=lambda pairs: -sum(pair.confidence for pair in pairs))
    return _distinct([pair for pairs in by_target for pair in pairs])


def _distinct(pairs: list[Pair]) -> list[Pair]:
    """Two targets may hold one candidate, or lead to one. The surest row stays."""
    best: dict[tuple[str, str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (-pair.confidence, bool(pair.via))):
        best.setdefault((pair.resource, pair.candidate), pair)
    return [pair for pair in pairs if best[pair.resource, pair.candidate] is pair]


def _are_of(wanted: set[str], table: EntityTable, rows: np.ndarray) -> np.ndarray:
    return np.array([not wanted.isdisjoint(_class_names(table, row)) for row in rows], bool)


def _class_names(table: EntityTable, row: int) -> Iterator[str]:
    """All that a resource's classes and kind may be called, in lower case."""
    yield from kind_names(table.groups[row].kind)
    for iri, label in table.classes(row):
        yield from (name.lower() for name in (iri, split_iri(iri)[1], class_name(iri), label))


def _checked(classes: Collection[str], tables: Sequence[EntityTable]) -> set[str]:
    """The names as they are compared. Each must be that of a class on one of the sides."""
    wanted = {expanded(name).lower(): name for name in classes}
    if wanted:
        examples = (
            (table, row)
            for table in tables
            for row in {
                key: row
                for row, key in enumerate(zip(table.entities.types, table.groups, strict=True))
            }.values()
        )
        known = {name for table, row in examples for name in _class_names(table, row)}
        if unknown := sorted(wanted.keys() - (known - {""})):
            ours = [class_name(*each) for each in tables[0].entities.classes[:_LISTED_CLASSES]]
            hint = f" The query's are {', '.join(ours)}." if ours else ""
            raise UsageError(f"{wanted[unknown[0]]}: no named resource has this class.{hint}")
    return set(wanted)
