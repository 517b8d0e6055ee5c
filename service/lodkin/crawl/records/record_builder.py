"""Makes each dataset's record from what is said about it and what the visits found."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from msgspec.structs import replace

from lodkin.crawl.catalogues.combining import combined
from lodkin.crawl.extract.analysis import as_partial
from lodkin.crawl.identity.groups import Group
from lodkin.crawl.identity.plans import Plan
from lodkin.crawl.identity.unions import union_target
from lodkin.crawl.locations import name_of
from lodkin.crawl.records.corrections import corrected
from lodkin.crawl.records.losses import lost_triples
from lodkin.settings.crawl import CrawlSettings, UnionRule
from lodkin.store.records import Records
from lodkin.values.dataset import Dataset
from lodkin.values.description import DeclaredLinks, Description, Text
from lodkin.values.profile import Profile
from lodkin.values.record import Failure, Record, State
from lodkin.values.visit import Role, Visit


@dataclass(frozen=True)
class Draft:
    """A new record, paired with the stored one that it replaces."""

    record: Record
    #: The stored record that it takes the place of.
    earlier: Record | None
    #: The number of the result that its figures come from.
    result: int | None = None


class RecordBuilder:
    """Drafts the record of a planned dataset, of a union, or of a dataset that is withdrawn."""

    def __init__(self, plan: Plan, records: Records, settings: CrawlSettings) -> None:
        self._settings = settings
        self._plan = plan
        self._records = records
        self._now = datetime.now(UTC)

    def profile(self, group: Group) -> Profile:
        """The classes and properties that its record will have, at a fraction of the cost."""
        visit, header = self._plan.best_visit(group), self._plan.headers.get(group.slug)
        result = (visit.result if visit else None) or (header.result if header else None)
        found = self._records.result(result) if result else Dataset()
        descriptions = [*(entry.description for entry in group.entries), found.description]
        return replace(found, description=combined(descriptions)).profile

    def draft(self, group: Group) -> Draft:
        """A dataset's record. It is stale while the loss of its listing is not confirmed."""
        draft, failure = self._draft(group), _delisting(group)
        if failure and draft.record.state.is_listed:
            stale = replace(draft.record, state=State.STALE, failure=failure)
            return Draft(stale, draft.earlier, draft.result)
        return draft

    def _draft(self, group: Group) -> Draft:
        plan = self._plan
        earlier = next(iter(plan.earlier(group.slug)), None)
        visit, shortfall = plan.best_reading(group)
        shared = visit is not None and plan.shares(group, visit)
        dates = [e.visit.read_at for e in group.entries if e.visit and e.visit.read_at]
        description = self._description(group, None if shared else visit)
        shown = plan.redactor.description(_with_a_title(description, group))
        record = Record(
            slug=group.slug,
            former_slugs=plan.former_slugs(group.slug),
            dataset=Dataset(description=corrected(shown, group.rules)),
            untitled=not description.titles,
            state=State.MENTIONED if group.mentioned else State.DESCRIBED,
            described_at=max(dates, default=earlier.described_at if earlier else self._now),
            part_of=plan.wholes(group),
            private=group.private,
            encloses_private=group.encloses_private,
            cleared=group.cleared,
            fingerprint=group.fingerprint,
        )
        if plan.is_removed(group):
            if earlier and group.private:  # Its data is no longer read.
                record = replace(record, fingerprint=earlier.fingerprint or group.fingerprint)
            return Draft(replace(removed(record), excluded=not plan.is_forgotten(group)), earlier)
        was_mentioned = earlier and (earlier.state is State.MENTIONED or earlier.excluded)
        if group.mentioned and earlier and not was_mentioned:
            return self.withdrawn(replace(earlier, slug=group.slug))
        if earlier and not shared and (lost := self._lost_data(group, visit, earlier)):
            record = replace(record, visited_at=visit.visited_at if visit else None)
            return Draft(
                _as_before(record, earlier, lost), earlier, plan.headers[earlier.slug].result
            )
        if visit and visit.result is not None:
            record = self._observed(record, visit, shared=shared)
            if shortfall:
                record = replace(record, dataset=as_partial(record.dataset, (shortfall,)))
            return Draft(record, earlier, None if shared else visit.result)
        failure = visit.failure if visit else None
        record = replace(record, visited_at=visit.visited_at if visit else None)
        if earlier and (earlier.dataset.observed or earlier.shared_endpoint) and plan.access(group):
            record = _as_before(record, earlier, failure)
            return Draft(record, earlier, plan.headers[earlier.slug].result)
        return Draft(_unobserved(record, group, failure), earlier)

    def union(self, rule: UnionRule, members: list[Group]) -> Draft:
        earlier = self._records.get(rule.slug)
        visit = self._plan.visits[union_target(rule)]
        record = Record(
            slug=rule.slug,
            dataset=Dataset(description=Description(titles=(Text(rule.title or rule.slug),))),
            state=State.FAILED,
            failure=visit.failure,
            described_at=earlier.described_at if earlier else self._now,
            visited_at=visit.visited_at,
            members=tuple(member.slug for member in members),
            private=any(member.private for member in members),
        )
        if visit.result is None or set(visit.validators) != set(record.members):
            return Draft(record, earlier)
        return Draft(self._observed(record, visit, shared=False), earlier, visit.result)

    def withdrawn(self, earlier: Record) -> Draft:
        """A record that no source lists any more, without the IRIs that others have taken."""
        names, description = self._plan.names, earlier.dataset.description
        iris = (iri for iri in description.iris if names.get(iri) == earlier.slug)
        private = earlier.private or earlier.slug in self._plan.hidden
        # A record does not tell what its data said of itself from what public catalogues said.
        description = Description() if private else description.with_iris(iris)
        stays = earlier.state in (State.MENTIONED, State.REMOVED)
        record = replace(
            earlier,
            former_slugs=self._plan.former_slugs(earlier.slug),
            dataset=replace(earlier.dataset, description=description),
            private=private,
            state=earlier.state if stays else State.WITHDRAWN,
            failure=None,
        )
        header = self._plan.headers.get(earlier.slug)
        return Draft(record, earlier, header.result if header else None)

    def _lost_data(self, group: Group, visit: Visit | None, earlier: Record) -> Failure | None:
        """A sudden loss that no single visit shows: the data is sought elsewhere, or nowhere."""
        if not earlier.state.is_listed:
            return None
        before, last = earlier.dataset.observed, earlier.failure
        if visit and visit.result not in (None, self._plan.headers[earlier.slug].result):
            assert visit.result is not None
            if visit.same_as_read_at == earlier.observed_at:
                return None
            name, after = (
                name_of(visit.target.location),
                self._records.result(visit.result).observed,
            )
            return lost_triples(name, before, after, visit.visited_at, last, self._settings)
        if before is None or self._plan.access(group):
            return None
        # Only a document that has been read again can confirm that it names no access point.
        dates = [e.visit.visited_at for e in group.entries if e.visit and not e.failure]
        seen_at = max(dates, default=last.loss.since if last and last.loss else self._now)
        name = "no dump or endpoint is listed any more"
        return lost_triples(name, before, None, seen_at, last, self._settings)

    def _description(self, group: Group, visit: Visit | None) -> Description:
        # The address of private data may be all that guards it, unless a public catalogue has it.
        descriptions = [
            replace(entry.description, dumps=(), endpoints=(), graphs=())
            if group.private and entry.is_given
            else entry.description
            for entry in group.open_entries
        ]
        if visit and not group.private and all(e.visit is not visit for e in group.entries):
            # What a listed dump or endpoint says of itself fills gaps, but cannot rename it.
            descriptions.append(
                replace(visit.description, iri=None, aliases=(), links=(), dumps=())
            )
        if group.private:  # Declared counts and terms are published as the observed ones are.
            listed = (e for e in group.entries if e.is_private and not e.is_data)
            descriptions += [Description(declared=e.description.declared) for e in listed]
        else:
            descriptions += [_found_at(e.visit) for e in group.entries if e.is_data and e.visit]
        description, names = combined(descriptions), set(group.names)
        description = description.with_iris(iri for iri in description.iris if iri in names)
        return replace(description, links=tuple(self._links(description, group)))

    def _links(self, description: Description, group: Group) -> Iterator[DeclaredLinks]:
        """Of two catalogues' counts for the same links, the first is kept."""
        seen = set()
        for link in description.links:
            slug = self._plan.slug_of(link.target)
            if slug != group.slug and (slug, link.predicate) not in seen:
                seen.add((slug, link.predicate))
                yield replace(link, slug=slug)

    def _observed(self, record: Record, visit: Visit, *, shared: bool) -> Record:
        assert visit.result is not None
        data, redactor = self._records.result(visit.result), self._plan.redactor
        if shared:
            found = Dataset(
                description=redactor.description(_found_at(visit)), observed=data.observed
            )
            record = replace(record, shared_endpoint=found)
        else:
            description = record.dataset.description
            record = replace(record, dataset=replace(data, description=description))
        read = [location for location, found in visit.validators.items() if found.holds_rdf]
        is_union = visit.target.role is Role.UNION
        return replace(
            record,
            state=State.STALE if visit.failure else State.READ,
            failure=visit.failure,
            visited_at=visit.visited_at,
            observed_at=visit.read_at,
            observed_in=() if is_union else redactor.urls(read or visit.target.locations),
            observed_with=visit.settings,
        )


def removed(record: Record) -> Record:
    """The tombstone of a removed dataset: only the names by which later crawls keep it out."""
    names = Description().with_iris(record.dataset.description.iris)
    return Record(
        slug=record.slug,
        former_slugs=record.former_slugs,
        dataset=Dataset(description=names),
        state=State.REMOVED,
        described_at=record.described_at,
        private=record.private,
        encloses_private=record.encloses_private,
        fingerprint=record.fingerprint,
    )


def _with_a_title(description: Description, group: Group) -> Description:
    if description.titles:
        return description
    titles = filter(None, (entry.fallback_title for entry in group.located_entries))
    return replace(description, titles=tuple(map(Text, titles))[:1])


def _delisting(group: Group) -> Failure | None:
    """The sudden loss in which a dataset went, if nothing but held entries still describes it."""
    held = None
    for entry in group.entries:
        listing = entry.listing
        if entry.failure and entry.failure.loss:
            held = entry.failure
        elif listing.access or (entry.visit and not (listing.mentioned or listing.is_bare)):
            return None
    return held


def _found_at(visit: Visit) -> Description:
    locations = visit.target.locations
    return Description(endpoints=locations) if visit.is_endpoint else Description(dumps=locations)


def _as_before(record: Record, earlier: Record, failure: Failure | None) -> Record:
    """The last good results stay when a dataset moves to where it has not been read yet."""
    return replace(
        record,
        dataset=replace(earlier.dataset, description=record.dataset.description),
        state=State.STALE if failure else State.READ,
        failure=failure,
        visited_at=record.visited_at or earlier.visited_at,
        observed_at=earlier.observed_at,
        observed_in=earlier.observed_in,
        observed_with=earlier.observed_with,
        shared_endpoint=earlier.shared_endpoint,
    )


def _unobserved(record: Record, group: Group, failure: Failure | None) -> Record:
    if group.mentioned:
        return record
    documents = [(e.visit, e.failure) for e in group.entries if e.visit and not e.listing.mentioned]
    for visit, fault in documents:
        # A dataset that is listed by its IRI alone, which did not answer.
        if fault and not failure and visit.read_at is None:
            return replace(record, state=State.FAILED, failure=fault, visited_at=visit.visited_at)
    if failure:
        return replace(record, state=State.FAILED, failure=failure)
    if documents and all(fault for _, fault in documents):
        visit, fault = documents[0]
        return replace(record, state=State.STALE, failure=fault, visited_at=visit.visited_at)
    return record
