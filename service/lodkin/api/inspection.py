"""Checking and exporting the live snapshot."""

import gzip
import shutil
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import loky
import pyoxigraph as ox

from lodkin.settings import Settings
from lodkin.store.snapshots import Snapshot, open_snapshot
from lodkin.values.base import Progress, no_progress

if TYPE_CHECKING:
    from lodkin.publish.validation import Violation

# pySHACL holds its data in memory, and reads the shapes anew for each batch.
_SUBJECTS_PER_BATCH = 4000


def export(output: BinaryIO, settings: Settings | None = None) -> None:
    """Write everything that is published, as N-Quads."""
    snapshot = open_snapshot((settings or Settings()).store)
    with gzip.open(snapshot.dump_file) as dump:
        shutil.copyfileobj(dump, output)


def validate(
    settings: Settings | None = None, *, progress: Progress = no_progress
) -> "list[Violation]":
    """Check everything that is published against the SHACL shapes; an empty list is a pass."""
    settings = settings or Settings()
    snapshot = open_snapshot(settings.store)
    batches = list(_batches(snapshot.graph))
    found: set[Violation] = set()
    with loky.ProcessPoolExecutor(settings.workers) as pool:
        for done, batch in enumerate(pool.map(partial(_check, snapshot.folder), batches), 1):
            found.update(batch)
            progress("Validating", done, len(batches))
    return sorted(found)


def _batches(graph: ox.Store) -> Iterator[list[str]]:
    """Subjects in batches that keep each resource together with its fragments."""
    resources = defaultdict(list)
    solutions = graph.query("SELECT DISTINCT ?subject { ?subject ?predicate ?object }")
    assert isinstance(solutions, ox.QuerySolutions)
    for (subject,) in solutions:
        resources[subject.value.partition("#")[0]].append(subject.value)
    batch: list[str] = []
    for subjects in resources.values():
        batch += subjects
        if len(batch) >= _SUBJECTS_PER_BATCH:
            yield batch
            batch = []
    yield batch


def _check(folder: Path, subjects: list[str]) -> "list[Violation]":
    from lodkin.publish.validation import violations

    graph = Snapshot(folder).graph
    found = (graph.quads_for_pattern(ox.NamedNode(subject), None, None) for subject in subjects)
    return list(violations(quad.triple for quads in found for quad in quads))
