"""Keeps a new release's way of reading from being taken for a change in a dataset."""

from datetime import datetime

from msgspec.structs import replace

from lodkin.crawl.identity.groups import Group
from lodkin.crawl.identity.plans import Plan
from lodkin.crawl.records.changes import change_between
from lodkin.values.record import Record


def as_read_today(earlier: Record, record: Record, group: Group | None, plan: Plan) -> Record:
    """`earlier`, with those parts of `record` that a new release has read from the same input.

    A union has no `group`.
    """
    dataset, shared = earlier.dataset, earlier.shared_endpoint
    if _has_same_data(earlier, record, group, plan):
        dataset = replace(record.dataset, description=dataset.description)
        shared = record.shared_endpoint
    if group and _has_same_documents(earlier.described_at, group):
        dataset = replace(dataset, description=record.dataset.description)
    return replace(earlier, dataset=dataset, shared_endpoint=shared)


def _has_same_data(earlier: Record, record: Record, group: Group | None, plan: Plan) -> bool:
    old, new = (each.observed_with.get("read_revision") for each in (earlier, record))
    if not (old and new) or old == new:
        return False
    visit = plan.best_visit(group) if group else None
    if visit and not visit.is_endpoint:
        return visit.same_as_read_at == earlier.observed_at
    # An endpoint or a union has no bytes to compare, so its figures and terms must tell.
    before, after = (
        replace(each, dataset=each.shared_endpoint or each.dataset) for each in (earlier, record)
    )
    change = change_between(before, after, record.described_at)
    return not (change.figures or change.lists)


def _has_same_documents(described_at: datetime, group: Group) -> bool:
    visits = [entry.visit for entry in group.entries if entry.visit]
    firsts = [
        each.same_as_read_at for each in visits if each.read_at and each.read_at > described_at
    ]
    return bool(firsts) and all(first and first <= described_at for first in firsts)
