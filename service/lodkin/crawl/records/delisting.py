"""Decides whether the datasets that a catalogue or folder no longer lists are really gone.

Each visit keeps what its document has dropped. Only once all of a source's documents have been
visited can it be told what has merely moved to another page, and how much is missing in all.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from lodkin.crawl.identity.entries import Entry, Walk, listed_entries, missing_entries
from lodkin.crawl.locations import is_folder, name_of
from lodkin.crawl.records.losses import FEW_DATASETS, is_large, is_later_day, is_same
from lodkin.settings.crawl import CrawlSettings
from lodkin.values.record import Loss
from lodkin.values.visit import Hold, Role, Visit, VisitTarget


def settle(
    found: Walk, visits: Mapping[VisitTarget, Visit], known: Container[str], settings: CrawlSettings
) -> list[Visit]:
    """Decide whether the datasets that a source has dropped are held or withdrawn.

    Gives the visits to store, in which only the held ones remain.

    `known` has the names in the records. While the source or a new page of it cannot be read,
    nothing is decided.
    """
    if not found.has_dropped or found.gap or found.visits[0].failure:
        return []
    listed = listed_entries(found)
    missing = [] if settings.accept_losses else missing_entries(found, listed, visits)
    source, after = found.visits[0], _count(listed)
    since, was_held = source.visited_at, False
    if (hold := source.hold) and is_same(hold.loss, after, FEW_DATASETS, settings):
        held_names = set(hold.names)
        others = [entry for entry in missing if held_names.isdisjoint(entry.names)]
        if is_later_day(hold.loss, since) and not _is_damaged(found):
            missing = others
        elif was_held := len(others) < len(missing):
            since = hold.loss.since
    lost = _count(missing)
    # One that is now listed by its IRI alone is among both, and counts once.
    before = _count([*missing, *(e for e in listed if any(name in known for name in e.names))])
    # A file under a new name makes up for the one that it replaces.
    left = after if is_folder(source.target.location) else before - lost
    doubt = _doubt(found, after, missing)
    if not (lost and (was_held or doubt or is_large(before, left, FEW_DATASETS, settings))):
        return list(_keeping(found, [], None, visits))
    message = f"{name_of(source.target.location)}: lists {after:,} dataset{'s' * (after != 1)}"
    message += f"{doubt}, and lacks {lost:,} of the {before:,} that it had"
    names = tuple(sorted({name for entry in missing for name in entry.names}))
    hold = Hold(message, Loss(before, after, since), names)
    return list(_keeping(found, missing, hold, visits))


def _doubt(found: Walk, listed: int, missing: Sequence[Entry]) -> str:
    """Words on why a catalogue's list may not be whole, if there is a reason to think so."""
    # An edit during paging changes the total from one page to the next.
    announced = max(visit.total_items or 0 for visit in found.visits)
    if listed < announced:
        return f" but announces {announced:,}"
    if not announced and _has_lost_a_page(found, missing):
        return " in pages that end early"
    is_partial = any(visit.problems and visit.result is None for visit in found.visits)
    return " in the part that could be read" if is_partial or _is_damaged(found) else ""


def _is_damaged(found: Walk) -> bool:
    """Whether a document has the cut or the new syntax error with which datasets went missing."""
    return any(visit.flaws_before_damage is not None for visit in found.visits)


def _has_lost_a_page(found: Walk, missing: Sequence[Entry]) -> bool:
    """Whether a page of several datasets is out of reach, and none of them is on another."""
    reached = {visit.target for visit in found.visits}
    documents = [entry.visit for entry in missing if entry.visit]
    lost = Counter(document.target for document in documents)
    return any(
        lost[page.target] >= max(FEW_DATASETS, sum(not each.mentioned for each in page.listings))
        for page in {document.target: document for document in documents}.values()
        if page.target.role is Role.PAGE and page.target not in reached
    )


def _count(entries: Iterable[Entry]) -> int:
    """The datasets that some entries describe, of which several may share a name."""
    count, seen = 0, set[str]()
    for entry in entries:
        if not entry.listing.mentioned:
            count += seen.isdisjoint(entry.names)
            seen.update(entry.names)
    return count


def _keeping(
    found: Walk, held: Sequence[Entry], hold: Hold | None, visits: Mapping[VisitTarget, Visit]
) -> Iterator[Visit]:
    """The visits that must change so that `held` is all that the source has dropped."""
    by_document = defaultdict(list)
    for entry in held:
        assert entry.visit is not None
        by_document[entry.visit.target].append(entry)

    def pruned(visit: Visit) -> Visit:
        entries = by_document.pop(visit.target, [])
        listings = tuple(entry.listing for entry in entries if not entry.is_data)
        flaws = visit.flaws_before_damage if hold else None
        return replace(visit, dropped=listings, dropped_leads=(), flaws_before_damage=flaws)

    source, *documents = map(pruned, found.visits)
    yield replace(source, hold=hold, dropped_leads=tuple(by_document))
    yield from (visit for visit in documents if visit != visits[visit.target])
    for visit in (visits[target] for target in list(by_document)):
        # A document that is out of reach keeps only what is held, and so must be read afresh.
        if visit.listings and visit.source == source.target.location:
            yield replace(pruned(visit), listings=(), leads=(), validators={})
