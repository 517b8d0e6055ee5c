"""The visits of one crawl: first the sources and their pages, then the data, then the unions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from lodkin.crawl.extract.leads import may_follow
from lodkin.crawl.extract.unions import Member
from lodkin.crawl.extract.visit import Job, VisitOutcome, holds_under
from lodkin.crawl.identity.entries import walk
from lodkin.crawl.identity.plans import Access
from lodkin.crawl.identity.policies import Policies
from lodkin.crawl.locations import name_of
from lodkin.crawl.net.policy import Policy
from lodkin.crawl.net.urls import is_url
from lodkin.crawl.records.delisting import settle
from lodkin.crawl.records.losses import lost_triples
from lodkin.crawl.schedule.scheduler import Scheduler
from lodkin.settings import Settings
from lodkin.store.records import Records
from lodkin.values.base import Progress
from lodkin.values.visit import Role, Source, SourceKind, Visit, VisitTarget

Visits = Mapping[VisitTarget, Visit]


class Frontier:
    """Decides which visits are due, and has the scheduler make them.

    Each step gives all the visits that the store then has. A visit is stored as soon as it ends.
    `resumed` is when an interrupted crawl began: the data that it has fetched is not fetched again.
    """

    def __init__(
        self,
        records: Records,
        scheduler: Scheduler,
        policy: Policy,
        settings: Settings,
        progress: Progress,
        resumed: datetime | None,
    ) -> None:
        self._visits = records.visits()
        self._records = records
        self._scheduler = scheduler
        self._policy = policy
        self._settings = settings
        self._progress = progress
        self._resumed = resumed
        self._submitted: set[VisitTarget] = set()
        self._document_policies: dict[VisitTarget, Policy] = {}
        self._policies = Policies(policy, self._document_policies)

    def visit_sources(
        self, sources: Sequence[Source], *, afresh: bool, read_as: SourceKind | None = None
    ) -> tuple[Visits, Policies]:
        """Visit the sources and the documents that they lead to; also gives their policies.

        With `afresh`, an endpoint is visited whatever the age of its figures. Without `read_as`,
        each source is read as it was last time.
        """
        fetched = Counter[str | None]()
        for source in sorted(sources, key=lambda source: -_size(source.target)):
            if afresh or not self._is_young(source.target):
                earlier = self._visits.get(source.target)
                kind = read_as or (earlier.read_as if earlier else "auto")
                policy = self._policy.for_source(source.location)
                self._submit(source.target, policy, source.location, kind)
        for visit in self._finished("Sources"):
            policy = self._policies.for_document(visit)
            for lead in sorted(visit.leads, key=lambda lead: -_size(lead)):
                if lead.location == visit.source:
                    continue
                if lead.role is not Role.FILE:
                    fetched[visit.source] += lead not in self._submitted
                    beyond = fetched[visit.source] > self._settings.max_catalogue_documents
                    is_allowed = may_follow(lead, visit.source or "", policy)
                    if beyond or not (is_allowed or self._was_read(lead)):
                        continue
                kind = visit.read_as if lead.role is Role.FILE else "auto"
                self._submit(lead, policy, visit.source, kind)
        self._settle(sources)
        return dict(self._visits), Policies(self._policy, dict(self._document_policies))

    def visit_datasets(self, datasets: Iterable[Sequence[Access]]) -> Visits:
        """Try each dataset's ways in turn, until one works and gives more than a sample."""
        waiting: dict[VisitTarget, list[Sequence[Access]]] = defaultdict(list)

        def advance(ways: Sequence[Access]) -> None:
            while ways:
                target = ways[0].target
                if self._start(ways[0]) or target in waiting:
                    waiting[target].append(ways)
                    return
                ways = _still_worth_trying(ways, self._visits.get(target))

        for ways in sorted(datasets, key=_weight, reverse=True):
            advance(ways)
        for visit in self._finished("Datasets"):
            for ways in waiting.pop(visit.target):
                advance(_still_worth_trying(ways, visit))
        return dict(self._visits)

    def visit_unions(self, unions: Mapping[VisitTarget, Sequence[Member]]) -> Visits:
        """Measure the unions whose members have changed."""
        for target, members in unions.items():
            earlier = self._visits.get(target)
            validators = {member.slug: member.validator for member in members}
            if not earlier or earlier.failure or earlier.validators != validators:
                job = Job(
                    target=target, policy=self._policy, earlier=earlier, members=tuple(members)
                )
                self._scheduler.submit(job)
        for _ in self._finished("Unions"):
            pass
        return dict(self._visits)

    def _settle(self, sources: Iterable[Source]) -> None:
        """Let go of the datasets that the sources no longer list, or hold them."""
        known, limit = self._records.names(), self._settings.max_catalogue_documents
        with self._records.transaction():
            for found in (walk(source, self._visits, limit) for source in sources):
                for visit in settle(found, self._visits, known, self._settings):
                    self._visits[visit.target] = self._records.put_visit(visit)

    def _unless_lost(self, outcome: VisitOutcome) -> VisitOutcome:
        """The outcome, or the last good visit if most of the data has suddenly gone.

        That visit has the old validators, so the next crawl reads the content again.
        """
        visit, data = outcome.visit, outcome.data
        earlier = self._visits.get(visit.target)
        if not earlier or earlier.result in (None, visit.result) or visit.target.role is Role.UNION:
            return outcome
        if earlier.read_as != visit.read_as or visit.same_as_read_at:
            return outcome
        assert earlier.result is not None
        failure = lost_triples(
            name_of(visit.target.location),
            self._records.result(earlier.result).observed,
            data.observed if data else None,
            visit.visited_at,
            earlier.failure,
            self._settings,
        )
        if failure is None:
            return outcome
        # After another kind of failure, the validators may be those of the faulty content.
        validators = {} if earlier.failure and not earlier.failure.loss else earlier.validators
        kept = replace(earlier, visited_at=visit.visited_at, failure=failure, validators=validators)
        return VisitOutcome(kept, policy=outcome.policy)

    def _start(self, way: Access) -> bool:
        target, policy = way.target, self._policies.for_access(way)
        if target.role in (Role.SOURCE, Role.FILE) or self._is_young(target):
            return False
        permitted = any(not is_url(place) or policy.permits(place) for place in target.locations)
        return (permitted or self._was_read(target)) and self._submit(target, policy)

    def _was_read(self, target: VisitTarget) -> bool:
        """Such a target is tried even if the policy rules it out, which makes no request.

        Its visit then fails as disallowed, where leaving it out would pass for "unchanged".
        """
        return target in self._visits and self._visits[target].read_at is not None

    def _is_young(self, target: VisitTarget) -> bool:
        """Whether the last visit to another host can stand for this crawl's."""
        visit = self._visits.get(target)
        if visit is None or not is_url(target.location):
            return False
        if self._resumed and visit.visited_at >= self._resumed and visit.result is not None:
            return holds_under(visit, self._settings)
        age = datetime.now(UTC) - visit.visited_at
        is_recent = age / timedelta(days=1) < self._settings.recheck_days
        return (
            visit.is_endpoint
            and is_recent
            and not visit.failure
            and holds_under(visit, self._settings)
        )

    def _submit(
        self,
        target: VisitTarget,
        policy: Policy,
        source: str | None = None,
        read_as: SourceKind = "auto",
    ) -> bool:
        earlier = self._visits.get(target)
        if target in self._submitted or (earlier and earlier.removed):
            return False
        self._submitted.add(target)
        self._scheduler.submit(
            Job(target=target, policy=policy, earlier=earlier, source=source, read_as=read_as)
        )
        return True

    def _finished(self, stage: str) -> Iterator[Visit]:
        scheduler, before = self._scheduler, self._scheduler.done
        if scheduler.submitted > before:
            self._progress(stage, 0, scheduler.submitted - before)
        for batch in scheduler.outcomes():
            outcomes = [self._unless_lost(outcome) for outcome in batch]
            with self._records.transaction():
                visits = [self._records.put_visit(o.visit, o.data) for o in outcomes]
            for visit, outcome in zip(visits, outcomes, strict=True):
                self._visits[visit.target] = visit
                if outcome.policy:
                    self._document_policies[visit.target] = outcome.policy
                yield visit
            self._progress(stage, scheduler.done - before, scheduler.submitted - before)


def _still_worth_trying(ways: Sequence[Access], visit: Visit | None) -> Sequence[Access]:
    """The ways that are left after the first, which led to `visit`."""
    if visit is None or visit.failure:
        return ways[1:]
    return [way for way in ways[1:] if not way.is_shared] if ways[0].may_be_sample(visit) else ()


def _size(target: VisitTarget) -> int:
    size = 0
    for path in (Path(location) for location in target.locations if not is_url(location)):
        with suppress(OSError, ValueError):
            size += path.stat().st_size
    return size


def _weight(ways: Sequence[Access]) -> tuple[int, int]:
    """Large datasets start first, so that none is left to run alone at the end."""
    if not ways:
        return 0, 0
    declared = ways[0].entry.description.declared.triples
    return _size(ways[0].target), declared.value if declared else 0
