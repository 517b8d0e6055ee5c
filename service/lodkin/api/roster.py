"""The crawl records as publishing sees them."""

from collections.abc import Iterator

from msgspec.structs import replace

from lodkin.publish.privacy import publishable
from lodkin.store.records import Records
from lodkin.values.record import Record, State

_UNRANKED = (State.WITHDRAWN, State.MENTIONED, State.REMOVED)


class Roster:
    """Who is in the store under which names. Iterating gives the datasets that are ranked.

    Records are streamed at each pass, so that a large catalogue's sketches never meet in memory.
    """

    def __init__(self, records: Records) -> None:
        self._records = records
        self.slug_by_iri: dict[str, str] = {}
        self.moved: dict[str, str] = {}
        self.gone: list[str] = []
        self.published_count = 0
        for record in records:
            if record.state is State.REMOVED:
                self.gone += [record.slug, *record.former_slugs]
                continue
            description = record.dataset.description
            for name in filter(None, (description.iri, *description.aliases)):
                self.slug_by_iri[name] = record.slug
            self.moved.update(dict.fromkeys(record.former_slugs, record.slug))
            self.published_count += 1

    def __iter__(self) -> Iterator[Record]:
        for record in self._records:
            if record.state not in _UNRANKED:
                sketch = self._records.sketch(record.slug)
                yield publishable(replace(record, dataset=replace(record.dataset, sketch=sketch)))

    def published(self) -> Iterator[Record]:
        """Every record that has a page, without its sketch."""
        return (
            publishable(record) for record in self._records if record.state is not State.REMOVED
        )
