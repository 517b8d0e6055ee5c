"""Everything that a snapshot says, gathered from the records and the model."""

from collections.abc import Iterator
from datetime import datetime

from lodkin.api.modelling import Model
from lodkin.api.roster import Roster
from lodkin.publish import cocoe, kin, links, topics
from lodkin.publish.catalogue import PUBLICATION, catalogue_statements
from lodkin.publish.linksets import Targets
from lodkin.publish.records import record_statements, void_statements
from lodkin.publish.terms import nodes_of
from lodkin.publish.turtle import HEADER
from lodkin.settings import Settings
from lodkin.values.base import Progress


def snapshot_statements(
    roster: Roster, model: Model, published_at: datetime, settings: Settings, progress: Progress
) -> Iterator[str]:
    topic_model = model.topics.header.digest if len(model.topics.names) else None
    yield HEADER
    yield from catalogue_statements(roster.listed, topic_model, published_at, settings)
    yield kin.provenance(PUBLICATION, model.provenance)
    yield from topics.model_statements(model.topics, published_at)

    def owner(namespace: str) -> str | None:
        position = model.uri_spaces.owner(namespace)
        return None if position is None else model.slugs[position]

    targets = Targets(roster.slugs, owner)
    positions = {slug: position for position, slug in enumerate(model.slugs)}
    measured_kin: dict[str, list[str]] = {}
    for done, record in enumerate(roster.published(), 1):
        slug = record.slug
        yield from record_statements(record, roster.slugs)
        yield from void_statements(nodes_of(slug), record, targets)
        if (position := positions.get(slug)) is not None:
            yield topics.share_statements(slug, model.topics, model.topics.shares[position])
            nearest = model.kin(position)
            if slug in roster.measured:
                measured_kin[slug] = [near.slug for near in nearest]
            yield kin.statements(slug, nearest, topic_model)
            yield links.statements(slug, model.targets(position))
        progress("Describing", done, len(roster.slugs))
    measures = cocoe.statements(roster.measured, measured_kin, roster.members, roster.measured_at)
    yield from (text for _, text in measures)
