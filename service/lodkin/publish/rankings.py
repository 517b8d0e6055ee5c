"""What the model says of each dataset: its topics, kin and link targets. Workers share the job."""

from collections.abc import Generator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from lodkin.index.model import Model
from lodkin.processes.pool import parallel_batches
from lodkin.publish import kin, link_suggestions, topics
from lodkin.publish.terms import nodes_of
from lodkin.settings.ranking import RankingSettings

#: A catalogue of no more datasets than this is done sooner than workers start.
BATCH_DATASETS = 500


#: A position, and whether its topics and kin, and its link targets, are to be stated.
Job = tuple[int, bool, bool]


def ranking_statements(
    model: Model, jobs: Sequence[Job], settings: RankingSettings
) -> Generator[tuple[str, tuple[str, str]]]:
    """For each job, the dataset's slug and its two texts."""
    if settings.workers == 1 or len(jobs) <= BATCH_DATASETS:
        yield from (_statements(model, *job) for job in jobs)
    else:
        yield from parallel_batches(
            partial(_batch, model.folder), jobs, BATCH_DATASETS, settings.workers
        )


def _batch(folder: Path, jobs: Sequence[Job]) -> list[tuple[str, tuple[str, str]]]:
    return [_statements(_opened(folder), *job) for job in jobs]


@lru_cache(maxsize=1)
def _opened(folder: Path) -> Model:
    return Model(folder, RankingSettings())


def _statements(
    model: Model, position: int, with_kin: bool, with_targets: bool
) -> tuple[str, tuple[str, str]]:
    slug = model.slugs[position]
    node, similar, targets = nodes_of(slug), "", ""
    if with_kin:
        similar = topics.share_statements(node, model.topics, model.topics.shares[position])
        similar += kin.kin_statements(node, model.kin(position), model.topics.identity)
    if with_targets:
        targets = link_suggestions.suggestion_statements(node, model.targets(position))
    return slug, (similar, targets)
