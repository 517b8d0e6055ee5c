"""Counts the links that indexed datasets could make to each other.

Matching two datasets is costly, so workers share it, and a model keeps each outcome for the next.
"""

import hashlib
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import starmap
from pathlib import Path

import msgspec
import numpy as np

from lodkin.index.model import Model
from lodkin.processes.pool import parallel_batches
from lodkin.ranking.links.linkable import MATCHED_DATASETS, Linker
from lodkin.ranking.links.overlap import Linkable, Overlap
from lodkin.ranking.links.sketch_index import SketchIndex
from lodkin.store.arrays import load
from lodkin.values.base import Progress
from lodkin.values.packed import PackedBytes, pack, unpack

#: No more pairs of datasets than this are matched sooner than workers start.
BATCH_PAIRS = 100

#: The positions of two datasets.
_Job = tuple[int, int]
#: What the first could link to the second, and the second to the first.
_Outcome = tuple[Linkable, Linkable]


def possible_links(
    folder: Path, earlier: Model | None, workers: int | None, progress: Progress
) -> dict[str, np.ndarray]:
    """The arrays for the model in `folder`, which has its sketches already.

    Two datasets are matched only if `earlier` has no outcome for the same named resources.
    """
    sketches = SketchIndex.from_arrays(load(folder))
    keys = _keyed_jobs(sketches)
    known = unpack(earlier.arrays["link_outcomes"], dict[str, _Outcome]) if earlier else {}
    due = {key: job for job, key in keys.items() if key not in known}
    with closing(_outcomes(folder, sketches, list(due.values()), workers)) as outcomes:
        for done, (key, outcome) in enumerate(zip(due, outcomes, strict=True), 1):
            known[key] = outcome
            progress("Matching", done, len(due))
    found: list[dict[int, Linkable]] = [{} for _ in range(len(sketches.texts))]
    for (one, other), key in keys.items():
        found[one][other], found[other][one] = known[key]
    kept = ({at: each for at, each in sorted(own.items()) if each.links} for own in found)
    arrays = PackedBytes.of_bytes(map(msgspec.json.encode, kept)).to_arrays("possible_links")
    return arrays | {"link_outcomes": pack({key: known[key] for key in keys.values()})}


def _keyed_jobs(sketches: SketchIndex) -> dict[_Job, str]:
    """Each dataset with those that it shares most with, and a digest of what would be matched."""
    release, named = version("lodkin"), np.flatnonzero(np.diff(sketches.names.offsets)).tolist()
    digests = {
        at: hashlib.sha256(
            f"{release} {sketches.names[at].coverage} ".encode() + sketches.texts.blob(at)
        ).hexdigest()[:24]
        for at in named
    }
    jobs: dict[_Job, str] = {}
    for own in named:
        for other in Overlap(sketches, sketches[own], own).likeliest(MATCHED_DATASETS):
            (first, one), (second, two) = sorted((digests[at], at) for at in (own, other))
            jobs[one, two] = first + second
    return jobs


def _outcomes(
    folder: Path, sketches: SketchIndex, jobs: Sequence[_Job], workers: int | None
) -> Generator[_Outcome]:
    if workers == 1 or len(jobs) <= BATCH_PAIRS:
        yield from starmap(Linker(sketches).both_ways, jobs)
    else:
        yield from parallel_batches(partial(_batch, folder), jobs, BATCH_PAIRS, workers)


def _batch(folder: Path, jobs: Sequence[_Job]) -> list[_Outcome]:
    return list(starmap(_opened(folder).both_ways, jobs))


@lru_cache(maxsize=1)
def _opened(folder: Path) -> Linker:
    return Linker(SketchIndex.from_arrays(load(folder)))
