"""Slugs: readable, unique, without dots, and kept once given."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from slugify import slugify

from lodkin.crawl.identity.entries import Entry
from lodkin.crawl.locations import is_local
from lodkin.errors import UsageError
from lodkin.values.record import Record, State

if TYPE_CHECKING:
    from lodkin.crawl.identity.merging import Group

_LENGTH = 60


def natural_slug(entries: Sequence[Entry], open_entries: Sequence[Entry]) -> str:
    """From the lod-cloud id, or else the title, the IRI or the file's name."""
    names = [name for entry in open_entries for name in entry.names]
    ids = [name.removeprefix("@lod-cloud ") for name in names if name.startswith("@lod-cloud ")]
    descriptions = [entry.description for entry in open_entries]
    titles = [description.title for description in descriptions]
    iris = [_iri_words(d.iri) for d in descriptions if d.iri and not is_local(d.iri)]
    for words in filter(None, (*ids, *titles, *iris, *(e.fallback_title for e in entries))):
        if slug := slugify(words, max_length=_LENGTH, word_boundary=True, save_order=True):
            return slug
    return "dataset"


def give_slugs(
    groups: Sequence["Group"],
    slugs: Mapping[str, str],
    record: Callable[[str], Record | None],
    reserved: Sequence[str],
) -> dict[str, str]:
    """Set each group's slug; gives the stored slugs that now lead to another, with that one.

    `slugs` has the stored slug for each name and slug; `reserved` are those of the unions.
    """
    claims: dict[str, list[Group]] = defaultdict(list)
    for group in groups:
        for slug in dict.fromkeys(slugs[name] for name in group.names if name in slugs):
            claims[slug].append(group)
    owned: dict[Group, list[str]] = defaultdict(list)
    for slug, claimants in claims.items():
        owned[_heir(claimants, slug, record)].append(slug)
    chosen = Counter(slug for group in groups if (slug := _chosen(group)))
    chosen.update(reserved)
    for slug in reserved:
        if slug in claims or chosen[slug] > 1:
            raise UsageError(f"unions: the slug {slug} belongs to another dataset")
    taken = {*slugs.values(), *slugs, *chosen}
    numbers = Counter[str]()
    moved = {}
    for group in groups:
        own = owned.get(group, [])
        if len(own) > 1:
            own.sort(key=lambda slug: _seniority(record(slug)))
        slug = _chosen(group)
        if slug and (chosen[slug] > 1 or (slugs.get(slug) == slug and slug not in own)):
            raise UsageError(f"datasets: the slug {slug} belongs to another dataset")
        if not slug and not own:
            slug = base = natural_slug(group.entries, group.open_entries)
            while slug in taken:
                numbers[base] += 1
                slug = f"{base}-{numbers[base] + 1}"
            taken.add(slug)
        group.slug = slug or own[0]
        moved.update({former: group.slug for former in own if former != group.slug})
    return moved


def _chosen(group: "Group") -> str | None:
    return next((rule.slug for rule in group.rules if rule.slug), None)


def _heir(groups: list["Group"], slug: str, record: Callable[[str], Record | None]) -> "Group":
    """When a dataset is split, its slug stays with its IRI."""
    stored = record(slug) if len(groups) > 1 else None
    iri = stored and stored.dataset.description.iri
    return next((group for group in groups if iri in group.names), groups[0])


def _seniority(record: Record | None) -> tuple[bool, bool, float]:
    assert record is not None
    removed, mentioned = record.state is State.REMOVED, record.state is State.MENTIONED
    return not removed, mentioned, record.described_at.timestamp()


def _iri_words(iri: str) -> str:
    """
    >>> _iri_words("http://www.example.org/void.ttl#dataset"), _iri_words("http://a.org/data/b/")
    ('example.org', 'a.org b')
    """
    host, *steps = re.split(
        "[/#?]", re.sub(r"^\w+://(?:[^/]*@)?(?:www\.)?", "", iri).partition("?")[0]
    )
    telling = [
        step
        for step in steps
        if not re.fullmatch(r"(?i)(|void.*|\.well-known|data(set)?s?|this|id)", step)
    ]
    return " ".join([host, *telling[-1:]])
