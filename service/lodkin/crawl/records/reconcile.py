"""Brings the records into line with the stored visits and the settings, in one transaction."""

import dataclasses
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from lodkin.crawl.identity.groups import Group
from lodkin.crawl.identity.plans import Plan
from lodkin.crawl.identity.policies import Policies
from lodkin.crawl.identity.unions import planned_unions, union_target
from lodkin.crawl.net.policy import Policy
from lodkin.crawl.records.history import clear_reports, keep_history, source_availability
from lodkin.crawl.records.labels import labelled, wanted_labels
from lodkin.crawl.records.losses import outage
from lodkin.crawl.records.record_builder import Draft, RecordBuilder
from lodkin.crawl.records.status import dataset_status
from lodkin.crawl.records.upgrades import as_read_today
from lodkin.settings import Settings
from lodkin.store.records import EXPOSED, RULES_APPLIED, UNMATCHED, Records
from lodkin.values.base import Progress, no_progress
from lodkin.values.record import Record, State
from lodkin.values.report import CrawlReport, DatasetStatus
from lodkin.values.visit import Visit

logger = logging.getLogger(__name__)


def write_records(
    plan: Plan,
    records: Records,
    settings: Settings,
    crawled: Iterable[Group],
    labels: Mapping[str, str],
) -> CrawlReport:
    """Replace the records that have changed, and report on those of `crawled`."""
    reported = {group.slug for group in crawled} | {rule.slug for rule in settings.unions}
    news: dict[str, list[DatasetStatus]] = {"new": [], "changed": [], "failed": [], "gone": []}
    datasets = unchanged = 0
    changes = Counter[tuple[State, State]]()
    now, successors = datetime.now(UTC), set(plan.moved.values())
    groups = {group.slug: group for group in plan.groups}
    with records.transaction():
        for draft in _drafts(plan, records, settings):
            record, earlier = labelled(draft.record, labels), draft.earlier
            differs, change = record != earlier, None
            if earlier and differs:
                earlier = as_read_today(earlier, record, groups.get(record.slug), plan)
                replaced = plan.earlier(record.slug) if record.slug in successors else [earlier]
                change = keep_history(record, replaced, records, now)
            if differs:
                records.put(record, draft.result)
            has_turned = earlier is not None and record.private != earlier.private
            if has_turned and record.private:
                records.set_note(EXPOSED, "yes")
            is_reported = (record.slug in reported or has_turned) and record.state.is_listed
            kinds = list(_news(record, earlier, is_reported))
            for kind in kinds:
                news[kind].append(dataset_status(record, records, change))
            if earlier and is_reported:
                changes[earlier.state, record.state] += 1
            datasets += is_reported
            unchanged += is_reported and not kinds
        for slug in (*plan.moved, *plan.erased):
            records.delete(slug)
        records.set_names(plan.names)
        records.set_note(UNMATCHED, next(iter(plan.unmatched), None))
        records.set_note(RULES_APPLIED, settings.rules_digest)
        _forget(plan, records, settings)
        _keep_visits_to_sources(plan, records)
        clear_reports(records, plan.erased)
    _explain_privacy(plan)
    _explain_exclusions(plan)
    lists = {kind: tuple(sorted(found, key=lambda s: s.slug)) for kind, found in news.items()}
    down = outage(changes, settings)
    return CrawlReport(
        **lists,
        unchanged=unchanged,
        datasets=datasets,
        outage=down,
        manifest=None,
        number=0,
        ended_at=now,
    )


def revise_offline(
    records: Records, settings: Settings, progress: Progress = no_progress
) -> CrawlReport:
    """Bring the records into line with the rules and sources, reading nothing."""
    offline = Policy.of(dataclasses.replace(settings, follow=False, allow_host=()))
    plan = Plan(records, records.visits(), settings)
    labels = wanted_labels(plan, records, Policies(offline), settings, progress)
    return write_records(plan, records, settings, (), labels)


def _keep_visits_to_sources(plan: Plan, records: Records) -> None:
    for found in (found for found in plan.walks if found.visits):
        location = found.source.location
        availability = source_availability(location, found.visits[0], records)
        records.history.put_source(location, availability)


def _explain_privacy(plan: Plan) -> None:
    for group in plan.groups:
        header = plan.headers.get(group.slug)
        if group.private_because and not (header and header.private):
            logger.warning("%s is private, as %s", group.slug, group.private_because)


def _explain_exclusions(plan: Plan) -> None:
    for number, slugs in enumerate(plan.exclusions, 1):
        if slugs:
            count = "1 dataset" if len(slugs) == 1 else f"{len(slugs):,} datasets"
            logger.info("[[exclude]] table %d keeps out %s", number, count)
        else:
            logger.warning("No dataset fits [[exclude]] table %d", number)


def _drafts(plan: Plan, records: Records, settings: Settings) -> Iterator[Draft]:
    builder = RecordBuilder(plan, records, settings)
    yield from map(builder.draft, plan.groups)
    done = {*(group.slug for group in plan.groups), *plan.moved, *plan.erased}
    for rule, groups in planned_unions(plan, settings):
        if union_target(rule) in plan.visits:
            done.add(rule.slug)
            yield builder.union(rule, groups)
    for slug in sorted(plan.headers.keys() - done):
        yield builder.withdrawn(plan.earlier(slug)[0])


def _forget(plan: Plan, records: Records, settings: Settings) -> None:
    """Drop the visits that nothing leads to, and all that was read of removed datasets."""
    kept = {visit.target for found in plan.walks for visit in found.visits}
    kept.update(union_target(rule) for rule, _ in planned_unions(plan, settings))
    for group in plan.groups:
        documents = [entry for entry in group.entries if entry.visit]
        kept.update(entry.visit.target for entry in documents if entry.visit)
        if not plan.is_forgotten(group):
            kept.update(way.target for way in plan.access(group))
            continue
        for visit in (entry.visit for entry in documents if entry.is_data and entry.visit):
            records.put_visit(
                Visit(target=visit.target, visited_at=visit.visited_at, removed=group.slug)
            )
    records.forget(plan.visits.keys() - kept)


def _news(record: Record, earlier: Record | None, is_reported: bool) -> Iterator[str]:
    was_listed = earlier is not None and earlier.state.is_listed
    if record.state is State.WITHDRAWN and was_listed:
        yield "gone"
    if not is_reported:
        return
    if earlier is None or not was_listed:
        yield "new"
    elif (record.dataset, record.shared_endpoint) != (earlier.dataset, earlier.shared_endpoint) or (
        (earlier.failure and not record.failure) or record.private != earlier.private
    ):
        yield "changed"
    if record.failure:
        yield "failed"
